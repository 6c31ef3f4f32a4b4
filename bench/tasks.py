"""Evaluators of the standard tasks under CPython with NumPy, in the manner of the tasks' sources.

Each takes a program, an instance's fields and the task's settings, and gives the cost. They share no code with
the tasks in gk, so that a fault in either shows. Requests and replies are described in tasks.go.
"""

import functools
import itertools
import random
import time
from collections.abc import Callable

import numpy as np

import peer
import tasks_routing

try:
    from numba import njit
except ImportError:
    def njit(function: Callable) -> Callable:
        return function


def bpp_online(priority: Callable, items: list[int], capacity: int, n: int) -> float:
    room = np.full(n, capacity)
    for item in items:
        fits = np.nonzero(room >= item)[0]
        room[fits[np.argmax(priority(item, room[fits]))]] -= item
    return int(np.count_nonzero(room != capacity))


def knapsack_greedy(select: Callable, weights: list[float], values: list[float], capacity: float, n: int) -> float:
    weight, value, total = np.array(weights), np.array(values), 0.0
    while len(weight) and weight.min() <= capacity:
        k = select(capacity, weight, value)
        if weight[k] > capacity:
            raise ValueError("the item does not fit")
        capacity, total = capacity - weight[k], total + value[k]
        weight, value = np.delete(weight, k), np.delete(value, k)
    return total


def capset_greedy(priority: Callable, n: int) -> float:
    vectors, powers = np.array(list(itertools.product(range(3), repeat=n))), 3 ** np.arange(n)[::-1]
    scores, cap = np.array([priority(tuple(vector), n) for vector in vectors], float), []
    while np.any(scores != -np.inf):
        cap.append(np.argmax(scores))
        scores[-(vectors[cap] + vectors[cap[-1]]) % 3 @ powers] = -np.inf
    return len(cap)


GROUPS = [(0, 0, 0), (0, 0, 1), (0, 0, 2), (0, 1, 2), (0, 2, 1), (1, 1, 1), (2, 2, 2)]
WEIGHTS = [3 - group.count(0) for group in GROUPS]


@functools.cache
def clashing_groups() -> set[tuple[int, ...]]:
    turns = [{group[k:] + group[:k] for k in range(3)} for group in GROUPS]
    return {
        kinds for kinds in itertools.product(range(7), repeat=3)
        for rows in itertools.product(*(turns[kind] for kind in kinds))
        if not any(sorted(place) in ([0, 0, 1], [0, 0, 2], [0, 1, 2]) for place in zip(*rows))
    }


def admissible_greedy(priority: Callable, n: int, w: int) -> float:
    clashing, taken = clashing_groups(), []
    left = [orbit for orbit in itertools.product(range(7), repeat=n // 3) if sum(WEIGHTS[kind] for kind in orbit) == w]
    scores = np.array([priority(sum((GROUPS[kind] for kind in orbit), ()), n, w) for orbit in left], float)
    while left:
        new = left[np.argmax(scores)]
        taken.append(new)
        kept = [
            k for k, orbit in enumerate(left)
            if not any(all(kinds in clashing for kinds in zip(other, new, orbit)) for other in [orbit, *taken])
        ]
        left, scores = [left[k] for k in kept], scores[kept]
    return sum(3 ** sum(0 < kind < 5 for kind in orbit) for orbit in taken)


@njit
def makespan(order: np.ndarray, times: np.ndarray) -> float:
    ends = np.zeros(times.shape[1])
    for job in order:
        end = -np.inf
        for k in range(len(ends)):
            end = ends[k] = max(end, ends[k]) + times[job, k]
    return ends.max()


@njit
def inserted(rest: np.ndarray, job: int, times: np.ndarray, order: np.ndarray, length: float) -> np.ndarray:
    """The best order with the job put among the rest, if that beats the order given."""
    for place in range(len(rest) + 1):
        trial = np.concatenate((rest[:place], np.array([job]), rest[place:]))
        trial_length = makespan(trial, times)
        if trial_length < length - 1e-12 * abs(length):
            order, length = trial, trial_length
    return order


@njit
def swapped(order: np.ndarray, i: int, times: np.ndarray) -> np.ndarray:
    length = makespan(order, times)
    for j in range(i + 1, len(order)):
        trial = order.copy()
        trial[i], trial[j] = trial[j], trial[i]
        trial_length = makespan(trial, times)
        if trial_length < length - 1e-12 * abs(length):
            order, length = trial, trial_length
    return order


def flowshop_gls(guide: Callable, times: list[list[int]], n: int, m: int, gls_iterations: float, **_: float) -> float:
    """Prices each move by a whole makespan, as EoH does, and under Numba if that is installed."""
    def reinserted(order: np.ndarray, jobs: list[int], t: np.ndarray) -> np.ndarray:
        for job in jobs:
            order = inserted(order[order != job], job, t, order, makespan(order, t))
        return order

    true, order, shortest = np.array(times, float), np.zeros(0, int), np.inf
    for job in np.argsort(-true.sum(axis=1), kind="stable"):
        order = inserted(order, job, true, order, 1e300)
    for iteration in range(1, int(gls_iterations) + 1):
        for i in range(n):
            order = swapped(order, i, true)
        order = reinserted(order, list(range(n)), true)
        if makespan(order, true) < shortest:
            best, shortest = order, makespan(order, true)
        altered, jobs = guide(order.tolist(), true.copy(), m, n)
        altered, jobs = np.array(altered, float), [range(n)[job] for job in jobs[:5]]
        if altered.shape != true.shape or len(jobs) < 2:
            raise ValueError("the result has the wrong shape")
        for job in jobs:
            order = swapped(order, order.tolist().index(job), altered)
        order = best if iteration % 50 == 0 else reinserted(order, jobs, altered)
    return shortest


def answer(request: dict) -> dict:
    random.seed(0)
    np.random.seed(0)
    tasks_routing.results.clear()
    evaluate, settings = (vars(tasks_routing) | globals())[request["task"].replace(".", "_")], request["settings"] or {}
    program = peer.load(request["program"], False)
    start = time.thread_time()
    try:
        value = sum(float(evaluate(program, **fields, **settings)) for fields in request["instances"])
    except TimeoutError:
        return {"error": "stopped", "seconds": time.thread_time() - start}
    reply = {"value": value, "seconds": time.thread_time() - start, "drawn": request["task"].endswith((".aco", ".lns"))}
    if len(tasks_routing.results) == 1:
        numbers = repr(tasks_routing.results[0].tolist()).replace("inf", "np.inf")
        reply["literal"] = f"def heuristics(first, second):\n    return np.array({numbers})\n"
    return reply


peer.MODULES.add("scipy")
flowshop_gls(lambda order, times, m, n: (times, order), [[1], [2]], 2, 1, 1)  # Numba compiles before it is timed
peer.serve(answer)
