"""Runs heuristics under CPython with NumPy, or under Numba, the way geak's backbones call them.

Each line of standard input is a request, and each line of standard output its reply: see python.go.
The programs are executed as they are, so give it only text that you trust.
"""

import builtins
import json
import math
import random
import signal
import sys
import time
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

MODULES = {"numpy", "math", "random", "typing", "copy", "heapq", "itertools", "collections", "functools", "operator",
           "statistics", "sys", "warnings", "__future__"}
DIAGONAL = {"tsp.aco": 1.0, "cvrp.aco": 1.0, "tsp.gls": 1e-5}


class Instance:
    """A generated TSPLIB or CVRPLIB file, with distances scaled to the unit square."""

    def __init__(self, path: str) -> None:
        with open(path) as file:
            rows = [line.split() for line in file]
        points = np.array([row[1:] for row in rows if len(row) == 3 and row[0].isdigit()], float)
        self.demands = np.array([row[1] for row in rows if len(row) == 2 and row[0].isdigit()], int)
        self.capacity = next((int(row[-1]) for row in rows if row[0] == "CAPACITY"), 0)
        dx, dy = (axis[:, None] - axis for axis in points.T)
        side = np.ptp(points, axis=0).max()
        self.lengths = np.floor(np.sqrt(dx * dx + dy * dy) + 0.5)
        self.distances = self.lengths / side
        self.coordinates = (points - points.min(axis=0)) / side

    def cost(self, walk: list[int]) -> float:
        return float(self.lengths[walk, np.roll(walk, -1)].sum())


class Absent:
    """Stands for any other module, so that importing it is harmless and using it fails."""

    def __getattr__(self, name: str) -> "Absent":
        return self

    def __call__(self, *args: object, **kwargs: object) -> None:
        raise ImportError("the program needs more than NumPy")


def load(path: str, numba: bool) -> Callable:
    """Gives the last function of a file."""

    def restricted_import(name: str, *args: Any, **kwargs: Any) -> object:
        return __import__(name, *args, **kwargs) if name.partition(".")[0] in MODULES else Absent()

    names: dict[str, Any] = {"np": np, "math": math, "random": random,
                             "__builtins__": vars(builtins) | {"__import__": restricted_import, "print": lambda *args, **kwargs: None}}
    with open(path) as file:
        exec(compile(file.read(), path, "exec"), names)
    own = [(name, f) for name, f in names.items() if isinstance(f, FunctionType) and f.__code__.co_filename == path]
    if numba:
        from numba import njit
        names.update({name: njit(f, error_model="numpy") for name, f in own})
    return names[max(own, key=lambda pair: pair[1].__code__.co_firstlineno)[0]]


def chosen(result: object, candidates: list[int]) -> int:
    if isinstance(result, (int, np.integer)):
        return int(result)
    scores = np.asarray(result, float)
    if scores.shape != (len(candidates),) or np.isnan(scores).any():
        raise ValueError("the result is neither a node nor scores")
    return candidates[scores.argmax()]


def greedy(program: Callable, instance: Instance, form: Callable, distances: Callable[[], np.ndarray]) -> float:
    walk, unvisited, room = [0], list(range(1, len(instance.distances))), instance.capacity
    if not instance.capacity:
        while len(unvisited) > 1:
            walk.append(chosen(program(walk[-1], 0, form(unvisited), distances()), unvisited))
            unvisited.remove(walk[-1])
        return instance.cost(walk + unvisited)
    demands = instance.demands.tolist()
    while unvisited:
        fitting = [node for node in unvisited if demands[node] <= room]
        node = 0
        if fitting:
            node = chosen(program(walk[-1], 0, form(fitting), room, instance.demands.copy(), distances()), fitting)
        if node not in fitting and (node != 0 or walk[-1] == 0):
            raise ValueError("the result is not a candidate")
        walk.append(node)
        room = room - demands[node] if node else instance.capacity
        if node:
            unvisited.remove(node)
    return instance.cost(walk)


def solve_greedily(program: Callable, instance: Instance, request: dict) -> tuple[float, float]:
    """Copies the distances at each step only for a program that writes to them."""
    form: Callable = set if request["nodes"] == "set" else np.array
    instance.distances.flags.writeable = request["numba"]
    start = time.thread_time()
    try:
        cost = greedy(program, instance, form, lambda: instance.distances)
    except ValueError as error:
        if "read-only" not in str(error):
            raise
        cost = greedy(program, instance, form, instance.distances.copy)
    return cost, time.thread_time() - start


def score_edges(program: Callable, instance: Instance, request: dict) -> tuple[float, float]:
    """Gives the digest that geak.go also computes."""
    distances = instance.distances.copy()
    np.fill_diagonal(distances, DIAGONAL[request["slot"]])
    args = [distances]
    if request["slot"] == "cvrp.aco":
        args += [instance.coordinates.copy(), instance.demands.astype(float), instance.capacity]
        if getattr(program, "py_func", program).__code__.co_argcount == 3:
            del args[1]
    start = time.thread_time()
    result = program(*args)
    seconds = time.thread_time() - start
    scores = np.array(result, float)
    np.fill_diagonal(scores, 0)
    if scores.shape != distances.shape or np.isnan(scores).any():
        raise ValueError("the result is not a matrix of scores")
    return float(np.arcsinh(scores.ravel().clip(-1e300, 1e300)) @ (np.arange(scores.size) % 7 + 1)), seconds


def compiled_tour_seconds(program: Callable, instance: Instance) -> float:
    """Times a TSP tour whose loop Numba has compiled too, so that no step passes through Python."""
    from numba import njit

    scores = np.ndim(program(0, 0, np.arange(1, 3), instance.distances)) > 0
    by_score, by_node = njit(lambda result, _: np.argmax(result)), njit(lambda node, nodes: np.searchsorted(nodes, node))
    place = by_score if scores else by_node

    @njit
    def tour(distances: np.ndarray) -> int:
        node, unvisited = 0, np.arange(1, len(distances))
        while len(unvisited) > 1:
            at = place(program(node, 0, unvisited, distances), unvisited)
            node = unvisited[at]
            for k in range(at + 1, len(unvisited)):
                unvisited[k - 1] = unvisited[k]
            unvisited = unvisited[:-1]
        return node

    def timed() -> float:
        start = time.thread_time()
        tour(instance.distances)
        return time.thread_time() - start

    return min(timed() for _ in range(4))


def answer(request: dict) -> dict:
    random.seed(0)
    np.random.seed(0)
    program = load(request["program"], request["numba"])
    solve = score_edges if request["slot"] in DIAGONAL else solve_greedily
    instances = [Instance(path) for path in request["instances"]]
    values, seconds = zip(*(solve(program, instance, request) for instance in instances))
    reply = {"value": values[0], "seconds": sum(seconds), "first": seconds[0], "best": min(seconds)}
    if request["numba"] and request["slot"] == "tsp.greedy":
        reply["best"] = compiled_tour_seconds(program, instances[0])
    return reply


def time_out(*_: object) -> None:
    raise TimeoutError


def serve(answer: Callable[[dict], dict]) -> None:
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGPROF, time_out)
    for line in sys.stdin:
        request = json.loads(line)
        try:
            try:
                signal.setitimer(signal.ITIMER_PROF, request["timeout"], 0.1)
                reply = answer(request)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except Exception as error:
            reply = {"error": repr(error)[:200]}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve(answer)
