package nas

import (
	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/problem"
)

// search presents a table to the executor, which holds it to its budget. All that it tells of the
// table's accuracies goes through its history, and so is counted.
type search struct {
	history   *History
	meter     *binding.Meter
	rows      []int64
	surrogate *surrogate // made by the first ctx.predict
}

// Bind implements binding.Bindable.
func (t *Table) Bind(meter *binding.Meter) binding.Binding {
	return binding.Vector(&search{history: NewHistory(t, 0), meter: meter}, meter)
}

func (s *search) Size() int                            { return len(s.history.Space.Choices) }
func (s *search) Valid(a []int64) bool                 { return s.history.Space.Check(a) == nil }
func (s *search) Random(a []int64, random *rng.Stream) { s.history.Space.Random(a, random) }
func (s *search) Evaluations() int                     { return s.history.Len() }

func (s *search) Evaluate(a []int64) float64 {
	s.meter.Add(evaluationFuel)
	cost, _ := s.history.Evaluate(a)
	return cost
}

func (s *search) Decode(a []int64) problem.Solution {
	return problem.Solution{Text: s.history.Space.Format(a)}
}
