"""The database that a build writes: opening it, and creating its tables from their declarations."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import starmap
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from benchhouse.pipeline.warehouse.queries import literal
from benchhouse.pipeline.warehouse.scripts import script
from benchhouse.pipeline.warehouse.tables import PublicTable, built_in_tables
from benchhouse.schemas import staged
from benchhouse.schemas.table import Table, columns_of

_MOSTLY_DISTINCT = ("result_id", "case_id", "variant", "series", "message", "locator")
_SETTINGS: dict[str, Any] = {
    "storage_compatibility_version": "v1.0.0",  # so that DuckDB 1.x clients open the file
    "preserve_insertion_order": False,
    "autoinstall_known_extensions": False,
    "write_buffer_row_group_count": 1,
    # Each unpacks text that a join had left as a dictionary, which costs more than it saves.
    "disabled_optimizers": "compressed_materialization, distinct_aggregate_rewrite",
    "checkpoint_threshold": "1TB",  # once, at the end
    "memory_limit": "2250MB",
    "max_temp_directory_size": "16GB",  # the default would let a bad plan fill the disk
}
_IN_THE_FILE = "USE warehouse; SET enable_progress_bar = false"
_OF_A_RUN = {"run_number": "INTEGER", "case_number": "INTEGER", "is_current": "BOOLEAN"}
_OF_A_RESULT = {"result_id": "VARCHAR", "setup_number": "INTEGER", **_OF_A_RUN}
# The private tables that hold staged rows, with the columns that loading adds and those that it leaves out.
_STORED_AS_STAGED: dict[str, tuple[list[type[Table]], dict[str, str], set[str]]] = {
    "parses": ([staged.StagedParses], dict.fromkeys(("results", "observations", "rejects"), "BIGINT"), set()),
    "machines": ([staged.StagedMachines], {}, set()),
    "cases": ([staged.StagedCases], {"case_number": "INTEGER"}, set()),
    "rejects": ([staged.StagedRejects], {}, set()),
    "observations": ([staged.StagedObservations], _OF_A_RUN, {"run_key", "case_key"}),
    "measurements": ([staged.StagedMeasurements], _OF_A_RESULT, {"result_key", "is_physical"}),
    "results": (
        [staged.StagedResults, staged.StagedQuantities],
        {**_OF_A_RESULT, **dict.fromkeys(staged.FURTHER_COLUMNS.values(), "DOUBLE"), "commercial_use": "BOOLEAN"},
        {"result_key", "run_key", "case_key", "setup_key", "is_physical"},
    ),
}


@contextmanager
def open_for_build(file: Path) -> Iterator[Connection]:
    """With no log and no transaction: the file is a draft, which is thrown away if the build fails."""
    is_new = not file.exists()
    with duckdb.connect(config=_SETTINGS | {"temp_directory": f"{file}.tmp"}) as database:
        database.execute(f"ATTACH {literal(str(file))} AS warehouse (RECOVERY_MODE no_wal_writes); {_IN_THE_FILE}")
        if is_new:
            _execute_as_one(database, _private_definitions())
        database.execute(script("macros"))
        yield database
        database.execute("CHECKPOINT")


@contextmanager
def creating_public_tables(database: Connection) -> Iterator[None]:
    """They are there once the block ends. Meanwhile it can load the private ones, on the other core."""
    with second_connection(database) as connection, ThreadPoolExecutor(1) as thread:
        creating = thread.submit(_execute_as_one, connection, list(_public_definitions()))
        yield
        creating.result()


def second_connection(database: Connection) -> Connection:
    """For another thread. It shares the file and the database `memory`, but no temporary table or macro."""
    second = database.cursor()
    second.execute(_IN_THE_FILE)
    return second


def declared_query(table: PublicTable) -> str:
    """Its query, cut down to the declared columns in their order and with their types."""
    columns = ", ".join(f'"{column.name}"::{column.sql_type} AS "{column.name}"' for column in table.columns)
    return f"SELECT {columns or '*'} FROM (\n{table.file.query}\n)"


def _execute_as_one(database: Connection, statements: Iterable[str]) -> None:
    database.execute(";\n".join(["BEGIN", *statements, "COMMIT"]))


def _private_definitions() -> Iterator[str]:
    yield "CREATE SCHEMA store"
    yield script("store")
    for name, (models, added, left_out) in _STORED_AS_STAGED.items():
        kept = {column.name: column.sql_type for model in models for column in columns_of(model)}
        yield _creation(f"store.{name}", {key: kind for key, kind in kept.items() if key not in left_out} | added)


def _public_definitions() -> Iterator[str]:
    for table in built_in_tables():
        if table.is_view:
            yield f"CREATE VIEW {table.name} AS {declared_query(table)}"
        else:
            yield _creation(table.name, {column.name: column.sql_type for column in table.columns})
        yield f"COMMENT ON {'VIEW' if table.is_view else 'TABLE'} {table.name} IS {literal(table.description)}"
        for column in table.columns:
            yield f'COMMENT ON COLUMN {table.name}."{column.name}" IS {literal(column.description)}'
    yield script("cost_macros")


def _creation(table: str, types: Mapping[str, str]) -> str:
    return f"CREATE TABLE {table} ({', '.join(starmap(_field, types.items()))})"


def _field(name: str, sql_type: str) -> str:
    # Left to itself, DuckDB tries every method on every block of text, which doubles the cost of writing it.
    method = "fsst" if name in _MOSTLY_DISTINCT else "dictionary"
    return f'"{name}" {sql_type}' + (f" USING COMPRESSION {method}" if sql_type == "VARCHAR" else "")
