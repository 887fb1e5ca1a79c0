"""Takes off what web pages, terminals, CI services and job launchers put around a tool's output.

Every line keeps its number, so that a locator points into the file as the user has it.
"""

import re
import unicodedata
from collections import Counter
from itertools import islice

from benchhouse.pipeline.readers.common.excerpt import excerpt_of

_PAGE_CHARACTERS = {"\u00a0": " ", "\u2007": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""}
# Colours and cursor moves, the window's title, and the change of character set in `tput sgr0`.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-B])")
_TYPESET_MINUS = re.compile(r"\N{MINUS SIGN}(?=[\d.])")
_ACCENT = re.compile("[\u0300-\u036f]")
# Bounded, as normalising a long run of accents takes quadratic time.
_LETTER_AND_ACCENTS = re.compile(f".{_ACCENT.pattern}{{1,4}}")
_BAR_AT_LINE_END = re.compile(r"\|[ \t]*$", re.MULTILINE)
_LONE_BAR = re.compile(r"^[ \t]*\|[ \t]*$", re.MULTILINE)
_STRUCTURED_START = re.compile(r'\s*(?:\{\s*"|\[\s*\{|<\?xml)')

# A prefix is matched with the line break before it: a pattern that starts with a literal is searched far faster.
_QUOTE = r"\n {0,3}(?:> ?){1,9}"
_QUOTE_MARKS = re.compile(_QUOTE)
_TWO_QUOTED_LINES = re.compile(r"\n {0,3}>.*\n {0,3}>")
_TIME = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?"
_STAMP = rf"\d{{4}}-\d\d-\d\dT{_TIME}(?:Z|[-+]\d\d:?\d\d)"
_TIMESTAMP = re.compile(
    rf"""\n(?:
        (?:[^\t\n]{{1,99}}+\t[^\t\n]{{1,99}}+\t)?{_STAMP}  # kubectl; GitHub, with the job and step that `gh` adds
        (?:\ \d\d[OE]\+?(?=\ ) | \ std(?:out|err)\ F)?     # GitLab's stream number; a container runtime's
        | \[{_STAMP}\] | \[?{_TIME}\]?                     # Jenkins
        | \[\d{{4}}-\d\d-\d\d[T\ ]{_TIME}\]
        | [A-Z][a-z]{{2}}\ [\ \d]\d\ {_TIME}(?:\ \S{{1,99}}\ \S{{1,99}}\[\d+\]:)?  # `ts` and journalctl
    )(?:\ |(?=\n))""",
    re.VERBOSE,
)
# Programs that pass another's output on: ROCm's profiler and `kubectl logs --prefix`.
_RELAY = re.compile(r"\n(?: {0,9}(?:INFO +)?\|-> \[[\w-]{1,40}\]|\[pod/\S{1,300}\])(?: |(?=\n))")
# `srun -l` and `flux run -l`, then `mpiexec -prepend-rank`, then `torchrun`.
_RANK_LABEL = re.compile(r"\n(?: {0,6}(\d{1,7}):|\[(\d{1,7})\]|\[rank(\d{1,7})\]:)(?: |(?=\n))")
# Open MPI tags each write, so a line that was printed in pieces has tags in its middle too.
_RANK_TAG = re.compile(r"\[[\w.@-]{1,99},(\d{1,7})\]<std(?:out|err)>:")
_LEAST_PREFIXED_LINES = 3

_GUTTER_START = re.compile(r"^[ \t]*1(?![^ \t|\n])", re.MULTILINE)
_NUMBER_AND_BAR = re.compile(r"[ \t]*(\d{1,9})(?: *\| ?|$)")
_NUMBER_AND_SPACE = re.compile(r"[ \t]*(\d{1,9})(?:[ \t]|$)")
_MOST_CHARACTERS_ABOVE_GUTTER = 4096
_MOST_GUTTER_TRIALS = 5
_LEAST_GUTTER_LINES = 2
_ROWS_THAT_SHOW_A_TABLE = 3


def unwrap(text: str) -> str:
    text = _plain_characters(text)
    if not is_json_or_xml(text):
        text = _TYPESET_MINUS.sub("-", _without_ranks(_without_margins(text)) if _may_have_margins(text) else text)
    return _LONE_BAR.sub("", text) if "|" in text and _BAR_AT_LINE_END.search(text) else text


def line_ranks(text: str) -> list[int]:
    """The rank that printed each line, with 0 for a line that has no label. Empty if no launcher labelled them."""
    text = _without_margins(_plain_characters(text))
    label = _rank_pattern(text)
    if label is None:
        return []
    matches = (label.search(f"\n{line}\n") for line in text.split("\n"))
    return [_rank(match) if match else 0 for match in matches]


