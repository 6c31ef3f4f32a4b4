import collections
import functools
import json
import pickle
import textwrap
from math import sqrt

import numpy as np
import pytest

import geak

NEAREST = "def score(node, end, unvisited, d):\n    return -d[node, unvisited]\n"
JOBS = {"durations": [3, 1, 2], "weights": np.array([1, 5, 2]), "due": (1, 2, 3)}


def length(points, tour):
    return np.linalg.norm(points[tour] - points[np.roll(tour, 1)], axis=1).sum()


def untimed(record):
    return {name: value for name, value in record.items() if name != "seconds"}


def test_costs_are_in_the_units_of_the_points(points):
    points = 50 * points + 7
    for result, own in zip(geak.evaluate(NEAREST, list(points), task="tsp.greedy"), points, strict=True):
        assert (result.status, result.line, result.gap) == ("ok", None, None)
        assert sorted(result.solution) == list(range(30))
        assert result.cost == pytest.approx(length(own, result.solution))


@pytest.mark.parametrize(
    "form",
    [
        lambda p: p,
        lambda p: [p],
        lambda p: p[None],
        lambda p: p.tolist(),
        lambda p: [p.tolist()],
        lambda p: iter([np.asfortranarray(p)]),
        lambda p: [p.astype(">f4")],
        lambda p: [p.astype(np.int16)],
        lambda p: np.repeat(p, 2, axis=1)[:, ::2],
        lambda p: {"coordinates": p, "cities": ["a"] * len(p), "note": "text"},
        lambda p: [np.linalg.norm(p[:, None] - p, axis=2)],
    ],
)
def test_an_instance_may_have_any_form(points, form):
    whole = np.floor(1000 * points[0])
    [expected], [got] = (geak.evaluate(NEAREST, given, task="tsp.greedy") for given in ([whole], form(whole)))
    assert (got.cost, got.solution) == (pytest.approx(expected.cost), expected.solution)


def test_an_array_that_changes_is_another_instance(points):
    before = geak.evaluate(NEAREST, points, task="tsp.greedy")[0].cost
    points *= 2
    assert geak.evaluate(NEAREST, points, task="tsp.greedy")[0].cost == pytest.approx(2 * before)


@pytest.mark.parametrize("program", ["std:tsp.greedy", "std:cvrp.greedy", "tsp.aco"])
def test_results_are_those_of_the_command(cli, program):
    spec = program.removeprefix("std:").split(".")[0] + ":12x2"
    for seed in (3, 4):
        results = geak.evaluate(program, [spec], seed=seed, runs=2, reference=True, ants=2)
        expected = cli("eval", program, spec, "--seed", seed, "--runs", 2, "--reference", "--ants", 2)
        assert len(results) == 4
        assert [untimed(r.as_dict()) for r in results] == [untimed(record) for record in expected]
    assert geak.evaluate(program, [spec], seed=4, ants=2)[0].best_known is None


def test_files_are_read_anew_from_the_working_folder(points, tmp_path, monkeypatch):
    geak.evaluate(NEAREST, points, task="tsp.greedy")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "near.gk").write_text("@heuristic(tsp.greedy)\n" + NEAREST)
    for own in points[:2]:
        np.savetxt("stops.csv", own, delimiter=",", header="x,y", comments="")
        for result in geak.evaluate("near.gk", ["stops.csv", tmp_path / "stops.csv"]):
            assert result.cost == pytest.approx(length(own, result.solution))


def test_a_task_of_ones_own(own_task):
    shortest_first = "def f(now, durations, weights, due):\n    return -durations\n"
    for task in (own_task, str(own_task), own_task.read_text()):
        [result] = geak.evaluate(shortest_first, [JOBS | {"name": "three", "best_known": 4}], task=task)
        assert (result.instance, result.solution, result.cost, result.gap) == ("three", [1, 2, 0], 5, 25)
    assert geak.evaluate(own_task.read_text(), JOBS)[0].solution == [0, 1, 2]
    assert len(geak.evaluate(own_task)) == 16


@pytest.mark.parametrize(
    ("source", "status", "line"),
    [
        ("def f(a, b, c, d):\n    return d[a, 99]  + c\n", "runtime_error", 2),
        ("def f(a, b, c, d):\n    while True:\n        a += 0\n", "out_of_fuel", None),
        ("def f(a, b, c, d):\n    return 0\n", "invalid_result", 2),
        ("import os\n\ndef f(a, b, c, d):\n    return nothing\n", "refused", 4),
        ("\ufeffdef f(a, b, c, d):\r\n    return (\r\n", "refused", 2),
        ("Sure! Save it as heuristic.py", "refused", 1),
        ("\0\ud800", "refused", 1),
        ("", "refused", 1),
    ],
)
def test_a_bad_program_gives_a_result_for_each_instance(points, source, status, line):
    results = geak.evaluate(source, [points[0], "tsp:9x2"], task="tsp.greedy", fuel=1e5)
    assert [(r.status, r.cost, r.solution) for r in results] == [(status, None, None)] * 3
    assert results[0].error and results[0].line == (line or results[0].line)


