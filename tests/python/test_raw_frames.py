"""Simulated raw frames go to labels with no script, and as the command line's do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hrrp

RAW = ("--axes", "rows,chirps,channels,cells", "--domain", "beat")


@pytest.fixture(scope="module")
def room(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")
    program.run("simulate", "fmcw", "-o", folder, "--train-rows", 300, "--scenes", 6, "--chirps", 8)
    return folder


def test_one_object_a_frame(program, room):
    train, empty = np.load(room / "train.npz"), np.load(room / "background.npz")["X"]
    X, y = train["X"], train["y"]
    options = ("--background", room / "background.npz", "--recipe", "boundary", "--epochs", 10)
    program.run("train", room / "train.npz", *RAW, *options, "--where", "row=40..", "-o", "model.hrrp")
    expected = [float(line["score"]) for line in program.predict("model.hrrp", room / "train.npz")[:40]]
    for background in (empty, room / "background.npz"):
        model = hrrp.Recognizer("boundary", epochs=10, domain="beat", background=background).fit(X[40:], y[40:])
        assert_allclose(model.unknown_score(X[:40]), expected, rtol=1e-5)
    assert_allclose(hrrp.load("model.hrrp").unknown_score(X[:1]), expected[:1], rtol=1e-5)

    wall = np.exp(0.7j * np.arange(X.shape[-1])).astype(np.complex64) * abs(X).max()
    model.calibrate(X[:40] + wall, background=empty + wall)
    assert_allclose(model.unknown_score(X[:40] + wall), expected, rtol=0.01, atol=0.01)
    with pytest.raises(ValueError, match="8 chirps"):
        model.predict(X[:3].transpose(0, 2, 1, 3))
    with pytest.raises(ValueError, match="transpose X to rows,chirps,cells"):
        hrrp.Recognizer(axes="chirps,rows,cells").fit(X[:, :, 0], y)


@pytest.mark.parametrize("recorded", [False, True])
def test_two_overlapping_objects_a_frame(program, room, recorded):
    train, scenes = np.load(room / "train.npz"), np.load(room / "overlap.npz")
    options = ("--background", room / "background.npz" if recorded else "frame", "--antennas", "0,1", "--spacing", 0.5)
    program.run("train", room / "train.npz", *RAW, *options, "--epochs", 3, "-o", "model.hrrp")
    expected = [line["label"] for line in program.predict("model.hrrp", room / "overlap.npz")]
    background = np.load(room / "background.npz")["X"] if recorded else "frame"
    model = hrrp.MultiTargetRecognizer(
        epochs=3, domain="beat", background=background, antennas=(0, 1), spacing=0.5, cell_m=float(train["cell_m"])
    ).fit(train["X"], train["y"])
    for each in (model, hrrp.load("model.hrrp")):
        found = each.predict(scenes["X"])
        assert_array_equal(found.label, expected)
    assert np.mean(np.bincount(found.row) == 2) > 0.8
    assert model.score(room / "overlap.npz") > 0.6
