package nas

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"geak/runtime/problem"
	"geak/runtime/problem/files"
)

// MaxBytes limits a table's file, after decompression. The published ones take under 3 MB.
const MaxBytes = 32 << 20

// dataSet is one table of a file. Its name is empty if the file can hold only one.
type dataSet struct {
	name  string
	table *Table
}

// Format is the load.Format of tables.
type Format struct{ Objective Objective }

// Claims implements load.Format. It leaves the CSV files of coordinates to the standard reader.
func (Format) Claims(path string) bool {
	if files.Ext(path) != ".csv" {
		return files.Ext(path) == ".bench"
	}
	head := strings.ToLower(files.Head(path))
	words := strings.FieldsFunc(head, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Contains(head, "~0|") || slices.Contains(words, "link") && slices.Contains(words, "ops")
}

// Read implements load.Format.
func (f Format) Read(path, fragment string) (instances []problem.Instance, err error) {
	tables, err := ReadFile(path, fragment, f.Objective)
	for _, t := range tables {
		instances = append(instances, t)
	}
	return instances, err
}

// ReadFile returns the data sets of a CSV table or a published .bench file, compressed or not.
// If name is not empty, it returns that data set alone.
func ReadFile(path, name string, objective Objective) ([]*Table, error) {
	content, err := files.ReadText(path, MaxBytes) // it changes nothing in a file that has no byte order mark
	if err != nil {
		return nil, err
	}
	return Parse([]byte(content), files.Stem(path), name, objective)
}

// Parse is ReadFile for a file's content, after decompression. Stem starts the names of the tables.
func Parse(data []byte, stem, name string, objective Objective) ([]*Table, error) {
	read := readCSV
	if bytes.HasPrefix(data, []byte{opProto}) {
		read = readBench
	}
	sets, err := read(data, objective)
	if err != nil {
		return nil, err
	}
	var tables []*Table
	var names []string
	for _, set := range sets {
		table, full := set.table.narrowed(), stem+"#"+set.name
		if set.name == "" {
			set.name, full = stem, stem
		}
		if names = append(names, set.name); name != "" && plain(name) != plain(set.name) {
			continue
		}
		table.SetName(full)
		if err := table.finish(); err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	if len(tables) == 0 {
		return nil, fmt.Errorf("there is no data set %q; the file has %s", name, strings.Join(names, ", "))
	}
	return tables, nil
}

// plain keeps letters and digits only, so that ImageNet16-120 is imagenet16_120.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

var errNoTable = errors.New("this is no NAS table: it needs a header with the columns cell, NAME_valid and NAME_test " +
	"(NAS-Bench-201), or link, ops, valid_perf and perf (NAS-Bench-Graph)")
