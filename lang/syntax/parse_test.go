package syntax_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/syntax"
)

func mustParse(t testing.TB, text string) *syntax.File {
	t.Helper()
	file, err := syntax.Parse(text)
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return file
}

func mustParseExpr(t *testing.T, text string) *syntax.Expr {
	t.Helper()
	e, err := syntax.ParseExpr(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return e
}

// grouped shows the shape of a tree without the help of the formatter, which shares the parser's precedences.
func grouped(e *syntax.Expr) string {
	parts := append([]string{e.Text}, e.Ops...)
	e.EachChild(func(child *syntax.Expr) { parts = append(parts, grouped(child)) })
	if len(parts) == 1 {
		return e.Text
	}
	return "(" + strings.TrimSpace(strings.Join(parts, " ")) + ")"
}

func TestPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		"a - b - c":                   "(- (- a b) c)",
		"a + b * c // d":              "(+ a (// (* b c) d))",
		"-a ** -b ** c":               "(- (** a (- (** b c))))",
		"-a * b":                      "(* (- a) b)",
		"a | b ^ c & d << e + f":      "(| a (^ b (& c (<< d (+ e f)))))",
		"not a == b and c or d":       "(or (and (not (== a b)) c) d)",
		"a < b not in c is not d":     "(< not in is not a b c d)",
		"(a < b) < c":                 "(< (< a b) c)",
		"a if b else c if d else e":   "(b a (d c e))",
		"lambda: a if b else c":       "((b a c))",
		"a.b(c, d=e)[f].g":            "(g (((b a) c (d e)) f))",
		"[a for b in c if d or e]":    "(a b c (or d e))",
		"(a := b + c) > d":            "(> (a (+ b c)) d)",
		"1if a else 2":                "(a 1 2)",
		"a @ b % c":                   "(% (@ a b) c)",
		"{a: b for a, b in c.items}":  "(a b (a b) (items c))",
		"f(a for a in b for c in a)":  "(f (a a b c a))",
		"a[1:, ::2, ..., None, b:c:]": "(a ((1) (2) ... None (b c)))",
	} {
		if got := grouped(mustParseExpr(t, text)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestLiterals(t *testing.T) {
	for text, want := range map[string]int64{"0": 0, "00": 0, "1_000": 1000, "0xEf": 239, "0o17": 15, "0B11": 3, "9223372036854775807": math.MaxInt64} {
		if e := mustParseExpr(t, text); e.Kind != syntax.Int || e.Int != want {
			t.Errorf("%s: got %+v", text, e)
		}
	}
	for text, want := range map[string]float64{"1.": 1, ".5": 0.5, "1e-3": 0.001, "1.E+2": 100, "01.5": 1.5, "1_0.2_5": 10.25, "1e999": math.Inf(1)} {
		if e := mustParseExpr(t, text); e.Kind != syntax.Float || e.Float != want {
			t.Errorf("%s: got %+v", text, e)
		}
	}
	for text, want := range map[string]string{
		`'a' "b"`: "ab", `r"\n\""`: `\n\"`, `"\x41\u00e9\101\t\d"`: "AéA\t\\d", "'''a\n'b'\\\nc'''": "a\n'b'c", `U""`: "",
	} {
		if e := mustParseExpr(t, text); e.Kind != syntax.String || e.Text != want {
			t.Errorf("%s: got %q", text, e.Text)
		}
	}
	const formatted = `f"{d["k"]:.2f} {{" 'x'`
	if e := mustParseExpr(t, formatted); e.Kind != syntax.FString || e.Text != formatted {
		t.Errorf("got %+v", e)
	}
}

func TestDeclarations(t *testing.T) {
	file := mustParse(t, "schema s for all:\n  edge 2opt -> a.b-c, -1e-3 'x y' when n >= 3 && s == \"#\" # why\n  limits:\n    x = 1\n")
	edge, limits := file.Body[0].Body[0], file.Body[0].Body[1]
	var words []string
	for _, w := range edge.Words {
		words = append(words, fmt.Sprint(w.Kind, ":", w.Text))
	}
	if want := []string{"0:2opt", "3:->", "0:a.b-c", "3:,", "1:-1e-3", "2:x y"}; !reflect.DeepEqual(words, want) {
		t.Errorf("words are %q, want %q", words, want)
	}
	if want := (syntax.Word{Kind: syntax.StringWord, Pos: diag.Pos{Line: 2, Column: 40}, Text: `n >= 3 && s == "#"`}); *edge.When != want {
		t.Errorf("condition is %+v, want %+v", *edge.When, want)
	}
	if limits.Kind != syntax.Declaration || limits.Name != "limits" || limits.Body[0].Kind != syntax.Assign {
		t.Errorf("a lone header gave %+v", limits)
	}
}

const sample = `import numpy as np

def select_next_node(current: int, destination: int, unvisited: set, d: np.ndarray) -> int:
    """Look one step ahead.

    Far from the end, prefer isolated nodes.
    """
    best, best_score = None, float("inf")
    for node in unvisited:  # each candidate
        rest = [d[node, other] for other in unvisited if other != node]
        if not rest:
            return node
        score = 0.6 * d[current][node] - \
            0.3 * np.mean(rest) + 0.1 * min(rest)
        if score < best_score: best, best_score = node, score
    return best
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := format.File(mustParse(t, sample))
	for name, text := range map[string]string{
		"BOM":             "\uFEFF" + sample,
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(sample, "\n", "\r"),
		"tabs":            strings.ReplaceAll(sample, "    ", "\t"),
		"no last newline": strings.TrimSpace(sample),
		"blank lines":     "\n \n" + sample + "\n\t\n  ",
		"trailing spaces": strings.ReplaceAll(sample, ":\n", ":  \n"),
	} {
		if got := format.File(mustParse(t, text)); got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ text, code, want string }{
		{"class A:\n  pass", "unsupported", "1:1: gk has no classes (use functions"},
		{"def f():\n  try:\n    pass", "syntax", "2:3: this try has no except"},
		{"try: pass\nelse: pass", "syntax", "2:1: this clause cannot"},
		{"try: pass\nexcept: pass\nexcept KeyError: pass", "syntax", "3:1: this clause cannot"},
		{"try: pass\nfinally: pass\nexcept: pass", "syntax", "3:1: this clause cannot"},
		{"def f():\n  x = yield 1", "unsupported", "2:7: in gk, yield is a statement"},
		{"async def f(): pass", "unsupported", "1:1: gk has no async"},
		{"def f(x):\n  match x:\n    case 1: pass", "unsupported", "2:3: gk has no match"},
		{"def f(*args): pass", "unsupported", "1:7: gk has no *args"},
		{"f(**k)", "unsupported", "1:3: gk cannot unpack a dict"},
		{"x = 2j", "unsupported", "1:5: gk has no complex"},
		{"x = b''", "unsupported", "1:5: gk has no bytes"},
		{"x = 9223372036854775808", "unsupported", "1:5: this integer does not fit"},
		{"x = 010", "syntax", "1:5: an integer cannot start with 0"},
		{"x = 2y", "syntax", `1:5: "2y" is not a number`},
		{"if x\n  pass", "syntax", `1:5: expected ":", found the end of the line`},
		{"if x = 1: pass", "syntax", "to compare, write =="},
		{"if a: pass\nelse if b: pass", "syntax", "write elif"},
		{"x = 1\nelse: pass", "syntax", `2:1: unexpected "else" (line it up with its if)`},
		{"while a: pass\nelif b: pass", "syntax", "2:1: this branch belongs to no if"},
		{"for x of y: pass", "syntax", `1:7: expected "in", found "of"`},
		{"for x in: pass", "syntax", `1:9: expected a value, found ":"`},
		{"def (): pass", "syntax", `1:5: expected a name, found "("`},
		{"def f(class): pass", "syntax", "class is a keyword"},
		{"def f():\n  print 'é' x", "syntax", "2:9: expected the end of the line, found a string (write print(...))"},
		{"x =", "syntax", "1:4: expected a value, found the end of the line"},
		{"x = a && b", "syntax", "write and, or"},
		{"x = 'é' + !a", "syntax", "1:11: the character '!'"},
		{"x = (1,\n2", "syntax", `1:5: this "(" is never closed`},
		{"x = [1)", "syntax", `1:7: this ")" does not match the "[" on line 1`},
		{"x = [1 2]", "syntax", `1:8: expected "," or "]", found "2" (is a comma`},
		{"x = 'a\n'", "syntax", "1:5: this string is never closed"},
		{`x = "\x4"`, "syntax", "2 hexadecimal digits"},
		{"f(x) = 1", "syntax", "1:1: only a name or an element"},
		{"a, b += 1", "syntax", "takes one plain target"},
		{"f(a=1, 2)", "syntax", "1:8: a positional argument follows"},
		{"f(x for x in y, 1)", "syntax", "a generator needs its own parentheses"},
		{"@a\nx = 1", "syntax", "1:1: this decorator is not followed by a def"},
		{"break 2", "syntax", "this break statement is malformed"},
		{"```python\nx = 1", "syntax", "Markdown fence"},
		{"x =\u00a01", "syntax", "U+00A0"},
		{"rule a when", "syntax", `"when" has no condition`},
		{"if a:\npass", "indentation", "2:1: an indented block must follow"},
		{"x = 1\n  y = 2", "indentation", "2:3: this line is indented"},
		{"if a:\n    x = 1\n  y = 2", "indentation", "3:3: this indentation matches no"},
		{"if a:\n        x = 1\n\ty = 2", "indentation", "3:2: tabs and spaces are mixed"},
		{"x = 1\n# caf\xe9", "encoding", "2:6: this is not UTF-8"},
		{"x\x00=\x00", "encoding", "1:2: this is not UTF-8"},
	} {
		checkFault(t, c.text, c.code, c.want)
	}
}

func checkFault(t *testing.T, text, code, want string) {
	t.Helper()
	_, err := syntax.Parse(text)
	if list, ok := errors.AsType[diag.List](err); !ok || list[0].Code != code || !strings.Contains(err.Error(), want) {
		t.Errorf("%.60q: got %#v, want %s: %s", text, err, code, want)
	}
}

func TestLimits(t *testing.T) {
	const many = 50_000
	for _, link := range []string{"(", "-", "not ", "a ** ", "a + ", "a or ", "a if b else ", "lambda: ", "lambda a=", "f().", "a[0]."} {
		checkFault(t, "x = "+strings.Repeat(link, many)+"a", "too-deep", "more than 200 deep")
	}
	checkFault(t, "if a: pass\n"+strings.Repeat("elif a: pass\n", 1000), "too-deep", "101:1")
	var nested strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&nested, "%*sif a:\n", i, "")
	}
	checkFault(t, nested.String(), "too-deep", "more than 100 deep")
	checkFault(t, "lambda "+strings.Repeat("a, ", many)+": 0", "too-large", "255 parameters")
	checkFault(t, strings.Repeat("#", syntax.MaxBytes+1), "too-large", "2 MiB")
	checkFault(t, strings.Repeat("a\n", syntax.MaxTokens), "too-large", "tokens")
	mustParse(t, "x = "+strings.Repeat("a + ", syntax.MaxExprDepth-1)+"a")
	mustParse(t, "x = ["+strings.Repeat("1, ", many)+"]")
}

func TestCloneSharesNoNode(t *testing.T) {
	body := mustParse(t, sample).Body
	want, clone := format.Stmts(body...), syntax.Clone(body)
	if !reflect.DeepEqual(body, clone) {
		t.Fatal("the clone differs")
	}
	syntax.WalkExprs(clone, func(e *syntax.Expr) bool {
		if e.Kind == syntax.Name {
			e.Text = "z"
		}
		return true
	})
	if format.Stmts(body...) != want || strings.Contains(format.Stmts(clone[1].Body[1:]...), "other") {
		t.Errorf("renaming reached the original or missed a name:\n%s", format.Stmts(clone...))
	}
}

func TestDocstring(t *testing.T) {
	const want = "Look one step ahead.\n\nFar from the end, prefer isolated nodes."
	if got := syntax.Docstring(mustParse(t, sample).Body[1].Body); got != want {
		t.Errorf("got %q", got)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, copies := range []int{1, 1000} {
		text := strings.Repeat(sample, copies)
		b.Run(fmt.Sprint(copies), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				mustParse(b, text)
			}
		})
	}
}
