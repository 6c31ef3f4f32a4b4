// Package generate makes seeded instances: routing instances on six distributions of points,
// and uniform job shops and QAPs.
package generate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geak/runtime/problem"
)

// Spec describes a set of instances. Its text is KIND[:DISTRIBUTION]:SIZE[xCOUNT][@SEED], as in
// tsp:cluster:200x10. A job shop's SIZE is JOBSxMACHINES.
type Spec struct {
	Kind         string
	Distribution string // one of Distributions, or All for Count instances of each
	Size         int    // nodes of a TSP, customers of a CVRP, jobs, or facilities
	Machines     int    // of a job shop
	Count        int
	Seed         uint64
}

// Uniform is the only distribution of job shops and QAPs; All stands for each of Distributions.
const (
	Uniform = "rue"
	All     = "all"
)

// Limits on a Spec: its instances, and the nodes, operations or matrix entries of them all.
const (
	MaxCount    = 100_000
	MaxElements = 10_000_000
)

// Distributions names the distributions of points, in the order of the PIAC paper.
func Distributions() []string {
	return []string{Uniform, "explosion", "implosion", "expansion", "cluster", "grid"}
}

// IsSpec reports whether a text starts as a Spec does.
func IsSpec(text string) bool {
	kind, _, found := strings.Cut(strings.ToLower(text), ":")
	return found && slices.Contains([]string{problem.KindTSP, problem.KindCVRP, problem.KindJobShop, problem.KindQAP}, kind)
}

// Parse reads a Spec, which has the given seed unless it names its own.
func Parse(text string, seed uint64) (Spec, error) {
	spec, err := parse(strings.ToLower(text), seed)
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", text, err)
	}
	return spec, nil
}

var errForm = errors.New("write KIND:DISTRIBUTION:SIZExCOUNT, as in tsp:cluster:200x10, cvrp:all:100x2, jssp:15x10x3 or qap:30")

func parse(text string, seed uint64) (s Spec, err error) {
	text, ownSeed, hasSeed := strings.Cut(text, "@")
	if hasSeed {
		if seed, err = strconv.ParseUint(ownSeed, 10, 64); err != nil {
			return s, errors.New("the seed after @ is a whole number")
		}
	}
	parts := strings.Split(text, ":")
	if !IsSpec(text) || len(parts) > 3 {
		return s, errForm
	}
	s = Spec{Kind: parts[0], Distribution: Uniform, Count: 1, Seed: seed}
	if len(parts) == 3 && parts[1] != "uniform" {
		s.Distribution = parts[1]
	}
	fields := []*int{&s.Size, &s.Count}
	if s.Kind == problem.KindJobShop {
		fields = []*int{&s.Size, &s.Machines, &s.Count}
	}
	numbers := strings.Split(parts[len(parts)-1], "x")
	if len(numbers) > len(fields) || len(numbers) < len(fields)-1 {
		return s, errForm
	}
	for i, number := range numbers {
		if *fields[i], err = strconv.Atoi(number); err != nil && !errors.Is(err, strconv.ErrRange) {
			return s, errForm
		} else if *fields[i] < 1 {
			return s, errors.New("sizes and counts are at least 1")
		}
	}
	return s, cmp.Or(s.checkDistribution(), s.checkSize())
}

func (s Spec) checkDistribution() error {
	routing := s.Kind == problem.KindTSP || s.Kind == problem.KindCVRP
	switch {
	case !routing && s.Distribution != Uniform:
		return fmt.Errorf("the only distribution of %s is uniform", s.Kind)
	case s.Distribution != All && !slices.Contains(Distributions(), s.Distribution):
		return fmt.Errorf("the distributions are %s and %s", strings.Join(Distributions(), ", "), All)
	}
	return nil
}

func (s Spec) checkSize() error {
	size, limit, unit := float64(s.Size), problem.MaxNodes, "nodes"
	elements := size
	switch s.Kind {
	case problem.KindCVRP:
		size++
	case problem.KindJobShop:
		size, limit, unit = size*float64(s.Machines), problem.MaxOperations, "operations"
		elements = size
	case problem.KindQAP:
		limit, unit, elements = problem.MaxFacilities, "facilities", size*size
	}
	if size > float64(limit) {
		return fmt.Errorf("an instance is limited to %d %s", limit, unit)
	}
	if count := float64(s.Count) * float64(len(s.distributions())); count > MaxCount || count*elements > MaxElements {
		return fmt.Errorf("a generated set is limited to %d instances and %d elements in all", MaxCount, MaxElements)
	}
	return nil
}

func (s Spec) distributions() []string {
	if s.Distribution == All {
		return Distributions()
	}
	return []string{s.Distribution}
}

// The built-in sets have their own seed, so that they are always the same instances and their best
// known costs apply.

// Default is the built-in set of a routing problem, as the text of a Spec.
func Default(kind string) string { return kind + ":all:200@1000" }

// Sampler is the built-in set of one instance of each problem, as the texts of Specs.
func Sampler() []string {
	return []string{"tsp:200@1000", "cvrp:100@1000", "jssp:15x10@1000", "qap:30@1000"}
}
