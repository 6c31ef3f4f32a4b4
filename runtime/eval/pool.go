package eval

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
)

// cachedValues bounds a pool's cache: several generations of programs, or of snapshots' operators.
const cachedValues = 512

// Pool evaluates in this process. It holds no goroutine between calls, and needs no closing.
type Pool struct {
	idle chan *Worker
}

// NewPool runs up to jobs tasks at a time.
func NewPool(jobs int) *Pool {
	p := &Pool{idle: make(chan *Worker, max(1, jobs))}
	shared := NewCache[any, any](cachedValues)
	for range cap(p.idle) {
		p.idle <- &Worker{scratch: map[reflect.Type]any{}, shared: shared}
	}
	return p
}

// Run runs one task on the caller's goroutine, as soon as a worker is free. It reports false
// if ctx ended before that.
func (p *Pool) Run(ctx context.Context, task Task) (Result, bool) {
	select {
	case w := <-p.idle:
		defer func() { p.idle <- w }()
		if ctx.Err() == nil {
			return w.run(ctx, task), true
		}
	case <-ctx.Done():
	}
	return Result{}, false
}

// Evaluate implements Evaluator.
func (p *Pool) Evaluate(ctx context.Context, tasks []Task, each func(int, Result)) error {
	if len(tasks) == 1 || cap(p.idle) == 1 {
		return p.evaluateInTurn(ctx, tasks, each)
	}
	type outcome struct {
		index  int
		result Result
	}
	outcomes := make(chan outcome, min(len(tasks), 1024))
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(len(tasks), cap(p.idle)) {
		running.Go(func() {
			for i := int(next.Add(1) - 1); i < len(tasks) && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				if result, ran := p.Run(ctx, tasks[i]); ran {
					outcomes <- outcome{i, result}
				}
			}
		})
	}
	go func() {
		running.Wait()
		close(outcomes)
	}()
	order := NewSequencer(each)
	for o := range outcomes {
		order.Put(o.index, o.result)
	}
	order.Flush()
	return ctx.Err()
}

func (p *Pool) evaluateInTurn(ctx context.Context, tasks []Task, each func(int, Result)) error {
	for i, task := range tasks {
		result, ran := p.Run(ctx, task)
		if !ran {
			break
		}
		each(i, result)
	}
	return ctx.Err()
}
