"""A case as a row of the staged table: its ids, and its params as text.

A table of results has a case on each row. Its few kinds of case are described with gaps, which its columns then fill.
"""

import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec
import polars as pl
from xxhash import xxh3_64_intdigest

from benchhouse.pipeline.common.frames import frame_of
from benchhouse.pipeline.readers.model import Case, Params
from benchhouse.pipeline.staging import identity
from benchhouse.schemas.staged import StagedCases
from benchhouse.schemas.vocabulary import METRIC_UNITS

_AMOUNTS = ("size", "items", "flops", "bytes_moved")
_GAP = os.urandom(6).hex() + "{}_"  # random, so that no file spells it
_NUMBERED_GAP = re.compile('"?' + _GAP.format(r"(\d+)") + '"?')


class _Texts(NamedTuple):
    """All that is made from a case's params."""

    printed_key: str
    case_id: str
    series_key: str | None
    params: dict[str, str]
    numeric_params: dict[str, float | None]
    variant: str
    series: str | None


def _hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def _as_text(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def _as_json(value: str | float) -> str:
    return identity.encode(value).decode()


def _texts(printed: Case, case: Case, gaps: Params) -> _Texts:
    """`gaps` has further params, with what holds each one's place. They are left out of the two maps."""
    params = identity.plain_params(case.params) | gaps
    texts = {name: _as_text(value) for name, value in params.items()}
    fixed = {name: value for name, value in params.items() if name not in case.size_params}
    is_swept = bool(case.size_params) and (case.size is not None or bool(gaps))
    own_text = identity.case_text(case, params)
    return _Texts(
        own_text if case is printed else identity.case_text(printed, identity.plain_params(printed.params) | gaps),
        own_text,
        identity.case_text(case, fixed) if is_swept else None,
        {name: text for name, text in texts.items() if name not in gaps},
        {name: v if math.isfinite(v) else None for name, v in params.items() if not isinstance(v, str)},
        ", ".join([f"{name}={text}" for name, text in texts.items()]),
        ", ".join([f"{name}={texts[name]}" for name in fixed]) if is_swept else None,
    )


def described(case_key: int, printed: Case, case: Case) -> tuple[int, tuple[Any, ...]]:
    """Its printed key, and its row. `case` is the printed one with what was declared."""
    texts = _texts(printed, case, {})
    keys = case_key, _hash(texts.case_id), texts.series_key and _hash(texts.series_key)
    return _hash(texts.printed_key), _row(keys, case, texts)


def _row(keys: tuple[Any, ...], case: Case, texts: _Texts) -> tuple[Any, ...]:
    unit, factor = identity.conversion_of(case.unit, case.true_unit) or (case.unit, 1.0)
    quantity = case.metric if unit and METRIC_UNITS.get(case.metric) == unit else ""
    return (
        *(*keys, case.suite, case.workload, case.precision),
        *(texts.params, texts.numeric_params, texts.variant, texts.series),
        *(
            msgspec.json.encode(case.size_params).decode(),
            case.metric,
            quantity,
            case.judged_by,
            unit,
            case.unit,
            factor,
        ),
        *(case.higher_is_better, case.item_unit, case.measures_peak, case.single_core),
        *(case.size, case.items, case.flops, case.bytes_moved),
    )


def own_columns(rows: pl.DataFrame, params: Mapping[str, pl.Series], declared_items: str | None) -> pl.DataFrame:
    """What each row adds to its case."""
    own = {series.name: series for series in params.values()}
    own |= {name: rows[name].cast(pl.Float64) for name in _AMOUNTS if name in rows.columns}
    counted = own.get("size" if declared_items == "size" else f"params.{declared_items}")
    if counted is not None and counted.dtype.is_numeric():
        own.setdefault("items", counted)
    return pl.DataFrame(own)


def described_rows(pairs: list[tuple[Case, Case]], rows: pl.DataFrame, params: Mapping[str, pl.Series]) -> pl.DataFrame:
    """The staged case of each of a table's distinct rows, and its printed key."""
    gaps: Params = {name: _GAP.format(place) for place, name in enumerate(params)}
    texts = [_texts(printed, case, gaps) for printed, case in pairs]
    columns = {name: _plain(rows[column.name]) for name, column in params.items()}
    words = {name: _spelt(column, _as_text) for name, column in columns.items()}
    in_words = _Filling(rows["case"], list(words.values()))
    in_json = _Filling(rows["case"], [_spelt(column, _as_json) for column in columns.values()])
    case_ids = _hashes(in_json.filled([own.case_id for own in texts]))
    is_declared = any(case is not printed for printed, case in pairs)
    templates = [_row((0, 0, None), case, own) for (_, case), own in zip(pairs, texts, strict=True)]
    frame = frame_of(StagedCases, templates)[rows["case"]]
    return frame.with_columns(
        rows["case_key"],
        *(pl.lit(rows[name]).fill_null(pl.col(name)) for name in _AMOUNTS if name in rows.columns),
        case_id=case_ids,
        printed_key=_hashes(in_json.filled([own.printed_key for own in texts])) if is_declared else case_ids,
        series_key=_hashes(in_json.filled([own.series_key for own in texts])),
        params=_extended(frame["params"], words),
        numeric_params=_extended(
            frame["numeric_params"], {name: column for name, column in columns.items() if column.dtype != pl.String}
        ),
        variant=in_words.filled([own.variant for own in texts]),
        series=in_words.filled([own.series for own in texts]),
    ).with_columns(pl.when(pl.col("size").is_not_null()).then(pl.col("series_key", "series")))


class _Filling:
    """`cases` gives each row's template, and `spellings` has a column for each gap."""

    def __init__(self, cases: pl.Series, spellings: Sequence[pl.Series]) -> None:
        self._cases = cases
        self._spellings = pl.concat([pl.Series(dtype=pl.String), *spellings], rechunk=True)
        self._rows = pl.int_range(len(cases), eager=True)

    def filled(self, templates: Sequence[str | None]) -> pl.Series:
        # A template splits into a text, a gap's number, a text and so on.
        split = [[None] if template is None else _NUMBERED_GAP.split(template) for template in templates]
        pieces = []
        for place, parts in enumerate(zip_longest(*split)):
            piece = pl.Series(parts, dtype=pl.String)
            if place % 2:
                piece = self._spellings.gather(
                    (piece.cast(pl.Int64) * len(self._rows)).gather(self._cases) + self._rows
                )
            else:
                piece = piece.gather(self._cases)
            pieces.append(piece.fill_null("") if place else piece)
        return pl.select(pl.concat_str(pieces)).to_series()


def _plain(values: pl.Series) -> pl.Series:
    return values if values.dtype == pl.String else values.cast(pl.Float64)


def _spelt(values: pl.Series, spell: Callable[[Any], str]) -> pl.Series:
    distinct = values.unique()
    return values.replace_strict(distinct, pl.Series(list(map(spell, distinct.to_list())), dtype=pl.String))


def _extended(maps: pl.Series, columns: Mapping[str, pl.Series]) -> pl.Series:
    """With an entry more for each column."""
    dtype = maps.dtype
    assert isinstance(dtype, pl.Map)
    added = [pl.struct(key=pl.lit(name, dtype.key), value=column.cast(dtype.value)) for name, column in columns.items()]
    return pl.select(pl.concat_list(maps.map.entries(), *added).cast(dtype)).to_series()


def _hashes(texts: pl.Series) -> pl.Series:
    hashes = pl.Series(list(map(xxh3_64_intdigest, texts.fill_null("").cast(pl.Binary).to_list())), dtype=pl.UInt64)
    return hashes.set(texts.is_null(), None)
