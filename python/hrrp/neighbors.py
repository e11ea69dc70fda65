"""Exact nearest-neighbour search."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from hrrp import _core
from hrrp._arrays import Array, as_features
from hrrp._listener import Listener


class NeighborIndex:
    """Searches the rows of `bank` in float32. It is fastest where they have few intrinsic dimensions."""

    def __init__(self, bank: ArrayLike, threads: int | None = None) -> None:
        self.threads = threads
        self._index = _core.Index(as_features(bank, "bank"), Listener(threads))

    def search(self, queries: ArrayLike, k: int) -> tuple[Array, Array]:
        """Euclidean distances and row numbers, queries x k, nearest first; the lower row wins a tie."""
        return self._index.search(as_features(queries, "queries"), max(k, 0), Listener(self.threads))

    def __reduce__(self) -> tuple[Any, ...]:
        return NeighborIndex, (self._index.bank(), self.threads)
