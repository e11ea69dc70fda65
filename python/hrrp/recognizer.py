"""One target a profile."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from hrrp import _core
from hrrp._arrays import Array, as_profiles, encode, named, rows_to_labels
from hrrp._fitted import DEFAULT_REJECT_RATE, ModelEstimator
from hrrp.data import core_options

_FEW_ROWS = 8


class Decisions(NamedTuple):
    """The columns of `hrrp predict`."""

    label: Array
    nearest: Array
    score: Array
    p_value: Array
    snr_db: Array


class Recognizer(ClassifierMixin, ModelEstimator):
    """Gives each range profile its class, or `unknown_label`: by default "unknown" for text, and -1 for numbers.

    X is rows x cells or rows x channels x cells, real or complex. A row that is all zero or not finite is "invalid"
    among text labels, and has a score of NaN. The other parameters are the options of `hrrp train`; `scorer` is its
    --score. `progress` shows bars, by default in a terminal or a notebook.
    """

    def __init__(
        self,
        recipe: str = "auto",
        reject_rate: float = DEFAULT_REJECT_RATE,
        epochs: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        *,
        loss: str | None = None,
        scorer: str | None = None,
        k: int | None = None,
        max_bank: int | None = None,
        scale: str = "linear",
        domain: str = "range",
        gate: tuple[int, int] | None = None,
        cell_m: float | None = None,
        unknown_label: Any = None,
        progress: bool | None = None,
    ) -> None:
        self.recipe = recipe
        self.reject_rate = reject_rate
        self.epochs = epochs
        self.seed = seed
        self.threads = threads
        self.loss = loss
        self.scorer = scorer
        self.k = k
        self.max_bank = max_bank
        self.scale = scale
        self.domain = domain
        self.gate = gate
        self.cell_m = cell_m
        self.unknown_label = unknown_label
        self.progress = progress

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Recognizer:
        """`groups` names the recording of each row."""
        profiles = as_profiles(X)
        self._check_labels(y)
        labels, recordings = named(y, "y", len(profiles)), named(groups, "groups", len(profiles))
        with self._listener() as listener:
            self._adopt(_core.Model.train(profiles, labels, recordings, core_options(self._options()), listener), y)
        return self

    def calibrate(self, X: ArrayLike, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> Recognizer:
        """Resets the threshold from new profiles of the known classes. Without `y`, all are taken as known."""
        profiles = as_profiles(X)
        labels, recordings = named(y, "y", len(profiles)), named(groups, "groups", len(profiles))
        with self._listener() as listener:
            self._model = self._fitted().calibrated(profiles, labels, recordings, listener)
        return self

    def predict(self, X: ArrayLike, **options: Any) -> Array:
        """The label of each row. The options are those of `decide`."""
        return rows_to_labels(self._table(X, **options), self._labels)

    def unknown_score(self, X: ArrayLike, **options: Any) -> Array:
        """Larger is more unknown. The options are those of `decide`."""
        return self._table(X, **options)[:, 2].copy()

    def decide(
        self,
        X: ArrayLike,
        *,
        dwell: int = 1,
        groups: ArrayLike | None = None,
        reject_rate: float | None = None,
        cell_m: float | None = None,
    ) -> Decisions:
        """All that is found for each row.

        With a `dwell`, that many of a recording's latest rows decide together; without `groups`, X is one recording.
        `reject_rate` replaces the model's. `cell_m` says that X has another cell size, and has it resampled.
        """
        table = self._table(X, dwell=dwell, groups=groups, reject_rate=reject_rate, cell_m=cell_m)
        labels = rows_to_labels(table, self._labels)
        table[table[:, 0] == 1, 0] = 0
        return Decisions(labels, rows_to_labels(table, self._labels), *table[:, 2:5].T.copy())

    def embed(self, X: ArrayLike) -> Array:
        """The network's 128 features for each row; NaN for an invalid one."""
        return self._fitted().embed(as_profiles(X), self._listener())

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of right labels, where the right label for a class not trained on is unknown."""
        predicted, truth = self.predict(X), np.asarray(y).ravel()
        right = np.where(np.isin(truth, self.classes_), predicted == truth, predicted == self._labels[-2])
        return float(np.average(right, weights=None if sample_weight is None else np.asarray(sample_weight, float)))

    def _table(
        self,
        X: ArrayLike,
        dwell: int = 1,
        groups: ArrayLike | None = None,
        reject_rate: float | None = None,
        cell_m: float | None = None,
    ) -> Array:
        model, profiles = self._fitted(), as_profiles(X)
        is_plain = dwell == 1 and reject_rate is None and cell_m is None and self.reject_rate == self._model_rate
        if is_plain and len(profiles) <= _FEW_ROWS and (table := model.predict_few(profiles)) is not None:
            return table
        recordings = None if groups is None else encode(groups, "groups")[1]
        rate = self.reject_rate if reject_rate is None else reject_rate
        with self._listener() as listener:
            return model.predict(
                profiles, recordings, max(dwell, 0), None if is_plain else rate, cell_m or 0.0, listener
            )
