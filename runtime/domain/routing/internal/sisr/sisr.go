// Package sisr shortens the routes of a capacitated fleet by slack induction by string removals (Christiaens and
// Vanden Berghe, 2020), under annealing.
//
// A trial cuts strings of customers out of neighbouring routes, may exchange the ends of two of these, and inserts
// each customer again where it costs least. Between trials every route keeps its limits. A trial costs what it
// touches, whatever the size of the problem.
package sisr

import (
	"iter"
	"math"
	"slices"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/internal/near"
)

// Bounds on a Problem, which keep its matrix small and its sums exact.
const (
	MaxSize     = 4000
	MaxDistance = 1 << 29
)

// Problem has its depot at node 0, and at least one customer.
type Problem struct {
	Size      int
	Distances []int32 // Size × Size, row by row
	Symmetric bool
	Demands   []int64
	Capacity  int64
	// A route's length, with Service for each customer, is at most Limit.
	Limit, Service int64
}

// stop is a node of a route, with the distance to it from the one before.
type stop struct{ node, leg int32 }

type route struct {
	stops        []stop // the customers, and then the depot
	load, length int64
}

func (r *route) customers() int { return len(r.stops) - 1 }

func (r *route) copyFrom(other *route) {
	r.stops, r.load, r.length = append(r.stops[:0], other.stops...), other.load, other.length
}

type search struct {
	Problem
	inbound []int32   // the transpose of Distances
	near    [][]int32 // each customer's nearest others
	random  rng.Stream
	meter   *binding.Meter

	// The solution that was last kept. Some routes may be empty.
	kept             []route
	routeOf, placeOf []int32
	length           int64
	used             int     // routes that are not empty
	room             []int64 // for more load in each route, or inTrial

	// The trial under way.
	routes  []route
	touched []int32 // where routes differs from kept
	gaps    []int   // where each of the first of these was cut
	removed []uint64
	delta   int64
	spare   []stop

	triedBy    []uint64 // by route: the last insertion that tried it
	insertions uint64
}

const inTrial = -1

// Anneal searches on from some routes, without the depot, for so much fuel. Every few milliseconds it yields the
// shortest routes so far if they are new, and otherwise nil.
func Anneal(p Problem, routes [][]int32, fuel int64, meter *binding.Meter, random *rng.Stream) iter.Seq[[][]int32] {
	return func(yield func([][]int32) bool) {
		const trialsInStep, stepsInYield = 64, 32
		began, s := meter.Total(), newSearch(p, routes, meter, random)
		cooling, shortest, seed := s.schedule(fuel), s.length, 0
		var news [][]int32
		for step, progress := 1, 0.0; progress < 1; step++ {
			temperature, unsaved := cooling.at(progress), false
			for range trialsInStep {
				// Nodes that follow each other lie near each other, so this order stays in the cache.
				seed = 1 + seed%(s.Size-1)
				s.ruin(int32(seed))
				if !s.recreate(int64(temperature * s.random.Exp())) {
					s.drop()
					continue
				}
				if unsaved && s.delta > 0 {
					news, unsaved = s.keptRoutes(), false
				}
				if s.keep(); s.length < shortest {
					shortest, unsaved = s.length, true
				}
			}
			if unsaved {
				news = s.keptRoutes()
			}
			meter.Settle()
			if progress = float64(meter.Total()-began) / float64(fuel); step%stepsInYield == 0 || progress >= 1 {
				if !yield(news) {
					return
				}
				news = nil
			}
		}
	}
}

