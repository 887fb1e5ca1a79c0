"""The one way in which a small load stays cheap in a large warehouse.

A table names a partition column, such as run_id or case_id. A load changes the results of some runs, and so some
values of each such column. The table's rows with those values are deleted, and its SQL is run with each input narrowed
to them. A very large load is split by the same column, so that each part fits in memory.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise

from duckdb import DuckDBPyConnection as Connection

from benchhouse.pipeline.warehouse.database import declared_query
from benchhouse.pipeline.warehouse.queries import literal, scalar
from benchhouse.pipeline.warehouse.tables import PublicTable, built_in_tables, upstream

_FACTS = "facts"
_RUN = "run_id"
# Up to so many rows, copying them out of the view once is cheaper than planning and running its joins in each query.
_MOST_FACTS_TO_COPY = 20_000
_MOST_VALUES_TO_LIST = 1000
_MOST_RESULTS_AT_ONCE = 2_250_000
_SAMPLE_ROWS = 10_000


class Changes:
    def __init__(self, database: Connection, is_everything: bool) -> None:
        self.is_everything = is_everything
        self.has_replaced_rows = False
        self._database = database
        self._tables: Mapping[str, PublicTable] = {table.name: table for table in built_in_tables()}
        self._columns = ", ".join(sorted({table.partition or _RUN for table in built_in_tables()}))
        self._moved: set[str] = set()  # tables whose rows changed for more than the load's runs
        self._scopes: dict[str, str] = {}
        self._ranges: dict[str, list[str]] = {}
        self._facts: dict[str | None, str | None] = {}
        database.execute(f"CREATE TEMP TABLE changed ({self._columns.replace(',', ' VARCHAR,')} VARCHAR)")

    def add_runs(self, run_ids: str, are_replaced: bool = False) -> None:
        """Notes the results that the runs of a query have now. `are_replaced` says that tables hold rows of them."""
        if not self.is_everything:
            self.has_replaced_rows |= are_replaced
            self._database.execute(
                f"INSERT INTO changed SELECT DISTINCT {self._columns} FROM ({run_ids}) LEFT JOIN facts USING (run_id)"
            )

    def redo(self, table: PublicTable, query: str) -> int:
        """Replaces the rows of a stored table that may have changed. Says how many rows went and came."""
        in_scope = self._filter(table)
        is_watched = not self.is_everything and table.partition not in (None, _RUN) and self._is_read_across(table)
        if is_watched:
            self._database.execute(f"CREATE OR REPLACE TEMP TABLE before AS FROM {table.name} {in_scope}")
        deleted = 0 if self.is_everything else scalar(self._database, f"DELETE FROM {table.name} {in_scope}")
        parts = self.narrowed(query, table.reads, table)
        added = sum(scalar(self._database, f"INSERT INTO {table.name} {part}") for part in parts)
        if is_watched:
            after = f"FROM {table.name} {in_scope}"
            moved = (
                f"SELECT {table.partition} FROM ((FROM before EXCEPT {after}) UNION ALL ({after} EXCEPT FROM before))"
            )
            if scalar(self._database, f"CREATE TEMP TABLE moved_{table.name} AS {moved}"):
                self._moved.add(table.name)
                self.has_replaced_rows = True
        return int(deleted + added)

    def rows_of(self, table: PublicTable) -> list[str]:
        """Queries that together give those of its rows that the load may have changed."""
        return self.narrowed(f"FROM {table.name}", [table.name], table)

    def narrowed(self, query: str, reads: Collection[str], table: PublicTable) -> list[str]:
        """The query for each part of the load, with what it reads narrowed to what has changed for `table`."""
        return [
            with_tables(dict(self._narrowed_inputs(reads, table, part, set())), query) for part in self._parts(table)
        ]

    def _parts(self, table: PublicTable) -> list[str]:
        in_scope, count = self._filter(table), math.ceil(self._changed_results / _MOST_RESULTS_AT_ONCE)
        if table.partition is None or count < 2:
            return [in_scope]
        if table.partition not in self._ranges:
            self._ranges[table.partition] = self._split(table.partition, count)
        return [f"{in_scope or 'WHERE true'} AND {part}" for part in self._ranges[table.partition]]

    def _split(self, column: str, count: int) -> list[str]:
        """Ranges with about as many results each. DuckDB takes a range down to the scans, and a hash not."""
        sample = f"FROM (SELECT {column} FROM facts) USING SAMPLE {_SAMPLE_ROWS} ROWS (reservoir, 0)"
        cuts = f"SELECT quantile_disc(coalesce({column}, ''), {[part / count for part in range(1, count)]}) {sample}"
        bounds = [literal(bound) for bound in sorted(set(scalar(self._database, cuts)))]
        between = [f"{column} >= {low} AND {column} < {high}" for low, high in pairwise(bounds)]
        return [f"{column} IS NULL", f"{column} < {bounds[0]}", *between, f"{column} >= {bounds[-1]}"]

    @cached_property
    def _changed_results(self) -> int:
        """Asked for only once the load has ended."""
        runs = "" if self.is_everything else "SEMI JOIN changed USING (run_id)"
        return int(scalar(self._database, f"SELECT count(*) FROM facts {runs}"))

    def _narrowed_inputs(
        self, names: Iterable[str], reader: PublicTable, in_scope: str, seen: set[str]
    ) -> Iterator[tuple[str, str]]:
        for name in sorted(self._tables.keys() & names):
            if name in seen:
                continue
            seen.add(name)
            table = self._tables[name]
            if name == _FACTS and (copy := self._copy_of_facts(in_scope)):
                yield name, f"FROM {copy}"
            elif table.is_view and table.reads and (not in_scope or table.partition == reader.partition):
                yield from self._narrowed_inputs(table.reads, reader, in_scope, seen)
                yield name, declared_query(table)
            elif in_scope and any(column.name == reader.partition for column in table.columns):
                yield name, f"FROM main.{name} {in_scope}"

    def _filter(self, table: PublicTable) -> str:
        """A WHERE clause for the changed values of its partition column; none if all its rows are to be made."""
        if self.is_everything or table.partition is None:
            return ""
        column = table.partition
        values = f"SELECT {column} FROM changed"
        # A new measured peak, say, changes the rows of every run on that device.
        for name in sorted(self._moved & upstream(table.inputs, self._tables)):
            if (other := self._tables[name].partition) != column:
                values += f" UNION SELECT {column} FROM facts SEMI JOIN moved_{name} USING ({other})"
        if values not in self._scopes:
            self._scopes[values] = self._listed(f"SELECT DISTINCT * FROM ({values}) WHERE {column} IS NOT NULL")
        return f"WHERE {column} IN ({self._scopes[values]})"

    def _listed(self, values: str) -> str:
        """A few are written out, as DuckDB takes a list down to the scans, and a subquery only part of the way."""
        few = self._database.execute(f"FROM ({values}) LIMIT {_MOST_VALUES_TO_LIST + 1}").fetchall()
        if len(few) <= _MOST_VALUES_TO_LIST:
            return ", ".join(literal(str(value)) for (value,) in few) or "NULL"
        self._database.execute(f"CREATE TABLE memory.scope_{len(self._scopes)} AS {values}")
        return f"FROM memory.scope_{len(self._scopes)}"

    def _is_read_across(self, table: PublicTable) -> bool:
        """Whether a table with another partition column is made from it."""
        others = (other for other in self._tables.values() if other.partition not in (None, table.partition))
        return any(table.name in upstream(other.inputs, self._tables) for other in others)

    def _copy_of_facts(self, in_scope: str) -> str | None:
        if in_scope not in self._facts:
            rows = f"FROM facts {in_scope}"
            is_few = scalar(self._database, f"SELECT count(*) {rows}") <= _MOST_FACTS_TO_COPY
            self._facts[in_scope] = copy = f"memory.facts_{len(self._facts)}" if is_few else None
            if copy:
                self._database.execute(f"CREATE TABLE {copy} AS {rows}")
        return self._facts[in_scope]


def with_tables(definitions: Mapping[str, str], query: str) -> str:
    """The query, with those names standing for those queries. Each may use the ones before it."""
    tables = ",\n".join(f"{name} AS NOT MATERIALIZED (\n{text}\n)" for name, text in definitions.items())
    return f"WITH {tables}\nFROM (\n{query}\n)" if tables else query
