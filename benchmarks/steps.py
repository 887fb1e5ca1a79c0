"""The CPU time of each step of a first ingest, on one core so that no two steps overlap.

uv run python -m benchmarks.steps HOME FOLDER
"""

import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from benchhouse.cli.main import main
from benchhouse.cli.progress_bars import ProgressBars


def seconds_by_step(home: str, folder: str) -> dict[str, float]:
    """The steps are those that the command shows its progress for."""
    seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(_bars: ProgressBars, description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        started = time.process_time()
        yield lambda _amount: None
        seconds[description.split()[0].lower()] += time.process_time() - started

    ProgressBars.progress = timed  # type: ignore[method-assign]
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    sys.argv = ["benchhouse", "--home", home, "ingest", folder]
    with suppress(SystemExit):
        main()
    del seconds["running"]  # it holds the others
    return {"imports, Dagster and the rest": time.process_time() - sum(seconds.values()), **seconds}


if __name__ == "__main__":
    print(json.dumps(seconds_by_step(*sys.argv[1:])))
