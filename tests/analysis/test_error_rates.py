"""Seeded simulations, whose rates the manual quotes."""

import random
from pathlib import Path
from statistics import fmean, median

import pytest

from benchhouse.pipeline.analysis import fleet
from benchhouse.pipeline.analysis.check_verdicts import judge
from benchhouse.pipeline.analysis.compare_verdicts import Criteria, Repeats, ratio_test

pytestmark = pytest.mark.slow
DOCS = Path(__file__).parents[2] / "docs"
CASES, FLEETS = 2000, 100


def run(draw, work, repeats, between_runs):
    level = work * draw.lognormvariate(0, between_runs)
    samples = [level * draw.lognormvariate(0, 0.02) for _ in range(repeats)]
    return Repeats(fmean(samples), samples, repeats, None, is_history=False, is_one_process=True)


def history_of(runs):
    values = [run.value for run in runs]
    return Repeats(median(values), values, len(values), None, is_history=True, is_one_process=False)


@pytest.mark.parametrize(("baseline", "repeats"), [(1, 3), (1, 5), (1, 10), (10, 5)])
@pytest.mark.parametrize("between_runs", [0, 0.02])
def test_compare_seldom_cries_wolf_and_finds_a_real_step(baseline, repeats, between_runs):
    draw = random.Random(1)

    def slower(work):
        count = 0
        for _ in range(CASES):
            runs = [run(draw, 1, repeats, between_runs) for _ in range(baseline)]
            first, second = history_of(runs) if baseline > 1 else runs[0], run(draw, work, repeats, between_runs)
            count += ratio_test(first.value / second.value, first, second, Criteria()).verdict == "slower"
        return 100 * count / CASES

    rates = [slower(work) for work in (1, 1.05, 1.1, 1.2)]
    assert rates[0] < 2 and rates[-1] > 95
    cells = (f"`last:{baseline}`" if baseline > 1 else "One run", repeats, f"{between_runs:.0%}")
    row = " | ".join(map(str, (*cells, f"{rates[0]:.2f}%", *(f"{rate:.0f}%" for rate in rates[1:]))))
    assert f"| {row} |" in (DOCS / "compare.md").read_text(), row


def made_fleet(draw, noise, slow_node, slow_gpu):
    """16 hosts. Each of their 4 GPUs runs 3 tests, and each host 2 more and a sweep, whose sizes are twice as noisy."""
    figures = []
    for host in range(16):
        plan = [(gpu, f"gpu test {test}", [None]) for gpu in range(4) for test in range(3)]
        plan += [(None, "solver", [None]), (None, "memory", [None]), (None, "links", range(1, 25))]
        for gpu, name, sizes in plan:
            speed = (slow_node if host == 0 else 1) * (slow_gpu if (host, gpu) == (1, 2) else 1)
            speed *= draw.lognormvariate(0, noise)
            test = fleet.Test("suite", name, None, "rate", "", 1)
            for size in sizes:
                value = speed * (draw.lognormvariate(0, 2 * noise) if size else 1)
                place = (str(host), gpu, "device", test, f"{name} {size}", size)
                figures.append(fleet.Figure(*place, value, "B/s", None, True, False, ""))
    return fleet.Fleet(figures, [], {figure.host for figure in figures})


@pytest.mark.parametrize("noise", [0.005, 0.01, 0.02, 0.03])
def test_check_seldom_fails_a_sound_host_and_finds_a_slow_one(noise):
    draw = random.Random(1)

    def failed(slow_node, slow_gpu):
        rounds = (judge(made_fleet(draw, noise, slow_node, slow_gpu), None, None).rows for _ in range(FLEETS))
        return [{row.host for row in rows if row.verdict == "fail"} for rows in rounds]

    false_alarms = 100 * sum(map(len, failed(1, 1))) / (16 * FLEETS)
    mild, plain = failed(0.93, 0.9), failed(0.88, 0.8)
    found = [100 * fmean(host in hosts for hosts in fleets) for host in "01" for fleets in (mild, plain)]
    assert false_alarms < 2 and found[-1] > 95
    row = " | ".join((f"{noise:.1%}", f"{false_alarms:.2f}%", *(f"{rate:.0f}%" for rate in found)))
    assert f"| {row} |" in (DOCS / "check.md").read_text(), row
