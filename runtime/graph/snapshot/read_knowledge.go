package snapshot

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"geak/lang/syntax"
	"geak/runtime/document"
	"geak/runtime/graph/condition"
)

const (
	maxCount      = 1 << 50
	maxThresholds = 64
	decorator     = "operator"
	// BaseOrigin is the origin of an operator whose document gives none.
	BaseOrigin = "base"
)

// readKnowledge reads data, thresholds, rules, operators and their helpers, and returns the other statements.
func (r *reader) readKnowledge(k *Knowledge, body []*syntax.Stmt) (rest []*syntax.Stmt) {
	declared := map[string]bool{}
	body = r.each(body, "data", func(line *document.Line) { readData(line, k) })
	body = r.each(body, "threshold", func(line *document.Line) { readThreshold(line, k, declared) })
	body = r.each(body, "rule", func(line *document.Line) { r.readRule(line, k) })
	defined := map[string]bool{}
	for _, stmt := range body {
		if name := definedName(stmt); defined[name] {
			r.Fault(stmt.Pos, "duplicate", name+" is defined twice", "rename one of them")
		} else if name != "" {
			defined[name] = true
		}
		switch {
		case stmt.Kind == syntax.Def && len(stmt.Decorators) > 0:
			if op, ok := r.readOperator(stmt); ok {
				k.Operators = append(k.Operators, op)
			}
		case stmt.Kind == syntax.Def, stmt.Kind == syntax.Assign, stmt.Kind == syntax.Import:
			k.Scope = append(k.Scope, stmt)
		case stmt.Kind != syntax.Pass:
			rest = append(rest, stmt)
		}
	}
	return rest
}

// readThreshold reads "patience 20 try 10, 20, 50". A snapshot's line replaces its schema's.
func readThreshold(line *document.Line, k *Knowledge, declared map[string]bool) {
	number := func() float64 { return line.Float("a threshold", -math.MaxFloat32, math.MaxFloat32) }
	t := Threshold{Pos: line.Pos(), Name: line.Name("the threshold's name"), Value: number()}
	for more := line.Accept("try"); more; more = line.Accept(",") {
		t.Candidates = append(t.Candidates, number())
	}
	switch i := slices.IndexFunc(k.Thresholds, func(o Threshold) bool { return o.Name == t.Name }); {
	case declared[t.Name]:
		line.Fail(t.Pos, "duplicate", "threshold "+t.Name+" is declared twice", "")
	case slices.ContainsFunc(condition.Variables(), func(v condition.Variable) bool { return v.Name == t.Name }):
		line.Fail(t.Pos, "duplicate", t.Name+" is a variable of the search state", "rename the threshold")
	case i >= 0:
		if t.Candidates == nil {
			t.Candidates = k.Thresholds[i].Candidates
		}
		k.Thresholds[i] = t
	case len(k.Thresholds) == maxThresholds:
		line.Fail(t.Pos, "too-large", fmt.Sprintf("a document has at most %d thresholds", maxThresholds), "")
	default:
		k.Thresholds = append(k.Thresholds, t)
	}
	declared[t.Name] = true
}

func (r *reader) readRule(line *document.Line, k *Knowledge) {
	rule := Rule{Pos: line.Pos(), Action: Action(line.OneOf("an action", actionNames[:]...))}
	if rule.Action.OnEdge() {
		if rule.From = Start; !line.Accept(startName) {
			rule.From = r.role(line)
		}
		line.Expect("->")
		rule.To = r.role(line)
	}
	for line.More() {
		switch line.Option("support", "confidence") {
		case "support":
			rule.Support = line.Int("support", 0, maxCount)
		case "confidence":
			rule.Confidence = line.Float("confidence", 0, 1)
		}
	}
	if rule.When = readCondition(line, k); rule.When == nil && !rule.Action.OnEdge() {
		line.Fail(rule.Pos, "bad-declaration", "this rule needs a condition", "end the line as in: when stagnation >= 3")
	}
	k.Rules = append(k.Rules, rule)
}

func readCondition(line *document.Line, k *Knowledge) *condition.Condition {
	word := line.When()
	if word == nil {
		return nil
	}
	c, err := k.Condition(word.Text)
	if fault := (*condition.Error)(nil); errors.As(err, &fault) {
		pos := word.Pos
		pos.Column += fault.Offset
		line.Fail(pos, "bad-condition", fault.Message, "")
	}
	return c
}

// Condition compiles an expression over the search state and these thresholds.
func (k *Knowledge) Condition(text string) (*condition.Condition, error) {
	names := make([]string, len(k.Thresholds))
	for i, t := range k.Thresholds {
		names[i] = t.Name
	}
	return condition.Compile(text, names)
}

// readOperator reads a def under `@operator(role, pheromone=0.8, origin="...")`.
func (r *reader) readOperator(def *syntax.Stmt) (Operator, bool) {
	call := def.Decorators[0]
	if len(def.Decorators) > 1 || !isOperatorCall(call) {
		r.Fault(call.Pos, "bad-decorator", "an operator has one decorator, which names its role",
			fmt.Sprintf(`write @operator(%s), with the role in quotes if it is no Python name`, r.schema.Roles[0].Name))
		return Operator{}, false
	}
	faults, name, bare := len(r.Faults), call.Args[1], *def
	bare.Decorators = nil
	op := Operator{Role: r.schema.Role(name.Text), Origin: BaseOrigin, Pheromone: MaxPheromone, Def: &bare}
	if op.Role < 0 {
		r.Fault(name.Pos, "unknown-role", unknownRole(r.schema, name.Text), r.schema.mendRole(name.Text))
	}
	for _, option := range call.Args[2:] {
		if option.Kind != syntax.Keyword || !op.set(option.Text, option.Args[0]) {
			r.Fault(option.Pos, "bad-decorator", "this is no option of an operator, or its value is out of range",
				fmt.Sprintf(`use pheromone=%g to %g, origin="TEXT", uses=COUNT, successes=COUNT`, MinPheromone, MaxPheromone))
		}
	}
	return op, len(r.Faults) == faults
}

func isOperatorCall(e *syntax.Expr) bool {
	return e.Kind == syntax.Call && len(e.Args) > 1 && e.Args[0].Kind == syntax.Name && e.Args[0].Text == decorator &&
		(e.Args[1].Kind == syntax.Name || e.Args[1].Kind == syntax.String)
}

// set takes one keyword of the decorator, and reports whether it is valid.
func (o *Operator) set(keyword string, value *syntax.Expr) bool {
	switch {
	case keyword == "origin" && value.Kind == syntax.String:
		o.Origin = value.Text
	case keyword == "uses" && value.Kind == syntax.Int:
		o.Uses = int(value.Int)
	case keyword == "successes" && value.Kind == syntax.Int:
		o.Successes = int(value.Int)
	case keyword == "pheromone" && value.Kind == syntax.Int:
		o.Pheromone = float64(value.Int)
	case keyword == "pheromone" && value.Kind == syntax.Float:
		o.Pheromone = value.Float
	default:
		return false
	}
	return keyword != "pheromone" || o.Pheromone >= MinPheromone && o.Pheromone <= MaxPheromone
}
