"""Runs, solves with and evolves optimization heuristics through the geak program.

This package only carries arguments and results: geak does all the checking and all the work. Keyword options are
the flags of the command of the same name, so `aco_iterations=10` is `--aco-iterations 10`, and `with_` is `--with`.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from . import _child, _instances, _source
from ._child import Error, binary, close
from ._instances import Instance, Instances, part
from ._results import Evolution, Result

__all__ = ["Error", "Evolution", "Instance", "Result", "binary", "close", "evaluate", "evolve", "solve"]


def evaluate(
    source: str | os.PathLike[str] | Callable[..., Any] | Sequence[Callable[..., Any]],
    instances: Instances = None,
    task: str | os.PathLike[str] | None = None,
    *,
    seed: int = 1,
    runs: int | None = None,
    fuel: float | None = None,
    jobs: int | None = None,
    **options: Any,
) -> list[Result]:
    """Runs a program on instances, as `geak eval` does, and gives a result for each instance and run.

    source is the text of a program or a document, a function or a list of them, a path, or a name such as
    "std:tsp.greedy". An instance is a path, a SPEC, an n x 2 array of points, a distance matrix, or a dict of a
    problem's fields; with None, the task's own are taken. task is a name, a path or a document's text, and may be left
    out where the source names it.

    A program that fails or is refused gives results with that status. A bad instance, task or option raises Error.
    """
    program = None
    if isinstance(source, os.PathLike) or isinstance(source, str) and _is_path(source):
        text = b"\0" + os.fsencode(source)
    elif isinstance(source, str):
        text = (" " + source if source.startswith("\0") else _dedented(source)).encode(errors="surrogatepass")
    else:
        program = _source.Program(source if isinstance(source, Sequence) else [source])
        text = program.text.encode()
    document = _dedented(task) if isinstance(task, str) and "\n" in task else ""
    options |= {"as": None if document else task, "seed": seed, "runs": runs, "fuel": fuel, "jobs": jobs}
    results = _call(b"eval", options, text, document, instances)
    if program:
        for result in results:
            if result.line and not result.in_task:
                _place(result, program)
    return results


def _is_path(source: str) -> bool:
    return source[-3:].lower() in (".gk", ".py") and (os.path.isfile(source) or len(source.split()) == 1)


def _dedented(text: str) -> str:
    """Takes off the margin of a string that stands in indented Python."""
    return textwrap.dedent(text) if text.lstrip("\r\n").startswith((" ", "\t")) else text


def _place(result: Result, program: _source.Program) -> None:
    result.line = program.line(result.line or 0) or None
    result.error = re.sub(r"\bline (\d+)", lambda found: f"line {program.line(int(found[1]))}", result.error or "")


def solve(
    instances: Instances = None,
    *,
    time: float | str | None = None,
    fuel: float | None = None,
    seed: int = 1,
    runs: int | None = None,
    jobs: int | None = None,
    **options: Any,
) -> list[Result]:
    """Solves instances, as `geak solve` does, and gives a result for each instance and run.

    time is in seconds. problem= names a standard problem or a problem's document, and with_= a snapshot or a baseline.
    """
    return _call(b"solve", options | {"time": time, "fuel": fuel, "seed": seed, "runs": runs, "jobs": jobs}, b"", "", instances)


def _call(command: bytes, options: dict[str, Any], program: bytes, task: str, instances: Instances) -> list[Result]:
    listed = _instances.each(instances)
    if not listed and instances is not None:
        return []
    try:
        folder = os.getcwdb()
    except FileNotFoundError:
        folder = b""
    head = (command, folder, os.fsencode("\0".join(_flags(options))), program, task.encode())
    line, *solutions = _child.call([*map(part, head), *_instances.encode(listed)]).split(b"\n")
    answer = json.loads(line)
    if isinstance(answer, str):
        raise Error(answer)
    return list(map(Result, answer, solutions))


def _flags(options: Mapping[str, Any]) -> list[str]:
    flags = []
    for name, value in options.items():
        if value is None or value is False:
            continue
        flag = "--" + name.rstrip("_").replace("_", "-")
        if value is True:
            flags.append(flag)
        elif isinstance(value, Mapping):
            flags += [f"{flag}={key}={item}" for key, item in value.items()]
        else:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            flags += [f"{flag}={item}" for item in (value if several else [value])]
    return flags


def evolve(
    task: str | os.PathLike[str],
    run: str | os.PathLike[str],
    *,
    train: Instances = None,
    test: Instances = None,
    method: str | None = None,
    evals: int | None = None,
    model: str | None = None,
    seed: int = 1,
    **options: Any,
) -> Evolution:
    """Evolves a portfolio for a task in the folder run, as `geak evolve` does. Progress goes to standard error.

    After a Ctrl-C or a failure, `geak resume` goes on with the folder.
    """
    if "runs" in options or "," in (method or ""):
        raise Error("evolve makes one run: call it for each method and seed, or use the command line")
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(task, str) and "\n" in task:
            with open(os.path.join(folder, "task.gk"), "w", encoding="utf-8") as file:
                file.write(_dedented(task))
            task = file.name
        options |= {"run": run, "method": method, "evals": evals, "model": model, "seed": seed, "json": True}
        options |= {name: _instances.as_arguments(given, folder, name) for name, given in (("train", train), ("test", test))}
        return Evolution(_run(["evolve", *_flags(options), "--", os.fspath(task)]))


def _run(arguments: list[str]) -> dict[str, Any]:
    """Runs a command in a process of its own, which has this moment's environment, and gives what it prints last."""
    notes = []
    with tempfile.TemporaryFile() as output, _child.start(arguments, stdout=output, stderr=subprocess.PIPE) as process:
        assert process.stderr
        try:
            for line in process.stderr:
                notes.append(line.decode(errors="replace"))
                print(notes[-1], end="", file=sys.stderr, flush=True)
        except BaseException:
            process.send_signal(signal.SIGTERM)  # it ends within a second, and leaves a run that can be resumed
            process.communicate()
            raise
        status = process.wait()
        output.seek(0)
        if status == 0:
            record: dict[str, Any] = json.loads(output.readlines()[-1])
            return record
        errors = [record["error"] for record in map(json.loads, output) if "error" in record]
    first = max((k for k, note in enumerate(notes) if note.startswith("geak: ")), default=len(notes))
    raise Error(
        "\n".join(errors) or status > 0 and "".join(notes[first:]).removeprefix("geak: ").strip() or _child.ending(status)
    )
