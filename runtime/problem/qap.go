package problem

// KindQAP is the Kind of a QAP.
const KindQAP = "qap"

// QAP is a quadratic assignment instance. Its solution is an Order p, which costs
// Σ A[i][j]·B[p[i]][p[j]]. Either matrix may be asymmetric and have a diagonal.
type QAP struct {
	Info
	N    int
	A, B []int64 // N × N, row by row
}

// Kind is KindQAP.
func (q *QAP) Kind() string { return KindQAP }

// Size is the number of facilities.
func (q *QAP) Size() int { return q.N }

// Cost is the sum of flow times distance.
func (q *QAP) Cost(s Solution) (float64, error) {
	if err := CheckPermutation(s.Order, q.N, "location"); err != nil {
		return 0, err
	}
	var total int64
	for i, pi := range s.Order {
		a, b := q.A[i*q.N:][:q.N], q.B[pi*q.N:][:q.N]
		for j, pj := range s.Order {
			total += a[j] * b[pj]
		}
	}
	return float64(total), nil
}

// AppendContent implements Instance.
func (q *QAP) AppendContent(b []byte) []byte {
	return appendInts(appendInts(appendInt(b, q.N), q.A), q.B)
}

func decodeQAP(content []byte) (Instance, error) {
	r := &wireReader{rest: content}
	q := &QAP{N: r.int(), A: r.int64s(), B: r.int64s()}
	return r.finish(q, func() error {
		if q.N < 1 || q.N > MaxFacilities || len(q.A) != q.N*q.N || len(q.B) != len(q.A) {
			return errDamaged
		}
		return nil
	})
}
