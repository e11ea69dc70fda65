"""Turns a user's estimator or function into what a comparison fits and asks."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from sklearn.base import clone

from hrrp._arrays import Array
from hrrp.data import Data, from_core
from hrrp.recognizer import Recognizer

Methods = str | Mapping[str, Any] | Iterable[Any]
_Answers = tuple[Any, Any]  # Scores and nearest classes. Either may be None.


def sort_methods(methods: Methods | None) -> tuple[list[str], dict[str, Any]]:
    """The names of our methods, and the user's own by their names."""
    if methods is None:
        return [], {}
    if isinstance(methods, Mapping):
        items: list[Any] = list(methods.items())
    else:
        items = [methods] if isinstance(methods, str) or _is_method(methods) else list(methods)
    ours: list[str] = []
    own: dict[str, Any] = {}
    for item in items:
        name, method = item if isinstance(item, tuple) else (None, item)
        if isinstance(method, str) and name in (None, method):
            ours += method.split(",")
        elif not _is_method(method):
            raise TypeError(f"a method is a name of ours, an estimator or a function, and not {item!r}")
        elif (name := str(name or getattr(method, "__name__", type(method).__name__))) in own:
            raise ValueError(f"two methods are named {name}; give each as a pair of a name and the method")
        else:
            own[name] = method
    return ours, own


def fit_own(
    method: Any, arrays: Mapping[str, Any], seed: int
) -> Callable[[Mapping[str, Any]], tuple[list[float], list[int]]]:
    """What is returned gives scores, and names each nearest class by one of its training rows."""
    train = from_core(arrays)
    row_of = {label: row for row, label in enumerate(train.y.tolist())}
    answer = _fit_estimator(method, train, seed) if hasattr(method, "fit") else lambda test: _call(method, train, test)

    def answer_for_core(rows: Mapping[str, Any]) -> tuple[list[float], list[int]]:
        scores, nearest = answer(from_core(rows))
        labels = [] if nearest is None else np.ravel(nearest).tolist()
        if strange := [label for label in labels if label not in row_of]:
            raise ValueError(f"it gave the class {strange[0]!r}, which was not trained on")
        return [] if scores is None else np.ravel(scores).astype(float).tolist(), [row_of[label] for label in labels]

    return answer_for_core


def _is_method(thing: Any) -> bool:
    return not isinstance(thing, type) and (hasattr(thing, "fit") or callable(thing))


def _amplitudes(data: Data) -> Array:
    return np.abs(data.X).reshape(len(data.X), -1)


def _call(function: Callable[..., Any], train: Data, test: Data) -> _Answers:
    parameters = inspect.signature(function).parameters.values()
    if sum(parameter.default is parameter.empty for parameter in parameters) == 2:
        result = function(train, test)
    else:
        result = function(_amplitudes(train), train.y, _amplitudes(test))
    return result if isinstance(result, tuple) else (result, None)


def _fit_estimator(estimator: Any, train: Data, seed: int) -> Callable[[Data], _Answers]:
    model = clone(estimator, safe=False)
    if isinstance(model, Recognizer):
        model.set_params(seed=model.seed + seed, progress=False).fit(train.X, train.y, train.get("group"))
        return lambda test: ((found := model.decide(test.X)).score, found.nearest)
    for name, value in (model.get_params() if hasattr(model, "get_params") else {}).items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            model.set_params(**{name: seed % 2**32})
    model.fit(_amplitudes(train), train.y)
    return lambda test: _ask(model, _amplitudes(test))


def _ask(model: Any, X: Array) -> _Answers:
    """The score of a classifier is its doubt about the best class."""
    if hasattr(model, "unknown_score"):
        return model.unknown_score(X), None
    if not hasattr(model, "classes_"):
        return -(model.score_samples(X) if hasattr(model, "score_samples") else model.decision_function(X)), None
    if hasattr(model, "predict_proba"):
        return -model.predict_proba(X).max(axis=1), model.predict(X)
    if hasattr(model, "decision_function"):
        margins = model.decision_function(X)
        return -(np.abs(margins) if margins.ndim == 1 else margins.max(axis=1)), model.predict(X)
    return None, model.predict(X)
