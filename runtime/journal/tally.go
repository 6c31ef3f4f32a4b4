package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Tally counts candidates by status, the most common first.
type Tally []Outcome

// Outcome is the candidates of one status.
type Outcome struct {
	Status Status    `json:"status"`
	Count  int       `json:"count"`
	First  Candidate `json:"-"`
}

// Add counts a candidate.
func (t *Tally) Add(c Candidate) {
	i := slices.IndexFunc(*t, func(o Outcome) bool { return o.Status == c.Status })
	if i < 0 {
		i, *t = len(*t), append(*t, Outcome{Status: c.Status, First: c})
	}
	(*t)[i].Count++
	slices.SortStableFunc(*t, func(a, b Outcome) int { return b.Count - a.Count })
}

// String gives the counts, as in "3 duplicate, 1 out_of_fuel", or "none".
func (t Tally) String() string {
	var parts []string
	for _, o := range t {
		parts = append(parts, fmt.Sprintf("%d %s", o.Count, o.Status))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
