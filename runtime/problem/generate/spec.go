// Package generate makes the seeded instances that a SPEC describes, with the problem's own
// problem.Generator. An instance depends on the seed and on its place in the set, and on nothing else.
package generate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geak/interp/rng"
	"geak/runtime/internal/lazy"
	"geak/runtime/problem"
)

// Spec describes a set of instances. Its text is KIND[:DISTRIBUTION]:SIZE[xCOUNT][@SEED], as in
// tsp:cluster:200x10. A shop's SIZE is JOBSxMACHINES.
type Spec struct {
	Kind         string
	Distribution string // one of the generator's, or All for Count instances of each
	Size         int    // nodes of a TSP, customers, jobs, or facilities
	Machines     int    // the second size, where there are two
	Count        int
	Seed         uint64

	own *problem.Generator // of a problem that is not a standard one
}

// Uniform is the distribution that every problem has; All stands for each that it has.
const (
	Uniform = "rue"
	All     = "all"
)

// Limits on a Spec: its instances, and the nodes, operations or matrix entries of them all.
const (
	MaxCount    = 100_000
	MaxElements = 10_000_000
)

// KindOf is the kind that a text names if it is a Spec, and "" if it cannot be one.
func KindOf(text string) string {
	if kind, _, found := strings.Cut(strings.ToLower(text), ":"); found {
		return kind
	}
	return ""
}

var shape = lazy.Regexp(`^[\w.-]+(:\w+)?:\d+(x\d+)*(@\d+)?$`)

// HasShape tells a Spec, of whatever kind, from a path.
func HasShape(text string) bool { return shape().MatchString(text) }

func standard(kind string) *problem.Generator {
	if d := problem.DomainOf(kind); d != nil {
		return d.Generator
	}
	return nil
}

// IsSpec reports whether a text starts as the Spec of a standard problem does.
func IsSpec(text string) bool { return standard(KindOf(text)) != nil }

// Distributions names those of a standard problem, if it has several.
func Distributions(kind string) []string {
	if g := standard(kind); g != nil {
		return slices.Clip(g.Distributions)
	}
	return nil
}

// Parse reads the Spec of a standard problem, which has the given seed unless it names its own.
func Parse(text string, seed uint64) (Spec, error) { return ParseFor(text, seed, nil) }

// ParseFor is Parse for a problem with a generator of its own.
func ParseFor(text string, seed uint64, own *problem.Generator) (Spec, error) {
	spec := Spec{Kind: KindOf(text), Distribution: Uniform, Count: 1, Seed: seed, own: own}
	if err := spec.parse(strings.ToLower(text)); err != nil {
		return Spec{}, fmt.Errorf("%s: %w", text, err)
	}
	return spec, nil
}

func (s Spec) generator() *problem.Generator { return cmp.Or(s.own, standard(s.Kind)) }

var errForm = errors.New("write KIND:DISTRIBUTION:SIZExCOUNT, as in tsp:cluster:200x10, cvrp:all:100x2, jssp:15x10x3 or qap:30")

func (s *Spec) parse(text string) (err error) {
	text, seed, hasSeed := strings.Cut(text, "@")
	if hasSeed {
		if s.Seed, err = strconv.ParseUint(seed, 10, 64); err != nil {
			return errors.New("the seed after @ is a whole number")
		}
	}
	parts := strings.Split(text, ":")
	if s.generator() == nil || len(parts) < 2 || len(parts) > 3 {
		return errForm
	}
	if len(parts) == 3 && parts[1] != "uniform" {
		s.Distribution = parts[1]
	}
	fields := []*int{&s.Size, &s.Count}
	if s.generator().TwoSizes {
		fields = []*int{&s.Size, &s.Machines, &s.Count}
	}
	numbers := strings.Split(parts[len(parts)-1], "x")
	if len(numbers) > len(fields) || len(numbers) < len(fields)-1 {
		return errForm
	}
	for i, number := range numbers {
		if *fields[i], err = strconv.Atoi(number); err != nil && !errors.Is(err, strconv.ErrRange) {
			return errForm
		} else if *fields[i] < 1 {
			return errors.New("sizes and counts are at least 1")
		}
	}
	return cmp.Or(s.checkDistribution(), s.checkSize())
}

