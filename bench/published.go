package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type speedFlags struct {
	pythonFlags
	corpusFlags
	Count   int     `default:"10" help:"Programs of each repository and slot."`
	Size    int     `default:"200" help:"Nodes of an instance."`
	Timeout float64 `default:"30" help:"Seconds after which a peer is stopped. That time then counts as its own, which favours it."`
}

// each visits the sampled programs that keep accepts, with a request for their instances.
func (f *speedFlags) each(w workspace, count int, keep func(program) bool, visit func(*python, program, request, instances) error) error {
	programs, sampleErr := f.sample(f.Count)
	small, smallErr := w.generate(compatSize, 1)
	sets, err := w.generate(f.Size, count)
	if err = errors.Join(sampleErr, smallErr, err); err != nil {
		return err
	}
	return f.with(func(peer *python) error {
		for _, p := range slices.DeleteFunc(programs, func(p program) bool { return !keep(p) }) {
			r, runs, err := peer.workingRequest(p, small.of(p))
			if runs {
				r.Instances, r.Timeout = sets.of(p).paths, f.Timeout
				err = visit(peer, p, r, sets.of(p))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// workingRequest finds the form of candidates, if any, with which a program runs under CPython.
func (p *python) workingRequest(prog program, small instances) (r request, runs bool, err error) {
	for _, nodes := range prog.nodeForms() {
		r = request{Program: prog.path, Slot: prog.slot, Instances: small.paths, Nodes: nodes, Timeout: 3}
		if answer, err := p.ask(r); err != nil || answer.Error == "" {
			return r, err == nil, err
		}
	}
	return r, false, nil
}

func timedOut(answer reply) bool { return strings.HasPrefix(answer.Error, "TimeoutError") }

type processCmd struct {
	speedFlags
	Geak string `help:"The binary to time. By default it is built from this tree."`
}

func (c *processCmd) Run(w workspace) error {
	if c.Geak == "" {
		c.Geak = filepath.Join(string(w), "geak")
		build := exec.Command("go", "build", "-o", c.Geak, "./cmd/geak")
		build.Dir, build.Env, build.Stderr = "..", append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return err
		}
	}
	var all ratios
	err := c.each(w, 1, program.greedy, func(_ *python, p program, r request, set instances) error {
		var answer reply
		start := time.Now()
		err := c.with(func(fresh *python) (err error) {
			answer, err = fresh.ask(r)
			return err
		})
		peer := time.Since(start).Seconds()
		switch geak, failure := c.timeEval(p, set.paths[0]); {
		case answer.Error != "" && !timedOut(answer):
			leaveOut(p, "CPython", answer.Error)
		case failure != nil:
			leaveOut(p, "geak", failure.Error())
		default:
			all.add(p, peer, geak)
		}
		return err
	})
	all.report("Whole process, beside CPython")
	return err
}

// timeEval gives the median of five runs, or of fewer if they take a second.
func (c *processCmd) timeEval(p program, instance string) (float64, error) {
	var times []float64
	for first := time.Now(); len(times) < 5 && time.Since(first) < time.Second; {
		start := time.Now()
		output, err := exec.Command(c.Geak, "eval", p.path, instance, "--as", p.slot, "--jobs", "1", "--fuel", fmt.Sprint(int64(ampleFuel))).CombinedOutput()
		if err != nil {
			return 0, fmt.Errorf("%q", output)
		}
		times = append(times, time.Since(start).Seconds())
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

type matrixCmd struct{ speedFlags }

func (c *matrixCmd) Run(w workspace) error {
	var cold, warm ratios
	err := c.each(w, 1, func(p program) bool { return !p.greedy() }, func(peer *python, p program, r request, set instances) error {
		answer, err := peer.ask(r)
		if timedOut(answer) {
			answer = reply{Seconds: r.Timeout}
		}
		switch got := runGeak(p, slices.Repeat(set.all, 2)); {
		case answer.Error != "":
			leaveOut(p, "CPython", answer.Error)
		case got.Error != "":
			leaveOut(p, "geak", got.Error)
		default:
			cold.add(p, answer.Seconds, got.First)
			warm = append(warm, answer.Seconds/got.Best)
		}
		return err
	})
	cold.report("One call, beside CPython, with geak's compiling")
	warm.report("The same without it")
	return err
}

type numbaCmd struct{ speedFlags }

func (c *numbaCmd) Run(w workspace) error {
	var cold, warm ratios
	err := c.each(w, 8, func(program) bool { return true }, func(peer *python, p program, r request, set instances) error {
		r.Numba, r.Nodes = true, "array"
		answer, err := peer.ask(r)
		if err != nil || answer.Error != "" {
			return err
		}
		if got := runGeak(p, set.all); got.Error != "" {
			leaveOut(p, "geak", got.Error)
		} else {
			cold = append(cold, answer.Seconds/got.Seconds)
			warm.add(p, answer.Best, got.Best)
		}
		return nil
	})
	cold.report("8 instances, beside Numba, compiling included")
	warm.report("One instance, beside Numba, both compiled")
	return err
}
