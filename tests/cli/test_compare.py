import html
import re
import shlex
import shutil
import subprocess
import time
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

METHODS = "ocsvm ae aae evm softmax openmax osrci gcpl rpl arpl arpl-cs ring boundary nearest-profile svm trees auto"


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
    assert results.error.isna().all()
    main = results[results.score == "native"].set_index("method")
    assert main.auroc["auto"] > 0.9
    assert main.closed_set_accuracy.median() > 0.8  # Chance is a third, and some losses need more epochs.
    assert results[results.score == "bdc"].auroc.mean() > 0.7
    assert (main.known_rejected.drop("boundary") < 0.3).all()
    assert 0.01 < main.known_rejected.mean() < 0.12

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
        "class-means",
        "mine",
        "profiles",
        "profiles-preprocessed",
        "recording-levels",
        "recording-shapes",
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


@pytest.fixture
def sessions(aircraft):
    """The training aircraft, as three sessions that each hold every class."""
    data = np.load(aircraft / "train.npz")
    data = {"X": data["X"], "y": data["y"], "group": np.char.add("day", (9 + np.arange(900) // 10 % 3).astype(str))}
    np.savez("sessions.npz", **data)
    return data


@pytest.mark.parametrize(
    ("method", "score", "options"),
    [
        ("auto", "native", ["--epochs", 3]),
        ("ring", "bdc", ["--epochs", 3, "--loss", "ring", "--score", "bdc"]),
        ("boundary", "native", ["--epochs", 3, "--recipe", "boundary"]),
        ("trees", "native", ["--recipe", "trees"]),
    ],
)
def test_a_line_is_what_train_and_evaluate_give(program, aircraft, method, score, options):
    train, test = aircraft / "train.npz", aircraft / "test.npz"
    program.run("compare", train, "--test", test, "--methods", method, "--epochs", 3, "--seeds", 1, "--seed", 7)
    line = pd.read_csv("hrrp-comparison/results.csv").query("score == @score").iloc[0]
    program.run("train", train, "-o", "model.hrrp", "--seed", 7, *options)
    expected = program.json("evaluate", "model.hrrp", test)
    for metric in ("auroc", "closed_set_accuracy", "known_rejected", "unknown_rejected"):
        assert line[metric] == pytest.approx(expected[metric], abs=1e-12)


def test_the_baselines_agree_with_scikit_learn_on_each_fold(program, sessions):
    options = ["--folds", "group", "--closed-set", "--methods", "svm,trees", "--seeds", 1]
    program.run("compare", "sessions.npz", "-o", ".", *options)
    results = pd.read_csv("results.csv")
    assert list(results.fold) == ["day9", "day10", "day11"] * 2
    assert results.auroc.isna().all()
    assert results.unknown_classes.isna().all()
    X, y = np.abs(sessions["X"]), sessions["y"]
    peers = {
        "svm": make_pipeline(StandardScaler(), SVC(C=10, break_ties=True)),
        "trees": ExtraTreesClassifier(300, random_state=0),
    }
    for line in results.itertuples():
        test = sessions["group"] == line.fold
        expected = peers[line.method].fit(X[~test], y[~test]).score(X[test], y[test])
        # Forests differ by their random splits.
        assert line.closed_set_accuracy == pytest.approx(expected, abs=0.005 if line.method == "svm" else 0.03)


def test_one_row_of_each_class_still_ranks_unknowns(program):
    random = np.random.default_rng(0)
    y = np.arange(480) % 12
    np.savez("tight.npz", X=random.rayleigh(size=(12, 48))[y] * random.uniform(0.9, 1.1, (480, 48)), y=y)
    program.run("compare", "tight.npz", "-o", ".", "--methods", "auto", "--seeds", 1, "--sweep", "rows=1")
    assert (pd.read_csv("results.csv").query("sweep == 'rows=1'").auroc > 0.95).tolist() == [True]


def test_sweeps_give_a_curve_for_every_method(program, sessions):
    options = ["--methods", "auto,ring,svm,trees", "--epochs", 10, "--seeds", 1, "--closed-set"]
    program.run("compare", "sessions.npz", "-o", ".", *options, "--sweep", "snr=60,-20", "--sweep", "rows=1,50")
    results = pd.read_csv("results.csv").fillna({"sweep": "none"}).query("score == 'native'")
    accuracy = results.pivot(index="method", columns="sweep", values="closed_set_accuracy")
    np.testing.assert_allclose(accuracy["snr=60"], accuracy["none"], atol=0.02)
    assert (accuracy["snr=-20"] < 0.55).all()
    assert (accuracy["none"] > 0.7).all()
    assert (accuracy["rows=1"] < accuracy["rows=50"]).all()
    assert results.query("sweep == 'rows=1'").known_rejected.isna().all()
    for name in ("snr", "rows"):
        assert set(accuracy.index) <= set(pd.read_csv(f"report-files/sweep-{name}-accuracy-figure.csv").series)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--folds", "1"], "from 2 to"),
        (["--folds", "4"], "there are 3"),
        (["--folds", "2", "--test", "sessions.npz"], "not both"),
        (["--folds", "group", "--groups", "none"], "--groups"),
        (["--sweep", "noise=3"], "snr=0,10,20"),
        (["--sweep", "snr=nan"], "dB"),
        (["--sweep", "rows=0.5"], "whole numbers"),
    ],
)
def test_folds_and_sweeps_that_cannot_be_made_are_refused(program, sessions, options, message):
    done = subprocess.run([program.path, "compare", "sessions.npz", *options], capture_output=True, text=True)
    assert done.returncode in (1, 2)
    assert message in done.stderr
    assert not Path("hrrp-comparison").exists()


def test_a_failure_is_tried_again(program, rows):
    np.savez("in.npz", X=rows[0][28:], y=rows[1][28:], group=rows[2][28:])
    command = ["compare", "in.npz", "--test", "in.npz", "-o", ".", "--closed-set", "--seeds", 1, "--epochs", 2]
    for _ in range(2):
        done = program.run(*command, "--methods", "openmax,nearest-profile")
        assert "openmax failed with seed 0" in done.stdout
    assert "1 run of 2 are already finished" in done.stderr


def test_score_files_of_several_seeds_make_one_row(program, aircraft):
    unknown = ~np.isin(np.load(aircraft / "test.npz")["y"], np.load(aircraft / "train.npz")["y"])
    names = ["mine-seed4", "mine-seed2", "net_0", "net_1", "resnet-18", "resnet-50", "a/other", "b/other"]
    for seed, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        np.save(name, unknown + np.random.default_rng(seed).normal(size=612))
    command = ["compare", aircraft / "train.npz", "--test", aircraft / "test.npz", "-o", ".", "--seeds", 2]
    program.run(*command, "--methods", "nearest-profile", "--scores", *[f"{name}.npy" for name in names])
    results = pd.read_csv("results.csv")
    assert results.groupby("method").seed.apply(list).drop("nearest-profile").to_dict() == {
        "mine": [2, 4],
        "net": [0, 1],
        "other": [0, 1],
        "resnet-18": [0],
        "resnet-50": [0],
    }
    ranking = pd.read_csv("report-files/ranking-auroc.csv", index_col="method")
    assert float(ranking.AUROC["mine"].split()[0]) == round(100 * results.query("method == 'mine'").auroc.mean(), 2)


def test_a_report_begins_with_the_command_that_repeats_it(program, sessions):
    program.run("compare", "sessions.npz", "-o", "my results", "--folds", 3, "--methods", "svm,trees", "--seeds", 2)
    page, results = Path("my results/report.html").read_text("utf-8"), Path("my results/results.csv").read_text()
    origin = dict(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", page[: page.index("<figure")]))
    assert "sessions.npz" in origin["Data"]
    assert "3 folds" in origin["Split"]
    assert origin["Seeds"] == "0 to 1"
    ends = np.array(
        re.findall(r"\(([-\d.]+) to ([-\d.]+)\)", Path("my results/report-files/decisions.csv").read_text())
    )
    assert ends.size > 0
    assert ends.astype(float).min() >= 0
    assert ends.astype(float).max() <= 100
    shutil.rmtree("my results")
    program.run(*shlex.split(html.unescape(re.sub("</?code>", "", origin["To repeat"])))[1:])
    assert Path("my results/results.csv").read_text() == results
    for figure in Path("my results/report-files").glob("*.svg"):
        assert ET.parse(figure).getroot().get("width") in ("88.9mm", "181.8mm")


def test_a_comparison_spares_the_data_in_its_folder(program, rows):
    np.savez("in.npz", X=rows[0], y=rows[1], group=rows[2])
    Path("out/report-files").mkdir(parents=True)
    for path in (Path("out/results.csv"), Path("out/report-files/accuracy.csv")):
        program.run("convert", "in.npz", "-o", path)
        before = path.read_bytes()
        program.error("compare", "in.npz", "--test", path, "-o", "out", "--methods", "nearest-profile", "--seeds", 1)
        assert path.read_bytes() == before
        path.unlink()


def test_inspect_draws_the_means_of_each_channel_and_the_levels_of_recordings(program):
    random = np.random.default_rng(0)
    y, group = np.tile(np.arange(12), 20)[::-1], np.arange(240) // 120
    X = random.uniform(1, 2, (240, 2, 16)) * (1 + y)[:, None, None] * 10.0 ** group[:, None, None]
    np.savez("in.npz", X=X, y=y, group=group)
    program.run("inspect", "in.npz", "--report", "data.html")
    means = pd.read_csv("data-files/class-means-channel-1.csv").query("series == 'mean'")
    assert list(means.panel.unique()) == list(range(12))
    np.testing.assert_allclose(means.query("panel == 10").amplitude, X[y == 10, 1].mean(0), rtol=1e-5)
    levels = pd.read_csv("data-files/recording-levels.csv").groupby("recording")["level (dB)"].mean()
    np.testing.assert_allclose(levels, [-10, 10], atol=0.1)


def test_a_report_draws_rejected_profiles_over_their_match(program, aircraft):
    given = aircraft / "model.hrrp", aircraft / "test.npz"
    program.run("evaluate", *given, "--report", "report.html")
    labels = [line["label"] for line in program.predict(*given)]
    panels = pd.read_csv("report-files/rejected.csv").groupby("panel")
    assert len(panels) == 4
    for title, points in panels:
        assert labels[int(re.match(r"row (\d+)", title)[1])] == "unknown"
        curves = points.pivot(index=points.columns[2], columns="series", values=points.columns[3])
        squares = (curves["profile"] - curves["nearest training profile"]) ** 2
        np.testing.assert_allclose(-curves["minus the share of the distance"], squares / squares.sum(), atol=1e-4)
