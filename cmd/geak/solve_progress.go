package main

import (
	"sync"

	"geak/runtime/problem"
)

// solveProgress sums the shares of their budgets that the runs have spent.
type solveProgress struct {
	sync.Mutex
	runs  int
	spent map[solveRun]float64
	total float64
}

type solveRun struct {
	instance problem.Instance
	seed     uint64
}

func (p *solveProgress) update(inst problem.Instance, seed uint64, spent, best float64) {
	p.Lock()
	defer p.Unlock()
	run := solveRun{inst, seed}
	p.total, p.spent[run] = p.total+spent-p.spent[run], spent
	label := inst.Name()
	if !problem.Maximises(inst) {
		label += ": " + costOf(inst, best).String()
	}
	showProgress(p.total/float64(p.runs), label)
}
