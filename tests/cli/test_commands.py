import json
import os
import pty
import resource
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy.stats import mannwhitneyu

QUICK = ["--recipe", "boundary", "--epochs", 15]


def column(lines, name, kind=str):
    return np.array([kind(line[name]) for line in lines])


def test_evaluate_agrees_with_scipy_on_the_predictions(program, aircraft):
    given = aircraft / "model.hrrp", aircraft / "test.npz"
    lines, result, y = program.predict(*given), program.json("evaluate", *given), np.load(given[1])["y"]
    known, score = np.isin(y, ["An-26", "Citation", "Yak-42"]), column(lines, "score", float)
    assert result["auroc"] == pytest.approx(
        mannwhitneyu(score[~known], score[known]).statistic / known.sum() / (~known).sum()
    )
    assert result["closed_set_accuracy"] == pytest.approx((column(lines, "nearest") == y)[known].mean())
    assert result["known_rejected"] == pytest.approx((column(lines, "label") == "unknown")[known].mean())
    assert ((column(lines, "p_value", float) <= 0.05) == (column(lines, "label") == "unknown")).all()
    assert result["intervals"]["auroc"][0] < result["auroc"] < result["intervals"]["auroc"][1]
    assert result["auroc"] > 0.85
    assert program.run("evaluate", *given).stdout.startswith("Test classes treated as unknown: A220, A320")


def test_the_reject_rate_and_the_dwell_are_chosen_at_prediction(program, aircraft):
    given = aircraft / "model.hrrp", aircraft / "test.npz"
    plain = column(program.predict(*given), "score", float)
    group = np.load(given[1])["group"]
    expected = [
        plain[max(row - 3, 0) : row + 1][group[max(row - 3, 0) : row + 1] == group[row]].mean()
        for row in range(len(plain))
    ]
    np.testing.assert_allclose(column(program.predict(*given, "--dwell", 4), "score", float), expected)
    rejected = [program.json("evaluate", *given, "--reject-rate", rate)["known_rejected"] for rate in (0.01, 0.4)]
    assert rejected[0] < rejected[1]


def test_a_dwell_over_alternating_labels_is_refused(program, aircraft, rows):
    order = np.random.default_rng(0).permutation(120)
    np.savez("mixed.npz", X=rows[0][order], y=rows[1][order])
    assert "the class changes" in program.error("evaluate", aircraft / "model.hrrp", "mixed.npz", "--dwell", 8)


def test_training_rows_are_explained_and_caught_as_copies(program, aircraft):
    given = aircraft / "model.hrrp", aircraft / "train.npz"
    line = program.predict(*given, "--explain", "--where", "row=500")[0]
    assert [line[f"neighbor1_{part}"] for part in ("file", "row", "class", "distance")] == [
        "train.npz",
        "500",
        "Citation",
        "0",
    ]
    assert "900 of 900 test rows are copies" in program.run("evaluate", *given).stderr
    assert "are training rows" in program.error("calibrate", *given, "-o", "new.hrrp")
    assert "contains 900 training profiles" in program.run("inspect", given[0]).stdout


def test_calibrate_brings_the_rate_to_a_new_site(program, aircraft):
    program.run("calibrate", aircraft / "model.hrrp", aircraft / "test.npz", "-o", "new.hrrp", "--reject-rate", 0.2)
    assert program.json("evaluate", "new.hrrp", aircraft / "test.npz")["known_rejected"] == pytest.approx(0.2, abs=0.01)


def test_a_model_remembers_what_the_values_are(program, rows):
    X, y, _ = rows
    np.savez("db.npz", X=20 * np.log10(X) - 40, y=y)
    assert "--scale db" in program.error("train", "db.npz", "-o", "model.hrrp")
    program.run(
        "train", "db.npz", "-o", "model.hrrp", "--scale", "db", "--gate", "8:88", "--unknown", "Citation", *QUICK
    )
    assert program.json("evaluate", "model.hrrp", "db.npz")["closed_set_accuracy"] > 0.8
    assert list(program.json("inspect", "model.hrrp")["classes"]) == ["An-26", "Yak-42"]
    assert "conflicts with the model" in program.error("predict", "model.hrrp", "db.npz", "--scale", "power")


