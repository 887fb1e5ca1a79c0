"""What a load came to."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchhouse.pipeline.common.home import Home
from benchhouse.pipeline.common.progress import Fetched, ProgressListener, listener, reporting_to
from benchhouse.pipeline.warehouse.snapshots import Snapshot, open_warehouse

_SET_ASIDE = """
SELECT document_id, arg_max(origins.uri, (origins.fetched_at, origins.uri)) AS latest_uri, status, format, reason
FROM documents SEMI JOIN (SELECT unnest($1::JSON::VARCHAR[]) AS document_id) USING (document_id)
JOIN origins USING (document_id)
WHERE status IN ('rejected', 'unrecognized') GROUP BY ALL ORDER BY latest_uri
"""


@dataclass(frozen=True)
class Loaded:
    """What `ingest`, `sync` or `backfill` did. All that could be loaded is published, whatever else failed."""

    warehouse: Path
    new_files: int
    new_results: int
    replaced_results: int  # earlier ones that a later version of their file has replaced
    total_results: int  # the current ones, in the whole warehouse
    rejected_rows: int  # rows set aside, of files whose other rows loaded
    rejected: dict[str, str] = field(default_factory=dict)  # each file's address, and the cause
    unrecognized: list[str] = field(default_factory=list)  # files of no known format, found in a folder or repository
    failed: dict[str, list[str]] = field(default_factory=dict)  # each source that could not be fetched, and the causes

    @property
    def ok(self) -> bool:
        return not (self.rejected or self.failed)


def loaded_by(home: Home, run: Callable[[], None]) -> Loaded:
    before, heard = _summary(home), _Outcomes(listener())
    with reporting_to(heard):
        run()
    after = _summary(home)
    new = {table: _rows(after, table) - _rows(before, table) for table in ("all_results", "rejected_rows")}
    loaded = Loaded(
        home.warehouse,
        new_files=sum(outcome.new_files for outcome in heard.outcomes),
        new_results=max(new["all_results"], 0),
        replaced_results=after["replaced"]["results"] if after != before else 0,
        total_results=_rows(after, "results"),
        rejected_rows=max(new["rejected_rows"], 0),
        failed={outcome.source: outcome.errors for outcome in heard.outcomes if outcome.errors},
    )
    named = {document_id for outcome in heard.outcomes for document_id in outcome.named_outright}
    ids = [document_id for outcome in heard.outcomes for document_id in outcome.documents]
    if ids and after.get("unread_files") != 0:
        with open_warehouse(home) as database:
            for document_id, uri, status, known_as, reason in database.execute(
                _SET_ASIDE, [json.dumps(ids)]
            ).fetchall():
                if status == "rejected" or (known_as is None and document_id in named):
                    loaded.rejected[uri] = reason
                else:
                    loaded.unrecognized.append(uri)
    return loaded


class _Outcomes(ProgressListener):
    """Keeps each fetch's outcome, and passes all on."""

    def __init__(self, outer: ProgressListener) -> None:
        self.outcomes: list[Fetched] = []
        self._outer = outer

    @contextmanager
    def progress(self, description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        with self._outer.progress(description, total) as advance:
            yield advance

    def fetched(self, outcome: Fetched) -> None:
        self.outcomes.append(outcome)
        self._outer.fetched(outcome)


def _summary(home: Home) -> dict[str, Any]:
    snapshot = Snapshot.current(home)
    return snapshot.summary() if snapshot else {}


def _rows(summary: dict[str, Any], table: str) -> int:
    """The first release's summary counts replaced results among `results`, and has no `all_results`."""
    tables = summary.get("tables", {})
    return int(tables.get(table, tables.get(table.removeprefix("all_"), {"rows": 0}))["rows"])
