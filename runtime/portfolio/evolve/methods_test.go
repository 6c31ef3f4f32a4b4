package evolve

import (
	"math"
	"slices"
	"strings"
	"testing"

	"geak/interp/rng"
	"geak/runtime/journal"
	"geak/runtime/portfolio"
	"geak/runtime/problem"
)

func heuristic(id string, costs ...float64) *candidate {
	return &candidate{
		Candidate: journal.Candidate{ID: id, Status: journal.OK, Fitness: portfolio.Performance(costs)},
		costs:     costs, proposal: &proposal{},
	}
}

func names(candidates []*candidate) string { return strings.Join(idsOf(candidates), "") }

func checkShares(t *testing.T, want map[string]float64, pick func(*rng.Stream) []*candidate) {
	t.Helper()
	const draws = 20_000
	random, counts := rng.New(1), map[string]float64{}
	for range draws {
		counts[names(pick(&random))]++
	}
	for outcome, share := range want {
		if got := counts[outcome] / draws; math.Abs(got-share) > 0.012 || len(counts) != len(want) {
			t.Errorf("%s was drawn with %.3f, want %.3f, among %v", outcome, got, share, counts)
		}
	}
}

func TestPairingRules(t *testing.T) {
	// Complementarity: ab 0, ac 1.5, bc 2.5. Distance: ab 2, ac 9, bc 11.
	members := []*candidate{heuristic("a", 5, 5), heuristic("b", 7, 5), heuristic("c", 2, 11)}
	first := []float64{6.0 / 11, 3.0 / 11, 2.0 / 11}
	t.Run("complementary", func(t *testing.T) {
		checkShares(t, map[string]float64{
			"ab": first[0]/3 + first[1]/3, "ac": first[0]*2/3 + first[2]/3, "bc": first[1]*2/3 + first[2]*2/3,
		}, func(r *rng.Stream) []*candidate { return complementaryPair(r, members) })
	})
	t.Run("distance", func(t *testing.T) {
		checkShares(t, map[string]float64{"bc": first[0], "ac": first[1], "ab": first[2]},
			func(r *rng.Stream) []*candidate { return distantPair(r, members) })
	})
	t.Run("random", func(t *testing.T) {
		s := &piac{run: &run{Settings: Settings{Pairing: pairRandom}, members: members}}
		checkShares(t, map[string]float64{"ab": 1.0 / 3, "ac": 1.0 / 3, "bc": 1.0 / 3}, func(*rng.Stream) []*candidate {
			s.proposals = 0
			return s.propose(true).parents
		})
	})
	t.Run("EoH's ranks", func(t *testing.T) {
		checkShares(t, map[string]float64{"a": 15.0 / 37, "b": 12.0 / 37, "c": 10.0 / 37},
			func(r *rng.Stream) []*candidate { return []*candidate{byGentleRank(r, members)} })
	})
}

func TestReplacementRanksThePortfolioAgain(t *testing.T) {
	r := &run{Settings: Settings{Size: 2}, members: []*candidate{heuristic("a", 2, 8), heuristic("b", 9, 7)}}
	if got := names(r.replacing(heuristic("c", 4, 4))); got != "ca" {
		t.Errorf("got %s", got)
	}
	if got := names(r.replacing(heuristic("d", 3, 7.5))); got != "ab" {
		t.Errorf("a newcomer that gains nothing gave %s", got)
	}
}

func TestEquations7And8(t *testing.T) {
	made := func(hash byte, value float64) *generated {
		return &generated{hash: problem.Hash{hash}, appraisal: appraisal{Value: value}}
	}
	all := []*generated{made(1, 0.25), made(2, -0.25), made(3, 1), made(4, 0.5), made(4, 0.5)}
	if got := meanValue(all); got != 0.4 {
		t.Errorf("the fitness is %v", got)
	}
	// The best is in the training set already, and the next has a copy.
	if got := mostValuable(all, map[problem.Hash]bool{{3}: true}, 2); !slices.Equal(got, []*generated{all[3], all[0]}) {
		t.Errorf("took %v", got)
	}
}

func TestBreederKeepsOnlyTheBestOfAGeneration(t *testing.T) {
	b := &breeder{gatherer: gatherer{blank: fromNothing}, random: new(rng.New(1)), size: 2}
	for _, generation := range [][]*candidate{{heuristic("a", 3), heuristic("b", 4)}, {heuristic("c", 1), heuristic("d", 2)}} {
		b.propose(true)
		b.propose(false)
		if b.propose(false) != nil {
			t.Error("a generation began before the last one ended")
		}
		b.accept(generation[0])
		b.accept(generation[1])
	}
	if b.propose(true); names(b.parents) != "bdc" {
		t.Errorf("the parents are %s", names(b.parents))
	}
}

func TestTreeSearchFollowsTheBestLeaf(t *testing.T) {
	r := &run{Settings: Settings{Evaluations: 10}, first: []*candidate{heuristic("a", 5), heuristic("b", 6), heuristic("c", 7), heuristic("d", 8)}}
	s := newMCTS(t.Context(), r).(*mcts)
	s.attach(heuristic("e", 4), 2)
	// b has the best leaf, 2 of the root's 5 visits, and the whole budget to come.
	if got, want := s.uct(2), 1+0.1*math.Sqrt(math.Log(6)/2); math.Abs(got-want) > 1e-12 {
		t.Errorf("UCT %v, want %v", got, want)
	}
	var plan []string
	for p := s.propose(true); p != nil; p = s.propose(false) {
		plan = append(plan, p.operation+names(p.parents[:1]))
	}
	if got := strings.Join(plan, " "); got != "e2e m1e m1e m2e m2e s1e" {
		t.Errorf("the plan is %s", got)
	}
}

func TestWorseIslandsAreResettled(t *testing.T) {
	s := &funSearch{run: &run{}}
	for i := range s.islands {
		s.islands[i] = []*candidate{heuristic("x", 20), heuristic("y", float64(i))}
	}
	s.resettle()
	for i, island := range s.islands {
		if len(island) != 2-i/5 || champion(island).Fitness >= 5 {
			t.Errorf("island %d holds %s", i, names(island))
		}
	}
}
