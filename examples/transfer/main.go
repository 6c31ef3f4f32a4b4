// Command transfer repeats the GEAKG paper's experiment on architecture search: it learns a snapshot on
// each of 11 data sets, and searches the others of its benchmark with it, 70 pairs in all.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"geak/runtime/eval"
	"geak/runtime/graph/learn"
	"geak/runtime/graph/snapshot"
	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/problem/nas"
	"geak/runtime/solve"
	"geak/runtime/synth/builtin"
)

// The paper's protocol.
const (
	evaluations = 200
	runs        = 10
)

var (
	data      = flag.String("data", "nas", "the folder with nas-bench-201.csv.gz and nas-bench-graph/")
	out       = flag.String("run", "transfer", "a folder for the learning runs; those that it holds are reused")
	objective = flag.String("objective", "test", "the accuracy that searches see: test, as in the paper, or valid")
	firstSeed = flag.Uint64("seed", 42, "the first of the ten seeds")
	jobs      = flag.Int("jobs", runtime.GOMAXPROCS(0), "searches at a time")
)

// pair is one transfer, with the test accuracies of its runs.
type pair struct {
	learned    *snapshot.Snapshot
	target     *nas.Table
	accuracies []float64
}

func main() {
	flag.Parse()
	if err := run(context.Background(), eval.NewPool(*jobs)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, pool *eval.Pool) error {
	tables, err := readTables()
	if err != nil {
		return err
	}
	var pairs []pair
	for _, source := range tables {
		learned, err := learnOn(ctx, pool, source)
		if err != nil {
			return err
		}
		for _, target := range tables {
			// The paper pairs a data set with itself on NAS-Bench-Graph only.
			if target.Space == source.Space && (target != source || source.Space.Links > 0) {
				pairs = append(pairs, pair{learned: learned, target: target})
			}
		}
	}
	start := time.Now()
	for i, p := range pairs {
		if pairs[i].accuracies, err = search(ctx, pool, solve.Job{Document: p.learned.Text()}, p.target); err != nil {
			return err
		}
	}
	fmt.Printf("%d pairs of %d runs took %.1f s\n\n", len(pairs), runs, time.Since(start).Seconds())
	return report(ctx, pool, pairs)
}

func readTables() ([]*nas.Table, error) {
	seen, known := map[string]nas.Objective{"valid": nas.Validation, "test": nas.Test}[*objective]
	if !known {
		return nil, errors.New("-objective is test or valid")
	}
	files := []string{"nas-bench-201"}
	for name := range strings.FieldsSeq("cora citeseer pubmed cs physics photo computers arxiv") {
		files = append(files, filepath.Join("nas-bench-graph", name))
	}
	var all []*nas.Table
	for _, file := range files {
		tables, err := nas.ReadFile(filepath.Join(*data, file+".csv.gz"), "", seen)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, tables...)
	}
	return all, nil
}

// learnOn is `geak learn TABLE --rounds 0 --iterations 20 --ants 20 --evals 200`, or its resumption.
func learnOn(ctx context.Context, pool *eval.Pool, table *nas.Table) (*snapshot.Snapshot, error) {
	start, err := snapshot.Load("std:architecture")
	if err != nil {
		return nil, err
	}
	settings := learn.Settings{Iterations: 20, Ants: 20, Evals: evaluations, Seed: 1}
	if err := settings.Complete(start, false); err != nil {
		return nil, err
	}
	dir := filepath.Join(*out, *objective, table.Name())
	var j *journal.Journal
	if _, err = os.Stat(dir); err == nil {
		j, err = journal.Open(dir)
	} else {
		j, err = learn.Create(dir, start, []problem.Instance{table}, settings)
	}
	if err != nil {
		return nil, err
	}
	result, err := learn.Run(ctx, j, learn.Environment{Source: builtin.New(), Evaluator: pool})
	if err = errors.Join(err, j.Close()); err != nil {
		return nil, err
	}
	return snapshot.Load(result.Document)
}

// search returns the test accuracy, in percent, that each run ends on.
func search(ctx context.Context, pool *eval.Pool, job solve.Job, table *nas.Table) ([]float64, error) {
	job.Evals = evaluations
	tasks := make([]eval.Task, runs)
	for i := range tasks {
		tasks[i] = eval.Task{Job: &job, Instance: table, Seed: *firstSeed + uint64(i)}
	}
	results, err := eval.All(ctx, pool, tasks)
	var accuracies []float64
	for _, result := range results {
		if result.Status != eval.OK {
			return nil, fmt.Errorf("%s: %s", table.Name(), result.Error)
		}
		accuracies = append(accuracies, table.Percent(result.Cost))
	}
	return accuracies, err
}
