"""A table's cells as columns. Python runs once for each distinct cell or combination, never for each row.

A home may hold thousands of small tables, whose cost is the number of calls to polars. So `series[places]`, `set` and
`filled` stand in for `gather`, `replace` and `fill_null`, each of which runs a whole query.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec
import polars as pl

from benchhouse.pipeline.readers.common.delimited import EITHER_MARK, Dialect
from benchhouse.pipeline.readers.model import BadRow, BadValue, Unreadable

T = TypeVar("T")
U = TypeVar("U")

_NOT_MEASURED = ("-", "na", "n/a", "#n/a", "nan", "null")
_PLAINLY_A_NUMBER = r"^-?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]{1,2})?$"
_MAYBE_A_NUMBER = "^[-\N{MINUS SIGN}]?[0-9][-+0-9.,eE'\\s]*$"


@dataclass(frozen=True)
class Indexed(Generic[T]):
    """A column of objects, most of them shared by many rows."""

    index: pl.Series  # each row's place in `objects`; null for a bad row
    objects: list[T]

    def column(self, dtype: type[pl.DataType], part: Callable[[T], object] = lambda whole: whole) -> pl.Series:
        return pl.Series([part(found) for found in self.objects], dtype=dtype)[self.index]

    def mapped(self, make: Callable[[T], U]) -> "Indexed[U]":
        return Indexed(self.index, [make(found) for found in self.objects])

    def without_copies(self) -> "Indexed[T]":
        """Equal objects become one, so that their rows are found to be repeats."""
        group, firsts = groups_of([pl.Series(list(map(msgspec.json.encode, self.objects)), dtype=pl.Binary)])
        return Indexed(group[self.index], [self.objects[place] for place in firsts.to_list()])


class Cells:
    """Gives columns by name, and notes the first fault of each row. An empty cell is as a missing column."""

    def __init__(
        self,
        frame: pl.DataFrame,
        places: pl.Series,
        place_word: str,
        dialect: Dialect | None = None,
        bad_rows: Iterable[BadRow] = (),
        is_trimmed: bool = False,  # every cell is text with no space around it, or null
    ) -> None:
        self._frame = frame
        self._texts = frame.to_dict() if is_trimmed else {}
        self._bad_rows = list(bad_rows)
        self._no_text = self._faults = pl.Series([None], dtype=pl.String).new_from_index(0, frame.height)
        self._no_numbers = self._no_text.cast(pl.Float64)
        self.is_good = self._faults.is_null()
        self.dialect = dialect or Dialect(",", [])
        self.locators = f"{place_word} " + places.cast(pl.String)

    @property
    def names(self) -> list[str]:
        return self._frame.columns

    def rename(self, name: str, new_name: str) -> None:
        self._frame = self._frame.rename({name: new_name})

    def text(self, *names: str) -> pl.Series:
        """The first of these columns that the table has."""
        column = self._column(names)
        if column.null_count() == len(column):
            return self._no_text.alias(column.name)
        if column.name not in self._texts:
            self._texts[column.name] = _as_text(column)
        return self._texts[column.name]

    def plain_numbers(self, *names: str) -> pl.Series:
        """Null where a cell is not digits with the file's usual decimal mark."""
        column = self._column(names)
        if column.null_count() == len(column):
            return self._no_numbers.alias(column.name)
        if column.dtype.is_integer() or column.dtype == pl.Float64:
            return _without_nan(column.cast(pl.Float64))
        text = self.text(*names)
        if self.dialect.delimiter != ",":
            if self.dialect.marks_in_file == {","}:
                text = text.set(text.str.contains(".", literal=True), None).str.replace(",", ".", literal=True)
            elif self.dialect.marks_in_file != {"."}:
                text = text.set(text.str.contains(f"^{EITHER_MARK.pattern}$"), None)
        return _without_nan(text.cast(pl.Float64, strict=False))

    def number(self, *names: str) -> pl.Series:
        numbers = self.plain_numbers(*names)
        if numbers.null_count() == self._column(names).null_count():
            return numbers

        def read(cell: str) -> float | None:
            return None if cell.lower() in _NOT_MEASURED else self.dialect.number(cell)

        others = self.text(*names).set(numbers.is_not_null(), None)
        return filled(numbers, self.converted(others, read, pl.Float64, f"{others.name}: "))

    def amount(self, *names: str) -> pl.Series:
        """A finite number above 0, or null."""
        numbers = self.number(*names)

        def refuse(value: float) -> None:
            raise BadValue(f"{numbers.name} is {value:g}; give a number above 0, or leave it empty")

        if numbers.null_count() < len(numbers):
            self.converted(numbers.set((numbers > 0) & numbers.is_finite(), None), refuse, pl.Null)
        return numbers

    def param(self, name: str) -> tuple[pl.Series, pl.Series]:
        """The cells that are plainly numbers, and the others, as `Dialect.param` tells them apart."""
        numbers, text = self.plain_numbers(name), self.text(name)
        if self._column((name,)).dtype.is_float():
            numbers = numbers.set(numbers.is_infinite(), None)
        else:
            numbers = numbers.set(~text.str.contains(_PLAINLY_A_NUMBER), None)
        if numbers.null_count() == text.null_count():
            return numbers, self._no_text
        unsure = text.set(numbers.is_not_null() | ~text.str.contains(_MAYBE_A_NUMBER), None)

        def read(cell: str) -> float | None:
            return value if isinstance(value := self.dialect.param(cell), float) else None

        numbers = filled(numbers, self.converted(unsure, read, pl.Float64))
        return numbers, text.set(numbers.is_not_null(), None)

    def required(self, column: pl.Series) -> pl.Series:
        if column.has_nulls():
            self.refuse(column.is_null(), f"{column.name} is empty; every row needs one")
        return column

    def converted(
        self, column: pl.Series, convert: Callable[[Any], object], dtype: type[pl.DataType], prefix: str = ""
    ) -> pl.Series:
        """Each cell that is not null, converted. A BadValue costs the rows that hold that cell."""
        if column.null_count() == len(column):
            return self._no_text.cast(dtype).alias(column.name)
        found = self.distinct(lambda cell: None if cell is None else convert(cell), column, prefix=prefix)
        return found.column(dtype).alias(column.name)

    def distinct(
        self, make: Callable[..., T], *columns: pl.Series, keys: Iterable[pl.Series] | None = None, prefix: str = ""
    ) -> Indexed[T]:
        """One object for each combination of `keys` (by default, of `columns`), made from its first good row.

        A BadValue costs that combination's rows.
        """
        group, firsts = groups_of([self.is_good, *(columns if keys is None else keys)])
        first_rows = zip(*(column[firsts].to_list() for column in (self.is_good, *columns)), strict=True)
        objects: list[T] = []
        places: list[int | None] = []
        faults: list[str | None] = []
        for is_good, *combination in first_rows:
            place = fault = None
            try:
                if is_good:
                    objects.append(make(*combination))
                    place = len(objects) - 1
            except BadValue as error:
                fault = f"{prefix}{error}"
            places.append(place)
            faults.append(fault)
        if any(faults):
            self._note(pl.Series(faults, dtype=pl.String)[group])
        return Indexed(pl.Series(places, dtype=pl.UInt32)[group], objects)

    def refuse(self, rows: pl.Series, reason: str) -> None:
        if rows.any():
            self._note(self._no_text.set(rows, reason))

    def _note(self, faults: pl.Series) -> None:
        self._faults = self._faults.fill_null(faults)
        self.is_good = self._faults.is_null()

    def bad_rows(self) -> Iterator[BadRow]:
        faults = map(BadRow, self.locators.filter(~self.is_good), self._faults.filter(~self.is_good))
        yield from sorted([*self._bad_rows, *faults], key=lambda row: int(row.locator.split()[1]))

    def _column(self, names: tuple[str, ...]) -> pl.Series:
        name = next((name for name in names if name in self.names), None)
        return self._frame[name] if name else self._no_text.alias(names[0])


