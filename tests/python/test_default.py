"""Probabilities, explanations and updates in Python."""

import numpy as np
import pytest

import hrrp


def echoes(classes, seed):
    """Each class is a peak at its own cell."""
    y = np.repeat(classes, 60)
    X = np.exp(-((np.arange(32) - y[:, None]) ** 2) / 4) + np.random.default_rng(seed).rayleigh(0.03, (len(y), 32))
    return X, y


def test_probabilities_follow_the_sorted_classes():
    model = hrrp.Recognizer().fit(*echoes([20, 5, 12], 0))
    X, y = echoes([5, 12, 20], 1)
    probabilities = model.predict_proba(X)
    np.testing.assert_allclose(probabilities.sum(1), 1)
    np.testing.assert_array_equal(model.classes_[probabilities.argmax(1)], y)
    assert not hasattr(hrrp.Recognizer("boundary"), "predict_proba")


def test_explain_gives_a_share_for_each_cell():
    X, _ = echoes([5], 1)
    X[:, 27] = 0.7
    shares = hrrp.Recognizer().fit(*echoes([5, 12], 0)).explain(X)
    assert shares.shape == X.shape
    assert set(shares.argmax(1)) == {27}


def test_update_and_forget_keep_the_type_of_the_labels():
    model = hrrp.Recognizer(ignore=["level", "phase"]).fit(*echoes([5, 12], 0))
    X, y = echoes([5, 12, 20], 1)
    assert set(model.predict(X[y == 20])) == {-1}
    assert model.update(*echoes([20], 2)).score(X, y) > 0.85
    assert model.forget(5).classes_.tolist() == [12, 20]
    assert set(model.predict(X[y == 5])) == {-1}
    with pytest.raises(ValueError, match="no class"):
        model.forget(["lorry"])
