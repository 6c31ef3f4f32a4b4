package routing

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"geak/interp/rng"
	"geak/runtime/internal/wire"
	"geak/runtime/problem"
	"geak/runtime/problem/reference"
)

// KindCVRP is the Kind of a CVRP.
const KindCVRP = "cvrp"

// CVRP is a capacitated vehicle routing instance. The depot is always
// node 0. Its solution is Rows: the routes, without the depot.
type CVRP struct {
	problem.Info
	*Metric
	Demands     []int64 // by node; the depot's is 0
	Capacity    int64
	RouteLimit  float64 // on a route's length plus its service times; 0 if there is none
	ServiceTime float64 // for each customer: it counts toward RouteLimit, not toward the cost
	Vehicles    int     // the most routes that a solution may have; 0 if the fleet is free
	FileDepot   int     // the depot's place in the file, from which it was moved to the front
}

// NewCVRP is the CVRP whose depot is a metric's node 0.
func NewCVRP(name string, metric *Metric, demands []int64, capacity int64) *CVRP {
	c := &CVRP{Metric: metric, Demands: demands, Capacity: capacity}
	c.SetName(name)
	return c
}

// Kind is KindCVRP.
func (c *CVRP) Kind() string { return KindCVRP }

// WithinLimit reports whether a closed route of this length may serve so many customers.
// It forgives the last bits, in which sums taken in different orders differ.
func (c *CVRP) WithinLimit(length float64, customers int) bool {
	return c.RouteLimit == 0 || c.duration(length, customers) <= c.RouteLimit*(1+1e-9)
}

func (c *CVRP) duration(length float64, customers int) float64 {
	return length + float64(c.ServiceTime*float64(customers))
}

// RouteLength is the length from the depot through the customers and back.
func (c *CVRP) RouteLength(route []int) float64 {
	length, at := 0.0, 0
	for _, customer := range route {
		length += c.Dist(at, customer)
		at = customer
	}
	return length + c.Dist(at, 0)
}

// Cost is the total length of the routes.
func (c *CVRP) Cost(s problem.Solution) (float64, error) {
	visits := make([]int, 1, c.n)
	for _, route := range s.Rows {
		visits = append(visits, route...)
	}
	if slices.Contains(visits[1:], 0) {
		return 0, fmt.Errorf("a route holds the depot, node %d counted from 0, which is to be left out", c.FileDepot)
	}
	for k, node := range visits {
		visits[k] = c.FileNode(node) // as the user numbers it
	}
	if err := problem.CheckPermutation(visits, c.n, "node"); err != nil {
		return 0, fmt.Errorf("routes hold each customer once: %w", err)
	}
	total, used := 0.0, 0
	for k, route := range s.Rows {
		used += min(len(route), 1)
		length := c.RouteLength(route)
		if err := c.checkRoute(route, length); err != nil {
			return 0, fmt.Errorf("route #%d %w", k+1, err)
		}
		total += length
	}
	if c.Vehicles > 0 && used > c.Vehicles {
		return 0, fmt.Errorf("there are %d routes, and only %d vehicles", used, c.Vehicles)
	}
	return total, nil
}

func (c *CVRP) checkRoute(route []int, length float64) error {
	var load int64
	for _, customer := range route {
		load += c.Demands[customer]
	}
	if load > c.Capacity {
		return fmt.Errorf("carries %d, above the capacity of %d", load, c.Capacity)
	}
	if !c.WithinLimit(length, len(route)) {
		return fmt.Errorf("takes %.10g, above the route limit of %.10g", c.duration(length, len(route)), c.RouteLimit)
	}
	return nil
}

// Reference implements reference.Solvable.
func (c *CVRP) Reference(ctx context.Context, effort int, random *rng.Stream) (problem.Solution, error) {
	if c.Vehicles > 0 {
		return reference.Search(ctx, c, 30*effort*c.n, random)
	} else if err := CheckMatrix(c); err != nil {
		return problem.Solution{}, err
	}
	return reference.Round(ctx, c, 350_000*int64(effort*c.n), random)
}

// Validate says why the instance has no solution.
func (c *CVRP) Validate() error {
	if len(c.Demands) != c.n || c.FileDepot < 0 || c.FileDepot >= c.n || c.Vehicles < 0 {
		return errors.New("a CVRP has a depot and one demand for each node")
	}
	total := 0.0
	for customer := 1; customer < c.n; customer++ {
		total += float64(c.Demands[customer])
		route := []int{customer}
		if c.Demands[customer] < 0 {
			return fmt.Errorf("node %d has a negative demand", c.FileNode(customer)+1)
		}
		if err := c.checkRoute(route, c.RouteLength(route)); err != nil {
			return fmt.Errorf("node %d cannot be served: a route to it alone %w", c.FileNode(customer)+1, err)
		}
	}
	if c.Vehicles > 0 && total > float64(c.Vehicles)*float64(c.Capacity) {
		return fmt.Errorf("the demands sum to %.0f, more than %d vehicles with a capacity of %d can carry", total, c.Vehicles, c.Capacity)
	}
	return nil
}

// FileNode is a node's place in the instance's file, from 0.
func (c *CVRP) FileNode(node int) int {
	switch {
	case node == 0:
		return c.FileDepot
	case node > 0 && node <= c.FileDepot:
		return node - 1
	}
	return node
}

func (c *CVRP) nodeOfFile(place int) int {
	switch {
	case place == c.FileDepot:
		return 0
	case place >= 0 && place < c.FileDepot:
		return place + 1
	}
	return place
}

// Published implements problem.Renumbered.
func (c *CVRP) Published(s problem.Solution) problem.Solution { return c.renumber(s, c.FileNode) }

// FromPublished implements problem.Renumbered.
func (c *CVRP) FromPublished(s problem.Solution) problem.Solution { return c.renumber(s, c.nodeOfFile) }

func (c *CVRP) renumber(s problem.Solution, number func(int) int) problem.Solution {
	if c.FileDepot == 0 || s.Rows == nil {
		return s
	}
	routes := make([][]int, len(s.Rows))
	for k, route := range s.Rows {
		routes[k] = make([]int, len(route))
		for i, node := range route {
			routes[k][i] = number(node)
		}
	}
	return problem.Solution{Rows: routes}
}

// AppendContent implements Instance.
func (c *CVRP) AppendContent(b []byte) []byte {
	b = wire.AppendInt(wire.AppendInts(c.appendContent(b), c.Demands), c.Capacity)
	b = wire.AppendInt(wire.AppendFloat(wire.AppendFloat(b, c.RouteLimit), c.ServiceTime), c.FileDepot)
	if c.Vehicles == 0 {
		return b
	}
	return wire.AppendInt(b, c.Vehicles)
}

func decodeCVRP(content []byte) (problem.Instance, error) {
	r, c := wire.NewReader(content), &CVRP{}
	c.read(r)
	return c, r.Finish(c.Validate)
}

func (c *CVRP) read(r *wire.Reader) {
	c.Metric, c.Demands, c.Capacity = readMetric(r), r.Int64s(), r.Int64()
	if c.RouteLimit, c.ServiceTime, c.FileDepot = r.Float(), r.Float(), r.Int(); r.More() {
		c.Vehicles = r.Int()
	}
}
