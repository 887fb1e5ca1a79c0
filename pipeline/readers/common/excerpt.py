"""A long log is mostly one kind of row. An excerpt shows what kinds of line it has, for a fraction of the searching."""

import re

LONG_TEXT = 2**20
_BLOCK = re.compile(r"(?s:.{1,32768}+).*+\n?")  # of whole lines
_MOST_BLOCKS = 500  # beyond these, too few lines repeat for it to pay
_NO_DIGITS = dict.fromkeys(b"0123456789")


def excerpt_of(text: str) -> str:
    """Each block with a line that is new in more than its digits, the blocks beside it, and the last one."""
    if len(text) <= LONG_TEXT:
        return text
    blocks = [block.span() for block in _BLOCK.finditer(text)]
    seen, kept = set[str](), {len(blocks) - 1}
    for place, (start, end) in enumerate(blocks):
        if new := set(text[start:end].translate(_NO_DIGITS).split("\n")) - seen:
            seen |= new
            kept |= {place - 1, place, place + 1}
            if len(kept) > _MOST_BLOCKS:
                return text
    return "".join(text[start:end] for place, (start, end) in enumerate(blocks) if place in kept)
