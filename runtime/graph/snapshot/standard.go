package snapshot

import (
	"fmt"
	"slices"
	"sync"

	"geak/runtime/program"
	"geak/schemas"
)

// standardNames are the schemas that a snapshot need only name. One for any other holds its schema.
func standardNames() []string { return []string{"optimization", "architecture", "blackbox"} }

// StandardSchemas are the embedded schemas. They must not be changed.
func StandardSchemas() (all []*Schema) {
	for _, name := range standardNames() {
		all = append(all, standardSchema(name))
	}
	return all
}

var parsedSchemas sync.Map // name to *Schema

// standardSchema returns an embedded schema, or nil.
func standardSchema(name string) *Schema {
	if !slices.Contains(standardNames(), name) {
		return nil
	}
	if schema, ok := parsedSchemas.Load(name); ok {
		return schema.(*Schema)
	}
	text, _ := schemas.FS.ReadFile(name + ".gk")
	s, err := Parse(string(text))
	if err != nil {
		panic("std:" + name + ": " + err.Error())
	}
	parsedSchemas.Store(name, s.Schema)
	return s.Schema
}

// isStandard reports whether a text is that of the embedded schema with this name.
func isStandard(name, text string) bool {
	embedded, err := schemas.FS.ReadFile(name + ".gk")
	return err == nil && string(embedded) == text && slices.Contains(standardNames(), name)
}

// Load parses a file, or the embedded document that std:NAME names. Its error shows each fault
// with its line.
func Load(name string) (*Snapshot, error) {
	source, err := program.Load(name)
	if err != nil {
		return nil, err
	}
	return Open(source)
}

// Open is Load for a text that has been read.
func Open(source *program.Source) (*Snapshot, error) {
	if source.Baseline != "" {
		return nil, fmt.Errorf("%s is a baseline, not a schema or a snapshot", source.Name)
	}
	s, err := Parse(source.Text)
	return s, source.Explain(err)
}
