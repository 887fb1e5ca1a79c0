"""Builds and checks each table, after those that it reads."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection as Connection

from benchhouse.pipeline.common.errors import AuditError
from benchhouse.pipeline.common.home import Home
from benchhouse.pipeline.common.progress import listener
from benchhouse.pipeline.warehouse.changes import Changes
from benchhouse.pipeline.warehouse.database import declared_query, second_connection
from benchhouse.pipeline.warehouse.findings import run_built_in_rules, run_users_rules
from benchhouse.pipeline.warehouse.inspection import Description, failed, inspect_table, unchanged
from benchhouse.pipeline.warehouse.queries import cause_of, column_list, literal, scalar
from benchhouse.pipeline.warehouse.rules import users_rules
from benchhouse.pipeline.warehouse.scripts import sql_files
from benchhouse.pipeline.warehouse.tables import ALL_FINDINGS, PublicTable, built_in_tables, is_free_name, tables_of

_BAD_NAME = "give it a name that no built-in table has, of small letters, digits and underscores"
_INSPECTORS = 2
_STEP = (
    "STRUCT(place BIGINT, value_before DOUBLE, value_after DOUBLE, commits_before BIGINT, commits_after BIGINT, "
    "p_value DOUBLE)"
)


class Derived(NamedTuple):
    tables: dict[str, Description]
    mistakes: list[dict[str, str]]  # in the user's tables and rules: each one's name, and a message


def derive(database: Connection, home: Home, changes: Changes, before: Mapping[str, Description]) -> Derived:
    """`before` describes the tables of the snapshot that the build started from, if it did."""
    tables = tables_of(home)
    _offer_steps(database)
    faults = [(rule.file, cause) for rule, cause in run_users_rules(database, users_rules(home), tables, changes)]
    described = _derive_built_in(database, [table for table in tables if table.model], changes, before)
    # On a connection of their own, so that no temporary table of the build hides one with the same name.
    with second_connection(database) as connection:
        _drop_users_tables(connection)
        for table in tables:
            if not table.model:
                described[table.name] = _derive_users_table(connection, table, changes)
                if fault := described[table.name]["check"]["message"]:
                    faults.append((table.file, fault))
    faults += [(file, _BAD_NAME) for file in sql_files(home.tables) if not is_free_name(file.name)]
    return Derived(
        described, [{"name": file.name, "message": f"{file.path} was left out: {why}"} for file, why in faults]
    )


def _derive_built_in(
    database: Connection, tables: Sequence[PublicTable], changes: Changes, before: Mapping[str, Description]
) -> dict[str, Description]:
    """Each is inspected in another thread while the next is built, as most queries keep only one core busy."""

    def inspect(table: PublicTable, rows: list[str]) -> Description:
        with second_connection(database) as connection:
            return inspect_table(connection, table, rows, changes, before.get(table.name))

    described, inspections = {}, {}
    with listener().progress("Deriving", len(tables)) as advance:
        threads = ThreadPoolExecutor(_INSPECTORS)
        try:
            for table in tables:
                if table.name == ALL_FINDINGS:
                    run_built_in_rules(database, table, changes)
                if table.is_view or _redo(table, changes) or table.name not in before:
                    inspections[table.name] = threads.submit(inspect, table, changes.rows_of(table))
                else:
                    described[table.name] = unchanged(before[table.name])
                advance(1)
            for name, inspection in inspections.items():
                described[name] = inspection.result()
                if fault := described[name]["check"]["message"]:
                    raise AuditError.about(fault, name)
        finally:
            threads.shutdown(cancel_futures=True)
    return {table.name: described[table.name] for table in tables}


def _redo(table: PublicTable, changes: Changes) -> int:
    try:
        return changes.redo(table, declared_query(table))
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise AuditError.about(f"{table.file.path.name} fails ({cause_of(error)})", table.name) from None


def _derive_users_table(database: Connection, table: PublicTable, changes: Changes) -> Description:
    if table.mistake:
        return failed(table, table.mistake)
    name = column_list([table.name])
    try:
        database.execute(f"CREATE TABLE {name} AS FROM (\n{table.file.query}\n)")
        database.execute(f"COMMENT ON TABLE {name} IS {literal(table.description)}")
        described = inspect_table(database, table, [f"FROM {name}"], changes, None)
    except duckdb.Error as error:
        described = failed(table, cause_of(error))
    if not described["check"]["passed"]:
        database.execute(f"DROP TABLE IF EXISTS {name}")
    return described


def _drop_users_tables(database: Connection) -> None:
    stored = "FROM duckdb_tables() WHERE database_name = current_database() AND schema_name = 'main'"
    for name in set(scalar(database, f"SELECT list(table_name) {stored}")) - {
        table.name for table in built_in_tables()
    }:
        database.execute(f"DROP TABLE {column_list([name])}")


def _offer_steps(database: Connection) -> None:
    def steps_in(levels: list[float]) -> list[tuple[object, ...]]:
        from benchhouse.pipeline.warehouse import steps  # SciPy is slow to import, and most builds have no history

        return list(map(tuple, steps.steps_in(levels)))

    database.create_function("steps_in", steps_in, [duckdb.sqltype("DOUBLE[]")], duckdb.sqltype(f"{_STEP}[]"))
