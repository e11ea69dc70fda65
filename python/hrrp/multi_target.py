"""Several targets in one monopulse beam."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hrrp import _core
from hrrp._arrays import Array
from hrrp._fitted import DEFAULT_REJECT_RATE, ModelEstimator
from hrrp.data import Background, Source, to_sources, with_background

Scenes = Source | Array


class MultiTargetRecognizer(ModelEstimator):
    """Finds and labels each target of a monopulse scene. It trains on recordings of single targets.

    X is a path, a mapping with the standard names (sum and diff, or X and angle), or a complex array of
    rows x 2 x cells that holds the sum and the difference. `cell_m`, `range_m` and `slope` supply what X lacks.
    With `antennas`, an array is rows x channels x cells, or rows x chirps x channels x cells. `background` is "frame",
    or an empty scene in any of the forms of X. The other parameters are the options of `hrrp train`.
    """

    antennas: tuple[int, int] | None
    axes: str | None
    background: Background

    def __init__(
        self,
        recipe: str = "auto",
        reject_rate: float = DEFAULT_REJECT_RATE,
        epochs: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        *,
        k: int | None = None,
        domain: str | None = None,
        gate: tuple[int, int] | None = None,
        axes: str | None = None,
        background: Background = None,
        antennas: tuple[int, int] | None = None,
        spacing: float | None = None,
        cell_m: float | None = None,
        range_m: float | None = None,
        slope: float | None = None,
        unknown_label: Any = None,
        progress: bool | None = None,
    ) -> None:
        self._keep_parameters(locals())

    def fit(self, X: Scenes, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> MultiTargetRecognizer:
        """`y` and `groups` may also be in X."""
        labels = X.get("y") if y is None and isinstance(X, Mapping) else y
        self._check_labels(labels)
        options = self._options(labels) | self._background_options(self.background)
        if self.axes is None and isinstance(X, np.ndarray) and X.ndim == 4:
            options["axes"] = "rows,chirps,channels,cells"
        with self._listener() as listener:
            self._adopt(_core.Model.train_on_scenes(self._sources(X, y, groups), options, listener), labels)
        return self

    def calibrate(
        self, X: Scenes, y: ArrayLike | None = None, groups: ArrayLike | None = None, background: Background = None
    ) -> MultiTargetRecognizer:
        """Resets the threshold from new scenes of the known classes. Labelled single targets are mixed first.

        A `background` takes the place of the model's.
        """
        options = self._later_options() | self._background_options(background)
        with self._listener() as listener:
            self._model = self._fitted().calibrated_on_scenes(self._sources(X, y, groups), options, listener)
        return self

    def predict(self, X: Scenes) -> np.recarray[Any, Any]:
        """A record for each target: row, target, label, nearest, score, p_value, range_m, cross_range_m, snr_db.

        A scene that is empty or invalid has none.
        """
        found, _ = self._separate(X)
        names = ("row", "target", "label", "nearest", "score", "p_value", "range_m", "cross_range_m", "snr_db")
        is_target = found.nearest < len(self.classes_)
        columns = {name: getattr(found, name)[is_target] for name in names}
        columns |= {name: self._labels[columns[name]] for name in ("label", "nearest")}
        return np.rec.fromarrays(list(columns.values()), dtype=[(name, part.dtype) for name, part in columns.items()])

    def score(self, X: Scenes, y: ArrayLike | None = None) -> float:
        """Rightly labelled targets / (true targets + extra segments), by X's true targets or one label a row."""
        _, rate = self._separate(X, y)
        if np.isnan(rate):
            raise ValueError("the scenes have no true targets (target_row, target_label, target_box) or labels")
        return rate

    def _separate(self, X: Scenes, y: ArrayLike | None = None) -> tuple[_core.Predictions, float]:
        model = self._fitted()
        options = self._later_options() | {
            "reject_rate": None if self.reject_rate == self._model_rate else self.reject_rate
        }
        with self._listener() as listener:
            return model.separate(self._sources(X, y), options, listener)

    def _later_options(self) -> dict[str, Any]:
        """A fitted model has its own axes and background."""
        options: dict[str, Any] = self.get_params()
        return options | {"axes": None, "background": None}

    def _background_options(self, background: Background) -> dict[str, Any]:
        arrays = self._named(background) if isinstance(background, np.ndarray) else background
        return with_background({"background": arrays})

    def _named(self, X: Array) -> dict[str, Array]:
        if self.antennas is not None:
            return {"X": X}
        if X.ndim != 3 or X.shape[1] != 2:
            raise ValueError(f"an array of scenes is rows x 2 x cells (sum, diff), and its shape is {X.shape}")
        return {"sum": X[:, 0], "diff": X[:, 1]}

    def _sources(self, X: Scenes, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> list[Any]:
        beside = {name: values for name, values in (("y", y), ("group", groups)) if values is not None}
        if isinstance(X, np.ndarray):
            X = self._named(X)
        if beside and not isinstance(X, Mapping):
            raise ValueError("a file brings its own labels and groups; to give others, pass hrrp.read(path)")
        return to_sources({**X, **beside} if isinstance(X, Mapping) else X)
