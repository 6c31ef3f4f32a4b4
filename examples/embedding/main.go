// Command embedding shows geak as a library: a problem of its own, a slot of its own for gk
// dispatching rules, and geak's standard operators as a solver for that problem.
package main

import (
	"context"
	"fmt"
	"log"

	"geak/runtime/eval"
	"geak/runtime/program"
	"geak/runtime/solve"
)

const (
	earliestDue = `
def priority(now, waiting, duration, due):
    return -due[waiting]
`
	endless = `
def priority(now, waiting, duration, due):
    while now >= 0:
        now += 1
    return -due[waiting]
`
)

func main() {
	jobs := &tardiness{Duration: []int64{9, 2, 4, 3, 7, 1}, Due: []int64{9, 10, 11, 12, 13, 14}}
	source, err := program.Load("std:optimization")
	if err != nil {
		log.Fatal(err)
	}
	search, err := solve.NewJob(source, solve.Budget{Fuel: 10_000_000})
	if err != nil {
		log.Fatal(err)
	}
	results, err := eval.All(context.Background(), eval.NewPool(2), []eval.Task{
		{Job: &dispatch{Source: earliestDue}, Instance: jobs},
		{Job: &dispatch{Source: endless}, Instance: jobs},
		{Job: search, Instance: jobs, Seed: 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	for i, name := range []string{"earliest due date", "endless rule", "search"} {
		fmt.Printf("%s: %s, cost %g\n", name, results[i].Status, results[i].Cost)
	}
}
