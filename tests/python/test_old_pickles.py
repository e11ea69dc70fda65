"""Estimators that hrrp 0.1.0 pickled."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

FOLDER = Path(__file__).parent / "pickles"
EXPECTED = np.load(FOLDER / "expected.npz")

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def unpickled(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", ["recognizer", "detector"])
def test_profiles_get_their_stored_predictions(name):
    estimator = unpickled(name)
    assert_array_equal(estimator.predict(EXPECTED["profiles"]), EXPECTED[f"{name}_label"])
    # Another processor's vectors add in another order.
    assert_allclose(estimator.unknown_score(EXPECTED["profiles"]), EXPECTED[f"{name}_score"], rtol=1e-3)


def test_scenes_get_their_stored_predictions():
    scenes = {name: EXPECTED[name] for name in ("sum", "diff", "cell_m", "range_m", "slope")}
    targets = unpickled("multi_target").predict(scenes)
    assert len(targets) > 0
    assert_array_equal(targets.label, EXPECTED["target_label"])
    assert_allclose(targets.range_m, EXPECTED["target_range_m"], atol=1e-3)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("recognizer", {"recipe": "boundary", "epochs": 30, "k": 3, "unknown_label": "other"}),
        ("multi_target", {"recipe": "elliptical"}),
        ("detector", {"k": 4}),
    ],
)
def test_newer_parameters_have_their_defaults(name, given):
    estimator = unpickled(name)
    assert estimator.get_params() == clone(estimator).get_params() == type(estimator)(**given).get_params()
