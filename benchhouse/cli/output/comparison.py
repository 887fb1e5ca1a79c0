"""A comparison, as a person or a pull request sees it."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import starmap
from typing import get_args

import polars as pl

from benchhouse.cli.output.page import Block, Heading, Items, Table, table_of
from benchhouse.cli.output.text import counted, joined, telling_apart
from benchhouse.pipeline.analysis.compare import IS_SHARED, SOUND_RATIO, WAS_TESTED, Comparison
from benchhouse.pipeline.analysis.compare_verdicts import CONFIDENCE, Verdict
from benchhouse.pipeline.analysis.compared_cases import ComparedCase
from benchhouse.pipeline.analysis.disclosure import Disclosure, masked
from benchhouse.pipeline.analysis.quantities import Scale, scale_for

_ORDER = {verdict: place for place, verdict in enumerate(get_args(Verdict))}
_UNREMARKABLE = ["same", "inconclusive"]
_MEAN_RATIO = SOUND_RATIO.log().mean().exp()
_ROWS_SHOWN = 100  # a pull request's comment holds 65,536 characters
_GROUPS_SHOWN = 30
_ROWS_BESIDE_GROUPS = 20
_DIFFERENCES_SHOWN = 12
_LONGEST_NOTE = 300


def comparison_page(comparison: Comparison, disclosure: Disclosure | None) -> Iterator[Block]:
    """With a `disclosure` it is to be passed on, and says only what that allows."""
    first, second, cases = comparison.first, comparison.second, comparison.cases
    hosts = [side.private_hosts(disclosure) for side in (first, second)] if disclosure else []
    is_private = any(each is not None for each in hosts)
    fit: Callable[[str], str] = partial(masked, hosts=[h for each in hosts for h in each or ()]) if is_private else str
    if disclosure:
        yield Heading(f"Benchmarks: {_tally(cases, _UNREMARKABLE) or _unchanged(comparison)}")
    yield fit(f"First: {first.public_title(disclosure) if disclosure else first.title}")
    yield fit(f"Second: {second.public_title(disclosure) if disclosure else second.title}")
    if cases.height:
        yield "A ratio is the second's speed over the first's: above 1 is faster."
    shown = cases
    if len(cases) > _ROWS_SHOWN:
        yield _by_workload(cases, fit)
        shown = cases.filter(~pl.col("verdict").is_in(_UNREMARKABLE))
    shown = shown.sort(pl.col("verdict").replace_strict(_ORDER), maintain_order=True)
    shown = shown.head(_ROWS_BESIDE_GROUPS) if len(cases) > _ROWS_SHOWN else shown
    is_of_devices = "device" in (first.kind, second.kind)
    yield _table(list(starmap(ComparedCase, shown.iter_rows())), fit, is_of_devices)
    if len(shown) < len(cases):
        yield "For each case's own row, narrow them, as with --where workload=NAME, or use --format csv."
    yield from map(fit, _summary(comparison))
    yield Items("Not read:", [fit(problem) for side in (first, second) for problem in side.problems])
    if _count(cases, IS_SHARED) and not is_of_devices:
        yield from _environments(comparison, fit, is_private)


def _unchanged(comparison: Comparison) -> str:
    return "nothing could be tested" if comparison.failure else "no change found"


def _count(cases: pl.DataFrame, condition: pl.Expr) -> int:
    return int(cases.select(condition.sum()).item())


def _tally(cases: pl.DataFrame, without: Collection[str] = ()) -> str:
    verdicts = dict(cases["verdict"].value_counts().iter_rows())
    return ", ".join(f"{verdicts[name]:,} {name}" for name in _ORDER if name in verdicts and name not in without)


def _table(cases: list[ComparedCase], fit: Callable[[str], str], with_setups: bool) -> Table:
    traits = [
        (case.workload, [case.suite, case.precision, *case.variant.split(", "), case.second_device]) for case in cases
    ]
    scales = [
        scale_for(
            filter(None, (case.first_value, case.second_value)), case.unit, None if case.unit == "J" else case.item_unit
        )
        for case in cases
    ]
    columns: dict[str, list[str]] = {
        "case": list(map(fit, telling_apart(traits))),
        "first": [_digits(case.first_value, scale) for case, scale in zip(cases, scales, strict=True)],
        "second": [_digits(case.second_value, scale) for case, scale in zip(cases, scales, strict=True)],
        "unit": [scale.unit for scale in scales],
        "ratio": [_ratio(case.ratio) for case in cases],
        f"{CONFIDENCE:.0%} interval": [
            joined(_ratio(case.ratio_low), _ratio(case.ratio_high), by="-") for case in cases
        ],
        "verdict": [case.verdict for case in cases],
    }
    return table_of(
        columns,
        ("first", "second", "ratio"),
        details=[fit(_note(case, with_setups))[:_LONGEST_NOTE] for case in cases],
        marked=[place for place, case in enumerate(cases) if case.verdict in ("broken", "slower")],
    )


def _note(case: ComparedCase, with_setups: bool) -> str:
    setups = (case.first_setup or "no setup", case.second_setup or "no setup")
    return joined(
        case.reason, joined(*case.flags), with_setups and setups[0] != setups[1] and " -> ".join(setups), by="; "
    )


def _digits(value: float | None, scale: Scale) -> str:
    return "" if value is None else scale.digits(value)


def _by_workload(cases: pl.DataFrame, fit: Callable[[str], str]) -> Table:
    groups = cases.group_by("suite", "workload", "precision", maintain_order=True).agg(
        cases=pl.len(), mean=_MEAN_RATIO, least=SOUND_RATIO.min(), most=SOUND_RATIO.max()
    )
    largest = groups.sort("cases", descending=True, maintain_order=True).head(_GROUPS_SHOWN)
    rows = [
        (fit(joined(*name, by=" ")), f"{count:,}", _ratio(mean), joined(_ratio(least), _ratio(most), by=" to "))
        for *name, count, mean, least, most in largest.iter_rows()
    ]
    return Table(("workload", "cases", "mean ratio", "range"), rows, right=(1, 2))


def _ratio(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.3f}" if 0.01 <= ratio < 100 else f"{ratio:.3g}"


def _summary(comparison: Comparison) -> Iterator[str]:
    cases, least_effect = comparison.cases, comparison.criteria.least_effect
    if comparison.why_none_shared:
        yield f"They share no case: {comparison.why_none_shared}."
        return
    yield f"{counted(len(cases), 'case')}: {_tally(cases)}. The least effect is {100 * least_effect:g}%."
    if metrics := sorted(cases["metric"].drop_nulls().unique()):
        yield f"Judged by {', '.join(metrics)}." if len(metrics) < 4 else ""
    mean, sound = cases.select(mean=_MEAN_RATIO, sound=SOUND_RATIO.count()).row(0)
    if sound:
        yield f"Geometric mean of the ratios: {_ratio(mean)}, over {counted(sound, 'sound case')}."
    else:
        yield "No case is sound, so there is no geometric mean."
    if "device" in (comparison.first.kind, comparison.second.kind):
        yield "Each stands at its best setup, whose software may differ. Only rates are divided among cards."
    is_doubtful = pl.col("verdict") == "inconclusive"
    is_down = pl.col("higher_is_better").is_not_null() & (pl.col("ratio") < 1 / (1 + least_effect))
    if lower := _count(cases, is_doubtful & is_down):
        yield f"The ratio is down by more than the least effect in {counted(lower, 'inconclusive case')}."
    has_no_repeats = pl.min_horizontal("first_n", "second_n") == 1
    if single := _count(cases, is_doubtful & pl.col("is_sound") & ~WAS_TESTED & has_no_repeats):
        yield f"No repeats to test in {counted(single, 'case')}. If you know their noise, give --assume-noise PERCENT."
    if comparison.only_in_first or comparison.only_in_second:
        yield (
            f"Not compared: {counted(comparison.only_in_first, 'case')} only in the first, "
            f"{comparison.only_in_second:,} only in the second."
        )


def _environments(comparison: Comparison, fit: Callable[[str], str], is_private: bool) -> Iterator[Block]:
    """A private file's free text may name any machine, so only its device and its setup are passed on."""
    sides = {"first": comparison.first, "second": comparison.second}
    differing = comparison.differences()
    lines = [
        fact
        if is_private and fact not in ("device", "setup")
        else fit(f"{fact}: {one or '(not recorded)'} -> {other or '(not recorded)'}")
        for fact, one, other in differing
    ]
    more = [f"and {len(lines) - _DIFFERENCES_SHOWN:,} more"] if len(lines) > _DIFFERENCES_SHOWN else []
    yield Items("The environments differ (first -> second):", lines[:_DIFFERENCES_SHOWN] + more)
    if silent := [name for name, side in sides.items() if not side.environment]:
        yield f"No hardware or software is recorded for the {' or the '.join(silent)} run, so anything may differ."
    elif not any(run["software"] for side in sides.values() for run in side.runs):
        yield "No software is recorded for either run, so drivers and compilers may differ."
    elif not differing:
        yield "The recorded hardware and software are the same."
