"""`hrrp compare`, with its runs spread by joblib, and with the user's own methods."""

from __future__ import annotations

import functools
import math
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import joblib

from hrrp import _core
from hrrp._listener import Listener
from hrrp._options import checked, documents
from hrrp._own_methods import Methods, fit_own, sort_methods
from hrrp.data import Source, to_sources, with_background

_TEXT_COLUMNS = {"method", "score", "test", "setting", "unknown_classes", "error", "fold", "sweep"}


@documents("compare")
def compare(
    data: Source | Sequence[Source],
    test: Source | Sequence[Source] = (),
    *,
    methods: Methods | None = None,
    sweep: str | Sequence[str] | Mapping[str, Sequence[float]] | None = None,
    force: bool = False,
    n_jobs: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> list[dict[str, Any]]:
    """Writes results.csv and report.html to `output`, and returns the lines of the first.

    A method is a name of ours, a scikit-learn estimator, or `function(X_train, y_train, X_test)` that returns a score
    for each test row, larger for more unknown. A pair `(name, method)` or a mapping names them. `sweep` may be a
    mapping, such as `{"snr": [0, 10, 20]}`.

    Each run is one joblib task, so `joblib.parallel_config(backend="dask")` spreads them over a cluster. Its workers
    must be able to open any path given; arrays are sent to them. `threads` is for each task. Finished runs of our
    methods are kept in `output`, and shared with the command line. The options are:
    """
    call = _call_text(data, test, methods=methods, sweep=sweep, **options)
    ours, own = sort_methods(methods)
    if isinstance(sweep, Mapping):
        sweep = [f"{name}={','.join(map(str, values))}" for name, values in sweep.items()]
    options = with_background(checked(options, "compare")) | {"methods": ours or None, "sweep": sweep}
    with Listener(threads, progress) as listener:
        plan = _Plan((to_sources(data), to_sources(test), list(own), options), listener)
        comparison = plan.comparison()
        pending = comparison.start(force)
        tasks = (
            joblib.delayed(_perform)(plan, run, comparison.key(run), own.get(comparison.own_method(run) or ""), threads)
            for run in pending
        )
        listener.progress("comparing", 0, len(pending))
        for done, (run, result) in enumerate(joblib.Parallel(n_jobs, return_as="generator_unordered")(tasks), 1):
            comparison.keep(run, result)
            listener.progress("comparing", done, len(pending))
        header, rows = comparison.finish(call, force, listener)
    results = [{name: _value(name, text) for name, text in zip(header, row, strict=True)} for row in rows]
    for method, error in {line["method"]: line["error"] for line in results if line["error"]}.items():
        warnings.warn(f"{method} failed: {error}", stacklevel=2)
    return results


class _Quiet(Listener):
    """For a task. The caller has had the data's warnings, and a run keeps its own."""

    def note(self, text: str) -> None:
        pass

    def warn(self, text: str) -> None:
        pass


class _Plan:
    """A comparison that another process makes again from its arguments."""

    def __init__(self, arguments: tuple[list[Any], list[Any], list[str], dict[str, Any]], listener: Listener) -> None:
        self._arguments = arguments
        self._comparison: _core.Comparison | None = _core.Comparison(*arguments, listener)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_comparison": None}

    def comparison(self, threads: int | None = None) -> _core.Comparison:
        if self._comparison is None:
            self._comparison = _core.Comparison(*self._arguments, _Quiet(threads, progress=False))
        return self._comparison


def _perform(plan: _Plan, run: int, key: str, method: Any, threads: int | None) -> tuple[int, bytes]:
    comparison = plan.comparison(threads)
    if comparison.key(run) != key:
        raise RuntimeError("a worker has read other data than the caller did, or has another build of hrrp")
    return run, comparison.perform(run, functools.partial(fit_own, method), _Quiet(threads, progress=False))


def _call_text(*sources: Any, **options: Any) -> str:
    """The call as a report shows it, with ... for arrays."""

    def text_of(value: Any) -> str:
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{name!r}: {text_of(item)}" for name, item in value.items()) + "}"
        if isinstance(value, (list, tuple)):
            return ("[{}]" if isinstance(value, list) else "({},)").format(", ".join(map(text_of, value)))
        return getattr(value, "__name__", None) or repr(os.fspath(value) if isinstance(value, os.PathLike) else value)

    def source_text(source: Any) -> str:
        if isinstance(source, (list, tuple)):
            return f"[{', '.join(map(source_text, source))}]"
        return "..." if isinstance(source, Mapping) else text_of(source)

    words = [source_text(source) for source in sources if source]
    words += [f"{name}={text_of(value)}" for name, value in options.items() if value is not None]
    return f"hrrp.compare({', '.join(words)})"


def _value(column: str, text: str) -> Any:
    if column in _TEXT_COLUMNS:
        return text
    if column in ("k", "seed"):
        return int(text) if text else None
    return float(text) if text else math.nan
