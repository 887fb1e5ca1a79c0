"""Reads one file with the formats that recognise it. Any bytes end in a status."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from msgspec import Struct

from benchhouse.pipeline.readers.common.excerpt import LONG_TEXT, excerpt_of
from benchhouse.pipeline.readers.document import TOO_DEEP, Document
from benchhouse.pipeline.readers.format import Format
from benchhouse.pipeline.readers.host_labels import HostOutput, host_outputs
from benchhouse.pipeline.readers.model import (
    BadRow,
    BadValue,
    Entry,
    NoMeasurements,
    Observation,
    Result,
    ResultTable,
    Unreadable,
)
from benchhouse.pipeline.readers.registry import FORMATS, WHOLE_FILE_FORMATS
from benchhouse.pipeline.readers.sections import sections
from benchhouse.schemas.vocabulary import DocumentStatus

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_SHELL_ERRORS = re.compile(
    r"(?>.{1,300}: (?:No such file or directory|(?:command )?not found|Permission denied)(?:\n\s*|$)){1,9}"
)
_BLAS_ERRORS = re.compile(r"(?:\s*+\*\* On entry to .*+)++\s*")
_LEAST_PROSE_WORDS = 100
_MOST_NUMBERS_IN_PROSE = 0.05


class Part(Struct):
    """What one format found in a file. A job's log has a part for each tool that the job ran."""

    format: Format
    entries: list[Entry] = []
    tables: list[ResultTable] = []


class Parse(Struct):
    status: DocumentStatus
    format: Format | None = None  # of the first part
    reason: str | None = None
    parts: list[Part] = []

    @property
    def entries(self) -> list[Entry]:
        return [entry for part in self.parts for entry in part.entries]

    @property
    def tables(self) -> list[ResultTable]:
        return [table for part in self.parts for table in part.tables]


def parse_document(
    content: bytes,
    companions: Mapping[str, bytes] | None = None,
    path_settings: Mapping[str, Mapping[str, str]] | None = None,
) -> Parse:
    if content.startswith(_LFS_POINTER):
        return Parse("rejected", reason="line 1: a Git LFS pointer, not the file. Run `git lfs pull` and ingest that")
    document = Document(content, {role: Document(other) for role, other in (companions or {}).items()})
    document.path_settings = path_settings or {}
    try:
        parses = _parses_by_host(document)
        return _together(parses) if len(parses) > 1 else parses[0] if parses else _without_format(document)
    except Exception as error:
        return _failure(None, error)


def _parses_by_host(document: Document) -> list[Parse]:
    parses: list[Parse] = []
    taken: set[int] = set()
    for output in host_outputs(document):
        if own := _parses_of_host(output):
            parses += own
            taken.update(output.line_numbers)
    if taken:
        document = document.only_lines(range(n, n + 1) for n in range(1, len(document.lines) + 1) if n not in taken)
    return parses + _parses(document)


def _parses(document: Document) -> list[Parse]:
    """One for each tool whose output the document holds."""
    formats = list(_formats_of(document))
    found = list(sections(document, formats)) if len(formats) > 1 else []
    return [_parse(format, section) for format, section in found or [(format, document) for format in formats[:1]]]


def _parses_of_host(output: HostOutput) -> list[Parse]:
    parses = _parses(Document("\n".join(output.lines).encode()))
    for parse in parses:
        parse.reason = parse.reason and output.in_file(parse.reason)
        for part in parse.parts:
            part.entries = list(output.placed(part.entries))
            part.tables = [_table_of_host(table, output) for table in part.tables]
    return parses


def _table_of_host(table: ResultTable, output: HostOutput) -> ResultTable:
    rows = table.rows.with_columns(table.rows["locator"].map_elements(output.in_file))
    return replace(table, rows=rows, runs=[output.run_here(run) for run in table.runs])


