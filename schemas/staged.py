"""Rows between the readers and the warehouse. The checks here are the gate: a row that fails one is set aside.

They refuse only what is impossible. What is merely surprising is loaded, and flagged by the warehouse's rules.
The warehouse's private tables are declared from these too.
"""

from datetime import datetime
from typing import Any, get_args

import pandera.polars as pa
import polars as pl

from benchhouse.schemas.table import CompactNumberMap, CompactTextMap, Table, column
from benchhouse.schemas.units import BASE_UNITS
from benchhouse.schemas.vocabulary import (
    METRIC_UNITS,
    PRECISIONS,
    DocumentStatus,
    ExecutionUnit,
    ObservationKind,
    PowerScope,
)

# No benchmark gives a number outside this range, and within it no derived figure can overflow.
LARGEST = 1e30
SMALLEST = 1e-30
# The further numbers that derived tables look for, each with its column in the staged results.
FURTHER_COLUMNS = {metric: f"further_{metric}" for metric in METRIC_UNITS}
_TEXT_MAP = "MAP(VARCHAR, VARCHAR)"


def _in_range(number: pl.Expr) -> pl.Expr:
    return number.is_finite() & ((number == 0) | number.abs().is_between(SMALLEST, LARGEST))


def _check(data: Any, passes: pl.Expr) -> pl.LazyFrame:
    """For checks on one column that look at others: Pandera can't report a failed frame check that has 64-bit keys."""
    frame: pl.LazyFrame = data.lazyframe
    return frame.select(passes.fill_null(True))


class StagedParses(Table):
    """One row for each time a document was read: once for each set of declarations and companions it has."""

    parse_key: pl.UInt64 = column("Identifies the parse", key=True)
    document_id: str = column("The document")
    context: str = column("Its declarations and companions, as JSON")
    has_companions: bool = column("Other files completed it")
    format: str = column("The format that recognised it", nullable=True)
    status: str = column("What came of it", isin=get_args(DocumentStatus))
    reason: str = column("Why it gave no results", nullable=True)
    rows_read: int = column("Entries that the reader gave", ge=0)
    license: str = column("The licence that the file prints", nullable=True)
    attribution: str = column("The credit that the file asks for", nullable=True)


class StagedRuns(Table):
    """One row for each run in each parse."""

    parse_key: pl.UInt64 = column("The parse", key=True)
    run_key: pl.UInt64 = column("The run, by what the file prints", key=True)
    label: str = column("Its label", nullable=True)
    run_at: datetime = column("Its time", nullable=True)
    host: str = column("As printed, else as declared", nullable=True)
    tags: str = column("JSON object", nullable=True)
    measured_commit: str = column("The commit that the file says it measured", nullable=True)
    machine_key: pl.UInt64 = column("Its hardware and software")
    license: str = column("The licence that the file prints", nullable=True)
    attribution: str = column("The credit that the file asks for", nullable=True)
    commercial_use: bool = column("Whether that licence allows it", nullable=True)


class StagedMachines(Table):
    """One row for each distinct description of a machine."""

    machine_key: pl.UInt64 = column("Hash of the description", key=True)
    hardware: str = column("JSON object", sql_type=_TEXT_MAP)
    software: str = column("JSON object", sql_type=_TEXT_MAP)


class StagedCases(Table):
    """One row for each distinct description of a case."""

    case_key: pl.UInt64 = column("Hash of the whole description", key=True)
    case_id: pl.UInt64 = column("Hash of what makes two cases the same work", sql_type="VARCHAR")
    series_key: pl.UInt64 = column("The same, without what a sweep varies", nullable=True)
    suite: str = column("Suite")
    workload: str = column("Workload")
    precision: str = column("Precision", nullable=True, isin=PRECISIONS)
    params: CompactTextMap = column("As texts")
    numeric_params: CompactNumberMap = column("Those that are numbers")
    variant: str = column("The params as one line")
    series: str = column("The same, without what a sweep varies", nullable=True)
    size_params: str = column("JSON array of the params that a sweep varies", sql_type="VARCHAR[]")
    metric: str = column("Of the main number")
    quantity: str = column("That metric, if derived tables look for it and its unit is the right one; else empty")
    judged_by: str = column("The metric to judge by, if another", nullable=True)
    unit: str = column("Base unit, or as printed", nullable=True)
    source_unit: str = column("As printed", nullable=True)
    factor: float = column("Base units in one printed unit")
    higher_is_better: bool = column("Direction", nullable=True)
    item_unit: str = column("What an item is", nullable=True)
    measures_peak: bool = column("Built to reach the peak")
    single_core: bool = column("Uses one core")
    size: float = column("What a sweep varies", nullable=True)
    items: float = column("Items in one call", nullable=True)
    flops: float = column("Operations in one call", nullable=True)
    bytes_moved: float = column("Memory traffic of one call", nullable=True)

    @pa.check("case_id", error="its size or count of items is negative or out of range")
    def possible_amounts(cls, data: Any) -> pl.LazyFrame:
        amounts = pl.col("items", "flops", "bytes_moved").fill_null(0)
        return _check(data, pl.all_horizontal(_in_range(amounts) & (amounts >= 0), _in_range(pl.col("size"))))


