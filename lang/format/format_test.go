package format_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/syntax"
)

func layoutCases(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/layout.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestLayout(t *testing.T) {
	files := layoutCases(t)
	for i := 0; i < len(files); i += 2 {
		got, err := format.Source(string(files[i].Data))
		if diff := cmp.Diff(string(files[i+1].Data), got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", files[i].Name, err, diff)
		}
	}
}

func TestCanonical(t *testing.T) {
	canonical := func(text string) string {
		file, err := syntax.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		return format.Canonical(file.Body...)
	}
	plain := canonical("def f(a):\n  if a: b = 0.5\n  elif a > 16: pass\n")
	if got := canonical("def f(a: int) -> int:\n 'Doc.'\n b: float\n if (a): b: float = .50 # c\n\n else:\n  if a>0x10: 'doc'\n"); got != plain {
		t.Errorf("got\n%s\nwant\n%s", got, plain)
	}
	if canonical("x = 1") == canonical("x = 1.0") {
		t.Error("an int and a float read alike")
	}
}

func TestBuiltNumbers(t *testing.T) {
	power := &syntax.Expr{Kind: syntax.Binary, Text: "**", Args: []*syntax.Expr{{Kind: syntax.Float, Float: -2}, {Kind: syntax.Int, Int: -1}}}
	if got := format.Expr(power); got != "(-2.0) ** -1" {
		t.Errorf("got %s", got)
	}
	if got := format.Float(math.Inf(-1)); got != "-1e999" {
		t.Errorf("got %s", got)
	}
}

// describe spells a tree out, one field to a line, without its positions and comments.
func describe(out *strings.Builder, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && v.Type() != reflect.TypeFor[*syntax.Notes]() {
			describe(out, v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			fmt.Fprintln(out, "item", i)
			describe(out, v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "Pos" {
				out.WriteString(field.Name + " ")
				describe(out, value)
			}
		}
	default:
		fmt.Fprintf(out, "%#v\n", v)
	}
}

// difference compares texts, because cmp takes exponential time on deep trees.
func difference[T *syntax.Expr | []*syntax.Stmt](a, b T) string {
	var left, right strings.Builder
	describe(&left, reflect.ValueOf(a))
	if describe(&right, reflect.ValueOf(b)); left.String() == right.String() {
		return ""
	}
	return cmp.Diff(left.String(), right.String())
}

func trimDocstrings(file *syntax.File) []*syntax.Stmt {
	syntax.Walk(file.Body, func(s *syntax.Stmt) bool {
		if s.IsText() {
			s.Value.Text = syntax.Docstring([]*syntax.Stmt{s})
		}
		return true
	})
	return file.Body
}

func checkRoundTrip(t *testing.T, text string) {
	file, err := syntax.Parse(text)
	if faults, refused := errors.AsType[diag.List](err); refused {
		if faults.Render("", text) == "" {
			t.Fatalf("%q is refused without a word", text)
		}
		return
	}
	printed := format.File(file)
	again, err := syntax.Parse(printed)
	if err != nil {
		t.Fatalf("%q was printed as\n%s\n%v", text, printed, err)
	}
	if twice := format.File(again); twice != printed {
		t.Fatalf("%q: a second pass changes the text:\n%s", text, cmp.Diff(printed, twice))
	}
	if diff := difference(trimDocstrings(file), trimDocstrings(again)); diff != "" {
		t.Fatalf("%q: the tree changed:\n%s", text, diff)
	}
}

// FuzzSource covers the parser too: any text is either refused or survives formatting.
func FuzzSource(f *testing.F) {
	for _, file := range layoutCases(f) {
		f.Add(string(file.Data))
	}
	f.Add("x = f'{a}' r'\\d' '''\n''' ; nonlocal a, b\nwhile {*a} | {b for b in c}: continue\r\n")
	f.Fuzz(checkRoundTrip)
}

func TestPublishedPrograms(t *testing.T) {
	corpus := os.Getenv("GEAK_CORPUS")
	if corpus == "" {
		t.Skip("GEAK_CORPUS names no folder of published programs")
	}
	paths, _ := filepath.Glob(filepath.Join(corpus, "*", "*.py"))
	for i := 0; i < len(paths); i += 1 + len(paths)/500 {
		text, err := os.ReadFile(paths[i])
		if err != nil {
			t.Fatal(err)
		}
		checkRoundTrip(t, string(text))
	}
}

func drawExpr(t *rapid.T, depth int) *syntax.Expr {
	name := &syntax.Expr{Kind: syntax.Name, Text: "a_rather_long_name"}
	if depth == 0 {
		return rapid.SampledFrom([]*syntax.Expr{name, {Kind: syntax.Int, Text: "1", Int: 1}, {Kind: syntax.String, Text: "\"\n"}}).Draw(t, "leaf")
	}
	sub := func() *syntax.Expr { return drawExpr(t, rapid.IntRange(0, depth-1).Draw(t, "depth")) }
	pick := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(t, "text") }
	build := func(kind syntax.ExprKind, text string, arity int) *syntax.Expr {
		e := &syntax.Expr{Kind: kind, Text: text}
		for range arity {
			e.Args = append(e.Args, sub())
		}
		return e
	}
	var e *syntax.Expr
	switch kind := syntax.ExprKind(rapid.IntRange(int(syntax.Unary), int(syntax.Walrus)).Draw(t, "kind")); kind {
	case syntax.Unary:
		e = build(kind, pick("-", "~", "not"), 1)
	case syntax.Logical:
		e = build(kind, pick("and", "or"), 2)
	case syntax.Compare:
		e = build(kind, "", 3)
		e.Ops = []string{pick("<", "not in"), pick("is", "is not")}
	case syntax.IfElse, syntax.Call:
		e = build(kind, "", 3)
	case syntax.Attribute, syntax.Walrus:
		e = build(kind, "b", 1)
	case syntax.Index, syntax.Dict:
		e = build(kind, "", 2)
	case syntax.Slice:
		e = build(syntax.Index, "", 1)
		e.Args = append(e.Args, build(kind, "", 3))
	case syntax.Tuple, syntax.List, syntax.Set, syntax.Lambda:
		e = build(kind, "", 1)
	case syntax.ListComp, syntax.SetComp, syntax.Generator:
		e = build(kind, "", 1)
		e.Clauses = []*syntax.Clause{{Target: name, Source: sub(), Filters: []*syntax.Expr{sub()}}}
	default:
		e = build(syntax.Binary, pick("+", "-", "*", "//", "**", "&", "|", "^", "<<"), 2)
	}
	return e
}

func TestPrintedTreesParseBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			e := drawExpr(t, 5)
			text := format.Stmts(&syntax.Stmt{Kind: syntax.Return, Value: e})
			file, err := syntax.Parse(text)
			if err != nil {
				t.Fatalf("%s\n%v", text, err)
			}
			if diff := difference(e, file.Body[0].Value); diff != "" {
				t.Fatalf("%s\n%s", text, diff)
			}
		}
	})
}
