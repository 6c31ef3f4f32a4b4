package task

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"geak/compile"
	"geak/interp"
	"geak/interp/rng"
	"geak/lang/types"
	"geak/runtime/eval"
	"geak/runtime/task/internal/aco"
	"geak/runtime/task/internal/gls"
)

// nativeName is the object through which a task, and no program, calls the searches that are written in Go.
// Their own work burns no fuel: their arguments bound it.
const nativeName = "native"

// host is that object. It is a worker's, and keeps its buffers from one job to the next.
type host struct {
	noise
	ctx     context.Context
	ants    uint64 // the seed of the next colony
	colony  aco.Colony
	fleet   aco.Fleet
	founded bool // this solve has a colony
	search  gls.Search

	watcher *watcher // nil unless the job is Solve.Watch
}

func newHost() *host { return &host{} }

func (h *host) reseed(seed uint64) {
	h.founded = false
	h.rewind()
	h.ants, h.random = rng.Derive(seed, "ants"), rng.New(rng.Derive(seed, "noise"))
}

// Natives lists what a task can call as native.NAME.
func Natives() []compile.Method {
	return slices.DeleteFunc(slices.Clone(natives[nativeName]), func(m compile.Method) bool { return m.Doc == "" })
}

var (
	ints   = types.Array(types.Int, 1)
	floats = types.Array(types.Float, 1)
	matrix = types.Array(types.Float, 2)
)

// params declares parameters of one type, each as NAME or NAME=DEFAULT.
func params(t *types.Type, names string) (params []compile.Param) {
	for word := range strings.FieldsSeq(names) {
		name, literal, _ := strings.Cut(word, "=")
		params = append(params, compile.Param{Name: name, Type: t, Default: literal})
	}
	return params
}

var natives = map[string][]compile.Method{nativeName: slices.Concat(colonyMethods(), watchMethods(), []compile.Method{
	{
		Name: "guided_search", Result: ints, Func: guidedSearch,
		Params: slices.Concat(params(matrix, "guide distances"), params(types.Int, "iterations=1200 moves=30")),
		Doc:    "the shortest tour that guided local search finds, from node 0; it penalises the edges with the largest guide / (1 + penalties)",
	},
	{
		Name: "interrupted", Result: types.Bool, Func: func(c *interp.Call) { c.ReturnBool(c.Host().(*host).ctx.Err() != nil) },
		Doc: "whether the run is being stopped; a solve that asks this has a tenth of a second to return its best solution",
	},
	// The checker calls these on the scores of a perturbed solve.
	{Name: "perturb", Params: params(floats, "scores"), Result: floats, Func: perturbScores},
	{Name: "argmax", Params: params(floats, "scores"), Result: types.Int, Func: noisyArgmax},
	{Name: "recall", Result: types.Int, Func: recallArgmax},
})}

// stopFor is what a linked task's machine polls.
func stopFor(ctx context.Context, linked *Linked) func() bool {
	if !linked.interruptible {
		return eval.Stop(ctx)
	}
	noticed := sync.OnceValue(time.Now)
	return func() bool { return ctx.Err() != nil && time.Since(noticed()) > 100*time.Millisecond }
}

// network reads the first two parameters: a value for each edge, and the distances.
func network(c *interp.Call) (edges, distances []float64, n int, symmetric bool) {
	n = c.Shape(1)[0]
	if square := []int{n, n}; n == 0 || !slices.Equal(c.Shape(0), square) || !slices.Equal(c.Shape(1), square) {
		c.Failf("the two matrices must be square and of one size, not %v and %v", c.Shape(0), c.Shape(1))
	}
	edges, distances, symmetric = c.Floats(0), c.Floats(1), true
	for i := range n {
		c.Charge(int64(n))
		for j, d := range distances[i*n:][:n] {
			if !(d >= 0 && d <= math.MaxFloat32) || math.IsNaN(edges[i*n+j]) && i != j {
				c.Failf("the edge from node %d to node %d has the value %v and the distance %v", i, j, edges[i*n+j], d)
			}
			symmetric = symmetric && (j >= i || d == distances[j*n+i])
		}
	}
	return edges, distances, n, symmetric
}

func guidedSearch(c *interp.Call) {
	guide, distances, n, symmetric := network(c)
	if c.Int(3) > 10_000 {
		c.Failf("an iteration makes at most 10000 moves")
	}
	h := c.Host().(*host)
	returnTour(c, h.search.Solve(h.ctx, distances, n, symmetric, guide, gls.Settings{Iterations: int(c.Int(2)), Moves: int(c.Int(3))}))
}

// returnTour gives a cyclic order, from node 0.
func returnTour(c *interp.Call, order []int32) {
	start, result := slices.Index(order, 0), c.ReturnInts(len(order))
	for i := range result {
		result[i] = int64(order[(start+i)%len(order)])
	}
}
