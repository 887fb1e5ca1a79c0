"""Python rows into polars frames, a column at a time."""

from collections.abc import Sequence, Sized
from functools import reduce
from operator import iadd
from pathlib import Path
from typing import Any

import polars as pl

from benchhouse.schemas.table import Table, dtypes_of

# What polars raises for bytes that are not sound Parquet.
UNREADABLE = (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException)


def frame_of(table: type[Table], rows: Sequence[Sequence[Any]]) -> pl.DataFrame:
    """Each row holds the table's columns in order."""
    if not rows:
        return pl.DataFrame(schema=dtypes_of(table))
    named = zip(dtypes_of(table).items(), zip(*rows, strict=True), strict=True)
    return pl.DataFrame({name: series_of(values, dtype) for (name, dtype), values in named})


def read_parquet(paths: Sequence[Path], columns: list[str] | None = None) -> pl.DataFrame:
    # Without `glob=False`, a home whose name holds a bracket would be read as a pattern.
    return pl.read_parquet(list(paths), columns=columns, glob=False, hive_partitioning=False)


def series_of(values: Sequence[Any], dtype: pl.DataType) -> pl.Series:
    """Cutting up one flat series is many times faster than building a series from lists or dicts."""
    if values and values[0] is None and values.count(None) == len(values):
        return pl.Series(dtype=dtype).clear(len(values))
    if not (values and isinstance(dtype, pl.List | pl.Map)):
        return pl.Series(values, dtype=dtype)
    if isinstance(dtype, pl.Map):
        keys = pl.Series("key", reduce(iadd, values, []), dtype.key)
        held = pl.Series("value", reduce(iadd, map(dict.values, values), []), dtype.value)
        return _cut_up(pl.DataFrame([keys, held]).to_struct(), values).cast(dtype)
    if not any(values):
        return pl.Series([[]], dtype=dtype).new_from_index(0, len(values))
    return _cut_up(pl.Series(reduce(iadd, values, []), dtype=dtype.inner), values)


def _cut_up(flat: pl.Series, parts: Sequence[Sized]) -> pl.Series:
    lengths = pl.Series(list(map(len, parts)), dtype=pl.Int64)
    ends = lengths.cum_sum()
    return pl.select(pl.lit(flat.implode()).list.gather(pl.int_ranges(ends - lengths, ends))).to_series()
