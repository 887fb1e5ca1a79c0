"""ingest, sync, backfill and definitions. Dagster is imported only once one of them is called."""

import os
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from functools import partial
from typing import TYPE_CHECKING

from benchhouse.pipeline.common.errors import ConfigError
from benchhouse.pipeline.common.garbage import seldom_collecting
from benchhouse.pipeline.common.home import Home, StrPath

if TYPE_CHECKING:
    import dagster as dg

    from benchhouse.api.loaded import Loaded
    from benchhouse.pipeline.sources.kinds import Source


@seldom_collecting()
def ingest(
    targets: StrPath | Iterable[StrPath],
    home: StrPath | None = None,
    *,
    device: str | None = None,
    set: Mapping[str, str | float] | None = None,
    tags: Mapping[str, str | float] | None = None,
    path_pattern: str | None = None,
    license: str | None = None,
    endpoint: str | None = None,
) -> "Loaded":
    """Loads files, folders, URLs and OpenBenchmarking IDs. The options are those of `benchhouse ingest`."""
    from benchhouse.pipeline.sources.head_start import head_start

    given = [targets] if isinstance(targets, str | os.PathLike) else targets
    names = [os.path.expanduser(target) for target in given]  # noqa: PTH111 (a URL is no Path)
    if not names:
        raise ConfigError("there is nothing to ingest. Give a file, a folder, a URL or an OpenBenchmarking ID")
    found = Home.find(home)
    with head_start(names) as begin:
        from benchhouse.pipeline.sources.declarations import Rule
        from benchhouse.pipeline.sources.fetch import IngestRequest
        from benchhouse.pipeline.sources.kinds import OPENBENCHMARKING

        try:
            declared = Rule(device=device, set=dict(set or {}), tags=dict(tags or {}), license=license)
            rules = [declared, Rule(path=path_pattern)]
        except ValueError as error:
            raise ConfigError(str(error)) from None
        fetch = begin(found, IngestRequest(names, rules, endpoint or OPENBENCHMARKING))
        from benchhouse.api.loaded import loaded_by
        from benchhouse.assets.launch import run_ingest

        return loaded_by(found, partial(run_ingest, found, fetch))


@seldom_collecting()
def sync(sources: str | Iterable[str] = (), home: StrPath | None = None) -> "Loaded":
    """Loads what is new in the named sources, or in all: those of sources.toml or, without one, the built-in ones."""
    found = Home.find(home)
    chosen = _chosen(found, sources)
    from benchhouse.api.loaded import loaded_by
    from benchhouse.assets.launch import run_sync

    return loaded_by(found, partial(run_sync, found, chosen))


@seldom_collecting()
def backfill(
    sources: str | Iterable[str] = (),
    home: StrPath | None = None,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
) -> "Loaded":
    """Syncs, and loads every version that the repositories got between two days in UTC, both included."""
    first, last = _day(since or date.min), _day(until or date.max)
    if first > last:
        raise ConfigError(f"since ({first}) is after until ({last})")
    found = Home.find(home)
    chosen = _chosen(found, sources)
    from benchhouse.api.loaded import loaded_by
    from benchhouse.assets.launch import run_backfill
    from benchhouse.pipeline.sources.git import Window

    return loaded_by(found, partial(run_backfill, found, chosen, Window(first, last)))


def definitions(home: StrPath | None = None) -> "dg.Definitions":
    """The home's assets, checks, jobs, schedule and sensor, to merge into a Dagster project of your own."""
    from benchhouse.assets.graph import definitions_of

    return definitions_of(Home.find(home))


def _day(given: date | str) -> date:
    try:
        day = date.fromisoformat(given) if isinstance(given, str) else given
    except ValueError:
        raise ConfigError(f"{given!r} is not a day. Write it as YYYY-MM-DD") from None
    return day.date() if isinstance(day, datetime) else day


def _chosen(home: Home, given: str | Iterable[str]) -> "list[Source]":
    from benchhouse.pipeline.sources.config import load_sources

    if isinstance(given, os.PathLike):
        raise ConfigError(f"{given} is no source's name. Give a home as home=...")
    names = [given] if isinstance(given, str) else list(given)
    sources = {source.name: source for source in load_sources(home)}
    if not sources:
        raise ConfigError(
            f"{home.sources_file} has no sources. Add a [sources.NAME] table; `benchhouse sources` has examples"
        )
    for name in names:
        if name not in sources:
            raise ConfigError(f"there is no source {name!r}. The sources are: {', '.join(sources)}")
    return [sources[name] for name in dict.fromkeys(names or sources)]
