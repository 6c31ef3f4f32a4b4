package rng

import (
	"math"

	"geak/interp/kernel"
)

//go:generate go run ziggurat_gen.go

// Exp draws from the exponential distribution with mean 1.
func (s *Stream) Exp() float64 { return 0 - kernel.Log(1-s.Float64()) }

// Normal draws from the standard normal distribution, by Marsaglia and Tsang's ziggurat.
func (s *Stream) Normal() float64 {
	x, layer, inside := pickPoint(s.Uint64())
	if inside {
		return x
	}
	return s.normalAtEdge(x, layer)
}

// Normals fills dst with the values that as many calls of [Stream.Normal] would give, faster.
func (s *Stream) Normals(dst []float64) {
	local := *s // stays in a register
	for i := range dst {
		x, layer, inside := pickPoint(local.Uint64())
		if !inside {
			*s = local
			x = s.normalAtEdge(x, layer)
			local = *s
		}
		dst[i] = x
	}
	*s = local
}

// pickPoint turns random bits into a layer and a point along it, and reports whether the point
// lies under the density for certain, as 98.5% do.
func pickPoint(random uint64) (x float64, layer int, inside bool) {
	layer = int(random & (layers - 1))
	x = float64(float64(int64(random)>>11) * 0x1p-52 * layerEdge[layer])
	return x, layer, math.Abs(x) < layerEdge[layer+1]
}

func (s *Stream) normalAtEdge(x float64, layer int) float64 {
	if layer == 0 {
		return math.Copysign(s.normalTail(), x)
	}
	low, high := layerHeight[layer], layerHeight[layer+1]
	if low+float64(s.Float64()*(high-low)) < kernel.Exp(-0.5*x*x) {
		return x
	}
	return s.Normal()
}

func (s *Stream) normalTail() float64 {
	start := layerEdge[1]
	for {
		if x := s.Exp() / start; 2*s.Exp() > x*x {
			return start + x
		}
	}
}
