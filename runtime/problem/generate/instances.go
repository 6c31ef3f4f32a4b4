package generate

import (
	"fmt"

	"geak/interp/rng"
	"geak/runtime/problem"
)

// The settings of generated instances. Those of the CVRP match the PIAC paper's tables, and
// those of job shops and QAPs are Taillard's.
const (
	capacity    = 50
	maxDemand   = 9
	maxDuration = 99
	maxWeight   = 99
)

// Instances generates the set. An instance depends on its place in the set, not on Count.
func (s Spec) Instances() []problem.Instance {
	var instances []problem.Instance
	for _, distribution := range s.distributions() {
		for index := range s.Count {
			instances = append(instances, s.instance(distribution, index))
		}
	}
	return instances
}

func (s Spec) instance(distribution string, index int) problem.Instance {
	family := fmt.Sprintf("%s-%s-%d", s.Kind, distribution, s.Size)
	switch s.Kind {
	case problem.KindJobShop:
		family = fmt.Sprintf("%s-%dx%d", s.Kind, s.Size, s.Machines)
	case problem.KindQAP:
		family = fmt.Sprintf("%s-%d", s.Kind, s.Size)
	}
	random := rng.New(rng.Derive(s.Seed, "instance", rng.Hash(family), uint64(index)))
	var inst problem.Instance
	switch s.Kind {
	case problem.KindTSP:
		inst = problem.NewTSP("", onGrid(&random, drawPoints(&random, distribution, s.Size)))
	case problem.KindCVRP:
		inst = newCVRP(&random, distribution, s.Size)
	case problem.KindJobShop:
		inst = newJobShop(&random, s.Size, s.Machines)
	default:
		inst = &problem.QAP{N: s.Size, A: symmetricMatrix(&random, s.Size), B: symmetricMatrix(&random, s.Size)}
	}
	inst.SetName(fmt.Sprintf("%s-s%d-%02d", family, s.Seed, index+1))
	return inst
}

func newCVRP(random *rng.Stream, distribution string, customers int) *problem.CVRP {
	points := append([]point{uniformPoint(random)}, drawPoints(random, distribution, customers)...)
	demands := make([]int64, len(points))
	for node := 1; node < len(demands); node++ {
		demands[node] = int64(1 + random.IntN(maxDemand))
	}
	return problem.NewCVRP("", onGrid(random, points), demands, capacity)
}

func newJobShop(random *rng.Stream, jobs, machines int) *problem.JobShop {
	js := &problem.JobShop{Machines: machines, Jobs: make([][]problem.Operation, jobs)}
	for j := range js.Jobs {
		for _, machine := range random.Perm(machines) {
			js.Jobs[j] = append(js.Jobs[j], problem.Operation{Machine: machine, Duration: 1 + random.IntN(maxDuration)})
		}
	}
	return js
}

func symmetricMatrix(random *rng.Stream, n int) []int64 {
	matrix := make([]int64, n*n)
	for i := range n {
		for j := range i {
			weight := int64(random.IntN(maxWeight + 1))
			matrix[i*n+j], matrix[j*n+i] = weight, weight
		}
	}
	return matrix
}
