// Package grammar builds gk programs from typed building blocks, and recognises them again in text.
//
// A block is a def in a task, or in a file under schemas/blocks. Its return annotation is its sort, and each parameter
// is a hole: for a tree of the annotated sort, or for a number in the annotated range.
//
//	@block(weight=2, cost=1)
//	def nearest_mean(rows: Rows, k: (2, 8)) -> Length:
//	    """the mean distance to the nearest remaining nodes"""
//	    return np.sort(rows, axis=1)[:, :k].mean(axis=1)
//
// A block that is one return is an expression. A program holds it in a variable of the block's
// name, or in place if that name starts with an underscore. Blocks of one name build up one
// variable, as in `total += term`. Any other block is a run of statements, and fills a hole that
// stands alone on a line; it must not start with a hole of its own sort. A def with no sort is a
// helper, copied into the programs that call it. `shared = [Sort]` lets a program hold only one
// value of a sort, and `import NAME` adds the blocks of a file.
package grammar

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"geak/lang/syntax"
	"geak/schemas"
)

// Sort is a type of the grammar: a shape, such as one number per candidate, and a meaning, such as a length.
type Sort string

// Block is one production.
type Block struct {
	Name, Doc string
	Sort      Sort
	key       string // unique in its grammar
	holes     []hole
	body      []*syntax.Stmt
	weight    float64           // how often it is drawn, against the others of its sort
	cost      float64           // the time that it adds to a solve; see maxCost
	traits    map[string]string // the choices on design axes that it stands for
	height    int               // of its lowest tree
}

// hole takes a tree of a sort or, if it has no sort, a number.
type hole struct {
	name string
	sort Sort
	span span
}

func (h hole) takes(t *Tree) bool {
	if t.block != nil {
		return t.block.Sort == h.sort
	}
	span := h.span.widened()
	return h.sort == "" && span.fit(t.number) == t.number
}

// Grammar is the blocks that serve one slot.
type Grammar struct {
	blocks   map[Sort][]*Block
	named    Names // the variables that hold blocks
	helpers  []*syntax.Stmt
	shared   []Sort
	all      []*Block
	imported Names // the files
}

// File gives the text of a file of blocks, or "".
func File(name string) string {
	text, _ := schemas.FS.ReadFile("blocks/" + name + ".blocks")
	return string(text)
}

// Parse reads blocks, with those of the files that they import.
func Parse(text string) (*Grammar, error) {
	g := &Grammar{blocks: map[Sort][]*Block{}, named: Names{}, imported: Names{}}
	if err := g.add(text); err != nil {
		return nil, err
	}
	return g, g.measure()
}

