package evolve

import (
	"slices"
	"strings"
	"testing"

	"geak/runtime/journal"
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
