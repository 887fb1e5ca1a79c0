"""Whether one set of repeats is faster than another: Welch's interval on logarithms, held against a least effect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from benchhouse.pipeline.common.errors import ConfigError

Verdict = Literal["broken", "slower", "missing", "faster", "same", "inconclusive"]
CONFIDENCE = 0.95
# How much two starts of one unchanged program differ, at the least. Repeats within one process can't show it.
DRIFT = 0.01


@dataclass(frozen=True)
class Criteria:
    """Both are fractions."""

    least_effect: float = 0.03
    assumed_noise: float | None = None  # the standard deviation of a result without repeats

    def __post_init__(self) -> None:
        if self.assumed_noise == 0:
            raise ConfigError("the assumed noise must be above zero, or any difference would count as real")


class Interval(NamedTuple):
    low: float
    high: float


class Estimate(NamedTuple):
    """Where one side's logarithm lies."""

    mean: float
    variance: float  # of that mean
    freedom: float

    @classmethod
    def of_repeats(cls, numbers: Sequence[float]) -> "Estimate":
        """There are at least two, all above zero."""
        logs, count = [math.log(number) for number in numbers], len(numbers)
        mean = math.fsum(logs) / count
        return cls(mean, math.fsum((log - mean) ** 2 for log in logs) / (count - 1) / count, count - 1)

    @classmethod
    def of_summary(cls, mean: float, deviation: float, count: int) -> "Estimate":
        return cls(math.log(mean), math.log1p(min(deviation / mean, 1e100) ** 2) / count, count - 1)

    @classmethod
    def of_next_run(cls, runs: Sequence[float]) -> "Estimate":
        """Where one more run like these would lie, which is less sure than their mean."""
        estimate = cls.of_repeats(runs)
        return estimate._replace(variance=estimate.variance * (len(runs) + 1))

    @classmethod
    def assumed(cls, value: float, noise: float) -> "Estimate":
        return cls(math.log(value), noise**2, math.inf)

    def with_drift(self) -> "Estimate":
        variance = self.variance + DRIFT**2
        return Estimate(self.mean, variance, _freedom(variance, [self]))


class Repeats(NamedTuple):
    """What one side measured of one case."""

    value: float
    numbers: Sequence[float]
    n: int  # more than its numbers, where a tool prints only their mean and `deviation`
    deviation: float | None
    is_history: bool
    is_one_process: bool

    def estimate(self, assumed_noise: float | None) -> Estimate | None:
        if min(self.numbers) <= 0:
            return None
        if len(self.numbers) > 1:
            return Estimate.of_next_run(self.numbers) if self.is_history else Estimate.of_repeats(self.numbers)
        if self.deviation is not None and self.n > 1:
            return Estimate.of_summary(self.value, self.deviation, self.n)
        return None if assumed_noise is None else Estimate.assumed(self.value, assumed_noise)


class Outcome(NamedTuple):
    verdict: Verdict
    ratio_low: float | None
    ratio_high: float | None
    note: str | None


def ratio_test(ratio: float, over: Repeats, under: Repeats, criteria: Criteria) -> Outcome:
    """`ratio` is the published number of `over`, over that of `under`."""
    has_history = over.is_history or under.is_history
    # A history's scatter includes that of the run which is judged.
    noise = 0 if has_history else criteria.assumed_noise
    top, bottom = over.estimate(noise), under.estimate(noise)
    lacks_repeats = min(over.n, under.n) < 2 and not has_history
    if not (top and bottom and (interval := interval_of_ratio(top, bottom))):
        why = "no repeats" if lacks_repeats else "a repeat is not above zero, or they lie too far apart"
        return Outcome("inconclusive", None, None, why)
    verdict = verdict_on(interval := _holding(interval, ratio), criteria.least_effect)
    doubt = (
        "too noisy to tell" if interval.low <= 1 <= interval.high else "differs, perhaps by less than the least effect"
    )
    if verdict in ("faster", "slower") and over.is_one_process and under.is_one_process:
        interval = _holding(interval_of_ratio(top.with_drift(), bottom.with_drift()) or interval, *interval)
        verdict = verdict_on(interval, criteria.least_effect)
        doubt = "differs, but two starts of one program may differ as much"
    notes = ["noise is assumed"] * lacks_repeats + [doubt] * (verdict == "inconclusive")
    return Outcome(verdict, *interval, "; ".join(notes) or None)


def _holding(interval: Interval, *ratios: float) -> Interval:
    """A published number may be rounded, or the best of its repeats. A verdict must hold for it and for them."""
    return Interval(min(interval.low, *ratios), max(interval.high, *ratios))


def interval_of_ratio(over: Estimate, under: Estimate) -> Interval | None:
    """None where it is too wide for a number."""
    variance = over.variance + under.variance
    margin = _t_quantile(_freedom(variance, [over, under])) * math.sqrt(variance)
    centre = over.mean - under.mean
    try:
        return Interval(math.exp(centre - margin), math.exp(centre + margin))
    except OverflowError:
        return None


def verdict_on(speed: Interval, least_effect: float) -> Verdict:
    """The whole interval must clear the least effect, so that noise alone seldom fails a suite of many cases."""
    bound = 1 + least_effect
    if speed.low > bound:
        return "faster"
    if speed.high < 1 / bound:
        return "slower"
    return "same" if speed.low >= 1 / bound and speed.high <= bound else "inconclusive"


def _freedom(variance: float, parts: list[Estimate]) -> float:
    doubt = sum(part.variance**2 / part.freedom for part in parts)
    return variance**2 / doubt if doubt else math.inf


@lru_cache(maxsize=1)
def _t_quantile(freedom: float) -> float:
    # Imported here because it takes longer than all the rest of a comparison.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