def test_a_program_with_no_task_is_refused(points):
    assert [r.status for r in geak.evaluate(NEAREST, points)] == ["refused"] * 4


@pytest.mark.parametrize(
    ("instances", "options", "message"),
    [
        (["nothing.tsp"], {}, "nothing.tsp"),
        (["cvrp:9"], {}, "cvrp instance"),
        ([np.full((3, 2), np.nan)], {}, "NaN"),
        ([np.zeros((5, 3))], {}, "shape"),
        ([np.zeros((0, 2))], {}, "empty"),
        ([[[0, 1], [2]]], {}, "no array of numbers"),
        ([{"points": np.zeros((3, 2))}], {}, "coordinates is missing"),
        ([{"coordinates": np.eye(2), "time_windows": np.eye(2)}], {}, "no field time_windows"),
        ([np.eye(2)], {"distances": "rounded"}, "complete a file"),
        (["tsp:9"], {"fuel": -1}, "at least 1"),
        (["tsp:9"], {"help": True}, "unknown flag"),
        (["tsp:9"], {"task": "tsp.gredy"}, "tsp.greedy"),
        (["tsp:9"], {"task": "format 1\ntask t for nothing:\n    pass\n"}, "no problem nothing"),
    ],
)
def test_a_wrong_call_raises(instances, options, message):
    with pytest.raises(geak.Error, match=message):
        geak.evaluate(NEAREST, instances, **{"task": "tsp.greedy"} | options)


def test_no_instances_give_no_results():
    assert geak.evaluate(NEAREST, [], task="tsp.greedy") == []


def test_prints_are_kept_and_results_can_be_stored():
    [result] = geak.evaluate("print(6 * 7)\n" + NEAREST, "tsp:5", task="tsp.greedy")
    assert result.output == "42\n"
    assert json.loads(json.dumps(pickle.loads(pickle.dumps(result)).as_dict())) == result.as_dict()


SHARE = np.array([0.5, np.inf])


@functools.cache
def root(x):
    return sqrt(x)


def remoteness(nodes, d):
    return np.array([d[node, nodes].mean() for node in nodes]) * SHARE[0] * root(1)


def test_a_function_brings_what_it_uses(points):
    def make(weight):
        def score(node: int, end, unvisited, d, sign=-weight) -> np.ndarray:
            """Prefers
            remote nodes."""
            return weight * remoteness(unvisited, d) + sign * d[node, unvisited]

        return score

    text = "def f(a, b, u, d):\n    return np.array([d[i, u].mean() for i in u]) * 0.5 - d[a, u]\n"
    tours = [[r.solution for r in geak.evaluate(f, points, task="tsp.greedy")] for f in (text, make(1), make(-1))]
    assert tours[0] == tours[1] != tours[2]
    assert geak.evaluate(lambda a, b, u, d: -d[a, u], points, "tsp.greedy")[0].status == "ok"


def test_a_function_fails_on_the_line_of_its_file():
    def score(node, end, unvisited, d):
        near = d[node, unvisited]

        # A comment.
        return near[len(d)] * near

    [result] = geak.evaluate(score, "tsp:9", task="tsp.greedy")
    assert result.line == score.__code__.co_firstlineno + 4
    assert result.error.startswith(f"line {result.line}: ")


def test_a_function_without_source_raises():
    names = {}
    exec(NEAREST, names)
    with pytest.raises(geak.Error, match="as text"):
        geak.evaluate(names["score"], "tsp:9", task="tsp.greedy")


def test_a_lambda_may_hold_another(points):
    results = geak.evaluate(lambda a, b, u, d: min(u, key=lambda k: d[a, k]), points, "tsp.greedy")
    assert [r.cost for r in results] == [r.cost for r in geak.evaluate(NEAREST, points, "tsp.greedy")]


def test_texts_may_be_indented(own_task):
    source, task = (
        "\n" + textwrap.indent(text, "    ") for text in ("def f(now, durations):\n    return -durations\n", own_task.read_text())
    )
    assert geak.evaluate(source, JOBS, task=task)[0].solution == [1, 2, 0]


def test_a_function_brings_its_state():
    seen, counts, recent = collections.defaultdict(int, {5: 10}), collections.Counter(), collections.deque([1], maxlen=2)
    rng = np.random.default_rng()

    def priority(item, bins):
        priority.calls += 1
        seen[item] += 1
        counts[item] += 1
        recent.append(item)
        print(priority.calls, seen[item], counts[item], sum(recent))
        return rng.random(len(bins))

    priority.calls = 7
    [result] = geak.evaluate(priority, {"items": [5, 5], "capacity": 9}, task="bpp.online")
    assert (result.error, result.output) == (None, "8 11 1 6\n9 12 2 10\n")


def test_several_functions_are_one_program():
    def first():
        return 2

    def second():
        return first() - 1

    task = """
        format 1
        task t for tsp:
            @evolve
            def first(): return 1
            @evolve
            def second(): return 2
            def solve(): return [0, first(), second()]
        """
    assert geak.evaluate([second, first], "tsp:3", task=task)[0].solution == [0, 2, 1]
