"""What each command, the Python API and a run from the UI cost, on the demo's files or on any sources.

uv run python -m benchmarks.interfaces [--sources FILE] [--command "rank gemm bf16"]...
"""

import argparse
import shlex
import shutil
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchhouse.pipeline.common.home import Home
from benchhouse.pipeline.sources.config import load_sources
from benchhouse.pipeline.warehouse.snapshots import open_warehouse
from benchmarks.measure import Cost, benchhouse, configured, cookbook_queries, cost_of, interleaved, report
from benchmarks.through_ui import seconds_to_sync, seconds_to_sync_folder

_EXAMPLES = Path(__file__).parent.parent / "benchhouse" / "examples" / "results"
_MOST_RUN = """
SELECT suite, workload FROM facts WHERE rate IS NOT NULL AND device_kind = 'gpu'
GROUP BY ALL ORDER BY count(DISTINCT device) DESC, suite, workload LIMIT 1
"""
_LARGEST_RUNS = "SELECT run_id, min(result_id) FROM facts GROUP BY ALL ORDER BY count(*) DESC, run_id LIMIT 2"
# Those with repeats, if any have them, as only they are tested.
_RUNS_OF_A_CASE = """
SELECT min(run_id), max(run_id) FROM facts GROUP BY case_id HAVING min(run_id) < max(run_id)
ORDER BY min(n) > 1 DESC, count(*) DESC, case_id LIMIT 1
"""


def time_reads(home: Path, further: Sequence[str] = (), repeats: int = 3) -> None:
    with open_warehouse(Home(home)) as database:
        words, alike = (database.execute(query).fetchall()[0] for query in (_MOST_RUN, _RUNS_OF_A_CASE))
        (largest, result), (second_largest, _) = database.execute(_LARGEST_RUNS).fetchall()
    commands = [["formats"], ["sources"], ["status"], ["devices"], ["runs"], ["verify"], ["explain", result]]
    commands += [["rank", *words], ["size", *words, "--items", "1e15", "--within", "4h"], ["compare", *alike]]
    commands += [["compare", largest, second_largest], *map(shlex.split, further)]
    commands += [["report", "--output", str(home / "timed.html")]]
    calls = ["connect(home).sql('SELECT 1').pl()", f"rank(*{words}, home=home)", f"compare(*{alike}, home=home)"]
    calls += [f"size(*{words}, items=1e15, within='4h', home=home)"]
    trials = {shlex.join(command)[:60]: partial(benchhouse, home, *command) for command in commands}
    trials |= {f"benchhouse.{call.partition('(')[0]}()": partial(_in_python, home, call) for call in calls}
    queries = [partial(benchhouse, home, "sql", "--", query) for query in cookbook_queries()]
    bare, *costs = interleaved(repeats, [partial(benchhouse, home, "sql", "SELECT 1"), *trials.values(), *queries])
    for name, cost in zip(trials, costs, strict=False):
        report(f"{name}, to SELECT 1", cost, bare)
    report(f"The slowest of {len(queries)} cookbook queries, to SELECT 1", max(costs[len(trials) :]), bare)


def time_loads(scratch: Path, sources: Path | None) -> Path:
    """Gives a home with the sources loaded."""

    def new_home(name: str) -> Path:
        if not sources:
            return configured(scratch / name, "folder", _EXAMPLES)
        (scratch / name).mkdir()
        return Path(shutil.copy(sources, scratch / name / "sources.toml")).parent

    first = benchhouse(home := new_home("command"), "sync", watch_memory=True)
    in_ui = seconds_to_sync(new_home("ui")) if sources else seconds_to_sync_folder(scratch / "ui", _EXAMPLES)
    shutil.copytree(home, spare := scratch / "spare", symlinks=True)
    idle = [partial(benchhouse, home, "sync", *only) for only in ([], [load_sources(Home(home))[0].name])]
    report("A sync with nothing new, to one of the first source", *interleaved(5, idle))
    file, other = sorted(_EXAMPLES.glob("clpeak*"))[:2]
    for host in range(8):
        ((fleet := scratch / "fleet") / f"node{host}").mkdir(parents=True)
        shutil.copy(file, fleet / f"node{host}")
    costs = {
        "benchhouse.sync()": _in_python(new_home("python"), "sync(home=home)"),
        "A sync from the UI, with its report": Cost(in_ui, 0, 0),
        "backfill of one day": benchhouse(spare, "backfill", "--since", "2026-01-01", "--until", "2026-01-01"),
        "ingest of one file": benchhouse(spare, "ingest", file),
        "remove of it": benchhouse(spare, "remove", "--yes", file),
        "rebuild": benchhouse(spare, "rebuild"),
        "demo": benchhouse(spare, "demo"),
        "compare of two files": benchhouse(spare, "compare", file, other),
        "check of eight hosts": benchhouse(spare, "check", fleet, "--path-pattern", "{host}/*"),
    }
    for name, cost in costs.items():
        report(f"{name}, to the first sync", cost, first)
    return home


def _in_python(home: Path, call: str) -> Cost:
    return cost_of(sys.executable, "-c", f"import benchhouse; home = {str(home)!r}; benchhouse.{call}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, help="a sources.toml, whose sources are fetched three times")
    parser.add_argument("--command", action="append", default=[], help="a further command that reads")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_reads(time_loads(Path(folder), arguments.sources), arguments.command, arguments.repeats)
