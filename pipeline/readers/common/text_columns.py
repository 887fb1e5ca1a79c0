"""Splits a delimited table into columns: well-formed lines all at once, and the few others one by one."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from benchhouse.pipeline.readers.common.cells import Cells
from benchhouse.pipeline.readers.common.delimited import WRITTEN_WITH, Dialect, Table
from benchhouse.pipeline.readers.model import BadRow

_Schema = Mapping[str, type[pl.DataType]]
_FEW_LINES = 200  # up to here, Python is done before polars has set up
_LINE = pl.col("line")


@dataclass
class _ColumnDialect(Dialect):
    """Looks for the decimal mark in columns, as a walk over a million lines takes many seconds."""

    frame: pl.DataFrame | None = None

    @cached_property
    def marks_in_file(self) -> set[str]:
        found = set()
        for column in self.frame.iter_columns() if self.frame is not None else ():
            cells = column.str.strip_chars()
            cells = cells.filter(cells.str.contains("[.,]") & (cells.str.len_bytes() > 1))
            point, comma = (cells.str.contains(f"^(?:{WRITTEN_WITH[mark].pattern})$") for mark in ".,")
            found |= {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}
        return found


def text_cells(table: Table, names: list[str]) -> Cells:
    columns = [str(index) for index in range(len(names))]
    is_small = len(table.dialect.lines) <= _FEW_LINES
    split = _split_few if is_small else _split_many
    frame, bad_rows = split(table, dict.fromkeys(columns, pl.String) | {"index": pl.UInt32})
    named = pl.DataFrame([frame[column].alias(name) for column, name in zip(columns, names, strict=True) if name])
    dialect = _ColumnDialect(table.dialect.delimiter, [], frame=frame[columns])
    return Cells(named, frame["index"] + 1, "line", dialect, bad_rows, is_trimmed=is_small)


def _split_few(table: Table, schema: _Schema) -> tuple[pl.DataFrame, list[BadRow]]:
    rows, bad_rows, _ = _one_by_one(table, range(table.header_line, len(table.dialect.lines)))
    return pl.DataFrame(rows, schema, orient="row"), bad_rows


def _split_many(table: Table, schema: _Schema) -> tuple[pl.DataFrame, list[BadRow]]:
    delimiter = table.dialect.delimiter
    lines = (
        pl.DataFrame({"line": table.dialect.lines})
        .with_row_index()
        .slice(table.header_line)
        .filter(_LINE.str.contains(rf"[^\s{delimiter}]"))
        .with_columns(is_regular=_is_regular(table))
    )
    odd_rows, bad_rows, continued = _one_by_one(table, lines.filter(~pl.col("is_regular"))["index"])
    frame = pl.DataFrame(odd_rows, schema, orient="row")
    regular = lines.filter("is_regular", ~pl.col("index").is_in(continued))
    if regular.height:
        # The first line sets the width, whatever padding the others have.
        text = delimiter.join(frame.columns[:-1]) + "\n" + regular["line"].str.join("\n").item()
        split = pl.read_csv(text.encode(), separator=delimiter, infer_schema=False, truncate_ragged_lines=True)
        split = split.with_columns(regular["index"])
        frame = pl.concat([split, frame]).sort("index") if odd_rows else split
    return frame, bad_rows


def _is_regular(table: Table) -> pl.Expr:
    """Whether a line is one whole row of data, which any CSV parser splits alike."""
    delimiter = table.dialect.delimiter
    cell = f'(?:"(?:[^"]|"")*"|[^"{delimiter}]*)'
    whole_row = f"^{cell}(?:{delimiter}{cell}){{{len(table.names) - 1}}}[{delimiter} ]*$"
    first_word = re.findall("[a-z0-9]+", " ".join(table.names))[0]
    no_data = f'^[\\s"{delimiter}]*(?:$|(?i:{first_word})[^a-zA-Z0-9])'  # perhaps the header again
    return _LINE.str.contains(whole_row) & ~_LINE.str.contains(no_data)


def _one_by_one(table: Table, indexes: Iterable[int]) -> tuple[list[tuple[object, ...]], list[BadRow], list[int]]:
    """The rows that start at these lines, the bad ones, and the further lines that their quoted cells take."""
    rows: list[tuple[object, ...]] = []
    bad_rows: list[BadRow] = []
    continued: list[int] = []
    for index in indexes:
        if continued and index <= continued[-1]:
            continue
        row, taken = table.row_at(index)
        continued += range(index + 1, index + taken)
        if isinstance(row, BadRow):
            bad_rows.append(row)
        elif row:
            rows.append((*(cell or None for cell in row), index))
    return rows, bad_rows, continued
