package table

import (
	"math"
	"strings"
	"testing"
)

func written(t *testing.T, table *Table, format Format) string {
	t.Helper()
	var out strings.Builder
	if err := table.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	table := New("instance", "cost", "gap")
	table.Add(Text("a_280"), Number(2579), Percent(1.256, 2).PlusMinus(Float(0.5, 1)).Bold())
	table.Add(Text("東京"), Number(10.7163219), Percent(-0.5, 2))
	table.Rule()
	table.Add(Text("mean"), Float(math.NaN(), 2), Percent(-0.001, 2))
	for format, want := range map[Format]string{
		Terminal: `
instance     cost          gap
--------  -------  ------------
a_280        2579  1.26% ± 0.5*
東京      10.7163       -0.50%
--------  -------  ------------
mean                     0.00%
`,
		Markdown: `
| instance | cost | gap |
| --- | ---: | ---: |
| a\_280 | 2579 | **1.26% ± 0.5** |
| 東京 | 10.7163 | -0.50% |
| mean |  | 0.00% |
`,
		CSV: `
instance,cost,gap
a_280,2579,1.256
東京,10.7163219,-0.5
mean,,-0.001
`,
		LaTeX: `
\begin{tabular}{lrr}
\toprule
instance &    cost &                       gap \\
\midrule
a\_280   &    2579 & \textbf{1.26\% $\pm$ 0.5} \\
東京     & 10.7163 &                 $-$0.50\% \\
\midrule
mean     &         &                    0.00\% \\
\bottomrule
\end{tabular}
`,
	} {
		if got := written(t, table, format); got != want[1:] {
			t.Errorf("%s:\n%s\nwant:%s", format, got, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	cases := []struct {
		format     Format
		text, want string
	}{
		{Terminal, "a\x1b[2Jb\r\n\u009b\u202e\xff", `a\x1b[2Jb\r\n\u009b\u202e` + "\uFFFD"},
		{CSV, "=1+1", "'=1+1"},
		{CSV, " @SUM(A1)", "' @SUM(A1)"},
		{CSV, "-2", "'-2"},
		{CSV, "\t=1", `\t=1`},
		{CSV, `a,"b"`, `"a,""b"""`},
		{Markdown, "a|<b>[c](d)\n", `| a\|\<b\>\[c\](d)\\n |`},
		{LaTeX, `[1]\input{x}%^^5c`, `{[}1{]}\textbackslash{}input\{x\}\%\textasciicircum{}\textasciicircum{}5c \\`},
	}
	for _, c := range cases {
		table := New(c.text)
		table.Add(Text(c.text))
		if got := written(t, table, c.format); strings.Count(got, c.want+"\n") != 2 {
			t.Errorf("%s of %q:\n%s\nwant %s as header and as row", c.format, c.text, got, c.want)
		}
	}
}

func TestUnknownFormatIsRefused(t *testing.T) {
	if err := New("a").Write(&strings.Builder{}, "pdf"); err == nil {
		t.Error("no error")
	}
}
