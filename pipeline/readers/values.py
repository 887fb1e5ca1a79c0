"""Single values as tools print them: numbers, parameters, precisions and dates."""

import re
from datetime import datetime
from functools import lru_cache

from dateutil import parser as dates

from benchhouse.pipeline.readers.model import BadRow, BadValue
from benchhouse.schemas.precisions import precision_named as precision_named

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][-+]?\d{1,2})?")
# Two defaults that differ in every field of the date show whether the text gave all of them.
_DEFAULT_DATES = (datetime(2000, 1, 1), datetime(2004, 3, 2))
_DAY_OR_MONTH_FIRST = re.compile(r"\s*(\d{1,2})([-/.])(\d{1,2})\2\d{2,4}\b")
# dateutil reads UTC+2 as POSIX does, two hours behind; people mean ahead.
_ZONE_BEFORE_OFFSET = re.compile(r"\b(?:UTC|GMT)(?=[-+]\d)")
_BRACKETED_ZONE = re.compile(r"\(([A-Z]{0,5}|[-+]\d{2,4})\)$")


def number(text: str) -> float:
    try:
        # Python alone reads 1_0 as ten.
        return float(text.replace("_", "?"))
    except ValueError:
        raise BadValue(f"{text.strip()[:40]!r} is not a number") from None


@lru_cache(maxsize=4096)
def param_value(text: str) -> str | float:
    """A number where the text is plainly one, so that parameters sort as numbers."""
    return number(text) if _PLAIN_NUMBER.fullmatch(text) else text


def singular(items: str) -> str:
    items = items.lower()
    if items.endswith("ies"):
        return items.removesuffix("ies") + "y"
    if items.endswith(("ches", "shes", "sses", "xes")) and not items.endswith("caches"):
        return items.removesuffix("es")
    return items if items.endswith("ss") else items.removesuffix("s")


def moment(text: str | None) -> datetime | None:
    """A printed date, or None where it is missing, partial or could be day-first or month-first."""
    try:
        return certain_moment(text) if text else None
    except BadValue:
        return None


def date_faults(locator: str, text: str | None) -> list[BadRow]:
    """Says why `moment` gives None for a date that is printed."""
    try:
        if text:
            certain_moment(text)
    except BadValue as error:
        return [BadRow(locator, f"the run is loaded without its date: {error}")]
    return []


def certain_moment(text: str) -> datetime:
    """A printed date. A zone counts only as UTC or an offset: abbreviations such as CST name several."""
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        pass
    if (order := _DAY_OR_MONTH_FIRST.match(text)) and 12 >= int(order[1]) != int(order[3]) <= 12:
        raise BadValue(f"{text[:40]!r} could have the day or the month first; write it as YYYY-MM-DD")
    plain = _BRACKETED_ZONE.sub(r"\1", _ZONE_BEFORE_OFFSET.sub("", text[:100]))
    try:
        readings = {dates.parse(plain, default=day, tzinfos=lambda _name, offset: offset) for day in _DEFAULT_DATES}
    except (ValueError, ArithmeticError):
        readings = set()
    if len(readings) != 1:
        raise BadValue(f"{text[:40]!r} is not a whole date; write it as YYYY-MM-DD")
    return readings.pop()
