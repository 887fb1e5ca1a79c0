"""Formats that other packages add through the entry point `benchhouse.formats`. A mistake in one costs only itself."""

import logging
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from importlib.metadata import EntryPoint, entry_points

import msgspec

from benchhouse.pipeline.readers.document import Document
from benchhouse.pipeline.readers.format import Format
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

GROUP = "benchhouse.formats"
_TRIAL_FILES = (b"", b"A line of text, 1\n")


@dataclass
class PlugIns:
    formats: list[Format] = field(default_factory=list)
    descriptions: dict[str, str] = field(default_factory=dict)
    errors: list[dict[str, str]] = field(default_factory=list)  # each with a name and a message
    # Each entry point's package and version. Files are read again when these change.
    versions: dict[str, str] = field(default_factory=dict)


def load_plug_ins(taken_names: Collection[str]) -> PlugIns:
    found = PlugIns()
    for point in sorted(entry_points(group=GROUP), key=lambda point: (point.name, point.value)):
        found.versions[f"{point.name} = {point.value}"] = _package(point)
        try:
            format = _checked(point.load(), {*taken_names, *found.descriptions})
        except (Exception, SystemExit) as error:
            message = f"the format of {_package(point)} is left out ({_cause(error)}). Mend or uninstall that package"
            found.errors.append({"name": point.name, "message": message})
            continue
        found.formats.append(_guarded(format, point.name, found.errors))
        found.descriptions[format.name] = f"A plug-in, from {_package(point)}."
    return found


def _package(point: EntryPoint) -> str:
    return f"{point.dist.name} {point.dist.version}" if point.dist else point.module


def _cause(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error)[:200]}"


def _checked(loaded: object, taken_names: Collection[str]) -> Format:
    if not isinstance(loaded, Format):
        raise TypeError(f"the entry point is a {type(loaded).__name__}, not a benchhouse.formats.Format")
    if not isinstance(loaded.name, str) or not loaded.name:
        raise TypeError("the format's name must be a word")
    if loaded.name in taken_names:
        raise ValueError(f"another format has the name {loaded.name!r}")
    for content in _TRIAL_FILES:
        loaded.recognises(Document(content))
    return loaded


def _guarded(format: Format, name: str, errors: list[dict[str, str]]) -> Format:
    def recognises(document: Document) -> bool:
        try:
            return format.recognises(document)
        except (Unreadable, BadValue):  # it looked for its JSON or XML, and the file has none
            return False
        except (Exception, SystemExit) as error:
            fault = {"name": name, "message": f"its `recognises` failed on a file ({_cause(error)})"}
            document.plug_in_faults.append(f"The plug-in {name} could not look at it ({_cause(error)})")
            if all(earlier["name"] != name for earlier in errors):
                errors.append(fault)
                logging.getLogger(__name__).warning("Plug-in %s: %s", name, fault["message"])
            return False

    def read(document: Document) -> Iterator[Entry | ResultTable]:
        try:
            yield from map(_well_typed, format.read(document))
        except (Unreadable, BadValue, NoMeasurements):
            raise
        except (Exception, SystemExit) as error:
            raise Unreadable(f"the plug-in {name} failed ({_cause(error)}). Please tell its author") from error

    return replace(format, recognises=recognises, read=read)


def _well_typed(entry: object) -> Entry | ResultTable:
    """Structs take any value unchecked, and a wrong one would fail only later, among other files' rows."""
    if isinstance(entry, Result | Observation | BadRow):
        msgspec.convert(msgspec.to_builtins(entry), type(entry))
    elif not isinstance(entry, ResultTable):
        raise TypeError(f"`read` gave a {type(entry).__name__}, not a Result, ResultTable, Observation or BadRow")
    return entry
