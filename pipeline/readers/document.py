"""One file as readers see it: unwrapped text, and the JSON or XML inside it."""

import codecs
import gzip
import io
import logging
import re
import zlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeVar

import msgspec
from bs4.dammit import UnicodeDammit
from lxml import etree

from benchhouse.pipeline.common.limits import MAX_DOCUMENT_BYTES, TOO_LARGE
from benchhouse.pipeline.readers.common.unwrap import is_json_or_xml, line_ranks, unwrap
from benchhouse.pipeline.readers.model import Unreadable

T = TypeVar("T")

# The least that the JSON and XML parsers take; both stop of their own accord.
TOO_DEEP = "it is nested deeper than the limit of 256 levels, so it is no result file"

# It warns of replaced characters whenever a file is empty.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)

# Python and C++ write these words, though JSON has none. Strings are matched only to be passed over.
_STRING_OR_NOT_FINITE = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|(-?\b(?:NaN|Infinity|nan|inf))\b')
_JSON_START = re.compile(r'^[ \t]*(?:\{\s{0,999}"|\[\s{0,999}\{)', re.MULTILINE)
_XML_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, encoding="utf-8")
_CUT_SHORT = "The file looks cut short; save or download it again"
_CONTROL_BYTES = bytes([*range(0x07), *range(0x10, 0x1B), *range(0x1C, 0x20)])
_WIDE_TEXT_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_HEAD_BYTES = 4096
_MOST_CONTROL_BYTES_IN_TEXT = 8