func (s Spec) checkDistribution() error {
	switch known := s.generator().Distributions; {
	case slices.Contains(s.generator().Others, s.Distribution):
	case s.generator().Others != nil && s.Distribution != Uniform:
		return fmt.Errorf("give no distribution, or %s", strings.Join(s.generator().Others, " or "))
	case known == nil && s.Distribution != Uniform:
		return fmt.Errorf("the only distribution of %s is uniform", s.Kind)
	case known != nil && s.Distribution != All && !slices.Contains(known, s.Distribution):
		return fmt.Errorf("the distributions are %s and %s", strings.Join(known, ", "), All)
	}
	return nil
}

func (s Spec) checkSize() (err error) {
	elements := float64(s.Size) * float64(max(s.Machines, 1))
	if count := s.generator().Elements; count != nil {
		if elements, err = count([2]int{s.Size, s.Machines}); err != nil {
			return err
		}
	}
	if count := float64(s.Count) * float64(len(s.distributions())); count > MaxCount || count*elements > MaxElements {
		return fmt.Errorf("a generated set is limited to %d instances and %d elements in all", MaxCount, MaxElements)
	}
	return nil
}

func (s Spec) distributions() []string {
	if s.Distribution == All {
		return s.generator().Distributions
	}
	return []string{s.Distribution}
}

// Generate makes the set.
func (s Spec) Generate() (instances []problem.Instance, err error) {
	g := s.generator()
	if g == nil {
		return nil, fmt.Errorf("%s has no generator: package domain registers the standard ones", s.Kind)
	}
	for _, distribution := range s.distributions() {
		family := s.family(distribution)
		for index := range s.Count {
			random := rng.New(rng.Derive(s.Seed, "instance", rng.Hash(family), uint64(index)))
			inst, err := g.Draw(&random, distribution, [2]int{s.Size, s.Machines})
			if err != nil {
				return nil, err
			}
			inst.SetName(fmt.Sprintf("%s-s%d-%02d", family, s.Seed, index+1))
			instances = append(instances, inst)
		}
	}
	return instances, nil
}

// Instances is Generate for a standard problem, whose generator cannot fail.
func (s Spec) Instances() []problem.Instance {
	instances, err := s.Generate()
	if err != nil {
		panic(err)
	}
	return instances
}

// family starts the names of the instances, and sets their random streams apart.
func (s Spec) family(distribution string) string {
	g, family := s.generator(), s.Kind
	if g.Distributions != nil || distribution != Uniform {
		family += "-" + distribution
	}
	if family += "-" + strconv.Itoa(s.Size); g.TwoSizes {
		family += "x" + strconv.Itoa(s.Machines)
	}
	return family
}

// Default is the built-in set of a standard problem, as the text of a Spec.
func Default(kind string) string {
	if g := standard(kind); g != nil {
		return kind + ":" + g.Default
	}
	return ""
}

// Sampler is the built-in set of one instance of each standard problem, as the texts of Specs.
func Sampler() (specs []string) {
	for _, d := range problem.GoDomains() {
		if d.Generator != nil && d.Generator.Sample != "" {
			specs = append(specs, d.Kind+":"+d.Generator.Sample)
		}
	}
	return specs
}

// Trials are tiny instances of the standard problems, as the texts of Specs.
func Trials() (specs []string) {
	for _, d := range problem.GoDomains() {
		if d.Generator != nil {
			for _, size := range d.Generator.Trials {
				specs = append(specs, d.Kind+":"+size)
			}
		}
	}
	return specs
}
