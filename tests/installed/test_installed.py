"""The installed wheel and library, with the tools around them. scripts/check-installed sets all this up."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import joblib
import numpy as np
import pytest
import torch
from dask.distributed import Client, LocalCluster
from playwright.sync_api import sync_playwright
from pytorch_ood import detector

import hrrp


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_cmake_project_trains_and_predicts_the_same_bits(program, root, aircraft):
    run("cmake", "--install", root / "build", "--prefix", "prefix")
    run("cp", "-r", root / "examples" / "cpp", "project")
    run("cmake", "-S", "project", "-B", "project/build", f"-DCMAKE_PREFIX_PATH={Path('prefix').resolve()}")
    run("cmake", "--build", "project/build")
    assert not re.search("hdf5|matio", run("ldd", "project/build/recognize"))
    X = np.load(aircraft / "test.npz")["X"]
    X.tofile("profiles.f32")
    answers = [
        line.split() for line in run("project/build/recognize", aircraft / "model.hrrp", "profiles.f32").splitlines()
    ]
    expected = [
        (line["label"], float(line["score"]))
        for line in program.predict(aircraft / "model.hrrp", aircraft / "test.npz")
    ]
    assert [(label, float(score)) for label, score in answers] == expected
    assert hrrp.load(aircraft / "model.hrrp").unknown_score(X).tolist() == [score for _, score in expected]

    train = np.load(aircraft / "train.npz")
    train["X"].tofile("train.f32")
    np.savetxt("labels.txt", np.c_[train["y"], train["group"]], fmt="%s")
    run("project/build/train", "train.f32", "labels.txt", train["cell_m"].item(), "ours.hrrp")
    program.run("train", aircraft / "train.npz", "-o", "theirs.hrrp")
    with zipfile.ZipFile("ours.hrrp") as ours, zipfile.ZipFile("theirs.hrrp") as theirs:
        assert ours.namelist() == theirs.namelist()
        for name in theirs.namelist():
            assert ours.read(name) == theirs.read(name).replace(b'"train.npz"', b'""'), name


def test_the_pytorch_example(root):
    assert (
        float(re.search(r"boundary.*AUROC ([\d.]+)", run(sys.executable, root / "examples" / "pytorch_features.py"))[1])
        > 0.75
    )


def test_the_matlab_example_in_octave(program, root):
    path = f"{Path(program.path).parent}{os.pathsep}{os.environ['PATH']}"
    output = run("octave-cli", "--no-gui", root / "examples" / "from_matlab.m", env={**os.environ, "PATH": path})
    assert float(re.search(r"([\d.]+)% of the known profiles", output)[1]) > 70


@pytest.mark.parametrize("version", ["-v6", "-v7"])
def test_files_that_octave_writes(version):
    script = f"s.echo = reshape(1:60, 20, 3) .^ 2 * (3+4i); s.labels = {{'Aé', 'b', 'Aé'}}; save {version} in.mat s"
    run("octave-cli", "--eval", script)
    data = hrrp.read("in.mat")
    np.testing.assert_array_equal(data.X, np.arange(1, 61).reshape(3, 20) ** 2 * (3 + 4j))
    assert list(data.y) == ["Aé", "b", "Aé"]


def test_a_dask_cluster_gives_the_same_table(program, aircraft):
    train, test = hrrp.read(aircraft / "train.npz"), aircraft / "test.npz"
    options = ["--methods", "ring,gcpl,nearest-profile", "--seeds", 2, "--epochs", 4]
    program.run("compare", aircraft / "train.npz", "--test", test, "-o", "plain", *options)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            results = hrrp.compare(train, test, output="spread", methods=options[1], seeds=2, epochs=4, n_jobs=-1)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert Path("spread/results.csv").read_text() == Path("plain/results.csv").read_text()
    assert len(results) == 2 * (12 + 12 + 1)


def test_scores_agree_with_pytorch_ood():
    torch.manual_seed(0)
    y = torch.arange(300) % 3
    bank, queries, head = (
        torch.randn(300, 8) + 4 * torch.eye(8)[y],
        torch.randn(50, 8),
        torch.nn.Linear(8, 3).requires_grad_(False),
    )
    head.weight += torch.eye(3, 8)
    vim = detector.ViM(torch.nn.Identity(), d=4, w=head.weight, b=head.bias).fit_features(bank, y)
    theirs = {
        "energy": detector.EnergyBased.score(head(queries)),
        "max-logit": detector.MaxLogit.score(head(queries)),
        "max-softmax": -torch.logit(-detector.MaxSoftmax.score(head(queries))),
        "vim": vim.predict_features(queries),
    }
    for scorer, expected in theirs.items():
        ours = hrrp.ScoreDetector(scorer).fit(bank, y, head.weight, head.bias).unknown_score(queries)
        np.testing.assert_allclose(ours, expected, rtol=2e-3, atol=2e-3, err_msg=scorer)


def test_reports_open_offline_in_a_browser(program, aircraft, vehicles):
    data = dict(np.load(aircraft / "test.npz"))
    names = {"A220": "<script>alert(1)</script>", "A320": "a&b_%", "A340": "客机"}
    np.savez("test.npz", **data | {"y": [names.get(name, name) for name in data["y"]]})
    program.run(
        "compare", aircraft / "train.npz", "--test", "test.npz", "-o", ".", "--methods", "softmax,ring", "--epochs", 4
    )
    program.run("evaluate", vehicles / "model.hrrp", vehicles / "overlap.npz", "--report", "scenes.html")
    program.run("inspect", "test.npz", "--report", "data.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page()
        events = []
        for event in ("request", "console", "pageerror", "dialog"):
            page.on(event, lambda what: events.append(getattr(what, "url", what)))
        for name in ("scenes", "data", "report"):
            events.clear()
            page.goto(url := Path(f"{name}.html").resolve().as_uri())
            assert events == [url]
            drawn = page.eval_on_selector_all(
                "figure svg",
                """all => all.map(svg => {
                    const frame = svg.getBoundingClientRect();
                    const inside = box =>
                        box.left > frame.left - 1 && box.right < frame.right + 1 && box.bottom < frame.bottom + 1;
                    return frame.width > 100 && !svg.innerHTML.includes("nan") &&
                        [...svg.querySelectorAll("text")].every(text => inside(text.getBoundingClientRect()));
                })""",
            )
            assert drawn == [True] * len(list(Path(f"{name}-files").glob("*.svg"))) != []
        assert all(name in page.inner_text("body") for name in names.values())


def examples_in(text):
    """A block is run unless the comment before it says why not."""
    return [
        (kind, code)
        for skipped, kind, code in re.findall(r"(<!-- not run:.*?-->\n)?```(\w+)\n(.*?)```", text, re.S)
        if not skipped
    ]


def test_the_examples_of_the_readme_and_the_docs(program, root):
    run(sys.executable, root / "tests" / "installed" / "layouts_for_docs.py")
    path = f"{Path(program.path).parent}{os.pathsep}{os.environ['PATH']}"
    count = 0
    for page in [root / "README.md", *sorted((root / "docs").glob("*.md"))]:
        examples = examples_in(page.read_text("utf-8"))
        for language, runner in (("sh", ["bash", "-eo", "pipefail"]), ("python", [sys.executable])):
            code = [code for kind, code in examples if kind == language]
            run(*runner, "-c", "\n".join(code), env={**os.environ, "PATH": path})
            count += len(code)
    assert count > 10
