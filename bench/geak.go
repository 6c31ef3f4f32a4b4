package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"geak/compile"
	"geak/interp"
	"geak/runtime/domain/routing"
	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/task"
)

// ampleFuel lets the slowest programs finish, so that they are measured and not left out.
const ampleFuel = 60e9

// runGeak does in this process what peer.py does for a request, compiling included.
func runGeak(p program, all []problem.Instance) (answer reply) {
	solve := greedySolver(p)
	if !p.greedy() {
		solve = matrixSolver(p)
	}
	answer.Best = math.Inf(1)
	for i, inst := range all {
		value, seconds, err := solve(inst)
		if err != nil {
			return reply{Error: err.Error()}
		}
		if i == 0 {
			answer.Value, answer.First = value, seconds
		}
		answer.Seconds, answer.Best = answer.Seconds+seconds, min(answer.Best, seconds)
	}
	return answer
}

// A solver compiles its program in its first call.
type solver func(problem.Instance) (value, seconds float64, err error)

func greedySolver(p program) solver {
	pool := eval.NewPool(1)
	job := &task.Solve{Ref: task.Ref{Name: p.slot}, Source: p.text, Fuel: ampleFuel}
	return func(inst problem.Instance) (float64, float64, error) {
		routing.MetricOf(inst).Scaled() // the peers get their matrix ready too
		start := cpuSeconds()
		result, _ := pool.Run(context.Background(), eval.Task{Job: job, Instance: inst})
		seconds := cpuSeconds() - start
		if result.Status != eval.OK {
			return 0, 0, fmt.Errorf("line %d: %s", result.Line, result.Error)
		}
		return result.Cost, seconds, nil
	}
}

// matrixSolver calls the program alone, without the search that its matrix would steer.
func matrixSolver(p program) solver {
	var compiled *compile.Program
	m := interp.NewMachine()
	return func(inst problem.Instance) (value, seconds float64, err error) {
		setArguments := matrixArguments(p.slot, inst)
		start := time.Now()
		if compiled == nil {
			if compiled, err = compile.Source(p.text, slotOf(p.slot), compile.Options{}); err != nil {
				return 0, 0, err
			}
		}
		m.Reset(compiled.Code, interp.Config{Fuel: ampleFuel})
		setArguments(m)
		result, err := m.Run()
		if seconds = time.Since(start).Seconds(); err != nil {
			return 0, 0, err
		}
		value, err = digest(result, inst.Size())
		return value, seconds, err
	}
}

func matrixArguments(slot string, inst problem.Instance) func(*interp.Machine) {
	metric, n := routing.MetricOf(inst), inst.Size()
	distances, coordinates := slices.Clone(metric.Scaled()), metric.Coordinates()
	for i := range n {
		if distances[i*n+i] = 1; slot == "tsp.gls" {
			distances[i*n+i] = 1e-5
		}
	}
	return func(m *interp.Machine) {
		m.SetFloats(0, distances, n, n)
		m.SetFloats(1, coordinates, n, 2)
		if routes, ok := inst.(*routing.CVRP); ok {
			demands := make([]float64, n)
			for node, demand := range routes.Demands {
				demands[node] = float64(demand)
			}
			m.SetFloats(2, demands)
			m.SetInt(3, routes.Capacity)
			m.SetInt(4, routes.Capacity)
		}
	}
}

// digest sums up a matrix off its diagonal, so that a wrong element shows at any scale.
func digest(result interp.Result, n int) (sum float64, err error) {
	if !slices.Equal(result.Shape(), []int{n, n}) {
		return 0, errors.New("the matrix has the wrong shape")
	}
	for k, x := range result.Floats() {
		if k%(n+1) != 0 {
			sum += math.Asinh(min(max(x, -1e300), 1e300)) * float64(k%7+1)
		}
	}
	if math.IsNaN(sum) {
		return 0, errors.New("the matrix holds NaN")
	}
	return sum, nil
}

func sameValue(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }
