"""Load, derive, audit and publish, under one lock."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from filelock import FileLock, Timeout
from xxhash import xxh3_64_hexdigest

from benchhouse.pipeline.archive.store import SourceArchive
from benchhouse.pipeline.common.files import delete, delete_unfinished
from benchhouse.pipeline.common.fingerprint import warehouse_fingerprint
from benchhouse.pipeline.common.home import Home
from benchhouse.pipeline.common.progress import listener
from benchhouse.pipeline.staging.stage import DamagedStaging, Staged, discard_staged, stage, tidy_staged
from benchhouse.pipeline.warehouse.audit import audit, ledger_of, refuse_unexplained_loss
from benchhouse.pipeline.warehouse.changes import Changes
from benchhouse.pipeline.warehouse.database import creating_public_tables, open_for_build
from benchhouse.pipeline.warehouse.derive import derive
from benchhouse.pipeline.warehouse.erasure import erase_before_building
from benchhouse.pipeline.warehouse.load import load
from benchhouse.pipeline.warehouse.publish import delete_old_snapshots, mend_link, publishing, seal
from benchhouse.pipeline.warehouse.snapshots import DATABASE, LEDGER, Snapshot, kept_for_user
from benchhouse.pipeline.warehouse.summary import summarise


class Built(NamedTuple):
    is_new: bool
    summary: dict[str, Any]
    notes: list[str]  # about copies that are kept for a user's own tables


@contextmanager
def warehouse_lock(home: Home) -> Iterator[None]:
    """The system releases it when its holder is killed."""
    home.create()
    home.work.mkdir(exist_ok=True)
    lock = FileLock(home.work / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        with listener().progress("Waiting for another run to publish"):
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


def build_and_publish(home: Home, from_scratch: bool = False) -> Built:
    """Publishes what the archive holds, unless that is already published. `from_scratch` trusts nothing else."""
    with warehouse_lock(home):
        delete_unfinished(home.snapshots, older_than_seconds=0)
        mend_link(home)
        with_removals, previous = erase_before_building(home), Snapshot.current(home)
        if from_scratch:
            discard_staged(home)
        # Rows that are only deleted would stay in the file's bytes.
        may_reuse = not (from_scratch or with_removals)
        try:
            sources = _publish_if_changed(home, previous, may_reuse)
        except DamagedStaging:
            sources = _publish_if_changed(home, previous, may_reuse)
        for staged in sources:
            tidy_staged(home, staged)
        delete_old_snapshots(home, keep_previous=not with_removals)
        for archive in with_removals:
            archive.close_removal()
        current = Snapshot.current(home)
        assert current
        return Built(current != previous, current.summary(), kept_for_user(home))


def _publish_if_changed(home: Home, previous: Snapshot | None, may_reuse: bool) -> list[Staged]:
    # Every source, not only this run's: a killed run or a changed reader may have left another unread.
    sources = stage(home, [archive.source for archive in SourceArchive.all(home) if archive.log_names()])
    fingerprint = warehouse_fingerprint(home.devices_file)
    inputs = [fingerprint, [(staged.source, staged.digest) for staged in sources], _users_sql(home)]
    state = xxh3_64_hexdigest(msgspec.json.encode(inputs))
    earlier = previous.summary() if previous and may_reuse else {}
    if previous and earlier.get("state") == state and (previous.is_whole() or previous.was_written_to()):
        return sources
    if previous:
        refuse_unexplained_loss(home, sources, previous.folder / LEDGER)
    with publishing(home) as draft:
        is_copy = previous and earlier.get("fingerprint") == fingerprint and previous.copy_if_whole(draft / DATABASE)
        summary = _build(home, sources, draft, earlier if is_copy else {})
        seal(draft, summary | {"state": state, "fingerprint": fingerprint})
    for leftover in home.work.glob(f"{DATABASE}*"):  # warehouse format 1 kept a second database there
        delete(leftover)
    return sources


def _build(home: Home, sources: list[Staged], draft: Path, earlier: dict[str, Any]) -> dict[str, Any]:
    with open_for_build(draft / DATABASE) as database:
        changes = Changes(database, is_everything=not earlier)
        with listener().progress("Loading"), nullcontext() if earlier else creating_public_tables(database):
            replaced = load(database, home, sources, changes)
            audit(database)
        derived = derive(database, home, changes, earlier.get("tables", {}))
        ledger_of(database).write_parquet(draft / LEDGER)
        return summarise(database, derived) | {"replaced": replaced}


def _users_sql(home: Home) -> list[tuple[str, bytes]]:
    files = []
    for path in sorted([*home.tables.rglob("*.sql"), *home.rules.rglob("*.sql")]):
        with suppress(OSError):
            files.append((str(path.relative_to(home.path)), path.read_bytes()))
    return files
