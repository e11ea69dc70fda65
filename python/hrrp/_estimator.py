"""What all the classifiers share."""

from __future__ import annotations

import inspect
import warnings
from typing import Any

from sklearn.base import BaseEstimator

from hrrp._arrays import Array


class Estimator(BaseEstimator):
    threads: int | None
    unknown_label: Any

    def _keep_parameters(self, arguments: dict[str, Any]) -> None:
        """Stores the arguments of __init__ under their own names, as scikit-learn requires."""
        self.__dict__.update((name, value) for name, value in arguments.items() if name != "self")

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than the pickle gets its default."""
        parameters = inspect.signature(type(self)).parameters.values()
        super().__setstate__({item.name: item.default for item in parameters if item.default is not item.empty} | state)


def asked_by_ensemble(labels: Array) -> bool:
    """Whether one of scikit-learn's ensembles is calling `predict`, and so must get the nearest classes.

    An ensemble numbers the classes from 0 and uses its members' predictions as indices, so that -1 would be a vote for
    the last class. Nothing but the call stack tells a member that it is one.
    """
    if labels.dtype.kind not in "if" or labels[-1] >= 0:
        return False
    frame = inspect.currentframe()
    while frame is not None and (module := frame.f_globals.get("__name__", "")).startswith(("hrrp.", "sklearn.")):
        if module.startswith("sklearn.ensemble."):
            warnings.warn("an ensemble has no label for a rejection, so it gets the nearest class", stacklevel=3)
            return True
        frame = frame.f_back
    return False