def _formats_of(document: Document) -> Iterator[Format]:
    """Only a log can hold more than one. Formats that share a reader count once."""
    if len(document.text) > LONG_TEXT:
        # A table or an export shows what it is at its top, and then no other format need search all of it.
        head = document.with_text(document.text[:LONG_TEXT])
        if first := next((format for format in WHOLE_FILE_FORMATS if format.recognises(head)), None):
            yield first
            return
        if not document.is_json_or_xml:
            document = document.with_text(excerpt_of(document.text))
    readers = []
    for format in FORMATS:
        if format.read not in readers and format.recognises(document):
            yield format
            if document.is_json_or_xml:
                return
            readers.append(format.read)


def _parse(format: Format, document: Document) -> Parse:
    try:
        read = list(format.read(document))
    except Exception as error:  # a fault in one reader must not cost the other files
        return _failure(format, error)
    kinds, tables = set(map(type, read)), []
    if ResultTable in kinds:
        tables = [table for table in read if isinstance(table, ResultTable) and table.rows.height]
        read = [entry for entry in read if not isinstance(entry, ResultTable)]
    entries = cast(list[Entry], read)
    if tables or Result in kinds or BadRow in kinds:
        return Parse("loaded", format, parts=[Part(format, entries, tables)])
    return Parse("no_measurements", format, _why_empty(entries), [Part(format, entries)] if entries else [])


def _failure(format: Format | None, error: Exception) -> Parse:
    if isinstance(error, NoMeasurements):
        return Parse("no_measurements", format, str(error))
    if isinstance(error, Unreadable | BadValue):
        return Parse("rejected", format, str(error))
    return Parse("rejected", format, TOO_DEEP if isinstance(error, RecursionError) else reader_failure(error))


def _together(parses: list[Parse]) -> Parse:
    """One tool's unreadable output costs only itself."""
    parts = []
    for parse in parses:
        parts += parse.parts
        if parse.status == "rejected" and parse.format:
            parts.append(Part(parse.format, [BadRow(f"the {parse.format.name} output", parse.reason or "")]))
    if any(parse.status == "loaded" for parse in parses):
        return Parse("loaded", parts[0].format, parts=parts)
    rejected = next((parse for parse in parses if parse.status == "rejected"), None)
    return rejected or Parse("no_measurements", parses[0].format, parses[0].reason, parts)


def reader_failure(error: Exception) -> str:
    return f"the reader failed ({type(error).__name__}: {str(error)[:200]}). Please report this"


def _why_empty(entries: list[Entry]) -> str:
    for entry in entries:
        if isinstance(entry, Observation):
            note = f": {entry.note}" if entry.note else ""
            return f"no entry has a current number ({entry.locator}, {entry.kind}{note}); see the table observations"
    return "it holds no results"


def _without_format(document: Document) -> Parse:
    for candidate in FORMATS:
        if candidate.is_companion and candidate.is_companion(document):
            return Parse("companion", candidate)
    if not document.text.strip():
        return Parse("no_measurements", reason="the file is empty")
    if _SHELL_ERRORS.fullmatch(document.text):
        return Parse("no_measurements", reason="it holds only a shell's error: the benchmark never started")
    if _BLAS_ERRORS.fullmatch(document.text):
        return Parse("no_measurements", reason="it holds only a BLAS library's errors: each call had an illegal value")
    if _is_prose(document.text) and not document.plug_in_faults:
        return Parse("no_measurements", reason="it is prose, with no benchmark output in a known format")
    # The text is not quoted, as a stray file may hold a secret.
    what = "binary data" if "\0" in document.text else "text"
    sentences = f"from line 1 on, it is {what} in no known format", *document.plug_in_faults, "See `benchhouse formats`"
    return Parse("unrecognized", reason=". ".join(sentences))


def _is_prose(text: str) -> bool:
    words = text[:100_000].split()
    plain = sum(word.strip(".,:;!?()").isalpha() for word in words)
    numbers = sum(word[0].isdigit() for word in words)
    return (
        len(words) >= _LEAST_PROSE_WORDS and plain > 0.7 * len(words) and numbers < _MOST_NUMBERS_IN_PROSE * len(words)
    )
