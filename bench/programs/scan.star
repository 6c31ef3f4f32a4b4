def scan(d, tour):
    """The change in length by the best 2-opt move."""
    n = len(tour)
    best = 0.0
    for i in range(n - 1):
        a, b = tour[i], tour[i + 1]
        for j in range(i + 2, n):
            c, e = tour[j], tour[(j + 1) % n]
            delta = d[a][c] + d[b][e] - d[a][b] - d[c][e]
            if delta < best:
                best = delta
    return best
