package lsp_test

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"geak/runtime/lsp"
	"geak/runtime/task"
)

type editor struct {
	*testing.T
	conn        *jsonrpc2.Conn
	folder      string
	diagnostics chan []protocol.Diagnostic
	ended       chan error
	document    protocol.TextDocumentIdentifier
}

func start(t *testing.T) *editor {
	ours, theirs := net.Pipe()
	e := &editor{T: t, folder: t.TempDir(), diagnostics: make(chan []protocol.Diagnostic, 1), ended: make(chan error, 1)}
	go func() { e.ended <- lsp.Serve(t.Context(), theirs, log.New(io.Discard, "", 0)) }()
	e.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}), e)
	e.call("initialize", protocol.InitializeParams{}, nil)
	return e
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params protocol.PublishDiagnosticsParams
	if err := json.Unmarshal(*request.Params, &params); err != nil {
		e.Error(err)
	}
	e.diagnostics <- params.Diagnostics
}

func (e *editor) call(method string, params, result any) {
	e.Helper()
	if err := e.conn.Call(e.Context(), method, params, result); err != nil {
		e.Fatal(err)
	}
}

// tell sends a notification as a request, whose reply shows a fault of the server.
func (e *editor) tell(method string, params any) []protocol.Diagnostic {
	e.Helper()
	e.call("textDocument/"+method, params, nil)
	return <-e.diagnostics
}

// open takes a text with a ‸ for the cursor.
func (e *editor) open(name, text string) (protocol.TextDocumentPositionParams, []protocol.Diagnostic) {
	e.Helper()
	before, after, _ := strings.Cut(text, "‸")
	lines := strings.Split(before, "\n")
	cursor := protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(utf16.Encode([]rune(lines[len(lines)-1]))))}
	e.document.URI = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(e.folder), "/") + "/" + name}).String()
	item := protocol.TextDocumentItem{URI: e.document.URI, Text: before + after}
	return protocol.TextDocumentPositionParams{TextDocument: e.document, Position: cursor},
		e.tell("didOpen", protocol.DidOpenTextDocumentParams{TextDocument: item})
}

func (e *editor) hover(text string) string {
	e.Helper()
	var hover struct{ Contents protocol.MarkupContent }
	cursor, _ := e.open("a b.gk", text)
	e.call("textDocument/hover", cursor, &hover)
	return hover.Contents.Value
}

func (e *editor) complete(text string) (labels []string) {
	e.Helper()
	var items []struct{ Label string }
	cursor, _ := e.open("a b.gk", text)
	e.call("textDocument/completion", cursor, &items)
	for _, item := range items {
		labels = append(labels, item.Label)
	}
	return labels
}

const (
	head    = "@heuristic(tsp.greedy)\ndef f(node, end, left, d):\n    "
	ownTask = `format 1

problem pick maximise:
    data values float n "what each thing is worth"
    solution subset n

    def evaluate(s):
        return values[s].sum()

task choose for pick:
    """Takes what scores."""

    @evolve(scores)
    def score(worth):
        """Above 0 to take a thing. ![x](y)

        worth: of each thing
        """
        return worth

    def solve():
        return score(values) > 0
`
)

func (e *editor) saveOwnTask() {
	if err := os.WriteFile(filepath.Join(e.folder, "pick.gk"), []byte(ownTask), 0o666); err != nil {
		e.Fatal(err)
	}
}

