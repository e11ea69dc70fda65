"""Several targets in one monopulse beam."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hrrp import _core
from hrrp._arrays import Array, rows_to_labels
from hrrp._fitted import DEFAULT_REJECT_RATE, ModelEstimator
from hrrp.data import Source, to_sources

Scenes = Source | Array


class MultiTargetRecognizer(ModelEstimator):
    """Finds and labels each target of a monopulse scene. It trains on recordings of single targets.

    X is a path, a mapping with the standard names (sum and diff, or X and angle), or a complex array of
    rows x 2 x cells that holds the sum and the difference. `cell_m`, `range_m` and `slope` supply what X lacks.
    """

    def __init__(
        self,
        recipe: str = "auto",
        reject_rate: float = DEFAULT_REJECT_RATE,
        epochs: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        *,
        cell_m: float | None = None,
        range_m: float | None = None,
        slope: float | None = None,
        unknown_label: Any = None,
        progress: bool | None = None,
    ) -> None:
        self.recipe = recipe
        self.reject_rate = reject_rate
        self.epochs = epochs
        self.seed = seed
        self.threads = threads
        self.cell_m = cell_m
        self.range_m = range_m
        self.slope = slope
        self.unknown_label = unknown_label
        self.progress = progress

    def fit(self, X: Scenes, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> MultiTargetRecognizer:
        """`y` and `groups` may also be in X."""
        labels = X.get("y") if y is None and isinstance(X, Mapping) else y
        self._check_labels(labels)
        with self._listener() as listener:
            self._adopt(_core.Model.train_on_scenes(_sources(X, y, groups), self._options(), listener), labels)
        return self

    def predict(self, X: Scenes) -> np.recarray[Any, Any]:
        """A record for each target: row, target, label, nearest, score, p_value, range_m, cross_range_m, snr_db.

        A scene that is empty or invalid has none.
        """
        table, _ = self._separate(X)
        table = table[table[:, 0] <= 1]
        columns = {
            "row": table[:, 5].astype(np.int64),
            "target": table[:, 6].astype(np.int64),
            "label": rows_to_labels(table, self._labels),
            "nearest": self._labels[table[:, 1].astype(np.intp)],
            "score": table[:, 2],
            "p_value": table[:, 3],
            "range_m": table[:, 7],
            "cross_range_m": table[:, 8],
            "snr_db": table[:, 4],
        }
        return np.rec.fromarrays(list(columns.values()), dtype=[(name, part.dtype) for name, part in columns.items()])

    def score(self, X: Scenes, y: ArrayLike | None = None) -> float:
        """Rightly labelled targets / (true targets + extra segments), by X's true targets or one label a row."""
        _, rate = self._separate(X, y)
        if np.isnan(rate):
            raise ValueError("the scenes have no true targets (target_row, target_label, target_box) or labels")
        return rate

    def _separate(self, X: Scenes, y: ArrayLike | None = None) -> tuple[Array, float]:
        model = self._fitted()
        options = self.get_params() | {
            "reject_rate": None if self.reject_rate == self._model_rate else self.reject_rate
        }
        with self._listener() as listener:
            return model.separate(_sources(X, y), options, listener)


def _sources(X: Scenes, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> list[Any]:
    beside = {name: values for name, values in (("y", y), ("group", groups)) if values is not None}
    if isinstance(X, np.ndarray):
        if X.ndim != 3 or X.shape[1] != 2:
            raise ValueError(f"an array of scenes is rows x 2 x cells (sum, diff), and its shape is {X.shape}")
        X = {"sum": X[:, 0], "diff": X[:, 1]}
    if beside and not isinstance(X, Mapping):
        raise ValueError("a file brings its own labels and groups; to give others, pass hrrp.read(path)")
    return to_sources({**X, **beside} if isinstance(X, Mapping) else X)
