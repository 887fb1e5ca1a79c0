"""Keeps Python's cycle collector from walking objects that stay: a million from imports, and rows as they pile up."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = (2_000_000, 10, 10)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """The process may be a user's, so its own setting comes back."""
    earlier = gc.get_threshold()
    gc.set_threshold(*SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*earlier)
