"""Probabilities, explanations, updates and warnings, as the command line gives them."""

import subprocess
from pathlib import Path

import numpy as np
import pytest


def test_probabilities_and_shares_add_up_to_one(program, aircraft):
    given = aircraft / "model.hrrp", aircraft / "test.npz", "--probabilities", "--explain"
    lines = program.predict(*given)
    for line in lines[::20]:
        probabilities = {name[12:]: float(value) for name, value in line.items() if name.startswith("probability_")}
        assert sum(probabilities.values()) == pytest.approx(1, abs=1e-5)
        assert max(probabilities, key=probabilities.get) == line["nearest"]
        assert sum(float(line[f"share_{cell}"]) for cell in range(96)) == pytest.approx(1, abs=1e-4)
    for name in ("out.npz", "out.mat", "out.h5"):
        program.run("predict", *given, "-o", name)
    assert np.load("out.npz")["share"][5, 40] == pytest.approx(float(lines[5]["share_40"]))


def test_update_in_place_and_a_failure_that_leaves_the_model(program, aircraft):
    test = np.load(aircraft / "test.npz")
    new = np.flatnonzero(test["y"] == "A320")
    np.savez("new.npz", X=test["X"][new[::2]], y=test["y"][new[::2]])
    Path("model.hrrp").write_bytes((aircraft / "model.hrrp").read_bytes())
    assert "learned A320" in program.run("update", "model.hrrp", "new.npz", "-o", "model.hrrp").stdout
    nearest = np.array([line["nearest"] for line in program.predict("model.hrrp", aircraft / "test.npz")])
    assert (nearest[new[1::2]] == "A320").mean() > 0.4

    before = Path("model.hrrp").read_bytes()
    assert "already" in program.error("update", "model.hrrp", "new.npz", "-o", "model.hrrp")
    assert Path("model.hrrp").read_bytes() == before
    assert "forgot An-26" in program.run("update", "model.hrrp", "--forget", "An-26", "-o", "model.hrrp").stdout
    assert "An-26" not in program.json("inspect", "model.hrrp")["classes"]


def test_a_stream_that_is_mostly_rejected_says_why_once(program, aircraft):
    test = np.load(aircraft / "test.npz")
    powers = test["X"][np.isin(test["y"], np.load(aircraft / "train.npz")["y"])] ** 2
    command = [program.path, "predict", aircraft / "model.hrrp", "-", "--stdin", "float32", "--reject-rate", "0.3"]
    said = subprocess.run(command, input=powers.tobytes(), capture_output=True, check=True).stderr.decode()
    assert said.count("are unknown") == 1
    assert "power" in said


def test_evaluate_decides_as_predict_does(program, aircraft):
    test = np.load(aircraft / "test.npz")
    np.savez("test.npz", X=test["X"], y=test["y"])
    known = np.isin(test["y"], np.load(aircraft / "train.npz")["y"])
    given = aircraft / "model.hrrp", "test.npz", "--dwell", 16
    right = np.array([line["nearest"] for line in program.predict(*given)]) == test["y"]
    assert right[known].mean() < 1
    assert program.json("evaluate", *given)["closed_set_accuracy"] == pytest.approx(right[known].mean())


def test_macro_f1_has_no_unknown_class_where_the_test_has_none(program, aircraft):
    test = np.load(aircraft / "test.npz")
    known = np.isin(test["y"], np.load(aircraft / "train.npz")["y"])
    truth = test["y"][known]
    np.savez("test.npz", X=test["X"][known], y=truth)
    given = aircraft / "model.hrrp", "test.npz", "--reject-rate", 0.2
    labels = np.array([line["label"] for line in program.predict(*given)])
    scores = [2 * np.sum((labels == c) & (truth == c)) / (np.sum(labels == c) + np.sum(truth == c)) for c in set(truth)]
    assert "unknown" in labels
    assert program.json("evaluate", *given)["macro_f1"] == pytest.approx(np.mean(scores))


def test_calibrate_knows_training_rows_that_the_model_does_not_keep(program, aircraft):
    program.run(
        "train", aircraft / "train.npz", "-o", "thin.hrrp", "--max-bank", 60, "--recipe", "boundary", "--epochs", 5
    )
    assert "training rows" in program.error("calibrate", "thin.hrrp", aircraft / "train.npz", "-o", "out.hrrp")
