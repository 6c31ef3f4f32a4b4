package evolve

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"geak/runtime/portfolio"
	"geak/runtime/synth"
)

// part is one of the method geak's, which an ablation leaves out.
type part uint8

const (
	whole part = iota
	racing
	freshInstances
	severalLines
	pruning
)

// thrift is the share of the gain so far that twice the code has to be worth in the last round.
const thrift = 0.003

// line is a program with the versions that it has replaced, the newest last.
type line struct{ versions []*candidate }

func (l *line) head() *candidate { return l.versions[len(l.versions)-1] }

// lines is the method geak. It improves several lines of descent side by side. A child races its own parent and
// replaces only that, so a new idea is not crowded out by a tuned one, and the portfolio's members stay unlike.
// From round to round the worse lines are dropped and the training set grows, so that ever finer differences
// are told apart, and luck on the earlier instances wears off.
type lines struct {
	*run
	search  *search
	all     []*line      // by rank
	most    int          // how many there may be
	retired []*candidate // the heads of lines that were dropped, which still lend their parts
	next    func() *proposal
	ideas   []*candidate // a model's programs, each with the fitness that its line has reached
	thrift  float64      // the share of the gain so far that twice the code has to be worth
	spent   int64        // the fuel of the races since it was last set to 0
}

func runLines(ctx context.Context, r *run, heuristics *search) error {
	s := &lines{run: r, search: heuristics}
	heuristics.stage, r.keep = raceStage{heuristicStage{r}}, s.take
	for _, c := range r.first {
		s.all = append(s.all, &line{[]*candidate{c}})
	}
	s.rank()
	if r.Source.ReadsPrompts() {
		return s.withModel(ctx)
	}
	return s.alone(ctx)
}

