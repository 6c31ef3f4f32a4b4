package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/report/stats"
)

// ErrLastOperator ends a run that cannot make a valid snapshot.
var ErrLastOperator = errors.New("the only operator of a role failed")

const (
	fairTrial  = 30   // uses after which an operator may be judged
	useless    = 0.6  // an operator is useless below this share of the merit of its role's best
	auditLevel = 0.15 // the chance at which a loss is believed: a harmful operator costs more than a missing one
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
		gone[op.Name()] = true
		l.dismiss(op, reasons[i])
	}
	s.Operators = slices.DeleteFunc(s.Operators, func(op snapshot.Operator) bool { return gone[op.Name()] })
	return nil
}

func (l *learner) dismiss(op snapshot.Operator, reason string) {
	l.verdicts = append(l.verdicts, judged(op, "dropped: "+reason))
	l.notify("%s leaves %s: %s", op.Name(), l.graph.Schema.RoleName(op.Role), reason)
}

// audit takes out the round's new operators that searches are better without. Merit cannot tell: an operator
// may gain quickly and still lead searches astray, or take the fuel of a slow one that they depend on.
// Each is tried only if all together seem to do harm.
func (l *learner) audit(ctx context.Context) error {
	newcomers := slices.DeleteFunc(l.newcomers, func(name string) bool { return l.graph.Operator(name) < 0 })
	if l.newcomers = nil; !l.Audit || len(newcomers) == 0 {
		return nil
	}
	var failure error
	gapsOf := func(s *snapshot.Snapshot, key string) []float64 {
		gaps, _, err := l.measure(ctx, fmt.Sprintf("audit/%d/%s", l.round, key), s, l.round+raceHeats)
		failure = cmp.Or(failure, err)
		return gaps
	}
	with, none := gapsOf(l.graph, "+all"), gapsOf(without(l.graph, newcomers...), "-all")
	if chanceAhead(none, with) > auditLevel {
		return failure
	}
	for k, name := range newcomers {
		// It is tried beside those that have stayed, since one that does harm can hide another's.
		with := gapsOf(without(l.graph, newcomers[k+1:]...), name)
		if rest := without(l.graph, name); failure == nil && rest.Operator(name) < 0 && chanceAhead(none, with) <= auditLevel {
			l.dismiss(l.graph.Operators[l.graph.Operator(name)], fmt.Sprintf("it brings the mean gap from %.3f%% to %.3f%%", stats.Mean(none), stats.Mean(with)))
			l.graph = rest
		} else {
			none = with
		}
	}
	return failure
}

// without is a graph that lacks some operators, but for any that is the last of its role.
func without(s *snapshot.Snapshot, names ...string) *snapshot.Snapshot {
	s = s.Clone()
	for _, name := range names {
		if i := s.Operator(name); len(s.OperatorsOf(s.Operators[i].Role)) > 1 {
			s.Operators = slices.Delete(s.Operators, i, i+1)
		}
	}
	return s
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
