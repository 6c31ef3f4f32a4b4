package stdlib

import (
	"cmp"
	"slices"
	"strings"

	"geak/lang/check"
	"geak/lang/types"
)

func isInstance(c *call) *value {
	kinds := []*value{c.Args[1]}
	if c.Args[1].Kind() == types.TupleKind {
		kinds = items(c, c.Args[1])
	}
	if slices.ContainsFunc(kinds, func(kind *value) bool { return kind.Path() == "" }) {
		c.Wrong(1, "a type")
	}
	matches := func(t *types.Type) bool {
		return slices.ContainsFunc(kinds, func(kind *value) bool { return slices.Contains(classesOf(t), className(kind)) })
	}
	switch t := c.Args[0].Type.Required(); {
	case t.IsNumber() && c.InLibrary(): // which asks only how a number is stored
		if !matches(t.Wide().From(types.Python)) {
			return c.Bool(false)
		}
	case t.IsNumber():
		return c.IsNumberOf(c.Args[0], matches)
	case t.Kind == types.SequenceKind && !c.InLibrary() || t.Name == types.MaybeFrozenName || t.Range && !c.InLibrary():
		c.Errorf("type-conflict", "make it one type on all paths", "gk cannot tell the class of this %s, which differs between paths", t)
	case t.Name == "np.random" && slices.ContainsFunc(kinds, func(kind *value) bool { return strings.HasPrefix(kind.Path(), "np.random.") }):
		c.Errorf("type-conflict", "test for None or an int instead", "gk does not tell NumPy's classes of generator apart")
	case !matches(t):
		return c.Bool(false)
	}
	return c.Unary("not", c.IsNone(c.Args[0]))
}

// className gives one name for each class, whatever the program calls it.
func className(kind *value) string {
	if t := check.DType(kind); t != nil && strings.HasPrefix(kind.Path(), "np.") && kind.Path() != "np.integer" && kind.Path() != "np.floating" {
		return "np." + t.String()
	}
	return kind.Path()
}

// classesOf lists the classes that a value is an instance of.
func classesOf(t *types.Type) []string {
	numPy := "np." + t.String()
	switch {
	case t.IsNumber() && t.MayBePython() && t.Kind == types.BoolKind:
		return []string{"bool", "int"}
	case t.IsNumber() && t.MayBePython():
		return []string{t.Kind.String()}
	case t.Kind == types.BoolKind:
		return []string{numPy}
	case t.Kind == types.IntKind:
		return []string{numPy, "np.integer", "np.number"}
	case t.Kind == types.FloatKind && t.IsNarrow():
		return []string{numPy, "np.floating", "np.number"}
	case t.Kind == types.FloatKind:
		return []string{numPy, "np.floating", "np.number", "float"}
	case t.Kind == types.ArrayKind:
		return []string{"np.ndarray"}
	case t.Name == "random":
		return []string{"random.Random"}
	case t.IsRecord():
		return []string{"dict"}
	case t.Kind == types.DictKind && t.Name != "" && t.Name != "collections.Counter":
		return []string{"dict", "collections.defaultdict"}
	case t.Kind == types.DictKind:
		return []string{"dict", t.Name}
	}
	return []string{cmp.Or(t.Name, t.Kind.String())}
}
