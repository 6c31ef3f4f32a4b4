package interp

import (
	"geak/interp/kernel"
	"geak/lang/ir"
	"geak/lang/types"
)

var productNatives = []builtin{
	{ir.ArrayMatmul, arrayMatmul},
}

func arrayMatmul(c *Call) {
	left, right := c.object(0), c.object(1)
	inner := right.dims[0]
	if left.dims[left.rank-1] != inner {
		c.Failf("shapes %s and %s cannot be multiplied as matrices", tupleText(left.shape()), tupleText(right.shape()))
	}
	a, b := c.flat(left), c.flat(right)
	floats := c.site.Result.Scalar().Kind == types.FloatKind
	if left.rank == 1 && right.rank == 1 {
		c.returnWord(c.dot(a, b, floats))
		return
	}
	var shape view
	rows, cols := 1, 1
	if left.rank == 2 {
		rows = left.dims[0]
		shape.addAxis(rows, 0)
	}
	if right.rank == 2 {
		cols = right.dims[1]
		shape.addAxis(cols, 0)
	}
	o := c.newArray(shape.shape()...)
	clear(o.data)
	for i := range rows {
		row, dst := a[i*inner:(i+1)*inner], o.data[i*cols:(i+1)*cols]
		if right.rank == 1 {
			dst[0] = c.dot(row, b, floats)
			continue
		}
		c.work(1 + inner*(lineFuel+cols/4))
		for k, factor := range row {
			addMultiple(dst, b[k*cols:(k+1)*cols], factor, floats)
		}
	}
	c.returnObject(o)
}

func (c *Call) dot(a, b []Word, floats bool) (sum Word) {
	c.work(lineFuel + len(a)/2)
	if floats {
		return floatWord(kernel.DotF(a, b))
	}
	for i, w := range a {
		sum += w * b[i]
	}
	return sum
}

func addMultiple(dst, row []Word, factor Word, floats bool) {
	if floats {
		kernel.AxpyF(dst, row, float(factor))
		return
	}
	for j, w := range row {
		dst[j] += factor * w
	}
}
