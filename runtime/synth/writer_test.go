package synth

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"geak/interp/rng"
	"geak/runtime/journal"
)

// model is a Source made of a function. It keeps the requests that it got.
type model struct {
	answer func(Request) Reply
	mu     sync.Mutex
	asked  []Request
}

func (*model) ReadsPrompts() bool { return true }

func (m *model) Ask(_ context.Context, request Request) (Reply, error) {
	m.mu.Lock()
	m.asked = append(m.asked, request)
	m.mu.Unlock()
	return m.answer(request), nil
}

func scripted(replies ...Reply) *model {
	return &model{answer: func(Request) (reply Reply) {
		reply, replies = replies[0], replies[1:]
		return reply
	}}
}

func program(name string) Reply { return Reply{Text: "Idea.\n" + fenced("def "+name+"():\n    pass")} }

func newJournal(t *testing.T) *journal.Journal {
	t.Helper()
	j, err := journal.Create(t.TempDir(), journal.Header{}, journal.Files{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { j.Close() })
	return j
}

// testPrompts lets a task's Data be its prompt.
var testPrompts = map[string]string{"test": "{{.}}"}

func testTask(id, prompt string) Task {
	return Task{ID: id, Kind: Create, Template: "test", Data: prompt, Check: func(_ context.Context, code string) error {
		if strings.Contains(code, "bad") {
			return &Fault{Status: "runtime_error", Message: "it divides by zero"}
		}
		return nil
	}}
}

// writeAll starts tasks until they or the tokens run out.
func writeAll(t *testing.T, source Source, j *journal.Journal, options Options, tasks ...Task) (drafts []Draft) {
	t.Helper()
	options.Prompts = testPrompts
	w := NewWriter(source, j, options)
	var jobs []*Job
	for _, task := range tasks {
		job, err := w.Start(t.Context(), task)
		if errors.Is(err, ErrBudget) {
			break
		}
		if err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, job)
	}
	for _, job := range jobs {
		draft, err := job.Wait()
		if err != nil {
			t.Fatal(err)
		}
		drafts = append(drafts, draft)
	}
	return drafts
}

func TestRepairsAreBoundedAndCarryTheCause(t *testing.T) {
	halfProgram := Reply{Text: "```python\ndef good():\n    x = 1", CutOff: true}
	for _, c := range []struct {
		replies   []Reply
		status    journal.Status
		repairs   int
		lastAsked string
	}{
		{[]Reply{program("good")}, journal.OK, 0, "write"},
		{[]Reply{program("bad"), program("good")}, journal.OK, 1, "it divides by zero"},
		{[]Reply{program("bad"), program("bad"), program("bad")}, "runtime_error", 2, "it divides by zero"},
		{[]Reply{program("bad"), {Failure: "status 500"}}, "runtime_error", 0, "it divides by zero"},
		{[]Reply{{}, {Text: "No."}, {Text: "No."}}, journal.NoCode, 2, "held no code"},
		{[]Reply{halfProgram, halfProgram, {CutOff: true}}, journal.CutOff, 2, "cut off"},
		{[]Reply{{Text: halfProgram.Text + "\n\n# Example usage:\nx = [1,", CutOff: true}}, journal.OK, 0, "write"},
		{[]Reply{{Failure: "status 500"}}, journal.NoReply, 0, "write"},
	} {
		source := scripted(c.replies...)
		draft := writeAll(t, source, newJournal(t), Options{Repairs: 2}, testTask("t", "write"))[0]
		last := source.asked[len(source.asked)-1].Messages
		if draft.Status != c.status || draft.Repairs != c.repairs || len(source.asked) != len(c.replies) ||
			len(last) > 3 || !strings.Contains(last[len(last)-1].Content, c.lastAsked) {
			t.Errorf("%+v\ngave %+v\nafter %+v", c.replies, draft, last)
		}
	}
}

func TestReflectionFeedsThePrompt(t *testing.T) {
	source := scripted(Reply{Text: "<think>hm</think>Look\nahead."}, program("good"))
	task, data := testTask("t", ""), &struct{ Hint string }{}
	task.Data, task.Reflection = data, &Reflection{Template: "test", Answer: &data.Hint}
	writeAll(t, source, newJournal(t), Options{}, task)
	if got := source.asked[1].Messages[0].Content; got != "{Look ahead.}" {
		t.Errorf("the prompt was %q", got)
	}
}

// talkative answers after a random delay, at a length that depends on the request alone, and keeps to MaxTokens.
func talkative(tokensPerByte float64) *model {
	return &model{answer: func(request Request) Reply {
		time.Sleep(rand.N(time.Millisecond))
		random := rng.New(rng.Hash(request.ID))
		reply, length := program([]string{"good", "bad"}[random.IntN(2)]), 100+random.IntN(1500)
		if length > request.MaxTokens {
			reply, length = Reply{CutOff: true}, request.MaxTokens
		}
		reply.Usage = journal.Usage{Prompt: 20 + int(tokensPerByte*float64(promptSize(request.Messages))), Reply: length}
		return reply
	}}
}

func manyTasks(count int) (tasks []Task) {
	for i := range count {
		tasks = append(tasks, testTask(fmt.Sprint("t", i), strings.Repeat("x", 1500+700*(i%4))))
	}
	return tasks
}

