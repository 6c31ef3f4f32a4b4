package main

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"sync"

	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/generate"
	"geak/runtime/problem/load"
)

// instanceStore keeps the instances that were made from arrays and SPECs, and with them their matrices and
// references, since a search gives the same ones to every program. Files may change, so they are read each time.
type instanceStore struct {
	sync.Mutex
	kept  map[instanceContext]map[string][]problem.Instance // by the call's part
	bytes int
}

// instanceContext is all else that decides what a part gives.
type instanceContext struct {
	problem    *custom.Problem
	kinds      string
	seed       uint64 // of a SPEC
	referenced bool
}

// maxKeptBytes bounds the instances of a store, which starts afresh when it is full.
const maxKeptBytes = 128 << 20

func (s *instanceStore) load(parts [][]byte, opts load.Options, referenced bool) (instances []problem.Instance, err error) {
	if len(parts) == 0 {
		for _, arg := range opts.Default {
			parts = append(parts, []byte(arg))
		}
	}
	own, err := opts.Formats[len(opts.Formats)-1].(custom.Format).Own()
	if err != nil {
		return nil, err
	}
	context := instanceContext{problem: own, kinds: strings.Join(opts.Kinds, " "), referenced: referenced}
	for _, part := range parts {
		var made []problem.Instance
		switch context.seed = 0; {
		case bytes.HasPrefix(part, []byte{0}) && (opts.Distances != load.Auto || opts.Capacity != 0 || opts.Vehicles != 0 || opts.Matrix != ""):
			err = errors.New("distances, capacity, vehicles and matrix complete a file: give a dict with a distance_matrix or a capacity")
		case bytes.HasPrefix(part, []byte{0}):
			made, err = s.get(context, part, func() ([]problem.Instance, error) { return fromFields(part[1:], own, opts.Kinds) })
		case isSpec(string(part)):
			if !bytes.Contains(part, []byte{'@'}) {
				context.seed = opts.Seed
			}
			made, err = s.get(context, part, func() ([]problem.Instance, error) { return load.Instances([]string{string(part)}, opts) })
		default:
			made, err = load.Instances([]string{string(part)}, opts)
		}
		if err != nil {
			return nil, err
		}
		instances = append(instances, made...)
	}
	return instances, nil
}

func isSpec(arg string) bool {
	if generate.KindOf(arg) == "" || strings.Contains(arg, "#") {
		return false
	}
	_, err := os.Stat(arg)
	return err != nil
}

func (s *instanceStore) get(context instanceContext, part []byte, build func() ([]problem.Instance, error)) ([]problem.Instance, error) {
	s.Lock()
	instances, found := s.kept[context][string(part)]
	s.Unlock()
	if found {
		return instances, nil
	}
	instances, err := build()
	if err != nil || len(instances) == 0 {
		return nil, err
	}
	const overhead = 512
	size := 2*len(part) + overhead
	if part[0] != 0 {
		size = len(instances) * (2*len(instances[0].AppendContent(nil)) + overhead)
	}
	s.Lock()
	defer s.Unlock()
	if s.bytes += size; s.kept == nil || s.bytes > maxKeptBytes {
		s.kept, s.bytes = map[instanceContext]map[string][]problem.Instance{}, size
	}
	if s.kept[context] == nil {
		s.kept[context] = map[string][]problem.Instance{}
	}
	s.kept[context][string(part)] = instances
	return instances, nil
}
