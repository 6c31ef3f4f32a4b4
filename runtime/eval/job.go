package eval

import (
	"context"
	"encoding/json"
	"fmt"

	"geak/runtime/problem"
)

// Job is a kind of work with its programs, as source, and its settings. It travels to other
// machines as JSON, so all that Run reads is in exported fields. Many tasks may share one Job,
// and Run must not change it.
type Job interface {
	// Kind names the job's type on the wire.
	Kind() string
	// Run does the work, and returns soon after ctx ends. An empty Status means OK.
	Run(ctx context.Context, w *Worker, inst problem.Instance, seed uint64) Result
}

var jobDecoders = map[string]func(data []byte) (Job, error){}

// Register lets workers on other machines run jobs of type *J. Call it from an init function:
//
//	func init() { eval.Register[Walk]() }
func Register[J any, P interface {
	*J
	Job
}]() {
	jobDecoders[P(new(J)).Kind()] = func(data []byte) (Job, error) {
		job := P(new(J))
		return job, json.Unmarshal(data, job)
	}
}

// DecodeJob rebuilds a job of a registered kind from its JSON.
func DecodeJob(kind string, data []byte) (Job, error) {
	decode, ok := jobDecoders[kind]
	if !ok {
		return nil, fmt.Errorf("unknown kind of job %.40q", kind)
	}
	return decode(data)
}
