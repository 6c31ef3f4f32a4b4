"""Turns a Python function into the text of a program, with the helpers, constants and modules that it uses.

The text holds the values that those names have now. A name that gk has no way to write is left out, so the
checker refuses the line that reads it.
"""

import ast
import collections
import copy
import dis
import functools
import inspect
import linecache
import math
import sys
from collections.abc import Iterable
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ._child import Error

_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy"}
_USUAL_MODULES = ("math", "numpy", "random", "numpy.random", "scipy.special", "operator", "heapq", "bisect", "functools")
_FACTORIES: dict[object, str] = {kind: kind.__name__ for kind in (int, float, list, set, dict)}


class Program:
    """The text of some functions, and the way back from its lines to those of their files."""

    def __init__(self, functions: Iterable[Any]) -> None:
        self._values: dict[str, object] = {}
        self._pieces: list[tuple[str, ast.FunctionDef | None]] = []
        for function in functions:
            entry = _unwrapped(function)
            if not isinstance(entry, FunctionType):
                raise TypeError(f"a source is a text, a path or a plain function, not {type(function).__name__}")
            name = entry.__code__.co_name.strip("<>").replace("lambda", "anonymous")
            if self._values.get(name) is not entry:
                self._values[name] = entry
                self._add_function(name, entry)
        self.text = "".join(text for text, _ in self._pieces)

    def line(self, line: int) -> int:
        """The line of its file that a line of the text stands for."""
        for text, definition in self._pieces:
            if line <= text.count("\n") and definition:
                pairs = zip(ast.walk(ast.parse(text).body[0]), ast.walk(definition), strict=False)
                return next(
                    (old.lineno for new, old in pairs if getattr(new, "lineno", 0) == line and isinstance(old, _PLACED)), 0
                )
            line -= text.count("\n")
        return 0

    def _add_function(self, name: str, function: FunctionType) -> None:
        code = function.__code__
        for used in _global_names(code):
            if used in function.__globals__:
                self._add(used, function.__globals__[used])
        for used, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._add(used, cell.cell_contents)
        defaults = tuple(self._default(value) for value in function.__defaults__ or ())
        keywords = tuple((key, self._default(value)) for key, value in (function.__kwdefaults__ or {}).items())
        self._pieces.append(_definition(code, code.co_filename, name, defaults, keywords))
        for attribute, value in vars(function).items():
            if not attribute.startswith("__"):
                self._assign(f"{name}.{attribute}", value)

    def _assign(self, target: str, value: object) -> bool:
        """Adds the statements that give a variable a value, if gk can write it."""
        if isinstance(value, np.random.Generator):  # gk has its own stream, so only the kind carries over
            text: str | None = "np.random.default_rng()"
        elif isinstance(value, collections.defaultdict) and value.default_factory in _FACTORIES:
            text = f"collections.defaultdict({_FACTORIES[value.default_factory]})"
        elif isinstance(value, collections.Counter):
            text = "collections.Counter()"
        elif isinstance(value, collections.deque) and (items := _literal(list(value))):
            text = f"collections.deque({items}" + (")" if value.maxlen is None else f", maxlen={value.maxlen})")
        else:
            text = _literal(value)
        if text is None:
            return False
        if text.startswith("collections."):
            self._add("collections", collections)
        self._pieces.append((f"{target} = {text}\n", None))
        if isinstance(value, (collections.defaultdict, collections.Counter)):
            for key, item in value.items():
                if not ((index := _literal(key)) and self._assign(f"{target}[{index}]", item)):
                    raise Error(f"{target} holds a value that gk cannot write: {key!r:.40}: {item!r:.40}")
        return True

    def _default(self, value: object) -> str:
        name = f"default_{len(self._values)}"
        return _literal(value) or self._add(name, value)

    def _add(self, name: str, value: object) -> str:
        value = _unwrapped(value)
        if name in self._values:
            if self._values[name] is not value and (_literal(value) or "?") != _literal(self._values[name]):
                raise Error(f"the function and its helpers use the name {name} for two things: rename one")
            return name
        self._values[name] = value
        if isinstance(value, ModuleType):
            self._pieces.append((f"import {value.__name__} as {name}\n", None))
        elif callable(value) and (module := _library_of(value)):
            self._pieces.append((f"from {module} import {getattr(value, '__name__', '')} as {name}\n", None))
        elif isinstance(value, FunctionType):
            self._add_function(name, value)
        else:
            self._assign(name, value)
        return name


