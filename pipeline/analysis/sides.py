"""What `compare` sets side by side: a file, a run, a commit, a device, or the last runs of a history."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from duckdb import DuckDBPyConnection as Connection

from benchhouse.pipeline.analysis.boards import some_of
from benchhouse.pipeline.analysis.device_names import all_devices, devices_named, did_you_mean
from benchhouse.pipeline.analysis.disclosure import Disclosure, masked
from benchhouse.pipeline.analysis.local_files import Declarations, read_files
from benchhouse.pipeline.analysis.provenance import files_of_runs, is_private_sql
from benchhouse.pipeline.analysis.question import literal, one_of
from benchhouse.pipeline.analysis.runs import AmbiguousRunError, Run, described, runs_named
from benchhouse.pipeline.common.errors import BenchhouseError, ConfigError
from benchhouse.pipeline.common.home import Home
from benchhouse.pipeline.warehouse.queries import Row, named_rows
from benchhouse.pipeline.warehouse.snapshots import open_warehouse

Kind = Literal["file", "run", "commit", "device", "history"]
_COMMIT = re.compile(r"[0-9a-fA-F]{4,64}")
# Each followed file stands at its last version up to the commit, as a commit need not touch them all.
_AT_COMMIT = """
WITH here AS (SELECT DISTINCT source, commit_number FROM origins WHERE commit_sha = {sha})
SELECT result_id FROM history JOIN here USING (source) WHERE history.commit_number <= here.commit_number
QUALIFY history.commit_number = max(history.commit_number) OVER (PARTITION BY source, files)
"""
_ADDED_BY_COMMIT = "SELECT result_id FROM result_documents JOIN origins USING (document_id) WHERE commit_sha = {sha}"


@dataclass(frozen=True)
class Side:
    kind: Kind
    database: Connection
    condition: str  # over `facts`
    title: str
    problems: tuple[str, ...] = ()
    run: Run | None = None  # the one that it is

    @cached_property
    def runs(self) -> list[Row]:
        """Rows of `all_runs`. Those of a file include the runs in which everything failed."""
        if self.kind == "device":
            return []
        held = "true" if self.kind == "file" else f"run_id IN (SELECT run_id FROM facts WHERE {self.condition})"
        return named_rows(self.database, f"FROM all_runs WHERE {self.condition if self.kind == 'run' else held}")

    @cached_property
    def environment(self) -> dict[str, str]:
        """What all its runs record alike."""
        records = [run["hardware"] | run["software"] for run in self.runs] or [{}]
        return {fact: text for fact, text in records[0].items() if all(other.get(fact) == text for other in records)}

    @cached_property
    def observations(self) -> list[Row]:
        """The cases that failed or were skipped."""
        runs = one_of("run_id", (run["run_id"] for run in self.runs))
        return named_rows(
            self.database, f"FROM all_observations WHERE kind IN ('failed', 'skipped') AND {runs} ORDER BY ALL"
        )

    def public_title(self, disclosure: Disclosure) -> str:
        """As it may be passed on."""
        if self.kind == "file":
            return Path(self.title).resolve().name
        if not (run := self.run) or run.source in disclosure.public_sources:
            return self.title
        files = named_rows(self.database, f"FROM ({files_of_runs(self.condition)}) ORDER BY uri LIMIT 1")
        parts = (f"run {run.run_id}", *(disclosure.address(file, [run.host]) for file in files))
        return masked(", ".join((*parts, *run.devices))) + ("" if run.is_current else " (replaced)")

    def private_hosts(self, disclosure: Disclosure) -> list[str] | None:
        """None if all of it may be passed on."""
        is_private = is_private_sql(self.database, () if self.kind == "file" else disclosure.public_sources)
        query = f"SELECT DISTINCT host FROM facts WHERE {self.condition} AND {is_private}"
        hosts = [host for (host,) in self.database.execute(query).fetchall()]
        if not hosts and self.kind != "file":
            return None
        return [host for host in {*hosts, *(run["host"] for run in self.runs)} if host]


class Sides(ExitStack):
    """Opens the home only if a name needs it, and closes all that it opened."""

    def __init__(self, home: Home, declare: Declarations) -> None:
        super().__init__()
        self.home, self._declare = home, declare

    @cached_property
    def database(self) -> Connection:
        return self.enter_context(open_warehouse(self.home))

    def named(self, name: str | Path) -> Side:
        """A plain word is looked up in the home first, so that a folder called `main` hides no run of that label."""
        if isinstance(name, Path):
            return self._file(name)
        is_path = name != "" and _exists(name)
        if is_path and (not re.fullmatch(r"[\w-]+", name) or not self.home.warehouse.exists()):
            return self._file(Path(name))
        if not self.home.warehouse.exists():
            raise ConfigError(
                f"{name!r} is no file, and {self.home.path} has no warehouse in which to find a run, commit or device"
            )
        prefix, _, rest = name.partition(":")
        only, text = (prefix, rest) if prefix in ("run", "commit", "device") else (None, name)
        run_ids, by_start = runs_named(self.database, text) if only in (None, "run") else ([], False)
        if len(run_ids) == 1 and not by_start:
            return self._run(run_ids[0])
        if is_path and (by_start or not run_ids):
            return self._file(Path(name))
        if side := (only in (None, "device") and self._device(text)) or (
            only in (None, "commit") and self._commit(text)
        ):
            return side
        if len(run_ids) > 1:
            raise AmbiguousRunError(self.database, text, run_ids)
        if run_ids:
            return self._run(run_ids[0])
        labels = [
            label for (label,) in self.database.execute("SELECT DISTINCT label FROM all_runs").fetchall() if label
        ]
        raise ConfigError(
            f"{name!r} is no file, run, commit or device with results."
            f"{did_you_mean(text, [*labels, *all_devices(self.database)])} Find a run with `benchhouse runs WORDS`"
        )

    def _file(self, path: Path) -> Side:
        files = self.enter_context(read_files([path], self.home, self._declare))
        for file, status in files.statuses.items():
            if status == "rejected":  # its cases would pass for having been removed
                raise BenchhouseError(f"{file} was rejected: {files.problems[file]}")
        problems = tuple(f"{Path(file).name}: {problem}" for file, problem in files.problems.items())
        return Side("file", files.database, "true", str(path), problems)

    def _run(self, run_id: str) -> Side:
        (run,) = described(self.database, [run_id])
        return Side("run", self.database, f"run_id = {literal(run_id)}", str(run), run=run)

    def _device(self, text: str) -> Side | None:
        named = devices_named(text, all_devices(self.database))
        query = f"""
        SELECT DISTINCT device FROM devices WHERE results > 0 AND {one_of("device", named)}
        QUALIFY in_catalogue = max(in_catalogue) OVER ()
        """
        devices = [device for (device,) in self.database.execute(query).fetchall()]
        if len(devices) > 1:
            raise ConfigError(f"{text!r} names several devices: {some_of(devices)}. Give more of the name")
        if not devices:
            return None
        condition = f"is_current AND device = {literal(devices[0])}"
        return Side("device", self.database, condition, devices[0])

    def _commit(self, text: str) -> Side | None:
        if not _COMMIT.fullmatch(text):
            return None
        start = literal(text.lower())
        # Some files name the commit that they measured, which then counts for more than the one that stored them.
        for query in (
            f"SELECT DISTINCT software['commit'] AS sha, true FROM all_runs WHERE starts_with(sha, {start})",
            f"SELECT DISTINCT commit_sha, false FROM origins WHERE starts_with(commit_sha, {start})",
        ):
            commits = self.database.execute(query).fetchall()
            if len(commits) > 1:
                raise ConfigError(f"{len(commits):,} commits start with {text}. Give more of it")
            for sha, is_printed in commits:
                title = f"commit {sha[:12]}"
                condition = self._at_commit(literal(sha), is_printed)
                replaced = self.database.execute(f"SELECT bool_or(is_current) FROM facts WHERE {condition}").fetchall()
                title += " (replaced)" if replaced == [(False,)] else ""
                return Side("commit", self.database, condition, title)
        return None

    def _at_commit(self, sha: str, is_printed: bool) -> str:
        if is_printed:
            return f"run_id IN (SELECT run_id FROM all_runs WHERE software['commit'] = {sha})"
        followed = _AT_COMMIT.format(sha=sha)
        unfollowed = f"{_ADDED_BY_COMMIT.format(sha=sha)} EXCEPT SELECT result_id FROM history"
        return f"result_id IN (({followed}) UNION ({unfollowed}))"


def _exists(name: str) -> bool:
    try:
        return Path(name).exists()
    except OSError:  # such as a label too long for a file's name
        return False