func TestDiagnosticsStandAtTheCursor(t *testing.T) {
	e := start(t)
	e.saveOwnTask()
	if err := os.WriteFile(filepath.Join(e.folder, "mine.gk"), []byte("format 1\nschema mine for permutations:\n    role shake in improvement\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"@operator(shake)\ndef f(s, ctx):\n    return ‸missing",
		head + "return ‸missing",
		head + `print("😀é"); return ‸missing`,
		strings.ReplaceAll(head+"x = 1\n    return ‸missing\n", "\n", "\r\n"),
		"\uFEFF@heuristic(tsp.greedy)\ndef f(a, b, c, d):\n\treturn ‸missing",
		"\uFEFFdef f(s, ctx): return ‸missing",
		"@heuristic(choose)\ndef f(worth):\n    return ‸missing",
		strings.Replace(ownTask, "score(values)", "score(‸missing)", 1),
		"format 1\nportfolio p for tsp.aco:\n    member m:\n        def f(d):\n            return ‸missing",
	} {
		cursor, got := e.open("a b.gk", text)
		want := protocol.Range{Start: cursor.Position, End: cursor.Position}
		if want.End.Character += 7; len(got) != 1 || got[0].Range != want || !strings.HasPrefix(got[0].Message, "missing is not defined") {
			t.Errorf("%q: got %+v, want one at %v", text, got, want)
		}
	}
}

func TestChanges(t *testing.T) {
	e := start(t)
	cursor, _ := e.open("a.gk", head+"print('😀'); return ‸x")
	end := protocol.Position{Line: 9}
	change := protocol.TextDocumentContentChangeEvent{Range: &protocol.Range{Start: cursor.Position, End: end}, Text: "min(left)"}
	params := protocol.DidChangeTextDocumentParams{ContentChanges: []any{change}}
	if params.TextDocument.URI = e.document.URI; len(e.tell("didChange", params)) != 0 {
		t.Error("the fault is still there")
	}
	if params.ContentChanges[0] = (protocol.TextDocumentContentChangeEventWhole{Text: "def ("}); len(e.tell("didChange", params)) != 1 {
		t.Error("the new fault is missing")
	}
	if _, got := e.open("script.py", "import os\nclass A: pass\n"); len(got) != 0 {
		t.Errorf("ordinary Python has the faults %v", got)
	}
}

func TestHover(t *testing.T) {
	e := start(t)
	e.saveOwnTask()
	for text, want := range map[string]string{
		head + "return np.arg‸min(d)":                                                                     "np.argmin(",
		head + "print('😀😀😀'); return l‸eft":                                                               "the candidates",
		head + "x = [(\n    return ‸d":                                                                    "unit square",
		head + "if node ==\n        return d[node].arg‸sort()":                                            "np.argsort(",
		head + "return l‸en(d) # len":                                                                     "len(",
		head + "return len(d) # l‸en":                                                                     "",
		"from numpy.linalg import norm as size\n" + head + "return si‸ze(d)":                              "np.linalg.norm(",
		"import numpy as xp\n" + head + "return xp.‸inf":                                                  "np.inf",
		"def h(x):\n    'Halves.'\n    return x / 2\n" + head + "return ‸h(1)":                            "Halves.",
		strings.Replace(head, "tsp", "t‸sp", 1) + "pass":                                                  "Builds a tour",
		strings.Replace(head, "def f", "def ‸f", 1) + "pass":                                              "Return a score",
		"def f(s, ctx):\n    return ctx.eval‸uate(s)":                                                     "ctx.evaluate(",
		"@heuristic(choose)\ndef f(x):\n    return ‸x":                                                    "of each thing",
		strings.Replace(ownTask, "score(values)", "score(val‸ues) +", 1):                                  "what each thing is worth",
		strings.Replace(ownTask, "score(values)", "sc‸ore(values)", 1):                                    `take a thing. !\[x]`,
		strings.Replace(ownTask, "return worth", "return ‸worth + x", 1):                                  "of each thing",
		strings.Replace(task.StandardText("tsp.aco"), "= distance_", "= ‸distance_", 1):                   "side of the map",
		"format 1\nportfolio p for tsp.aco:\n    member m:\n        def f(d):\n            return 1 / ‸d": "the diagonal is 1",
	} {
		if got := e.hover(text); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCompletion(t *testing.T) {
	e := start(t)
	for _, c := range []struct{ text, want, unwanted string }{
		{head + "return np.‸", "argmin linalg inf", "len _floats"},
		{head + "return min(np.linalg.n‸\n", "norm", "argmin"},
		{head + "return d[node].‸", "sum shape append", "linalg"},
		{head + "near = 1\n    return ‸", "near left coordinates len np gk while", "train ndarray"},
		{head + "near = 1\n    ‸", "near left", ""},
		{head + "for k in left:\n        if k:\n            pass\n    return ‸\ndef g(other):\n    pass", "k left g", "other"},
		{head + "return 1.‸", "", "sum"},
		{head + "# np.‸", "", "sum"},
		{"@heuristic(tsp.‸\ndef f(d):\n    pass", "tsp.aco tsp.greedy", "tsp.mutator operator"},
		{"@mutator(‸", "tsp.mutator", "tsp.aco"},
		{"def f(s, ctx):\n    ctx.‸", "evaluate", "sum"},
		{"format 1\nproblem p:\n    def draw(s, canvas):\n        canvas.‸", "rect circle line", "sum"},
		{"format 1\ntask t for ‸", "tsp qap", "len"},
		{ownTask + "    ‸", "train values score evaluate", "data"},
		{strings.Replace(ownTask, "score(values) > 0", "native.‸", 1), "guided_search", "perturb"},
	} {
		got := e.complete(c.text)
		for _, word := range strings.Fields(c.want + " " + c.unwanted) {
			if slices.Contains(got, word) != slices.Contains(strings.Fields(c.want), word) {
				t.Errorf("%q: wrong about %s, among %.200s", c.text, word, strings.Join(got, " "))
			}
		}
	}
}

func TestFormatting(t *testing.T) {
	e := start(t)
	format := func(text string) (cursor protocol.Position, edits []protocol.TextEdit) {
		at, _ := e.open("a.gk", text)
		e.call("textDocument/formatting", at, &edits)
		return at.Position, edits
	}
	end, edits := format("x=1\r\ny='😀'‸")
	if want := []protocol.TextEdit{{Range: protocol.Range{End: end}, NewText: "x = 1\r\ny = \"😀\"\r\n"}}; !slices.Equal(edits, want) {
		t.Errorf("got %v, want %v", edits, want)
	}
	for _, text := range []string{"x = 1\n", "x = (\n"} {
		if _, edits := format(text); len(edits) > 0 {
			t.Errorf("%q: got %v", text, edits)
		}
	}
}

// TestTyping asks at each stage of typing a document, at its end and in its midst.
func TestTyping(t *testing.T) {
	e := start(t)
	for k := 0; k < len(ownTask); k += 3 {
		for _, text := range []string{ownTask[:k] + "‸", ownTask[:k] + "‸" + ownTask[min(k+9, len(ownTask)):]} {
			e.hover(text)
			e.complete(text)
		}
	}
	if err := e.conn.Call(t.Context(), "textDocument/rename", nil, nil); err == nil {
		t.Error("an unknown method has a result")
	}
	e.call("shutdown", nil, nil)
	if _ = e.conn.Notify(t.Context(), "exit", nil); <-e.ended != nil {
		t.Error("a proper exit fails")
	}
}
