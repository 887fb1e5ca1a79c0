"""Times whole processes, with the memory of their children."""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.25  # looking more often takes time from a process that uses every core


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the most that the process and its children held together

    def __str__(self) -> str:
        cpu = f", {self.cpu_seconds:.2f} s CPU" if self.cpu_seconds else ""
        return f"{self.seconds:.2f} s{cpu}" + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")


def cost_of(*command: object, environment: Mapping[str, str] | None = None, watch_memory: bool = False) -> Cost:
    cpu_before, started, most = _children_cpu(), time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        arguments = list(map(str, command))
        process = subprocess.Popen(arguments, stdout=log, stderr=log, env={**os.environ, **(environment or {})})
        ended = threading.Thread(target=process.wait)
        ended.start()
        while watch_memory and ended.is_alive():
            most = max(most, _tree_bytes(process.pid))
            ended.join(_SAMPLE_SECONDS)
        if process.wait():
            log.seek(0)
            raise RuntimeError(f"{arguments} failed:\n{log.read().decode()[-2000:]}")
    return Cost(time.perf_counter() - started, _children_cpu() - cpu_before, most / 2**20)


def benchhouse(home: Path, *arguments: object, watch_memory: bool = False) -> Cost:
    return cost_of(sys.executable, "-m", "benchhouse", "--home", home, *arguments, watch_memory=watch_memory)


def report(what: str, cost: Cost, against: Cost) -> None:
    print(f"{what}: {cost.seconds / against.seconds:.2f} times ({cost}; against {against})", flush=True)


def configured(home: Path, kind: str, address: object) -> Path:
    """A new home with one source."""
    home.mkdir()
    (home / "sources.toml").write_text(f"sources.results.{kind} = {json.dumps(str(address))}\n", encoding="utf-8")
    return home


def cookbook_queries() -> list[str]:
    page = Path(__file__).parent.parent / "docs" / "cookbook.md"
    return re.findall(r"```sql\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def interleaved(repeats: int, trials: Sequence[Callable[[], Cost]]) -> list[Cost]:
    """Each trial's median. They take turns, so that a busy spell of the machine falls on all of them."""
    rounds = [[trial() for trial in trials] for _ in range(repeats)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _tree_bytes(pid: int) -> int:
    try:
        parent = psutil.Process(pid)
        return sum(process.memory_info().rss for process in (parent, *parent.children(recursive=True)))
    except psutil.Error:
        return 0
