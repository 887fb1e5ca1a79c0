"""Delimited tables as tools write them and as spreadsheets save them again."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from benchhouse.pipeline.readers.document import Document
from benchhouse.pipeline.readers.model import BadRow, BadValue
from benchhouse.pipeline.readers.values import number, param_value

CUT_NUMBER = "the file ends in this row's last number, which looks cut short. If it is whole, add a line break"

_TOTALS = ("total", "totals", "subtotal", "grand total", "sum", "average")
_SEPARATOR = re.compile("[,;\t]")
_MARKS = {".": "point", ",": "comma"}
EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUP_SPACES = re.compile(r"(?<=\d)[ \u00a0\u202f'](?=\d{3}(?!\d))")
_REGIONAL_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:[.,]\d+)*(?:[eE][-+]?\d{1,2})?")
_MOST_LINES_ABOVE_HEADER = 40
_MOST_CHARACTERS_TO_HEADER = 16_384
_MOST_LINES_IN_ROW = 20


def _written_with(mark: str) -> re.Pattern[str]:
    decimal, group = re.escape(mark), re.escape("," if mark == "." else ".")
    return re.compile(rf"[-+]?(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d*)(?:{decimal}\d*)?(?:[eE][-+]?\d+)?")


WRITTEN_WITH = {mark: _written_with(mark) for mark in _MARKS}


def _bare(cell: str) -> str:
    return _GROUP_SPACES.sub("", cell)


@dataclass
class Dialect:
    """The separator and the decimal mark of one file."""

    delimiter: str
    lines: list[str]
    _params: dict[str, str | float] = field(default_factory=dict)  # rows repeat most of them

    @classmethod
    def of(cls, header: str, lines: list[str]) -> "Dialect":
        """`header` is a line of names, which shows the separator; `lines` is the whole file."""
        return cls(max(",;\t", key=re.sub(r'"[^"]*"', "", header).count), lines)

    def cells(self, line: str) -> list[str]:
        """The line's cells, trimmed, without the empty ones that pad its end."""
        cells = self.record([line])[0]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def record(self, lines: list[str]) -> tuple[list[str], int]:
        """The trimmed cells of the first row in `lines`, and how many lines it takes: a quoted cell may span some."""
        if '"' not in lines[0]:
            return [cell.strip() for cell in lines[0].split(self.delimiter)], 1
        reader = csv.reader((f"{line}\n" for line in lines), delimiter=self.delimiter, skipinitialspace=True)
        try:
            return [cell.strip() for cell in next(reader)], reader.line_num
        except csv.Error as error:
            raise BadValue(str(error)) from None

    def is_row(self, line: str, width: int) -> bool:
        """Among a tool's other messages. It quotes a row's first cell, which shows a row even when it is cut short."""
        if line.startswith('"') and line.count('"') == 1:
            return True
        is_wide = line.count(self.delimiter) >= min(width // 2, 4)
        return (is_wide or line.startswith('"')) and sum(map(bool, self.cells(line))) > 1

    def param(self, cell: str) -> str | float:
        """As `param_value`, with the file's own way of writing numbers."""
        if cell not in self._params:
            self._params[cell] = self._param(cell)
        return self._params[cell]

    def _param(self, cell: str) -> str | float:
        plain = _bare(cell)
        if _REGIONAL_NUMBER.fullmatch(plain) and any(pattern.fullmatch(plain) for pattern in WRITTEN_WITH.values()):
            return self.number(plain)
        return param_value(cell)

    def number(self, cell: str) -> float:
        cell = _bare(cell)
        if self.delimiter == "," and "," not in cell:
            return number(cell)
        marks = [mark for mark, pattern in WRITTEN_WITH.items() if pattern.fullmatch(cell)]
        if EITHER_MARK.fullmatch(cell):
            if len(self.marks_in_file) != 1:
                raise BadValue(
                    f"{cell!r} could have a decimal or a thousands {_MARKS[cell[-4]]}, and the file's other numbers "
                    "don't settle it; save it with decimal points and no thousands separators"
                )
            marks = list(self.marks_in_file)
        if not marks:
            return number(cell)
        return number(cell.replace("," if marks[0] == "." else ".", "").replace(",", "."))

    @cached_property
    def marks_in_file(self) -> set[str]:
        """The decimal marks of those cells that can be read in only one way."""
        found = set()
        for line in self.lines:
            try:
                cells = self.cells(line)
            except BadValue:
                continue
            for cell in cells:
                marks = [mark for mark, pattern in WRITTEN_WITH.items() if pattern.fullmatch(cell)]
                if len(marks) == 1 and len(cell) > 1:
                    found.add(marks[0])
        return found


class Dialects:
    """For a log with many headers, so that its decimal mark is looked for only once."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._by_delimiter: dict[str, Dialect] = {}

    def of(self, header: str) -> Dialect:
        dialect = Dialect.of(header, self._lines)
        return self._by_delimiter.setdefault(dialect.delimiter, dialect)


@lru_cache(maxsize=2 * _MOST_LINES_ABOVE_HEADER)
def _as_names(line: str) -> tuple[str, ...]:
    """Each format of table tries the same top lines."""
    return tuple(map(column_name, Dialect.of(line, []).cells(line)))


@dataclass
class Table:
    """Rows under one header, which may stand below a title."""

    dialect: Dialect
    header_line: int
    names: list[str]  # as `column_name` spells them

    @classmethod
    def find(cls, document: Document, is_header: Callable[[list[str]], bool]) -> "Table | None":
        top = document.text[:_MOST_CHARACTERS_TO_HEADER].split("\n")[: _MOST_LINES_ABOVE_HEADER + 1]
        for line_number, line in enumerate(top, 1):
            if not _SEPARATOR.search(line):
                continue
            if is_header(names := list(_as_names(line))):
                return cls(Dialect.of(line, document.lines), line_number, names)
        return None

    def rows(self) -> Iterator[tuple[str, dict[str, str]] | BadRow]:
        """Each row's place and its cells by name. Blank rows, comments and repeats of the header are passed over."""
        index = self.header_line
        while index < len(self.dialect.lines):
            row, taken = self.row_at(index)
            if isinstance(row, BadRow):
                yield row
            elif row:
                yield f"line {index + 1}", dict(zip(self.names, row, strict=True))
            index += taken

    def row_at(self, index: int) -> tuple[list[str] | BadRow | None, int]:
        """The row that starts at `lines[index]`, or None if it holds no data; and how many lines it takes."""
        window, used = [*self.dialect.lines[index : index + _MOST_LINES_IN_ROW], ""], 1
        try:
            cells, taken = self.dialect.record(window)
            if taken == len(window) or (taken > 1 and "".join(window[:taken]).count('"') % 2):
                raise BadValue("a quotation mark is not closed")
            used = taken
            return fitted(cells, len(self.names)) if self._holds_data(cells) else None, used
        except BadValue as error:
            return BadRow(f"line {index + 1}", str(error)), used

    def ends_file(self, locator: str) -> bool:
        """Whether that row has no line break after it, so that its last number may be cut short."""
        return locator == f"line {len(self.dialect.lines)}"

    def _holds_data(self, cells: list[str]) -> bool:
        if not any(cells) or (len(cells) < len(self.names) and cells[0].startswith(("#", "```", "~~~"))):
            return False
        return len(cells) < len(self.names) or any(
            column_name(cell) != name for cell, name in zip(cells, self.names, strict=False)
        )


def header_with(*columns: str) -> re.Pattern[str]:
    """Matches a line of names that holds these, in any order, anywhere in a log."""
    each = "".join(rf'(?=(?:.*[,;\t])? {{0,9}}"?{column}"? {{0,9}}(?:[,;\t]|$))' for column in columns)
    return re.compile(rf"^{each}", re.MULTILINE | re.IGNORECASE)


def refuse_totals(first_cell: str) -> None:
    if first_cell.lower().rstrip(":") in _TOTALS:
        raise BadValue(f"{first_cell!r} looks like a row of totals added in a spreadsheet, not a measurement")


def has_fewer_digits(cell: str, others: Iterable[str]) -> bool:
    """Than each number that the tool printed beside it: at the very end of a file, the sign of a cut."""
    own, *theirs = (sum(map(str.isdigit, text)) for text in (cell, *others))
    return own < min(filter(None, theirs), default=0)


@lru_cache(maxsize=1024)
def column_name(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").split())


def fitted(cells: list[str], width: int) -> list[str]:
    """A row's cells under a header of `width` names. With more or fewer, no cell can be matched to its name."""
    if len(cells) < width or any(cells[width:]):
        cause = "It may be cut short" if len(cells) < width else "A cell that holds the separator needs quotes"
        raise BadValue(f"{len(cells)} fields under a header of {width}. {cause}")
    return cells[:width]
