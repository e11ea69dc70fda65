"""Raw frames of a radar: chirps, backgrounds and antennas, and what a model remembers of them."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

RAW = ("--axes", "rows,chirps,channels,cells", "--domain", "beat")


def frames(cells, seed=0, chirps=8):
    """A scatterer in each of `cells`, at a random speed, seen by two antennas."""
    random = np.random.default_rng(seed)
    count = len(cells)
    cycles = np.multiply.outer(cells + random.normal(0, 0.1, count), np.arange(32) / 32)[:, None, None]
    cycles = cycles + np.multiply.outer(random.uniform(0.2, 0.4, count), np.arange(chirps))[..., None, None]
    noise = random.normal(0, 0.05, (count, chirps, 2, 32, 2)) @ [1, 1j]
    return (np.exp(2j * np.pi * cycles) + noise).astype(np.complex64)


def labelled(seed):
    y = np.repeat([6, 10], 60)
    return {"X": frames(y, seed) + 0.5 * frames(2 * y, seed), "y": y}


def room(seed):
    return (np.random.default_rng(seed).normal(0, 5, (2, 32, 2)) @ [1, 1j]).astype(np.complex64)


def scores(program, *arguments):
    return [float(line["score"]) for line in program.predict(*arguments)]


@pytest.fixture(scope="module")
def model(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames")
    data = labelled(0)
    np.savez(folder / "train.npz", X=data["X"] + room(1), y=data["y"])
    np.save(folder / "empty.npy", np.tile(room(1), (3, 5, 1, 1)))
    program.run("train", folder, *RAW, "--gate", "2:30", "--background", folder / "empty.npy", "-o", folder / "m.hrrp")
    return folder / "m.hrrp"


def test_a_model_remembers_its_axes_and_its_background(program, model):
    data = labelled(1)
    X = data["X"] + room(1)
    np.savez("test.npz", X=X, y=data["y"])
    np.save("one.npy", X[0])
    np.savez("flat.npz", X=X.reshape(120, -1))
    assert [int(line["nearest"]) for line in program.predict(model, "test.npz")] == list(data["y"])
    expected = scores(program, model, "test.npz")
    assert scores(program, model, "flat.npz") == expected
    assert scores(program, model, "one.npy") == expected[:1]
    np.savez("short.npz", X=X[:, :4])
    assert "4 chirps, and 8 were expected" in program.error("predict", model, "short.npz")
    assert "conflicts" in program.error("predict", model, "test.npz", "--background", "frame")


def test_another_background_takes_the_place_of_the_model_s(program, model):
    for site in (1, 2):
        np.savez(f"site{site}.npz", X=labelled(1)["X"] + room(site))
    np.save("empty.npy", room(2))
    moved = scores(program, model, "site2.npz", "--background", "empty.npy")
    assert_allclose(moved, scores(program, model, "site1.npz"), atol=0.02)
    program.run("calibrate", model, "site2.npz", "--background", "empty.npy", "-o", "moved.hrrp")
    assert scores(program, "moved.hrrp", "site2.npz") == moved
    np.save("wrong.npy", np.tile(room(2), (3, 8, 2, 1)))
    assert "wrong.npy" in program.error("predict", model, "site2.npz", "--background", "wrong.npy")


@pytest.mark.parametrize("name", ["done.npz", "done.mat", "done.csv"])
@pytest.mark.parametrize("gate", [(), ("--gate", "2:30")])
def test_converted_values_are_not_transformed_again(program, model, name, gate):
    np.savez("test.npz", X=labelled(1)["X"] + room(1))
    program.run("convert", "test.npz", *RAW, *gate, "--background", model.parent / "empty.npy", "-o", name)
    assert_allclose(scores(program, model, name), scores(program, model, "test.npz"), atol=1e-3)
    assert "transformed already" in program.error("inspect", name, "--domain", "beat")


def test_values_that_were_converted_in_another_way_are_refused(program, model):
    np.savez("test.npz", X=labelled(1)["X"])
    program.run("convert", "test.npz", *RAW, "-o", "done.npz")
    assert "transformed already" in program.error("predict", model, "done.npz")


def test_counts_of_decibels(program, rows):
    np.save("in.npy", 80 * np.log10(rows[0][:10]))
    assert_allclose(program.read("in.npy", "--scale", "db:0.25")["X"], rows[0][:10], rtol=1e-5)
    assert "db:0.25" in program.error("inspect", "in.npy", "--scale", "power:2", status=2)


def test_two_antennas_give_the_angle_of_a_mover(program):
    lead = np.exp(1j * np.pi * np.sin(0.1) * np.arange(2))[:, None]
    np.save("in.npy", frames(np.array([12]), chirps=32) * lead + room(3))
    data = program.read("in.npy", *RAW, "--background", "frame", "--antennas", "0,1", "--spacing", 0.5)
    assert abs(data["sum"][0]).argmax() == 12
    assert (data["diff"][0, 12] / data["sum"][0, 12]).real / data["slope"] == pytest.approx(0.1, abs=0.003)
    assert "--spacing" in program.error("inspect", "in.npy", *RAW, "--antennas", "0,1")


def test_a_radar_s_own_sum_and_diff_share_their_doppler_frequency(program):
    X = frames(np.array([12, 20]))
    empty = room(4)
    np.savez("in.npz", sum=X[:, :, 0] + empty[0], diff=0.1 * X[:, :, 0] + empty[1])
    np.savez("empty.npz", sum=empty[:1], diff=empty[1:])
    data = program.read("in.npz", "--axes", "rows,chirps,cells", "--domain", "beat", "--background", "empty.npz")
    assert list(abs(data["sum"]).argmax(1)) == [12, 20]
    assert_allclose(data["diff"], 0.1 * data["sum"], atol=1e-4)


def test_a_model_remembers_axes_that_have_no_rows(program, rows):
    X, y, _ = rows
    for number, profile in enumerate(X):
        Path("in", y[number]).mkdir(parents=True, exist_ok=True)
        np.save(f"in/{y[number]}/{number}.npy", np.stack([profile, profile / 2], 1))
    program.run("train", "in", "--axes", "cells,channels", "-o", "m.hrrp", "--recipe", "boundary", "--epochs", 15)
    assert len(program.predict("m.hrrp", f"in/{y[0]}/0.npy")) == 1
