package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"geak/lang/diag"
	"geak/lang/types"
)

const (
	noHost       = "a program computes only from its arguments"
	noReflection = "write the code or the name itself"
	// NoStrings is the mend for any attempt to build a string.
	NoStrings = "gk does not build strings: use numbers or tuples as keys, and print(a, b)"
)

var refusals = map[string]string{
	"open": noHost, "input": noHost, "exit": noHost, "__import__": noHost, "os": noHost, "time": noHost,
	"eval": noReflection, "exec": noReflection, "compile": noReflection, "getattr": noReflection,
	"setattr": noReflection, "hasattr": noReflection, "globals": noReflection, "locals": noReflection,
	"vars": noReflection, "type": "use isinstance", "id": "compare values with ==",
	"repr": NoStrings, "format": NoStrings,
}

// substitutes says what to write for functions of other libraries, by the last part of their names.
func substitutes(name string) string {
	switch name {
	case "minimum_spanning_tree":
		return "use gk.mst(d)"
	case "KDTree", "cKDTree", "NearestNeighbors":
		return "use gk.nearest(d, k)"
	case "softmax":
		return "write w = np.exp(x - x.max()), then w / w.sum()"
	case "einsum", "tensordot":
		return "multiply with broadcasting and sum along an axis, or use @"
	case "r_", "c_":
		return "use np.concatenate or np.column_stack"
	case "ma":
		return "use np.where with np.nan or np.inf, or the option where="
	case "errstate":
		return "it can only follow with"
	}
	return ""
}

// inPython reports whether a name that gk lacks may be one of Python's builtins.
func inPython(name string) bool {
	const lacking = ` aiter anext ascii breakpoint bytearray bytes callable chr classmethod complex copyright credits delattr
		dir help hex issubclass license memoryview object oct ord property quit slice staticmethod super `
	return strings.HasPrefix(name, "__") || unicode.IsUpper(rune(name[0])) && strings.ToUpper(name) != name || slices.Contains(strings.Fields(lacking), name)
}

// unknownName refuses a name that nothing defines.
func (c *Checker) unknownName(name string) {
	if mend, banned := refusals[name]; banned {
		c.Errorf("unsupported", mend, "%s is not part of gk", name)
	}
	// Published programs probe for a global in this way. A try that catches all would hide a slip of the pen.
	if _, h := c.handlerOf("NameError"); h != nil && slices.Contains(h.classes, "NameError") && !inPython(name) {
		c.Raise("NameError", name+" is not defined")
	}
	library := c.config.Library
	var known []string
	for f := c.frame; f != nil; f = f.parent {
		known = append(known, f.locals...)
	}
	c.spend(500 + 4*len(known))
	mend := diag.DidYouMean(name, append(known, library.members("")...))
	switch {
	case name == "torch" || name == "nx" || name == "sklearn":
		c.unknownMember(name)
	case library.byName["np."+name] != nil && len(name) > 1:
		mend = "write np." + name
	case library.byName["math."+name] != nil && len(name) > 1:
		mend = "write math." + name
	}
	c.Errorf("unknown-name", cmp.Or(mend, "assign it first, or check its spelling"), "%s is not defined", name)
}

// unknownMember refuses a dotted name that the library lacks.
func (c *Checker) unknownMember(path string) {
	c.spend(500)
	library := c.config.Library
	root, _, _ := strings.Cut(path, ".")
	dot := strings.LastIndexByte(path, '.')
	mend := substitutes(path[dot+1:])
	switch {
	case !library.has(root):
		c.Errorf("unknown-module", cmp.Or(mend, "write it with np, math, random and gk; see geak doc"), "the module %s is not part of gk", root)
	case library.modules[path]:
		c.Errorf("not-callable", "", "%s is a module, not a function", path)
	}
	mend = cmp.Or(mend, diag.DidYouMean(path[dot+1:], library.members(path[:dot])),
		"write it with other functions, or with a loop; geak doc lists what there is")
	c.Errorf("unknown-name", mend, "%s is not part of gk", path)
}

// unknownAttribute refuses a name that is not among the attributes of v.
func (c *Checker) unknownAttribute(v *Value, attributes []string, name string) {
	c.spend(500)
	has := func(owner string) bool { return c.config.Library.method(owner, name) != nil }
	mend := diag.DidYouMean(name, attributes)
	switch kind := v.Kind(); {
	case v.closure != nil:
		mend = "a program keeps no state between calls"
	case kind == types.HostKind || v.Type.IsRecord():
		mend = cmp.Or(mend, "it has "+strings.Join(attributes, ", "))
	case kind == types.NoneKind:
		mend = "methods that change a list in place, such as sort and append, give None"
	case kind == types.StrKind:
		mend = NoStrings
	case v.Type.IsNumber():
		mend = "this is one number: check how many dimensions the array has"
	case name == "length" || name == "len":
		mend = "write len(...)"
	case kind == types.SetKind && name == "append":
		mend = "write add"
	case kind == types.ListKind && name == "add":
		mend = "write append"
	case has("list") && kind != types.DictKind:
		mend = "make it a list with list(...)"
	case has("ndarray"):
		mend = "make it an array with np.array(...)"
	case has("set"):
		mend = "make it a set with set(...)"
	}
	if v.iterator != nil {
		mend = "make it a list with list(...)"
	}
	c.Errorf("unknown-name", mend, "%s has no attribute %s", article(v.Type), name)
}
