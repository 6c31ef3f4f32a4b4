package reference

import (
	"cmp"
	"context"
	"math"
	"slices"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/problem"
)

// Search is a reference solver for any problem whose binding is a binding.Builder. It goes on from the built
// solution for so many steps: by ruin and recreate under annealing where elements are quick to reinsert, and
// otherwise by tabu search.
func Search(ctx context.Context, inst problem.Instance, steps int, random *rng.Stream) (problem.Solution, error) {
	s, err := newSearch(inst, random)
	if err != nil {
		return problem.Solution{}, err
	}
	if s.Fast(binding.Reinserts) {
		s.anneal(ctx, steps)
	} else {
		s.tabu(ctx, steps)
	}
	return s.solution(inst)
}

// Round is the reference solver of a problem whose binding is also a binding.Solver: one round from the built solution.
func Round(ctx context.Context, inst problem.Instance, fuel int64, random *rng.Stream) (problem.Solution, error) {
	s, err := newSearch(inst, random)
	if err != nil {
		return problem.Solution{}, err
	}
	if solver := s.Binding.(binding.Solver); solver.LeastRound() > 0 {
		for list := range solver.Round(s.kept, fuel, random) {
			if ctx.Err() != nil {
				break
			}
			s.offer(list)
		}
	}
	return s.solution(inst)
}

// newSearch starts from the better of a binding's two first solutions.
func newSearch(inst problem.Instance, random *rng.Stream) (*search, error) {
	bindable, err := binding.For(inst)
	if err != nil {
		return nil, err
	}
	b := bindable.Bind(&binding.Meter{})
	s := &search{Binding: b, state: b.State(), random: random, list: make([]int64, b.Size())}
	b.(binding.Builder).Sketch(s.list)
	s.take(s.list, b.Evaluate(s.list))
	if s.record(); b.(binding.Builder).Build(s.list) {
		s.offer(s.list)
	}
	s.keep()
	return s, nil
}

// offer takes and records a list, which may be nil, if it is better than the one in hand.
func (s *search) offer(list []int64) {
	if list == nil {
		return
	}
	if cost := s.Evaluate(list); cost < s.state.Cost {
		s.take(list, cost)
		s.record()
	}
}

func (s *search) solution(inst problem.Instance) (problem.Solution, error) {
	solution := s.Decode(s.best)
	_, err := inst.Cost(solution)
	return solution, err
}

type search struct {
	binding.Binding
	state                     *binding.State
	random                    *rng.Stream
	list, kept, best, removed []int64
	keptCost                  float64
}

func (s *search) take(list []int64, cost float64) {
	lo, hi := 0, len(list)-1
	for lo < hi && list[lo] == s.state.List[lo] {
		lo++
	}
	for hi > lo && list[hi] == s.state.List[hi] {
		hi--
	}
	s.state.Write(lo, list[lo:hi+1])
	s.state.Cost = cost
	s.Changed(lo, hi)
}

func (s *search) keep()   { s.kept, s.keptCost = append(s.kept[:0], s.state.List...), s.state.Cost }
func (s *search) drop()   { s.take(s.kept, s.keptCost) }
func (s *search) record() { s.best = append(s.best[:0], s.state.List...) }

// propose takes out a few stretches around an element's neighbours, or else a few elements, and puts them back.
func (s *search) propose() float64 {
	list, centre := s.state.List, s.random.IntN(len(s.state.List))
	s.removed = s.removed[:0]
	if s.Fast(binding.Locality) {
		stretches := 1 + s.random.IntN(3)
		s.cut(centre, 10)
		for _, e := range s.Neighbors(list[centre], 24) {
			if stretches > 0 && !slices.Contains(s.removed, int64(e)) {
				s.cut(int(s.state.Pos[e]), 10)
				stretches--
			}
		}
	} else {
		for range 4 {
			s.cut(s.random.IntN(len(list)), 1)
		}
	}
	s.random.Shuffle(len(s.removed), func(i, j int) { s.removed[i], s.removed[j] = s.removed[j], s.removed[i] })
	if s.random.IntN(2) == 0 {
		slices.SortStableFunc(s.removed, func(a, b int64) int { return cmp.Compare(s.Weight(b), s.Weight(a)) })
	}
	s.take(s.list, s.Reinsert(s.list, s.removed, s.random))
	for _, e := range s.removed {
		if moves, estimates := s.Moves(int(s.state.Pos[e])); len(moves) > 0 && slices.Min(estimates) < 0 {
			s.state.Cost += s.Apply(moves[slices.Index(estimates, slices.Min(estimates))])
		}
	}
	return s.state.Cost
}

func (s *search) cut(at, longest int) {
	length := 1 + s.random.IntN(longest)
	from := max(at-s.random.IntN(length), 0)
	for _, e := range s.state.List[from:min(from+length, len(s.state.List))] {
		if !slices.Contains(s.removed, e) {
			s.removed = append(s.removed, e)
		}
	}
}

// anneal cools geometrically.
func (s *search) anneal(ctx context.Context, steps int) {
	temperature, cooling := s.usualSetback(), kernel.Pow(1.0/40, 1/float64(steps))
	least := s.state.Cost
	for step := 0; step < steps && temperature > 0 && ctx.Err() == nil; step++ {
		temperature *= cooling
		if s.propose() < least {
			least = s.state.Cost
			s.record()
		}
		if s.state.Cost < s.keptCost+float64(temperature*s.random.Exp()) {
			s.keep()
		} else {
			s.drop()
		}
	}
}

// usualSetback is a mild one among those of some first proposals, after as many more that are kept if they gain.
func (s *search) usualSetback() float64 {
	const proposals = 400
	var setbacks []float64
	for k := range 2 * proposals {
		if change := s.propose() - s.keptCost; change <= 0 {
			s.keep()
		} else if s.drop(); k >= proposals && change > 1e-9*math.Abs(s.keptCost) {
			setbacks = append(setbacks, change)
		}
	}
	if s.record(); setbacks == nil {
		return 0
	}
	slices.Sort(setbacks)
	return setbacks[len(setbacks)/4]
}

// tabu makes the best move that brings back nothing recent, unless that promises a new best.
func (s *search) tabu(ctx context.Context, steps int) {
	least := s.state.Cost
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		moves, estimates := s.Moves(binding.Everywhere)
		if len(moves) == 0 {
			return
		}
		longest := 10 + int(math.Sqrt(float64(len(moves))))
		tenure, chosen, lowest := int64(longest/3+s.random.IntN(longest)), s.random.IntN(len(moves)), math.Inf(1)
		for k, estimate := range estimates {
			if estimate < lowest && (s.state.Cost+estimate < least || s.Age(moves[k]) >= tenure) {
				chosen, lowest = k, estimate
			}
		}
		if s.state.Cost += s.Apply(moves[chosen]); s.state.Cost < least {
			least = s.state.Cost
			s.record()
		}
	}
}