// alone spends the budget on the built-in synthesizer's programs, in rounds of equal length.
func (s *lines) alone(ctx context.Context) error {
	rounds := min(5, max(1, bits.Len(uint(s.Evaluations/100))))
	for round := range rounds {
		left := rounds - 1 - round
		if err := s.enlarge(ctx, s.mostInstances()>>left); err != nil {
			return err
		}
		if s.trim(max(s.Size, 2, 1<<left)); s.method.lacks == severalLines {
			s.trim(s.Size)
		}
		s.thrift = thrift * float64(int(1)<<left)
		count := (round+1)*s.Evaluations/rounds - s.evaluations
		if round == 0 {
			if err := s.explore(ctx, count*2/5, s.founder); err != nil {
				return err
			}
			count -= count * 2 / 5
		}
		if round%2 == 0 { // learning from other calls takes as long as a hundred evaluations
			s.guide = s.members[0].Source
		}
		err := s.explore(ctx, count, func() *proposal {
			if s.random.IntN(12) == 0 {
				return s.founder()
			}
			return s.variation(s.favoured())
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *lines) explore(ctx context.Context, count int, next func() *proposal) error {
	s.next = next
	return s.search.explore(ctx, s, count)
}

func (s *lines) propose(bool) *proposal { return s.next() }

func (s *lines) accept(c *candidate) { s.spent += c.raced }

// favoured draws a line. The best is twice as likely as the worst, or much more where a portfolio keeps
// many lines to the end.
func (s *lines) favoured() *line {
	if s.Size > 1 {
		return byInverseRank(&s.random, s.all)
	}
	return s.all[draw(&s.random, len(s.all), func(i int) float64 { return 1 / float64(i+len(s.all)) })]
}

// founder asks for a program from nothing, which must beat the last line if there is no room for another.
func (s *lines) founder() *proposal {
	p := fromNothing()
	if p.contest = (&contest{}); len(s.all) >= s.most {
		p.contest = s.against(s.all[len(s.all)-1])
	}
	return p
}

// variation asks the built-in synthesizer for a child of a line's head.
func (s *lines) variation(l *line) *proposal {
	p := newProposal("mutate", synth.Mutate, "", l.head())
	donors := without(append(s.heads(), s.retired...), l.head())
	switch draw := s.random.IntN(100); {
	case draw < 22:
		p.operation, p.kind = "tune", synth.Tune
	case draw < 30 && s.method.lacks != pruning:
		p.operation, p.kind = "prune", synth.Prune
	case draw >= 85 && len(donors) > 0:
		p.operation, p.kind, p.parents = "cross", synth.Cross, append(p.parents, byInverseRank(&s.random, donors))
	}
	if last := s.all[min(len(s.all), s.Size)-1]; p.kind != synth.Prune && s.Size > 1 && s.random.IntN(5) == 0 {
		l = last // each member would otherwise have to find the best ideas for itself
	}
	p.polish, p.contest = true, s.against(l)
	p.contest.line = l
	return p
}

// against is the contest for a line's place.
func (s *lines) against(l *line) *contest {
	others := without(s.members, l.head())
	return &contest{toll: s.toll(), rival: l.head(), others: costsOf(others[:min(len(others), s.Size-1)])}
}

// toll keeps programs short while there is much to gain, since a change to a short one more often matters.
func (s *lines) toll() float64 {
	if s.method.lacks == pruning {
		return 0
	}
	best := s.members[0].Fitness
	return s.thrift * min(math.Abs(1-best), math.Abs(best-s.training[0].offset))
}

func (s *lines) heads() (heads []*candidate) {
	for _, l := range s.all {
		heads = append(heads, l.head())
	}
	return heads
}

// take gives a candidate that has won its race its place, unless another has done better there meanwhile.
func (s *lines) take(c *candidate) []*candidate {
	l := c.proposal.contest.line
	switch {
	case c.costs == nil:
		return s.members
	case l == nil && !slices.ContainsFunc(s.heads(), func(head *candidate) bool { return slices.Equal(head.costs, c.costs) }):
		s.all = append(s.all, &line{[]*candidate{c}})
	case l == nil:
	case l.head() == c.proposal.contest.rival || s.against(l).isWonBy(c):
		l.versions = append(l.versions, c)
	}
	s.rank()
	s.trim(s.most)
	return s.members
}

// rank selects the portfolio from the heads, and puts its lines first and the others by their fitness.
func (s *lines) rank() {
	s.members = selected(s.heads(), s.Size)
	place := func(l *line) int { return (slices.Index(s.members, l.head()) + s.Size + 1) % (s.Size + 1) }
	slices.SortStableFunc(s.all, func(a, b *line) int { return cmp.Or(place(a)-place(b), byFitness(a.head(), b.head())) })
}

// trim retires all but the best lines.
func (s *lines) trim(most int) {
	const remembered = 16
	for s.most = most; len(s.all) > most; s.all = s.all[:len(s.all)-1] {
		s.retired = slices.Insert(s.retired[:min(len(s.retired), remembered)], 0, s.all[len(s.all)-1].head())
	}
}

// enlarge adds fresh instances until there are so many, and measures the lines again. A head that fails on
// one gives way to the version before it.
func (s *lines) enlarge(ctx context.Context, count int) error {
	before := len(s.training)
	names, err := s.addFresh(ctx, count-before)
	if err != nil || names == nil {
		return err
	}
	var working []*line
	for _, l := range s.all {
		for n := len(l.versions); n > 0; n-- {
			c := *l.versions[n-1] // the failure is not the recorded candidate's
			if err := s.measure(ctx, &c); err != nil {
				return err
			}
			if c.ok() {
				l.versions, working = l.versions[:n], append(working, l)
				*l.head() = c
				break
			}
		}
	}
	if working == nil { // better the old instances than no program
		s.training = s.training[:before]
		return nil
	}
	s.all = working
	s.rank()
	return s.step(names)
}

// contest says whom a candidate has to beat. With no rival it only has to work.
type contest struct {
	rival  *candidate
	others []portfolio.Costs // of the members that it would stand beside
	toll   float64           // added to its mean loss if it is twice as long
	line   *line             // that it would go on; nil if it would start one
}
