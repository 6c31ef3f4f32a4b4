package evolve

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"geak/runtime/journal"
	"geak/runtime/synth"
)

func TestAModelsIdeasAreVariedOutsideItsBudget(t *testing.T) {
	s := raced("geak", 10)
	s.Polish = 6
	model := &chat{}
	o := evolve(t, s, model, 2)
	written, varied := 0, 0
	for _, c := range o.log.Candidates {
		switch c.Origin {
		case "builtin, from chat":
			varied++
		case "chat":
			written++
		}
	}
	if written != 10 || o.Evaluations != 10 || varied < 5*s.Polish || !strings.HasSuffix(o.Members[0].Origin, "chat") {
		t.Errorf("%d written and %d varied: %+v", written, varied, o.Result)
	}
	if slices.ContainsFunc(model.asked, func(id string) bool { return strings.Contains(id, "reflect") }) ||
		!slices.ContainsFunc(o.log.Exchanges, func(e *journal.Exchange) bool {
			return len(e.Prompt) > 1 && strings.Contains(e.Prompt[1].Content, "once it was tuned:\n- 0.")
		}) {
		t.Errorf("it asked %v, and should show the tuned ideas", model.asked)
	}
}

// The program is slow only on the last training instance, whose first distance is its own.
func TestAModelHearsOfAFailureOnAnyTrainingInstance(t *testing.T) {
	s := raced("geak", 6)
	s.Specs, s.Polish, s.Fuel = nil, 1, 1e6
	last := numbersOf(instances("tsp", "rue", 3)[2], "distance_matrix")[1]
	o := evolve(t, s, lateFailure{last}, 1)
	if repair := promptOf(t, o, "h0005-repair1"); !strings.Contains(repair, "most of it on `") || strings.Contains(repair, "on line") {
		t.Errorf("the repair does not quote the costly lines:\n%s", repair)
	}
}

type lateFailure struct{ distance float64 }

func (lateFailure) ReadsPrompts() bool { return true }

func (l lateFailure) Ask(_ context.Context, request synth.Request) (synth.Reply, error) {
	text := "def f(a, b, c, d):\n"
	if request.ID == "h0005" {
		text += fmt.Sprintf("    while d[0, 1] == %v:\n        a = (a + 1) %% 7\n", l.distance)
	}
	return synth.Reply{Text: text + "    return -d[a, c]\n"}, nil
}
