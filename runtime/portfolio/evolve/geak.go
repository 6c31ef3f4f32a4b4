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
	descents
	extensions
)

// thrift is the share of the gain so far that twice the code has to be worth in the last round.
const thrift = 0.003

// line is a program with the versions that it has replaced, the newest last.
type line struct{ versions []*candidate }

func (l *line) head() *candidate { return l.versions[len(l.versions)-1] }

// lines is the method geak. It improves several lines of descent side by side. A child races its own parent and
// replaces only that, so a new idea is not crowded out by a tuned one.
// From round to round the worse lines are dropped and the training set grows, so that ever finer differences
// are told apart, and luck on the earlier instances wears off.
type lines struct {
	*run
	search  *search
	all     []*line      // by rank
	most    int          // how many there may be
	leading int          // if not 0, so many are varied, each for its own sake and not the portfolio's
	retired []*candidate // the heads of lines that were dropped, which still lend their parts
	next    func() *proposal
	ideas   []*candidate       // a model's programs, each with the fitness that its line has reached
	sizes   map[string]float64 // of the last tuning's trials, by constant
	thrift  float64            // the share of the gain so far that twice the code has to be worth
	spent   int64              // the fuel of the races since it was last set to 0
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

// alone spends the budget on the built-in synthesizer's programs, in rounds of equal length. They seek the best
// single program, on ever fewer lines. A portfolio gets a last part, in which its members learn to differ.
func (s *lines) alone(ctx context.Context) error {
	const mostForPortfolio = 100
	rounds := min(5, max(1, bits.Len(uint(s.Evaluations/100))))
	searching := s.Evaluations
	if s.Size > 1 {
		searching -= min(s.Evaluations/4, mostForPortfolio)
	}
	if err := s.enlarge(ctx, s.mostInstances()/(2*rounds)); err != nil {
		return err
	}
	var tuned []*candidate
	for round := range rounds {
		left := rounds - 1 - round
		if s.leading = 1 << left; s.method.lacks == severalLines {
			s.leading = 1
		}
		s.trim(max(s.Size, 2, s.leading))
		s.thrift = thrift * float64(int(1)<<(4*left/max(1, rounds-1)))
		end := (round + 1) * searching / rounds
		if round == 0 {
			if err := s.explore(ctx, (end-s.evaluations)/4, s.founder); err != nil {
				return err
			}
		}
		if err := s.enlarge(ctx, s.mostInstances()*(round+1)/rounds); err != nil {
			return err
		}
		if round == 0 || round == 3 { // learning from other calls takes as long as a hundred evaluations
			s.guide = s.members[0].Source
		}
		var err error
		if round > 0 {
			tuned, err = s.tuneBest(ctx, end, left == 0)
		}
		if err != nil {
			return err
		}
		if err := s.explore(ctx, end-s.evaluations, s.vary); err != nil {
			return err
		}
	}
	// Tunings end far apart and about equally good, so each of the last is a member to be had for nothing.
	for _, c := range tuned {
		if !slices.Contains(s.heads(), c) {
			s.all = append(s.all, &line{[]*candidate{c}})
		}
	}
	s.leading = 0
	s.rank()
	s.trim(s.most)
	return s.explore(ctx, s.Evaluations-s.evaluations, s.vary)
}

func (s *lines) vary() *proposal {
	if s.random.IntN(12) == 0 {
		return s.founder()
	}
	return s.variation(s.favoured())
}

// tuneBest spends the evaluations up to some number, or as many as it has use for, on a few tunings of the best line. It returns
// what that line's head has been meanwhile.
func (s *lines) tuneBest(ctx context.Context, end int, last bool) (heads []*candidate, err error) {
	const racing, usualTunings, sprouts = 10, 3, 6
	if err := s.explore(ctx, (end-s.evaluations)/racing, s.vary); err != nil {
		return nil, err
	}
	tunings := usualTunings
	if last {
		tunings = max(tunings, s.Size-1)
	}
	each := (end - s.evaluations) / tunings
	heads = append(heads, s.all[0].head())
	for i := range tunings {
		settled, sprouts := s.evaluations/16, sprouts
		if last && i == tunings-1 {
			settled, sprouts = 3*settled, 0
		}
		l := s.all[0]
		if err := s.tune(ctx, l, each, math.MaxInt64, settled, sprouts); err != nil {
			return nil, err
		}
		heads = append(heads, l.head())
	}
	return heads, nil
}

func (s *lines) explore(ctx context.Context, count int, next func() *proposal) error {
	s.next = next
	return s.search.explore(ctx, s, count)
}

func (s *lines) propose(bool) *proposal { return s.next() }

func (s *lines) accept(c *candidate) { s.spent += c.raced }

// favoured draws a line, the better the more often.
func (s *lines) favoured() *line {
	return byInverseRank(&s.random, s.all[:min(len(s.all), cmp.Or(s.leading, s.Size))])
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
	case draw < 8:
		p.operation, p.kind = "tune", synth.Tune
	case draw < 16 && s.method.lacks != pruning:
		p.operation, p.kind = "prune", synth.Prune
	case draw >= 85 && len(donors) > 0:
		p.operation, p.kind, p.parents = "cross", []synth.Kind{synth.Cross, synth.Extend}[draw%2], append(p.parents, byInverseRank(&s.random, donors))
	case draw >= 45:
		p.operation, p.kind = "add", synth.Extend
	}
	if p.kind == synth.Extend && s.method.lacks == extensions {
		p.kind = crossOrMutate(p.parents)
	}
	if last := s.all[min(len(s.all), s.Size)-1]; p.kind != synth.Prune && s.Size > 1 && s.leading == 0 && s.random.IntN(3) == 0 {
		l = last // each member would otherwise have to find the best ideas for itself
	}
	p.polish, p.contest = true, s.against(l)
	p.contest.line = l
	return p
}

// against is the contest for a line's place.
func (s *lines) against(l *line) *contest {
	const mostPeers = 4
	others, peers := without(s.members, l.head()), without(s.heads(), l.head())
	if s.leading > 0 {
		others = nil
	}
	return &contest{
		toll: s.toll(), rival: l.head(),
		others: costsOf(others[:min(len(others), s.Size-1)]), peers: costsOf(peers[:min(len(peers), mostPeers)]),
	}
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
	place := func(l *line) int {
		if at := slices.Index(s.members, l.head()); at >= 0 && s.leading == 0 {
			return at
		}
		return s.Size
	}
	slices.SortStableFunc(s.all, func(a, b *line) int { return cmp.Or(place(a)-place(b), byFitness(a.head(), b.head())) })
}

// trim retires all but the best lines.
func (s *lines) trim(most int) {
	const remembered = 16
	for s.most = most; len(s.all) > most; s.all = s.all[:len(s.all)-1] {
		s.retired = slices.Insert(s.retired[:min(len(s.retired), remembered)], 0, s.all[len(s.all)-1].head())
	}
	s.rank()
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
	peers  []portfolio.Costs // of the best other lines
	toll   float64           // added to its mean loss if it is twice as long
	line   *line             // that it would go on; nil if it would start one
	trials int               // of the tuning that it is the outcome of, if any
}
