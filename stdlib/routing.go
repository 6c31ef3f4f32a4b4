package stdlib

// The gk module holds what routing heuristics need and NumPy lacks.
func routingBuiltins() []*Builtin {
	return []*Builtin{
		written("gk.nearest", "d, k", "for each node, the k others nearest to it, nearest first", `
apart = np.array(d, float)
np.fill_diagonal(apart, np.inf)
return np.argsort(apart, axis=1)[:, :max(0, min(k, len(apart) - 1))].copy()`),
		written("gk.tour_length", "d, tour", "the length of the closed tour", `
total = 0.0
for i in range(len(tour)):
    total += d[tour[i - 1], tour[i]]
return total`),
	}
}
