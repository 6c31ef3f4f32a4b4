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
		if t := tallies[i]; op.Origin == snapshot.BaseOrigin || t.Uses < fairTrial {
			continue
		} else if t.Changes == 0 {
			reasons[i] = "it never changed the cost"
		} else if share := standing(tallies, i, s.OperatorsOf(op.Role)); share < useless {
			reasons[i] = fmt.Sprintf("%.0f%% of the best gain for its cost", 100*share)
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
		l.tell("%s leaves %s: %s", op.Name(), s.Schema.RoleName(op.Role), reasons[i])
	}
	s.Operators = slices.DeleteFunc(s.Operators, func(op snapshot.Operator) bool { return gone[op.Name()] })
	return nil
}
