package check

import (
	"strings"

	"geak/lang/syntax"
)

// formatted gives what print gets for an f-string: its texts and the values of its fields, in turn.
func (c *Checker) formatted(function *Value, e *syntax.Expr) []*Value {
	if function.path != "print" {
		return []*Value{c.expr(e)}
	}
	if c.fstrings[e] == nil {
		c.fstrings[e] = c.splitFString(e)
	}
	return c.exprs(c.fstrings[e])
}

// splitFString drops conversions and format specifications.
func (c *Checker) splitFString(e *syntax.Expr) (parts []*syntax.Expr) {
	rest := strings.Trim(strings.TrimLeft(e.Text, "fFrR"), `"'`)
	for rest != "" {
		text, field, found := strings.Cut(rest, "{")
		if text = strings.TrimSpace(strings.ReplaceAll(text, "}}", "}")); text != "" {
			parts = append(parts, &syntax.Expr{Kind: syntax.String, Text: text})
		}
		if rest = strings.TrimPrefix(field, "{"); !found || rest != field {
			continue
		}
		field, rest, _ = strings.Cut(field, "}")
		parts = append(parts, c.parseField(field))
	}
	return parts
}

func (c *Checker) parseField(field string) *syntax.Expr {
	for end := len(field); end > 0; end = strings.LastIndexAny(field[:end], ":!=") {
		c.spend(100 + 4*end)
		if value, err := syntax.ParseExpr(field[:end]); err == nil {
			value.Walk(func(part *syntax.Expr) bool {
				part.Pos.Line = 0 // so that a fault is shown at the call
				return true
			})
			return value
		}
	}
	c.Errorf("unsupported", "write print(a, b)", "gk cannot read the field {%.40s} of this f-string", field)
	return nil
}
