"""One target a profile."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from hrrp import _core
from hrrp._arrays import Array, as_labels, as_profiles, chirps_of, encode, label_type_of, name_of, named
from hrrp._decoded import DecodedArray, decoded_with
from hrrp._estimator import asked_by_ensemble
from hrrp._fitted import DEFAULT_REJECT_RATE, ModelEstimator
from hrrp.data import Background, with_background

_FEW_ROWS = 8  # Up to here, a call is too short to be worth other threads.
_DECISION_OPTIONS = ("groups", "cell_m", *_core.options("decision"))


class Decisions(NamedTuple):
    """The columns of `hrrp predict`."""

    label: Array
    nearest: Array
    score: Array
    p_value: Array
    snr_db: Array


def _has_probabilities(recognizer: Recognizer) -> bool:
    """The published recipe holds out no rows to calibrate them on."""
    model = getattr(recognizer, "_model", None)
    return recognizer.recipe != "boundary" if model is None else bool(model.has_probabilities)


class Recognizer(ClassifierMixin, ModelEstimator):
    """Gives each range profile its class, or `unknown_label`: by default "unknown" for text, and -1 for numbers.

    X is rows x cells, rows x channels x cells, or rows x chirps x channels x cells, real or complex. `background` is
    "frame", or an empty scene as an array like X or a path. A row that is all zero or not finite is "invalid"
    among text labels, and has a score of NaN. The other parameters are the options of `hrrp train`; `scorer` is its
    --score. `progress` shows bars, by default in a terminal or a notebook.
    """

    # For scikit-learn's metadata routing. The groups that a search gives to `fit` do not reach `score` unasked.
    __metadata_request__predict: ClassVar[dict[str, Any]] = dict.fromkeys(_DECISION_OPTIONS)
    __metadata_request__score: ClassVar[dict[str, Any]] = dict.fromkeys(_DECISION_OPTIONS) | {"groups": False}

    axes: str | None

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
        ignore: Sequence[str] | str = (),
        scale: str = "linear",
        domain: str = "range",
        gate: tuple[int, int] | None = None,
        axes: str | None = None,
        background: Background = None,
        cell_m: float | None = None,
        unknown_label: Any = None,
        progress: bool | None = None,
    ) -> None:
        self._keep_parameters(locals())

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Recognizer:
        """`groups` names the recording of each row."""
        chirps = chirps_of(X, self.axes)
        profiles = as_profiles(X, chirps)
        self._check_labels(y)
        labels, recordings = named(y, "y", len(profiles)), named(groups, "groups", len(profiles))
        options = with_background(self._options(y)) | _history(X) | {"chirps": chirps}
        with self._listener() as listener:
            self._adopt(_core.Model.train(profiles, labels, recordings, options, listener), y)
        self._check_column_names(X, reset=True)
        return self

    def calibrate(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        background: Background = None,
        force: bool = False,
    ) -> Recognizer:
        """Resets the threshold from new profiles of the known classes. Without `y`, all are taken as known.

        A `background` takes the place of the model's. If the profiles show that the model no longer fits, only `force`
        goes on.
        """
        options = with_background({"background": background}) | _history(X) | {"force": force}
        profiles = self._profiles(X)
        labels, recordings = named(y, "y", len(profiles)), named(groups, "groups", len(profiles))
        with self._listener() as listener:
            self._model = self._fitted().calibrated(profiles, labels, recordings, options, listener)
        return self

    def update(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Recognizer:
        """Learns new classes, or more rows of known ones, without the earlier training data."""
        profiles = self._profiles(X)
        self._check_labels(y)
        labels, recordings = named(y, "y", len(profiles)), named(groups, "groups", len(profiles))
        options = _history(X) | {"label_type": label_type_of(y)}
        with self._listener() as listener:
            self._adopt(self._fitted().updated(profiles, labels, recordings, options, listener))
        return self

    def forget(self, classes: ArrayLike) -> Recognizer:
        """Removes one class or several, and every stored profile of theirs."""
        with self._listener() as listener:
            self._adopt(self._fitted().without([name_of(label) for label in np.ravel(classes)], listener))
        return self

    def predict(self, X: ArrayLike, **options: Any) -> Array:
        """The label of each row. The options are those of `decide`."""
        found = self._predictions(X, options)
        if not found.all_known and asked_by_ensemble(self._labels):
            if np.isnan(found.score).any():
                raise ValueError("X has a row that is all zero or not finite, and an ensemble has no label for that")
            return self._labels[found.nearest]
        return self._labels[found.label]

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each of `classes_`, if the row is of a known class; NaN for an invalid row."""
        with self._listener() as listener:
            found = self._fitted().predict(self._profiles(X), None, _history(X) | {"probabilities": True}, listener)
        places = {name_of(label): place for place, label in enumerate(self._labels[:-2])}
        probabilities = found.probabilities[:, [places[name_of(label)] for label in self.classes_]].astype(float)
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def explain(self, X: ArrayLike) -> Array:
        """Each cell's share of the squared distance from a row to its nearest training profile."""
        return self._fitted().explain(self._profiles(X), _history(X), self._listener())

    def unknown_score(self, X: ArrayLike, **options: Any) -> Array:
        """Larger is more unknown. The options are those of `decide`."""
        return self._predictions(X, options).score

    def decide(self, X: ArrayLike, **options: Any) -> Decisions:
        """All that is found for each row.

        With a `dwell`, that many of a recording's latest rows decide together; without `groups`, X is one recording.
        `reject_rate` replaces the model's. `cell_m` says that X has another cell size, and has it resampled.
        """
        found = self._predictions(X, options)
        return Decisions(
            self._labels[found.label], self._labels[found.nearest], found.score, found.p_value, found.snr_db
        )

    def embed(self, X: ArrayLike) -> Array:
        """Features for each row: a network's if the model has one, and otherwise principal components.

        They are NaN for an invalid row.
        """
        return self._fitted().embed(self._profiles(X), _history(X), self._listener())

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, **options: Any) -> float:
        """The share of right labels, where the right label for a class not trained on is unknown.

        Rows with no label are left out. The options are those of `decide`.
        """
        predicted = self._predictions(X, options).label
        if (rows := len(as_labels(y, "y"))) != len(predicted):
            raise ValueError(f"X has {len(predicted)} rows, and y has {rows}")
        distinct, codes = encode(y, "y")
        names = [name_of(value) for value in distinct]
        places = {name_of(label): place for place, label in enumerate(self._labels[:-2])}
        truth = np.array([places.get(name, len(places)) for name in names])[codes]
        weights = np.array([name != "" for name in names], float)[codes]
        if sample_weight is not None:
            weights *= np.asarray(sample_weight, float)
        if not weights.any():
            raise ValueError("no row has both a label and a weight")
        return float(np.average(predicted == truth, weights=weights))

    def _check_column_names(self, X: ArrayLike, *, reset: bool) -> None:
        """As scikit-learn does. The core checks the shape."""
        validate_data(self, X, reset=reset, skip_check_array=True, ensure_2d=False)

    def _profiles(self, X: ArrayLike) -> Array:
        if hasattr(X, "columns") or hasattr(self, "feature_names_in_"):
            self._check_column_names(X, reset=False)
        return as_profiles(X, self._fitted().chirps)

    def _predictions(self, X: ArrayLike, options: dict[str, Any]) -> _core.Predictions:
        model, profiles = self._fitted(), self._profiles(X)
        if self.reject_rate != self._model_rate and options.get("reject_rate") is None:
            options = options | {"reject_rate": self.reject_rate}
        is_plain = not options and type(X) is not DecodedArray
        if is_plain and len(profiles) <= _FEW_ROWS and (found := model.predict_few(profiles)) is not None:
            return found
        if strange := options.keys() - _DECISION_OPTIONS:
            raise TypeError(f"there is no option {min(strange)}; there are {', '.join(_DECISION_OPTIONS)}")
        groups = options.get("groups")
        recordings = None if groups is None else encode(groups, "groups")[1]
        with self._listener() as listener:
            return model.predict(profiles, recordings, options | _history(X) | {"groups": None}, listener)


def _history(X: ArrayLike) -> dict[str, Any]:
    return {"decoded_with": decoded_with(X)}
