"""llama-bench's outputs (JSON, JSONL, CSV and the Markdown table), each as the tests that its JSON holds."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from benchhouse.pipeline.readers.common.delimited import Dialect, Dialects, header_with
from benchhouse.pipeline.readers.document import Document
from benchhouse.pipeline.readers.model import BadRow, BadValue
from benchhouse.pipeline.readers.values import number
from benchhouse.schemas.bundled import bundled_toml

WORDS = bundled_toml(__package__, "llama_bench.toml")
TABLE_HEADER = re.compile(
    r"^[ \t]*(?:\|(?:[^|\n]*+\|){0,9}? *+)?model *\|.*\| *+t/s *+\|?[ \t]*+$", re.MULTILINE | re.IGNORECASE
)
CSV_HEADER = header_with("avg_ts", "model_type", "n_prompt")

_OBJECT_START = re.compile(r'\{\s{0,999}"')
_DECODER = json.JSONDecoder()
_JSON_MARKS = ('"avg_ts"', '"build_commit"', '"model_type"')
_CSV_NUMBERS = (
    "n_prompt",
    "n_gen",
    "n_depth",
    "n_batch",
    "n_ubatch",
    "model_size",
    "model_n_params",
    "avg_ns",
    "avg_ts",
    "stddev_ts",
)
# ik_llama.cpp writes a depth as `@pp`.
_TEST = re.compile(r"(?:pp ?(?P<n_prompt>\d+))?\+?(?:tg ?(?P<n_gen>\d+))?(?:(?: @ d|@pp)(?P<n_depth>\d+))?")
_OTHER_HEADER = re.compile(r"\|? *model *\|", re.IGNORECASE)
# Consoles mangle the ± in many ways.
_RATE = re.compile(r"([^\s±]+)(?:\s*(?:±|\s\D{1,6}\s)\s*(\S+))?")
_BUILD = re.compile(r"build: (?P<build_commit>\w+) \((?P<build_number>\d+)\)")
_RPC_OPTION = re.compile(r" --?rpc[ =](\S{1,300}:\d+)")
_GPU_LINES = (
    re.compile(r"Device (?P<index>\d+): (?P<name>[^,]+), (?:compute capability|(?P<target>gfx\w+))"),
    re.compile(
        r"(?:ggml_vulkan: |Vulkan)(?P<index>\d+)(?: =|:) (?P<name>[^|]+?)"
        r"(?: \((?P<driver>(?:[^()|]|\([^()|]*\))*)\))? \| uma(?:: (?P<uma>1))?"
    ),
    re.compile(r"ggml_metal\w*: GPU name: +(?:MTL\d+ \()?(?P<name>Apple [^()]+)"),
)
_LONGEST_GPU_LINE = 300
_KNOWN_FIELDS = {*WORDS["headings"].values(), *WORDS["run_fields"], *WORDS["work_fields"], *WORDS["unused_fields"]}
_FOLDERS = re.compile(r"(?<!\S)\S*[/\\]")


class Gpu(NamedTuple):
    name: str
    target: str | None = None
    driver: str | None = None
    shares_memory: bool = False


@dataclass
class Test:
    locator: str
    fields: dict[str, Any]
    invocation: int  # tests with different numbers come from different invocations
    gpus: list[Gpu] = field(default_factory=list)  # from the start-up lines, for a table
    other_settings: dict[str, str] = field(default_factory=dict)  # of a fork, or of a newer build


def as_text(value: Any) -> str:
    """A flag is true or false in some builds, and 1 or 0 in others."""
    return str(int(value) if isinstance(value, bool) else value).strip()


def json_tests(document: Document) -> Iterator[Test | BadRow]:
    """Object by object, as a run that dies leaves its array open, and messages fall between the lines of JSONL."""
    text = document.text
    starts = [found.start() for found in _OBJECT_START.finditer(text)]
    line, invocation, in_array = 1, 0, False
    between, counted_to = text[: starts[0]] if starts else "", 0
    for start, stop in pairwise([*starts, len(text)]):
        line, counted_to = line + text.count("\n", counted_to, start), start
        if between.rstrip().endswith("["):
            invocation, in_array = invocation + 1, True
        elif "ggml_" in between:
            invocation += 1
        piece = between = text[start:stop]
        try:
            fields, end = _DECODER.raw_decode(piece)
            if "\\u" in piece:  # half a surrogate pair, which no table can hold, fails to encode
                json.dumps(fields, ensure_ascii=False).encode()
        except ValueError:
            if stop == len(text) or any(mark in piece for mark in _JSON_MARKS):
                in_array = False
                yield BadRow(f"line {line}", "this test's JSON is damaged or cut short; save the file again")
            continue
        between = piece[end:]
        in_array = in_array and not between.lstrip(", \t\n").startswith("]")
        if any(mark in piece[:end] for mark in _JSON_MARKS):
            yield _record_test(f"line {line}", fields, invocation)
    if in_array and "]" not in between:
        yield BadRow(
            f"line {line}", "the array is never closed after this test: the run died, or the file is cut short"
        )


def csv_tests(document: Document) -> Iterator[Test | BadRow]:
    dialects = Dialects(document.lines)
    dialect, columns, invocation = None, [], 0
    for line_number, line in enumerate(document.lines, 1):
        if CSV_HEADER.match(line):
            dialect, invocation = dialects.of(line), line_number
            columns = dialect.cells(line.strip().lower())
        elif dialect:
            try:
                if dialect.is_row(line.strip(), len(columns)):
                    yield _record_test(f"line {line_number}", _csv_fields(line.strip(), columns, dialect), invocation)
            except BadValue as error:
                yield BadRow(f"line {line_number}", str(error))


def _csv_fields(line: str, columns: list[str], dialect: Dialect) -> dict[str, Any]:
    cells = dialect.cells(line)
    if len(cells) != len(columns) or line.count('"') % 2:
        raise BadValue(f"{len(cells)} fields under a header of {len(columns)}, or an open quote; is the row cut short?")
    pairs = zip(columns, cells, strict=True)
    return {column: dialect.number(cell) if column in _CSV_NUMBERS else cell for column, cell in pairs}


def _record_test(locator: str, fields: dict[str, Any], invocation: int) -> Test:
    """Every build prints its settings from `n_batch` up to `n_prompt`. What users add stands outside that span."""
    names = list(fields)
    settings = names[names.index("n_batch") : names.index("n_prompt")] if {"n_batch", "n_prompt"} <= {*names} else []
    others = {name: _FOLDERS.sub("", as_text(fields[name])) for name in settings if name not in _KNOWN_FIELDS}
    return Test(locator, _as_upstream(fields), invocation, other_settings=others)


def _as_upstream(fields: dict[str, Any]) -> dict[str, Any]:
    """ik_llama.cpp gives an untimed prompt as `n_prompt`, and only its label tells that from a timed one."""
    if "@pp" in str(fields.get("test")):
        fields |= {"n_depth": fields.get("n_prompt"), "n_prompt": 0}
    if "repack" in fields and "backends" not in fields:  # its -rtr, which is off by default; upstream's is on
        fields["run_time_repack"] = fields.pop("repack")
    if fields.get("override_tensor"):
        fields["tensor_buft_overrides"] = fields["override_tensor"]
    return fields


def table_tests(document: Document) -> list[Test | BadRow]:
    found: list[Test | BadRow] = []
    header, invocation, first_row = "", 0, 0
    announced: dict[tuple[int, str], Gpu] = {}  # by backend and index
    gpus: list[Gpu] = []
    command: dict[str, str] = {}
    build_above: dict[str, str] = {}  # people lift the table out of the code fence that holds the other lines
    for line_number, line in enumerate(map(str.strip, document.lines), 1):
        if TABLE_HEADER.match(line):
            header, invocation, first_row = line, line_number, len(found)
        elif header and _OTHER_HEADER.match(line):
            header = ""
            found.append(BadRow(f"line {line_number}", "this table is not read, as its last column is not t/s"))
        elif option := _RPC_OPTION.search(line):
            command = {"rpc_servers": option[1]}
        elif gpu := _gpu_announced(line):
            [(backend, index)] = gpu
            if len(found) > first_row and build_above:  # that table has had its build line
                header, first_row = "", len(found)
            if index == "0":  # a start that gave no rows must not lend its GPUs to the next
                build_above = {}
                announced = {key: other for key, other in announced.items() if key[0] != backend}
            announced |= gpu
        elif (build := _BUILD.match(line)) and announced and not header:
            build_above = build.groupdict()
        elif build:
            for test in found[first_row:]:
                if isinstance(test, Test):
                    test.fields |= build.groupdict()
            header, first_row, announced = "", len(found), {}
            build_above, command = {}, {}
        elif header and _is_row(line, header):
            if len(found) == first_row:  # Vulkan's start-up lines may come after the header
                gpus, announced = list(announced.values()), {}
            try:
                row = _table_test(f"line {line_number}", _cells(line, header), invocation, gpus)
                row.fields |= build_above | command
                found.append(row)
            except BadValue as error:
                found.append(BadRow(f"line {line_number}", str(error)))
    return found


def _gpu_announced(line: str) -> dict[tuple[int, str], Gpu]:
    for backend, pattern in enumerate(_GPU_LINES):
        if found := pattern.match(line[:_LONGEST_GPU_LINE]):
            facts = found.groupdict()
            gpu = Gpu(facts["name"].strip(), facts.get("target"), facts.get("driver"), bool(facts.get("uma")))
            return {(backend, facts.get("index", "0")): gpu}
    return {}


def _is_row(line: str, header: str) -> bool:
    has_bars = line.startswith("|") if header.startswith("|") else line.count("|") > 1
    return has_bars and bool(line.strip("|-: \t"))


def _cells(line: str, header: str) -> dict[str, str]:
    headings = [heading.strip().lower() for heading in header.strip("|").split("|")]
    cells = line.strip("|").split("|")
    if len(cells) > len(headings):  # a tensor override is a pattern, which may hold bars
        cells = line.strip("|").split(" | ")
    if len(cells) != len(headings) or line.endswith("|") != header.endswith("|"):
        raise BadValue(f"expected {len(headings)} cells between bars, as in the header; is the row cut short?")
    return {heading: cell.strip(" *") for heading, cell in zip(headings, cells, strict=True)}


def _table_test(locator: str, cells: dict[str, str], invocation: int, gpus: list[Gpu]) -> Test:
    test, rate = _TEST.fullmatch(cells.pop("test", "?")), _RATE.fullmatch(cells.pop("t/s"))
    if not test or not rate:
        raise BadValue("expected a test such as pp512 or tg128 @ d4096, and t/s such as 54.67 ± 0.01")
    fields: dict[str, Any] = {WORDS["headings"].get(heading, heading): cell for heading, cell in cells.items()}
    others = {key: cell for key, cell in fields.items() if key not in _KNOWN_FIELDS}
    if fields.get("n_gpu_layers") == "-1":  # this default came together with automatic flash attention
        fields.setdefault("flash_attn", "-1")
    fields |= test.groupdict("0")
    for key, text in zip(("avg_ts", "stddev_ts"), rate.groups(), strict=True):
        if text:  # always two decimals and no thousands mark, so a comma before two digits is the locale's
            fields[key] = number(re.sub(r",(?=\d\d$)", ".", text))
    return Test(locator, fields, invocation, gpus, others)
