package sisr

import "slices"

const (
	meanRemoved   = 9
	longestString = 13
)

// ruin starts a trial: it cuts a string out of the seed's route, and out of a few of the nearest others.
func (s *search) ruin(seed int32) {
	s.meter.Add(80)
	longest := min(longestString, (s.Size-1)/s.used)
	strings, crosses := 1+s.below(16*(4*meanRemoved-1-longest)/(1+longest))/16, s.below(2) == 0
	if crosses || s.below(2) == 0 { // one route alone mostly comes back as it was
		strings = max(strings, 2)
	}
	s.removed, s.gaps, s.delta = s.removed[:0], s.gaps[:0], 0
	s.cutString(seed, longest)
	for _, c := range s.near[seed] {
		if len(s.touched) >= strings {
			break
		}
		if s.meter.Add(2); s.room[s.routeOf[c]] != inTrial {
			s.cutString(c, longest)
		}
	}
	if crosses && len(s.touched) > 1 {
		other := 1 + s.below(len(s.touched)-1)
		s.exchangeEnds(&s.routes[s.touched[0]], &s.routes[s.touched[other]], s.gaps[0], s.gaps[other])
	}
	for _, k := range s.touched {
		s.delta += s.routes[k].length - s.kept[k].length
	}
}

// cutString removes customers around one. Half the time, some in the middle stay.
func (s *search) cutString(customer int32, longest int) {
	r := s.touch(s.routeOf[customer])
	n := r.customers()
	cut, spared := 1+s.below(min(longest, n)), 0
	if cut > 1 && cut < n && s.below(2) == 0 {
		spared = 1 + s.below(n-cut)
	}
	span, at := cut+spared, int(s.placeOf[customer])
	earliest := max(0, at-span+1)
	start := earliest + s.below(min(at, n-span)-earliest+1)
	if spared > 0 {
		cut = 1 + s.below(cut-1)
		s.remove(r, start+cut+spared, start+span)
	}
	s.remove(r, start, start+cut)
	s.gaps = append(s.gaps, start)
}

func (s *search) remove(r *route, start, end int) {
	s.meter.Add(45 + 3*(end-start) + len(r.stops)/8)
	before := int32(0)
	if start > 0 {
		before = r.stops[start-1].node
	}
	for _, at := range r.stops[start:end] {
		r.load, r.length = r.load-s.Demands[at.node], r.length-int64(at.leg)
		s.removed = append(s.removed, uint64(at.node))
	}
	next := stop{r.stops[end].node, s.dist(before, r.stops[end].node)}
	r.length += int64(next.leg - r.stops[end].leg)
	r.stops = append(append(r.stops[:start], next), r.stops[end+1:]...)
}

// exchangeEnds lets two routes go on from their gaps as the other did, or backwards along the other's start, if
// the loads allow. The strings that are out make room for this, which no series of insertions could do.
func (s *search) exchangeEnds(a, b *route, gapA, gapB int) {
	s.meter.Add(30 + (gapA+gapB)/2)
	startA, startB := s.loadOf(a.stops[:gapA]), s.loadOf(b.stops[:gapB])
	endA, endB := a.load-startA, b.load-startB
	straight := max(startA+endB, startB+endA) <= s.Capacity
	turned := s.Symmetric && max(startA+startB, endA+endB) <= s.Capacity
	if turned && (!straight || s.below(2) == 0) {
		slices.Reverse(b.stops[:b.customers()])
		gapB = b.customers() - gapB
	} else if !straight {
		return
	}
	s.spare = append(s.spare[:0], a.stops[gapA:]...)
	a.stops = append(a.stops[:gapA], b.stops[gapB:]...)
	b.stops = append(b.stops[:gapB], s.spare...)
	s.measure(a)
	s.measure(b)
}

func (s *search) loadOf(stops []stop) (load int64) {
	for _, at := range stops {
		load += s.Demands[at.node]
	}
	return load
}
