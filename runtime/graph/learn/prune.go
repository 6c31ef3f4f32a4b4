package learn

import (
	"errors"
	"fmt"
	"slices"

	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
)

// ErrLastOperator ends a run that cannot make a valid snapshot.
var ErrLastOperator = errors.New("the only operator of a role failed")

const (
	fairTrial = 30  // uses after which an operator may be judged
	useless   = 0.6 // an operator is useless below this share of the merit of its role's best
)

// prune takes out of the pool the operators that failed in a round, and those that were tried and
// are useless. The schema's own are never useless: what does little here may serve another problem.
func (l *learner) prune(tallies []tally, failures []graph.Failure) error {
	s, reasons := l.graph, map[int]string{}
	for i, op := range s.Operators {
		if op.Origin != snapshot.BaseOrigin {
			reasons[i] = uselessness(tallies, i, s.OperatorsOf(op.Role))
		}
	}
	failed := map[int]bool{}
	for _, f := range failures {
		failed[f.Operator], reasons[f.Operator] = true, f.Status+": "+f.Message
	}
	gone := map[string]bool{}
	for i, op := range s.Operators {
		if reasons[i] == "" {
			continue
		}
		if !slices.ContainsFunc(s.OperatorsOf(op.Role), func(k int) bool { return k != i && !failed[k] && !gone[s.Operators[k].Name()] }) {
			if failed[i] {
				return fmt.Errorf("%w: %s of %s: %s", ErrLastOperator, op.Name(), s.Schema.RoleName(op.Role), reasons[i])
			}
			continue
		}
		gone[op.Name()], l.verdicts = true, append(l.verdicts, judged(op, "dropped: "+reasons[i]))
		l.notify("%s leaves %s: %s", op.Name(), s.Schema.RoleName(op.Role), reasons[i])
	}
	s.Operators = slices.DeleteFunc(s.Operators, func(op snapshot.Operator) bool { return gone[op.Name()] })
	return nil
}

// uselessness says why an operator is useless beside the others of its role, or is "".
func uselessness(tallies []tally, i int, rivals []int) string {
	switch share := standing(tallies, i, rivals); {
	case tallies[i].Uses < fairTrial:
		return ""
	case tallies[i].Changes == 0:
		return "it never changed the cost"
	case share < useless:
		return shareOfBest(share)
	}
	return ""
}

func shareOfBest(share float64) string {
	return fmt.Sprintf("%.0f%% of the best gain for its cost", 100*share)
}
