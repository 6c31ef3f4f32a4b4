package load

import (
	_ "embed"
	"strconv"
	"strings"

	"geak/runtime/problem"
)

//go:embed best-known.tsv
var table string

// Fingerprint is the key of an instance in the table of best known costs, and in the content
// column of a best-known.csv: the start of its hash.
func Fingerprint(inst problem.Instance) string { return problem.HashOf(inst).String()[:16] }

type standard struct {
	name string
	cost float64
}

func lookUp(inst problem.Instance) (standard, bool) {
	_, rest, _ := strings.Cut(table, "\n"+Fingerprint(inst)+"\t")
	row, _, _ := strings.Cut(rest, "\n")
	fields := strings.Fields(row) // problem, name, cost
	if len(fields) != 3 {
		return standard{}, false
	}
	cost, err := strconv.ParseFloat(fields[2], 64)
	return standard{fields[1], cost}, err == nil
}

func setFromTable(inst problem.Instance) bool {
	s, found := lookUp(inst)
	if found {
		inst.SetBestKnown(s.cost)
	}
	return found
}

func isStandardName(inst problem.Instance) bool {
	return strings.Contains(table, "\t"+inst.Kind()+"\t"+inst.Name()+"\t")
}
