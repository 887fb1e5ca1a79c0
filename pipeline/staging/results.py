"""The staged results and their further numbers, which are most of what there is, and so are kept as columns."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from benchhouse.pipeline.common.frames import frame_of, series_of
from benchhouse.pipeline.readers.model import Result, ResultTable
from benchhouse.pipeline.staging.identity import conversion_of
from benchhouse.schemas.staged import FURTHER_COLUMNS, StagedMeasurements, StagedResults
from benchhouse.schemas.table import dtypes_of
from benchhouse.schemas.vocabulary import METRIC_UNITS

_Units = tuple[tuple[str, tuple[Any, ...]], ...]  # each further metric, with the columns that describe it

# Few enough to be still in the processor's cache when they are copied into a frame and freed.
_RESULTS_AT_A_TIME = 4096
_RESULT = ["parse_key", "result_key"]
# The setup's key comes in two parts, which say which setups a batch uses.
_DTYPES = {name: dtype for name, dtype in dtypes_of(StagedResults).items() if name != "setup_key"}
_DTYPES |= {"device_key": pl.UInt64(), "roof_key": pl.UInt64()}
# Each field of a Result that is staged as it is, with its column and its value where a table leaves it out.
_FIELDS: dict[str, tuple[str, object]] = {
    "locator": ("locator", None),
    "value": ("source_value", None),
    "samples": ("source_samples", []),
    "dropped": ("dropped", []),
    "summary": ("summary", None),
    "is_headline": ("is_headline", None),
    "failed_validation": ("failed_validation", False),
    "power_scope": ("power_scope", None),
    "energy_is_estimate": ("energy_is_estimate", False),
}


class Results:
    """`keys` are the columns that a reader does not give, for the same results in the same order."""

    def __init__(self) -> None:
        self._frames: list[pl.DataFrame] = []
        self._results: list[Result] = []
        self._keys: dict[str, list[Any]] = defaultdict(list)
        self._measurements: list[tuple[Any, ...]] = []
        self._tables: dict[tuple[object, _Units], list[pl.DataFrame]] = defaultdict(list)
        self._measurement_frames: list[pl.DataFrame] = []

    def add(self, results: list[Result], keys: Mapping[str, list[Any]]) -> None:
        self._results += results
        for name, column in keys.items():
            self._keys[name] += column
        for parse_key, result_key, result in zip(keys["parse_key"], keys["result_key"], results, strict=True):
            if result.measurements:
                self._add_measurements(parse_key, result_key, result)
        if len(self._results) >= _RESULTS_AT_A_TIME:
            self._flush()

    def add_table(self, table: ResultTable, keys: pl.DataFrame) -> None:
        """Tables that are alike are converted together, as there may be thousands of small ones."""
        rows = keys.hstack(table.rows)
        units = tuple(
            (metric, _unit(metric, unit, table.true_units.get(metric))) for metric, unit in table.units.items()
        )
        self._tables[tuple(rows.schema.items()), units].append(rows)

    def _convert(self, rows: pl.DataFrame, units: _Units) -> None:
        fields = [_given(rows, field, default).alias(name) for field, (name, default) in _FIELDS.items()]
        self._frames.append(rows.with_columns(fields).select(*_DTYPES).cast(dict(_DTYPES)))  # type: ignore[arg-type]
        for metric, unit in units:
            if (name := f"measurements.{metric}") in rows.columns:
                described = zip(("is_physical", "metric", "unit", "source_unit", "factor"), unit, strict=True)
                numbers = rows.filter(pl.col(name).is_not_null()).select(
                    *_RESULT,
                    source_value=name,
                    source_samples=_given(rows, f"samples.{metric}", []),
                    **{column: pl.lit(value) for column, value in described},
                )
                self._measurement_frames.append(numbers.cast(dtypes_of(StagedMeasurements)))  # type: ignore[arg-type]

    def frames(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The results, and their further numbers."""
        self._flush()
        for (_, units), tables in self._tables.items():
            self._convert(pl.concat(tables, rechunk=True), units)
        self._tables.clear()
        measurements = pl.concat([frame_of(StagedMeasurements, self._measurements), *self._measurement_frames])
        return pl.concat(self._frames, rechunk=True), measurements

    def _flush(self) -> None:
        results = self._results
        columns: dict[str, Sequence[Any]] = {
            **self._keys,
            "locator": [result.locator for result in results],
            "source_value": [result.value for result in results],
            "source_samples": [result.samples for result in results],
            "dropped": [result.dropped for result in results],
            "summary": [result.summary for result in results],
            "is_headline": [result.is_headline for result in results],
            "failed_validation": [result.failed_validation for result in results],
            "power_scope": [result.power_scope for result in results],
            "energy_is_estimate": [result.energy_is_estimate for result in results],
        }
        self._frames.append(
            pl.DataFrame({name: series_of(columns.get(name, ()), dtype) for name, dtype in _DTYPES.items()})
        )
        self._results, self._keys = [], defaultdict(list)

    def _add_measurements(self, parse_key: int, result_key: int, result: Result) -> None:
        metrics = {result.case.metric}
        for extra in result.measurements:
            if extra.metric in metrics:
                raise ValueError(f"{result.locator} gives {extra.metric} twice")
            metrics.add(extra.metric)
            unit = _unit(extra.metric, extra.unit, extra.true_unit)
            self._measurements.append((parse_key, result_key, extra.value, extra.samples, *unit))


def with_quantities(results: pl.DataFrame, measurements: pl.DataFrame, cases: pl.DataFrame) -> pl.DataFrame:
    """Valid results, with the columns of StagedQuantities and FURTHER_COLUMNS."""
    samples = pl.col("source_samples").list
    cv = pl.when(samples.len() >= 2, samples.mean() != 0).then(samples.std() / samples.mean().abs())
    results = results.with_columns(n=samples.len().cast(pl.Int64), mean=samples.mean(), cv=cv)
    value, factor = pl.col("source_value"), pl.col("factor")
    # As the warehouse's `in_base` does it.
    in_base = pl.when(factor.is_in([1e-3, 1e-6, 1e-9])).then(value / (1 / factor).round()).otherwise(value * factor)
    judged = results.join(cases.select("case_key", "judged_by").drop_nulls(), "case_key").select(*_RESULT, "judged_by")
    wanted = {
        name: (pl.col("metric") == metric) & (pl.col("unit") == METRIC_UNITS[metric])
        for metric, name in FURTHER_COLUMNS.items()
    } | {"further_judged": pl.col("metric") == pl.col("judged_by")}
    further = (
        measurements.join(judged, _RESULT, how="left")
        .with_columns(**{name: pl.when(is_it).then(in_base) for name, is_it in wanted.items()})
        .group_by(_RESULT)
        .agg(pl.col(*wanted).max(), further_numbers=pl.len().cast(pl.Int64))
    )
    return results.join(further, _RESULT, how="left", maintain_order="left").with_columns(
        pl.col("further_numbers").fill_null(0)
    )


def _unit(metric: str, printed: str | None, true_unit: str | None = None) -> tuple[Any, ...]:
    """The last columns of StagedMeasurements."""
    conversion = conversion_of(printed, true_unit)
    unit, factor = conversion or (printed, 1.0)
    return conversion is not None, metric, unit, printed, factor


def _given(rows: pl.DataFrame, name: str, default: object) -> pl.Expr:
    if name not in rows.columns:
        return pl.lit(default)
    return pl.col(name) if default is None else pl.col(name).fill_null(pl.lit(default))
