import subprocess
import time
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

METHODS = "ocsvm ae aae evm softmax openmax osrci gcpl rpl arpl arpl-cs ring nearest-profile auto"


def test_every_method_runs_and_a_killed_run_resumes_to_the_same_table(program, aircraft):
    command = [
        "compare",
        aircraft / "train.npz",
        "--test",
        aircraft / "test.npz",
        "--seeds",
        "1",
        "--epochs",
        "4",
        "-o",
    ]
    program.run(*command, "alone")
    results = pd.read_csv("alone/results.csv")
    assert list(results.method.unique()) == METHODS.split()
    assert len(results[results.score == "bdc"]) == 24
    assert results.auroc.notna().all()

    with subprocess.Popen([program.path, *command, "killed"]) as process:
        while len(list(Path("killed/runs").glob("*.zip"))) < 3:
            time.sleep(0.02)
        process.kill()
    assert not Path("killed/results.csv").exists()
    assert "are already finished" in program.run(*command, "killed").stderr
    assert Path("killed/results.csv").read_text() == Path("alone/results.csv").read_text()


def test_runs_of_other_data_or_options_are_not_reused(program, rows):
    def resumed(X, *options):
        np.savez("in.npz", X=X, y=rows[1], group=rows[2])
        return (
            "already" in program.run("compare", "in.npz", "-o", "out", "--methods", "nearest-profile", *options).stderr
        )

    changed = rows[0].copy()
    changed[7, 7] *= 2
    assert [resumed(rows[0]), resumed(rows[0]), resumed(changed), resumed(rows[0], "--unknown", "An-26")] == [
        False,
        True,
        False,
        False,
    ]


def test_a_new_report_removes_only_the_old_ones_files(program, aircraft):
    program.run("evaluate", aircraft / "model.hrrp", aircraft / "test.npz", "--report", "report.html")
    Path("report-files/mine.svg").touch()
    program.run("inspect", aircraft / "test.npz", "--report", "report.html")
    assert sorted(path.stem for path in Path("report-files").glob("*.svg")) == [
        "mine",
        "profiles",
        "profiles-preprocessed",
    ]


def test_a_users_scores_join_the_table(program, aircraft):
    given = aircraft / "model.hrrp", aircraft / "test.npz"
    program.run("predict", *given, "-o", "mine.csv")
    np.save("bare.npy", pd.read_csv("mine.csv").score)
    options = ["--methods", "nearest-profile", "--seeds", 1, "--scores", "mine.csv", "--scores", "bare.npy"]
    program.run("compare", aircraft / "train.npz", "--test", given[1], "-o", "out", *options)
    results, expected = pd.read_csv("out/results.csv").set_index("method"), program.json("evaluate", *given)
    assert results.auroc["bare"] == results.auroc["mine"] == pytest.approx(expected["auroc"])
    assert results.macro_f1["mine"] == pytest.approx(expected["macro_f1"])
    assert np.isnan(results.oscr["bare"])


def test_scenes_are_compared_by_setting(program, vehicles):
    tests = [vehicles / "overlap.npz", vehicles / "snr.npz"]
    program.run("compare", vehicles / "train.npz", "--test", *tests, "-o", "out", "--seeds", 1, "--epochs", 3)
    results = pd.read_csv("out/results.csv")
    assert len(results) == 6 * (7 + 5)
    assert results.groupby("method").rate.mean().idxmax() == "auto"


def test_class_names_stay_text(program, rows):
    names = ["<script>", "a&b_%", "客机"]
    np.savez("in.npz", X=rows[0], y=np.array(names)[np.unique(rows[1], return_inverse=True)[1]])
    program.run("train", "in.npz", "-o", "model.hrrp", "--recipe", "boundary", "--epochs", 15)
    program.run("evaluate", "model.hrrp", "in.npz", "--report", "report.html")
    assert "<script>" not in Path("report.html").read_text("utf-8")
    for figure in ("confusion", "feature-map", "profiles"):
        assert set(names) <= {element.text for element in ET.parse(f"report-files/{figure}.svg").iter()}
    latex = Path("report-files/confusion-counts.tex").read_text("utf-8")
    assert r"\textless{}script\textgreater{} & a\&b\_\% & 客机" in latex


def test_a_leak_is_told_in_the_terminal_and_the_report(program, aircraft):
    train = aircraft / "train.npz"
    options = ["-o", ".", "--methods", "nearest-profile", "--seeds", 1]
    done = program.run("compare", train, "--test", train, aircraft / "test.npz", *options)
    for text in (done.stderr, Path("report.html").read_text("utf-8")):
        assert "900 of 1,512 test rows are copies" in text


def test_own_scores_are_put_in_the_order_of_their_rows(program, aircraft):
    scores = pd.DataFrame({"row": range(612), "score": np.random.default_rng(0).random(612)})
    scores.to_csv("plain.csv", index=False)
    scores.sort_values("score").to_csv("sorted.csv", index=False)
    scores.assign(row=scores.row + 1).to_csv("from_one.csv", index=False)
    command = ["compare", aircraft / "train.npz", "--test", aircraft / "test.npz", "-o", ".", "--seeds", 1]
    program.run(*command, "--methods", "nearest-profile", "--scores", "plain.csv", "sorted.csv")
    auroc = pd.read_csv("results.csv", index_col="method").auroc
    assert auroc["plain"] == auroc["sorted"]
    assert "counting from 0" in program.error(*command, "--scores", "from_one.csv")


def test_the_unknown_classes_of_scenes_are_their_true_targets(program, vehicles):
    tests = vehicles / "overlap.npz", vehicles / "strangers.npz"
    done = program.run(
        "compare", vehicles / "train.npz", "--test", *tests, "-o", ".", "--methods", "k-means", "--seeds", 1
    )
    listed = done.stdout.splitlines()[0].removeprefix("One seed. Unknown classes: ").removesuffix(".")
    assert set(listed.split(", ")) == {"minibus", "coach", "tractor", "scooter"}
