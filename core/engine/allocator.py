"""Tuning of how numpy and the system hand out memory. It changes no number."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np


@cache
def keep_freed_memory() -> None:
    """glibc gives large blocks back to the system, and each chunk would fault them in again.

    Once it has freed a block of this size it keeps any smaller ones. The block is never touched.
    """
    np.empty(24_000_000, np.uint8)


@contextmanager
def short_buffers() -> Iterator[None]:
    """numpy copies a broadcast row into a buffer if the row is the shorter, which doubles the cost of the call."""
    with np.errstate():  # which puts the size back
        np.setbufsize(1024)
        yield
