package eval

import (
	"context"
	"reflect"
	"time"
)

// Worker is what a job may reuse from earlier tasks. It runs one task at a time.
type Worker struct {
	scratch map[reflect.Type]any
	shared  *Cache[any, any]
}

// Scratch returns the worker's own T, such as a machine or buffers, and creates it at first use.
func Scratch[T any](w *Worker, create func() T) T {
	key := reflect.TypeFor[T]()
	if _, ok := w.scratch[key]; !ok {
		w.scratch[key] = create()
	}
	return w.scratch[key].(T)
}

// Cached returns the T that build gives for a key, such as a compiled program for its source.
// All workers of a pool share it, so it must never change. The least recently used are dropped.
func Cached[T any, K comparable](w *Worker, key K, build func() (T, error)) (T, error) {
	type typedKey struct{ key K } // a type for each T and K, so that keys cannot collide
	value, err := w.shared.Get(typedKey{key}, func() (any, error) { return build() })
	typed, _ := value.(T)
	return typed, err
}

// Stop is what a machine polls to learn that ctx has ended.
func Stop(ctx context.Context) func() bool {
	return func() bool { return ctx.Err() != nil }
}

func (w *Worker) run(ctx context.Context, task Task) Result {
	start := time.Now()
	result := task.Job.Run(ctx, w, task.Instance, task.Seed)
	if result.Status == "" {
		result.Status = OK
	}
	result = result.Validated(task.Instance)
	result.Seconds = time.Since(start).Seconds()
	result.Interrupted = ctx.Err() != nil
	return result
}
