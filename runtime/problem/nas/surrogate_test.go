package nas

import (
	"math"
	"slices"
	"testing"

	"geak/interp/rng"
	"geak/runtime/binding"
)

func predictions(m *surrogate, candidates []int64, optimism float64) []float64 {
	scores := make([]float64, len(candidates)/len(m.history.Space.Choices))
	m.predict(scores, candidates, optimism, func(int64) {})
	return scores
}

func TestTraitsIgnoreNumberingAndSkips(t *testing.T) {
	parts := func(text string) traits {
		a, err := graphs.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		parts := graphs.traits(a)
		parts.choices = 0
		return parts
	}
	if parts("0-0-1-2,gcn-gat-fc-gin") != parts("0-1-0-3,gat-gin-gcn-fc") {
		t.Error("renumbering the nodes changed the traits")
	}
	if parts("0-1-2-3,gcn-skip-gat-gat") != parts("0-1-2-3,gcn-gat-gat-skip") {
		t.Error("moving a skip along a chain changed the traits")
	}
	// The first and the last operation both change, and so do the later one and the pair.
	forward, backward := parts("0-1-2-3,skip-skip-gcn-gat"), parts("0-1-2-3,skip-skip-gat-gcn")
	if d := forward.distance(&backward); d != 8 {
		t.Errorf("reversing a chain of two changed %d traits, want 8", d)
	}
}

func TestSurrogateUpdatedInStepsEqualsOneFittedAtOnce(t *testing.T) {
	h, random := NewHistory(parseOne(t, string(proteinsPickle(proteinGraphs.Size)), ""), 0), rng.New(1)
	candidates, stepwise := slices.Concat(architectures(proteinGraphs)[500:600]...), newSurrogate(h)
	a := make([]int64, len(h.Space.Choices))
	for range 150 {
		predictions(stepwise, candidates, 2)
		h.Space.Random(a, &random)
		h.Evaluate(a)
	}
	want := predictions(newSurrogate(h), candidates, 2)
	for i, got := range predictions(stepwise, candidates, 2) {
		if !(math.Abs(got-want[i]) < 1e-9) {
			t.Fatalf("candidate %d scores %g, want %g", i, got, want[i])
		}
	}
}

func TestSurrogateFavoursTheGoodAndDoubtsTheUnseen(t *testing.T) {
	table, random := parseOne(t, cellsCSV(), "one"), rng.New(1)
	h, oracle := NewHistory(table, 60), NewHistory(table, 0)
	RandomSearch(h, &random, &binding.Meter{})
	m, size := newSurrogate(h), table.Size()
	unseen := h.AppendNeighbors(nil, h.AppendBest(nil, 60))
	means := predictions(m, unseen, 0)
	favourite, _ := oracle.Evaluate(unseen[size*slices.Index(means, slices.Max(means)):][:size])
	if _, sixth := h.Ranked(5); favourite >= sixth {
		t.Errorf("the favourite costs %g, and the sixth best of the sample %g", favourite, sixth)
	}
	first := unseen[:size]
	doubt := func() float64 { return predictions(m, first, 1)[0] - predictions(m, first, 0)[0] }
	before := doubt()
	h.budget++
	if h.Evaluate(first); !(doubt() < before) {
		t.Errorf("evaluating an architecture took its deviation from %g to %g", before, doubt())
	}
}

func TestSurrogateForgetsInALongSearch(t *testing.T) {
	h, random := NewHistory(parseOne(t, cellsCSV(), "one"), 0), rng.New(1)
	m := newSurrogate(h)
	for h.budget = 200; h.budget <= 4000; h.budget += 200 {
		RandomSearch(h, &random, &binding.Meter{})
		if score := predictions(m, h.AppendBest(nil, 1), 1)[0]; !(score > 0) || len(m.known) > 3*surrogateMemory {
			t.Fatalf("after %d evaluations it holds %d, and the best scores %g", h.Len(), len(m.known), score)
		}
	}
}
