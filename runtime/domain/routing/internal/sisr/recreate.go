package sisr

import (
	"math"
	"math/bits"
	"slices"
)

// A node, or a place in a route, is held in the low bits of what it is sorted by.
const (
	indexBits = 16
	indexMask = 1<<indexBits - 1
)

// recreate inserts the removed customers, and reports whether the trial ends within its limits and no more than
// allowed above the kept solution. It gives up as soon as it is above that.
func (s *search) recreate(allowed int64) bool {
	s.orderRemoved()
	for _, key := range s.removed {
		if !s.insert(int32(key&indexMask), allowed-s.delta) {
			return false
		}
	}
	// An exchange of ends may have broken a limit, and so may a removal where a detour is shorter.
	return !slices.ContainsFunc(s.touched, func(k int32) bool { return s.timeLeft(&s.routes[k]) < 0 })
}

func (s *search) timeLeft(r *route) int64 { return s.Limit - r.length - s.Service*int64(r.customers()) }

// orderRemoved puts first the heaviest, the furthest or the nearest, or leaves the order to chance.
func (s *search) orderRemoved() {
	s.meter.Add(12 * len(s.removed))
	removed, draw := s.removed, s.below(11)
	for i, c := range removed {
		var rank uint32
		switch {
		case draw < 4:
			rank = ^math.Float32bits(float32(s.Demands[c]))
		case draw < 6:
			rank = uint32(MaxDistance - s.Distances[c])
		case draw < 7:
			rank = uint32(MaxDistance + s.Distances[c])
		}
		key := uint64(rank)<<32 | s.random.Uint64()>>48<<indexBits | c
		for ; i > 0 && removed[i-1] > key; i-- {
			removed[i] = removed[i-1]
		}
		removed[i] = key
	}
}

// insertion is a customer with the best place found for it.
type insertion struct {
	demand   int64
	from, to []int32 // the distances between each node and the customer
	route    int32   // or -1
	cheapest int64   // the added length and the place; with no route, the least length that is too much
}

// insert puts a customer where it adds least, unless that is more than allowed. It tries the routes of the trial and
// those of the nearest customers; and only if it finds no place there, all.
func (s *search) insert(c int32, allowed int64) bool {
	const breadth = 12
	s.meter.Add(35)
	s.insertions++
	in := insertion{demand: s.Demands[c], from: s.inbound[int(c)*s.Size:][:s.Size], to: s.Distances[int(c)*s.Size:][:s.Size], route: -1}
	alone := int64(in.from[0] + in.to[0])
	in.cheapest = (min(alone, allowed) + 1) << indexBits
	for _, k := range s.touched {
		if s.routes[k].load+in.demand <= s.Capacity {
			s.try(&in, k)
		}
	}
	// Most routes are full. A bit for each that is not spares a branch that cannot be predicted.
	nearest, roomy := s.near[c][:min(breadth, len(s.near[c]))], uint64(0)
	routeOf, room := s.routeOf, s.room
	for _, other := range nearest {
		roomy = roomy<<1 | uint64(in.demand-1-room[routeOf[other]])>>63
	}
	for ; roomy != 0; roomy &= roomy - 1 {
		s.try(&in, routeOf[nearest[len(nearest)-1-bits.TrailingZeros64(roomy)]])
	}
	if in.route < 0 {
		s.meter.Add(len(room) / 2)
		for k, left := range room {
			if left >= in.demand {
				s.try(&in, int32(k))
			}
		}
	}
	if in.route < 0 {
		if alone > allowed {
			return false
		}
		in.route, in.cheapest = s.emptyRoute(), alone<<indexBits
	}
	s.place(c, &in)
	return true
}

// try overlooks a route now and then, so that the same ruin can end in different ways.
func (s *search) try(in *insertion, k int32) {
	const blinks = 100
	if s.triedBy[k] == s.insertions {
		return
	}
	s.triedBy[k] = s.insertions
	r := &s.routes[k]
	s.meter.Add(14 + len(r.stops))
	found, route := cheapestPlace(r.stops, in.from, in.to), in.route
	if found>>indexBits+s.Service > s.timeLeft(r) || s.below(blinks) == 0 {
		return
	}
	if found < in.cheapest {
		route = k
	}
	in.route, in.cheapest = route, min(found, in.cheapest)
}

// cheapestPlace is not inlined, since its minimum would then be found by branches.
//
//go:noinline
func cheapestPlace(stops []stop, from, to []int32) int64 {
	least, before := int64(math.MaxInt64), from[0]
	from = from[:len(to)]
	for i, next := range stops {
		least = min(least, int64(before+to[next.node]-next.leg)<<indexBits|int64(i))
		before = from[next.node]
	}
	return least
}

func (s *search) emptyRoute() int32 {
	if k := slices.IndexFunc(s.routes, func(r route) bool { return r.customers() == 0 }); k >= 0 {
		return int32(k)
	}
	return s.addRoute()
}

func (s *search) place(c int32, in *insertion) {
	r, at, added := s.touch(in.route), int(in.cheapest&indexMask), in.cheapest>>indexBits
	next := r.stops[at]
	onward := in.to[next.node]
	r.stops = append(r.stops, stop{})
	copy(r.stops[at+2:], r.stops[at+1:])
	r.stops[at], r.stops[at+1] = stop{c, int32(added) + next.leg - onward}, stop{next.node, onward}
	r.load, r.length, s.delta = r.load+in.demand, r.length+added, s.delta+added
}
