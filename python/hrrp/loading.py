"""Opens a model file as the estimator of its kind."""

from __future__ import annotations

from hrrp import _core
from hrrp.data import Path
from hrrp.multi_target import MultiTargetRecognizer
from hrrp.recognizer import Recognizer


def load(path: Path) -> Recognizer | MultiTargetRecognizer:
    """Reads a model from `save` or from `hrrp train`. Classes come back in the type that `fit` was given.

    From a table of text, classes that are all whole numbers come back as numbers. The model applies the background
    that it was trained with, but a recorded one is not among the parameters, so give it again to fit again.
    """
    model = _core.Model.load(path)
    settings = model.settings
    estimator: Recognizer | MultiTargetRecognizer = Recognizer()
    if model.separates_targets:
        estimator = MultiTargetRecognizer()
        del settings["cell_m"]  # It would override that of the scenes.
    estimator.set_params(**{name: value for name, value in settings.items() if name in estimator.get_params()})
    estimator._adopt(model)
    return estimator
