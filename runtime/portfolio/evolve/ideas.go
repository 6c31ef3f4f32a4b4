package evolve

import (
	"cmp"
	"context"
	"slices"

	"geak/runtime/synth"
)

// withModel has the model write a few ideas at a time. Each starts a line, which the built-in synthesizer
// tunes and varies before it is judged, and before the model sees it again.
func (s *lines) withModel(ctx context.Context) error {
	const mostInstances, fewestLines = 64, 4
	batch := max(1, s.Model.Parallel/4) // the fewer at a time, the more each request knows
	for young := slices.Clone(s.all); ; {
		s.most, s.thrift, s.guide = len(s.all)+batch, thrift, s.members[0].Source
		if err := s.refine(ctx, young); err != nil {
			return err
		}
		for _, l := range young {
			s.judgeIdea(l)
		}
		best, before := s.members[0], s.members[0].Fitness
		if err := s.enlarge(ctx, min(2*len(s.training), mostInstances, s.mostInstances())); err != nil {
			return err
		}
		for _, idea := range s.ideas { // they are not measured again, and must still compare with the parents
			idea.Fitness += best.Fitness - before
		}
		s.trim(max(s.Size+1, fewestLines))
		count := min(batch, s.Evaluations-s.evaluations)
		if count <= 0 || s.outOfTokens {
			return nil
		}
		old := slices.Clone(s.all)
		s.most += batch
		if err := s.explore(ctx, count, s.idea); err != nil {
			return err
		}
		young = slices.DeleteFunc(slices.Clone(s.all), func(l *line) bool { return slices.Contains(old, l) })
	}
}

// refine spends variations on each new line, and then half as many on the best. They cost no tokens, and so
// go on when those are spent. Heavy programs get fewer.
func (s *lines) refine(ctx context.Context, young []*line) error {
	const variations, fuelForEach = 100, 1e8
	defer func(was bool) { s.outOfTokens = was }(s.outOfTokens)
	s.outOfTokens = false
	vary := func(count int, which func() *line) error {
		s.spent = 0
		return s.explore(ctx, count, func() *proposal {
			if s.spent > int64(count)*fuelForEach {
				return nil
			}
			return s.variation(which())
		})
	}
	count := cmp.Or(s.Polish, variations)
	for _, l := range young {
		if err := vary(count, func() *line { return l }); err != nil {
			return err
		}
		if err := s.tune(ctx, l, 2*count, int64(count)*fuelForEach, 0, 0); err != nil {
			return err
		}
	}
	return vary(count*len(young)/2, func() *line { return byInverseRank(&s.random, s.all) })
}

// judgeIdea notes what a model's program has reached once it was tuned. Its line and its parent's are much alike,
// so only the better goes on, unless the portfolio needs both. Otherwise all lines would soon be versions of one.
func (s *lines) judgeIdea(l *line) {
	first := l.versions[0]
	idea := *first
	idea.Fitness, idea.Description = l.head().Fitness, cmp.Or(idea.Description, "the program of "+idea.Origin)
	if first.ID != seedOrigin { // the prompt says what that scores
		s.ideas = append(s.ideas, &idea)
	}
	if first.gain > 0 && slices.Contains(s.members, l.head()) {
		s.writer.Credit(first.seat, 1-first.gain)
	}
	if len(first.Parents) == 0 || !slices.Contains(s.all, l) {
		return
	}
	parent := slices.IndexFunc(s.all, func(other *line) bool { return slices.Contains(other.versions, first.proposal.parents[0]) })
	if worse := max(parent, slices.Index(s.all, l)); parent >= 0 && !slices.Contains(s.members, s.all[worse].head()) {
		s.all = slices.Delete(s.all, worse, worse+1)
	}
}

// idea asks the model for what only it can give: a new mechanism in the best program, a union of two, or
// another approach. It sees one line for each idea so far, and the text of its parents alone.
func (s *lines) idea() *proposal {
	const recalled, width = 6, 140
	heads := s.heads()
	leading := heads[:min(len(heads), max(s.Size, 1+len(s.search.window)/2))]
	p := newProposal("extend", synth.Mutate, "geak", byInverseRank(&s.random, leading))
	switch turn := (s.evaluations + len(s.search.window)) % 4; {
	case turn == 1:
		p = newProposal("invent", synth.Create, "geak")
	case turn == 3 && len(heads) > 1:
		p = newProposal("unite", synth.Cross, "geak", betterFirst(heads[0], byInverseRank(&s.random, heads[1:]))...)
	}
	for _, c := range fittest(s.ideas, recalled) {
		p.prompt.Population = append(p.prompt.Population, shown{Description: abridged(c.Description, width), Fitness: c.Fitness})
	}
	p.contest, p.rivals, p.edits = &contest{}, heads, true
	return p
}