func newSearch(p Problem, routes [][]int32, meter *binding.Meter, random *rng.Stream) *search {
	const neighbours = 64
	n := p.Size
	s := &search{
		Problem: p, inbound: p.Distances, near: make([][]int32, n), random: rng.New(random.Uint64()), meter: meter,
		routeOf: make([]int32, n), placeOf: make([]int32, n),
	}
	if !p.Symmetric {
		s.inbound = make([]int32, n*n)
		for k, d := range p.Distances {
			s.inbound[k%n*n+k/n] = d
		}
	}
	for c := 1; c < n; c++ {
		meter.Add(3*n + 100*min(n, neighbours))
		meter.Settle()
		s.near[c] = near.Lowest(nil, n-1, c-1, min(neighbours, n-2), func(k int) float64 { return float64(p.Distances[c*n+k+1]) })
		for k := range s.near[c] {
			s.near[c][k]++
		}
	}
	for _, customers := range routes {
		r := s.touch(s.addRoute())
		for _, c := range customers {
			r.stops = slices.Insert(r.stops, r.customers(), stop{node: c})
		}
		s.measure(r)
	}
	s.keep()
	return s
}

// schedule cools geometrically, and in its last part straight to 0.
type schedule struct{ hot, cold float64 }

// schedule goes by the mean link between customers. The fewer trials each customer can have, the less of
// the solution it melts.
func (s *search) schedule(fuel int64) schedule {
	var length, links int64
	for _, r := range s.kept {
		for _, at := range r.stops[1:r.customers()] {
			length, links = length+int64(at.leg), links+1
		}
	}
	link := max(float64(length)/float64(max(links, 1)), math.Abs(float64(s.length))/float64(20*s.Size), 1)
	hot := min(0.7*kernel.Pow(float64(fuel)/float64(s.Size)/1e6, 0.2), 1.2)
	return schedule{hot * link, min(hot/5, 0.1) * link}
}

func (c schedule) at(progress float64) float64 {
	const quench = 0.08
	return c.hot * kernel.Pow(c.cold/c.hot, progress) * min((1-progress)/quench, 1)
}

func (s *search) dist(a, b int32) int32 { return s.Distances[int(a)*s.Size+int(b)] }

// below draws a number below a small n.
func (s *search) below(n int) int { return int(s.random.Uint64() >> 32 * uint64(n) >> 32) }

func (s *search) measure(r *route) {
	s.meter.Add(20 + len(r.stops))
	r.load, r.length = 0, 0
	last := int32(0)
	for i, at := range r.stops {
		leg := s.dist(last, at.node)
		r.stops[i].leg, r.load, r.length, last = leg, r.load+s.Demands[at.node], r.length+int64(leg), at.node
	}
}

func (s *search) addRoute() int32 {
	s.routes, s.kept = append(s.routes, route{stops: []stop{{}}}), append(s.kept, route{stops: []stop{{}}})
	s.room, s.triedBy = append(s.room, s.Capacity), append(s.triedBy, 0)
	return int32(len(s.routes) - 1)
}

// touch returns a route for the trial to change.
func (s *search) touch(k int32) *route {
	if s.room[k] != inTrial {
		s.room[k], s.touched = inTrial, append(s.touched, k)
	}
	return &s.routes[k]
}

func (s *search) keep() {
	for _, k := range s.touched {
		r, old := &s.routes[k], &s.kept[k]
		s.meter.Add(20 + len(r.stops))
		s.length, s.used = s.length+r.length-old.length, s.used+min(r.customers(), 1)-min(old.customers(), 1)
		old.copyFrom(r)
		s.room[k] = s.Capacity - r.load
		for i, at := range r.stops {
			s.routeOf[at.node], s.placeOf[at.node] = k, int32(i)
		}
	}
	s.touched = s.touched[:0]
}

func (s *search) drop() {
	s.meter.Add(12 * len(s.touched))
	for _, k := range s.touched {
		s.routes[k].copyFrom(&s.kept[k])
		s.room[k] = s.Capacity - s.kept[k].load
	}
	s.touched = s.touched[:0]
}

func (s *search) keptRoutes() [][]int32 {
	s.meter.Add(100 + s.Size + 10*len(s.kept))
	routes, all := make([][]int32, 0, s.used), make([]int32, 0, s.Size)
	for _, r := range s.kept {
		for _, at := range r.stops[:r.customers()] {
			all = append(all, at.node)
		}
		if r.customers() > 0 {
			routes = append(routes, all[len(all)-r.customers():])
		}
	}
	return routes
}
