"""Compares the methods of evolution at equal CPU time, with no model, on tasks from examples/tasks.

The method geak and its ablations get --evals. After each run, every other method's evaluations are scaled so that its
mean CPU time follows geak's; seed 0 only starts that, and is not counted. A run's result is its share of the gain that
the textbook rule makes over the seed, on 300 unseen instances. Results are kept in --log, and a second call goes on.
"""

import argparse
import json
import os
import re
import resource
import statistics
import subprocess
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from scipy.stats import mannwhitneyu  # type: ignore[import-untyped]

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "tasks"


@dataclass
class Run:
    task: str
    method: str
    seed: int
    evals: int
    seconds: float
    share: float


class Task:
    def __init__(self, geak: str, name: str) -> None:
        self.geak, self.name, self.file = geak, name, EXAMPLES / f"{name}.gk"
        self.spec = re.findall(r'train "(.*)x\d+"', self.file.read_text())[0]
        self.naive, self.textbook = self.cost(self.file), self.cost(EXAMPLES / "textbook" / f"{name}.py", "--as", self.file)

    def call(self, *arguments: object) -> str:
        command = [self.geak, *map(str, arguments), "--jobs", "1", "--json"]
        return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"GOMAXPROCS": "1"}, check=False).stdout

    def costs(self, program: Path, *flags: object) -> list[float | None]:
        rows = map(json.loads, self.call("eval", program, f"{self.spec}x300@77", *flags).splitlines())
        return [row["cost"] if row["status"] == "ok" else None for row in rows if "instance" in row]

    def cost(self, program: Path, *flags: object) -> float:
        """Where a program fails, it has the seed's mean cost."""
        return statistics.fmean(self.naive if cost is None else cost for cost in self.costs(program, *flags))

    def run(self, method: str, seed: int, evals: int) -> Run:
        with tempfile.TemporaryDirectory() as folder:
            before = children_seconds()
            flags = ["--method", method, "--seed", seed, "--evals", evals, "--size", 1, "--test", f"{self.spec}x1@78"]
            self.call("evolve", self.file, "--run", folder, *flags)
            seconds = children_seconds() - before
            cost = self.cost(Path(folder) / "portfolio.gk") if seed else self.naive
        return Run(self.name, method, seed, evals, seconds, 100 * (self.naive - cost) / (self.naive - self.textbook))


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def matched(own: list[Run], geaks: list[Run]) -> int:
    """The evaluations that should take as long as geak's do."""
    own = own[1:] or own
    ratio = statistics.fmean(run.seconds for run in geaks) / statistics.fmean(run.seconds for run in own)
    evals = statistics.fmean(run.evals for run in own) * ratio**1.3  # a part of the time is the same for any budget
    return max(20, round(evals))


def table(runs: list[Run], tasks: list[str], methods: list[str]) -> None:
    print("| Method |", " | ".join(f"`{task}`" for task in tasks), "| Mean | Evaluations | CPU seconds |")
    for method in methods:
        own, cells = [run for run in runs if run.method == method and run.task in tasks and run.seed], []
        for task in tasks:
            shares, geaks = ([run.share for run in runs if (run.task, run.method) == (task, m) and run.seed] for m in (method, "geak"))
            cells.append(f"{statistics.fmean(shares):.1f}" + "\\*" * int(mannwhitneyu(shares, geaks).pvalue < 0.05))
        share, evals, seconds = (statistics.fmean(getattr(run, field) for run in own) for field in ("share", "evals", "seconds"))
        print(f"| `{method}` |", " | ".join(cells), f"| {share:.1f} | {evals:.0f} | {seconds:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--geak", default="geak")
    parser.add_argument("--tasks", default="project,auction,adverts,servers,clauses")
    parser.add_argument("--methods", default="eoh,llamea,reevo,funsearch,mcts-ahd,eohs,piac,piac-rnd,piac-gap,sample")
    parser.add_argument("--evals", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--log", type=Path, default=Path("methods.jsonl"))
    args = parser.parse_args()
    tasks, methods = [Task(args.geak, name) for name in args.tasks.split(",")], ["geak", *filter(None, args.methods.split(","))]
    args.log.touch()
    runs = [Run(**json.loads(line)) for line in args.log.read_text().splitlines()]
    for seed in range(args.seeds + 1):
        for task in tasks:
            for method in methods:
                own, geaks = ([run for run in runs if (run.task, run.method) == (task.name, m)] for m in (method, "geak"))
                if all(run.seed != seed for run in own) and (seed or not method.startswith("geak-")):
                    evals = args.evals if method.startswith("geak") else matched(own, geaks) if own else args.evals * 3 // 5
                    runs.append(task.run(method, seed, evals))
                    with args.log.open("a") as log:
                        print(json.dumps(asdict(runs[-1])), file=log)
    table([run for run in runs if run.seed <= args.seeds], [task.name for task in tasks], methods)


if __name__ == "__main__":
    main()
