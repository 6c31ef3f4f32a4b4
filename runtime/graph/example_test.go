package graph_test

import (
	"fmt"
	"log"

	"geak/runtime/binding"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
)

// A Go program solves a problem of its own: the order of jobs on one machine that is least late.
func ExampleExecutor_Search() {
	duration, due := []float64{4, 2, 6, 3, 5}, []float64{6, 2, 20, 9, 14}
	lateness := func(order []int64) (total float64) {
		now := 0.0
		for _, job := range order {
			now += duration[job]
			total += max(now-due[job], 0)
		}
		return total
	}

	s, err := snapshot.Load("std:optimization")
	if err != nil {
		log.Fatal(err)
	}
	executor, err := graph.Compile(s)
	if err != nil {
		log.Fatal(err)
	}
	result, err := executor.Search(binding.Func{N: 5, Cost: lateness}, graph.Options{Seed: 1, Fuel: 1e6})
	fmt.Println(result.Solution.Order, result.Cost, err)
	// Output: [1 0 3 4 2] 0 <nil>
}
