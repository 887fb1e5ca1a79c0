"""Brings one source's staged rows up to date with its archive, reading only what has not been read."""

import io
import os
import time
from collections import defaultdict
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
from benchhouse.pipeline.common.processes import most_helpers
from benchhouse.pipeline.common.progress import listener
from benchhouse.pipeline.readers.registry import PLUG_IN_VERSIONS
from benchhouse.pipeline.staging.batch import Batch, is_whole
from benchhouse.pipeline.staging.context import Context, contexts_of
from benchhouse.pipeline.staging.licenses import allows_commercial_use
from benchhouse.pipeline.staging.workers import stage_batches
from benchhouse.schemas.staged import STAGED_TABLES, StagedParses
from benchhouse.schemas.table import dtypes_of

_PARSE = ["document_id", "context"]
_PLANNED_FROM = ("parses", "rejects")
_SHARES_FOR_EACH_CORE = 3
_BYTES_THAT_A_FILE_COSTS = 16 * 2**10  # however small it is
_LEAST_BYTES_TO_SHARE = 3 * 2**20


class Staged(NamedTuple):
    """A source as it is ready to load."""

    source: str
    plan: Path  # its origins, each with its parse and that parse's batch
    digest: str  # changes when the plan does
    files: dict[str, int]  # by status, counting the latest version at each address
    rejected_rows: int


class DamagedStaging(Exception):
    """Some staged rows were damaged, and have been deleted. Staging again makes them anew."""


def stage(home: Home, source: str) -> Staged:
    archive = SourceArchive(home, source)
    folder = _folder(home, source)
    if archive.damaged():
        repair(archive, archive.origins())
    stamp, note = archive.stamp(), _note_in(folder)
    if note.get("of") != _state(stamp, finished_names(folder / "batches")):
        _delete_damaged([folder / "batches" / name for name in finished_names(folder / "batches")], _PLANNED_FROM)
        note = _restage(archive, folder, stamp)
        write_json(folder / "plan.json", note)
    return Staged(source, folder / "plans" / note["digest"], note["digest"], note["files"], note["rejected_rows"])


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


def _restage(archive: SourceArchive, folder: Path, stamp: str) -> dict[str, Any]:
    origins, damaged = _live_origins(archive), None
    while damaged != (damaged := archive.damaged()):  # reading may find more damage, and so change contexts
        origins = origins.with_columns(contexts_of(origins, damaged))
        _read_unread(archive, folder, origins)
    names = finished_names(folder / "batches")
    plan = origins.join(_parses(folder, names), _PARSE, how="left", maintain_order="left")
    plan = plan.join(archive.appearances(), ["uri", "document_id"], how="left", maintain_order="left")
    latest = plan.filter("is_latest")
    rejects = [folder / "batches" / name / "rejects.parquet" for name in names]
    rejected_rows = read_parquet(rejects, ["parse_key"]).join(latest, "parse_key", how="semi").height if names else 0
    return {
        "of": _state(stamp, names),
        "digest": _write_plan(plan, archive.source, folder),
        "files": dict(latest["status"].value_counts().sort("status").iter_rows()),
        "rejected_rows": rejected_rows,
    }


def _read_unread(archive: SourceArchive, folder: Path, origins: pl.DataFrame) -> None:
    read = _parses(folder, finished_names(folder / "batches"))
    unread = origins.join(read, _PARSE, how="anti", maintain_order="left")
    if unread.height:
        batches = _batches(archive, folder, unread.unique(_PARSE, maintain_order=True), origins)
        with listener().progress(f"Reading {archive.source}", sum(len(batch.parses) for batch in batches)) as advance:
            stage_batches(batches, advance)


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


def _batches(archive: SourceArchive, folder: Path, unread: pl.DataFrame, origins: pl.DataFrame) -> list[Batch]:
    """One for each pack, or several where there are too few packs to keep every core busy."""
    companion_packs: dict[str, str] = {}
    batches = []
    size = pl.col("size_bytes").fill_null(0) + _BYTES_THAT_A_FILE_COSTS
    share = pl.max_horizontal(size.sum() // _SHARES_FOR_EACH_CORE // (most_helpers() + 1), _LEAST_BYTES_TO_SHARE)
    parts = unread.with_columns(part=(size.cum_sum() - size).over("pack") // share)
    for (pack, _), group in parts.group_by("pack", "part", maintain_order=True):
        parses = list(group.select(_PARSE).iter_rows())
        packs: dict[str, set[str]] = defaultdict(set)
        if pack:
            packs[pack] = set(group["document_id"].to_list())
        for context in group["context"].unique():
            for companion in msgspec.json.decode(context, type=Context).companions.values():
                companion_packs = companion_packs or dict(origins.select("document_id", "pack").iter_rows())
                packs[companion_packs[companion]].add(companion)
        batches.append(Batch(archive, folder / "batches" / _new_batch_name(), parses, dict(packs)))
    return batches


def _new_batch_name() -> str:
    """Later batches sort later, so that one which repeats a parse does not displace the loaded one."""
    return f"{time.time_ns():020d}-{os.urandom(4).hex()}"


def _write_plan(plan: pl.DataFrame, source: str, folder: Path) -> str:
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
