package diag

import (
	"strings"
	"testing"
)

func TestRender(t *testing.T) {
	list := List{{Code: "unknown-name", Pos: Pos{2, 10}, Message: "\x1b[2J is unknown", Mend: "did you mean b?"}}
	want := "a.gk:2:10: \\x1b[2J is unknown [unknown-name]\n" +
		"    2 |     é = \"\\a\" c\n" +
		"      |              ^\n" +
		"      = did you mean b?\n"
	if got := list.Render("a.gk", "\uFEFFif a:\r\n\té = \"\a\" c\r\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRenderShortensLongLines(t *testing.T) {
	source := strings.Repeat("a", 5000) + "X" + strings.Repeat("b", 5000)
	lines := strings.Split(List{{Pos: Pos{1, 5001}}}.Render("", source), "\n")
	if len(lines[1]) > 2*excerptWidth || strings.Index(lines[1], "X") != strings.Index(lines[2], "^") {
		t.Errorf("got\n%s\n%s", lines[1], lines[2])
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"mean", "median", "argmin", "argmax", "x"}
	for name, want := range map[string]string{"maen": "mean", "MEAN": "mean", "argmix": "argmax", "medain": "median", "y": "", "sort": ""} {
		if got := Suggest(name, known); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
