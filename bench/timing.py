"""One way to time both sides, and the Markdown tables that show the times."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

CORES = len(os.sched_getaffinity(0))
FEWEST_RUNS, MOST_RUNS = 2, 7
BUDGET_S = 3.0  # For the runs of the slowest work. Short work is noisier, so it gets more of them.

Work = Callable[[], object]


def once(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(*works: Work) -> list[float]:
    """The best seconds of each, after a warm-up, from the same number of runs.

    The runs are not interleaved, because a library's idle threads spin for a while and would slow the next one.
    """
    slowest = max(map(once, works))
    runs = min(max(int(BUDGET_S / slowest), FEWEST_RUNS), MOST_RUNS)
    return [min(once(work) for _ in range(runs)) for work in works]


def span(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{float(f'{scale * seconds:.3g}'):g} {unit}"


def ratio(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.{1 if theirs >= ours else 2}f}x"


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*("---" if name in ("work", "peer", "data") else "---:" for name in names))


def show(work: str, ours: float, peer: str = "", theirs: float | None = None) -> None:
    row(work, span(ours), peer, *(("", "") if theirs is None else (span(theirs), ratio(ours, theirs))))


def versus(work: str, ours: Work, peers: dict[str, Work], items: int = 1) -> float:
    """Shows a row for each peer, with the times of one of the work's `items`. Returns our seconds."""
    own, *others = (seconds / items for seconds in race(ours, *peers.values()))
    for peer, theirs in zip(peers, others, strict=True):
        show(work, own, peer, theirs)
    if not peers:
        show(work, own)
    return own
