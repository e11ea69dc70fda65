"""What the two recognisers share: a model of the core, and its labels."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError

from hrrp import _core
from hrrp._arrays import classes_like, encode, is_missing, label_type_of, with_rejections
from hrrp._estimator import Estimator
from hrrp._listener import Listener
from hrrp.data import Path

DEFAULT_REJECT_RATE = 0.05


class ModelEstimator(Estimator):
    reject_rate: float
    progress: bool | None

    def save(self, path: Path) -> None:
        """Writes the model file, which the command line and C++ read too."""
        self._fitted().save(path)

    def describe(self) -> str:
        """What was chosen and how it did, as `hrrp inspect` says it."""
        return self._fitted().describe()

    def _adopt(self, model: _core.Model, labels: ArrayLike | None = None) -> None:
        classes = classes_like(model, labels)
        self._labels = with_rejections(classes, self.unknown_label)
        self._model = model
        self._model_rate = model.settings["reject_rate"]
        self.classes_ = np.sort(classes)
        self.n_features_in_ = model.width

    def _check_labels(self, labels: ArrayLike | None) -> None:
        """A class that is also the unknown label should fail before the training, not after."""
        if labels is not None:
            distinct, _ = encode(labels, "y")
            classes = distinct[[not is_missing(value) for value in distinct]]
            if len(classes) > 0:
                with_rejections(classes, self.unknown_label)

    def _fitted(self) -> _core.Model:
        try:
            return self._model
        except AttributeError:
            raise NotFittedError(f"this {type(self).__name__} has not been fitted; call fit, or hrrp.load") from None

    def _listener(self) -> Listener:
        return Listener(self.threads, self.progress)

    def _options(self, labels: ArrayLike | None) -> dict[str, Any]:
        """The default rate is left unsaid, since a recipe that rejects nothing refuses one."""
        options: dict[str, Any] = self.get_params() | {"label_type": label_type_of(labels)}
        return options | {"reject_rate": None if self.reject_rate == DEFAULT_REJECT_RATE else self.reject_rate}
