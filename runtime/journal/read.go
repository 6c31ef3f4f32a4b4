package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Log is what a journal held when it was read. Each list is in the order of writing.
type Log struct {
	Header     Header
	Exchanges  []*Exchange
	Candidates []*Candidate
	Scores     []*Score
	Instances  []*Instance
	Steps      []*Step
	Notes      []*Note
	End        *End // nil while the run is unfinished
}

// Read returns the records of the run in dir. The run may still be going.
func Read(dir string) (*Log, error) {
	records, _, err := load(dir)
	if err != nil {
		return nil, err
	}
	log := &Log{Header: *records[0].Header}
	for _, r := range records[1:] {
		log.add(r)
	}
	return log, nil
}

func (l *Log) add(r Record) {
	switch {
	case r.Exchange != nil:
		l.Exchanges = append(l.Exchanges, r.Exchange)
	case r.Candidate != nil:
		l.Candidates = append(l.Candidates, r.Candidate)
	case r.Score != nil:
		l.Scores = append(l.Scores, r.Score)
	case r.Instance != nil:
		l.Instances = append(l.Instances, r.Instance)
	case r.Step != nil:
		l.Steps = append(l.Steps, r.Step)
	case r.Note != nil:
		l.Notes = append(l.Notes, r.Note)
	case r.End != nil:
		l.End = r.End
	}
}

// Usage adds up the tokens of all exchanges.
func (l *Log) Usage() Usage {
	var sum Usage
	for _, e := range l.Exchanges {
		sum = sum.Plus(e.Usage)
	}
	return sum
}

// load returns the whole records of a journal, of which the first is its header, and their length in bytes.
func load(dir string) ([]Record, int64, error) {
	path := filepath.Join(dir, fileName)
	file, err := os.Open(path)
	if isAbsent(err) {
		return nil, 0, notARun(dir)
	}
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = file.Close() }()
	records, size, err := decode(file)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", path, err)
	}
	return records, size, nil
}

// decode drops a last line that has no line end: a crash tore it, so nothing has used its record.
func decode(r io.Reader) (records []Record, size int64, err error) {
	lines := bufio.NewReaderSize(r, 1<<16)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, 0, err
		}
		var record Record
		if err := json.Unmarshal(line, &record); err != nil {
			return nil, 0, fmt.Errorf("line %d is damaged (%w); delete it to have its work done again", number, err)
		}
		if number == 1 && record.Header != nil && record.Header.Format != Format {
			return nil, 0, fmt.Errorf("the run has format %d, and this geak reads format %d", record.Header.Format, Format)
		}
		records = append(records, record)
		size += int64(len(line))
	}
	if len(records) == 0 || records[0].Header == nil {
		return nil, 0, errors.New("the first line is not a run's header")
	}
	return records, size, nil
}
