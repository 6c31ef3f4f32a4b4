package spec

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/txtar"

	"geak/interp/rng"
	"geak/stdlib"
)

// forms holds the grammar of forms.txtar, by type.
var forms = sync.OnceValue(func() map[byte][]string {
	archive, err := txtar.ParseFile("forms.txtar")
	if err != nil {
		panic(err)
	}
	byType := map[byte][]string{}
	for _, file := range archive.Files {
		byType[file.Name[0]] = strings.Split(strings.TrimSpace(string(file.Data)), "\n")
	}
	return byType
})

var builtins = sync.OnceValue(stdlib.Builtins)

const helpers = `def spread(k, values):
    total = 0.0
    for x in values:
        total += abs(x - k)
    return total
def halve(x, times):
    return x if times == 0 else halve(x / 2, times - 1)
`

// observed gives the floats that show a variable of each type.
var observed = map[byte]string{
	'k': "[%s]", 'i': "[%s]", 'f': "[%s]", 'b': "[%s]", 'v': "%s", 'm': "%s.ravel()", 'M': "%s", 'u': "%s",
	'L': "%s", 'F': "%s", 'S': "sorted(%s)", 'D': "list(%s.values())", 'P': "[a + b for a, b in %s]",
}

// generator writes a well-typed function of a node, some nodes and a matrix.
type generator struct {
	rng.Stream
	wildness  int // one hole in so many gets any type, or any builtin; 0 for none
	variables map[string]bool
	bound     map[byte][]string // the loop variables in scope
	names     int
}

func generate(seed uint64, wildness int) string {
	g := &generator{Stream: rng.New(seed), wildness: wildness, bound: map[byte][]string{}}
	g.variables = map[string]bool{"f0": true, "k0": true}
	body := g.fill("$s", 3)
	if g.IntN(50) == 0 {
		body += ";" + g.expand('x', 2)
	}
	for _, name := range []string{"f1", "v0", "L0", "F0"} {
		if strings.Contains(body, name) {
			g.variables[name] = true
		}
	}
	start, shown := "n = len(d)", ""
	if wildness > 0 {
		start += ";import collections, copy, functools, heapq, itertools, operator, statistics, sys"
	}
	for _, name := range slices.Sorted(maps.Keys(g.variables)) {
		start += ";" + name + " = " + forms()[name[0]][g.IntN(2)]
		if name == "f0" || g.IntN(4) > 0 {
			shown += fmt.Sprintf(observed[name[0]], name) + ", "
		}
	}
	text := layOut("def f(cur, nodes, d):«" + start + ";" + body + ";return np.concatenate((" + shown + "))»")
	if strings.Contains(text, "spread") || strings.Contains(text, "halve") {
		return helpers + text
	}
	return text
}

func (g *generator) expand(t byte, depth int) string {
	if t != 's' && g.wildness > 0 && g.IntN(g.wildness) == 0 {
		return g.wild(depth)
	}
	if names := g.bound[t]; len(names) > 0 && g.IntN(5) < map[byte]int{'k': 3, 'f': 1}[t] {
		return names[g.IntN(len(names))]
	}
	choices := forms()[t]
	if depth <= 0 {
		choices = choices[:min(len(choices), 4)]
	}
	for {
		if form := choices[g.IntN(len(choices))]; depth > -2 || t == 's' || !strings.Contains(form, "$") {
			return g.fill(form, depth-1)
		}
	}
}

// wild gives an expression that need not fit its place.
func (g *generator) wild(depth int) string {
	anything := func() string {
		if odd := []string{"None", "[]", "{}", "()", "-1", "'a'", "len", "np.inf", "10 ** 15", "int", "(1, 2)", "range(n)"}; g.IntN(4) == 0 {
			return odd[g.IntN(len(odd))]
		}
		const types = "kifbvwmMuLIFSDP"
		return g.expand(types[g.IntN(len(types))], min(depth-1, 0))
	}
	switch g.IntN(8) {
	case 0, 1:
		return anything()
	case 2:
		return fmt.Sprintf([]string{"(%s, %s)", "[%s, %s]", "(%s)[%s]", "(%s or %s)", "{%s: %s}", "(%s)[%s:]"}[g.IntN(6)], anything(), anything())
	}
	b := builtins()[g.IntN(len(builtins()))]
	var args []string
	for param := range strings.SplitSeq(b.Params, ", ") {
		if name, _, optional := strings.Cut(param, "="); optional && g.IntN(3) == 0 {
			args = append(args, name+"="+anything())
		} else if !optional && param != "" {
			args = append(args, anything())
		}
	}
	name := b.Name
	if owner, method, _ := strings.Cut(name, "."); owner == "ndarray" || strings.HasPrefix(b.Params, "self") {
		receivers := map[string]string{"ndarray": "$m", "list": "$L", "set": "$S", "dict": "$D", "tuple": "($k, $f)"}
		name, args = g.fill(receivers[owner], 0)+"."+method, args[1:]
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

func (g *generator) bind(t byte) string {
	g.names++
	g.bound[t] = append(g.bound[t], fmt.Sprintf("%c_%d", t, g.names))
	return g.latest(t)
}

func (g *generator) latest(t byte) string { return g.bound[t][len(g.bound[t])-1] }

// fill replaces the holes of a form.
func (g *generator) fill(form string, depth int) string {
	outer := maps.Clone(g.bound)
	defer func() { g.bound = outer }()
	form, late := strings.CutPrefix(form, "late ")
	if late {
		t := form[strings.IndexByte(form, '@')+1]
		form = strings.ReplaceAll(form, "@"+string(t), g.bind(t))
	}
	var out strings.Builder
	for i := 0; i < len(form); i++ {
		switch before := form[:i]; {
		case i+1 == len(form) || !strings.ContainsRune("$&@", rune(form[i])) || form[i+1] == ' ':
			out.WriteByte(form[i])
			continue
		case form[i] == '&':
			name := fmt.Sprintf("%c%d", form[i+1], g.IntN(2))
			g.variables[name] = true
			out.WriteString(name)
		case form[i] == '@' && (strings.HasSuffix(before, "for ") || strings.HasSuffix(before, "@k, ")):
			out.WriteString(g.bind(form[i+1]))
		case form[i] == '@':
			out.WriteString(g.latest(form[i+1]))
		case form[i+1] == 's':
			out.WriteString(g.statements(depth))
		case strings.HasSuffix(before, " in ") || strings.HasSuffix(before, "enumerate(") || late && form[i+1] == 'I':
			inner := g.bound // what a loop walks cannot use the loop's own variables
			g.bound = maps.Clone(outer)
			out.WriteString(g.expand(form[i+1], min(depth, 1)))
			g.bound = inner
		default:
			out.WriteString(g.expand(form[i+1], min(depth, 2)))
		}
		i++
	}
	return out.String()
}

func (g *generator) statements(depth int) string {
	lines := make([]string, 1+g.IntN(max(depth, 1)))
	for i := range lines {
		lines[i] = g.expand('s', max(depth, g.IntN(3)/2))
	}
	return strings.Join(lines, ";")
}

// layOut turns the marks for lines and blocks into indentation.
func layOut(text string) string {
	var out strings.Builder
	depth := 0
	for line := range strings.SplitSeq(strings.NewReplacer("«", ";«;", "»", ";»;").Replace(text), ";") {
		switch line {
		case "«":
			depth++
		case "»":
			depth--
		case "":
		default:
			out.WriteString(strings.Repeat("    ", depth) + line + "\n")
		}
	}
	return out.String()
}
