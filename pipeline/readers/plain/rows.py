"""The rows of a plain table as results. docs/formats/plain-csv.md has the columns."""

from collections.abc import Iterator, Mapping
from typing import get_args

import polars as pl

from benchhouse.pipeline.readers.common.cells import Cells, Indexed, filled
from benchhouse.pipeline.readers.common.header import Header
from benchhouse.pipeline.readers.common.result_columns import ResultColumns, where
from benchhouse.pipeline.readers.model import Case, Entry, ResultTable
from benchhouse.pipeline.readers.plain.cases import CASE_COLUMNS, cases_of, choice, params_of
from benchhouse.pipeline.readers.plain.headings import KNOWN, headings_of
from benchhouse.pipeline.readers.plain.runs import RUN_COLUMNS, is_setup, runs_of, setups_of
from benchhouse.schemas.units import to_base
from benchhouse.schemas.vocabulary import PowerScope

_NUMBER_COLUMNS = ("value", "power_w", "energy_j", "wh_per_million", "power_scope", "flops", "bytes_moved")
_NOT_PARAMS = {*CASE_COLUMNS, *RUN_COLUMNS, *_NUMBER_COLUMNS}
_POWER_SCOPES = {scope: scope for scope in get_args(PowerScope)}


def entries(header: Header) -> Iterator[Entry | ResultTable]:
    names, units = headings_of(header)
    cells = header.cells(names)
    _name_by_content(cells)
    cases = cases_of(cells, units.get("value"))
    amounts = {name: cells.amount(name) for name in ("size", "items", "flops", "bytes_moved")}
    amounts["size"] = filled(amounts["size"], amounts["items"])
    params = params_of(cells, [name for name in cells.names if name not in _NOT_PARAMS and not is_setup(name)], amounts)
    runs, devices = runs_of(cells)
    setups = setups_of(cells, units)
    value = cells.number("value")
    measurements = _energy(cells, units, cases, amounts["items"])
    yield from ResultColumns(
        cells,
        value,
        runs,
        cases,
        devices,
        setups,
        params,
        measurements,
        others=amounts | {"power_scope": _power_scope(cells, cases, [column for column, _ in measurements.values()])},
        skipped=where(value.is_null(), "the row has no value"),
    ).entries()


def _name_by_content(cells: Cells) -> None:
    for name, spellings in KNOWN.if_whole_numbers.items():
        for other in spellings:
            if name not in cells.names and other in cells.names and cells.text(other).str.contains(r"^\d+$").all():
                cells.rename(other, name)
    if "gpu" in cells.names and "device" not in cells.names:
        cells.rename("gpu", "device")


def _energy(
    cells: Cells, units: Mapping[str, str], cases: Indexed[Case], items: pl.Series
) -> dict[str, tuple[pl.Series, str | None]]:
    power, energy, per_million = map(cells.number, ("power_w", "energy_j", "wh_per_million"))
    energy_unit = units.get("energy_j", "J")
    per_item = (energy / items, energy_unit)
    if per_million.null_count() < len(per_million):
        own, stated = to_base(energy_unit), to_base("Wh per million")
        assert own
        assert stated
        per_item = (per_million.fill_null(energy / items * own.factor / stated.factor), "Wh per million")
    found = {"power": (power, units.get("power_w", "W")), "energy": (energy, energy_unit), "energy_per_item": per_item}
    metrics = cases.column(pl.String, lambda case: case.metric)
    return {
        metric: (column.set(metrics.eq_missing(metric), None), unit)
        for metric, (column, unit) in found.items()
        if column.null_count() < len(column)
    }


def _power_scope(cells: Cells, cases: Indexed[Case], measured: list[pl.Series]) -> pl.Series:
    has_energy = cases.column(pl.Boolean, lambda case: case.metric in ("power", "energy_per_item")).fill_null(False)
    for column in measured:
        has_energy |= column.is_not_null()
    written = cells.text("power_scope").set(~has_energy, None)
    scope = cells.converted(written, lambda text: choice("power_scope", text, _POWER_SCOPES), pl.String)
    return filled(scope, where(has_energy, "unstated"))
