"""Starts a helper process on a large input while Dagster loads, which keeps the first core busy.

This module imports little, so that the helper starts at once.
"""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from itertools import accumulate, chain
from typing import TYPE_CHECKING

from benchhouse.pipeline.common.home import Home
from benchhouse.pipeline.common.processes import helpers, most_helpers
from benchhouse.pipeline.common.progress import Fetch, Fetched, listener

if TYPE_CHECKING:
    from benchhouse.pipeline.sources.fetch import IngestRequest

_FILES_WORTH_A_PROCESS = 2000
_FEWEST_FILES_TO_SHARE = 4
_BYTES_WORTH_A_PROCESS = 8 * 2**20


@contextmanager
def head_start(targets: Sequence[str]) -> Iterator[Callable[[Home, "IngestRequest"], Fetch]]:
    """Gives `begin(home, request)`, which returns a function to call for the fetch's outcome.

    For a large input `begin` starts the fetch in a helper. Otherwise the function that it returns does the fetch.
    """
    if not (most_helpers() and _is_large(targets)):
        yield lambda home, request: partial(_fetch, home, request)
        return
    with helpers() as pool:
        pool.submit(_load_code, "sources.fetch")

        def begin(home: Home, request: "IngestRequest") -> Fetch:
            fetching = pool.submit(_fetch, home, request)
            pool.submit(_load_code, "staging.batch")

            def outcome() -> Fetched:
                with helpers(), listener().progress("Archiving"):
                    fetched = fetching.result()
                listener().fetched(fetched)
                return fetched

            return outcome

        yield begin


def _is_large(targets: Sequence[str]) -> bool:
    """Folders and plain files alone, as another target may be a pipe or a descriptor that only this process has."""
    if not all(os.path.isdir(target) or _size_of(target) for target in targets):  # noqa: PTH112
        return False
    below = (f"{folder}/{name}" for target in targets for folder, _, names in os.walk(target) for name in names)
    sizes = accumulate(filter(None, map(_size_of, chain(targets, below))))
    return any(
        files >= _FILES_WORTH_A_PROCESS or (files >= _FEWEST_FILES_TO_SHARE and size >= _BYTES_WORTH_A_PROCESS)
        for files, size in enumerate(sizes, 1)
    )


def _size_of(path: str) -> int:
    with suppress(OSError):
        if stat.S_ISREG((status := os.lstat(path)).st_mode):
            return status.st_size
    return 0


def _load_code(module: str) -> None:
    import_module(f"benchhouse.pipeline.{module}")


def _fetch(home: Home, request: "IngestRequest") -> Fetched:
    from benchhouse.pipeline.sources.fetch import fetch_ingested

    return fetch_ingested(home, request)
