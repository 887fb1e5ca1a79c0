"""Two sides, case by case. The cases are columns, as two runs may share a hundred thousand."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl

from benchhouse.pipeline.analysis.boards import some_of
from benchhouse.pipeline.analysis.compare_verdicts import Criteria
from benchhouse.pipeline.analysis.compared_cases import ComparedCase, compared_cases, of_side
from benchhouse.pipeline.analysis.measured import measured_on
from benchhouse.pipeline.analysis.question import Question, literal
from benchhouse.pipeline.analysis.row_types import schema_for
from benchhouse.pipeline.analysis.runs import DEVICES_SQL
from benchhouse.pipeline.analysis.sides import Side
from benchhouse.pipeline.analysis.standings import standings_of

IS_SHARED = (pl.col("first_n") > 0) & (pl.col("second_n") > 0)
WAS_TESTED = pl.col("ratio_low").is_not_null()
SOUND_RATIO = pl.when("is_sound").then("ratio")
# A failed case may lack the unit that its id takes, so it goes by its name.
_NAME = ["suite", "workload", "variant"]
_ORDER = ["suite", "workload", "precision", "series", "size", "variant", "case_id", "device", "key"]
_SCHEMA = pl.DataFrame(schema=schema_for(ComparedCase)).schema


@dataclass(frozen=True)
class Comparison:
    first: Side
    second: Side
    criteria: Criteria
    cases: pl.DataFrame  # with the fields of ComparedCase
    only_in_first: int
    only_in_second: int
    why_none_shared: str | None

    @property
    def failure(self) -> str | None:
        """Why a CI job should fail. A comparison that tested nothing is no evidence that all is well."""
        counts = {verdict: int((self.cases["verdict"] == verdict).sum()) for verdict in ("broken", "slower")}
        if faults := [f"{verdict} in {n:,} case{'s' * (n > 1)}" for verdict, n in counts.items() if n]:
            return f"the second is {' and '.join(faults)}"
        if not self.cases.select(WAS_TESTED.any()).item():
            return "no case could be tested, so a slowdown can't be ruled out"
        return None

    def differences(self) -> list[tuple[str, str | None, str | None]]:
        """The shared cases' devices and setups, and each fact that the runs record, where they are not the same."""

        def pairs_of(fact: str) -> Iterator[tuple[str, str | None, str | None]]:
            pairs = self.cases.lazy().filter(IS_SHARED).select(f"first_{fact}", f"second_{fact}")
            return ((fact, one, other) for one, other in pairs.unique(maintain_order=True).collect().iter_rows())

        one, other = self.first.environment, self.second.environment
        facts = [(fact, one.get(fact), other.get(fact)) for fact in one | other] if one and other else []
        return [fact for fact in (*pairs_of("device"), *facts, *pairs_of("setup")) if fact[1] != fact[2]]


def compare_sides(first: Side, second: Side, criteria: Criteria, metric: str | None, where: Question) -> Comparison:
    condition = where.condition()
    if on_devices := [f"contains(lower({DEVICES_SQL}), {literal(text.lower())})" for text in where.devices]:
        condition += f" AND ({' OR '.join(on_devices)})"
    with ThreadPoolExecutor(2) as threads:
        one, other = threads.map(partial(_standings, condition, metric), (first, second), (second, first))
    cases = compared_cases(one, other, criteria).lazy().sort(_ORDER, nulls_last=True).select(*_SCHEMA).collect()
    shared = cases.height
    why = None if shared else _why_none_shared(_in_order(one), _in_order(other), condition != "true")
    if "device" not in (first.kind, second.kind):
        cases = pl.concat([cases, _missing(_in_order(one.join(other, "key", how="anti")), second)])
        cases = _with_broken(cases, first, second, adds_rows=condition == "true")
        cases = cases if shared else cases.filter(verdict="broken")
    return Comparison(first, second, criteria, cases, one.height - shared, other.height - shared, why)


def _standings(condition: str, metric: str | None, side: Side, other: Side) -> pl.DataFrame:
    if "device" in (side.kind, other.kind) and side.database is other.database:
        condition += f" AND case_id IN (SELECT case_id FROM facts WHERE {other.condition})"
    return standings_of(measured_on(side, other, condition, metric), side.kind == "history")


