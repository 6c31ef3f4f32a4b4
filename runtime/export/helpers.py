"""The parts of exported modules that gk cannot say. A module gets the imports, and those definitions that it names.

A function that is named for a builtin, with _ for each dot, stands in for one that is written in Go.
"""

import builtins
import copy
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np


def _gives_set(method: Any) -> Callable[..., Any]:
    def ordered(*args: Any) -> Any:
        result = method(*args)
        return result if result is NotImplemented else _Set(result)

    return ordered


@Sequence.register
class _Set(builtins.set[Any]):
    """As in gk, a set that is walked in ascending order, and can stand for an array or be drawn from."""

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__()))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(list(self), dtype if self else dtype or int)

    def __getitem__(self, place: int) -> Any:
        return list(self)[place]

    def pop(self) -> Any:
        least = min(self, default=None)
        self.remove(least)
        return least

    _plain = builtins.set
    __and__, __or__, __sub__, __xor__ = map(_gives_set, (_plain.__and__, _plain.__or__, _plain.__sub__, _plain.__xor__))
    copy, union, difference = map(_gives_set, (_plain.copy, _plain.union, _plain.difference))
    intersection, symmetric_difference = map(_gives_set, (_plain.intersection, _plain.symmetric_difference))


def _mixed(name: str) -> Callable[..., Any]:
    def operate(nodes: Any, other: Any) -> Any:
        if isinstance(other, builtins.set):
            return getattr(_Set(map(int, nodes)), name)(other)
        return getattr(super(_NodeLike, nodes), name, lambda _: NotImplemented)(other)

    return operate


class _NodeLike:
    """Frameworks pass the nodes as a set, a list or an array, so gk lets a program mix those uses."""

    __sub__, __rsub__, __xor__, __rxor__ = map(_mixed, ("__sub__", "__rsub__", "__xor__", "__rxor__"))
    __and__, __rand__, __or__, __ror__ = map(_mixed, ("__and__", "__rand__", "__or__", "__ror__"))

    def __bool__(self: Any) -> bool:
        return len(self) > 0

    def __getattr__(self: Any, name: str) -> Any:
        if name.startswith("_") or not hasattr(_Set, name):
            raise AttributeError(name)
        return getattr(_Set(map(int, self)), name)


class _NodeList(_NodeLike, list[int]):
    pass


@Sequence.register
class _NodeArray(_NodeLike, np.ndarray):
    """What is computed from it is a plain array, unless it is a slice or a copy."""

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        return np.asarray(array)[()]

    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(index) if isinstance(index, slice) else np.asarray(self)[index]


class _Generator:
    """In gk each of NumPy's two kinds of generator has the functions of both."""

    def __init__(self, seed: int | None = None) -> None:
        self.new = np.random.default_rng(seed)
        self.old = np.random.RandomState(self.new.bit_generator)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.new if hasattr(np.random.Generator, name) else self.old, name)

    def seed(self, seed: int | None = None) -> None:
        _Generator.__init__(self, seed)


def _not_in_gk(name: str) -> Any:
    raise NameError(f"{name} is not part of gk")


def _remembered(function: Callable[..., Any]) -> Callable[..., Any]:
    """Keeps the last result of a pure function of an instance's data, as geak does through a solve."""
    last: list[Any] = []

    def same(these: Any, those: Any) -> bool:
        return all(type(a) is type(b) and np.array_equal(a, b) for a, b in zip(these, those, strict=False))

    def remembering(*args: Any) -> Any:
        if last and len(args) == len(last[0]) and same(args, last[0]):
            return copy.deepcopy(last[1])
        before, result = copy.deepcopy(args), function(*args)
        parts = result if isinstance(result, tuple) else (result,)
        if same(args, before) and all(isinstance(part, (np.ndarray, np.generic, int, float)) for part in parts):
            last[:] = before, copy.deepcopy(result)
        return result

    return remembering


def _member(name: str, origin: str, load: Callable[[], Any]) -> Any:
    """Runs a program's top level. member.fresh() runs it anew, as geak does for each solve."""
    with np.errstate(all="ignore"):
        member = load()
    member.name, member.origin, member.fresh = name, origin, functools.partial(_member, name, origin, load)
    return member


