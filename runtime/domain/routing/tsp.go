package routing

import (
	"context"
	"fmt"

	"geak/interp/rng"
	"geak/runtime/internal/tour"
	"geak/runtime/internal/wire"
	"geak/runtime/problem"
	"geak/runtime/problem/reference"
)

// KindTSP is the Kind of a TSP, symmetric or not.
const KindTSP = "tsp"

// TSP is a travelling salesman instance. Its solution is an Order of all nodes.
type TSP struct {
	problem.Info
	*Metric
	// FixedEdges must be in every tour. Cost checks them, but no solver honours them.
	FixedEdges [][2]int
}

// NewTSP is the TSP over a metric's nodes.
func NewTSP(name string, metric *Metric) *TSP {
	t := &TSP{Metric: metric}
	t.SetName(name)
	return t
}

// Kind is KindTSP.
func (t *TSP) Kind() string { return KindTSP }

// Cost is the length of the closed tour.
func (t *TSP) Cost(s problem.Solution) (float64, error) {
	if err := problem.CheckPermutation(s.Order, t.n, "node"); err != nil {
		return 0, err
	}
	if err := t.checkFixedEdges(s.Order); err != nil {
		return 0, err
	}
	return t.TourLength(s.Order), nil
}

// Unsolvable implements load.Checkable.
func (t *TSP) Unsolvable() string {
	if len(t.FixedEdges) == 0 {
		return ""
	}
	return "geak's solvers cannot honour fixed edges (FIXED_EDGES_SECTION); only 'geak verify' does"
}

func (t *TSP) checkFixedEdges(tour []int) error {
	if len(t.FixedEdges) == 0 {
		return nil
	}
	next := make([]int, t.n)
	for k, node := range tour {
		next[node] = tour[(k+1)%t.n]
	}
	for _, edge := range t.FixedEdges {
		a, b := edge[0], edge[1]
		if next[a] != b && (!t.symmetric || next[b] != a) {
			return fmt.Errorf("the tour lacks the fixed edge between the file's nodes %d and %d", a+1, b+1)
		}
	}
	return nil
}

// Reference implements reference.Solvable.
func (t *TSP) Reference(ctx context.Context, effort int, random *rng.Stream) (problem.Solution, error) {
	if err := CheckMatrix(t); err != nil {
		return problem.Solution{}, err
	}
	solution, err := reference.Round(ctx, t, 100_000*int64(effort*t.n), random)
	return problem.Solution{Order: tour.FromZero(solution.Order)}, err
}

// AppendContent implements Instance.
func (t *TSP) AppendContent(b []byte) []byte {
	b = wire.AppendInt(t.appendContent(b), len(t.FixedEdges))
	for _, edge := range t.FixedEdges {
		b = wire.AppendInt(wire.AppendInt(b, edge[0]), edge[1])
	}
	return b
}

func decodeTSP(content []byte) (problem.Instance, error) {
	r := wire.NewReader(content)
	t := NewTSP("", readMetric(r))
	t.FixedEdges = wire.List(r.Count(2), func() [2]int { return [2]int{r.Int(), r.Int()} })
	return t, r.Finish(func() error {
		for _, edge := range t.FixedEdges {
			if min(edge[0], edge[1]) < 0 || max(edge[0], edge[1]) >= t.n {
				return wire.ErrDamaged
			}
		}
		return nil
	})
}
