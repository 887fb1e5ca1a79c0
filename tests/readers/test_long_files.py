"""Long files take shortcuts, which must give what the plain way gives."""

import random

import pytest

from benchhouse.pipeline.readers.common import text_columns
from benchhouse.pipeline.readers.common.excerpt import LONG_TEXT, excerpt_of
from benchhouse.pipeline.readers.common.unwrap import unwrap
from tests.readers.examples import EXAMPLES
from tests.readers.support import Read
from tests.readers.test_sections import LOGS

CHATTER = "".join(f"step {number} took {number * 7 % 1000} ticks\n" for number in range(LONG_TEXT // 20))
CELLS = {
    "workload": ["gemm", " GEMM ", "fft", '"a{d} b"', '"two\nlines"', "workload", "# note", ""],
    "value": ["5", "7.25", " 1e3", '"2,5"', "1.500", "n/a", "fast", ""],
    "unit": ["ms", "GFLOP/s ", "unit", ""],
    "mode": ["1.10", "1.1", "x", '"say ""hi"""', '"open', " ", ""],
}


def test_an_excerpt_is_short_and_has_every_kind_of_line():
    excerpt = excerpt_of(f"{CHATTER}halfway, at 12:00\n{CHATTER}no line break")
    assert len(excerpt) < len(CHATTER) / 4
    assert "\nhalfway, at 12:00\n" in excerpt
    assert excerpt.endswith("\nno line break")


@pytest.mark.parametrize("form", LOGS[::3])
def test_a_tool_is_found_in_the_middle_of_a_long_log(form):
    alone, amid = Read(EXAMPLES[form]), Read(f"{CHATTER}{EXAMPLES[form]}\n{CHATTER}")
    assert alone.values
    assert (amid.format, amid.values) == (alone.format, alone.values)


@pytest.mark.parametrize("margin", ["2026-03-04T10:00:00Z ", "[rank0]: ", "[1,0]<stdout>:", "> "])
def test_margins_that_start_in_the_middle_of_a_long_log_are_taken_off(margin):
    lines = ["one", "two", "three"]
    wrapped = CHATTER + "".join(f"{margin}{line}\n" for line in lines) + CHATTER
    assert unwrap(wrapped) == CHATTER + "".join(f"{line}\n" for line in lines) + CHATTER


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_splits_alike_line_by_line_and_all_at_once(monkeypatch, delimiter):
    draw, results = random.Random(1), 0
    for _ in range(25):
        rows = [[draw.choice(cells[: draw.choice([2, 9])]) for cells in CELLS.values()] for _ in range(12)]
        rows = [row[: draw.choice([4, 4, 4, 2])] + [""] * draw.choice([0, 0, 2]) for row in rows]
        text = "\n".join(map(delimiter.join, [CELLS, *rows])).replace("{d}", delimiter) + draw.choice(["", "\n"])
        few = Read(text)
        with monkeypatch.context() as patch:
            patch.setattr(text_columns, "_FEW_LINES", 0)
            many = Read(text)
        assert (few.results, few.observations, few.bad_rows) == (many.results, many.observations, many.bad_rows), text
        results += len(few.results)
    assert results > 25
