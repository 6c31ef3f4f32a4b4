package files

import "geak/runtime/problem"

// isQAP reports whether the numbers from the current line on are as many as a QAP has: n and
// two matrices. Some collections put the best known cost after n; a job shop of as many numbers
// has n there again.
func isQAP(s scanner) bool {
	alone := countWords(s.line) == 2
	n, ok := smallInteger(s.word())
	if !ok || n > problem.MaxFacilities {
		return false
	}
	left := s.countTokens()
	second, _ := smallInteger(s.word())
	return left == 2*n*n || alone && left == 2*n*n+1 && (second != n || !rowsHold(s, 2*n))
}

// rowsHold reports whether the next line has so many words.
func rowsHold(s scanner, words int) bool { return s.nextLine() && countWords(s.line) == words }

// parseQAP reads from the line of n.
func parseQAP(s *scanner) (problem.Instance, error) {
	hasCost := countWords(s.line) == 2
	n, err := s.int(s.word())
	if err != nil {
		return nil, err
	}
	if n < 1 || n > problem.MaxFacilities {
		return nil, s.errorf("a QAP has from 1 to %d facilities, not %d", problem.MaxFacilities, n)
	}
	if hasCost && s.countTokens() > 2*n*n {
		s.word()
	}
	var values []int64
	for word := s.token(); word != ""; word = s.token() {
		v, err := s.int(word)
		if err != nil {
			return nil, err
		}
		if len(values) == 2*n*n {
			return nil, s.errorf("numbers go on after the two %d × %d matrices of a QAP", n, n)
		}
		values = append(values, int64(v))
	}
	if len(values) < 2*n*n {
		return nil, s.errorf("the file ends after %d numbers, but the two %d × %d matrices of a QAP have %d", len(values), n, n, 2*n*n)
	}
	q := &problem.QAP{N: n, A: values[:n*n], B: values[n*n:]}
	if costBound(q) > 1<<53 {
		return nil, errorAt(0, "a cost could exceed the limit of 2^53: scale a matrix down")
	}
	return q, nil
}

func costBound(q *problem.QAP) float64 {
	var sumA, sumB, maxA, maxB float64
	for k := range q.A {
		a, b := float64(max(q.A[k], -q.A[k])), float64(max(q.B[k], -q.B[k]))
		sumA, sumB, maxA, maxB = sumA+a, sumB+b, max(maxA, a), max(maxB, b)
	}
	return min(sumA*maxB, sumB*maxA)
}
