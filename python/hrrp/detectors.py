"""Open-set scores on the features of any network."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from hrrp import _core
from hrrp._arrays import Array, as_features, with_rejections
from hrrp._estimator import Estimator, asked_by_ensemble
from hrrp._listener import Listener


class _FeatureDetector(ClassifierMixin, Estimator):
    def unknown_score(self, X: ArrayLike) -> Array:
        """Larger is more unknown; a row over `threshold_` is rejected."""
        return self._assess(X)[0]

    def predict(self, X: ArrayLike) -> Array:
        """The class of each row, or `unknown_label`: by default "unknown" for text, and -1 for numbers."""
        scores, nearest = self._assess(X)
        rejected = scores > self.threshold_
        if rejected.any() and not asked_by_ensemble(self._labels):
            nearest[rejected] = len(self.classes_)
        labels: Array = self._labels[nearest]
        return labels

    def _fit(self, X: ArrayLike, y: ArrayLike, options: dict[str, Any]) -> None:
        features, labels = validate_data(self, X, y, dtype=np.float32, order="C", ensure_min_samples=2)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        self._labels = with_rejections(classes, self.unknown_label)
        names = [str(name) for name in classes]
        self._detector = _core.FeatureDetector(features, codes.astype(np.uintp), names, options, Listener(self.threads))
        self.classes_ = classes
        self.threshold_ = self._detector.threshold
        self.boundary_points_ = np.array(self._detector.boundary_rows, dtype=np.intp)

    def _assess(self, X: ArrayLike) -> tuple[Array, Array]:
        check_is_fitted(self, "threshold_")
        features = validate_data(self, X, dtype=np.float32, order="C", reset=False)
        return self._detector.assess(features, Listener(self.threads))


class BoundaryDetector(_FeatureDetector):
    """The open-set paper's boundary detection.

    The share `phi` of the training rows with the largest coefficient, each scored by its `k` nearest others, are the
    `boundary_points_`, and the lowest of them is `threshold_`. It rejects more than `phi` of a new recording.
    """

    def __init__(self, k: int = 5, phi: float = 0.05, *, unknown_label: Any = None, threads: int | None = None) -> None:
        self._keep_parameters(locals())

    def fit(self, X: ArrayLike, y: ArrayLike) -> BoundaryDetector:
        self._fit(X, y, self.get_params())
        return self


class ScoreDetector(_FeatureDetector):
    """Any other score of `hrrp train --score` that works on features, with the same rule for its threshold."""

    def __init__(
        self,
        scorer: str = "knn",
        k: int = 5,
        phi: float = 0.05,
        *,
        unknown_label: Any = None,
        threads: int | None = None,
    ) -> None:
        self._keep_parameters(locals())

    def fit(
        self, X: ArrayLike, y: ArrayLike, weight: ArrayLike | None = None, bias: ArrayLike | None = None
    ) -> ScoreDetector:
        """Scores that need logits take the network's last layer: `weight` is classes x features, as in PyTorch."""
        options = self.get_params()
        if weight is not None:
            weights = as_features(weight, "weight")
            offsets = np.zeros(len(weights)) if bias is None else np.asarray(bias)
            options["head"] = (as_features(weights.T, "weight"), as_features(offsets[None], "bias"))
        self._fit(X, y, options)
        return self