class StagedSetups(Table):
    """One row for each distinct account of a device, with how it was run and the roof that its case asks for."""

    setup_key: pl.UInt64 = column("Hash of all of this", key=True)
    reported_device: str = column("What the file says, as JSON")
    declared_device: str = column("What the user says", nullable=True)
    setup: str = column("How it was run, as JSON")
    precision: str = column("The case's precision", nullable=True)
    execution_unit: str = column("The case's execution unit", nullable=True, isin=get_args(ExecutionUnit))
    single_core: bool = column("The case uses one core")


class _Numbers(Table):
    parse_key: pl.UInt64 = column("The parse")
    result_key: pl.UInt64 = column("The result")
    source_value: float = column("As printed", nullable=True)
    source_samples: list[float] = column("Its repeats, as printed")
    is_physical: bool = column(f"The unit converts to one of {', '.join(BASE_UNITS)}")

    @pa.check("source_value", error="{metric} is {printed}, which is not a finite number in any plausible range")
    def finite(cls, data: Any) -> pl.LazyFrame:
        return _check(data, _in_range(pl.col("source_value")).fill_null(False))

    @pa.check("source_value", error="{metric} is {printed}, but must be above zero")
    def positive(cls, data: Any) -> pl.LazyFrame:
        return _check(data, ~pl.col("is_physical") | (pl.col("source_value") > 0))

    @pa.check("source_samples", error="a repeat of {metric} is negative or not a finite number")
    def possible_samples(cls, data: Any) -> pl.LazyFrame:
        samples = pl.col("source_samples")
        least = pl.when("is_physical").then(0).otherwise(-LARGEST)
        # The sum shows a NaN, which min and max pass over.
        in_range = samples.list.sum().is_finite() & (samples.list.min() >= least) & (samples.list.max() <= LARGEST)
        return _check(data, in_range.fill_null(True) & ~samples.list.contains(None))


class StagedResults(_Numbers):
    """One row for each result in each parse. Staging adds the columns of StagedQuantities once these have passed."""

    run_key: pl.UInt64 = column("The run")
    case_key: pl.UInt64 = column("The case")
    setup_key: pl.UInt64 = column("The device and its setup")
    locator: str = column("Its place in the file")
    dropped: list[int] = column("Which repeats the tool left out")
    summary: str = column("How the value follows from them", nullable=True, isin=("mean", "median", "min", "max"))
    is_headline: bool = column("The size that the publisher quotes", nullable=True)
    failed_validation: bool = column("The benchmark's own check failed")
    power_scope: str = column("What its power covers", nullable=True, isin=get_args(PowerScope))
    energy_is_estimate: bool = column("Its energy is an estimate")


class StagedQuantities(Table):
    """What is worked out once for each staged result, beside FURTHER_COLUMNS, so that no query need join for it."""

    n: int = column("How many repeats")
    mean: float = column("Their mean", nullable=True)
    cv: float = column("Their standard deviation over their mean", nullable=True)
    further_judged: float = column("The further number that its case is judged by, in base units", nullable=True)
    further_numbers: int = column("How many further numbers it has")


class StagedMeasurements(_Numbers):
    """One row for each further number of a result."""

    metric: str = column("What it measures")
    unit: str = column("Base unit, or as printed", nullable=True)
    source_unit: str = column("As printed", nullable=True)
    factor: float = column("Base units in one printed unit")


class StagedObservations(Table):
    """One row for each entry that is kept but is no result."""

    parse_key: pl.UInt64 = column("The parse")
    observation_key: pl.UInt64 = column("The same in every copy of the entry")
    run_key: pl.UInt64 = column("The run")
    case_key: pl.UInt64 = column("The case")
    locator: str = column("Its place in the file")
    kind: str = column("What it is", isin=get_args(ObservationKind))
    note: str = column("Its text", nullable=True)
    source_values: list[float] = column("Its numbers, as printed")


class StagedRejects(Table):
    """One row for each entry that was set aside."""

    parse_key: pl.UInt64 = column("The parse")
    locator: str = column("Its place in the file")
    reason: str = column("The cause")


STAGED_TABLES: dict[str, type[Table]] = {
    "parses": StagedParses,
    "runs": StagedRuns,
    "machines": StagedMachines,
    "cases": StagedCases,
    "setups": StagedSetups,
    "results": StagedResults,
    "measurements": StagedMeasurements,
    "observations": StagedObservations,
    "rejects": StagedRejects,
}
