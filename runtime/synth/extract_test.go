package synth

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// extract reads ' as a backquote, which Go's raw strings cannot hold.
func extract(reply string) (code, description string) {
	return extractProgram(splitFences(withoutReasoning(plainText(strings.ReplaceAll(reply, "'", "`")))))
}

func TestExtractProgram(t *testing.T) {
	const f, g = "def f(d):\n    return g(d)\n", "def g(d):\n    return d\n"
	for name, c := range map[string]struct{ reply, code, description string }{
		"fenced":           {"Near first.\n\n'''python\n" + f + "'''\nEnjoy!", f, "Near first."},
		"labelled":         {"Sure!\n\n**[Algorithm Description]**\nNear\nfirst.\n\nCode:\n'''\n" + f + "'''", f, "Near first."},
		"braces":           {"{Near first.}\n~~~py\n" + f + "~~~", f, "Near first."},
		"Windows":          {"\uFEFF'''python\r\ndef f(d):\r\n    return g(d)\r\n'''\r\n", f, ""},
		"in a list":        {"1. Code:\n   '''python\n   def f(d):\n       return g(d)\n   '''", f, "1. Code:"},
		"fences in a line": {"Here: '''python\ndef f(d):\n    return g(d)'''", f, "Here:"},
		"unclosed":         {"'''python\n" + f, f, ""},
		"reasoning":        {"<think>'''python\n" + g + "'''</think>\n'''python\n" + f + "'''", f, ""},
		"reasoning's end":  {"so def x(): ...\n</think>" + f, f, ""},
		"only reasoning":   {"<think>\n" + f, "", ""},
		"draft first":      {"'''\ndef f(d):\n    pass\n'''\n'''\n" + f + "'''", f, ""},
		"helper first":     {"'''\n" + g + "'''\n'''\n" + f + "'''", g + "\n\n" + f, ""},
		"example after":    {"'''\n" + f + "'''\n'''\nprint(f(1))\n'''", f, ""},
		"main":             {"'''\n" + f + "\nif __name__ == \"__main__\":\n    f(1)\n'''", f, ""},
		"demonstration":    {"'''\n" + f + "def main():\n    f(1)\n" + g + "'''", f + g, ""},
		"example within":   {"'''\n" + f + "\n# Example usage\nd = 1\nf(d)\n'''", f, ""},
		"printed":          {"'''\n" + f + "\nd, e = 1, 2\nprint(f(d))\n'''", f, ""},
		"constant after":   {"'''\n" + f + "# test radius\nR = 1\n'''", f + "# test radius\nR = 1\n", ""},
		"lead-in":          {"Here is the idea:\n\nNear first.\n\n'''\n" + f + "'''", f, "Near first."},
		"test after":       {"'''\n" + f + "'''\n'''\ndef test_f():\n    f(1)\ntest_f()\n'''", f, ""},
		"constant helper":  {"'''\ndef latest():\n    return 1\n" + f + "'''", "def latest():\n    return 1\n" + f, ""},
		"indented":         {"Near first.\n\n    def f(d):\n        return g(d)\n\nThat is all.", f, "Near first."},
		"bare":             {"Near first.\n\nimport numpy as np\nK = 3\n" + f + "\nThat is all.", "import numpy as np\nK = 3\n" + f, "Near first."},
		"bare docstring":   {"def f():\n    \"\"\"\nAt the margin.\n\"\"\"\n    pass", "def f():\n    \"\"\"\nAt the margin.\n\"\"\"\n    pass\n", ""},
		"refusal":          {"I cannot help.", "", "I cannot help."},
	} {
		if code, description := extract(c.reply); code != c.code || description != c.description {
			t.Errorf("%s: got %q and %q", name, code, description)
		}
	}
}

func FuzzExtractProgram(f *testing.F) {
	f.Add("<think>a</think>Description: b\n'''python\n  def f(d):\n    return d\n'''\n~~~\ndef g(): f()")
	f.Fuzz(func(t *testing.T, reply string) {
		code, description := extract(reply)
		if code != "" && !strings.Contains(code, "def ") || !utf8.ValidString(code+description) || strings.Contains(description, "\n") {
			t.Errorf("got %q and %q", code, description)
		}
	})
}
