"""An asset for each source, and the step that fetches them into the archive and reads them into staged rows.

A source that is down is left unmaterialised, but the step succeeds, so that the others are published. health.py then
fails the run.
"""

from collections.abc import Generator, Iterator, Sequence
from datetime import date

import dagster as dg

from benchhouse.assets.cluster import ON_WAREHOUSE_HOST
from benchhouse.assets.events import Event, checked, explained, materialized
from benchhouse.assets.layout import STAGED, SourceLayout, source_key
from benchhouse.assets.metadata import markdown_list
from benchhouse.assets.resources import HomeResource
from benchhouse.pipeline.archive.state import STALE_AFTER
from benchhouse.pipeline.common.home import INGESTED, Home
from benchhouse.pipeline.common.progress import Fetch, Fetched
from benchhouse.pipeline.sources.config import load_sources
from benchhouse.pipeline.sources.fetch import fetch_sources
from benchhouse.pipeline.sources.git import Window
from benchhouse.pipeline.sources.kinds import Source, asset_name
from benchhouse.pipeline.staging.stage import stage

FETCH_STEP = "fetch_sources"
FETCHED = "fetched"
SYNC_JOB = "sync"
_KIND_ICONS = {"git": "git", "folder": "file", "urls": "api", "openbenchmarking": "api"}


class FetchConfig(dg.Config):
    # With either date, as YYYY-MM-DD, the repositories also give every version committed between the two.
    since: str | None = None
    until: str | None = None
    # A folder's files that changed after this Unix time may be half written, and are left for a later run.
    settled_at: float | None = None
    # Whether a whole sync also takes the sources that sources.toml has gained since the definitions were loaded.
    new_sources: bool = True


def source_assets(sources: list[SourceLayout], spread: bool, ingest: Fetch | None = None) -> list[dg.AssetsDefinition]:
    """One step fetches all sources side by side. To `spread` them over workers, each that is no folder gets its own.

    What to `ingest` is no run configuration, which Dagster would store: a URL in it may hold a token.
    """
    apart = [source for source in sources if spread and source.kind != "folder"]
    together = [source for source in sources if source not in apart]
    own_steps = [_own_step(source) for source in apart]
    staged = dg.AssetSpec(
        STAGED,
        deps=[*(source_key(source.name) for source in together), *(_staged_key(source) for source in apart)],
        description="The files of every source, and ingested ones, read into rows and checked by Pandera.",
        group_name="staging",
        kinds={"polars", "parquet"},
        skippable=True,
    )

    @dg.multi_asset(
        name=FETCH_STEP,
        specs=[*map(_spec, together), staged],
        check_specs=list(map(_check_spec, together)),
        can_subset=True,
        op_tags=ON_WAREHOUSE_HOST,
    )
    def fetch(context: dg.AssetExecutionContext, config: FetchConfig, benchhouse_home: HomeResource) -> Iterator[Event]:
        """Fetch the sources into the archive, then read and validate what is new."""
        with explained():
            home = benchhouse_home.open()
            chosen = _selected(context, home, together)
            if config.new_sources and _is_whole_sync(context, sources):
                chosen += _new_sources(context, home, sources)
            if ingest:
                ingest()
                stage(home, [INGESTED])
            failed = yield from fetch_and_stage(context, home, chosen, _window(config), config.settled_at)
        if STAGED in context.selected_asset_keys:
            yield materialized(context, STAGED, {})
        elif failed:  # no publish waits for this step
            raise fetch_failure(failed)

    return [*own_steps, fetch]


def _own_step(source: SourceLayout) -> dg.AssetsDefinition:
    staged = dg.AssetSpec(_staged_key(source), deps=[source_key(source.name)], group_name="staging", skippable=True)

    @dg.multi_asset(
        name=f"fetch_source_{asset_name(source.name)}",
        specs=[_spec(source), staged],
        check_specs=[_check_spec(source)],
        can_subset=True,
    )
    def fetch(context: dg.AssetExecutionContext, benchhouse_home: HomeResource) -> Iterator[Event]:
        with explained():
            home = benchhouse_home.open()
            failed = yield from fetch_and_stage(context, home, _selected(context, home, [source]))
        if staged.key in context.selected_asset_keys:
            yield materialized(context, staged.key, {})
        elif failed:
            raise fetch_failure(failed)

    return fetch


