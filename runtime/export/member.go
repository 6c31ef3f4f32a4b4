package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/task"
)

// addMember adds a function that loads a program, and gives its entries the signatures of the task's functions.
// Where the task has several, the member has each as an attribute.
func (m *module) addMember(load string, t *task.Task, program []*syntax.Stmt) error {
	bindings, err := t.Bind(program)
	if err != nil {
		return err
	}
	var loading, adapters strings.Builder
	for _, seeds := range []bool{false, true} {
		s, locals := scope{name: load + "_program"}, []string{}
		for i, b := range bindings {
			if f := t.Functions[i]; b.Seed == seeds {
				s.body, s.results, locals = b.Module, append(s.results, b.Entry.Name), append(locals, "_"+f.Name)
				s.remembered = append(s.remembered, preparations(t, f, b)...)
				adapters.WriteString("\n" + adapter(f, b))
			}
		}
		if seeds {
			s.name = load + "_seeds"
		}
		if s.body != nil {
			m.addf("%s", s.text())
			fmt.Fprintf(&loading, "%s = %s()\n", strings.Join(locals, ", "), s.name)
		}
	}
	result := t.Functions[0].Name
	if len(t.Functions) > 1 {
		result = "types.SimpleNamespace(" + joined(t.Functions, func(f *task.Function) string { return f.Name + "=" + f.Name }) + ")"
	}
	m.addf("def %s():\n%s\n    return %s", load, indented(loading.String()+adapters.String()), result)
	return nil
}

func joined[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

func paramsOf(f *task.Function) []compile.Param { return slices.Concat(f.Slot.Params, f.Slot.Extras) }

// adapter is a def with the task's signature that calls a program's entry. Of the parameters that go by name,
// it needs those that the entry takes.
func adapter(f *task.Function, b task.Binding) string {
	var params, args []string
	for i, p := range paramsOf(f) {
		if i == len(f.Slot.Params) {
			params = append(params, "*")
		}
		if i >= len(f.Slot.Params) && !slices.Contains(b.Takes, i) {
			p.Name += "=None"
		}
		params = append(params, p.Name)
	}
	byPosition := true // a decorator's wrapper may have other names
	for i, p := range b.Entry.Params {
		if byPosition = byPosition && b.Takes[i] >= 0 && !p.KeywordOnly; byPosition {
			args = append(args, argument(paramsOf(f)[b.Takes[i]], b))
		} else if b.Takes[i] >= 0 {
			args = append(args, p.Name+"="+argument(paramsOf(f)[b.Takes[i]], b))
		}
	}
	return fmt.Sprintf("def %s(%s):\n    with np.errstate(all=\"ignore\"):\n        return _%[1]s(%[3]s)\n",
		f.Name, strings.Join(params, ", "), strings.Join(args, ", "))
}

// argument gives a program its own copy of a parameter, in the form that it was checked with. A matrix is only
// copied if that may matter.
func argument(p compile.Param, b task.Binding) string {
	form := "copy.deepcopy(%s)"
	switch {
	case p.Nodes && b.NodesAs == types.SetKind:
		form = "_Set(map(int, %s))"
	case p.Nodes && b.NodesAs == types.ListKind:
		form = "_NodeList(sorted(map(int, %s)))"
	case p.Nodes:
		form = "np.array(sorted(%s), int).view(_NodeArray)"
	case p.Type.Kind == types.ArrayKind && p.Type.Rank > 1 && !b.CopiesMatrices:
		form = "np.asarray(%s)"
	case p.Type.Kind == types.ArrayKind:
		form = "np.array(%s)"
	case !p.Type.IsObject():
		form = "%s"
	}
	return fmt.Sprintf(form, p.Name)
}

// preparations names the helpers that an entry calls with nothing but data of the instance, at every step.
// geak's optimiser runs those once, and programs rely on it.
func preparations(t *task.Task, f *task.Function, b task.Binding) (names []string) {
	isData := func(e *syntax.Expr) bool {
		i := slices.IndexFunc(b.Entry.Params, func(p *syntax.Param) bool { return e.Kind == syntax.Name && p.Name == e.Text })
		return i >= 0 && b.Takes[i] >= 0 && fieldNamed(t, paramsOf(f)[b.Takes[i]].Name) != nil
	}
	calls, others := map[string]int{}, map[string]int{}
	syntax.WalkExprs(b.Entry.Body, func(e *syntax.Expr) bool {
		if e.Kind == syntax.Call && e.Args[0].Kind == syntax.Name && !slices.ContainsFunc(e.Args[1:], func(e *syntax.Expr) bool { return !isData(e) }) {
			calls[e.Args[0].Text]++
		}
		return true
	})
	syntax.WalkExprs(b.Module, func(e *syntax.Expr) bool {
		if e.Kind == syntax.Name {
			others[e.Text]++
		}
		return true
	})
	return slices.DeleteFunc(slices.Sorted(maps.Keys(calls)), func(name string) bool {
		return !f.Repeated || others[name] > calls[name] || !isPure(b.Module, name)
	})
}