def test_data_unlike_the_training_data_is_pointed_out(program, aircraft, vehicles, rows):
    X, y, _ = rows
    assert not program.run("evaluate", aircraft / "model.hrrp", aircraft / "test.npz").stderr
    np.savez("db.npz", X=20 * np.log10(X) + 70, y=y)
    assert "the scale that it was trained on" in program.run("predict", aircraft / "model.hrrp", "db.npz").stderr
    scenes = dict(np.load(vehicles / "overlap.npz"))
    assert not program.run("predict", vehicles / "model.hrrp", vehicles / "overlap.npz").stderr
    np.savez("turned.npz", **scenes | {"diff": 1j * scenes["diff"]})
    assert "the phase of diff" in program.run("predict", vehicles / "model.hrrp", "turned.npz").stderr
    np.savez("angles.npz", X=np.c_[X / X.max(), np.arange(120) * 2.93], y=y)
    assert "--gate 0:96" in program.error("train", "angles.npz", "-o", "model.hrrp")


def test_another_cell_size_is_resampled(program, aircraft):
    program.run(
        "simulate",
        "aircraft",
        "-o",
        ".",
        "--test-rows",
        612,
        "--train-rows",
        30,
        "--cells",
        144,
        "--bandwidth-hz",
        300e6,
    )
    assert program.json("evaluate", aircraft / "model.hrrp", "test.npz")["closed_set_accuracy"] > 0.85


def test_invalid_rows_keep_their_lines_in_every_output(program, aircraft, rows):
    X = rows[0][:4].copy()
    X[1], X[2, 5] = 0, np.nan
    np.save("in.npy", X)
    lines = program.predict(aircraft / "model.hrrp", "in.npy")
    assert list(column(lines, "label")) == ["An-26", "invalid", "invalid", "An-26"]
    program.run("predict", aircraft / "model.hrrp", "in.npy", "-o", "out.mat")
    saved = scipy.io.loadmat("out.mat", squeeze_me=True)
    assert list(saved["label"]) == list(column(lines, "label"))
    np.testing.assert_array_equal(saved["score"], column(lines, "score", float))


def test_bad_input_names_its_cause(program, aircraft, rows):
    model = aircraft / "model.hrrp"
    np.savez("short.npz", X=rows[0][:, :50])
    assert "have 50 cells, and 96 were expected" in program.error("predict", model, "short.npz")
    assert "no such file" in program.error("predict", model, "absent.mat")
    assert "it is not a model" in program.error("predict", "short.npz", model)
    assert "would destroy it" in program.error("convert", "short.npz", "-o", "./short.npz")
    assert "there is no class" in program.error("train", aircraft / "train.npz", "-o", "m", "--known", "An-26,Concorde")
    for wrong in (["--epochs", -1], ["--recipe", "best"], ["--reject-rate", 5], ["--gate", "9"], ["--colour"]):
        program.error("train", "short.npz", "-o", "m", *wrong, status=2)
    program.error("train", "short.npz", status=2)


def test_a_damaged_or_newer_model_is_refused(program, aircraft):
    whole = bytearray((aircraft / "model.hrrp").read_bytes())
    whole[len(whole) // 2] ^= 1
    Path("flipped.hrrp").write_bytes(whole)
    assert "damaged" in program.error("inspect", "flipped.hrrp")
    with zipfile.ZipFile("newer.hrrp", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": 99}))
    assert "use a newer hrrp" in program.error("inspect", "newer.hrrp")


def test_a_configuration_file_gives_way_to_the_command_line(program, rows):
    np.savez("in.npz", hrrp=rows[0].T, y=rows[1])
    Path("run.toml").write_text(
        'axes = "cells,rows"\ndwell = 3\n[train]\nrecipe = "boundary"\nepochs = 99\nknown = ["An-26", "Yak-42"]\n'
    )
    program.run("train", "in.npz", "-o", "model.hrrp", "--config", "run.toml", "--epochs", 15)
    assert (
        program.json("inspect", "model.hrrp")["options"]
        == "--recipe boundary --epochs 15 --known An-26,Yak-42 --seed 0"
    )
    Path("run.toml").write_text("epoch = 3\n")
    assert "sets epoch" in program.error("train", "in.npz", "-o", "model.hrrp", "--config", "run.toml", status=2)


@pytest.mark.skipif(not Path("/dev/pts/ptmx").exists(), reason="a bare chroot has no pseudo-terminals")
def test_a_terminal_gets_a_bar_and_ctrl_c_leaves_nothing(program, aircraft):
    ours, theirs = pty.openpty()
    command = [
        program.path,
        "train",
        aircraft / "train.npz",
        "-o",
        "model.hrrp",
        "--recipe",
        "boundary",
        "--epochs",
        "100000",
    ]
    with subprocess.Popen(command, stderr=theirs) as process:
        assert b" left" in os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert not list(Path().iterdir())


def test_ctrl_c_or_a_full_disk_leaves_no_half_written_file(program, aircraft):
    command = ["predict", aircraft / "model.hrrp", *[aircraft / "test.npz"] * 2000, "-o", "out.csv"]
    with subprocess.Popen([program.path, *command]) as process:
        while not any(path.stat().st_size for path in Path().glob(".out*") if path.exists()):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    for extension in ("csv", "npz", "mat", "h5"):
        limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))}
        assert f"out.{extension}" in program.error("convert", aircraft / "test.npz", "-o", f"out.{extension}", **limit)
    assert not list(Path().iterdir())


