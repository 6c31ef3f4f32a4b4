package kernel

// Submatrix is what GatherRows would give, for at least one index, with no copy made.
type Submatrix struct {
	Data, Starts, Indices []Word
	Width                 int // of a row of Data; the indices are Within it

	rows [4]*Word
}

// SumRows sets each of dst to SumF of a row. It needs room for one.
func (m *Submatrix) SumRows(dst, room []Word) {
	m.reduce(dst, room, SumF, func(out *[4]float64, rows *[4]*Word) bool {
		*out = pairwiseFour(0, len(m.Indices), func(lo, hi int) (sums [4]float64) {
			sumGatheredAVX2(&sums, rows[0], rows[1], rows[2], rows[3], &m.Indices[lo], hi-lo)
			return sums
		})
		return true
	})
}

// MinRows is SumRows for MinF.
func (m *Submatrix) MinRows(dst, room []Word) {
	m.reduce(dst, room, MinF, func(out *[4]float64, rows *[4]*Word) bool {
		return rowsMinGatheredAVX2(out, rows[0], rows[1], rows[2], rows[3], &m.Indices[0], len(m.Indices)) == 0
	})
}

// MaxRows is SumRows for MaxF.
func (m *Submatrix) MaxRows(dst, room []Word) {
	m.reduce(dst, room, MaxF, func(out *[4]float64, rows *[4]*Word) bool {
		return rowsMaxGatheredAVX2(out, rows[0], rows[1], rows[2], rows[3], &m.Indices[0], len(m.Indices)) == 0
	})
}

func (m *Submatrix) row(i int) []Word { return m.Data[m.Starts[i]:][:m.Width] }

// reduce takes four rows at a time where four says that it did, else one. The last four overlap those before.
func (m *Submatrix) reduce(dst, room []Word, one func([]Word) float64, four func(out *[4]float64, rows *[4]*Word) bool) {
	for next := 0; next < len(dst); next += 4 {
		if i := min(next, len(dst)-4); useAVX2 && i >= 0 {
			m.rows = [4]*Word{&m.row(i)[0], &m.row(i + 1)[0], &m.row(i + 2)[0], &m.row(i + 3)[0]}
			if four((*[4]float64)(Floats(dst[i:])), &m.rows) {
				continue
			}
			next = i
		}
		for k := next; k < min(next+4, len(dst)); k++ {
			Gather(room, m.row(k), m.Indices)
			dst[k] = bitsOf(one(room))
		}
	}
}