def _in_order(cases: pl.DataFrame) -> pl.DataFrame:
    return cases.sort(_ORDER, nulls_last=True)


def _missing(standings: pl.DataFrame, second: Side) -> pl.DataFrame:
    skipped = standings.join(_observed(second, "skipped"), _NAME, how="left", maintain_order="left")
    reason = pl.when("is_observed").then("skipped: " + pl.col("note").fill_null("no reason is given"))
    return _one_sided(
        skipped.with_columns(
            **of_side("first", ""),
            flags=pl.col("first_flags").fill_null([]),
            verdict=pl.lit("missing"),
            reason=reason.fill_null("the second lacks it"),
        )
    )


def _with_broken(cases: pl.DataFrame, first: Side, second: Side, adds_rows: bool) -> pl.DataFrame:
    """What fails now, unless it had no result before and failed then too."""
    failures, known = _observed(second, "failed"), _observed(first, "failed")
    if failures.is_empty():
        return cases
    if adds_rows:
        new = failures.join(pl.concat([cases.select(_NAME), known.select(_NAME)]), _NAME, "anti", maintain_order="left")
        cases = pl.concat([cases, _one_sided(new)])
    for observed, suffix in ((failures, "_now"), (known, "_before")):
        cases = cases.join(observed.drop("case_id"), _NAME, how="left", suffix=suffix, maintain_order="left")
    is_broken = pl.col("is_observed") & ~(IS_SHARED & pl.col("is_observed_before").fill_null(False))
    return cases.with_columns(
        verdict=pl.when(is_broken).then(pl.lit("broken")).otherwise("verdict"),
        reason=pl.when(is_broken).then(pl.col("note").replace("", None).fill_null("it failed")).otherwise("reason"),
        is_sound=pl.when(is_broken).then(False).otherwise("is_sound"),
    ).select(*_SCHEMA)


def _one_sided(cases: pl.DataFrame) -> pl.DataFrame:
    """With the fields of ComparedCase that it lacks: no results, and no numbers."""
    empty = {
        "is_sound": False,
        "first_n": 0,
        "second_n": 0,
        "flags": [],
        "first_result_ids": [],
        "second_result_ids": [],
    }
    lacking = {name: pl.lit(empty.get(name), dtype) for name, dtype in _SCHEMA.items() if name not in cases}
    return cases.with_columns(**lacking).select(*_SCHEMA)


def _observed(side: Side, kind: str) -> pl.DataFrame:
    names = [*_NAME, "case_id", "note"]
    rows = [[row[name] for name in names] for row in side.observations if row["kind"] == kind]
    observed = pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")
    return observed.unique(_NAME, keep="last", maintain_order=True).with_columns(is_observed=True)


def _why_none_shared(first: pl.DataFrame, second: pl.DataFrame, is_filtered: bool) -> str:
    if first.is_empty() and second.is_empty():
        return "none has been run on both" + (", within --device and --where" if is_filtered else "")
    for name, cases in (("first", first), ("second", second)):
        if cases.is_empty():
            return f"the {name} has no results" + (" that --device and --where leave" if is_filtered else "")
    benchmark = ["suite", "workload"]
    if (alike := first.join(second, benchmark, how="semi", maintain_order="left").head(1)).height:
        other = second.join(alike, benchmark, how="semi", maintain_order="left")
        return (
            f"both ran {alike['workload'][0]}, but with other parameters, precision, unit or cards, such as "
            f"({_setting(alike.row(0, named=True))}) against ({_setting(other.row(-1, named=True))})"
        )
    suites = [set(cases["suite"]) for cases in (first, second)]
    if suites[0].isdisjoint(suites[1]):
        return (
            f"the first ran {some_of(suites[0], 4)} and the second {some_of(suites[1], 4)}. "
            "Different programs do different work, even under one name"
        )
    workloads = [some_of(set(cases["workload"]), 4) for cases in (first, second)]
    return f"they ran different workloads: the first {workloads[0]}; the second {workloads[1]}"


def _setting(case: dict[str, Any]) -> str:
    return ", ".join(filter(None, (case[name] for name in ("variant", "precision", "metric", "unit", "device"))))