def filled(column: pl.Series, others: pl.Series) -> pl.Series:
    """With `others` in place of its nulls."""
    is_needed = column.has_nulls() and others.null_count() < len(others)
    return column.zip_with(column.is_not_null(), others) if is_needed else column


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        raise Unreadable(f"the column {column.name[:40]!r} holds lists or records. Give each cell one value")
    try:
        text = (_without_nan(column) if column.dtype.is_float() else column).cast(pl.String).str.strip_chars()
    except pl.exceptions.PolarsError:
        raise Unreadable(f"the column {column.name[:40]!r} is {column.dtype}; save text or numbers") from None
    return text.set(is_empty, None) if (is_empty := text == "").any() else text


def _without_nan(numbers: pl.Series) -> pl.Series:
    return numbers.set(is_nan, None) if (is_nan := numbers.is_nan()).any() else numbers


def groups_of(keys: list[pl.Series]) -> tuple[pl.Series, pl.Series]:
    """Each row's group of equal rows, numbered in order of appearance; and each group's first row."""
    varying = [column for column in keys if not _is_constant(column)]
    row = pl.int_range(len(keys[0]), dtype=pl.UInt32, eager=True)
    if not varying:
        return row * 0, row.head(1)
    frame = pl.DataFrame({str(place): column for place, column in enumerate(varying)})
    first = frame.with_columns(row=row).select(pl.col("row").min().over(frame.columns)).to_series()
    is_first = first == row
    return (is_first.cum_sum() - 1)[first], is_first.arg_true()


def _is_constant(column: pl.Series) -> bool:
    return column.null_count() == len(column) or column.equals(column.new_from_index(0, len(column)))
