"""Turns a reader's columns into entries: ResultTables, with the rows that are no results beside them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl
from msgspec.structs import replace

from benchhouse.pipeline.readers.common.cells import Cells, Indexed, groups_of
from benchhouse.pipeline.readers.model import (
    NO_SETUP,
    Case,
    Entry,
    Observation,
    ReportedDevice,
    ResultTable,
    Run,
    Setup,
)
from benchhouse.schemas.units import to_base

_FEW_CASES = 1000


def where(rows: pl.Series, text: str) -> pl.Series:
    """`text` in these rows, and null in the others."""
    return pl.Series([None, text], dtype=pl.String)[rows.cast(pl.UInt32)]


def _median(name: str) -> pl.Expr:
    """As `statistics.median` rounds it. polars' own differs in the last bit, which would change a result's id."""
    return pl.col(name).quantile(0.5, "lower") / 2 + pl.col(name).quantile(0.5, "higher") / 2


@dataclass
class ResultColumns:
    """Each column has one value for each row of `cells`."""

    cells: Cells
    value: pl.Series
    runs: Indexed[Run]
    cases: Indexed[Case]
    devices: Indexed[ReportedDevice]
    setups: Indexed[Setup] | None = None
    # Null where a row lacks the param. A name may come twice, for its numbers and for its texts.
    params: Sequence[tuple[str, pl.Series]] = ()
    measurements: Mapping[str, tuple[pl.Series, str | None]] = field(default_factory=dict)  # with their units
    others: Mapping[str, pl.Series] = field(default_factory=dict)  # further columns of a ResultTable
    skipped: pl.Series | None = None  # for a row that is no measurement, why not

    def entries(self) -> Iterator[Entry | ResultTable]:
        """Rows that differ only in their numbers are repeats, and become one result."""
        yield from self.cells.bad_rows()
        rows = self._good_rows()
        if "skipped" in rows:
            yield from self._observations(rows.drop_nulls("skipped"))
            rows = rows.filter(pl.col("skipped").is_null()).drop("skipped")
        if not rows.height:
            return
        rows = self._merged(rows)
        # A ResultTable's rows all have the same params. Those that some rows lack go into the cases, or split it.
        partial = {column: name for column, name in self._param_names(rows).items() if rows[column].has_nulls()}
        if not partial:
            yield self._table(rows, self.cases.objects)
            return
        group, firsts = groups_of([rows[column] for column in ("case", *partial)])
        if len(firsts) <= _FEW_CASES:
            cases = [self._own_case(row, partial) for row in rows[firsts].iter_rows(named=True)]
            yield self._table(rows.drop(partial).with_columns(case=group), cases)
            return
        parts = rows.with_columns(part=groups_of([rows[column].is_null() for column in partial])[0])
        for part in parts.partition_by("part", include_key=False):
            yield self._table(part.drop(column for column in partial if part[column].has_nulls()), self.cases.objects)

    def _lists(self) -> dict[str, Indexed[Any]]:
        lists: dict[str, Indexed[Any]] = {"run": self.runs, "case": self.cases, "device": self.devices}
        return lists | ({"setup": self.setups} if self.setups else {})

    def _good_rows(self) -> pl.DataFrame:
        optional = {str(place): column for place, (_, column) in enumerate(self.params)}
        optional |= {f"measurements.{metric}": column for metric, (column, _) in self.measurements.items()}
        optional |= {**self.others, **({} if self.skipped is None else {"skipped": self.skipped})}
        columns = {"locator": self.cells.locators, "value": self.value}
        columns |= {name: listed.index for name, listed in self._lists().items()}
        columns |= {name: column for name, column in optional.items() if column.null_count() < len(column)}
        rows = pl.DataFrame(columns)
        return rows if self.cells.is_good.all() else rows.filter(self.cells.is_good)

    def _param_names(self, rows: pl.DataFrame) -> dict[str, str]:
        """By their columns, which are numbered."""
        return {column: self.params[int(column)][0] for column in rows.columns if column.isdigit()}

    def _own_case(self, row: dict[str, Any], names: dict[str, str]) -> Case:
        case: Case = self.cases.objects[row["case"]]
        params = {name: row[column] for column, name in names.items() if row[column] is not None}
        return replace(case, params=case.params | params, size=row.get("size") or case.size)

    def _observations(self, rows: pl.DataFrame) -> Iterator[Observation]:
        names = self._param_names(rows)
        for row in rows.iter_rows(named=True):
            case = self._own_case(row, names)
            yield Observation(self.runs.objects[row["run"]], case, row["locator"], "skipped", row["skipped"])

    def _merged(self, rows: pl.DataFrame) -> pl.DataFrame:
        samples = {"value": "samples"} | {f"measurements.{metric}": f"samples.{metric}" for metric in self._units(rows)}
        keys = rows.drop("locator", *samples)
        if keys.hash_rows().n_unique() == rows.height:
            return rows
        # An impossible number stays a result of its own, so that validation sets aside its row alone.
        alone = pl.int_range(rows.height, eager=True).set(self._is_possible(rows), None)
        group, firsts = groups_of([*keys.iter_columns(), alone])
        medians = (
            rows.select(*samples)
            .group_by(group.alias("group"), maintain_order=True)
            .agg(*map(_median, samples), *(pl.col(name).drop_nulls().alias(own) for name, own in samples.items()))
            .drop("group")
            .with_columns(pl.when(pl.col(own).list.len() > 1).then(own).otherwise([]) for own in samples.values())
            .with_columns(summary=pl.when(pl.col("samples").list.len() > 0).then(pl.lit("median")))
        )
        return rows.drop(*samples)[firsts].hstack(medians)

    def _is_possible(self, rows: pl.DataFrame) -> pl.Series:
        is_physical = pl.Series([to_base(case.unit) is not None for case in self.cases.objects]).gather(rows["case"])
        possible = rows["value"].is_finite() & ((rows["value"] > 0) | ~is_physical)
        for metric, unit in self._units(rows).items():
            numbers = rows[f"measurements.{metric}"]
            possible &= (numbers.is_finite() & ((numbers > 0) | (to_base(unit) is None))).fill_null(True)
        return possible

    def _units(self, rows: pl.DataFrame) -> dict[str, str | None]:
        return {metric: unit for metric, (_, unit) in self.measurements.items() if f"measurements.{metric}" in rows}

    def _table(self, rows: pl.DataFrame, cases: list[Case]) -> ResultTable:
        """Lists only the objects that some row uses."""
        rows = rows.rename({column: f"params.{name}" for column, name in self._param_names(rows).items()})
        used = {name: listed.objects for name, listed in self._lists().items()}
        used["case"] = cases
        for name, objects in used.items():
            if rows[name].n_unique() < len(objects):
                used[name] = [objects[place] for place in rows[name].unique().sort().to_list()]
                rows = rows.with_columns(pl.col(name).rank("dense") - 1)
        return ResultTable(
            rows, used["run"], used["case"], used["device"], used.get("setup", [NO_SETUP]), self._units(rows)
        )
