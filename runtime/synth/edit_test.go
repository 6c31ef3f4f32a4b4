package synth

import (
	"strings"
	"testing"

	"geak/runtime/journal"
)

func replacing(old, by string) string {
	return "<<<<<<< SEARCH\n" + old + "=======\n" + by + ">>>>>>> REPLACE\n"
}

func TestEditsAsModelsWriteThem(t *testing.T) {
	const source = "def f(x):\n    y = 1\n\n    if x:\n        y = 1\n    return x * y\n"
	const want = "def f(x):\n    y = 1\n    if x:\n        y = 1\n    x += 1\n    return x / y\n"
	plain := replacing("    return x * y\n", "    x += 1\n    return x / y\n")
	for name, reply := range map[string]string{
		"plain":          "Divide.\n" + plain,
		"in a fence":     "Divide.\n```python\n" + plain + "```\n",
		"after drafts":   "<think>" + replacing("nothing\n", "") + "</think>Divide.\n" + plain,
		"fences inside":  "Divide.\n" + replacing("```python\n    return x * y\n```\n", "```python\n    x += 1\n    return x / y\n```\n"),
		"unindented":     "Divide.\n" + replacing("return x  * y \n", "x += 1\nreturn x / y\n"),
		"part of a line": "Divide.\n" + replacing("return x *\n", "x += 1\n    return x /\n"),
		"in two steps":   "Divide.\n" + replacing("    return x * y\n", "    return x / y\n") + "\nAnd:\n" + replacing("        y = 1\n", "        y = 1\n    x += 1\n"),
	} {
		if got, err := edited(source, editsIn(reply)); got != want || describeEdits(reply) != "Divide." {
			t.Errorf("%s: %v, %q and\n%s", name, err, describeEdits(reply), got)
		}
	}
	for old, want := range map[string]string{"y = 1\n": "fits 2 places", "    if x:\n        z = 2\n": "as whole lines: z = 2", "= 1\n": "as whole lines"} {
		if _, err := edited(source, editsIn(replacing(old, ""))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", old, err)
		}
	}
}

func TestRepairsEditTheLastAttemptAndAReplayItsRecordedBase(t *testing.T) {
	padding := strings.Repeat("    pass\n", 150)
	task := testTask("t", "write")
	task.Base = "def f():\n    old = 1\n" + padding
	source := scripted(
		Reply{Text: "Idea.\n" + replacing("    old = 1\n", "    bad = 1\n")},
		Reply{Text: "Mended.\n" + replacing("    bad = 1\n", "    good = 1\n")},
	)
	j := newJournal(t)
	draft := writeAll(t, source, j, Options{Repairs: 2}, task)[0]
	if draft.Status != journal.OK || draft.Source != "def f():\n    good = 1\n"+padding || draft.Description != "Idea." {
		t.Errorf("%+v", draft)
	}
	if asked := source.asked[1].Messages; !strings.Contains(asked[1].Content, "bad = 1") || !strings.Contains(asked[2].Content, "SEARCH") {
		t.Errorf("the repair was %q", asked)
	}
	replay, err := NewReplay(j.Dir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	task.Base = "def tuned_otherwise():\n    pass\n"
	if again := writeAll(t, replay, newJournal(t), Options{Repairs: 2}, task)[0]; again != draft {
		t.Errorf("the replay gave %+v", again)
	}
}

func TestEditsThatDoNotFitOrAreCutOffMakeNoProgram(t *testing.T) {
	task := testTask("t", "write")
	task.Base = "def f():\n    old = 1\n"
	for status, reply := range map[journal.Status]Reply{
		journal.BadEdit: {Text: replacing("    other = 1\n", "def g():\n    pass\n")},
		journal.CutOff:  {Text: "```\n" + replacing("    old = 1\n", "def g():\n    pass\n") + "```\n<<<<<<< SEARCH\n", CutOff: true},
	} {
		if draft := writeAll(t, scripted(reply, reply), newJournal(t), Options{Repairs: 1}, task)[0]; draft.Status != status || draft.Source != "" {
			t.Errorf("%+v should be %s", draft, status)
		}
	}
}

func TestARepairOfADuplicateAsksForAnotherIdea(t *testing.T) {
	w := NewWriter(scripted(), newJournal(t), Options{})
	job := Job{writer: w, draft: Draft{Status: journal.Duplicate, Failure: "this is swap again"}}
	if messages, err := job.repairPrompt(nil); err != nil || !strings.Contains(messages[1].Content, "another idea") || strings.Contains(messages[1].Content, "keep") {
		t.Errorf("%q, %v", messages, err)
	}
}

func TestARepairKeepsTheDescriptionOfTheIdea(t *testing.T) {
	for _, words := range []string{"", "I apologise for the mistake.\n"} {
		source := scripted(program("bad"), Reply{Text: words + fenced("def good():\n    pass")})
		if draft := writeAll(t, source, newJournal(t), Options{Repairs: 1}, testTask("t", "write"))[0]; draft.Description != "Idea." {
			t.Errorf("%+v", draft)
		}
	}
}