func TestBudgetHoldsAndIsUsedWhateverTheOrderOfReplies(t *testing.T) {
	for _, tokensPerByte := range []float64{0.27, 1} {
		for _, tokens := range []int{5000, 10_000, 200_000} {
			options, j := Options{Tokens: tokens, Repairs: 2}, newJournal(t)
			drafts := writeAll(t, talkative(tokensPerByte), j, options, manyTasks(200)...)
			log, err := journal.Read(j.Dir())
			if err != nil {
				t.Fatal(err)
			}
			if spent := log.Usage().Total(); spent > tokens || spent < tokens-int(4200*tokensPerByte)-1700 {
				t.Errorf("spent %d of %d tokens", spent, tokens)
			}
			if again := writeAll(t, talkative(tokensPerByte), newJournal(t), options, manyTasks(200)...); !slices.Equal(drafts, again) {
				t.Errorf("two runs with %d tokens differ", tokens)
			}
		}
	}
}

func TestRequestsOverlap(t *testing.T) {
	var waiting sync.WaitGroup
	waiting.Add(4)
	source := &model{answer: func(Request) Reply {
		waiting.Done()
		waiting.Wait()
		return program("good")
	}}
	if drafts := writeAll(t, source, newJournal(t), Options{Parallel: 4}, manyTasks(4)...); len(drafts) != 4 || !drafts[3].Usage.Estimated {
		t.Errorf("got %+v", drafts)
	}
}

func TestResumeAndReplayAskNothingAgain(t *testing.T) {
	options, j := Options{Tokens: 30_000, Repairs: 1}, newJournal(t)
	drafts := writeAll(t, talkative(0.3), j, options, manyTasks(40)...)
	if again := writeAll(t, scripted(), j, options, manyTasks(40)...); !slices.Equal(drafts, again) {
		t.Error("the resumed run differs")
	}
	replay, err := NewReplay(j.Dir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if again := writeAll(t, replay, newJournal(t), options, manyTasks(40)...); !slices.Equal(drafts, again) {
		t.Error("the replayed run differs")
	}
	if draft := writeAll(t, replay, newJournal(t), options, testTask("new", "x"))[0]; !strings.Contains(draft.Failure, "no reply to new") {
		t.Errorf("an unrecorded request gave %+v", draft)
	}
}

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
		t.Error(err)
	}
}

func TestFolderExchange(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "exchange")
	folder := NewFolder(dir, func(string) {
		if prompt, _ := os.ReadFile(filepath.Join(dir, "t.prompt.md")); !strings.Contains(string(prompt), "write this") {
			t.Errorf("the prompt file holds %q", prompt)
		}
		writeFile(t, dir, "model.txt", "\uFEFFa chat window\r\n")
		writeFile(t, dir, "t.reply.md.txt", strings.ReplaceAll(program("good").Text, "\n", "\r\n"))
	})
	draft := writeAll(t, folder, newJournal(t), Options{}, testTask("t", "write this"))[0]
	if draft.Source != "def good():\n    pass\n" || draft.Origin != "a chat window" {
		t.Errorf("got %+v", draft)
	}
	if _, err := folder.Ask(t.Context(), Request{ID: "t"}); err == nil || !strings.Contains(err.Error(), "another run's prompt") {
		t.Errorf("a stale reply was taken: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := NewFolder(dir, func(string) { cancel() }).Ask(ctx, question("hi")); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted wait gave %v", err)
	}
}

func TestUsersPrompts(t *testing.T) {
	dir := t.TempDir()
	if err := WritePrompts(dir); err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir, "repair.tmpl", "\uFEFFMend\r\n{{.Failure}}\r\n")
	if prompts, err := ReadPrompts(dir); err != nil || prompts["repair"] != "Mend\n{{.Failure}}\n" || len(prompts) != len(StandardPrompts()) {
		t.Errorf("got %q, %v", prompts, err)
	}
	for _, c := range []struct{ file, text, want string }{{"repair.tmpl", "\n{{.Failure", "repair:2"}, {"repiar.tmpl", "", "replaces no prompt"}} {
		writeFile(t, dir, c.file, c.text)
		if _, err := ReadPrompts(dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.file, err)
		}
	}
}

// A later geak words its prompts otherwise, and its checker may take what this one refused, or the reverse.
func TestRecordedWorkOutlivesNewPromptsAndChecks(t *testing.T) {
	j, options := newJournal(t), Options{Tokens: 3000, Repairs: 2, Parallel: 1}
	first := writeAll(t, scripted(program("bad"), program("good"), program("fine")), j, options, testTask("a", "write"), testTask("b", "write"))
	if err := j.Add(journal.Record{Candidate: &journal.Candidate{ID: "b", Status: journal.OK, Source: first[1].Source, Origin: first[1].Origin, Description: "Idea."}}); err != nil {
		t.Fatal(err)
	}
	wordy := strings.Repeat("write ", 5000)
	lenient, strict := testTask("a", wordy), testTask("b", wordy)
	lenient.Check = nil
	strict.Check = func(context.Context, string) error { return &Fault{Status: journal.Rejected} }
	if again := writeAll(t, scripted(), j, options, lenient, strict, testTask("c", wordy)); !slices.Equal(again, first) {
		t.Errorf("the drafts %+v became %+v", first, again)
	}
}
