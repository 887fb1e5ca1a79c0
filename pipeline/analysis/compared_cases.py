"""The cases that both sides ran, each with its verdict and a ratio: the second's speed over the first's."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from benchhouse.pipeline.analysis.compare_verdicts import Criteria, Repeats, Verdict, ratio_test

_UNNAMED = "unknown"
_TESTED = {"verdict": pl.String, "ratio_low": pl.Float64, "ratio_high": pl.Float64, "note": pl.String}


@dataclass(slots=True)
class ComparedCase:
    case_id: str
    suite: str
    workload: str
    variant: str
    precision: str | None
    ratio: float | None
    ratio_low: float | None
    ratio_high: float | None
    verdict: Verdict
    reason: str | None
    is_sound: bool
    flags: list[str]
    metric: str | None
    unit: str | None
    item_unit: str | None
    higher_is_better: bool | None
    first_value: float | None
    second_value: float | None
    first_device: str | None
    second_device: str | None
    first_setup: str | None
    second_setup: str | None
    first_n: int
    second_n: int
    first_result_ids: list[str]
    second_result_ids: list[str]


def compared_cases(first: pl.DataFrame, second: pl.DataFrame, criteria: Criteria) -> pl.DataFrame:
    """From each side's standings. It has the fields of ComparedCase, and more."""
    pairs = first.join(second, "key", suffix="_second")
    rises, falls = (pl.col(name) | _of_second(name) for name in ("some_rise", "some_fall"))
    one, other = pl.col("value"), _of_second("value")
    is_time = ~pl.col("higher_is_better").fill_null(True)
    pairs = pairs.with_columns(
        **of_side("first", ""),
        **of_side("second", "_second"),
        higher_is_better=pl.when(rises != falls).then(rises),
    ).with_columns(
        is_time=is_time,
        ratio=pl.when(one > 0, other > 0).then(pl.when(is_time).then(one / other).otherwise(other / one)),
    )
    broke = _has_flag(_of_second("first_flags"), "failed_validation") & ~_has_flag(
        pl.col("first_flags"), "failed_validation"
    )
    veto = pl.coalesce(pl.when(broke).then(pl.lit("its own check of its answer failed")), *_vetoes())
    pairs = pairs.with_columns(veto=veto).with_columns(is_sound=pl.col("veto").is_null())
    return _with_tests(pairs, criteria).with_columns(
        verdict=pl.when(broke).then(pl.lit("broken")).otherwise("verdict").fill_null("inconclusive"),
        reason=pl.coalesce(
            "veto", pl.concat_str("note", *_caveats(), separator="; ", ignore_nulls=True).replace("", None)
        ),
        flags=pl.concat_list("flags", "flags_second").list.unique().list.sort(),
    )


def of_side(side: str, suffix: str) -> dict[str, pl.Expr]:
    """The fields of ComparedCase that a standing gives, whose columns end in `suffix`."""
    return {
        f"{side}_value": pl.col(f"value{suffix}"),
        f"{side}_device": pl.when(~pl.col(f"is_mixed{suffix}")).then(f"device{suffix}"),
        f"{side}_setup": pl.col(f"last_setup{suffix}"),
        f"{side}_n": pl.col(f"n{suffix}"),
        f"{side}_result_ids": pl.col(f"result_ids{suffix}"),
    }


def _of_second(name: str) -> pl.Expr:
    return pl.col(f"{name}_second")


def _has_flag(flags: pl.Expr, flag: str) -> pl.Expr:
    return flags.list.contains(flag).fill_null(False)


def _vetoes() -> Iterator[pl.Expr]:
    """Each is the reason why a case can't be judged, or null."""
    for name, column in (("first", pl.col), ("second", _of_second)):
        mixed = f"the {name} run has it on several kinds of device; choose one with --device"
        yield pl.when(column("is_mixed")).then(pl.lit(mixed))
        errors = column("errors").list
        yield pl.when(errors.len() > 0).then(f"the {name} run has an error: " + errors.sort().list.join(", "))
        # In a short loop, a second mode is other work on the machine. It widens the interval, but is no veto.
        is_judged = ~(column("is_one_process") | column("is_history"))
        yield pl.when(is_judged, _has_flag(column("flags"), "bimodal")).then(
            pl.lit(f"the {name} run's repeats are bimodal")
        )
    yield pl.when(pl.col("ratio").is_null()).then(pl.lit("a value is not above zero"))
    yield pl.when(pl.col("metric") != _of_second("metric")).then(
        pl.format("the first gives {} and the second {}; choose with --metric", "metric", "metric_second")
    )
    unknown = "which way is better is unknown; the ratio is of the values"
    yield pl.when(pl.col("higher_is_better").is_null()).then(pl.lit(unknown))
    yield pl.when(pl.col("workload") == _UNNAMED).then(pl.lit("the files don't say what ran; declare it with --set"))


def _caveats() -> Iterator[pl.Expr]:
    left_out = pl.col("left_out") + _of_second("left_out")
    yield pl.when(left_out > 0).then(pl.format("{} with an error left out", left_out))
    yield pl.when(pl.max_horizontal("setups", "setups_second") > 1).then(pl.lit("best of several setups"))


def _with_tests(pairs: pl.DataFrame, criteria: Criteria) -> pl.DataFrame:
    """Only the cases whose noise is known go through Python. Large tables have none."""
    has_noise = (pl.min_horizontal("n", "n_second") > 1) | pl.col("is_history") | (criteria.assumed_noise is not None)
    testable = pairs.filter("is_sound", has_noise)
    sides = (
        map(Repeats._make, testable.select(name + end for name in Repeats._fields).iter_rows())
        for end in ("", "_second")
    )
    tests = [
        ratio_test(ratio, *((first, second) if is_time else (second, first)), criteria)
        for ratio, is_time, first, second in zip(testable["ratio"], testable["is_time"], *sides, strict=True)
    ]
    outcomes = pl.DataFrame(tests, _TESTED, orient="row").with_columns(testable["key"])
    return pairs.join(outcomes, "key", how="left").with_columns(
        note=pl.when(has_noise).then("note").otherwise(pl.lit("no repeats"))
    )
