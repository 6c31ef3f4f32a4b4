// Package diag describes what is wrong with a gk text, for a person and a model alike.
package diag

// Pos is a place in a source text. Both numbers start at 1; Column counts characters.
type Pos struct{ Line, Column int }

// Diagnostic is one fault in a source text.
type Diagnostic struct {
	Code    string // stable, such as "unknown-name"
	Pos     Pos
	Message string // the cause
	Mend    string // what to write instead; may be empty
}

// List holds the faults of one text. A List that is not empty is an error.
type List []Diagnostic
