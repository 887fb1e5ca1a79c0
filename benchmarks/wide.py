"""Whether time follows size for inputs of other shapes, and what each reader and the UI cost.

uv run python -m benchmarks.wide [files] [growth] [logs] [history] [readers] [ui]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchhouse.pipeline.readers.parse import parse_document
from benchmarks.interfaces import time_reads
from benchmarks.large_inputs import LARGE_FILES, MULTIPLYING, write_history, write_large_file, write_tiny_logs
from benchmarks.measure import Cost, benchhouse, configured, report
from benchmarks.synthetic import write_exports
from benchmarks.through_ui import seconds_to_sync_folder
from tests.readers.examples import EXAMPLES

_READS = 200


def files(scratch: Path) -> None:
    for kind in LARGE_FILES:
        _tenfold(f"A {kind} of 100 MB, to 10 MB", scratch / kind, partial(write_large_file, kind=kind), 10**7)


def growth(scratch: Path) -> None:
    def load(name: str, rows: int) -> Cost:
        (file := scratch / f"{name}-{rows}.csv").write_text(MULTIPLYING[name](rows), encoding="utf-8")
        return benchhouse(file.with_suffix(""), "ingest", file, watch_memory=True)

    one_row = load("repeats", 1)
    for name in MULTIPLYING:
        for rows in (10_000, 100_000):
            report(f"{rows:,} rows of {name}, to one row", load(name, rows), one_row)


def logs(scratch: Path) -> None:
    _tenfold("50,000 tiny logs, to 5,000", scratch, write_tiny_logs, 5000)


def history(scratch: Path) -> None:
    costs = []
    for commits in (2000, 200):
        results = write_history(repository := scratch / f"repository-{commits}", commits, kernels=50)
        home = configured(scratch / str(commits), "git", repository.as_uri())
        costs.append(benchhouse(home, "backfill", watch_memory=True))
    report(f"A history of {10 * results:,} results with sweeps and energy, to a tenth", *costs)
    time_reads(scratch / "2000")


def readers(_scratch: Path) -> None:
    for name, text in EXAMPLES.items():
        started = time.perf_counter()
        for _ in range(_READS):
            parse_document(text.encode())
        print(f"{name}: {(time.perf_counter() - started) / _READS * 1e3:.2f} ms for {len(text):,} characters")


def ui(scratch: Path) -> None:
    for count in (10, 20_000):
        write_exports(folder := scratch / f"files-{count}", range(count))
        command = benchhouse(configured(scratch / f"command-{count}", "folder", folder), "sync")
        seconds = seconds_to_sync_folder(scratch / f"ui-{count}", folder)
        report(f"A sync of {count:,} files from the UI, to the command", Cost(seconds, 0, 0), command)


def _tenfold(what: str, folder: Path, write: Callable[..., None], size: int) -> None:
    folder.mkdir(exist_ok=True)
    costs = []
    for times in (10, 1):
        write(folder / f"input-{times}", size=times * size)
        costs.append(benchhouse(folder / str(times), "ingest", folder / f"input-{times}", watch_memory=True))
    report(what, *costs)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (files, growth, logs, history, readers, ui)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default: all")
    for name in parser.parse_args().parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
