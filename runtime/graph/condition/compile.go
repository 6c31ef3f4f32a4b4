package condition

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
)

// Limits on one expression. With no loop admitted, they also bound the time that it takes.
const (
	MaxBytes = 1000
	maxNodes = 200
)

// Error is a fault in an expression.
type Error struct {
	Offset  int // in characters from the start of the expression
	Message string
}

func (e *Error) Error() string { return e.Message }

// compile checks that text is a boolean expression over the names of env, made of admitted nodes only.
func compile(text string, env map[string]any, admitted func(ast.Node) bool) (*vm.Program, error) {
	if len(text) > MaxBytes {
		return nil, &Error{Message: fmt.Sprintf("the expression is longer than %d bytes", MaxBytes)}
	}
	program, err := expr.Compile(text, expr.Env(env), expr.AsBool(), expr.WarnOnAny(),
		expr.DisableAllBuiltins(), expr.EnableBuiltin("min"), expr.EnableBuiltin("max"), expr.EnableBuiltin("abs"),
		expr.MaxNodes(maxNodes), expr.Optimize(false))
	if err != nil {
		return nil, explain(err, env)
	}
	if node := ast.Find(program.Node(), func(n ast.Node) bool { return !admitted(n) }); node != nil {
		return nil, &Error{node.Location().From, fmt.Sprintf(
			"%s is not allowed here: use comparisons, + - * /, min, max, abs, and, or, not", node)}
	}
	return program, nil
}

func explain(err error, env map[string]any) *Error {
	var located *file.Error
	if !errors.As(err, &located) {
		return &Error{Message: "the expression must be true or false: " + err.Error()}
	}
	message := located.Message
	if strings.HasPrefix(message, "unknown name") {
		message += "; the names are " + strings.Join(slices.Sorted(maps.Keys(env)), ", ")
	}
	return &Error{located.Column, message}
}

// numeric admits arithmetic, comparisons and logic.
func numeric(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return !strings.HasPrefix(n.Value, "$")
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.UnaryNode, *ast.BuiltinNode:
		return true
	case *ast.BinaryNode:
		return slices.Contains([]string{"+", "-", "*", "/", "<", "<=", ">", ">=", "==", "!=", "and", "&&", "or", "||"}, n.Operator)
	}
	return false
}

// Filter is a boolean expression over the named fields of a row: numbers, strings and booleans.
type Filter struct{ program *vm.Program }

// NewFilter compiles a filter for rows that have the names and types of the sample.
func NewFilter(text string, sample map[string]any) (*Filter, error) {
	program, err := compile(text, sample, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.StringNode, *ast.ArrayNode:
			return true
		case *ast.BinaryNode:
			return numeric(n) || slices.Contains([]string{"in", "contains", "startsWith", "endsWith"}, n.Operator)
		}
		return numeric(node)
	})
	if err != nil {
		return nil, err
	}
	return &Filter{program}, nil
}

// Keeps reports whether the row passes the filter.
func (f *Filter) Keeps(row map[string]any) (bool, error) {
	result, err := expr.Run(f.program, row)
	return result == true, err
}