_PLACED = (ast.stmt, ast.expr)


def _unwrapped(value: Any) -> Any:
    """Takes off a cache or a compiler, such as Numba's. A wrapper in Python may change the result, so it stays."""
    if isinstance(value, FunctionType) or not callable(value) or _library_of(value):
        return value
    return getattr(value, "__wrapped__", value)


def _library_of(value: object) -> str | None:
    """The public module of Python, NumPy or SciPy that has a function."""
    name, parts = getattr(value, "__name__", ""), (getattr(value, "__module__", None) or "").split(".")
    own = [".".join(parts[: k + 1]) for k in range(len(parts))] if parts[0] in _LIBRARIES else []
    return next((module for module in (*_USUAL_MODULES, *own) if vars(sys.modules.get(module, sys)).get(name) is value), None)


def _literal(value: object) -> str | None:
    if isinstance(value, np.generic):
        return _literal(value.item())
    if isinstance(value, np.ndarray):
        items = _literal(value.tolist())
        return items and f"np.array({items}, dtype=np.{value.dtype.name.replace('bool', 'bool_')})"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or type(value) in (bool, int, float, str, range):
        return repr(value)
    forms = {list: "[{}]", tuple: "({})", set: "set([{}])", frozenset: "frozenset([{}])", dict: "{{{}}}"}
    if not isinstance(value, (list, tuple, set, frozenset, dict)) or type(value) not in forms:
        return None
    parts = [_literal(item) for item in value]
    if isinstance(value, dict):
        parts = [key and item and f"{key}: {item}" for key, item in zip(parts, map(_literal, value.values()), strict=True)]
    return None if None in parts else forms[type(value)].format("".join(f"{part}, " for part in parts))


@functools.lru_cache(maxsize=1024)
def _global_names(code: CodeType) -> tuple[str, ...]:
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    inner = [name for constant in code.co_consts if isinstance(constant, CodeType) for name in _global_names(constant)]
    return tuple(dict.fromkeys(names + inner))


@functools.lru_cache(maxsize=16)
def _functions_in(text: str) -> list[ast.FunctionDef | ast.Lambda]:
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, (ast.FunctionDef, ast.Lambda))]


def _first_line(node: ast.FunctionDef | ast.Lambda) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _find(code: CodeType) -> ast.FunctionDef:
    linecache.checkcache(code.co_filename)
    try:
        nodes = _functions_in("".join(inspect.findsource(code)[0]))
    except (OSError, SyntaxError):
        nodes = []
    found = [n for n in nodes if _first_line(n) == code.co_firstlineno and getattr(n, "name", "<lambda>") == code.co_name]
    if len(found) > 1:  # lambdas on one line
        parameters = code.co_varnames[: code.co_argcount]
        found = [n for n in found if tuple(arg.arg for arg in n.args.posonlyargs + n.args.args) == parameters]
    if len(found) != 1:
        raise Error(f"Python keeps no source of {code.co_name}, or none on a line of its own: give the program as text")
    node = copy.deepcopy(found[0])
    if isinstance(node, ast.FunctionDef):
        return node
    definition = ast.parse("def f(): return").body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.args, definition.body = node.args, [ast.copy_location(ast.Return(node.body), node.body)]
    return ast.copy_location(definition, node)


@functools.lru_cache(maxsize=1024)
def _definition(
    code: CodeType, file: str, name: str, defaults: tuple[str, ...], keywords: tuple[tuple[str, str], ...]
) -> tuple[str, ast.FunctionDef]:
    """Gives a def without what Python has already run: its decorators, and the expressions of its defaults."""

    def expression(text: str) -> ast.expr:
        return ast.increment_lineno(ast.parse(text, mode="eval").body, code.co_firstlineno - 1)

    node, by_name = _find(code), dict(keywords)
    node.name, node.decorator_list, node.returns = name, [], None
    node.args.defaults = [expression(text) for text in defaults]
    node.args.kw_defaults = [expression(by_name[arg.arg]) if arg.arg in by_name else None for arg in node.args.kwonlyargs]
    return ast.unparse(node) + "\n", node
