package custom

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"geak/interp"
	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/binding/blackbox"
)

// Random draws until a solution is valid. Where few are, it gives the last that it found, and before there is
// one a list for Seek.
func (b *search) Random(s []int64, r *rng.Stream) {
	const draws, mostFuel = 100, 2e7
	if b.problem.defines(randomSolution) {
		b.ownRandom(s, r)
		b.known = append(b.known[:0], s...)
		return
	}
	for draw, start := 0, b.meter.Total(); draw < draws && (draw < plainForms || b.meter.Total() < start+mostFuel); draw++ {
		if b.drawAny(s, draw, r); b.Valid(s) {
			b.known = append(b.known[:0], s...)
			return
		}
	}
	if b.drawAny(s, 0, r); b.known != nil {
		copy(s, b.known)
	}
}

const plainForms = 5

// drawAny writes a list that has the form of a solution. The first draw is uniform. The next few are the plain
// ones that constraints tend to allow: as even as can be, in order, or all alike.
func (b *search) drawAny(s []int64, draw int, r *rng.Stream) {
	n, k := b.form.N, b.form.K
	b.meter.Add(5 * len(s))
	if b.form.Permutes() {
		b.permutations.Random(s, r)
		if draw == 2 || draw == 3 {
			slices.Sort(s)
		}
		if draw%2 == 1 && k > 1 {
			b.spread(s)
		}
		return
	}
	share := kernel.Pow(r.Float64(), 2)
	for i := range s {
		switch {
		case draw == 1 || draw == 2:
			s[i] = int64(i % k)
		case draw == 3 || draw == 4:
			s[i] = int64((draw - 3) * (k - 1))
		case draw > 0 && k == 2:
			s[i] = int64(min(float64(i+1)/(share*float64(n)+1), 1)) ^ 1
		default:
			s[i] = int64(r.IntN(k))
		}
	}
	if draw != 2 {
		r.Shuffle(n, func(i, j int) { s[i], s[j] = s[j], s[i] })
	}
}

// spread deals the elements of lists out evenly.
func (b *search) spread(s []int64) {
	n, k := b.form.N, b.form.K
	elements := slices.DeleteFunc(slices.Clone(s), func(e int64) bool { return e >= int64(n) })
	for row := range k {
		if s = s[copy(s, elements[row*n/k:(row+1)*n/k]):]; row < k-1 {
			s[0], s = int64(n+row), s[1:]
		}
	}
}

func (b *search) ownRandom(s []int64, r *rng.Stream) {
	b.reset(randomSolution, interp.Config{Seed: r.Uint64(), Print: b.print})
	result := b.run(randomSolution, nil)
	solution, err := b.SolutionOf(result)
	if err != nil {
		binding.Abort(b.problem.wrongResult(randomSolution, result, "the result is not a valid %s: %v", b.problem.form.noun(), err))
	}
	value, _ := b.problem.form.value(solution, b.lengths)
	if copy(s, value.Ints); value.rows != nil {
		b.form.Flatten(s, value.rows)
	}
	if !b.Valid(s) {
		binding.Abort(b.problem.wrongResult(randomSolution, result, "the result is not a valid %s: valid refuses it", b.problem.form.noun()))
	}
}

// Seek implements binding.Seeker: it anneals on how far valid is from holding.
func (b *search) Seek(s []int64, r *rng.Stream) {
	measure := &shortfall{search: b, graded: b.problem.compileViolation()}
	err := binding.Guard(func() {
		const stages = 20
		w := blackbox.New(measure, b.meter, r.Uint64())
		w.Load(s, measure.Cost(b.rowsOf(s)))
		// Each lap is longer than the last, and starts at another share of what is still amiss.
		for fuel := 1e5; ; fuel *= 1.2 {
			if measure.graded && measure.tried > 1000 && !measure.varied {
				measure.graded = false
				w.Store(s)
				w.Load(s, measure.Cost(b.rowsOf(s)))
			}
			hottest := math.Abs(w.Cost) * kernel.Exp2(-8*r.Float64())
			for stage := range stages {
				w.Walk(hottest*kernel.Exp2(-float64(stage)/4), int64(fuel/stages), math.Inf(-1), new(blackbox.Tally))
				b.meter.Settle()
			}
			if b.meter.Stop != nil && b.meter.Stop() {
				binding.Abort(binding.ErrSpent)
			}
		}
	})
	switch {
	case errors.Is(err, errFound):
		copy(s, b.known)
	case errors.Is(err, binding.ErrSpent):
		binding.Abort(fmt.Errorf("the search found no valid solution: valid (line %d of problem %s) refused all %d that it tried. "+
			"If there is one, give it more time, define random_solution(), which returns one, or put a penalty in evaluate instead",
			b.problem.def(valid).Pos.Line, b.problem.Kind, measure.tried))
	default:
		binding.Abort(err)
	}
}

var errFound = errors.New("a valid solution is found")

// shortfall is the problem of finding a valid solution. It aborts with errFound at the first.
type shortfall struct {
	search *search
	graded bool // the problem has a violation
	varied bool // it has not always been the same
	last   float64
	tried  int
}

func (f *shortfall) Form() blackbox.Form { return f.search.form }
func (*shortfall) Allows([][]int64) bool { return true }

func (f *shortfall) Relations(count int) []blackbox.Relation {
	if f.search.Relates() { // neighbors may need a valid order
		return nil
	}
	return f.search.Relations(count)
}

// Cost is the violation. Where there is none, a solution counts as the closer the longer valid takes to refuse it.
func (f *shortfall) Cost(rows [][]int64) float64 {
	b := f.search
	if f.tried++; f.graded {
		result, err := b.attempt(b.machineOf(violation, rows), CallFuel)
		if err == nil && result.Float() > 0 {
			f.varied, f.last = f.varied || f.last != 0 && f.last != result.Float(), result.Float()
			return min(result.Float(), math.MaxFloat32)
		}
	}
	start := b.meter.Total()
	result := b.run(valid, rows)
	if result.Int() != 0 {
		b.known = make([]int64, b.Size())
		b.form.Flatten(b.known, rows)
		binding.Abort(errFound)
	}
	if f.graded {
		return math.MaxFloat32
	}
	return float64(start - b.meter.Total())
}