func (g *Grammar) add(text string) error {
	file, err := syntax.Parse(text)
	if err != nil {
		return err
	}
	for _, s := range file.Body {
		switch {
		case s.Kind == syntax.Import && !g.imported[s.Aliases[0].Name]:
			g.imported[s.Aliases[0].Name] = true
			err = g.add(File(s.Aliases[0].Name))
		case s.Kind == syntax.Assign:
			for _, sort := range s.Value.Args {
				g.shared = append(g.shared, Sort(sort.Text))
			}
		case s.Kind == syntax.Def && s.Annotation == nil:
			s.Decorators, g.helpers = nil, append(g.helpers, s)
		case s.Kind == syntax.Def:
			err = g.addBlock(s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *Grammar) addBlock(def *syntax.Stmt) error {
	b := &Block{
		Name: def.Name, Doc: syntax.Docstring(def.Body), Sort: Sort(def.Annotation.Text),
		body: withoutText(def.Body), weight: 1, traits: map[string]string{}, height: math.MaxInt32,
	}
	for _, p := range def.Params {
		h, ok := newHole(p)
		if !ok {
			return fmt.Errorf("in the block %s, annotate %s with a type, or with a positive range such as (0.1, 2.0)", b.Name, p.Name)
		}
		b.holes = append(b.holes, h)
	}
	if len(b.body) == 0 || b.Sort == "" || b.inner() >= 0 && b.statementHole(b.body[0]) == b.inner() {
		return fmt.Errorf("the block %s needs a name as its type, and a body that does not start with a hole of that type", b.Name)
	}
	for _, decorator := range def.Decorators {
		decorator.EachChild(b.setOption)
	}
	b.key = fmt.Sprint(b.Sort, len(g.blocks[b.Sort]), b.Name)
	g.blocks[b.Sort], g.all = append(g.blocks[b.Sort], b), append(g.all, b)
	if b.bound() {
		g.named[b.Name] = true
	}
	return nil
}

func newHole(p *syntax.Param) (h hole, ok bool) {
	switch a := p.Annotation; {
	case a != nil && a.Kind == syntax.Name:
		return hole{name: p.Name, sort: Sort(a.Text)}, true
	case a != nil && a.Kind == syntax.Tuple && len(a.Args) == 2:
		s := span{Value(a.Args[0]), Value(a.Args[1]), a.Args[0].Kind == syntax.Int}
		return hole{name: p.Name, span: s}, 1e-100 < s.low && s.low <= s.high && s.high < 1e15
	}
	return hole{}, false
}

func (b *Block) setOption(option *syntax.Expr) {
	switch {
	case option.Kind != syntax.Keyword:
	case option.Text == "weight":
		b.weight = max(Value(option.Args[0]), 1e-9)
	case option.Text == "cost":
		b.cost = Value(option.Args[0])
	default:
		b.traits[option.Text] = option.Args[0].Text
	}
}

func withoutText(body []*syntax.Stmt) []*syntax.Stmt {
	return slices.DeleteFunc(slices.Clone(body), (*syntax.Stmt).IsText)
}

// measure finds the height of each block, and fails if one has a hole that nothing can fill.
func (g *Grammar) measure() error {
	lowest := map[Sort]int{"": 0}
	for changed := true; changed; {
		changed = false
		for _, b := range g.all {
			height := 1
			for _, h := range b.holes {
				below, known := lowest[h.sort]
				if !known {
					below = math.MaxInt32 - 1
				}
				height = max(height, below+1)
			}
			if height < b.height {
				b.height, changed = height, true
				if old, known := lowest[b.Sort]; !known || height < old {
					lowest[b.Sort] = height
				}
			}
		}
	}
	for _, b := range g.all {
		if b.height == math.MaxInt32 {
			return fmt.Errorf("the block %s has a hole that no finite tree fills", b.Name)
		}
		if err := g.checkHoles(b); err != nil {
			return err
		}
	}
	return nil
}

// checkHoles fails if a block leaves a hole unused, or has statements stand where it needs an expression.
func (g *Grammar) checkHoles(b *Block) error {
	alone := map[*syntax.Expr]bool{}
	syntax.Walk(b.body, func(s *syntax.Stmt) bool {
		alone[s.Value] = s.Kind == syntax.Eval
		return true
	})
	used, fits := map[int]bool{}, true
	syntax.WalkExprs(b.body, func(e *syntax.Expr) bool {
		if i := b.hole(e); i >= 0 {
			fillings := g.blocks[b.holes[i].sort]
			used[i] = true
			fits = fits && (alone[e] && fillings != nil || !alone[e] && !slices.ContainsFunc(fillings, func(f *Block) bool { return f.expression() == nil }))
		}
		return true
	})
	if !fits || len(used) < len(b.holes) {
		return fmt.Errorf("the block %s must use each of its holes: alone on a line if statements fill it, and else in an expression", b.Name)
	}
	return nil
}

// Has reports whether the grammar can build a sort.
func (g *Grammar) Has(sort Sort) bool { return len(g.blocks[sort]) > 0 }

// expression returns what the block computes, or nil for a run of statements.
func (b *Block) expression() *syntax.Expr {
	if len(b.body) == 1 && b.body[0].Kind == syntax.Return {
		return b.body[0].Value
	}
	return nil
}

// bound reports whether programs hold the block's value in a variable.
func (b *Block) bound() bool { return b.expression() != nil && !strings.HasPrefix(b.Name, "_") }

// hole returns the index of the hole that e names, or -1.
func (b *Block) hole(e *syntax.Expr) int {
	if e == nil || e.Kind != syntax.Name {
		return -1
	}
	return slices.IndexFunc(b.holes, func(h hole) bool { return h.name == e.Text })
}

// statementHole returns the index of the hole that stands alone as s, or -1.
func (b *Block) statementHole(s *syntax.Stmt) int {
	if s.Kind != syntax.Eval {
		return -1
	}
	return b.hole(s.Value)
}

// inner returns the index of the first hole of the block's own sort, or -1. A block that has one
// extends a tree, as a further term extends a sum.
func (b *Block) inner() int {
	return slices.IndexFunc(b.holes, func(h hole) bool { return h.sort == b.Sort })
}
