package query

import (
	"cmp"
	"slices"
	"strings"

	"geak/runtime/graph/snapshot"
)

// beam is how many partial paths of each length are kept.
const beam = 1000

// Path is a sequence of roles, with the operator that each would most likely run.
type Path struct {
	Confidence float64 `json:"confidence"` // the product of its edges' probabilities
	Length     int     `json:"length"`
	Roles      string  `json:"roles"`
	Operators  string  `json:"operators"`
}

type walk struct {
	roles      []int // the first may be Start
	confidence float64
}

// Paths lists the likeliest paths that start at a role, or at "start", and repeat none. A path
// ends when it has the given length or, if that is 0, when it has met every category.
func Paths(s *snapshot.Snapshot, fromName string, length int) ([]Path, error) {
	from, err := origin(s.Schema, fromName)
	if err != nil {
		return nil, err
	}
	probabilities := s.Probabilities()
	var whole, longest []walk
	for open := []walk{{[]int{from}, 1}}; len(open) > 0; {
		var next []walk
		for _, w := range open {
			if w.ends(s.Schema, length) {
				whole = append(whole, w)
			} else {
				next = w.extend(next, s, probabilities)
			}
		}
		sortBy(next, func(w walk) float64 { return -w.confidence })
		longest, open = open, next[:min(len(next), beam)]
	}
	if len(whole) == 0 {
		whole = longest
	}
	sortBy(whole, func(w walk) float64 { return -w.confidence })
	rows := make([]Path, len(whole))
	for i, w := range whole {
		rows[i] = w.row(s)
	}
	return rows, nil
}

func (w walk) visited() []int {
	if w.roles[0] == snapshot.Start {
		return w.roles[1:]
	}
	return w.roles
}

func (w walk) ends(schema *snapshot.Schema, length int) bool {
	if length > 0 {
		return len(w.visited()) == length
	}
	met := make([]bool, len(schema.Categories))
	for _, role := range w.visited() {
		met[schema.Roles[role].Category] = true
	}
	return !slices.Contains(met, false)
}

func (w walk) extend(walks []walk, s *snapshot.Snapshot, probabilities []float64) []walk {
	for i, e := range s.Edges {
		if e.From == w.roles[len(w.roles)-1] && !slices.Contains(w.roles, e.To) && !s.Schema.Forbids(e.From, e.To) {
			walks = append(walks, walk{append(slices.Clip(w.roles), e.To), w.confidence * probabilities[i]})
		}
	}
	return walks
}

func (w walk) row(s *snapshot.Snapshot) Path {
	var roles, operators []string
	for _, role := range w.visited() {
		roles = append(roles, s.Schema.RoleName(role))
		if pool := s.OperatorsOf(role); len(pool) > 0 {
			best := slices.MaxFunc(pool, func(a, b int) int { return cmp.Compare(s.Operators[a].Pheromone, s.Operators[b].Pheromone) })
			operators = append(operators, s.Operators[best].Name())
		}
	}
	return Path{w.confidence, len(roles), strings.Join(roles, " -> "), strings.Join(operators, ", ")}
}

func sortBy[T any](rows []T, key func(T) float64) {
	slices.SortStableFunc(rows, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}