def test_a_pipe_is_answered_line_by_line_past_a_bad_line(program, aircraft, rows):
    np.save("in.npy", rows[0][:3])
    expected = [line["score"] for line in program.predict(aircraft / "model.hrrp", "in.npy")]
    command = [program.path, "predict", aircraft / "model.hrrp", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def answer(text):
            print(text, file=process.stdin, flush=True)
            return process.stdout.readline().split(",")

        assert process.stdout.readline().startswith("row,label")
        assert answer(",".join(map(str, rows[0][0])))[3] == expected[0]
        assert answer("1,2,three")[1] == answer("9" * 100_000)[1] == "invalid"
        assert answer(" ".join(map(str, rows[0][1])))[3] == expected[1]
    raw = subprocess.run([*command, "--stdin", "float32"], input=rows[0][:3].tobytes(), capture_output=True, check=True)
    assert [line.split(",")[3] for line in raw.stdout.decode().splitlines()[1:]] == expected


def test_scenes_give_a_line_for_each_target(program, vehicles):
    data = dict(np.load(vehicles / "layouts.npz"))
    data["sum"][0] = np.random.default_rng(0).normal(size=(208, 2)) @ [1, 1j]
    np.savez("in.npz", **data)
    lines = program.predict(vehicles / "model.hrrp", "in.npz")
    assert (lines[0]["target"], lines[0]["label"], lines[1]["row"]) == ("", "", "1")
    result = program.json("evaluate", vehicles / "model.hrrp", "in.npz")
    assert result["targets"] - result["missed"] + result["extra"] == len(lines) - 1
    assert result["by"]["setting"]["wide"]["closed_rate"] > 0.8
    np.savez("plain.npz", X=abs(data["sum"]))
    assert "needs the angle" in program.error("predict", vehicles / "model.hrrp", "plain.npz")


def test_training_scenes_are_caught_as_copies(program, vehicles):
    given = vehicles / "model.hrrp", vehicles / "train.npz"
    program.run("evaluate", *given, "--report", "report.html")
    assert "300 of 300 test rows are copies" in Path("report.html").read_text("utf-8")
    assert "are training rows" in program.error("calibrate", *given, "-o", "new.hrrp")


def test_single_targets_calibrate_for_overlapping_ones(program, vehicles):
    program.run("simulate", "vehicles", "-o", "new", "--train-rows", 400, "--scenes", 1, "--seed", 1)
    program.run("calibrate", vehicles / "model.hrrp", "new/train.npz", "-o", "new.hrrp")
    result = program.json("evaluate", "new.hrrp", vehicles / "overlap.npz")
    assert result["closed_rate"] - result["rate"] < 0.06
    assert "every row holds" in program.error("calibrate", "new.hrrp", vehicles / "strangers.npz", "-o", "no.hrrp")


def test_angles_in_degrees_are_pointed_out(program, vehicles):
    def doubts(*arguments):
        return program.run(*arguments).stderr

    for name in ("layouts", "snr", "strangers"):
        assert doubts("predict", vehicles / "model.hrrp", vehicles / f"{name}.npz") == ""
    slope = np.radians(np.load(vehicles / "train.npz")["slope"])
    assert "radians" in doubts("predict", vehicles / "model.hrrp", vehicles / "overlap.npz", "--slope", slope)
    assert "radians" in doubts("train", vehicles / "train.npz", "--slope", slope, "--epochs", 1, "-o", "model.hrrp")


@pytest.mark.parametrize("prefix", ["", "cell_"])
def test_a_header_on_a_pipe_is_passed_over(program, aircraft, rows, prefix):
    lines = [",".join(f"{prefix}{i}" for i in range(96)), ",".join(map(str, rows[0][0]))]
    assert [line["nearest"] for line in program.predict(aircraft / "model.hrrp", "-", input="\n".join(lines))] == [
        rows[1][0]
    ]


def test_scenes_work_from_amplitudes_and_angles_alone(program, vehicles):
    for name in ("train", "overlap"):
        data = dict(np.load(vehicles / f"{name}.npz"))
        total, diff, slope = data.pop("sum"), data.pop("diff"), data.pop("slope")
        np.savez(f"{name}.npz", X=abs(total), angle=(diff / total).real / slope, **data)
    program.run("train", "train.npz", "-o", "model.hrrp", "--epochs", 3)
    assert program.json("evaluate", "model.hrrp", "overlap.npz")["closed_rate"] > 0.75
    assert "only angles" in program.error("predict", vehicles / "model.hrrp", "overlap.npz")


@pytest.mark.parametrize("name", ["auto", "boundary", "auto-scenes", "pi-dbscan", "auto-2"])
def test_saved_models_still_give_their_predictions(program, root, name):
    folder = root / "tests" / "models"
    expected = np.load(folder / f"{name}-expected.npz")
    lines = program.predict(
        folder / f"{name}.hrrp", folder / ("scenes.npz" if "target" in expected else "profiles.npz")
    )
    assert list(column(lines, "label")) == list(expected["label"])
    # Other instruction sets round their sums differently.
    np.testing.assert_allclose(column(lines, "score", float), expected["score"], rtol=2e-3, atol=2e-3)


def test_a_report_draws_profiles_whose_padding_the_model_cuts(program, aircraft):
    data = dict(np.load(aircraft / "train.npz"))
    np.savez("padded.npz", **data | {"X": np.pad(data["X"], ((0, 0), (7, 30)))})
    program.run("train", "padded.npz", "-o", "model.hrrp", "--epochs", 1)
    program.run("evaluate", "model.hrrp", "padded.npz", "--report", "report.html")
    figures = [pd.read_csv(f"report-files/{name}.csv") for name in ("profiles", "profiles-preprocessed")]
    assert [len(figure) for figure in figures] == [len(set(data["y"])) * (data["X"].shape[1] + 37)] * 2


@pytest.mark.parametrize("option", ["--background", "--labels"])
def test_force_spares_the_files_that_options_name(program, option):
    X = np.random.default_rng(0).rayleigh(size=(6, 32))
    np.save("X.npy", X)
    np.save("side.npy", X if option == "--background" else np.arange(6) % 2)
    Path("side.npz").hardlink_to("side.npy")
    assert "is an input" in program.error("convert", "X.npy", option, "side.npy", "-o", "side.npz", "--force")


def test_mistakes_with_raw_frames_are_named(program):
    program.run("simulate", "fmcw", "-o", ".", "--train-rows", 200, "--scenes", 10)
    given = [
        "train",
        "train.npz",
        "--domain",
        "beat",
        "--antennas",
        "0,1",
        "--spacing",
        0.5,
        "--epochs",
        1,
        "-o",
        "m.hrrp",
    ]
    axes = ["--axes", "rows,chirps,channels,cells"]
    assert "--background" in program.run(*given, *axes).stderr
    assert "--background" not in program.run(*given, *axes, "--background", "background.npz").stderr
    assert "for scenes" in program.error("predict", "m.hrrp", "overlap.npz", "--probabilities")
    # Wrong axes give targets of a few cells, from which synthetic outliers must still be made.
    program.run(*given, "--axes", "rows,channels,chirps,cells")
