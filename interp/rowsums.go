package interp

import "geak/interp/kernel"

// arrayRowSums gives, for each of some ascending nodes, the sum from left to right of its row of a matrix
// at those nodes: at all of them, or at the others. It gives an empty array for anything else.
func arrayRowSums(c *Call) {
	matrix, nodes := c.object(0), c.flat(c.object(1))
	n, width := len(nodes), matrix.dims[1]
	c.work(n)
	if n == 0 || matrix.steps[1] != 1 || !ascending(nodes) || max(nodes[0], nodes[n-1]) >= Word(min(matrix.dims[0], width)) {
		c.returnObject(c.newArray(0))
		return
	}
	o := c.newArray(n)
	floats, sums := kernel.Floats(matrix.data), kernel.Floats(o.data)
	for first := 0; first < n; first += 4 {
		c.work(n + 4*lineFuel)
		end := min(first+4, n)
		var rows [4][]float64
		for k := range rows {
			rows[k] = floats[matrix.offset+int(nodes[min(first+k, n-1)])*matrix.steps[0]:][:width]
		}
		var four [4]float64
		addColumns(&four, &rows, nodes[:first])
		for j, node := range nodes[first:end] {
			for k := range four {
				if k != j || c.site.Text == "all" {
					four[k] += rows[k][node]
				}
			}
		}
		addColumns(&four, &rows, nodes[end:])
		copy(sums[first:], four[:])
	}
	c.returnObject(o)
}

func addColumns(sums *[4]float64, rows *[4][]float64, columns []Word) {
	n := len(rows[0])
	a, b, c, d := rows[0], rows[1][:n], rows[2][:n], rows[3][:n]
	s, t, u, v := sums[0], sums[1], sums[2], sums[3]
	for _, j := range columns {
		s, t, u, v = s+a[j], t+b[j], u+c[j], v+d[j]
	}
	sums[0], sums[1], sums[2], sums[3] = s, t, u, v
}
