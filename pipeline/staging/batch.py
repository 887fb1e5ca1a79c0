"""Reads the documents of one pack and writes their validated rows as one batch of Parquet files."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
import polars as pl

from benchhouse.pipeline.archive.store import SourceArchive
from benchhouse.pipeline.common.files import atomically, digest_of_file
from benchhouse.pipeline.readers.parse import Parse, parse_document, reader_failure
from benchhouse.pipeline.staging.context import Context
from benchhouse.pipeline.staging.identity import key_of
from benchhouse.pipeline.staging.results import with_quantities
from benchhouse.pipeline.staging.rows import Rows
from benchhouse.pipeline.staging.validate import settle_statuses, validate

_DIGESTS = "digests.json"
_ROWS_IN_A_GROUP = 32_768  # bounds the memory that writing takes
_CONTEXT = msgspec.json.Decoder(Context)


class Batch(NamedTuple):
    archive: SourceArchive
    folder: Path
    parses: list[tuple[str, str]]  # each document's id and encoded context
    packs: dict[str, set[str]]  # the documents needed from each pack, companions included
    cost: int  # roughly what reading them takes, in bytes


class _Job(NamedTuple):
    parse_key: int
    document_id: str
    context: Context


def stage_batch(batch: Batch) -> int:
    contents = batch.archive.read_packs(batch.packs)
    jobs = [
        _Job(key_of(batch.folder.name, document_id, context), document_id, _CONTEXT.decode(context))
        for document_id, context in batch.parses
    ]
    # The archive has marked what is missing as damaged, so staging comes back to reject it.
    jobs = [job for job in jobs if job.context.refusal or _has_bytes(job, contents)]
    if not jobs:
        return 0
    with _without_cycle_collection():
        try:
            frames = _frames(jobs, contents, {})
        except Exception:  # some reader gave rows that no table can hold; only its file may suffer
            frames = _frames(jobs, contents, dict(_offenders(jobs, contents)))
    with atomically(batch.folder) as draft:
        draft.mkdir()
        for name, frame in frames.items():
            frame.write_parquet(
                draft / f"{name}.parquet", compression="lz4", statistics=False, row_group_size=_ROWS_IN_A_GROUP
            )
        digests = {name: digest_of_file(draft / f"{name}.parquet") for name in frames}
        (draft / _DIGESTS).write_bytes(msgspec.json.encode(digests))
    return len(jobs)


def is_whole(folder: Path, tables: Iterable[str]) -> bool:
    """Whether those files of a batch are as they were written."""
    try:
        digests = msgspec.json.decode((folder / _DIGESTS).read_bytes())
        return all(digest_of_file(folder / f"{name}.parquet") == digests[name] for name in tables)
    except (OSError, ValueError, KeyError):
        return False


def _has_bytes(job: _Job, contents: Mapping[str, bytes]) -> bool:
    return job.document_id in contents and all(other in contents for other in job.context.companions.values())


def _frames(jobs: list[_Job], contents: Mapping[str, bytes], failures: dict[int, str]) -> dict[str, pl.DataFrame]:
    rows = Rows()
    for parse_key, document_id, context in jobs:
        if reason := context.refusal or failures.get(parse_key):
            parse = Parse("rejected", reason=reason)
        else:
            companions = {role: contents[other] for role, other in context.companions.items()}
            parse = parse_document(contents[document_id], companions, context.path_settings)
        rows.add(parse_key, document_id, context, parse)
    frames = settle_statuses(validate(rows.frames()))
    # The warehouse keeps this order, in which a run's and a setup's columns compress to almost nothing.
    results = frames["results"].sort("run_key", "setup_key", maintain_order=True)
    return frames | {"results": with_quantities(results, frames["measurements"], frames["cases"])}


def _offenders(jobs: list[_Job], contents: Mapping[str, bytes]) -> Iterator[tuple[int, str]]:
    try:
        _frames(jobs, contents, {})
    except Exception as error:
        if len(jobs) == 1:
            yield jobs[0].parse_key, reader_failure(error)
        else:
            yield from _offenders(jobs[: len(jobs) // 2], contents)
            yield from _offenders(jobs[len(jobs) // 2 :], contents)


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Rows hold no cycles, and the collector would walk all of them again and again as they pile up."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
