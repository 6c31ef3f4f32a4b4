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
	var values []*Value
	for _, part := range c.textParts(e) {
		if text := strings.TrimSpace(part.Text); part.Kind != syntax.String {
			values = append(values, c.expr(part))
		} else if text != "" {
			values = append(values, c.Text(text)) // print puts the spaces back
		}
	}
	return values
}

// textParts gives the texts and fields of a string, in turn, without conversions and format specifications.
func (c *Checker) textParts(e *syntax.Expr) (parts []*syntax.Expr) {
	if e.Kind == syntax.String {
		return []*syntax.Expr{e}
	}
	if parts = c.fstrings[e]; parts != nil {
		return parts
	}
	for rest := strings.Trim(strings.TrimLeft(e.Text, "fFrR"), `"'`); rest != ""; {
		text, field, found := strings.Cut(rest, "{")
		if rest = strings.TrimPrefix(field, "{"); rest != field {
			text, found = text+"{", false
		}
		parts = append(parts, &syntax.Expr{Kind: syntax.String, Text: strings.ReplaceAll(text, "}}", "}")})
		if found {
			field, rest, _ = strings.Cut(field, "}")
			parts = append(parts, c.parseField(field))
		}
	}
	c.fstrings[e] = parts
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
