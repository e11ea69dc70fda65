"""Shows what the core reports while it works."""

from __future__ import annotations

import logging
import os
import sys
import warnings
from typing import Any

from tqdm import tqdm


class Listener:
    """Carries the thread count to the core, and its progress, notes and warnings back."""

    def __init__(self, threads: int | None = None, progress: bool | None = None) -> None:
        if threads is not None and threads < 1:
            raise ValueError(f"threads is at least 1, or None for all cores, and not {threads}")
        self.threads = threads or _inherited_limit()
        self._shows = progress
        self._bar: Any = None

    def __enter__(self) -> Listener:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def progress(self, task: str, done: int, total: int) -> None:
        if self._shows is None:
            self._shows = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if self._bar is not None and (self._bar.desc != task or done == total):
            self._close()
        if not self._shows or done == total:
            return
        if self._bar is None:
            self._bar = tqdm(
                desc=task, total=total, initial=done, leave=False, bar_format="{l_bar}{bar}| {remaining} left"
            )
        self._bar.update(done - self._bar.n)

    def note(self, text: str) -> None:
        logging.getLogger("hrrp").info(text)

    def warn(self, text: str) -> None:
        warnings.warn(text, stacklevel=3)

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def _inherited_limit() -> int:
    """joblib shares the cores among its worker processes through OMP_NUM_THREADS. 0 is no limit."""
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]
    return int(limit) if limit.isdecimal() else 0
