package generate

import (
	"math"

	"geak/interp/rng"
	"geak/runtime/problem"
)

// The distributions apply a mutation of Bossek et al. ("Evolving diverse TSP instances by means of
// novel and creative mutation operators", FOGA 2019) to uniform points, for a number of rounds.
// With these settings, mean tour lengths at n = 200 are near those of the PIAC paper.

type point = problem.Point

const (
	radius   = 0.3 // of an explosion or implosion
	meanPush = 0.1 // beyond the edge of an explosion or expansion
	gridSide = 0.3
)

func drawPoints(random *rng.Stream, distribution string, n int) []point {
	points := make([]point, n)
	for i := range points {
		points[i] = uniformPoint(random)
	}
	mutate, rounds := mutation(distribution)
	for range rounds {
		mutate(random, points)
		for i, p := range points {
			if !(p.X >= 0 && p.X <= 1 && p.Y >= 0 && p.Y <= 1) {
				points[i] = uniformPoint(random)
			}
		}
	}
	return points
}

func mutation(distribution string) (mutate func(*rng.Stream, []point), rounds int) {
	switch distribution {
	case "explosion":
		return explode, 20
	case "implosion":
		return implode, 10
	case "expansion":
		return expand, 4
	case "cluster":
		return cluster, 14
	case "grid":
		return align, 10
	}
	return nil, 0
}

// onGrid rounds points to file units, and draws again any that falls on another.
func onGrid(random *rng.Stream, points []point) *problem.Metric {
	taken := make(map[point]struct{}, len(points))
	for i := 0; i < len(points); {
		p := problem.OnUnitGrid(points[i].X, points[i].Y)
		if _, duplicate := taken[p]; duplicate {
			points[i] = uniformPoint(random)
			continue
		}
		taken[p], points[i] = struct{}{}, p
		i++
	}
	return problem.NewMetric(problem.Nearest, points)
}

func uniformPoint(random *rng.Stream) point { return point{X: random.Float64(), Y: random.Float64()} }

func between(random *rng.Stream, low, high float64) float64 {
	return low + float64((high-low)*random.Float64())
}

// moved is p + t·direction.
func moved(p, direction point, t float64) point {
	return point{X: p.X + float64(t*direction.X), Y: p.Y + float64(t*direction.Y)}
}

func minus(p, q point) point { return point{X: p.X - q.X, Y: p.Y - q.Y} }
func dot(p, q point) float64 { return float64(p.X*q.X) + float64(p.Y*q.Y) }
func length(p point) float64 { return math.Sqrt(dot(p, p)) }

// choose gives the points that a round moves: none if fewer than two qualify.
func choose(points []point, qualifies func(point) bool) []*point {
	var chosen []*point
	for i, p := range points {
		if qualifies(p) {
			chosen = append(chosen, &points[i])
		}
	}
	if len(chosen) < 2 {
		return nil
	}
	return chosen
}

func inDisc(random *rng.Stream, points []point) (centre point, chosen []*point) {
	centre = uniformPoint(random)
	return centre, choose(points, func(p point) bool { return length(minus(p, centre)) < radius })
}

func explode(random *rng.Stream, points []point) {
	centre, chosen := inDisc(random, points)
	for _, p := range chosen {
		ray := minus(*p, centre)
		*p = moved(centre, ray, (radius+float64(meanPush*random.Exp()))/length(ray))
	}
}

func implode(random *rng.Stream, points []point) {
	centre, chosen := inDisc(random, points)
	for _, p := range chosen {
		*p = moved(*p, minus(centre, *p), min(math.Abs(random.Normal()), radius))
	}
}

func expand(random *rng.Stream, points []point) {
	width, origin, slope := between(random, 0.1, 0.3), point{Y: random.Float64()}, between(random, 0, 3)
	if origin.Y >= 0.5 {
		slope = -slope
	}
	across := point{X: -slope, Y: 1}
	across = moved(point{}, across, 1/length(across))
	offset := func(p point) float64 { return dot(minus(p, origin), across) }
	for _, p := range choose(points, func(p point) bool { return math.Abs(offset(p)) < width }) {
		target := math.Copysign(width+float64(meanPush*random.Exp()), offset(*p))
		*p = moved(*p, across, target-offset(*p))
	}
}

func cluster(random *rng.Stream, points []point) {
	centre, sigma := uniformPoint(random), between(random, 0.001, 0.05)
	for _, p := range choose(points, func(point) bool { return random.Float64() < 0.1 }) {
		q := moved(centre, point{X: random.Normal(), Y: random.Normal()}, sigma)
		*p = point{X: max(0, min(1, q.X)), Y: max(0, min(1, q.Y))}
	}
}

// align moves as many of a box's points as form a square onto a lattice that spans the box.
func align(random *rng.Stream, points []point) {
	corner := moved(point{}, uniformPoint(random), 1-gridSide)
	chosen := choose(points, func(p point) bool {
		d := minus(p, corner)
		return min(d.X, d.Y) >= 0 && max(d.X, d.Y) <= gridSide
	})
	side := int(math.Sqrt(float64(len(chosen))))
	for k, i := range random.Perm(len(chosen))[:side*side] {
		cell := point{X: float64(k % side), Y: float64(k / side)}
		*chosen[i] = moved(corner, cell, gridSide/float64(max(1, side-1)))
	}
}
