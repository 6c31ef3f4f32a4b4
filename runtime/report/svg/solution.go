package svg

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"geak/runtime/problem"
	"geak/runtime/report/table"
)

const (
	mapSide    = 760.0
	margin     = 20.0
	headHeight = 44.0
)

// Draws reports whether Solution can draw the solutions of an instance.
func Draws(inst problem.Instance) bool {
	return problem.MetricOf(inst) != nil || inst.Kind() == problem.KindJobShop
}

// Solution draws a tour, routes or a Gantt chart as a whole SVG file.
func Solution(inst problem.Instance, s problem.Solution) ([]byte, error) {
	cost, err := inst.Cost(s)
	if err != nil {
		return nil, err
	}
	title := inst.Name() + ": cost " + table.Number(cost).String()
	if gap, known := problem.Gap(inst, cost); known {
		title += ", gap " + table.Percent(gap, 2).String()
	}
	var c *Canvas
	switch inst := inst.(type) {
	case *problem.TSP:
		c = tour(inst, s.Order, title)
	case *problem.CVRP:
		c = routes(inst, s.Rows, title)
	case *problem.JobShop:
		c = gantt(inst, s.Rows, cost, title)
	default:
		return nil, fmt.Errorf("a %s solution has no picture: geak draws tours, routes and schedules", inst.Kind())
	}
	return []byte(c.String()), nil
}

// sheet starts a file, which has no page to give it a background.
func sheet(width, height float64, title string) *Canvas {
	c := New(width, height, title)
	c.Rect(Point{}, width, height, 0, Paint{Fill: "#fff"})
	c.Text(Point{margin, headHeight / 2}, Start, Paint{Fill: Ink}, title)
	return c
}

// placed scales x0, y0, x1, y1, ... of the unit square to a square of the canvas, with y upward.
func placed(coordinates []float64, lowerLeft Point, side float64) []Point {
	points := make([]Point, len(coordinates)/2)
	for i := range points {
		points[i] = Point{lowerLeft.X + side*coordinates[2*i], lowerLeft.Y - side*coordinates[2*i+1]}
	}
	return points
}

// nodeMap starts a sheet as high as the nodes need, and returns their places and the size of their dots.
func nodeMap(metric *problem.Metric, title string) (c *Canvas, places []Point, dot float64) {
	coordinates, top := metric.Coordinates(), 0.0
	for i := 1; i < len(coordinates); i += 2 {
		top = max(top, coordinates[i])
	}
	bottom := headHeight + mapSide*top
	places = placed(coordinates, Point{margin, bottom}, mapSide)
	return sheet(mapSide+2*margin, bottom+margin, title), places, min(7, 70/math.Sqrt(float64(len(places))))
}

func through(places []Point, nodes ...int) []Point {
	path := make([]Point, len(nodes))
	for i, node := range nodes {
		path[i] = places[node]
	}
	return path
}

func tour(inst *problem.TSP, order []int, title string) *Canvas {
	c, places, dot := nodeMap(inst.Metric, title)
	c.Line(Paint{Stroke: Color(0), Width: max(0.4, dot/3)}, append(through(places, order...), places[order[0]])...)
	c.Dots(places, dot, Ink, 0.2)
	c.Circle(places[order[0]], 6, Paint{Stroke: Color(1), Width: 2})
	return c
}

// routes draws the legs to and from the depot faintly, as they would hide the rest.
func routes(inst *problem.CVRP, routes [][]int, title string) *Canvas {
	c, places, dot := nodeMap(inst.Metric, fmt.Sprintf("%s, %d routes", title, len(routes)))
	for i, route := range routes {
		if len(route) == 0 {
			continue
		}
		var load int64
		for _, customer := range route {
			load += inst.Demands[customer]
		}
		c.Tip(fmt.Sprintf("route %d: %d customers, load %d of %d", i+1, len(route), load, inst.Capacity), func() {
			c.Line(Paint{Stroke: Color(i), Fade: 0.6, Dashed: true}, through(places, route[len(route)-1], 0, route[0])...)
			c.Line(Paint{Stroke: Color(i), Width: max(0.4, dot/3)}, through(places, route...)...)
			c.Dots(through(places, route...), dot, Color(i), 0)
		})
	}
	c.Rect(Point{places[0].X - 6, places[0].Y - 6}, 12, 12, 2, Paint{Fill: Ink, Stroke: "#fff"})
	return c
}

func gantt(inst *problem.JobShop, starts [][]int, makespan float64, title string) *Canvas {
	const width, lane = 1100.0, 26.0
	bottom := headHeight + lane*float64(inst.Machines)
	c, time := sheet(width, bottom+34, title), axis{0, max(makespan, 1), 60, width - margin}
	time.ticks(10, func(at float64, label string) {
		c.Line(Paint{Stroke: Ink, Fade: 0.88}, Point{at, headHeight}, Point{at, bottom})
		c.Text(Point{at, bottom + 14}, Middle, Paint{Fill: Ink, Fade: 0.35}, label)
	})
	for machine := range inst.Machines {
		c.Text(Point{time.from - 10, headHeight + lane*(float64(machine)+0.5)}, End, Paint{Fill: Ink}, "M"+strconv.Itoa(machine))
	}
	for job, steps := range inst.Jobs {
		for step, op := range steps {
			start, end := starts[job][step], starts[job][step]+op.Duration
			corner := Point{time.at(float64(start)), headHeight + lane*float64(op.Machine) + 2}
			length, label := time.at(float64(end))-corner.X, strconv.Itoa(job)
			c.Tip(fmt.Sprintf("job %d, step %d: %d to %d", job, step, start, end), func() {
				c.Rect(corner, length, lane-4, 2, Paint{Fill: Color(job), Stroke: "#fff", Width: 0.5})
				if length > CharWidth*float64(len(label))+3 {
					c.Text(Point{corner.X + length/2, corner.Y + lane/2 - 2}, Middle, Paint{Fill: "#fff"}, label)
				}
			})
		}
	}
	return c
}

// Points draws x0, y0, x1, y1, ... of the unit square, small. If there are demands, the first
// point is a depot, and the customers of more than half the largest demand are drawn larger.
func Points(coordinates []float64, demands []int64, label string) string {
	const side, border = 150.0, 6.0
	c := New(side+2*border, side+2*border, label)
	places := placed(coordinates, Point{border, border + side}, side)
	if len(demands) != len(places) || len(places) == 0 {
		c.Dots(places, 3, Color(0), 0.1)
		return c.String()
	}
	var light, heavy []Point
	largest := slices.Max(demands)
	for i, place := range places[1:] {
		if 2*demands[i+1] > largest {
			heavy = append(heavy, place)
		} else {
			light = append(light, place)
		}
	}
	c.Dots(light, 2.4, Color(0), 0.1)
	c.Dots(heavy, 4, Color(0), 0.1)
	c.Rect(Point{places[0].X - 4, places[0].Y - 4}, 8, 8, 1, Paint{Fill: Color(1)})
	return c.String()
}
