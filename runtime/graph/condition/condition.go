package condition

import (
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// Condition is a compiled test of the search state. It is safe for concurrent use.
type Condition struct {
	Text  string
	Names []string // the variables and thresholds that it reads
	value term
}

// term computes a number, or a truth value as 1 or 0.
type term = func(*State) float64

// Compile compiles an expression over Variables and the named thresholds. Its error is an *Error.
//
// expr parses and type-checks it. The checked tree then becomes closures, because expr's own
// machine boxes every number, and the executor tests conditions between any two operator calls.
func Compile(text string, thresholds []string) (*Condition, error) {
	env, readers := map[string]any{}, map[string]term{}
	for _, v := range Variables() {
		env[v.Name], readers[v.Name] = 0.0, v.Read
	}
	for i, name := range thresholds {
		env[name], readers[name] = 0.0, func(s *State) float64 { return s.Thresholds[i] }
	}
	c := &Condition{Text: strings.TrimSpace(text)}
	program, err := compile(c.Text, env, numeric)
	if err != nil {
		return nil, err
	}
	c.value = c.lower(program.Node(), readers)
	return c, nil
}

// Holds reports whether the condition is true in the state. A nil condition always is.
func (c *Condition) Holds(s *State) bool { return c == nil || c.value(s) != 0 }

func (c *Condition) lower(node ast.Node, readers map[string]term) term {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if !slices.Contains(c.Names, n.Value) {
			c.Names = append(c.Names, n.Value)
		}
		return readers[n.Value]
	case *ast.IntegerNode:
		return constant(float64(n.Value))
	case *ast.FloatNode:
		return constant(n.Value)
	case *ast.BoolNode:
		return constant(truth(n.Value))
	case *ast.UnaryNode:
		return unary(n.Operator, c.lower(n.Node, readers))
	case *ast.BinaryNode:
		return binary(n.Operator, c.lower(n.Left, readers), c.lower(n.Right, readers))
	}
	call := node.(*ast.BuiltinNode)
	result := unary(call.Name, c.lower(call.Arguments[0], readers))
	for _, argument := range call.Arguments[1:] {
		result = binary(call.Name, result, c.lower(argument, readers))
	}
	return result
}

func constant(x float64) term { return func(*State) float64 { return x } }

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func unary(op string, a term) term {
	switch op {
	case "-":
		return func(s *State) float64 { return -a(s) }
	case "not", "!":
		return func(s *State) float64 { return 1 - a(s) }
	case "abs":
		return func(s *State) float64 { return math.Abs(a(s)) }
	}
	return a
}

func binary(op string, a, b term) term {
	switch op {
	case "+":
		return func(s *State) float64 { return a(s) + b(s) }
	case "-":
		return func(s *State) float64 { return a(s) - b(s) }
	case "*":
		return func(s *State) float64 { return float64(a(s) * b(s)) }
	case "/":
		return func(s *State) float64 { return a(s) / b(s) }
	case "min":
		return func(s *State) float64 { return min(a(s), b(s)) }
	case "max":
		return func(s *State) float64 { return max(a(s), b(s)) }
	case "<":
		return func(s *State) float64 { return truth(a(s) < b(s)) }
	case "<=":
		return func(s *State) float64 { return truth(a(s) <= b(s)) }
	case ">":
		return binary("<", b, a)
	case ">=":
		return binary("<=", b, a)
	case "==":
		return func(s *State) float64 { return truth(a(s) == b(s)) }
	case "!=":
		return func(s *State) float64 { return truth(a(s) != b(s)) }
	case "and", "&&":
		return func(s *State) float64 { return truth(a(s) != 0 && b(s) != 0) }
	}
	return func(s *State) float64 { return truth(a(s) != 0 || b(s) != 0) }
}
