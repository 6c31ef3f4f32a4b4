package cluster_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"geak/runtime/eval"
	"geak/runtime/eval/cluster"
	"geak/runtime/eval/cluster/natstest"
)

func start(t *testing.T) (*natstest.Server, cluster.Options) {
	t.Parallel()
	server := natstest.Start(t)
	return server, cluster.Options{URL: server.URL()}
}

func watch(t *testing.T, url, subject string, see func(*nats.Conn, *nats.Msg)) {
	conn, err := nats.Connect(url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	if _, err := conn.Subscribe(subject, func(msg *nats.Msg) { see(conn, msg) }); err != nil || conn.Flush() != nil {
		t.Fatal("cannot subscribe")
	}
}

func TestResultsEqualLocalOnesAndInstancesTravelOnce(t *testing.T) {
	_, opts := start(t)
	var uploads atomic.Int64
	watch(t, opts.URL, "$O.GEAK_OBJECTS.M.>", func(*nats.Conn, *nats.Msg) { uploads.Add(1) })
	serve(t, opts, 2)
	serve(t, opts, 1)
	c := connect(t, opts)
	assertAsLocal(t, c, tasksOf(t, &shuffle{}, 2500), nil)
	var calls sync.WaitGroup
	for _, c := range []*cluster.Coordinator{c, c, connect(t, opts)} {
		calls.Go(func() { assertAsLocal(t, c, tasksOf(t, &shuffle{}, 50), nil) })
	}
	calls.Wait()
	if uploads.Load() != 6 {
		t.Errorf("six instances took %d uploads", uploads.Load())
	}
	assertAsLocal(t, c, tasksOf(t, &shuffle{Output: strings.Repeat("above the server's limit ", 60_000)}, 2), nil)
}

func TestAWorkerIsKilledMidTask(t *testing.T) {
	_, opts := start(t)
	go func() {
		killWorkerMidTask(t, opts.URL)
		serve(t, opts, 1)
	}()
	assertAsLocal(t, connect(t, opts), tasksOf(t, &shuffle{}, 10), nil)
}

func TestATaskThatOutlastsTheServersPatienceRunsOnce(t *testing.T) {
	_, opts := start(t)
	var results atomic.Int64
	watch(t, opts.URL, "geak.result.>", func(*nats.Conn, *nats.Msg) { results.Add(1) })
	stop := serve(t, opts, 2)
	var redelivered atomic.Bool
	watch(t, opts.URL, "$JS.ACK.GEAK_TASKS.*.2.>", func(*nats.Conn, *nats.Msg) { redelivered.Store(true) })
	if _, err := eval.All(deadline(t), connect(t, opts), tasksOf(t, &shuffle{Pause: 7 * time.Second}, 1)); err != nil {
		t.Fatal(err)
	}
	if stop(); redelivered.Load() || results.Load() != 1 {
		t.Errorf("it was redelivered, or gave %d results", results.Load())
	}
}

func TestAWorkerOfAnotherVersionIsRefusedAndOneJoinsLate(t *testing.T) {
	_, opts := start(t)
	var workerTold, coordinatorTold atomic.Bool
	stopOld := serve(t, cluster.Options{URL: opts.URL, Version: "0.0.1", Notice: onNotice("refused by", func() { workerTold.Store(true) })}, 1)
	refusing := onNotice("it is geak 0.0.1", func() { coordinatorTold.Store(true) })
	waiting := onNotice("waiting for a worker", func() { serve(t, opts, 1) })
	c := connect(t, cluster.Options{URL: opts.URL, Notice: func(message string) {
		refusing(message)
		waiting(message)
	}})
	assertAsLocal(t, c, tasksOf(t, &shuffle{}, 10), nil)
	if n := stopOld(); n != 0 || !workerTold.Load() || !coordinatorTold.Load() {
		t.Errorf("the other version ran %d tasks; told: %v, %v", n, workerTold.Load(), coordinatorTold.Load())
	}
}

func TestTheServerRestarts(t *testing.T) {
	t.Parallel()
	for name, keepStore := range map[string]bool{"with its store": true, "with an empty store": false} {
		t.Run(name, func(t *testing.T) {
			server, opts := start(t)
			serve(t, opts, 2)
			assertAsLocal(t, connect(t, opts), tasksOf(t, &shuffle{Pause: 20 * time.Millisecond}, 40), func(i int) {
				if i == 5 {
					server.Restart(keepStore)
				}
			})
		})
	}
}

func TestCancellingStopsWorkersAndKeepsWhatTheyFound(t *testing.T) {
	_, opts := start(t)
	serve(t, opts, 1)
	c := connect(t, opts)
	ctx, cancel := context.WithCancel(deadline(t))
	watch(t, opts.URL, "$JS.ACK.GEAK_TASKS.>", func(*nats.Conn, *nats.Msg) { cancel() }) // the first sign of progress
	var got []eval.Result
	err := c.Evaluate(ctx, tasksOf(t, &shuffle{Pause: time.Hour}, 50), func(_ int, r eval.Result) { got = append(got, r) })
	if !errors.Is(err, context.Canceled) || len(got) != 1 || !got[0].Interrupted || got[0].Cost == 0 {
		t.Errorf("got %d results and %v", len(got), err)
	}
	assertAsLocal(t, c, tasksOf(t, &shuffle{}, 3), nil)
}

func TestAPanicFailsTheCallAndSparesTheWorker(t *testing.T) {
	_, opts := start(t)
	serve(t, opts, 1)
	c := connect(t, opts)
	if _, err := eval.All(deadline(t), c, tasksOf(t, &shuffle{Panic: true}, 1)); err == nil || !strings.Contains(err.Error(), "as asked") {
		t.Errorf("got %v", err)
	}
	assertAsLocal(t, c, tasksOf(t, &shuffle{}, 3), nil)
}

func TestAWorkersWordIsNotTaken(t *testing.T) {
	_, opts := start(t)
	tasks := tasksOf(t, &shuffle{}, 2)
	honest, _ := eval.NewPool(1).Run(t.Context(), tasks[0])
	tour, _ := json.Marshal(honest.Solution)
	watch(t, opts.URL, "geak.task.>", func(conn *nats.Conn, msg *nats.Msg) {
		var task struct {
			Coordinator, Call string
			Index             int
		}
		_ = json.Unmarshal(msg.Data, &task)
		_ = conn.Publish("geak.result."+task.Coordinator, fmt.Appendf(nil,
			`{"call": %q, "index": %d, "result": {"inline": {"status": "ok", "cost": 1, "solution": %s}}}`,
			task.Call, task.Index, []string{string(tour), "[0, 0]"}[task.Index]))
	})
	results, err := eval.All(deadline(t), connect(t, opts), tasks)
	if err != nil || results[0].Cost != honest.Cost || results[1].Status != eval.InvalidResult {
		t.Errorf("got %+v, %v", results, err)
	}
}

// BenchmarkMessages times tasks that do next to nothing: the cost of a task's journey, with the
// coordinator, the server and the worker all on this machine.
func BenchmarkMessages(b *testing.B) {
	opts := cluster.Options{URL: natstest.Start(b).URL()}
	serve(b, opts, 4)
	c, tasks := connect(b, opts), tasksOf(b, &shuffle{}, b.N)
	b.ResetTimer()
	if _, err := eval.All(b.Context(), c, tasks); err != nil {
		b.Fatal(err)
	}
}
