package snapshot

import (
	"slices"

	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/graph/condition"
)

// Start is the From of an edge that enters the graph.
const Start = -1

const startName = "start"

// The ranges of an edge's numbers. Operators' pheromones have the same bounds.
const (
	MinPheromone, MaxPheromone = 0.001, 1.0
	MinWeight, MaxWeight       = 0.1, 0.95
	MinBoost, MaxBoost         = 1.0, 3.0
	DefaultWeight              = 0.5
)

// Snapshot is a whole graph: topology (L0), operators (L1), and pheromones and rules (L2).
type Snapshot struct {
	Pos       diag.Pos
	Name, Doc string
	Schema    *Schema
	Edges     []Edge
	Bare      bool // its edges are all that the schema allows, because no document chose any
	Knowledge
}

// Record counts how often training used an edge or an operator, and how that ended.
type Record struct {
	Uses      int
	Successes int // the uses whose episode went on to a new best solution
}

// Rate is the share of uses that succeeded.
func (r Record) Rate() float64 { return float64(r.Successes) / float64(max(r.Uses, 1)) }

// Edge says that one role may follow another.
type Edge struct {
	Pos       diag.Pos
	From, To  int     // indices in Schema.Roles; From may be Start
	Weight    float64 // the prior
	Pheromone float64
	Boost     float64              // multiplies Weight while When holds
	When      *condition.Condition // may be nil
	Record
}

// Operator is a gk function that fills a role.
type Operator struct {
	Role      int
	Origin    string // who wrote it: "base", "builtin", a model's name, a file's name
	Pheromone float64
	Def       *syntax.Stmt // without decorators; it compiles in Knowledge.Scope
	Record
}

// Name returns the name of the operator's function, which is unique in its document.
func (o Operator) Name() string { return o.Def.Name }

// Threshold is a named number that conditions and the executor read.
type Threshold struct {
	Pos        diag.Pos
	Name       string
	Value      float64
	Candidates []float64 // the values that learning races against each other
}

// Action is what a rule asks for.
type Action uint8

// The actions of rules.
const (
	DoRestart Action = iota // build a new solution
	DoExplore               // stop refining and move away
	DoClimb                 // go on to a higher level of the phase
	DoAccept                // keep the solution that an episode ended on
	DoPrefer                // take the edge From -> To more often
	DoAvoid                 // take it less often
)

var actionNames = [...]string{"restart", "explore", "climb", "accept", "prefer", "avoid"}

func (a Action) String() string { return actionNames[a] }

// OnEdge reports whether rules with this action name an edge.
func (a Action) OnEdge() bool { return a == DoPrefer || a == DoAvoid }

// Rule asks for an action while its condition holds.
type Rule struct {
	Pos        diag.Pos
	Action     Action
	From, To   int                  // for DoPrefer and DoAvoid
	When       *condition.Condition // nil always holds
	Support    int                  // the cases that it was mined from; 0 if it was not mined
	Confidence float64              // the share of them that bore it out
}

// Mined reports whether learning found the rule.
func (r Rule) Mined() bool { return r.Action.OnEdge() && r.Support > 0 }

// New returns the graph that a schema alone gives: every edge that it allows, its operators
// and rules, and uniform pheromones.
func New(schema *Schema) *Snapshot {
	s := &Snapshot{Name: schema.Name, Schema: schema, Bare: true, Knowledge: schema.clone()}
	for from := Start; from < len(schema.Roles); from++ {
		for to := range schema.Roles {
			if from != to && schema.Allows(from, to) {
				s.Edges = append(s.Edges, NewEdge(from, to))
			}
		}
	}
	return s
}

// NewEdge returns an edge that nothing is known about yet.
func NewEdge(from, to int) Edge {
	return Edge{From: from, To: to, Weight: DefaultWeight, Pheromone: MaxPheromone, Boost: MinBoost}
}

// Clone returns a copy whose edges, operators, rules and thresholds can be changed freely.
func (s *Snapshot) Clone() *Snapshot {
	c := *s
	c.Edges, c.Knowledge = slices.Clone(s.Edges), s.clone()
	return &c
}

// Uniform returns the same topology and operators without what L2 learned: equal pheromones,
// no mined rule, and the schema's thresholds.
func (s *Snapshot) Uniform() *Snapshot {
	u := s.Clone()
	for i := range u.Edges {
		u.Edges[i].Pheromone, u.Edges[i].Record = MaxPheromone, Record{}
	}
	for i := range u.Operators {
		u.Operators[i].Pheromone, u.Operators[i].Record = MaxPheromone, Record{}
	}
	for i, t := range u.Thresholds {
		u.Thresholds[i].Value = s.Schema.Threshold(t.Name, t.Value)
	}
	u.Rules = slices.DeleteFunc(u.Rules, Rule.Mined)
	return u
}

// Edge returns the index of the edge between two roles, or -1.
func (s *Snapshot) Edge(from, to int) int {
	return slices.IndexFunc(s.Edges, func(e Edge) bool { return e.From == from && e.To == to })
}

// Describe writes a rule as its document does, without its statistics.
func (s *Schema) Describe(r Rule) string {
	text := r.Action.String()
	if r.Action.OnEdge() {
		text += " " + s.EdgeName(r.From, r.To)
	}
	if r.When != nil {
		text += " when " + r.When.Text
	}
	return text
}
