"""How a table is declared: once, for validation, DDL, comments, Dagster and the data dictionary."""

import inspect
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import pandera.polars as pa
import polars as pl
from pandera.dtypes import immutable
from pandera.engines import polars_engine

_SQL_TYPES: dict[Any, str] = {
    pl.String: "VARCHAR",
    pl.Categorical: "VARCHAR",
    pl.Float64: "DOUBLE",
    pl.Int64: "BIGINT",
    pl.UInt64: "UBIGINT",
    pl.Boolean: "BOOLEAN",
    pl.Datetime: "TIMESTAMP",
}


class Column(NamedTuple):
    name: str
    dtype: pl.DataType
    sql_type: str
    nullable: bool
    description: str  # with the unit
    is_key: bool


class _Map(polars_engine.DataType):
    """Pandera has no type of its own for Polars' maps."""

    def check(self, pandera_dtype: Any, data_container: Any = None) -> bool:
        return bool(getattr(pandera_dtype, "type", pandera_dtype) == self.type)


@polars_engine.Engine.register_dtype
@immutable
class TextMap(_Map):
    type = pl.Map(pl.String, pl.String)  # type: ignore[assignment]


@polars_engine.Engine.register_dtype
@immutable
class NumberMap(_Map):
    type = pl.Map(pl.String, pl.Float64)  # type: ignore[assignment]


# A million cases have the same few names for their params, which categories hold in a quarter of the memory.
@polars_engine.Engine.register_dtype
@immutable
class CompactTextMap(_Map):
    type = pl.Map(pl.Categorical(), pl.Categorical())  # type: ignore[assignment]


@polars_engine.Engine.register_dtype
@immutable
class CompactNumberMap(_Map):
    type = pl.Map(pl.Categorical(), pl.Float64)  # type: ignore[assignment]


def column(
    description: str,
    *,
    unit: str | None = None,
    nullable: bool = False,
    key: bool = False,
    sql_type: str | None = None,
    isin: Iterable[str] | None = None,
    **checks: Any,
) -> Any:
    """A field of a table. The `key` columns together tell its rows apart. Loading casts it to `sql_type`."""
    metadata = {"unit": unit, "key": key, "sql_type": sql_type}
    return pa.Field(description=description, nullable=nullable, metadata=metadata, isin=isin, **checks)


class Table(pa.DataFrameModel):
    class Config:
        strict = True


def table_name(table: type[Table]) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", table.__name__).lower()


def table_description(table: type[Table]) -> str:
    return " ".join((inspect.getdoc(table) or "").split())


@cache
def schema_of(table: type[Table]) -> pa.DataFrameSchema:
    """Pandera would build it again in each thread."""
    return table.to_schema()


@cache
def columns_of(table: type[Table]) -> tuple[Column, ...]:
    return tuple(_described(name, field) for name, field in schema_of(table).columns.items())


def dtypes_of(table: type[Table]) -> dict[str, pl.DataType]:
    return {column.name: column.dtype for column in columns_of(table)}


def _described(name: str, field: Any) -> Column:
    dtype, notes = field.dtype.type, field.metadata
    description = f"{field.description} [{notes['unit']}]" if notes["unit"] else field.description
    return Column(name, dtype, notes["sql_type"] or _sql_type(dtype), field.nullable, description, notes["key"])


def _sql_type(dtype: Any) -> str:
    if isinstance(dtype, pl.Map):
        return f"MAP({_sql_type(dtype.key)}, {_sql_type(dtype.value)})"
    return f"{_sql_type(dtype.inner)}[]" if isinstance(dtype, pl.List) else _SQL_TYPES[dtype.base_type()]
