"""Anneals a problem's evaluate under Numba. Lines of input and output are JSON: see anneal.go."""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators

import json
import math
import sys
import time
from types import FunctionType
from typing import Any

import numpy as np
from numba import njit

STAGES = 200

# A solution is a table with a row for each list, or with one row, and the lengths of the rows. Each move changes
# rows a and b in place, and changes them back if it is called again with undo set.


@njit(inline="always")
def shift(row, i, j):
    moved = row[i]
    for k in range(i, j):
        row[k] = row[k + 1]
    for k in range(i, j, -1):
        row[k] = row[k - 1]
    row[j] = moved


@njit(inline="always")
def within(row, move, i, j):
    """A swap, an insertion or a reversal. The same move from j to i undoes it."""
    if move == 0:
        row[i], row[j] = row[j], row[i]
    elif move == 1:
        shift(row, i, j)
    else:
        i, j = min(i, j), max(i, j)
        while i < j:
            row[i], row[j] = row[j], row[i]
            i, j = i + 1, j - 1


@njit(inline="always")
def between(table, lengths, move, a, i, b, j):
    """A swap, an insertion or an exchange of tails. The same move from b, j to a, i undoes it."""
    if move == 0:
        table[a, i], table[b, j] = table[b, j], table[a, i]
    elif move == 1:
        shift(table[a], i, lengths[a] - 1)
        lengths[a] -= 1
        table[b, lengths[b]] = table[a, lengths[a]]
        shift(table[b], lengths[b], j)
        lengths[b] += 1
    else:
        tail_a, tail_b = lengths[a] - i, lengths[b] - j
        for k in range(max(tail_a, tail_b)):
            table[a, i + k], table[b, j + k] = table[b, j + k], table[a, i + k]
        lengths[a], lengths[b] = i + tail_b, j + tail_a


@njit(inline="always")
def below(n):
    return int(np.random.random() * n)


@njit
def seed_numba(seed):
    np.random.seed(seed)


def annealer(kind: str, k: int, price: Any) -> Any:
    """A function that makes so many Metropolis steps, and gives the cost that it ends on and the lowest."""

    @njit(inline="always")
    def accepts(new, cost, temperature):
        return new <= cost or new < math.inf and np.random.random() < math.exp((cost - new) / temperature)

    def order(table, lengths, moves, temperature, steps):
        s = table[0]
        cost = best = price(s)
        for _ in range(steps):
            move, i, j = moves[below(len(moves))], below(len(s)), below(len(s))
            if i != j:
                within(s, move, i, j)
                new = price(s)
                if accepts(new, cost, temperature):
                    cost, best = new, min(best, new)
                else:
                    within(s, move, j, i)
        return cost, best

    def labels(table, lengths, moves, temperature, steps):
        s = table[0]
        cost = best = price(s)
        for _ in range(steps):
            i = j = below(len(s))
            old = s[i]
            if moves[below(len(moves))] == 0:
                j = below(len(s))
                s[i], other = s[j], s[j]
                s[j] = old
            else:
                s[i], other = (old + 1 + below(k - 1)) % k, old
            if s[i] != old:
                new = price(s)
                if accepts(new, cost, temperature):
                    cost, best = new, min(best, new)
                else:
                    s[j], s[i] = other, old
        return cost, best

    def lists(table, lengths, moves, temperature, steps):
        s = [table[a, : lengths[a]] for a in range(k)]
        cost = best = price(s)
        for _ in range(steps):
            move, a, b = moves[below(len(moves))], below(k), below(k)
            if move == 2 and below(2) == 0:
                b = a
            if lengths[a] == 0 or move == 0 and lengths[b] == 0:
                continue
            i, j = below(lengths[a]), below(lengths[b] + (a != b and move != 0))
            if a != b:
                between(table, lengths, move, a, i, b, j)
                s[a], s[b] = table[a, : lengths[a]], table[b, : lengths[b]]
            elif i != j:
                within(table[a], move, i, j)
            else:
                continue
            new = price(s)
            if accepts(new, cost, temperature):
                cost, best = new, min(best, new)
            elif a != b:
                between(table, lengths, move, b, j, a, i)
                s[a], s[b] = table[a, : lengths[a]], table[b, : lengths[b]]
            else:
                within(table[a], move, j, i)
        return cost, best

    return njit({"order": order, "lists": lists}.get(kind, labels), error_model="numpy")


class Problem:
    """A problem, compiled with its data as constants."""

    def __init__(self, request: dict[str, Any]) -> None:
        names: dict[str, Any] = {"np": np, "math": math}
        names.update({name: np.array(v) if isinstance(v, list) else v for name, v in request["fields"].items()})
        for name in request["floats"]:
            names[name] = names[name] * 1.0
        exec(request["source"].replace("dtype=int)", "dtype=np.int64)"), names)
        names.update({name: njit(f, error_model="numpy") for name, f in names.items() if isinstance(f, FunctionType)})
        evaluate, valid, sign = names["evaluate"], names.get("valid", njit(lambda s: True)), request["sign"]
        self.kind, self.n, self.k = request["kind"], request["n"], request["k"]
        self.run = annealer(self.kind, self.k, njit(lambda s: sign * float(evaluate(s)) if valid(s) else math.inf))

    def start(self, rows: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
        table = np.zeros((len(rows), self.n + (self.kind == "lists") * self.n), dtype=bool if self.kind == "subset" else int)
        for a, row in enumerate(rows):
            table[a, : len(row)] = row
        return table, np.array([len(row) for row in rows])

    def anneal(self, request: dict[str, Any]) -> dict[str, float]:
        """Cools geometrically, by the CPU time that has passed."""
        moves, hot, cold, seconds = np.array(request["moves"]), request["hot"], request["cold"], request["seconds"]
        self.run(*self.start(request["start"]), moves, 1.0, 1)  # compiles
        seed_numba(request["seed"])
        table, lengths = self.start(request["start"])
        best, total, steps, spent, began = math.inf, 0, 10, 0.0, time.process_time()
        while spent < 1:
            best = min(best, self.run(table, lengths, moves, hot * (cold / hot) ** spent, steps)[1])
            total, spent = total + steps, (time.process_time() - began) / seconds
            steps = min(2 * steps, int(total / spent / STAGES) + 1)
        return {"value": best, "best": total}


for line in sys.stdin:
    request = json.loads(line)
    if "source" in request:
        problem = Problem(request)
        print("{}", flush=True)
    else:
        print(json.dumps(problem.anneal(request)), flush=True)
