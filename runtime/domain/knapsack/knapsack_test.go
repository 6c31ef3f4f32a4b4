package knapsack_test

import (
	"slices"
	"strings"
	"testing"

	_ "geak/runtime/domain"
	"geak/runtime/problem"
	"geak/runtime/problem/files"
)

const (
	withHeader = "3 2 17\n10 7 4\n1 2 3\n4 5 6\n3 9\n"
	withFooter = "2 3\n10 7 4\n3 9\n1 2 3\n4 5 6\n\n17\n"
	named      = " A collection.\n 2 3 // an example\n 1 1 1\n +++++\n problem SMALL.DAT\n +++++\n" + withFooter
)

var asked = files.Options{Kinds: []string{"mkp"}}

func numbers(inst problem.Instance) (all []float64) {
	for _, name := range []string{"prize", "weight", "capacity"} {
		field, _ := inst.(problem.Data).Field(name)
		all = append(all, field.Floats...)
	}
	best, _ := inst.BestKnown()
	return append(all, best)
}

func TestLayouts(t *testing.T) {
	for _, text := range []string{
		withHeader, withFooter, named, "2\n" + withHeader + withHeader, "Three items\n\n" + withHeader, named + "+++++\nProblem B\n" + withFooter,
		strings.NewReplacer(" ", ",", "\n", "\r\n").Replace(withHeader), "1\n3 2 17\n10 7\n4 1 2 3 4\n5 6 3 9",
	} {
		file, err := asked.Parse("a.txt", text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := numbers(file.Instances[len(file.Instances)-1]); !slices.Equal(got, []float64{10, 7, 4, 1, 4, 2, 5, 3, 6, 3, 9, 17}) {
			t.Errorf("%q holds %v", text, got)
		}
	}
}

func TestORLibraryFilesAreKnownByName(t *testing.T) {
	if file, err := files.Parse("data/mknap2.txt", named); err != nil || file.Instances[0].Name() != "SMALL" {
		t.Error(file, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		withHeader + "1\n":                         "these 15 numbers",
		"3\n" + withHeader + withHeader:            "after a count",
		"1e12 1e12 0\n1 1 1\n":                     "these 6 numbers",
		strings.Replace(withHeader, "5", "-5", 1):  "at least 0",
		strings.Replace(withHeader, "5", "one", 1): "line 4",
		"1 1\nproblem EMPTY\n":                     "these 0 numbers",
	} {
		if _, err := asked.Parse("a.txt", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
