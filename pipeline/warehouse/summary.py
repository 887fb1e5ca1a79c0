"""What a build holds, saved beside it so that `status` and the UI need not open it."""

from typing import Any

from duckdb import DuckDBPyConnection as Connection

from benchhouse.pipeline.common.clock import now
from benchhouse.pipeline.readers.registry import PLUG_IN_ERRORS
from benchhouse.pipeline.warehouse.derive import Derived
from benchhouse.pipeline.warehouse.queries import named_rows, scalar
from benchhouse.pipeline.warehouse.snapshots import objects_in

_WORST_FINDINGS = "FROM findings_summary QUALIFY rank = min(rank) OVER (PARTITION BY rule) ORDER BY rank LIMIT 5"
_RULES = "SELECT rule, sum(results) AS results, arg_min(message, rank) AS example FROM findings_summary GROUP BY rule"
_SOURCES = """
SELECT
    source, count(*) AS files, coalesce(sum(results) FILTER (is_current), 0) AS results,
    count(*) FILTER (is_latest AND status = 'rejected') AS rejected
FROM (
    SELECT
        origins.source, max(results) AS results, bool_or(is_latest) AS is_latest, bool_or(is_current) AS is_current,
        min(status) AS status
    FROM store.origins JOIN store.parses USING (parse_key) JOIN store.parse_states USING (parse_key)
    GROUP BY origins.source, origins.document_id
)
GROUP BY source
"""


def summarise(database: Connection, derived: Derived) -> dict[str, Any]:
    return {
        "published_at": now().isoformat(timespec="seconds"),
        "objects": objects_in(database),
        "tables": derived.tables,
        "errors": [*PLUG_IN_ERRORS, *derived.mistakes],
        "unread_files": scalar(
            database, "SELECT count(*) FROM store.parses WHERE status IN ('rejected', 'unrecognized')"
        ),
        "sources": {row.pop("source"): row for row in named_rows(database, _SOURCES)},
        "rules": {row.pop("rule"): row for row in named_rows(database, _RULES)},
        "worst_findings": named_rows(database, _WORST_FINDINGS),
    }
