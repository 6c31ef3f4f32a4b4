package task_test

import (
	"context"
	"fmt"
	"log"
	"os"

	_ "geak/runtime/domain" // the standard problems, such as tsp
	"geak/runtime/eval"
	"geak/runtime/portfolio/evolve"
	"geak/runtime/synth/builtin"
	"geak/runtime/task"
)

const sweepDocument = `format 1
task sweep for tsp:
    @evolve(scores)
    def rank(points):
        return points[:, 0]
    def solve():
        return np.argsort(-rank(coordinates))
`

// A Go program runs a heuristic in a task of its own, and then evolves some.
func Example() {
	ctx, pool := context.Background(), eval.NewPool(1)
	sweep, err := task.Parse(sweepDocument)
	if err != nil {
		log.Fatal(err)
	}
	instances, err := sweep.Generate("tsp:20x4", 1)
	if err != nil {
		log.Fatal(err)
	}
	job := &task.Solve{Ref: sweep.Ref(), Source: "def angle(p): return np.arctan2(p[:, 1] - 0.5, p[:, 0] - 0.5)"}
	results, err := eval.All(ctx, pool, []eval.Task{{Job: job, Instance: instances[0]}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results[0].Status, len(results[0].Solution.Order))

	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	journal, err := evolve.Create(dir, evolve.Settings{Task: sweep.Text, Evaluations: 8, Size: 1}, instances, nil)
	if err != nil {
		log.Fatal(err)
	}
	evolved, err := evolve.Run(ctx, journal, evolve.Environment{Source: builtin.New(), Evaluator: pool})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(evolved.Evaluations, len(evolved.Members))
	journal.Close()
	os.RemoveAll(dir)
	// Output:
	// ok 20
	// 8 1
}
