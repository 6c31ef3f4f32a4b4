package routing

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"geak/interp/rng"
	"geak/runtime/domain/routing/internal/sisr"
)

// partSize is about the most customers that are annealed together. More would need a matrix that leaves the cache.
const partSize = 1500

// LeastRound implements binding.Solver.
func (r *routesBinding) LeastRound() int64 {
	if r.nodes < 3 {
		return 0
	}
	return 50_000 * int64(r.nodes)
}

// Round implements binding.Solver. It anneals the routes, those of a large instance in parts.
func (r *routesBinding) Round(from []int64, fuel int64, random *rng.Stream) iter.Seq[[]int64] {
	return func(yield func([]int64) bool) {
		rank := make([]int, r.nodes)
		for k, node := range r.metric.spatialOrder(1) {
			rank[node] = k + 1
		}
		parts, list := r.parts(from, rank, random), make([]int64, len(from))
		for k, part := range parts {
			// A part numbers its nodes in their spatial order.
			nodes, began := append(slices.Concat(part...), 0), r.Meter.Total()
			if len(nodes) > sisr.MaxSize {
				continue
			}
			slices.SortFunc(nodes, func(a, b int32) int { return rank[a] - rank[b] })
			routes := renumbered(part, func(node int32) int32 {
				at, _ := slices.BinarySearchFunc(nodes, node, func(a, b int32) int { return rank[a] - rank[b] })
				return int32(at)
			})
			problem := r.subproblem(nodes, r.Evaluate(from))
			left := fuel/int64(r.nodes)*int64(len(nodes)) - (r.Meter.Total() - began)
			for shorter := range sisr.Anneal(problem, routes, max(left, 1), r.Meter, random) {
				var news []int64
				if shorter != nil {
					parts[k] = renumbered(shorter, func(node int32) int32 { return nodes[node] })
					news = r.listOf(list, slices.Concat(parts...))
				}
				if !yield(news) {
					return
				}
			}
		}
	}
}

func renumbered(routes [][]int32, number func(node int32) int32) [][]int32 {
	routes = slices.Clone(routes)
	for k, route := range routes {
		routes[k] = make([]int32, len(route))
		for i, node := range route {
			routes[k][i] = number(node)
		}
	}
	return routes
}

// parts divides a solution's routes among regions of like size, whose borders differ from call to call.
func (r *routesBinding) parts(s []int64, rank []int, random *rng.Stream) [][][]int32 {
	r.Meter.Add(300 * r.nodes)
	var routes [][]int32
	r.drive(s, func(customers []int64, _ trip) {
		if len(customers) > 0 {
			routes = append(routes, nil)
		}
		for _, e := range customers {
			routes[len(routes)-1] = append(routes[len(routes)-1], r.node[e])
		}
	})
	shift := random.IntN(r.nodes)
	along := func(route []int32) int { return (rank[route[len(route)/2]] + shift) % r.nodes }
	slices.SortFunc(routes, func(a, b []int32) int { return cmp.Compare(along(a), along(b)) })
	parts, served := make([][][]int32, 1+r.nodes/partSize), 0
	for _, route := range routes {
		k := served * len(parts) / r.nodes
		parts[k], served = append(parts[k], route), served+len(route)
	}
	return slices.DeleteFunc(parts, func(part [][]int32) bool { return part == nil })
}

// subproblem has distances in the finest units that fit. None need be told from another above a solution's
// whole length, such as those that stand for a closed road.
func (r *routesBinding) subproblem(nodes []int32, length float64) sisr.Problem {
	n := len(nodes)
	p := sisr.Problem{Size: n, Symmetric: r.symmetric, Capacity: r.inst.Capacity, Limit: math.MaxInt64 / 2}
	longest := 0.0
	r.eachDistance(nodes, func(d float64) { longest = max(longest, math.Abs(d)) })
	longest = min(longest, 2*math.Abs(length))
	_, exponent := math.Frexp(longest)
	scale := math.Ldexp(sisr.MaxDistance, -max(exponent, -900)) // a power of 2, so that whole distances stay exact
	p.Distances = make([]int32, 0, n*n)
	r.eachDistance(nodes, func(d float64) { p.Distances = append(p.Distances, int32(max(min(d, longest), -longest)*scale)) })
	for _, node := range nodes {
		p.Demands = append(p.Demands, r.demand[node])
	}
	if limit := r.inst.RouteLimit * scale; limit > 0 && limit < float64(p.Limit)/sisr.MaxSize {
		p.Limit, p.Service = int64(limit), int64(r.inst.ServiceTime*scale)
	}
	return p
}

func (r *routesBinding) eachDistance(nodes []int32, visit func(float64)) {
	for _, a := range nodes {
		r.Meter.Add(len(nodes) * r.metric.distFuel())
		r.Meter.Settle()
		for _, b := range nodes {
			visit(r.dist(a, b))
		}
	}
}

// listOf writes routes to a list.
func (r *routesBinding) listOf(list []int64, routes [][]int32) []int64 {
	r.Meter.Add(10 * r.nodes)
	r.fleet = r.fleet[:0]
	for _, route := range routes {
		customers := make([]int64, len(route))
		for i, node := range route {
			customers[i] = int64(node - 1)
		}
		r.addVehicle(customers, trip{stops: len(route)})
	}
	r.writeRoutes(list)
	return list
}
