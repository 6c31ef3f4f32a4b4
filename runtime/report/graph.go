package report

import (
	"fmt"
	"html/template"
	"math"
	"slices"

	"geak/runtime/graph/query"
	"geak/runtime/graph/snapshot"
	"geak/runtime/report/svg"
)

const (
	shownPaths = 10
	// A role's likeliest edges are drawn, and any other that is this likely. The heat map holds them all.
	shownEdges, shownProbability = 2, 0.2

	roleWidth, roleHeight, rolePitch = 152.0, 28.0, 58.0
)

type graphSection struct {
	Roles, Pheromones template.HTML
	Paths             []query.Path
	Rules             []query.Rule
	Operators         []query.Operator
}

func newGraphSection(s *snapshot.Snapshot) *graphSection {
	if s == nil {
		return nil
	}
	paths, _ := query.Paths(s, s.Schema.RoleName(snapshot.Start), 0) // the start always exists
	return &graphSection{
		Roles: roleGraph(s), Pheromones: pheromoneMap(s),
		Paths: paths[:min(len(paths), shownPaths)], Rules: query.Rules(s), Operators: query.Operators(s),
	}
}

func edgeTip(e query.Edge) string {
	tip := fmt.Sprintf("%s → %s: pheromone %.3f, probability %.2f, %d uses, %s", e.From, e.To, e.Pheromone, e.Probability, e.Uses, e.Verdict)
	if e.When != "" {
		tip += ", boosted when " + e.When
	}
	return tip
}

func pheromoneMap(s *snapshot.Snapshot) template.HTML {
	edges, roles := query.Edges(s), s.Schema.RoleNames()
	return picture(svg.Grid{
		Label: "Pheromone of each edge", Columns: roles,
		Rows:  append([]string{s.Schema.RoleName(snapshot.Start)}, roles...),
		Color: func(int) string { return svg.Color(0) },
		Cell: func(row, column int) svg.Cell {
			if i := s.Edge(snapshot.Start+row, column); i >= 0 {
				return svg.Cell{Heat: edges[i].Pheromone / snapshot.MaxPheromone, Tip: edgeTip(edges[i])}
			}
			return svg.Cell{}
		},
	}.String())
}

// roleGraph draws each category as a column of roles.
func roleGraph(s *snapshot.Snapshot) template.HTML {
	schema := s.Schema
	pitch := max(roleWidth+56, chartWidth/float64(len(schema.Categories)))
	heights, places := make([]float64, len(schema.Categories)), make([]svg.Point, len(schema.Roles))
	for i, role := range schema.Roles {
		heights[role.Category] += rolePitch
		places[i] = svg.Point{X: pitch * (float64(role.Category) + 0.5), Y: heights[role.Category]}
	}
	c := svg.New(pitch*float64(len(heights)), slices.Max(heights)+rolePitch/2, "Roles and their likeliest edges")
	for i, category := range schema.Categories {
		c.Text(svg.Point{X: pitch * (float64(i) + 0.5), Y: 16}, svg.Middle, svg.Paint{Fill: svg.Color(i)}, category.Name)
	}
	rows := query.Edges(s)
	for i, e := range s.Edges {
		if e.From != snapshot.Start && likely(rows, rows[i]) {
			p := rows[i].Probability
			paint := svg.Paint{Stroke: svg.Color(schema.Roles[e.From].Category), Width: 0.8 + 4*p, Fade: 0.6 * (1 - p), Dashed: e.When != nil}
			c.Tip(edgeTip(rows[i]), func() { drawEdge(c, paint, places[e.From], places[e.To]) })
		}
	}
	for i, role := range query.Roles(s) {
		tip := fmt.Sprintf("%s: %d operators, %d uses, %s of them successful", role.Role, role.Operators, role.Uses, percent(100*role.Success))
		c.Tip(tip, func() {
			corner := svg.Point{X: places[i].X - roleWidth/2, Y: places[i].Y - roleHeight/2}
			c.Rect(corner, roleWidth, roleHeight, 8, svg.Paint{Fill: svg.Color(schema.Roles[i].Category)})
			c.Text(places[i], svg.Middle, svg.Paint{Fill: "#fff"}, svg.Shorten(role.Role, 22))
		})
	}
	return picture(c.String())
}

func likely(all []query.Edge, e query.Edge) bool {
	ahead := 0
	for _, rival := range all {
		if rival.From == e.From && (rival.Probability > e.Probability || rival.Probability == e.Probability && rival.To < e.To) {
			ahead++
		}
	}
	return ahead < shownEdges || e.Probability >= shownProbability
}

// drawEdge joins the facing sides of two roles. Within a column it bows out: to the right going
// down, and to the left going up.
func drawEdge(c *svg.Canvas, paint svg.Paint, from, to svg.Point) {
	leave, arrive := math.Copysign(1, to.X-from.X), math.Copysign(1, from.X-to.X)
	reach := (math.Abs(to.X-from.X) - roleWidth) / 2
	if from.X == to.X {
		leave = math.Copysign(1, to.Y-from.Y)
		arrive, reach = leave, 24+math.Abs(to.Y-from.Y)/8
	}
	start := svg.Point{X: from.X + leave*roleWidth/2, Y: from.Y + 6}
	end := svg.Point{X: to.X + arrive*(roleWidth/2+1), Y: to.Y - 6}
	c.Arrow(paint, start, svg.Point{X: start.X + leave*reach, Y: start.Y}, svg.Point{X: end.X + arrive*reach, Y: end.Y}, end)
}
