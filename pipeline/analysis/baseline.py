"""`--against last:N`: for each case, the last runs on the same device before the one that is judged."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection as Connection

from benchhouse.pipeline.analysis.provenance import files_of_runs
from benchhouse.pipeline.analysis.question import one_of
from benchhouse.pipeline.analysis.sides import Side, Sides
from benchhouse.pipeline.common.errors import ConfigError

FEWEST_RUNS = 3  # with fewer, the noise between runs can't be told


def two_sides(sides: Sides, names: Sequence[str | Path], against: str | None) -> tuple[Side, Side]:
    """`names` has the first and the second or, with `against`, only the second."""
    if len(names) != (1 if against else 2):
        raise ConfigError("give FIRST and SECOND, or only SECOND with --against last:10")
    if not against:
        return sides.named(names[0]), sides.named(names[1])
    count, second = _runs_wanted(against), sides.named(names[0])
    return _history_before(second, count, sides.database), second


def _runs_wanted(against: str) -> int:
    found = re.fullmatch(r"last:(\d{1,6})", against.strip().lower())
    if not found or int(found[1]) < 1:
        raise ConfigError(f"--against {against!r} is not known. Write last:10 for the last ten runs")
    return int(found[1])


def _history_before(judged: Side, count: int, database: Connection) -> Side:
    """A case's runs go back no further than its last change point. A case that the latest run lacks has ended."""
    ran = judged.database.execute(f"SELECT DISTINCT case_id, device FROM facts WHERE {judged.condition}").fetchall()
    cases = {case for case, _ in ran} | {row["case_id"] for row in judged.observations}
    devices = {device for _, device in ran}
    on_device = (
        f"({one_of('device', filter(None, devices))} OR {None in devices} AND device IS NULL)" if ran else "true"
    )
    related = f"run_id IN (SELECT run_id FROM facts WHERE {one_of('case_id', cases)} AND {on_device})"
    order = _in_order(database, related)
    own = {run["run_id"] for run in judged.runs}
    earlier = order[: min((place for place, run_id in enumerate(order) if run_id in own), default=len(order))]

    query = f"SELECT run_id, list((case_id, device, result_id)) FROM facts WHERE {related} AND {on_device} GROUP BY ALL"
    results_of = dict(database.execute(query).fetchall())
    steps = set(database.execute("SELECT case_id, run_id FROM change_points").fetchall())
    kept: dict[tuple[str, str | None], dict[str, list[str]]] = defaultdict(dict)
    for run_id in earlier:
        for case, device, result_id in results_of[run_id]:
            runs = kept[case, device]
            if (case, run_id) in steps and run_id not in runs:
                runs.clear()
            runs.setdefault(run_id, []).append(result_id)
    latest = {next(reversed(runs)) for (case, _), runs in kept.items() if case in cases}
    chosen = [
        list(runs.items())[-count:] for (case, _), runs in kept.items() if case in cases or not latest.isdisjoint(runs)
    ]
    most = max(map(len, chosen), default=0)
    title = f"the last {most} runs before it" if most > 1 else "the run before it" if most else "no earlier run"
    condition = one_of("result_id", (result for runs in chosen for _, results in runs for result in results))
    return Side("history", database, condition, title)


def _in_order(database: Connection, condition: str) -> list[str]:
    """Oldest first: by commit, else by the file's own date, else by when it was fetched."""
    query = f"""
    SELECT run_id FROM ({files_of_runs(condition)}) JOIN (SELECT run_id, run_at FROM all_runs) USING (run_id)
    GROUP BY run_id
    ORDER BY coalesce(min(committed_at), min(run_at), min(fetched_at)), min(commit_number), min(run_at),
        min(uri), run_id
    """
    return [run_id for (run_id,) in database.execute(query).fetchall()]
