"""Brings sources' staged rows up to date with their archives, reading only what has not been read."""

import io
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import polars as pl
from xxhash import xxh3_64_hexdigest

from benchhouse.pipeline.archive.repair import repair
from benchhouse.pipeline.archive.store import SourceArchive
from benchhouse.pipeline.common.errors import BenchhouseError
from benchhouse.pipeline.common.files import (
    atomically,
    delete,
    delete_at_once,
    delete_unfinished,
    digest_of_file,
    finished_names,
    read_json,
    write_json,
)
from benchhouse.pipeline.common.fingerprint import parsing_fingerprint
from benchhouse.pipeline.common.frames import read_parquet
from benchhouse.pipeline.common.home import Home
from benchhouse.pipeline.readers.registry import PLUG_IN_VERSIONS
from benchhouse.pipeline.staging.batch import Batch, is_whole
from benchhouse.pipeline.staging.context import contexts_of
from benchhouse.pipeline.staging.licenses import allows_commercial_use
from benchhouse.pipeline.staging.workers import batches_of, stage_batches
from benchhouse.schemas.staged import STAGED_TABLES, StagedParses
from benchhouse.schemas.table import dtypes_of

_PARSE = ["document_id", "context"]
_PLANNED_FROM = ("parses", "rejects")


class Staged(NamedTuple):
    """A source as it is ready to load."""

    source: str
    plan: Path  # its origins, each with its parse and that parse's batch
    digest: str  # changes when the plan does
    files: dict[str, int]  # by status, counting the latest version at each address
    rejected_rows: int


class DamagedStaging(Exception):
    """Some staged rows were damaged, and have been deleted. Staging again makes them anew."""


def stage(home: Home, sources: Iterable[str]) -> list[Staged]:
    """All are read together, so that small sources share the cores too."""
    stagings = [_Staging(home, source) for source in sources]
    unsettled = outdated = [staging for staging in stagings if staging.is_outdated]
    while unsettled:
        stage_batches([batch for staging in unsettled for batch in staging.unread_batches()])
        unsettled = [staging for staging in unsettled if staging.found_more_damage()]
    for staging in outdated:
        staging.write_plan()
    return [staging.staged() for staging in stagings]


class _Staging:
    """One source, on its way to being staged."""

    def __init__(self, home: Home, source: str) -> None:
        self._archive, self._folder = SourceArchive(home, source), _folder(home, source)
        if self._archive.damaged():
            repair(self._archive, self._archive.origins())
        self._stamp, self._note, names = self._archive.stamp(), _note_in(self._folder), self._batch_names()
        self.is_outdated = self._note.get("of") != _state(self._stamp, names)
        if self.is_outdated:
            _delete_damaged([self._folder / "batches" / name for name in names], _PLANNED_FROM)
            self._origins = _live_origins(self._archive)

    def unread_batches(self) -> list[Batch]:
        self._damaged = self._archive.damaged()
        origins = self._origins = self._origins.with_columns(contexts_of(self._origins, self._damaged))
        unread = origins.join(_parses(self._folder, self._batch_names()), _PARSE, how="anti", maintain_order="left")
        return batches_of(self._archive, self._folder / "batches", unread.unique(_PARSE, maintain_order=True), origins)

    def found_more_damage(self) -> bool:
        """That changes contexts, and so what is to be read."""
        return self._archive.damaged() != self._damaged

    def write_plan(self) -> None:
        names = self._batch_names()
        plan = self._origins.join(_parses(self._folder, names), _PARSE, how="left", maintain_order="left")
        plan = plan.join(self._archive.appearances(), ["uri", "document_id"], how="left", maintain_order="left")
        latest = plan.filter("is_latest")
        rejects = [self._folder / "batches" / name / "rejects.parquet" for name in names]
        rejected_rows = (
            read_parquet(rejects, ["parse_key"]).join(latest, "parse_key", how="semi").height if names else 0
        )
        self._note = {
            "of": _state(self._stamp, names),
            "digest": _saved(plan, self._archive.source, self._folder),
            "files": dict(latest["status"].value_counts().sort("status").iter_rows()),
            "rejected_rows": rejected_rows,
        }
        write_json(self._folder / "plan.json", self._note)

    def staged(self) -> Staged:
        digest, files, rejected_rows = (self._note[name] for name in ("digest", "files", "rejected_rows"))
        return Staged(self._archive.source, self._folder / "plans" / digest, digest, files, rejected_rows)

    def _batch_names(self) -> list[str]:
        return finished_names(self._folder / "batches")


