"""Brings the private tables up to date with what is staged. Only the runs that a change touches are loaded again."""

import glob
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from benchhouse.pipeline.common.home import Home
from benchhouse.pipeline.devices.catalogue import Catalogue
from benchhouse.pipeline.staging.stage import Staged, whole_batches
from benchhouse.pipeline.warehouse.changes import Changes
from benchhouse.pipeline.warehouse.device_matches import match_devices, store_devices
from benchhouse.pipeline.warehouse.queries import named_rows, scalar
from benchhouse.pipeline.warehouse.scripts import script

_STORED_BY_RUN = ("results", "copies", "measurements", "observations", "runs")
_TOUCHED_RUNS = "SELECT run_id FROM store.runs SEMI JOIN touched_runs USING (printed_key)"
_STAGED = """
CREATE TEMP MACRO staged(name) AS TABLE
SELECT *, (file_index::BIGINT << 32) + file_row_number AS place
FROM read_parquet([batch || '/' || name || '.parquet' FOR batch IN getvariable('batches')], hive_partitioning = false)
"""
_REPLACED = """
SELECT
    (SELECT count(*) FROM store.results SEMI JOIN once_current USING (result_id) WHERE NOT is_current) AS results,
    count(DISTINCT uri) AS files, coalesce(list_sort(list(DISTINCT uri))[:10], []) AS examples
FROM store.origins SEMI JOIN replaced_parses USING (parse_key)
"""


def load(database: Connection, home: Home, sources: list[Staged], changes: Changes) -> dict[str, Any]:
    """Tells `changes` which runs it touches, and gives an account of what was replaced."""
    catalogue = Catalogue.load(home.devices_file)
    if changes.is_everything:
        store_devices(database, catalogue.devices, is_listed=True)
    database.execute(_STAGED)
    _replace_origins(database, sources)
    database.execute("CREATE TEMP TABLE added_parses AS FROM store.origins ANTI JOIN store.parses USING (parse_key)")
    if _take_batches(database, home, "added_parses"):
        match_devices(database, catalogue)
        database.execute(script("load/parses"))
    for name in ("replaced_origins", "file_versions"):
        database.execute(
            f"DELETE FROM store.{name}; INSERT INTO store.{name} BY NAME FROM (\n{script(f'load/{name}')})"
        )
    database.execute(script("load/touched_runs"))

    _delete_touched_runs(database, changes)
    if _take_batches(database, home, "run_copies"):
        database.execute(script("load/runs"))
    changes.add_runs(_TOUCHED_RUNS)
    return named_rows(database, _REPLACED)[0]


def _replace_origins(database: Connection, sources: list[Staged]) -> None:
    loaded = dict(database.execute("SELECT source, digest FROM store.sources").fetchall())
    changed = [staged for staged in sources if loaded.get(staged.source) != staged.digest]
    outdated = loaded.keys() - {staged.source for staged in sources if staged not in changed}
    for table in ("origins", "sources") if outdated else ():
        database.execute(f"DELETE FROM store.{table} WHERE list_contains(?::VARCHAR[], source)", [list(outdated)])
    if changed:
        plans = _literal_paths(staged.plan for staged in changed)
        database.execute("INSERT INTO store.origins BY NAME FROM read_parquet(?, hive_partitioning = false)", [plans])
        database.executemany("INSERT INTO store.sources VALUES (?, ?)", [(s.source, s.digest) for s in changed])


def _delete_touched_runs(database: Connection, changes: Changes) -> None:
    touched = "run_number IN (SELECT run_number FROM store.runs SEMI JOIN touched_runs USING (printed_key))"
    database.execute(
        f"CREATE TEMP TABLE once_current AS SELECT result_id FROM store.results WHERE is_current AND {touched}"
    )
    if scalar(database, f"SELECT count(*) FROM ({_TOUCHED_RUNS})"):
        changes.add_runs(_TOUCHED_RUNS, are_replaced=True)
        for name in _STORED_BY_RUN:
            database.execute(f"DELETE FROM store.{name} WHERE {touched}")


def _take_batches(database: Connection, home: Home, parses: str) -> bool:
    """Points the macro `staged` at the batches that hold a table's parses, if there are any."""
    batches = database.execute(f"SELECT DISTINCT source, batch FROM {parses} ORDER BY batch").fetchall()
    folders = _literal_paths(whole_batches(home, batches))
    database.execute("SET VARIABLE batches = ?::JSON::VARCHAR[]", [json.dumps(folders)])
    return bool(folders)


def _literal_paths(paths: Iterable[Path]) -> list[str]:
    return [glob.escape(str(path)) for path in paths]