class Document:
    def __init__(self, content: bytes, companions: Mapping[str, "Document"] | None = None) -> None:
        self.content = content
        self.companions = companions or {}
        self.plug_in_faults: list[str] = []
        self.path_settings: Mapping[str, Mapping[str, str]] = {}  # by format: what its `path_settings` found

    @cached_property
    def text(self) -> str:
        """A binary file's text is one NUL, so that no format searches it or claims a log inside an archive."""
        return unwrap(self._decoded)

    @cached_property
    def _decoded(self) -> str:
        is_gzip = self.content.startswith(b"\x1f\x8b")
        if _is_binary(_gunzip(self.content, _HEAD_BYTES) if is_gzip else self.content[:_HEAD_BYTES]):
            return "\0"
        content = _gunzip(self.content, MAX_DOCUMENT_BYTES + 1) if is_gzip else self.content
        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
        return text.replace("\0", "") if "\0" in text else text  # finding none is far quicker than replacing none

    @cached_property
    def lines(self) -> list[str]:
        """Line n of the file is `lines[n - 1]`."""
        return self.text.split("\n")

    @cached_property
    def lines_by_rank(self) -> list[tuple[int, str]]:
        """Each line with its number, and each rank's lines together where a launcher labelled them."""
        numbered = list(enumerate(self.lines, 1))
        return sorted(numbered, key=lambda line: self.ranks[line[0] - 1]) if self.ranks else numbered

    @cached_property
    def ranks(self) -> list[int]:
        """The rank that printed each line. Empty if no launcher labelled them."""
        return [] if self.text == self._decoded else line_ranks(self._decoded)

    def with_text(self, text: str) -> "Document":
        """The same file, as far as that part of its text shows it."""
        part = Document(self.content, self.companions)
        part.text, part.plug_in_faults = text, self.plug_in_faults
        return part

    def only_lines(self, numbers: Iterable[range]) -> "Document":
        """The same file with all other lines blank, so that each line keeps its number."""
        lines = [""] * len(self.lines)
        for kept in numbers:
            lines[kept.start - 1 : kept.stop - 1] = self.lines[kept.start - 1 : kept.stop - 1]
        section = Document(self.content, self.companions)
        section.text, section.lines, section.ranks = "\n".join(lines), lines, self.ranks
        return section

    @cached_property
    def is_json_or_xml(self) -> bool:
        """With no other text around it."""
        return is_json_or_xml(self.text)

    def json(self, decoder: msgspec.json.Decoder[T]) -> T:
        """The JSON value in the text, whatever stands above and below it.

        NaN and Infinity arrive as strings, which a lax decoder reads as numbers, so they cost their own row alone.
        """
        opening = _JSON_START.search(self.text)
        start = opening.start() if opening else 0
        body = self.text[start:]
        try:
            try:
                return self._first_value(decoder, body, start)
            except msgspec.DecodeError as error:
                if "malformed" not in str(error):
                    raise
                body = _STRING_OR_NOT_FINITE.sub(_quoted_if_not_finite, body)
                return self._first_value(decoder, body, start)
        except msgspec.ValidationError as error:
            raise Unreadable(f"the JSON is not laid out as this format's: {error}") from None
        except msgspec.DecodeError as error:
            if "truncated" in str(error):
                line = self._line_at(len(self.text.rstrip()))
                raise Unreadable(f"line {line}: the JSON ends before it is complete. {_CUT_SHORT}") from None
            line = self._line_at(start) + body.count("\n", 0, _character_at(body, error))
            raise Unreadable(f"line {line}: {error}. Mend it there, or export the file again") from None
        except RecursionError:
            raise Unreadable(TOO_DEEP) from None

    def _first_value(self, decoder: msgspec.json.Decoder[T], body: str, start: int) -> T:
        try:
            return decoder.decode(body)
        except msgspec.DecodeError as error:
            if "trailing characters" not in str(error):
                raise
            end = _character_at(body, error) - 1
        if _JSON_START.search(body[end:]):
            line = self._line_at(start) + body.count("\n", 0, end)
            raise Unreadable(f"line {line}: a second JSON value follows; save each in its own file")
        return decoder.decode(body[:end])

    def xml(self, root: str) -> etree._Element:
        """The element named `root`, whatever stands above and below it. Entities are never expanded."""
        start = max(self.text.find(f"<{root}"), 0)
        closing = self.text.rfind(f"</{root}>")
        end = closing + len(root) + 3 if closing >= 0 else len(self.text)
        if self.text.find(f"</{root}>", start, max(closing, 0)) >= 0:
            raise Unreadable(f"line {self._line_at(end)}: a second <{root}> ends here; save each in its own file")
        # Blank lines stand in for what is above, so that `sourceline` is the line in the file.
        body = "\n" * (self._line_at(start) - 1) + self.text[start:end]
        try:
            return etree.fromstring(body.encode(), _XML_PARSER)
        except etree.XMLSyntaxError as error:
            if "Excessive depth" in error.msg:
                raise Unreadable(f"line {error.lineno}: {TOO_DEEP}") from None
            advice = _CUT_SHORT if closing < 0 else "Mend it there, or export the file again"
            cause = re.sub(r", line \d+, column \d+$", "", error.msg)
            raise Unreadable(f"line {error.lineno}: the XML is not well-formed ({cause}). {advice}") from None

    def _line_at(self, index: int) -> int:
        return self.text.count("\n", 0, index) + 1


def _quoted_if_not_finite(found: re.Match[str]) -> str:
    return f'"{found[1]}"' if found[1] else found[0]


def json_pointer_token(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


def _character_at(body: str, error: msgspec.DecodeError) -> int:
    """msgspec gives its place in bytes, and only in the message."""
    byte = re.search(r"\(byte (\d+)\)", str(error))
    return len(body.encode()[: int(byte[1])].decode(errors="replace")) if byte else 0


def _is_binary(head: bytes) -> bool:
    return (
        not head.startswith(_WIDE_TEXT_MARKS)
        and len(head) - len(head.translate(None, _CONTROL_BYTES)) > _MOST_CONTROL_BYTES_IN_TEXT
    )


def _gunzip(content: bytes, most_bytes: int) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(most_bytes)
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(f"the gzip data is damaged ({error}). Save or download the file again") from None
    if len(unpacked) > MAX_DOCUMENT_BYTES:
        raise Unreadable(f"unpacked, it is {TOO_LARGE}")
    return unpacked
