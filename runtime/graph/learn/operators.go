package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geak/interp/rng"
	"geak/lang/syntax"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/journal"
	"geak/runtime/synth"
)

const rolesPerRound = 3

// operatorPrompt is the data of the templates "operator" and "hybrid".
type operatorPrompt struct {
	Role     snapshot.Role
	Parent   string   // the operator to start from, with its helpers
	Traits   []string // such as "scope: segment"
	Ranking  []verdict
	Problems []problemPrompt // the users' own among the training instances
	Tailored bool            // there is one, and no other problem
}

// verdict is what training made of an operator.
type verdict struct {
	role              int
	Name, Description string
	Result            string
}

// seedPool asks for one operator in each category, for its first role.
func (l *learner) seedPool(ctx context.Context) error {
	if l.Rounds == 0 {
		return nil
	}
	var roles []int
	met := map[int]bool{}
	for role, reached := range l.graph.Reached() {
		if category := l.graph.Schema.Roles[role].Category; reached && !met[category] {
			met[category], roles = true, append(roles, role)
		}
	}
	return l.writeOperators(ctx, roles)
}

// weakRoles returns the weak roles that a round treats: those asked for least often first, and
// of those the ones that searches depend on most.
func (l *learner) weakRoles() []int {
	var weak []int
	successes := make([]int, len(l.treated))
	for _, op := range l.graph.Operators {
		successes[op.Role] += op.Successes
	}
	for role, reached := range l.graph.Reached() {
		if reached && l.graph.Weak(role) {
			weak = append(weak, role)
		}
	}
	slices.SortStableFunc(weak, func(a, b int) int { return cmp.Or(l.treated[a]-l.treated[b], successes[b]-successes[a]) })
	return weak[:min(len(weak), rolesPerRound)]
}

// writeOperators asks for a variant of each role's base, never of another variant, so that the
// pool does not drift.
func (l *learner) writeOperators(ctx context.Context, roles []int) error {
	l.progress("writing operators")
	var orders []*order
	for k, role := range roles {
		o, err := l.order(ctx, fmt.Sprintf("round%d-%d", l.round, k+1), "operator", role, l.base(role), l.ranking(role))
		if err != nil {
			return err
		}
		if o != nil {
			orders, l.treated[role] = append(orders, o), l.treated[role]+1
		}
	}
	for _, o := range orders {
		op, err := l.receive(o)
		if err != nil {
			return err
		}
		if op != nil {
			l.admit(*op)
		}
	}
	return nil
}

// base is the schema's first operator of a role, or else the graph's.
func (l *learner) base(role int) snapshot.Operator {
	own := l.graph.OperatorsOf(role)
	if bases := l.graph.Schema.OperatorsOf(role); len(bases) > 0 {
		if i := l.graph.Operator(l.graph.Schema.Operators[bases[0]].Name()); i >= 0 {
			return l.graph.Operators[i]
		}
	}
	return l.graph.Operators[own[0]]
}

// ranking lists a role's operators, the best first, and then the last few that left the pool.
func (l *learner) ranking(role int) (ranked []verdict) {
	own := l.graph.OperatorsOf(role)
	slices.SortStableFunc(own, func(a, b int) int { return cmp.Compare(l.graph.Operators[b].Pheromone, l.graph.Operators[a].Pheromone) })
	for _, i := range own {
		if op := l.graph.Operators[i]; op.Uses > 0 {
			ranked = append(ranked, judged(op, shareOfBest(op.Pheromone)))
		}
	}
	gone := slices.DeleteFunc(slices.Clone(l.verdicts), func(v verdict) bool { return v.role != role })
	return append(ranked, gone[max(len(gone)-3, 0):]...)
}

func judged(op snapshot.Operator, result string) verdict {
	return verdict{op.Role, op.Name(), firstLine(syntax.Docstring(op.Def.Body)), result}
}

// order is a request for an operator that is under way.
type order struct {
	job       *synth.Job
	candidate journal.Candidate
	role      int
}

// order starts a request with design axes of its own. It returns nil if the tokens are spent.
func (l *learner) order(ctx context.Context, id, template string, role int, parent snapshot.Operator, ranking []verdict) (*order, error) {
	pool, seed := l.graph.Clone(), rng.Derive(l.Seed, "operator", rng.Hash(id))
	prompt := operatorPrompt{Role: pool.Schema.Roles[role], Parent: pool.Source(parent), Ranking: ranking}
	prompt.Problems, prompt.Tailored = describeProblems(l.instances), soleProblem(l.instances) != nil
	traits := map[string]string{"phase": prompt.Role.Phase.String(), "level": strconv.Itoa(prompt.Role.Level)}
	random := rng.New(seed)
	for _, axis := range pool.Schema.Axes {
		traits[axis.Name] = axis.Choices[random.IntN(len(axis.Choices))]
		prompt.Traits = append(prompt.Traits, axis.Name+": "+traits[axis.Name])
	}
	job, err := l.writer.Start(ctx, synth.Task{
		ID: id, Kind: synth.Mutate, Slot: graph.SlotWithData(pool), Traits: traits, Seed: seed, Template: template, Data: prompt,
		Parents: []synth.Parent{{ID: parent.Name(), Source: prompt.Parent}},
		Check:   func(ctx context.Context, code string) error { return l.checkOperator(ctx, pool, role, code) },
	})
	if errors.Is(err, synth.ErrBudget) {
		l.outOfTokens = true
		return nil, nil
	}
	candidate := journal.Candidate{ID: id, Slot: prompt.Role.Name, Phase: l.round, Operation: template, Parents: []string{parent.Name()}}
	return &order{job, candidate, role}, err
}

// receive waits for an order, records it, and returns its operator if that passed every check.
func (l *learner) receive(o *order) (*snapshot.Operator, error) {
	draft, err := l.collect(o.job, o.candidate)
	if err != nil {
		return nil, err
	}
	if draft.Status != journal.OK {
		l.notify("%s for %s: %s: %s", o.candidate.ID, o.candidate.Slot, draft.Status, firstLine(draft.Failure))
		return nil, nil
	}
	op, err := adopt(l.graph, o.role, draft.Source)
	op.Origin = draft.Origin
	return &op, err
}

// admit puts an operator in the pool, level with the best of its role.
func (l *learner) admit(op snapshot.Operator) {
	op.Pheromone = snapshot.MinPheromone
	for _, i := range l.graph.OperatorsOf(op.Role) {
		op.Pheromone = max(op.Pheromone, l.graph.Operators[i].Pheromone)
	}
	l.graph.Operators, l.newcomers = append(l.graph.Operators, op), append(l.newcomers, op.Name())
	l.notify("%s joins %s, from %s", op.Name(), l.graph.Schema.RoleName(op.Role), op.Origin)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