def _plain_characters(text: str) -> str:
    # Each step is guarded by a plain search, which is far cheaper than its pattern on a clean file.
    if "\r" in text:
        text = re.sub(r"\r++\n?", lambda ends: "\n" if ends[0][-1] == "\n" else "\n" * len(ends[0]), text)
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    if text.isascii():
        return text
    if _ACCENT.search(text):
        text = _LETTER_AND_ACCENTS.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
    for character, plain in _PAGE_CHARACTERS.items():
        text = text.replace(character, plain)
    return text


def is_json_or_xml(text: str) -> bool:
    return bool(_STRUCTURED_START.match(text)) and text[-999:].rstrip().endswith(("}", "]", ">"))


def _may_have_margins(text: str) -> bool:
    if _GUTTER_START.search(text, 0, _MOST_CHARACTERS_ABOVE_GUTTER):
        return True
    excerpt = f"\n{excerpt_of(text)}\n"
    return any(prefix.search(excerpt) for prefix in (_QUOTE_MARKS, _RELAY, _TIMESTAMP, _RANK_LABEL, _RANK_TAG))


def _without_margins(text: str) -> str:
    """From the outside in: a quoted post may show a numbered page of a CI log."""
    if _TWO_QUOTED_LINES.search(f"\n{text}"):
        text = _without_prefix(_QUOTE_MARKS, text)
    text = _without_gutter(text)
    if "|-> [" in text or "[pod/" in text:
        text = _without_prefix(_RELAY, text)
    stamps = list(islice(_TIMESTAMP.finditer(f"\n{text}"), _LEAST_PREFIXED_LINES))
    return _without_prefix(_TIMESTAMP, text) if _are_enough(len(stamps), text) else text


def _are_enough(prefixed_lines: int, text: str) -> bool:
    """A header and one row may be the whole file."""
    return prefixed_lines >= _LEAST_PREFIXED_LINES or prefixed_lines > text.strip().count("\n")


def _without_prefix(prefix: re.Pattern[str], text: str) -> str:
    return prefix.sub("\n", f"\n{text}\n")[1:-1]


def _without_ranks(text: str) -> str:
    label = _rank_pattern(text)
    if label is _RANK_TAG:
        return _RANK_TAG.sub("", text)
    return _without_prefix(label, text) if label else text


def _rank_pattern(text: str) -> re.Pattern[str] | None:
    if "]<std" in text:
        return _RANK_TAG
    # A rank prints many lines under one number, where a list or an index gives each line its own.
    lines_of_rank = Counter(map(_rank, _RANK_LABEL.finditer(f"\n{text}")))
    return _RANK_LABEL if _are_enough(max(lines_of_rank.values(), default=0), text) else None


def _rank(label: re.Match[str]) -> int:
    return int(label[1] or label[2] or label[3])


def _without_gutter(text: str) -> str:
    """Drops line numbers that count up from 1: in a block above the text, or before each of its lines."""
    # A page's own words may start with a 1 too: "1 contributor".
    for start in islice(_GUTTER_START.finditer(text, 0, _MOST_CHARACTERS_ABOVE_GUTTER), _MOST_GUTTER_TRIALS):
        above, lines = text[: start.start()], text[start.start() :].split("\n")
        contents = _numbered_contents(lines)
        if _is_gutter(above, lines, contents):
            return above + "\n".join(contents + lines[len(contents) :])
    return text


def _numbered_contents(lines: list[str]) -> list[str]:
    """What follows the number on each line, for as long as they count up. `nl` leaves blank lines out of its count."""
    line_number = _NUMBER_AND_BAR if "|" in lines[0] and _NUMBER_AND_BAR.match(lines[0]) else _NUMBER_AND_SPACE
    contents: list[str] = []
    count = 0
    for line in lines:
        numbered = line_number.match(line)
        if numbered and int(numbered[1]) == count + 1:
            count += 1
            contents.append(line[numbered.end() :])
        elif line.strip():
            break
        else:
            contents.append("")
    return contents if count >= _LEAST_GUTTER_LINES else []


def _is_gutter(above: str, lines: list[str], contents: list[str]) -> bool:
    if not any(contents):
        return bool(contents)
    rows = [line for line in lines[: len(contents)] if line.strip()][:_ROWS_THAT_SHOW_A_TABLE]
    has_words = any(re.search("[A-Za-z]{2}", line) for line in contents)
    return 2 * len(contents) > len(lines) and has_words and not _is_header(above.rstrip().rpartition("\n")[2], rows)


def _is_header(line: str, rows: list[str]) -> bool:
    """A table's own index column counts up too, but under a header with as many cells as each row."""
    for separator in ("\t", "|", None):
        widths = {len(row.split(separator)) for row in (line, *rows)}
        if len(widths) == 1 and widths != {1}:
            return True
    return False
