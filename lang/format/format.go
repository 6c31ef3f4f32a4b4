// Package format prints gk syntax trees in one standard layout.
//
// Printing keeps meaning and comments, and printing the result again changes nothing. Trees need no
// positions, and a number whose Text is empty is printed from its value.
package format

import "geak/lang/syntax"

// Source formats a program or a document. Its error is that of syntax.Parse.
func Source(text string) (string, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return "", err
	}
	return File(file), nil
}

// File prints a whole text.
func File(file *syntax.File) string {
	var p printer
	p.block(file.Body)
	p.comments(trimBlank(file.Comments, false, true))
	return string(p.out)
}

// Stmts prints statements, starting at the left margin.
func Stmts(body ...*syntax.Stmt) string { return File(&syntax.File{Body: body}) }

// Expr prints an expression on one line, with no more parentheses than it needs.
func Expr(e *syntax.Expr) string {
	p := printer{flat: true}
	p.expr(e, syntax.WalrusLevel)
	return string(p.out)
}

// Canonical prints statements without comments, blank lines, docstrings or annotations, and with one
// spelling for each number. Programs that differ in nothing else give the same text.
func Canonical(body ...*syntax.Stmt) string {
	p := printer{flat: true, canonical: true}
	p.block(body)
	return string(p.out)
}
