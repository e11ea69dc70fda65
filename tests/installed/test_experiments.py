"""Comparisons on a Dask cluster, and reports of many classes and channels in a browser and as PDF."""

import re
import subprocess
from pathlib import Path

import joblib
import numpy as np
import pytest
from dask.distributed import Client, LocalCluster
from playwright.sync_api import sync_playwright
from sklearn.ensemble import RandomForestClassifier

import hrrp

# For each figure, its texts that pass its edge or lie on another text. Their boxes have a margin above and below.
MISPLACED_TEXTS = """all => all.flatMap(svg => {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map(text => [text.textContent, text.getBoundingClientRect()]);
    const outside = box => box.left < frame.left - 1 || box.right > frame.right + 1 ||
        box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 4 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    return texts.filter(([, box], i) => outside(box) || texts.slice(0, i).some(([, other]) => overlap(box, other)))
        .map(([words]) => svg.querySelector("title").textContent + ": " + words);
})"""


def sessions(classes, channels):
    """Three sessions of random shapes, with names that look like markup."""
    random = np.random.default_rng(0)
    y, group = np.tile(np.arange(classes), 18), np.arange(18 * classes) // (6 * classes)
    X = random.uniform(1, 2, (classes, channels, 32))[y] + random.uniform(0, 1, (len(y), channels, 32))
    names = ["<script>alert(1)</script>", "a&b_% with a name that is far too long for any axis", "客机"]
    return {"X": X.squeeze(), "y": np.array([*names, *map(str, range(classes - 3))])[y], "group": group}


def test_folds_sweeps_and_an_estimator_give_the_same_table_on_a_cluster():
    methods = ["svm", RandomForestClassifier(10), ("norm", lambda X, y, test: np.linalg.norm(test, axis=1))]
    options = {"methods": methods, "folds": "group", "seeds": 1, "sweep": ["snr=10", "rows=2"]}
    hrrp.compare(sessions(12, 1), output="plain", **options)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            results = hrrp.compare(sessions(12, 1), output="spread", n_jobs=-1, **options)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert Path("spread/results.csv").read_text() == Path("plain/results.csv").read_text()
    assert len(results) == 3 * 3 * 3
    assert not any(line["error"] for line in results)


@pytest.mark.parametrize(("classes", "channels"), [(3, 1), (53, 8)])
def test_no_text_of_a_figure_is_cut_off_or_covered(program, classes, channels):
    np.savez("in.npz", **sessions(classes, channels))
    program.run("inspect", "in.npz", "--report", "data.html")
    program.run("train", "in.npz", "-o", "model.hrrp", "--where", "group=0,1", "--epochs", 2, "--reject-rate", 0.2)
    program.run("evaluate", "model.hrrp", "in.npz", "--where", "group=2", "--report", "model.html")
    sweeps = ["--sweep", "snr=0,10", "--sweep", "rows=1,5"]
    program.run("compare", "in.npz", "-o", ".", "--folds", "group", "--methods", "svm,trees", "--seeds", 1, *sweeps)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page()
        for name in ("data", "model", "report"):
            page.goto(Path(f"{name}.html").resolve().as_uri())
            assert page.locator("figure svg").count() > 4
            assert page.locator("script").count() == 0
            assert page.eval_on_selector_all("figure svg", MISPLACED_TEXTS) == []


def test_a_figure_becomes_a_pdf_of_one_column(program, aircraft):
    program.run("inspect", aircraft / "train.npz", "--report", "data.html")
    environment = {"SOURCE_DATE_EPOCH": "0", "PATH": "/usr/bin"}
    pdf = subprocess.check_output(["rsvg-convert", "-f", "pdf", "data-files/profiles.svg"], env=environment)
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) == pytest.approx(3.5 * 72, abs=0.5)
