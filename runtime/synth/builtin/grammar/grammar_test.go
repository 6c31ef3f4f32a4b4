package grammar

import (
	"slices"
	"strings"
	"testing"

	"geak/interp/rng"
	"geak/lang/format"
	"geak/lang/syntax"
)

var fileSets = []string{
	"tsp_greedy", "cvrp_greedy", "cvrp_aco", "tsp_gls", "tsp_mutator", "cvrp_mutator", "restart", "refine", "explore", "architecture",
}

func designer(t *testing.T, files string) Designer {
	t.Helper()
	g, err := Parse(File(files))
	if err != nil {
		t.Fatal(err)
	}
	return Designer{Grammar: g, Random: new(rng.New(1))}
}

func parsed(t *testing.T, text string) []*syntax.Stmt {
	t.Helper()
	file, err := syntax.Parse(text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return file.Body
}

// reread prints a tree and derives it from the text.
func reread(t *testing.T, g *Grammar, tree *Tree) (*Tree, string) {
	t.Helper()
	code := g.Code(tree, Names{})
	text := format.Stmts(append(code.Helpers, &syntax.Stmt{Kind: syntax.Def, Name: "f", Body: code.Body})...)
	body := parsed(t, text)
	return g.Derive("Program", Code{body[:len(body)-1], body[len(body)-1].Body}), text
}

func TestEveryTreeIsDerivedFromItsText(t *testing.T) {
	for _, files := range fileSets {
		d := designer(t, files)
		tree := d.Generate("Program")
		for step := range 150 {
			if again, text := reread(t, d.Grammar, tree); again == nil || again.key != tree.key {
				t.Fatalf("%s: the tree %s is lost in\n%s", files, tree.key, text)
			}
			children := []*Tree{d.Mutate(tree), d.Cross(tree, d.Generate("Program")), d.Tune(tree), d.Extend(tree, tree), d.Prune(tree), d.Extend(tree, d.Generate("Program")), d.Generate("Program")}
			if child := children[step%len(children)]; child != nil {
				if !child.sound(mostBulk) || child.key == tree.key && step%len(children) < 6 {
					t.Fatalf("%s: step %d turns %s into %s", files, step, tree.key, child.key)
				}
				tree = child
			}
		}
	}
}

func TestTextThatNoTreeWritesHasNone(t *testing.T) {
	g := designer(t, fileSets[0]).Grammar
	const program = "def f():\n home = distance_matrix[destination_node, unvisited_nodes]\n" +
		" total = 0.4 * home - distance_matrix[current_node, unvisited_nodes]\n return total\n"
	derive := func(text string) *Tree { return g.Derive("Program", Code{Body: parsed(t, text)[0].Body}) }
	if tree := derive(program); tree == nil || tree.Describe() != "Weighs each step against its length. It uses the way home." {
		t.Fatalf("derived %+v", tree)
	}
	for _, change := range [][2]string{
		{"0.4", "40.0"}, {" - ", " + "}, {"distance_matrix[destination_node, unvisited_nodes]", "home"}, {" return", " home = total\n return"},
	} {
		if tree := derive(strings.Replace(program, change[0], change[1], 1)); tree != nil {
			t.Errorf("with %q the text is derived as %s", change[1], tree.key)
		}
	}
}

func TestTuningKeepsTheStructure(t *testing.T) {
	d := designer(t, fileSets[0])
	for range 100 {
		tree := d.Generate("Program")
		if tuned := d.Tune(tree); tuned == nil || tuned.form != tree.form {
			t.Fatalf("%s is tuned to %+v", tree.key, tuned)
		}
	}
}

func times(factor float64, constants []Constant) (values []float64) {
	for _, c := range constants {
		values = append(values, factor*c.Value)
	}
	return values
}

func TestScaledTreesLeaveTheirRangesAndAreStillDerived(t *testing.T) {
	for _, files := range fileSets {
		d := designer(t, files)
		for _, factor := range []float64{1, 5, 1e-9, 1e9, 0} {
			tree := d.Generate("Program")
			scaled := tree.With(times(factor, tree.Constants()))
			if again, text := reread(t, d.Grammar, scaled); again == nil || again.key != scaled.key || factor == 1 && scaled.key != tree.key {
				t.Fatalf("%s: times %v, %s becomes\n%s", files, factor, tree.key, text)
			}
		}
	}
}

func TestASproutIsFaintAndGoesWithItsWeight(t *testing.T) {
	d := designer(t, fileSets[0])
	faint := func(c Constant) bool { return c.Value < Faint*c.Unit }
	sprouted := 0
	for range 50 {
		tree := d.Generate("Program")
		grown := d.Sprout(tree)
		if grown == nil {
			continue
		}
		sprouted++
		constants := grown.Constants()
		values, weight := times(1, constants), slices.IndexFunc(constants, faint)
		if weight < 0 {
			t.Fatalf("%s has no faint weight", grown.key)
		}
		if values[weight] = 0; grown.With(values).key != tree.key {
			t.Fatalf("%s without its sprout is %s, not %s", grown.key, grown.With(values).key, tree.key)
		}
	}
	if sprouted < 40 {
		t.Errorf("%d of 50 trees sprout", sprouted)
	}
}

func TestPruningCanDropTheFirstTerm(t *testing.T) {
	d := designer(t, fileSets[0])
	const program = "def f():\n home = distance_matrix[destination_node, unvisited_nodes]\n" +
		" total = 0.4 * home - distance_matrix[current_node, unvisited_nodes]\n" +
		" remoteness = distance_matrix.mean(axis=1)\n total += 3.0 * remoteness[unvisited_nodes]\n return total\n"
	tree := d.Grammar.Derive("Program", Code{Body: parsed(t, program)[0].Body})
	if _, text := reread(t, d.Grammar, d.behead(tree)); strings.Contains(text, "home") || !strings.Contains(text, "total = 3.0 * remoteness") {
		t.Errorf("it leaves\n%s", text)
	}
}

func TestTraitsSteerGeneration(t *testing.T) {
	annealers := func(traits map[string]string) (count int) {
		d := designer(t, "refine")
		d.Traits = traits
		for range 200 {
			if strings.Contains(d.Generate("Program").key, "_thermal") {
				count++
			}
		}
		return count
	}
	if plain, steered := annealers(nil), annealers(map[string]string{"acceptance": "probabilistic"}); steered < 3*plain {
		t.Errorf("%d of 200 anneal unasked, and %d when asked", plain, steered)
	}
}

func TestNudgeStaysPositiveAndMoves(t *testing.T) {
	random := rng.New(1)
	for _, value := range []float64{1, 2, 3, 1000, 0.5, 0.99, 1e-3} {
		for range 200 {
			whole := value >= 1
			if got := Nudge(value, whole, &random); got == value || got < value/4 || got > value*4 {
				t.Fatalf("%v is nudged to %v", value, got)
			}
		}
	}
}
