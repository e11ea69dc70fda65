"""Python's keywords are the core's lists of options."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import hrrp
from hrrp import _core

PYTHON_ONLY = {"threads", "progress", "unknown_label"}
# Python chooses rows by indexing, and phi is another name of the reject rate.
NOT_PARAMETERS = {"known", "unknown", "phi"}
# These belong to the recognisers of one target a profile.
NOT_FOR_SCENES = {"loss", "scorer", "max_bank", "ignore"}


@pytest.mark.parametrize(
    ("estimator", "absent"), [(hrrp.Recognizer(), set()), (hrrp.MultiTargetRecognizer(), NOT_FOR_SCENES)]
)
def test_the_parameters_are_the_options_of_train(estimator, absent):
    parameters = estimator.get_params().keys() - PYTHON_ONLY
    assert parameters - _core.options("read").keys() == _core.options("train").keys() - NOT_PARAMETERS - absent


def test_a_loaded_model_has_the_parameters_that_trained_it(rows):
    given = {"recipe": "boundary", "reject_rate": 0.1, "epochs": 15, "seed": 7, "scorer": "knn", "k": 3}
    given |= {"loss": "softmax", "max_bank": 64, "scale": "power", "gate": (8, 88), "cell_m": 0.75}
    hrrp.Recognizer(**given).fit(rows[0] ** 2, rows[1]).save("model.hrrp")
    assert hrrp.load("model.hrrp").get_params() == hrrp.Recognizer(**given).get_params()


def test_values_are_taken_in_pythons_usual_types(rows):
    data = {"X": rows[0], "y": rows[1], "view": rows[2]}
    for gate, known in [((8, 40), ["An-26"]), ("8:40", "An-26"), (np.array([8, 40]), np.array([b"An-26"]))]:
        found = hrrp.read(data, gate=gate, known=known, where="view=0,1", channels=np.int64(1))
        assert_array_equal(found.X, rows[0][:20, 8:40])


def test_a_switch_and_a_pair_reach_a_simulator(program):
    program.run(
        *[
            "simulate",
            "aircraft",
            "-o",
            ".",
            "--train-rows",
            "30",
            "--test-rows",
            "30",
            "--no-window",
            "--snr-db",
            "-5:5",
        ]
    )
    small = {"train_rows": 30, "test_rows": 30, "snr_db": (-5, 5)}
    assert_array_equal(hrrp.simulate.aircraft(**small, window=False)["test"].X, np.load("test.npz")["X"])
    assert (np.load("test.npz")["X"] != hrrp.simulate.aircraft(**small)["test"].X).any()


def test_raw_frames_are_the_command_lines(program):
    program.run(*["simulate", "fmcw", "-o", ".", "--train-rows", "20", "--scenes", "1", "--chirps", "2"])
    assert_array_equal(hrrp.simulate.fmcw(train_rows=20, scenes=1, chirps=2)["train"].X, np.load("train.npz")["X"])


def test_a_misspelt_keyword_is_refused(aircraft):
    with pytest.raises(TypeError, match="no option scales"):
        hrrp.read(aircraft / "test.npz", scales="db")
    with pytest.raises(TypeError, match="no option row"):
        hrrp.simulate.aircraft(rows=30)
    with pytest.raises(TypeError, match="no option dwel;"):
        hrrp.load(aircraft / "model.hrrp").predict(np.ones(96), dwel=2)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"max_bank": 3}, "`max_bank` is at least 32, and not 3"),
        ({"epochs": 2.5}, "`epochs`: 2.5 is not a whole number"),
        ({"recipe": "elliptical", "scorer": "knn"}, "takes no `scorer`"),
        ({}, 'give scale="db"'),
    ],
)
def test_messages_spell_options_as_python_does(rows, parameters, message):
    X = rows[0] if parameters else 20 * np.log10(rows[0]) - 200
    with pytest.raises(ValueError, match=message):
        hrrp.Recognizer(**parameters).fit(X, rows[1])


def test_several_targets_take_k_a_gate_and_calibration(program, vehicles):
    train, test = hrrp.read(vehicles / "train.npz"), hrrp.read(vehicles / "overlap.npz")
    gate = (4, train["sum"].shape[1] - 4)
    model = hrrp.MultiTargetRecognizer("k-means", k=3, gate=gate).fit(train)
    model.save("model.hrrp")
    assert hrrp.load("model.hrrp").get_params().items() >= {("k", 3), ("gate", gate)}
    scenes = {name: values for name, values in test.items() if not name.startswith("target_")}
    assert model.predict(scenes).target.max() == 2

    program.run("calibrate", vehicles / "model.hrrp", vehicles / "snr.npz", "-o", "reset.hrrp")
    expected = [float(line["p_value"]) for line in program.predict("reset.hrrp", vehicles / "overlap.npz")]
    model = hrrp.load(vehicles / "model.hrrp")
    assert model.predict(test).p_value.tolist() != expected
    assert model.calibrate(vehicles / "snr.npz").predict(test).p_value.tolist() == expected
