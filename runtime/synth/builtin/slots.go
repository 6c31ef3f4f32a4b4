package builtin

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"geak/compile"
	"geak/runtime/synth/builtin/grammar"
)

// The sorts that the search asks a grammar for. A grammar may lack any of them.
const (
	programSort    grammar.Sort = "Program"    // the body of a whole program
	wrapSort       grammar.Sort = "Wrap"       // a body that builds on the result of `first`
	mixSort        grammar.Sort = "Mix"        // a body that combines the results of `first` and `second`
	nodeFactorSort grammar.Sort = "NodeFactor" // a positive number near 1 for each node
	edgeFactorSort grammar.Sort = "EdgeFactor" // the same for each pair of nodes
)

var (
	grammarsLock sync.Mutex
	grammars     = map[string]*grammar.Grammar{} // by the names of their files
)

func grammarFor(slot *compile.Slot, traits map[string]string) (*grammar.Grammar, error) {
	files := blockFiles(slot, traits)
	key := strings.Join(files, " ")
	grammarsLock.Lock()
	defer grammarsLock.Unlock()
	if grammars[key] == nil {
		g, err := grammar.Load(files...)
		if err != nil {
			return nil, err
		}
		grammars[key] = g
	}
	return grammars[key], nil
}

// blockFiles names the blocks that serve a slot. A slot that it does not know has none, so that
// its programs can be edited but not created.
func blockFiles(slot *compile.Slot, traits map[string]string) []string {
	switch slot.Name {
	case "tsp.greedy":
		return []string{"instance", "greedy", "tsp_greedy"}
	case "cvrp.greedy":
		return []string{"instance", "greedy", "cvrp_greedy"}
	case "tsp.aco":
		return []string{"instance", "matrix", "aco"}
	case "cvrp.aco":
		return []string{"instance", "matrix", "aco", "cvrp_aco"}
	case "tsp.gls":
		return []string{"instance", "matrix", "gls"}
	case "tsp.mutator":
		return []string{"points", "tsp_mutator"}
	case "cvrp.mutator":
		return []string{"points", "cvrp_mutator"}
	}
	switch phase := cmp.Or(traits["phase"], "refine"); {
	case hasMethod(slot, "choices"):
		return []string{"operator", "architecture"}
	case hasMethod(slot, "delta") && slices.Contains([]string{"restart", "refine", "explore"}, phase):
		return []string{"operator", "permutation", phase}
	}
	return nil
}

// methods lists what the slot's host objects offer.
func methods(slot *compile.Slot) (all []compile.Method) {
	for _, host := range slices.Sorted(maps.Keys(slot.Methods)) {
		all = append(all, slot.Methods[host]...)
	}
	return all
}

func hasMethod(slot *compile.Slot, name string) bool {
	return slices.ContainsFunc(methods(slot), func(m compile.Method) bool { return m.Name == name })
}
