package main

import (
	"encoding/json"

	"geak/runtime/binding"
	"geak/runtime/problem"
)

// tardiness orders jobs on one machine, so that they are late by as little as possible in all.
type tardiness struct {
	problem.Info
	Duration, Due []int64
}

// Only workers on other machines need the decoder.
func init() {
	problem.Register("tardiness", func(content []byte) (problem.Instance, error) {
		t := &tardiness{}
		return t, json.Unmarshal(content, t)
	})
}

func (*tardiness) Kind() string { return "tardiness" }

func (t *tardiness) Size() int { return len(t.Due) }

func (t *tardiness) AppendContent(b []byte) []byte {
	content, _ := json.Marshal(t) // lists of integers always encode
	return append(b, content...)
}

func (t *tardiness) Cost(s problem.Solution) (float64, error) {
	if err := problem.CheckPermutation(s.Order, t.Size(), "job"); err != nil {
		return 0, err
	}
	return lateness(t, s.Order), nil
}

// Bind lets operators, and so any snapshot, work on the problem.
func (t *tardiness) Bind(meter *binding.Meter) binding.Binding {
	return binding.Func{N: t.Size(), Cost: func(order []int64) float64 { return lateness(t, order) }}.Bind(meter)
}

func lateness[T int | int64](t *tardiness, order []T) float64 {
	var now, total int64
	for _, job := range order {
		now += t.Duration[job]
		total += max(0, now-t.Due[job])
	}
	return float64(total)
}
