"""`hrrp compare`, with its runs run through joblib."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from typing import Any

import joblib

from hrrp import _core
from hrrp._listener import Listener
from hrrp.data import Path, Source, core_options, read_options, to_sources

_TEXT_COLUMNS = {"method", "score", "test", "setting", "unknown_classes", "error"}


def compare(
    data: Source | Sequence[Source],
    test: Source | Sequence[Source] = (),
    *,
    output: Path,
    methods: Sequence[str] | None = None,
    seeds: int | None = None,
    seed: int = 0,
    epochs: int | None = None,
    reject_rate: float | None = None,
    scores: Sequence[Path] = (),
    n_jobs: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> list[dict[str, Any]]:
    """Writes results.csv and report.html to `output`, and returns the lines of the first.

    Each network and seed is one joblib task, so `joblib.parallel_config(backend="dask")` spreads them over a
    cluster. Its workers must be able to open any path given; arrays are sent to them. `threads` is for each task.
    Finished runs are kept in `output`, and shared with the command line. Other options are those of `read`.
    """
    own = {"methods": methods, "seeds": seeds, "seed": seed, "epochs": epochs, "reject_rate": reject_rate}
    arguments = (to_sources(data), to_sources(test), core_options(own | {"output": output}) | read_options(options))
    with Listener(threads, progress) as listener:
        comparison = _core.Comparison(*arguments[:2], arguments[2] | {"scores": list(scores)}, listener)
        pending = comparison.pending()
        tasks = (joblib.delayed(_perform_run)(arguments, run, threads) for run in pending)
        listener.progress("comparing", 0, len(pending))
        for done, (run, result) in enumerate(joblib.Parallel(n_jobs, return_as="generator_unordered")(tasks), 1):
            comparison.keep(run, result)
            listener.progress("comparing", done, len(pending))
        header, rows = comparison.finish(listener)
    return [{name: _value(name, text) for name, text in zip(header, row, strict=True)} for row in rows]


def _perform_run(
    arguments: tuple[list[Any], list[Any], dict[str, Any]], run: int, threads: int | None
) -> tuple[int, bytes]:
    listener = Listener(threads, progress=False)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The caller has had them.
        return run, _core.Comparison(*arguments, listener).run(run, listener)


def _value(column: str, text: str) -> Any:
    if column in _TEXT_COLUMNS:
        return text
    if column in ("k", "seed"):
        return int(text) if text else None
    return float(text) if text else math.nan
