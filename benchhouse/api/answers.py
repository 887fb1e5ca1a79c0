"""connect, rank, size, compare and check. None of them imports Dagster, and each frame has its command's fields."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, get_args
from weakref import finalize

from duckdb import DuckDBPyConnection

from benchhouse.pipeline.analysis.baseline import two_sides
from benchhouse.pipeline.analysis.check import check_fleet
from benchhouse.pipeline.analysis.check_verdicts import CheckedTest
from benchhouse.pipeline.analysis.compare_verdicts import Criteria
from benchhouse.pipeline.analysis.local_files import Declarations
from benchhouse.pipeline.analysis.question import Question, Where
from benchhouse.pipeline.analysis.rank import By, RankedDevice, rank_devices
from benchhouse.pipeline.analysis.row_types import schema_for
from benchhouse.pipeline.analysis.sides import Sides
from benchhouse.pipeline.analysis.size import SizedDevice, Work, size_work
from benchhouse.pipeline.common.errors import ConfigError
from benchhouse.pipeline.common.garbage import seldom_collecting
from benchhouse.pipeline.common.home import Home, StrPath
from benchhouse.pipeline.warehouse.snapshots import open_warehouse

if TYPE_CHECKING:
    import polars as pl


def connect(home: StrPath | None = None) -> DuckDBPyConnection:
    """The published warehouse, read-only. It keeps the copy that it opened, so connect again after a load."""
    stack = ExitStack()
    database = stack.enter_context(open_warehouse(Home.find(home))).cursor()
    finalize(database, stack.close)
    return database


def rank(
    *words: str,
    where: Where | None = None,
    by: By = "speed",
    prices: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """Which device is best at this? One row for each device, best first, for one card."""
    if by not in get_args(By):
        raise ConfigError(f"`by` is {by!r}; it can be {', '.join(get_args(By))}")
    return _frame(RankedDevice, rank_devices(Home.find(home), Question.of(words, where), by, _path(prices)).rows)


def size(
    *words: str,
    items: float | str,
    within: str | float | timedelta,
    where: Where | None = None,
    prices: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """How many cards, and how much energy and money? `within` is text such as "4h", seconds, or a timedelta."""
    sizing = size_work(Home.find(home), Question.of(words, where), Work.of(items, within), _path(prices))
    return _frame(SizedDevice, sizing.rows)


@seldom_collecting()
def compare(
    first: StrPath,
    second: StrPath | None = None,
    *,
    against: str | None = None,
    metric: str | None = None,
    least_effect: float = 100 * Criteria.least_effect,
    assume_noise: float | None = None,
    device: str = "",
    where: Where | None = None,
    set: Mapping[str, str | float] | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """Is the second faster? Each is a file, a run, a commit or a device. With `against="last:10"`, give only one.

    `least_effect` and `assume_noise` are percentages.
    """
    from benchhouse.pipeline.analysis.compare import compare_sides  # it needs polars, and `connect` does not

    names = [name if isinstance(name, str) else Path(name) for name in (first, second) if name is not None]
    criteria = Criteria(_fraction(least_effect) or 0, _fraction(assume_noise))
    with Sides(Home.find(home), Declarations(settings=set)) as sides:
        return compare_sides(*two_sides(sides, names, against), criteria, metric, Question.of((), where, device)).cases


@seldom_collecting()
def check(
    *targets: StrPath | Sequence[StrPath],
    path_pattern: str | None = None,
    tolerance: float | None = None,
    against: StrPath = "fleet",
    device: str | None = None,
    set: Mapping[str, str | float] | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """Is every node sound? One row for each host or GPU and test, the failures first. `tolerance` is a percentage."""
    named = [Path(each) for target in targets for each in ([target] if isinstance(target, str | PathLike) else target)]
    baseline = against if isinstance(against, str) else Path(against)
    checked = check_fleet(
        named, Home.find(home), Declarations(device, set, path_pattern), baseline, _fraction(tolerance)
    )
    return _frame(CheckedTest, checked.rows)


def _path(given: StrPath | None) -> Path | None:
    return None if given is None else Path(given)


def _fraction(percent: float | None) -> float | None:
    if percent is not None and not 0 <= percent <= 1000:
        raise ConfigError(f"{percent!r} is not a percentage from 0 to 1000")
    return None if percent is None else percent / 100


def _frame(row_type: type, rows: Sequence[object]) -> "pl.DataFrame":
    """The columns' types are the dataclass's, however few rows there are."""
    import polars as pl

    schema = schema_for(row_type)
    return pl.DataFrame({name: [getattr(row, name) for row in rows] for name in schema}, schema)
