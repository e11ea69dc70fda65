"""Times hrrp beside its peers, on simulated data of the open-set paper's size. Arguments name the parts to run."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import faiss
import h5py
import numpy as np
import pandas as pd
import peers
import scipy.io
from peers import Array, seconds
from sklearn.cluster import DBSCAN
from sklearn.covariance import EmpiricalCovariance
from sklearn.manifold import TSNE
from sklearn.metrics import roc_auc_score
from sklearn.svm import OneClassSVM

import hrrp

CORES = len(os.sched_getaffinity(0))
FORWARD_FLOP = 0.86e6
FOLDED_FLOP = 0.61e6  # With the pooling folded into the convolutions, as for prediction.


def span(time: float) -> str:
    scale, unit = (1e6, "µs") if time < 1e-3 else (1e3, "ms") if time < 1 else (1, "s")
    return f"{scale * time:.3g} {unit}"


def show(work: str, ours: float, peer: str = "", theirs: float | None = None) -> None:
    comparison = f"{peer} | {span(theirs)} | {theirs / ours:.1f}x" if theirs else f"{peer} | | "
    print(f"| {work} | {span(ours)} | {comparison} |", flush=True)


def command(*arguments: object) -> tuple[float, float]:
    """Its seconds and its peak memory in megabytes."""
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M", "hrrp", *map(str, arguments)], capture_output=True, text=True, check=True
    )
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1e3


def native(pattern: str) -> dict[str, dict[str, float]]:
    output = subprocess.check_output(["hrrp_bench", "--benchmark_format=json", f"--benchmark_filter={pattern}"])
    return {result["name"].split("/")[0]: result for result in json.loads(output)["benchmarks"]}


def prepare() -> None:
    command("simulate", "aircraft", "-o", ".", "--train-rows", 49317, "--test-rows", 61200)
    command("train", "train.npz", "-o", "boundary.hrrp", "--recipe", "boundary", "--epochs", 10)


def learned_features() -> tuple[Array, Array]:
    model = hrrp.load("boundary.hrrp")
    return model.embed(np.load("train.npz")["X"]), model.embed(np.load("test.npz")["X"])


def batches() -> None:
    train, X = hrrp.read("train.npz"), np.load("test.npz")["X"]
    rates = {
        name: peers.training_rate(train.X, 3, name == "torch.compile") for name in ("PyTorch eager", "torch.compile")
    }
    best = max(rates, key=rates.__getitem__)
    training = seconds(lambda: hrrp.Recognizer("boundary", epochs=10).fit(train.X, train.y))
    show("10 epochs of the published network", training, best, 10 * len(train.X) / rates[best])
    show(
        "all of the default's training",
        command("train", "train.npz", "-o", "auto.hrrp")[0],
        f"{best}, 15 epochs",
        15 * len(train.X) / rates[best],
    )

    model, runtime, profiles = hrrp.load("boundary.hrrp"), peers.Runtime(256, CORES), peers.preprocess(X)
    embedding = seconds(lambda: model.embed(X))
    show("features of 61,200 profiles", embedding, "ONNX Runtime", seconds(lambda: runtime.features(profiles)))

    bank, queries = learned_features()
    random = np.random.default_rng(0).standard_normal((2, len(queries), 128), np.float32)
    for name, rows, wanted in (("learned features", bank, queries), ("random data", random[0, : len(bank)], random[1])):
        ours = seconds(lambda rows=rows, wanted=wanted: hrrp.NeighborIndex(rows).search(wanted, 5))
        show(
            f"5 nearest of 49,317 for 61,200, {name}",
            ours,
            "FAISS flat",
            seconds(lambda rows=rows, wanted=wanted: peers.flat_index(rows).search(wanted, 5)),
        )

    graph, start = faiss.IndexHNSWFlat(128, 16), time.perf_counter()
    graph.add(bank)
    found, theirs = graph.search(queries, 5)[1], time.perf_counter() - start
    recall = (found[:, :, None] == hrrp.NeighborIndex(bank).search(queries, 5)[1][:, None]).any(2).mean()
    ours = seconds(lambda: hrrp.NeighborIndex(bank).search(queries, 5))
    show("the same on learned features", ours, f"FAISS HNSW, recall {recall:.3f}", theirs)

    def pipeline() -> None:
        features, rows = runtime.features(peers.preprocess(np.load("test.npz")["X"])), np.load("bank.npy")
        pd.DataFrame({"score": peers.boundary_scores(peers.flat_index(rows), rows, features)}).to_csv("theirs.csv")

    np.save("bank.npy", bank)
    theirs = seconds(pipeline)
    for recipe in ("boundary", "auto"):
        ours = seconds(lambda recipe=recipe: command("predict", f"{recipe}.hrrp", "test.npz", "-o", "ours.csv"))
        show(f"file to predictions, `{recipe}`", ours, "NumPy + ONNX Runtime + FAISS", theirs)
    show(
        "the same for `auto` from Python, with no file written",
        seconds(lambda: hrrp.load("auto.hrrp").predict(hrrp.read("test.npz").X)),
    )

    rate = CORES * native("matrix")["matrix rate"]["items_per_second"]
    shares = 3 * FORWARD_FLOP * 10 * len(train.X) / training / rate, FOLDED_FLOP * len(X) / embedding / rate
    print(f"\nOf a matrix rate of {rate / 1e9:.0f} GFLOP/s: training {shares[0]:.0%}, features {shares[1]:.0%}.\n")


def latency() -> None:
    if not Path("auto.hrrp").exists():
        command("train", "train.npz", "-o", "auto.hrrp")
    X, (bank, _), timed = np.load("test.npz")["X"], learned_features(), native("one")
    rows = [X[number * 7919 % len(X)][None] for number in range(20_000)]
    peers.use_threads(1)
    runtime, index = peers.Runtime(256, 1), peers.flat_index(bank)
    theirs = seconds(
        lambda: [peers.boundary_scores(index, bank, runtime.features(peers.preprocess(row))) for row in rows[:300]]
    )
    peers.use_threads(CORES)
    for recipe in ("boundary", "auto"):
        model, result = hrrp.load(f"{recipe}.hrrp"), timed[f"one {recipe}"]
        show(
            f"one profile, `{recipe}`, C++ (99%: {span(result['p99'])})",
            result["mean"],
            "ONNX Runtime + FAISS",
            theirs / 300,
        )
        show("the same from Python", seconds(lambda model=model: [model.predict(row) for row in rows]) / len(rows))
        show(f"loading the `{recipe}` model", seconds(lambda recipe=recipe: hrrp.load(f"{recipe}.hrrp")))
    show("starting the program", seconds(lambda: subprocess.run(["hrrp", "--version"], capture_output=True), 10))


def instruction_sets() -> None:
    for name, result in native(" on ").items():
        show(f"{name}, 61,200 profiles", 61200 / result["items_per_second"])


def reading() -> None:
    def with_h5py() -> None:
        with h5py.File("test.h5") as file:
            file["X"][()]

    X = np.load("test.npz")["X"]
    np.savez("only.npz", X=X)
    scipy.io.savemat("test.mat", {"X": X})
    with h5py.File("test.h5", "w") as file:
        file["X"] = X
    command("convert", "only.npz", "-o", "test.csv")
    readers: dict[str, tuple[str, Callable[[], object]]] = {
        "only.npz": ("numpy.load", lambda: np.load("only.npz")["X"]),
        "test.mat": (
            "scipy.io.loadmat, made row-major",
            lambda: np.ascontiguousarray(scipy.io.loadmat("test.mat")["X"]),
        ),
        "test.h5": ("h5py", with_h5py),
        "test.csv": ("pandas.read_csv", lambda: pd.read_csv("test.csv", dtype=np.float32)),
    }
    for path, (name, read) in readers.items():
        show(
            f"reading {Path(path).suffix}",
            seconds(lambda path=path: hrrp.read_variables(path), 7),
            name,
            seconds(read, 7),
        )
    show(
        "reading .mat",
        seconds(lambda: hrrp.read_variables("test.mat"), 7),
        "scipy.io.loadmat alone",
        seconds(lambda: scipy.io.loadmat("test.mat"), 7),
    )


def scenes() -> None:
    data = hrrp.simulate.vehicles()
    train, test = data["train"], data["overlap"]
    published, default = hrrp.MultiTargetRecognizer("pi-dbscan").fit(train), hrrp.MultiTargetRecognizer()
    show("training the default for scenes", seconds(lambda: default.fit(train)))
    theirs = peers.scene_seconds(train, test)
    for model in (published, default):
        ours = seconds(lambda model=model: model.set_params(threads=1).predict(test)) / len(test["sum"])
        show(f"one scene, `{model.recipe}`, one thread", ours, "scikit-learn DBSCAN + SVC", theirs)


def baselines() -> None:
    (bank, queries), y = learned_features(), np.load("train.npz")["y"]
    random = np.random.default_rng(0)

    def mahalanobis() -> None:
        means = {name: bank[y == name].mean(0) for name in set(y)}
        pooled = EmpiricalCovariance().fit(np.concatenate([bank[y == name] - mean for name, mean in means.items()]))
        [pooled.mahalanobis(queries - mean) for mean in means.values()]

    twins = {
        "ocsvm": lambda: OneClassSVM(nu=0.1).fit(bank[:: len(bank) // 5000]).decision_function(queries),
        "mahalanobis": mahalanobis,
    }
    for scorer, twin in twins.items():
        ours = seconds(lambda scorer=scorer: hrrp.ScoreDetector(scorer).fit(bank, y).unknown_score(queries))
        show(f"`{scorer}`, fitted and scored", ours, "scikit-learn", seconds(twin))
    scores, points = random.normal(size=500_000), random.normal(size=(20_000, 2))
    ours = seconds(lambda: hrrp.metrics.auroc(scores[::2], scores[1::2]))
    show("AUROC of 500,000", ours, "scikit-learn", seconds(lambda: roc_auc_score(np.arange(500_000) % 2, scores)))
    ours = seconds(lambda: hrrp.PIDBSCAN(0.05, 4).fit(points))
    show("DBSCAN of 20,000 points", ours, "scikit-learn", seconds(lambda: DBSCAN(0.05).fit(points)))
    theirs = seconds(lambda: TSNE(max_iter=750, n_jobs=-1).fit(queries[::34]))
    show("t-SNE of 1,800", native("tsne")["tsne"]["real_time"] / 1e9, "scikit-learn", theirs)
    show(
        "`evaluate --report`, `boundary`",
        command("evaluate", "boundary.hrrp", "test.npz", "--report", "report.html")[0],
    )


def sizes() -> None:
    def one(cells: int, rows: int, classes: int, threads: int) -> None:
        data = hrrp.simulate.aircraft(train_rows=rows, test_rows=30, cells=cells, bandwidth_hz=cells * 1.5e6)["train"]
        y = np.arange(rows) * classes // rows
        epochs = 20_000 // rows + 1
        model = hrrp.Recognizer("boundary", epochs=epochs, threads=threads)
        peers.use_threads(threads)
        runtime, where = (
            peers.Runtime(cells, threads),
            f"{rows:,} x {cells}, {classes} classes, {threads} thread{'s' * (threads > 1)}",
        )
        theirs = epochs * rows / peers.training_rate(data.X[:5000], classes, False)
        show(f"training, {where}", seconds(lambda: model.fit(data.X, y)), "PyTorch eager", theirs)
        X = data.X[:2000] * np.random.default_rng(0).uniform(0.8, 1.2, data.X[:2000].shape).astype(np.float32)
        bank = model.embed(data.X)
        index = peers.flat_index(bank)
        theirs = seconds(lambda: peers.boundary_scores(index, bank, runtime.features(peers.preprocess(X))))
        show(f"predicting {len(X):,} of those", seconds(lambda: model.predict(X)), "ONNX Runtime + FAISS", theirs)

    for case in (
        (64, 200, 2, 1),
        (100, 2000, 50, CORES),
        (256, 500_000, 3, CORES),
        (500, 5000, 10, 1),
        (1024, 20_000, 3, CORES),
    ):
        one(*case)


def memory() -> None:
    command("simulate", "aircraft", "-o", "large", "--train-rows", 493170, "--test-rows", 612000)
    for name, arguments in {
        "`predict`, 61,200 rows": ("predict", "boundary.hrrp", "test.npz", "-o", "ours.csv"),
        "`predict`, 612,000 rows": ("predict", "boundary.hrrp", "large/test.npz", "-o", "ours.csv"),
        "`train` by default, 493,170 rows (505 MB)": ("train", "large/train.npz", "-o", "large/model.hrrp"),
    }.items():
        taken, megabytes = command(*arguments)
        show(f"{name}, in {megabytes:,.0f} MB", taken)


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (batches, latency, instruction_sets, reading, scenes, baselines, sizes, memory)
    }
    if set(sys.argv[1:]) - set(parts):
        sys.exit(f"The parts are {', '.join(parts)}.")
    warnings.simplefilter("ignore")
    prepare()
    print("| work | hrrp | peer | its time | ratio |\n| --- | ---: | --- | ---: | ---: |")
    for name in sys.argv[1:] or parts:
        parts[name]()
