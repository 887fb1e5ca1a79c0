"""Cuts what is unread into batches, and spreads them over the machine's cores."""

import os
import time
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import polars as pl

from benchhouse.pipeline.archive.store import SourceArchive
from benchhouse.pipeline.common.processes import helpers, most_helpers
from benchhouse.pipeline.common.progress import listener
from benchhouse.pipeline.staging.batch import Batch, stage_batch
from benchhouse.pipeline.staging.context import Context

_SHARES_FOR_EACH_CORE = 3
_BYTES_THAT_A_FILE_COSTS = 16 * 2**10  # however small it is
# Each batch describes its cases anew, and starting a process costs about as much as reading this.
_LEAST_BYTES_TO_SHARE = 6 * 2**20


def batches_of(archive: SourceArchive, folder: Path, unread: pl.DataFrame, origins: pl.DataFrame) -> list[Batch]:
    """One for each pack, or several where there are too few packs to keep every core busy."""
    companion_packs: dict[str, str] = {}
    batches = []
    cost = pl.col("size_bytes").fill_null(0) + _BYTES_THAT_A_FILE_COSTS
    share = pl.max_horizontal(cost.sum() // _SHARES_FOR_EACH_CORE // (most_helpers() + 1), _LEAST_BYTES_TO_SHARE)
    parts = unread.with_columns(cost=cost, part=(cost.cum_sum() - cost).over("pack") // share)
    for (pack, _), group in parts.group_by("pack", "part", maintain_order=True):
        parses = list(group.select("document_id", "context").iter_rows())
        packs: dict[str, set[str]] = defaultdict(set)
        if pack:
            packs[pack] = set(group["document_id"].to_list())
        for context in group["context"].unique():
            for companion in msgspec.json.decode(context, type=Context).companions.values():
                companion_packs = companion_packs or dict(origins.select("document_id", "pack").iter_rows())
                packs[companion_packs[companion]].add(companion)
        batches.append(Batch(archive, folder / _new_batch_name(), parses, dict(packs), int(group["cost"].sum())))
    return batches


def stage_batches(batches: list[Batch]) -> None:
    if batches:
        with listener().progress("Reading", sum(len(batch.parses) for batch in batches)) as advance:
            _spread(batches, advance)


def _spread(batches: list[Batch], advance: Callable[[int], None]) -> None:
    """This process reads too, so it is busy while the others start."""
    shares = round(sum(batch.cost for batch in batches) / _LEAST_BYTES_TO_SHARE)
    wanted = min(most_helpers(), len(batches) - 1, shares - 1)
    waiting = deque(sorted(batches, key=lambda batch: -batch.cost))  # so that no long one is left for the end

    def work(stage: Callable[[Batch], int]) -> None:
        while batch := _next(waiting):
            advance(stage(batch))

    if wanted < 1:
        work(stage_batch)
        return
    with helpers(wanted) as processes, ThreadPoolExecutor(wanted) as feeders:
        feeding = [
            feeders.submit(work, lambda batch: processes.submit(stage_batch, batch).result()) for _ in range(wanted)
        ]
        try:
            work(stage_batch)
            for feeder in feeding:
                feeder.result()
        finally:
            waiting.clear()


def _next(waiting: deque[Batch]) -> Batch | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _new_batch_name() -> str:
    """Later batches sort later, so that one which repeats a parse does not displace the loaded one."""
    return f"{time.time_ns():020d}-{os.urandom(4).hex()}"
