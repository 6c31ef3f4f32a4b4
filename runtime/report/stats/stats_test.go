package stats

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-10*max(math.Abs(a), math.Abs(b)) }

func againstZero(t *testing.T, differences []float64) SignedRank {
	t.Helper()
	test, err := Wilcoxon(differences, make([]float64, len(differences)))
	if err != nil {
		t.Fatal(err)
	}
	return test
}

func TestWilcoxonOnWorkedCases(t *testing.T) {
	cases := []struct {
		name         string
		differences  []float64
		statistic, p float64
		exact        bool
	}{
		{"all of one sign", []float64{1, 2, 3, 4, 5, 6}, 0, 2.0 / 64, true},
		{"Darwin's maize", []float64{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}, 24, 1352.0 / 32768, true},
		// Ranks 1.5, 1.5, 3, 4: three of 16 patterns have a negative sum of at most 1.5.
		{"a tie and a zero", []float64{0, 1, -1, 2, 3}, 1.5, 6.0 / 16, true},
		// All 16 ranks are 8.5, so z = (12 - 8) / 2 = 2.
		{"many ties", []float64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1}, 34, 0.04550026389635842, false},
		{"no difference", make([]float64, 60), 0, 1, true},
		{"no pairs", nil, 0, 1, true},
	}
	for _, c := range cases {
		got := againstZero(t, c.differences)
		if got.Statistic != c.statistic || !near(got.P, c.p) || got.Exact != c.exact {
			t.Errorf("%s: got %+v, want statistic %v, p %v, exact %v", c.name, got, c.statistic, c.p, c.exact)
		}
	}
}

func TestWilcoxonCountsPairsAndTellsTheDirection(t *testing.T) {
	inf := math.Inf(1)
	got, err := Wilcoxon([]float64{1, 2, 3, 4, inf, 9}, []float64{3, 5, inf, 4, inf, 8})
	if err != nil || got.Lower != 3 || got.Equal != 2 || got.Higher != 1 || got.PLess != 2.0/16 || got.PGreater != 15.0/16 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWilcoxonRefusesWhatItCannotRank(t *testing.T) {
	if _, err := Wilcoxon([]float64{1}, nil); err == nil {
		t.Error("unequal sizes passed")
	}
	if _, err := Wilcoxon([]float64{1}, []float64{math.NaN()}); err == nil {
		t.Error("NaN passed")
	}
}

const scipyWilcoxon = `
import json, sys
from scipy.stats import wilcoxon
def row(d: list[float]) -> list[float]:
    both = wilcoxon(d)
    return [both.statistic, both.pvalue, *(wilcoxon(d, alternative=side).pvalue for side in ("less", "greater"))]
json.dump([row(d) for d in json.load(sys.stdin)], sys.stdout)
`

func TestWilcoxonAgreesWithSciPy(t *testing.T) {
	python := os.Getenv("GEAK_PYTHON")
	if python == "" {
		t.Skip("GEAK_PYTHON does not name a Python with SciPy")
	}
	random := rand.New(rand.NewPCG(1, 2))
	var samples [][]float64
	for _, n := range []int{2, 5, 9, 13, 14, 30, 50, 51, 400} {
		plain, tied, zero := make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range n {
			plain[i] = random.NormFloat64() + 0.3
			tied[i] = math.Round(2 * plain[i])
			zero[i] = plain[i]
		}
		tied[0], zero[0] = 1, 0
		samples = append(samples, plain, tied, zero)
	}
	input, _ := json.Marshal(samples)
	command := exec.Command(python, "-c", scipyWilcoxon)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want [][4]float64
	if err := json.Unmarshal(output, &want); err != nil {
		t.Fatal(err)
	}
	for i, sample := range samples {
		got := againstZero(t, sample)
		for k, value := range []float64{got.Statistic, got.P, got.PLess, got.PGreater} {
			if !near(value, want[i][k]) {
				t.Errorf("sample %d of %d pairs: got %+v, SciPy gives %v", i, len(sample), got, want[i])
			}
		}
	}
}

func TestHolm(t *testing.T) {
	got := Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.6, 0.7})
	for i, want := range []float64{0.05, 0.12, 0.12, 0.03, 1, 1} {
		if !near(got[i], want) {
			t.Errorf("adjusted p-value %d is %v, want %v", i, got[i], want)
		}
	}
}

func TestMeanAndStdDev(t *testing.T) {
	values := []float64{2, 4, 4, 4, 5, 5, 7, 9}
	if Mean(values) != 5 || !near(StdDev(values), math.Sqrt(32.0/7)) || !math.IsNaN(StdDev(values[:1])) {
		t.Errorf("mean %v, deviation %v", Mean(values), StdDev(values))
	}
}
