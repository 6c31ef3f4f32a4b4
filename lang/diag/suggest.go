package diag

import "strings"

// longestName bounds the quadratic work of comparing two names.
const longestName = 64

// Suggest gives the known name that name most likely misspells, or "" if none is close.
// The order of known does not matter.
func Suggest(name string, known []string) string {
	if len(name) > longestName {
		return ""
	}
	best, least := "", (len(name)+1)/3+1
	for _, candidate := range known {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > least {
			continue
		}
		d := editDistance(strings.ToLower(name), strings.ToLower(candidate))
		if d < least || d == least && candidate < best {
			best, least = candidate, d
		}
	}
	return best
}

// DidYouMean words the result of Suggest as a mend; "" if no name is close.
func DidYouMean(name string, known []string) string {
	if best := Suggest(name, known); best != "" {
		return "did you mean " + best + "?"
	}
	return ""
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := old[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
