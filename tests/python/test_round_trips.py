"""Labels keep their type, and values are transformed once."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hrrp


def quick(**options):
    return hrrp.Recognizer("boundary", epochs=15, **options)


@pytest.mark.parametrize(
    "classes",
    [["1", "2", "3"], ["007", "1.1", "1.10"], [2**60, 2**60 + 1, 5], [1.0, 2.0, 3.0], [0.5, 1, 2], [True, False, True]],
)
def test_a_saved_model_gives_labels_of_the_type_that_it_was_given(rows, classes):
    y = np.asarray(classes)[np.unique(rows[1], return_inverse=True)[1]]
    model = quick().fit(rows[0], y)
    model.save("model.hrrp")
    loaded = hrrp.load("model.hrrp")
    assert_array_equal(loaded.classes_, np.unique(y), strict=True)
    assert_array_equal(loaded.predict(rows[0]), model.predict(rows[0]), strict=True)


def test_what_read_has_transformed_is_not_transformed_again(rows):
    decibels, y = 20 * np.log10(rows[0]), rows[1]
    model = quick(scale="db", gate=(8, 88)).fit(decibels, y)
    expected = model.unknown_score(decibels)
    X = hrrp.read({"X": decibels}, scale="db").X
    gated = hrrp.read({"X": decibels}, scale="db", gate=(8, 88)).X
    for same in (X, gated, pickle.loads(pickle.dumps(X)), np.abs(X), X.astype(float), 20 * np.log10(X)):
        assert_allclose(model.unknown_score(same), expected, rtol=1e-2)
    assert_allclose(model.unknown_score(X[3]), expected[3], rtol=1e-4)
    assert_allclose(model.embed(X), model.embed(decibels), atol=1e-4)
    assert type(X.max()) is np.float32
    with pytest.raises(ValueError, match='transformed already, with scale="power"'):
        model.predict(hrrp.read({"X": rows[0] ** 2}, scale="power").X)
    with pytest.raises(ValueError, match="transformed already"):
        quick(scale="db").fit(X, y)
