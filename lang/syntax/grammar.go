package syntax

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar of statements and declarations. It is LL(1), so parsing takes linear time.
// The productions expression, expressions, targets and parameters are in expression.go.

var grammar = sync.OnceValue(func() *participle.Parser[fileRule] {
	return participle.MustBuild[fileRule](participle.Lexer(tokenNames{}), participle.UseLookahead(0))
})

type fileRule struct {
	Body []*statementRule `parser:"@@*"`
}

type statementRule struct {
	Pos         lexer.Position
	Simple      []*simpleRule    `parser:"  @@ (';' @@)* Newline"`
	Control     *controlRule     `parser:"| @@"`
	Def         *defRule         `parser:"| 'def' @@"`
	Try         *tryRule         `parser:"| 'try' @@"`
	With        *withRule        `parser:"| 'with' @@"`
	Decorator   *expression      `parser:"| '@' @@ Newline"`
	Declaration *declarationRule `parser:"| @@"`
}

// suiteRule is the body of a compound statement, from its colon on.
type suiteRule struct {
	Block  []*statementRule `parser:"':' ( Newline Indent @@+ Dedent"`
	Inline []*simpleRule    `parser:"    | @@ (';' @@)* Newline )"`
}

type controlRule struct {
	Target    *targets     `parser:"( 'for' @@ 'in'"`
	Source    *expressions `parser:"  @@"`
	Keyword   string       `parser:"| @('if' | 'while')"`
	Condition *expression  `parser:"  @@ )"`
	Body      *suiteRule   `parser:"@@"`
	Others    []*elseRule  `parser:"@@*"`
}

type elseRule struct {
	Pos       lexer.Position
	Condition *expression `parser:"('elif' @@ | 'else')"`
	Body      *suiteRule  `parser:"@@"`
}

type tryRule struct {
	Body    *suiteRule    `parser:"@@"`
	Clauses []*clauseRule `parser:"@@*"`
}

type clauseRule struct {
	Pos     lexer.Position
	Keyword string      `parser:"( @('else' | 'finally') | @'except'"`
	Classes *expression `parser:"  @@?"`
	Name    string      `parser:"  ('as' @Name)? )"`
	Body    *suiteRule  `parser:"@@"`
}

type withRule struct {
	Context *expression `parser:"@@"`
	Name    string      `parser:"('as' @Name)?"`
	Body    *suiteRule  `parser:"@@"`
}

type defRule struct {
	Name       string      `parser:"@Name"`
	Parameters parameters  `parser:"'(' @@ ')'"`
	Result     *expression `parser:"('->' @@)?"`
	Body       *suiteRule  `parser:"@@"`
}

type declarationRule struct {
	Head []lexer.Token `parser:"@(Declare Word* When?)"`
	Body *suiteRule    `parser:"(Newline | @@)"`
}

type simpleRule struct {
	Pos        lexer.Position
	First      *expressions   `parser:"  @@"`
	Annotation *expression    `parser:"  (':' @@)?"`
	Operator   string         `parser:"  ( @Augment"`
	Operand    *expressions   `parser:"    @@"`
	Values     []*expressions `parser:"  | '=' @@ ('=' @@)* )?"`
	Keyword    string         `parser:"| @('return' | 'yield' | 'continue' | 'break' | 'pass' | 'raise' | 'assert' | 'del' | 'nonlocal' | 'global')"`
	Argument   *expressions   `parser:"  @@?"`
	Imports    []*aliasRule   `parser:"| 'import' @@ (',' @@)*"`
	Module     string         `parser:"| 'from' @(Name ('.' Name)*) 'import'"`
	All        bool           `parser:"  ( @'*'"`
	Names      []*aliasRule   `parser:"  | '(' @@ (',' @@?)* ')' | @@ (',' @@)* )"`
}

type aliasRule struct {
	Name string `parser:"@(Name ('.' Name)*)"`
	As   string `parser:"('as' @Name)?"`
}
