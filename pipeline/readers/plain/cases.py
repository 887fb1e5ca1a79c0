"""What a plain table's rows measured."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

import polars as pl

from benchhouse.pipeline.readers.common.cells import Cells, Indexed, filled, groups_of
from benchhouse.pipeline.readers.declared import EXECUTION_UNITS
from benchhouse.pipeline.readers.model import BadValue, Case
from benchhouse.pipeline.readers.plain.headings import KNOWN
from benchhouse.pipeline.readers.registry import FORMATS
from benchhouse.pipeline.readers.rocm.blas_case import SUITES as BLAS_SUITES
from benchhouse.pipeline.readers.rocm.blas_case import argument_name
from benchhouse.pipeline.readers.values import precision_named, singular
from benchhouse.schemas.units import to_base
from benchhouse.schemas.vocabulary import METRIC_UNITS, PRECISIONS, Precision

T = TypeVar("T")

_DESCRIBING = ("metric", "precision", "execution_unit", "higher_is_better", "item_unit")
CASE_COLUMNS = ("suite", "workload", "unit", "metric", "precision", "higher_is_better", "item_unit")

# B/s could be a cache's or a link's, and J a call's or an item's, so a row must name those metrics itself.
_METRIC_OF_UNIT = {unit: metric for metric, unit in reversed(METRIC_UNITS.items())} | {
    "B/s": "bandwidth",
    "J": "energy",
}
_TRUTH = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)
_OWN_SUITE = "plain-csv"
_PUBLISHED_SUITES = {"phoronix", "mlperf-inference", *(format.name for format in FORMATS)} - {_OWN_SUITE}
_WORDS = r"^\D{3,}$"
_ENDS_IN_ZERO = r"^[0-9]+[.,][1-9][0-9]*0$"


def folded(text: pl.Series) -> pl.Series:
    if text.null_count() == len(text):
        return text
    is_ascii = text.str.len_bytes().equals(text.str.len_chars())
    return (text if is_ascii else text.str.normalize("NFKC")).str.to_lowercase()


def choice(name: str, text: str | None, choices: Mapping[str, T]) -> T | None:
    if text and text.lower() not in choices:
        raise BadValue(f"{name} is {text[:40]!r}; write one of {', '.join(choices)}")
    return choices[text.lower()] if text else None


def cases_of(cells: Cells, unit_in_heading: str | None) -> Indexed[Case]:
    """Without their params and amounts, which vary from row to row."""
    workload = _as_first_spelt(cells.required(cells.text("workload")))
    unit = cells.text("unit")
    unit = cells.required(unit.fill_null(unit_in_heading) if unit_in_heading else unit)
    spelt = cells.distinct(_case, _as_first_spelt(cells.text("suite")), workload, unit, *map(cells.text, _DESCRIBING))
    return spelt.without_copies()


def params_of(cells: Cells, names: list[str], amounts: Mapping[str, pl.Series]) -> list[tuple[str, pl.Series]]:
    """Spelt as published cases spell them, so that a row that repeats one joins it."""
    suite = folded(cells.text("suite"))
    params = []
    for name in names:
        for own_name, column in _param(cells, name, amounts, suite):
            if argument_name(own_name) != own_name and (is_blas := suite.is_in(BLAS_SUITES).fill_null(False)).any():
                params.append((argument_name(own_name), column.set(~is_blas, None)))
                column = column.set(is_blas, None)
            params.append((own_name, column))
    return params


def _param(
    cells: Cells, name: str, amounts: Mapping[str, pl.Series], suite: pl.Series
) -> Iterator[tuple[str, pl.Series]]:
    if name == "size" or (name == "items" and "size" not in cells.names):
        yield "size", amounts["size"]
    elif name == "items":
        yield name, amounts["items"].set(amounts["items"].eq_missing(amounts["size"]), None)
    elif name == "execution_unit":
        # It tells one's own matrix kernel from one's vector kernel. In a published suite, the workload does that.
        yield name, folded(cells.text(name)).set(suite.is_in(_PUBLISHED_SUITES).fill_null(False), None)
    else:
        numbers, texts = cells.param(name)
        if not numbers.equals(numbers.floor()) and (is_version := _is_version(cells.text(name), numbers)).any():
            numbers, texts = numbers.set(is_version, None), texts.fill_null(cells.text(name).set(~is_version, None))
        yield name, numbers
        if texts.null_count() < len(texts):
            # Beside a digit, a letter's case may be its meaning: 4Mb, 4MB.
            words = texts.set(~texts.str.contains(_WORDS), None)
            yield name, filled(_as_first_spelt(words), texts)


def _is_version(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """1.10 is no number under a program's name, or in a column that has 1.1 too."""
    ends_in_zero = text.str.contains(_ENDS_IN_ZERO).fill_null(False) & numbers.is_not_null()
    if text.name in KNOWN.versions or not ends_in_zero.any():
        return ends_in_zero
    return ends_in_zero & numbers.is_in(numbers.filter(~ends_in_zero).implode())


def _as_first_spelt(text: pl.Series) -> pl.Series:
    if text.n_unique() == 1:
        return text
    group, firsts = groups_of([folded(text).str.strip_suffix(".")])
    return text[firsts][group]


def _case(
    suite: str | None,
    workload: str,
    unit: str,
    metric: str | None,
    precision: str | None,
    execution_unit: str | None,
    higher_is_better: str | None,
    item_unit: str | None,
) -> Case:
    if unit.isdigit():
        raise BadValue(f"the unit is {unit[:40]!r}. A number with a decimal comma needs quotes")
    base = conversion.unit if (conversion := to_base(unit)) else None
    direction = choice("higher_is_better", higher_is_better, _TRUTH)
    return Case(
        suite=suite.lower() if suite and suite.lower() in _PUBLISHED_SUITES else suite or _OWN_SUITE,
        workload=workload,
        metric=_metric(metric, unit, base),
        unit=unit,
        higher_is_better=base.endswith("/s") if direction is None and base else direction,
        precision=_precision(precision),
        size_params=("size", "items"),
        item_unit=_item_unit(item_unit, unit, base),
        execution_unit=choice("execution_unit", execution_unit, EXECUTION_UNITS),
    )


def _metric(text: str | None, unit: str, base: str | None) -> str:
    metric = (text or _METRIC_OF_UNIT.get(base or "", "score")).lower()
    if METRIC_UNITS.get(metric, base) != base:
        raise BadValue(f"the metric {metric} needs a unit that converts to {METRIC_UNITS[metric]}, not {unit[:40]!r}")
    return metric


def _precision(text: str | None) -> Precision | None:
    precision = precision_named(text or "")
    if text and not precision:
        raise BadValue(f"precision is {text[:40]!r}; write one of {', '.join(PRECISIONS)}, or leave it empty")
    return precision


def _item_unit(counted: str | None, unit: str, base: str | None) -> str | None:
    if not counted and base == "items/s":
        counted = "frames" if unit.lower() == "fps" else unit.replace("/", " ").split()[0]
    return singular(counted) if counted else None
