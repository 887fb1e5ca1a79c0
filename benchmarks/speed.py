"""The ratios of docs/speed.md, each from whole processes that take turns in one run.

uv run python -m benchmarks.speed [PART]...
"""

import argparse
import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from functools import cached_property, partial
from pathlib import Path

from benchhouse.pipeline.common.home import Home
from benchmarks.large_inputs import write_gemm_tables, write_history, write_large_file, write_small_tables
from benchmarks.measure import Cost, benchhouse, configured, cost_of, interleaved, report
from benchmarks.synthetic import write_exports

_ROOT = Path(__file__).parent.parent
_PEER = f"uv run --quiet --script {shlex.quote(str(_ROOT / 'benchmarks' / 'dlt_peer.py'))}"
_PARTS = (
    *("first", "steps", "more", "tables", "small", "small_tables", "log", "idle", "backfill"),
    *("scale", "scale_tables"),
)
_SOURCES = 35
_SHAPES = 110_000


class Benchmark:
    def __init__(self, scratch: Path, options: argparse.Namespace) -> None:
        self._scratch, self._options, self._repeats = scratch, options, options.repeats
        self._unused_numbers = itertools.count(10**6, 10)

    def first(self) -> None:
        self._against_peer("First ingest", self._files)

    def steps(self) -> None:
        """Two cores could at best halve each step's time."""
        for what, files in (("exports", self._files), ("GEMM tables", self._tables)):
            shutil.rmtree(home := self._scratch / "fresh", ignore_errors=True)
            peer = interleaved(self._repeats, [self._peer])[0]
            done = subprocess.run(
                [sys.executable, "-m", "benchmarks.steps", home, files], capture_output=True, check=True
            )
            for step, seconds in json.loads(done.stdout).items():
                share = seconds / 2 / peer.seconds
                print(f"The {what}, {step}: {seconds:.2f} s CPU, half of which is {share:.2f} of the peer's time")

    def tables(self) -> None:
        self._against_peer("First ingest of GEMM tables", self._tables)
        home = Home(self._scratch / "fresh")
        held = sum(path.lstat().st_size for path in home.path.rglob("*"))
        print(f"Their warehouse: {home.warehouse.stat().st_size / 1e6:.0f} MB; the home, {held / 1e6:.0f} MB")
        for what, files in (("Ten small files", self._ten_new_files), ("Two rows", self._two_new_rows)):
            trials = [lambda: benchhouse(home.path, "ingest", files()), lambda: self._load_afresh(files(), "empty")]  # noqa: B023
            report(f"{what} into that, to an empty home", *interleaved(self._repeats, trials))

    def small(self) -> None:
        self._against_earlier("Ten files into an empty home", self._ten_new_files(), 3 * self._repeats)

    def small_tables(self) -> None:
        write_small_tables(folder := self._scratch / "small-tables", 2000)
        self._against_earlier("2,000 plain tables of ten rows", folder, self._repeats)

    def log(self) -> None:
        write_large_file(file := self._scratch / "rocblas.log", "rocblas-bench log", 10**8)
        self._against_earlier("A rocblas-bench log of 100 MB", file, self._repeats)

    def more(self) -> None:
        benchhouse(small := self._scratch / "small", "ingest", self._ten_new_files())
        trials = [partial(self._ten_more, home) for home in (self._full_home, small)]
        report("Ten more files, full warehouse to nearly empty", *interleaved(self._repeats, trials))

    def idle(self) -> None:
        homes = [self._scratch / "all", self._scratch / "one"]
        for number in range(_SOURCES):
            write_history(repository := self._scratch / f"source-{number}", commits=3, kernels=1 + number)
            for home in homes[: 1 if number else 2]:
                home.mkdir(exist_ok=True)
                with (home / "sources.toml").open("a", encoding="utf-8") as sources:
                    print(f'sources.s{number}.git = "{repository.as_uri()}"', file=sources)
        trials = [partial(benchhouse, home, "sync") for home in homes]
        interleaved(1, trials)
        report(f"Sync of {_SOURCES} repositories with nothing new, to one", *interleaved(2 * self._repeats, trials))

    def backfill(self) -> None:
        for commits in (20, 2000):
            write_history(repository := self._scratch / f"repository-{commits}", commits, kernels=2)
            home = configured(self._scratch / f"history-{commits}", "git", repository.as_uri())
            trace = self._scratch / f"trace-{commits}"
            command = (sys.executable, "-m", "benchhouse", "--home", home, "backfill")
            cost = cost_of(*command, environment={"GIT_TRACE2_EVENT": str(trace)})
            processes = trace.read_text().count('"event":"start"')
            print(
                f"Backfill of {commits:,} commits: {processes} git processes, the server's included ({cost})",
                flush=True,
            )

    def scale(self) -> None:
        small, large = self._scratch / "tenth", self._scratch / "tenfold"
        write_exports(small, range(self._options.files))
        results = write_exports(large, range(10 * self._options.files))
        os.sync()
        tenth = self._load_afresh(small)
        report(f"Ten times the files ({results:,} results)", self._load_afresh(large), tenth)
        print(f"Ten more files into that: {self._ten_more(self._scratch / 'fresh')}", flush=True)

    def scale_tables(self) -> None:
        small, large = self._scratch / "tenth-tables", self._scratch / "tenfold-tables"
        write_gemm_tables(small, _SHAPES)
        results = sum(write_gemm_tables(large / str(part), _SHAPES, first=part * _SHAPES // 64) for part in range(10))
        tenth = self._load_afresh(small)
        report(f"Ten times the tables ({results:,} results)", self._load_afresh(large), tenth)

    def _against_peer(self, what: str, files: Path) -> None:
        self._peer()  # installs it, and brings the files into the page cache
        report(f"{what}, to the peer", *interleaved(self._repeats, [partial(self._load_afresh, files), self._peer]))

    def _against_earlier(self, what: str, files: Path, repeats: int) -> None:
        def earlier() -> Cost:
            shutil.rmtree(home := self._scratch / "earlier", ignore_errors=True)
            return cost_of(*shlex.split(self._options.earlier), "--home", home, "ingest", files, watch_memory=True)

        if self._options.earlier:
            report(
                f"{what}, to the earlier release", *interleaved(repeats, [partial(self._load_afresh, files), earlier])
            )

    def _peer(self) -> Cost:
        """It loads the exports, whatever it is held against."""
        (output := self._scratch / "peer.duckdb").unlink(missing_ok=True)
        return cost_of(*shlex.split(self._options.peer), self._files, output, watch_memory=True)

    @cached_property
    def _tables(self) -> Path:
        if not self._options.tables:
            write_gemm_tables(self._scratch / "tables", _SHAPES)
        return Path(self._options.tables or self._scratch / "tables").resolve()

    @cached_property
    def _files(self) -> Path:
        if not self._options.inputs:
            write_exports(self._scratch / "files", range(self._options.files))
        return Path(self._options.inputs or self._scratch / "files").resolve()

    @cached_property
    def _full_home(self) -> Path:
        benchhouse(self._scratch / "full", "ingest", self._files)
        return self._scratch / "full"

    def _load_afresh(self, files: Path, home: str = "fresh") -> Cost:
        shutil.rmtree(self._scratch / home, ignore_errors=True)
        return benchhouse(self._scratch / home, "ingest", files, watch_memory=True)

    def _ten_more(self, home: Path) -> Cost:
        return benchhouse(home, "ingest", self._ten_new_files())

    def _ten_new_files(self) -> Path:
        first = next(self._unused_numbers)
        write_exports(self._scratch / str(first), range(first, first + 10))
        return self._scratch / str(first)

    def _two_new_rows(self) -> Path:
        file = self._scratch / f"{next(self._unused_numbers)}.csv"
        file.write_text(
            f"device,workload,value,unit\nH200,solver,{file.stem},ns\nB200,solver,{file.stem},us\n", "utf-8"
        )
        return file


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(_PARTS)}; default: all")
    parser.add_argument("--files", type=int, default=20_000, help="how many exports to make")
    parser.add_argument("--inputs", help="a folder of OpenBenchmarking JSON exports to use instead")
    parser.add_argument("--peer", default=_PEER, help="a command that takes that folder and a DuckDB file to write")
    parser.add_argument(
        "--tables", help="a folder of aiconfigurator's gemm_perf.parquet files to use instead of made-up ones"
    )
    parser.add_argument("--earlier", help="the command of an earlier release, for `small`, `small_tables` and `log`")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(Path(folder), arguments)
        for part in arguments.parts or _PARTS:
            getattr(benchmark, part)()