def _as_form(value: Any, form: Any) -> Any:
    """Copies a result into the form that the task is written for: a constructor, a tuple of forms, or None.

    One that cannot take that form goes as it is.
    """
    if form is None or isinstance(value, (dict, str)) or not np.iterable(value):
        return copy.deepcopy(value)
    if isinstance(form, tuple) and isinstance(value, tuple) and len(value) != len(form):
        return copy.deepcopy(value)
    if isinstance(form, tuple):
        return tuple(_as_form(item, inner) for item, inner in zip(value, form, strict=True))
    return form(copy.deepcopy(value))


def _chosen(result: Any, candidates: Any, by_place: bool) -> int:
    """Takes a choice as it is, and the best candidate for scores."""
    if np.ndim(result) == 0:
        return int(result)
    scores = np.asarray(result)
    if scores.shape != (len(candidates),) or np.isnan(scores).any():
        raise ValueError(f"the result is not a number for each of {len(candidates)} candidates")
    return int(scores.argmax() if by_place else list(candidates)[scores.argmax()])


def _invalid(message: str) -> None:
    raise ValueError(f"the program {message}")


def scale(coordinates: Any = None, distance_matrix: Any = None, **fields: Any) -> dict[str, Any]:
    """Gives an instance's fields as the members expect them: on a map whose longer side is 1.

    Distances are Euclidean unless a matrix is given. A matrix alone is scaled so that its largest is the root of 2.
    """
    if coordinates is None:
        side = np.max(distance_matrix) / np.sqrt(2) or 1.0
    else:
        points = np.asarray(coordinates, float)
        side = np.ptp(points, axis=0).max() or 1.0
        coordinates = (points - points.min(axis=0)) / side
        if distance_matrix is None:
            distance_matrix = np.sqrt(((points[:, None] - points) ** 2).sum(axis=2))
    distances = np.asarray(distance_matrix, float) / side
    n = len(distances)
    fields = {"route_limit": np.inf, "service_time": 0.0, "service_times": np.zeros(n), "vehicles": n - 1} | fields
    for name in fields.keys() & {"route_limit", "service_time", "service_times", "time_windows"}:
        fields[name] = np.asarray(fields[name], float) / side
    return fields | {
        "coordinates": coordinates,
        "distance_matrix": distances,
        "symmetric": np.array_equal(distances, distances.T),
    }


def _gk__mst(d: Any, nodes: Any, penalty: Any) -> Any:
    """Prim's algorithm. The nodes outside the tree stay packed at the front, which settles ties as geak does."""
    among, penalty = np.asarray(d, float)[np.ix_(nodes, nodes)], np.asarray(penalty, float)
    costs, count = among + (penalty + penalty[:, None]), len(nodes)
    tree, places, keys, best = np.zeros(count, int), np.arange(count), np.full(count, np.inf), 0
    for last in range(count - 1, 0, -1):
        place = places[best]
        places[best], keys[best] = places[last], keys[last]
        places, keys = places[:last], keys[:last]
        offers = costs[place, places]
        better = offers < keys
        keys[better], tree[places[better]] = offers[better], place
        best = int(keys.argmin())
    return tree


def _np__floats(a: Any) -> Any:
    return np.asarray(a) / 1


def _refuse(message: str) -> None:
    raise NotImplementedError(message)


def _choice(text: str, *options: str) -> None:
    if text not in options:
        raise NotImplementedError(f"{text} is none of {options}")


def _scipy_sparse__dense(self: Any) -> Any:
    return self.content if _scipy_sparse_issparse(self) else np.asarray(self)


def _scipy_sparse_issparse(x: Any) -> bool:
    return hasattr(x, "toarray")


def _scipy_sparse__csr(matrix: Any) -> Any:
    return _scipy_sparse_csr_matrix_class(matrix)  # type: ignore[name-defined]  # noqa: F821


def _scipy_sparse__csc(matrix: Any) -> Any:
    return _scipy_sparse__csr(matrix)


def _scipy_sparse__matrix(matrix: Any) -> Any:
    return np.asarray(matrix).view(np.matrix)