def whole_batches(home: Home, batches: Iterable[tuple[str, str]]) -> list[Path]:
    """The folder of each source's batch. One flipped bit in it could be a wrong number, so each is checked."""
    folders = [_folder(home, source) / "batches" / batch for source, batch in batches]
    if _delete_damaged(folders, STAGED_TABLES):
        raise DamagedStaging
    return folders


def discard_staged(home: Home) -> None:
    for folder in home.staging.iterdir():
        delete(folder)


def tidy_staged(home: Home, staged: Staged) -> None:
    """Deletes older plans, and what other versions of the readers staged. Call it under the warehouse's lock."""
    folder = _folder(home, staged.source)
    published_at = staged.plan.stat().st_mtime
    for plan in staged.plan.parent.glob("[!.]*"):
        if plan.stat().st_mtime < published_at:
            delete(plan)
    for other in folder.parent.iterdir():
        if other != folder:
            delete(other)
    for place in (folder, folder / "batches", folder / "plans"):
        delete_unfinished(place)


def _folder(home: Home, source: str) -> Path:
    return home.staging / source / xxh3_64_hexdigest(f"{parsing_fingerprint()}{PLUG_IN_VERSIONS}".encode())


def _note_in(folder: Path) -> dict[str, Any]:
    """What the last staging came to; empty if that or its plan is damaged."""
    with suppress(BenchhouseError, OSError, KeyError):
        note = read_json(folder / "plan.json")
        if digest_of_file(folder / "plans" / note["digest"]) == note["digest"]:
            return note
    return {}


def _delete_damaged(batches: list[Path], tables: Iterable[str]) -> bool:
    damaged = [batch for batch in batches if not is_whole(batch, tables)]
    for batch in damaged:
        delete_at_once(batch)
    return bool(damaged)


def _state(archive_stamp: str, batches: list[str]) -> str:
    return xxh3_64_hexdigest(msgspec.json.encode([archive_stamp, batches]))


def _live_origins(archive: SourceArchive) -> pl.DataFrame:
    origins = archive.origins().with_columns(is_latest=pl.col("uri").is_last_distinct())
    # A refusal, such as of a file that could not be read, ends when something else is fetched from its address.
    is_kept = pl.col("refusal").is_null() | pl.col("is_latest") | pl.col("commit_sha").is_not_null()
    return origins.filter(is_kept)


def _parses(folder: Path, batches: list[str]) -> pl.DataFrame:
    """Two runs at once may both have read a document; the first batch by name is used."""
    columns = [*_PARSE, "parse_key", "status"]
    if not batches:
        return pl.DataFrame(schema=dtypes_of(StagedParses)).select(*columns, batch=pl.lit(None, pl.String))
    files = [folder / "batches" / batch / "parses.parquet" for batch in batches]
    parses = pl.scan_parquet(files, glob=False, hive_partitioning=False, include_file_paths="file")
    batch = pl.col("file").str.strip_suffix("/parses.parquet").str.strip_prefix(f"{folder / 'batches'}/")
    return parses.select(*columns, batch=batch).unique(_PARSE, keep="first", maintain_order=True).collect()


def _saved(plan: pl.DataFrame, source: str, folder: Path) -> str:
    """Gives its digest, which is also its file's name."""
    verdicts = {name: allows_commercial_use(name) for name in plan["license"].drop_nulls().unique()}
    plan = plan.drop("stamp", "tenure", "pack", "refusal", "context", "status").with_columns(
        source=pl.lit(source),
        commercial_use=pl.col("license").replace_strict(verdicts, default=None, return_dtype=pl.Boolean),
    )
    content = io.BytesIO()
    plan.rechunk().write_parquet(content, compression="lz4")
    digest = xxh3_64_hexdigest(content.getbuffer())
    with atomically(folder / "plans" / digest) as draft:
        draft.write_bytes(content.getbuffer())
    return digest
