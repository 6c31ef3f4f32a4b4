// Package grammar builds gk programs from typed building blocks, and recognises them again in text.
//
// A block is a def in a file under blocks/. Its return annotation is its sort, and each parameter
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
// value of a sort.
package grammar

import (
	"embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"geak/lang/syntax"
)

//go:embed blocks/*.blocks
var files embed.FS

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

// Grammar is the blocks that serve one slot.
type Grammar struct {
	blocks  map[Sort][]*Block
	named   Names // the variables that hold blocks
	helpers []*syntax.Stmt
	shared  []Sort
}

// Load joins the named files of blocks.
func Load(names ...string) (*Grammar, error) {
	g := &Grammar{blocks: map[Sort][]*Block{}, named: Names{}}
	var all []*Block
	for _, name := range names {
		text, err := files.ReadFile("blocks/" + name + ".blocks")
		if err != nil {
			return nil, err
		}
		file, err := syntax.Parse(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s.blocks: %w", name, err)
		}
		all = append(all, g.add(file.Body)...)
	}
	return g, g.measure(all)
}

func (g *Grammar) add(body []*syntax.Stmt) (added []*Block) {
	for _, s := range body {
		switch {
		case s.Kind == syntax.Assign:
			for _, sort := range s.Value.Args {
				g.shared = append(g.shared, Sort(sort.Text))
			}
		case s.Kind == syntax.Def && s.Annotation == nil:
			g.helpers = append(g.helpers, s)
		case s.Kind == syntax.Def:
			b := newBlock(s)
			b.key = fmt.Sprint(b.Sort, len(g.blocks[b.Sort]), b.Name)
			g.blocks[b.Sort] = append(g.blocks[b.Sort], b)
			if b.bound() {
				g.named[b.Name] = true
			}
			added = append(added, b)
		}
	}
	return added
}

func newBlock(def *syntax.Stmt) *Block {
	b := &Block{
		Name: def.Name, Doc: syntax.Docstring(def.Body), Sort: Sort(def.Annotation.Text),
		body: withoutText(def.Body), weight: 1, traits: map[string]string{}, height: math.MaxInt32,
	}
	for _, p := range def.Params {
		h := hole{name: p.Name}
		if ends := p.Annotation.Args; p.Annotation.Kind == syntax.Tuple {
			h.span = span{Value(ends[0]), Value(ends[1]), ends[0].Kind == syntax.Int}
		} else {
			h.sort = Sort(p.Annotation.Text)
		}
		b.holes = append(b.holes, h)
	}
	for _, decorator := range def.Decorators {
		for _, option := range decorator.Args[1:] {
			switch value := option.Args[0]; option.Text {
			case "weight":
				b.weight = Value(value)
			case "cost":
				b.cost = Value(value)
			default:
				b.traits[option.Text] = value.Text
			}
		}
	}
	return b
}

func withoutText(body []*syntax.Stmt) []*syntax.Stmt {
	return slices.DeleteFunc(slices.Clone(body), (*syntax.Stmt).IsText)
}

// measure finds the height of each block, and fails if one has a hole that nothing can fill.
func (g *Grammar) measure(all []*Block) error {
	lowest := map[Sort]int{"": 0}
	for changed := true; changed; {
		changed = false
		for _, b := range all {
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
	for _, b := range all {
		if b.height == math.MaxInt32 {
			return fmt.Errorf("block %s has a hole that no finite tree fills", b.Name)
		}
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
