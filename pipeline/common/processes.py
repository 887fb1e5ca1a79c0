"""Helper processes, for work on the machine's other cores."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from benchhouse.pipeline.common.errors import BenchhouseError
from benchhouse.pipeline.common.garbage import SELDOM

T = TypeVar("T")

_MOST_PROCESSES = 8
# A batch can take more memory than the one before it, which loky would take for a leak.
_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15", "OPENBLAS_NUM_THREADS": "1"}
_RUNNING: ContextVar[Executor | None] = ContextVar("helpers", default=None)


def most_helpers() -> int:
    if multiprocessing.current_process().daemon:  # such a process may not have children
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_PROCESSES) - 1


@contextmanager
def helpers(count: int | None = None) -> Iterator[Executor]:
    """Processes that end with the block. A block inside another shares its processes, as starting one is slow."""
    try:
        if running := _RUNNING.get():
            yield running
            return
        pool = _Pool(count or most_helpers())
        token = _RUNNING.set(pool)
        try:
            yield pool
        finally:
            _RUNNING.reset(token)
            pool.shutdown()
    except BrokenExecutor:
        raise BenchhouseError("a helper process was killed, perhaps for want of memory. Run again") from None


class _Pool(Executor):
    """loky's processes, unlike the standard library's, don't run the user's script again as they start."""

    def __init__(self, count: int) -> None:
        from loky import ProcessPoolExecutor  # type: ignore[import-untyped]

        # Left to loky, this starts inside `submit`, and unblocks Ctrl-C there.
        resource_tracker.ensure_running()
        self._processes = ProcessPoolExecutor(count, initializer=_follow, initargs=(os.getpid(),), env=_ENVIRONMENT)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        """A process that this starts inherits the mask, and so leaves Ctrl-C to its parent from its first moment."""
        earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            future: Future[T] = self._processes.submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, earlier)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Work that nobody waits for is cut off. Every file is written whole or not at all, so that is safe."""
        self._processes.shutdown(wait, kill_workers=True)


def _follow(parent: int) -> None:
    """Ends this process with its parent, even when that is killed."""
    gc.set_threshold(*SELDOM)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
