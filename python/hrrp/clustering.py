"""The multi-target paper's clustering, by itself."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin

from hrrp import _core
from hrrp._arrays import Array


class PIDBSCAN(ClusterMixin, BaseEstimator):
    """DBSCAN whose two parameters can be learned from single targets.

    A point is core if at least `min_points` other points lie within `eps`, so scikit-learn's min_samples is
    `min_points` + 1. A border point joins its nearest core point, and noise is labelled -1.
    """

    def __init__(self, eps: float | None = None, min_points: int | None = None) -> None:
        self.eps = eps
        self.min_points = min_points

    def learn(self, targets: Iterable[ArrayLike]) -> PIDBSCAN:
        """Sets both parameters from the strong cells of single targets, each as rows of (range, cross-range)."""
        profiles = [points[np.argsort(points[:, 0])] for points in map(_as_points, targets)]
        self.eps, self.min_points = _core.learn_radius(profiles)
        return self

    def fit(self, X: ArrayLike, y: None = None) -> PIDBSCAN:
        if self.eps is None or self.min_points is None or not self.eps >= 0 or self.min_points < 0:
            raise ValueError("give an eps and a min_points of 0 or more, or call learn")
        points = _as_points(X)
        self.labels_, is_core = _core.dbscan(points, self.eps, self.min_points)
        self.core_sample_indices_ = np.flatnonzero(is_core)
        self.n_features_in_ = points.shape[1]
        return self


def _as_points(values: ArrayLike) -> Array:
    points = np.asarray(values, np.float64, order="C")
    if points.ndim != 2 or points.shape[1] == 0 or not np.isfinite(points).all():
        raise ValueError(f"points are finite rows of coordinates, and these have the shape {points.shape}")
    return points