def fetch_and_stage(
    context: dg.AssetExecutionContext,
    home: Home,
    sources: Sequence[Source],
    window: Window | None = None,
    settled_at: float | None = None,
) -> Generator[Event, None, list[Fetched]]:
    """Returns the fetches that failed."""
    outcomes = fetch_sources(home, sources, window, settled_at)
    for fetched, staged in zip(outcomes, stage(home, [source.name for source in sources]), strict=True):
        key = source_key(staged.source)
        if not fetched.errors:
            metadata = {"new files": fetched.new_files, "files with results": staged.files.get("loaded", 0)}
            yield materialized(context, key, metadata, staged.digest)
        problem = markdown_list(fetched.errors) if fetched.errors else None
        yield checked(context, dg.AssetCheckKey(key, FETCHED), problem, {"source": staged.source})
    return [fetched for fetched in outcomes if fetched.errors]


def fetch_failure(failed: list[Fetched], rest: str = "Its earlier rows are kept.") -> dg.Failure:
    causes = "\n".join(f"{fetched.source}: {error}" for fetched in failed for error in fetched.errors[:10])
    names = ", ".join(fetched.source for fetched in failed)
    return dg.Failure(f"Could not fetch {names}. {rest}\n{causes}", allow_retries=False)


def sources_named(context: dg.AssetExecutionContext, home: Home, names: Sequence[str]) -> list[Source]:
    """As sources.toml has them now."""
    configured = {source.name: source for source in load_sources(home)} if names else {}
    for name in names:
        if name not in configured:
            context.log.warning(f"{name} is no longer in sources.toml. Choose Reload definitions to hide it.")
    return [configured[name] for name in names if name in configured]


def _selected(context: dg.AssetExecutionContext, home: Home, sources: list[SourceLayout]) -> list[Source]:
    keys = {*context.selected_asset_keys, *(check.asset_key for check in context.selected_asset_check_keys)}
    return sources_named(context, home, [source.name for source in sources if source_key(source.name) in keys])


def _is_whole_sync(context: dg.AssetExecutionContext, sources: list[SourceLayout]) -> bool:
    chosen = context.run.asset_selection
    return context.job_name == SYNC_JOB and (not chosen or all(source_key(each.name) in chosen for each in sources))


def _new_sources(context: dg.AssetExecutionContext, home: Home, known: list[SourceLayout]) -> list[Source]:
    names = {source.name for source in known}
    new = [source for source in load_sources(home) if source.name not in names and home.sources_file.exists()]
    for source in new:
        context.log.warning(f"{source.name} is new, and is synced too. Choose Reload definitions to see it.")
    return new


def _window(config: FetchConfig) -> Window | None:
    if not (config.since or config.until):
        return None
    return Window(date.fromisoformat(config.since or str(date.min)), date.fromisoformat(config.until or str(date.max)))


def _staged_key(source: SourceLayout) -> dg.AssetKey:
    return dg.AssetKey(["staging", f"{asset_name(source.name)}_staged"])


def _spec(source: SourceLayout) -> dg.AssetSpec:
    return dg.AssetSpec(
        source_key(source.name),
        description=f"The files of `{source.address.replace('`', '')[:300]}`, archived as fetched.",
        group_name="sources",
        kinds={_KIND_ICONS[source.kind]},
        freshness_policy=dg.FreshnessPolicy.time_window(fail_window=STALE_AFTER),
        skippable=True,
    )


def _check_spec(source: SourceLayout) -> dg.AssetCheckSpec:
    return dg.AssetCheckSpec(FETCHED, asset=source_key(source.name), description="It answered, and gave every file.")
