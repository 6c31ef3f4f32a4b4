// Package syntax parses gk programs and documents into syntax trees.
package syntax

import "geak/lang/diag"

// File is a parsed program or document.
type File struct {
	Body     []*Stmt
	Comments []string // after the last statement; "" is a blank line
}

// Notes are the comments around one line. Each includes its "#"; "" is a blank line.
type Notes struct {
	Before   []string
	Trailing string
	After    []string // they close the block that the line's statement ends
}

// ExprKind tells which fields of an Expr are in use.
type ExprKind uint8

// The kinds of expression, each with the fields that it uses.
const (
	Name      ExprKind = iota // Text
	Int                       // Int; Text as written
	Float                     // Float; Text as written
	String                    // Text, decoded
	FString                   // Text as written
	Constant                  // Text: True, False, None or ...
	Unary                     // Text: -, +, ~ or not; Args[0]
	Binary                    // Text: an arithmetic or bit operator; Args[0], Args[1]
	Logical                   // Text: and, or; Args[0], Args[1]
	Compare                   // Args joined by Ops, which include "not in" and "is not"
	IfElse                    // Args: condition, then, else
	Attribute                 // Args[0].Text
	Index                     // Args[0][Args[1]]; several indices are a Tuple
	Slice                     // Args: start, stop, step, each nil when left out
	Call                      // Args[0](Args[1:]...)
	Keyword                   // Text=Args[0], in a Call
	Starred                   // *Args[0]
	Tuple                     // Args
	List                      // Args
	Set                       // Args
	Dict                      // Args: key, value, key, value...
	ListComp                  // Args[0], Clauses
	SetComp                   // Args[0], Clauses
	DictComp                  // Args[0]: Args[1], Clauses
	Generator                 // Args[0], Clauses
	Lambda                    // Params, Args[0]
	Walrus                    // Text := Args[0]
)

// Expr is an expression. One node type serves all kinds, so that trees are easy to walk and rewrite.
// Pos is that of the operator or attribute name if there is one, and else where the expression starts.
type Expr struct {
	Kind    ExprKind
	Pos     diag.Pos
	Text    string
	Int     int64
	Float   float64
	Args    []*Expr
	Ops     []string
	Clauses []*Clause
	Params  []*Param
}

// Clause is one "for Target in Source if ..." of a comprehension.
type Clause struct {
	Target, Source *Expr
	Filters        []*Expr
}

// Param is a parameter of a def or a lambda. Annotation and Default may be nil.
type Param struct {
	Pos                 diag.Pos
	Name                string
	Annotation, Default *Expr
	KeywordOnly         bool // it follows a bare *
}

// StmtKind tells which fields of a Stmt are in use.
type StmtKind uint8

// The kinds of statement, each with the fields that it uses.
const (
	Eval        StmtKind = iota // Value
	Assign                      // Targets[0] = Targets[1] = ... = Value; Value is nil after a bare Annotation
	AugAssign                   // Targets[0] Name= Value, where Name is the operator
	If                          // Value, Body, Else; an elif is an Else of one If
	While                       // Value, Body, Else
	For                         // for Targets[0] in Value: Body, Else
	Break                       //
	Continue                    //
	Pass                        //
	Return                      // Value, or nil
	Yield                       // Value, or nil
	Raise                       // Value, or nil
	Assert                      // Value; the message, if any, is Targets[0]
	Del                         // Targets
	Nonlocal                    // Targets, each a Name
	Global                      // Targets, each a Name
	Import                      // import Aliases, or from Name import Aliases
	Def                         // Decorators, Name, Params, Annotation, Body
	With                        // with Value as Targets[0]: Body; Targets may be empty
	Try                         // Body, Clauses
	Except                      // a clause: except Value as Targets[0]: Body; both may be left out
	TryElse                     // a clause: Body
	Finally                     // a clause: Body
	Declaration                 // a document's line: Name is its keyword; Words, When, Body
)

// Stmt is a statement, or a declaration of a document.
type Stmt struct {
	Kind       StmtKind
	Pos        diag.Pos
	Name       string
	Targets    []*Expr
	Value      *Expr
	Annotation *Expr
	Body, Else []*Stmt
	Clauses    []*Stmt
	Params     []*Param
	Decorators []*Expr
	Aliases    []Alias
	Words      []Word
	When       *Word  // the raw text after "when"
	Notes      *Notes // may be nil
	ElseNotes  *Notes // those of the "else" line; nil for an elif
}

// Alias is one "Name as As" of an import. Name may be dotted or "*"; As may be empty.
type Alias struct{ Name, As string }

// WordKind tells what a Word is.
type WordKind uint8

// The kinds of word in a declaration.
const (
	NameWord   WordKind = iota // may hold dots, and may start with a digit, as 2opt does
	NumberWord                 // with its sign
	StringWord                 // decoded
	SymbolWord                 // such as -> or a comma
)

// Word is one token of a declaration. The package that owns a kind of document gives words their meaning.
type Word struct {
	Kind WordKind
	Pos  diag.Pos
	Text string
}
