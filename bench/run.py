"""Times hrrp beside its peers on simulated data, and prints Markdown. Arguments name the parts to run."""

from __future__ import annotations

import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import faiss
import h5py
import numpy as np
import peers
import pyarrow.csv
import scipy.io
from interfaces import interfaces
from peers import Array
from programs import command, native
from sklearn.cluster import DBSCAN
from sklearn.covariance import EmpiricalCovariance
from sklearn.manifold import TSNE
from sklearn.metrics import roc_auc_score
from sklearn.svm import OneClassSVM
from small_sets import one_by_one, small
from timing import CORES, Work, header, once, race, show, span, versus

import hrrp

TRAIN_ROWS, TEST_ROWS, CELLS = 49_317, 61_200, 256  # The open-set paper's.
EPOCHS = 10
RECIPES = ("boundary", "auto")
FORWARD_FLOP = 0.86e6  # Of direct convolutions. Winograd's algorithm does fewer.
FOLDED_FLOP = 0.61e6  # With the pooling folded into the convolutions, as for prediction.
RANDOM_QUERY_STEP = 8  # Random data lets neither side skip a row, so a share of the queries shows the rate.
SINGLE_ROWS = 500


@cache
def prepare() -> None:
    command("simulate", "aircraft", "-o", ".", "--train-rows", TRAIN_ROWS, "--test-rows", TEST_ROWS)
    command("train", "train.npz", "-o", "boundary.hrrp", "--recipe", "boundary", "--epochs", EPOCHS)


@cache
def train_default() -> float:
    """Its seconds."""
    return once(partial(command, "train", "train.npz", "-o", "auto.hrrp"))


@cache
def learned_features() -> tuple[Array, Array]:
    model = hrrp.load("boundary.hrrp")
    return model.embed(np.load("train.npz")["X"]), model.embed(np.load("test.npz")["X"])


def network_training() -> float:
    """Shows its row, and returns our seconds."""
    train = hrrp.read("train.npz")
    epochs = {
        name: peers.training(train.X, 3, TRAIN_ROWS, compiled)
        for name, compiled in (("PyTorch eager", False), ("torch.compile", True))
    }
    ours, *theirs = race(lambda: hrrp.Recognizer("boundary", epochs=EPOCHS).fit(train.X, train.y), *epochs.values())
    for name, epoch in zip(epochs, theirs, strict=True):
        show(f"{EPOCHS} epochs of the published network", ours, name, EPOCHS * epoch)
    return ours


def searches() -> float:
    """Shows their rows, and returns the recall of HNSW."""
    bank, queries = learned_features()

    def search(index: Callable[[Array], faiss.Index], rows: Array, wanted: Array) -> Array:
        return index(rows).search(wanted, 5)[1]

    exact, flat, graph = (partial(search, index) for index in (hrrp.NeighborIndex, peers.flat_index, peers.graph_index))
    recall = (graph(bank, queries)[:, :, None] == exact(bank, queries)[:, None]).any(2).mean()
    versus(
        f"5 nearest of {len(bank):,} for {len(queries):,}, learned features",
        partial(exact, bank, queries),
        {"FAISS flat": partial(flat, bank, queries), f"FAISS HNSW, recall {recall:.3f}": partial(graph, bank, queries)},
    )
    random = np.random.default_rng(0)
    rows, wanted = (random.standard_normal(like.shape, np.float32) for like in (bank, queries[::RANDOM_QUERY_STEP]))
    versus(
        f"5 nearest of {len(rows):,} for {len(wanted):,}, random data",
        partial(exact, rows, wanted),
        {"FAISS flat": partial(flat, rows, wanted)},
    )
    return float(recall)


def file_to_predictions(runtime: peers.Runtime, recall: float) -> None:
    def pipeline(path: str) -> None:
        features, index = runtime.features(peers.preprocess(np.load("test.npz")["X"])), faiss.read_index(path)
        scores = peers.boundary_scores(index, index.reconstruct_n(), features)
        pyarrow.csv.write_csv(pyarrow.table({"score": scores}), "theirs.csv")

    bank, _ = learned_features()
    faiss.write_index(peers.flat_index(bank), "flat.faiss")
    faiss.write_index(peers.graph_index(bank), "graph.faiss")
    *ours, flat, graph = race(
        *(partial(command, "predict", f"{recipe}.hrrp", "test.npz", "-o", "ours.csv") for recipe in RECIPES),
        partial(pipeline, "flat.faiss"),
        partial(pipeline, "graph.faiss"),
    )
    for recipe, own in zip(RECIPES, ours, strict=True):
        show(f"file to predictions, `{recipe}`", own, "NumPy + ONNX Runtime + FAISS flat", flat)
        show(f"file to predictions, `{recipe}`", own, f"the same with HNSW, recall {recall:.3f}", graph)


def matrix_rate() -> float:
    """That of the faster BLAS. Our NumPy has MKL, which is slow on AMD's processors, and that of PyPI has OpenBLAS."""
    script = Path(__file__).with_name("matrix_rate.py")
    pythons = sys.executable, os.environ["OPENBLAS_PYTHON"]
    return max(float(subprocess.check_output([python, script])) for python in pythons)


def batches() -> None:
    training = network_training()
    show("the default's training, one run", train_default())
    X = np.load("test.npz")["X"]
    model, runtime, profiles = hrrp.load("boundary.hrrp"), peers.Runtime(CELLS, CORES), peers.preprocess(X)
    embedding = versus(
        f"features of {len(X):,} profiles", lambda: model.embed(X), {"ONNX Runtime": lambda: runtime.features(profiles)}
    )
    file_to_predictions(runtime, searches())
    rate = matrix_rate()
    shares = 3 * FORWARD_FLOP * EPOCHS * TRAIN_ROWS / training / rate, FOLDED_FLOP * len(X) / embedding / rate
    print(
        f"\nThe faster of MKL and OpenBLAS multiplies large matrices at {rate / 1e9:.0f} GFLOP/s. Counted as direct "
        f"convolutions, our training runs at {shares[0]:.0%} of that rate, and our features at {shares[1]:.0%}."
    )


def latency() -> None:
    train_default()
    (bank, _), timed = learned_features(), native("one")
    X = np.random.default_rng(0).permutation(np.load("test.npz")["X"])[:SINGLE_ROWS]
    indexes = {"flat": peers.flat_index(bank), "HNSW": peers.graph_index(bank)}
    peers.use_threads(1)
    runtime = peers.Runtime(CELLS, 1)

    def pipeline(index: faiss.Index, row: Array) -> Array:
        return peers.boundary_scores(index, bank, runtime.features(peers.preprocess(row)))

    theirs: dict[str, Work] = {
        f"ONNX Runtime + FAISS {name}": partial(one_by_one, partial(pipeline, index), X)
        for name, index in indexes.items()
    }
    for recipe in RECIPES:
        model, result = hrrp.load(f"{recipe}.hrrp"), timed[f"one {recipe}"]
        versus(f"one profile, `{recipe}`, Python", partial(one_by_one, model.predict, X), theirs, len(X))
        show(f"one profile, `{recipe}`, C++ (99% within {span(result['p99'])})", result["mean"])
        megabytes = Path(f"{recipe}.hrrp").stat().st_size / 1e6
        versus(f"loading the `{recipe}` model of {megabytes:.0f} MB", partial(hrrp.load, f"{recipe}.hrrp"), {})
    peers.use_threads(CORES)
    versus("starting the program", lambda: subprocess.check_output(["hrrp", "--version"]), {})


def instruction_sets() -> None:
    for name, result in native("^(training|features|search) on ").items():
        show(f"{name}, {TEST_ROWS:,} profiles", TEST_ROWS / result["items_per_second"])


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
    columns = dict.fromkeys(pyarrow.csv.read_csv("test.csv").column_names, pyarrow.float32())
    as_floats = pyarrow.csv.ConvertOptions(column_types=columns)
    readers: dict[str, dict[str, Work]] = {
        "only.npz": {"numpy.load": lambda: np.load("only.npz")["X"]},
        "test.mat": {
            "scipy.io.loadmat": lambda: scipy.io.loadmat("test.mat"),
            "the same, made row-major as ours is": lambda: np.ascontiguousarray(scipy.io.loadmat("test.mat")["X"]),
        },
        "test.h5": {"h5py": with_h5py},
        "test.csv": {"pyarrow, threaded": lambda: pyarrow.csv.read_csv("test.csv", convert_options=as_floats)},
    }
    for path, theirs in readers.items():
        versus(f"reading {Path(path).suffix}", partial(hrrp.read_variables, path), theirs)


def scenes() -> None:
    data = hrrp.simulate.vehicles()
    train, test = data["train"], data["overlap"]
    published, default = hrrp.MultiTargetRecognizer("pi-dbscan").fit(train), hrrp.MultiTargetRecognizer()
    show("training the default for scenes, one run", once(lambda: default.fit(train)))
    theirs = {"scikit-learn DBSCAN + SVC": peers.scene_labelling(train, test)}
    for model in (published, default):
        work = f"{len(test['sum']):,} scenes in a batch, `{model.recipe}`, one thread"
        versus(work, partial(model.set_params(threads=1).predict, test), theirs)


def baselines() -> None:
    (bank, queries), y = learned_features(), np.load("train.npz")["y"]
    random = np.random.default_rng(0)

    def scored(scorer: str) -> Array:
        return hrrp.ScoreDetector(scorer).fit(bank, y).unknown_score(queries)

    def mahalanobis() -> None:
        means = {name: bank[y == name].mean(0) for name in set(y)}
        pooled = EmpiricalCovariance().fit(np.concatenate([bank[y == name] - mean for name, mean in means.items()]))
        for mean in means.values():
            pooled.mahalanobis(queries - mean)

    scores, points = random.normal(size=500_000), random.normal(size=(20_000, 2))
    truth, sample = np.arange(len(scores)) % 2, bank[:: max(1, len(bank) // 5000)]
    pairs: dict[str, tuple[Work, Work]] = {
        "`ocsvm`, fitted and scored": (
            partial(scored, "ocsvm"),
            lambda: OneClassSVM(nu=0.1).fit(sample).decision_function(queries),
        ),
        "`mahalanobis`, fitted and scored": (partial(scored, "mahalanobis"), mahalanobis),
        "AUROC of 500,000": (
            lambda: hrrp.metrics.auroc(scores[::2], scores[1::2]),
            lambda: roc_auc_score(truth, scores),
        ),
        "DBSCAN of 20,000 points": (
            lambda: hrrp.PIDBSCAN(0.05, 4).fit(points),
            lambda: DBSCAN(0.05, n_jobs=CORES).fit(points),
        ),
    }
    for work, (ours, theirs) in pairs.items():
        versus(work, ours, {"scikit-learn": theirs})
    # Ours is the one cold run of native.cc, which does not favour us.
    (mapping,) = race(lambda: TSNE(max_iter=750, n_jobs=CORES).fit(queries[:: max(1, TEST_ROWS // 1800)]))
    show("t-SNE of 1,800", native("tsne")["tsne"]["real_time"] / 1e9, "scikit-learn", mapping)
    report = partial(command, "evaluate", "boundary.hrrp", "test.npz", "--report", "report.html")
    versus("`evaluate --report`, `boundary`", report, {})


def at_size(cells: int, rows: int, classes: int, threads: int) -> None:
    data = hrrp.simulate.aircraft(train_rows=rows, test_rows=30, cells=cells, bandwidth_hz=cells * 1.5e6)["train"]
    y, epochs = np.arange(rows) * classes // rows, 20_000 // rows + 1
    model = hrrp.Recognizer("boundary", epochs=epochs, threads=threads)
    peers.use_threads(threads)
    versus(
        f"training, {rows:,} x {cells}, {classes} classes, {threads} thread{'s' * (threads > 1)}",
        lambda: model.fit(data.X, y),
        {"PyTorch eager": peers.training(data.X, classes, epochs * rows, False)},
    )
    X = data.X[:2000] * np.random.default_rng(0).uniform(0.8, 1.2, data.X[:2000].shape).astype(np.float32)
    bank, runtime = model.embed(data.X), peers.Runtime(cells, threads)
    index = peers.flat_index(bank)

    def pipeline() -> Array:
        return peers.boundary_scores(index, bank, runtime.features(peers.preprocess(X)))

    versus(f"predicting {len(X):,} of those", lambda: model.predict(X), {"ONNX Runtime + FAISS flat": pipeline})
    peers.use_threads(CORES)


def sizes() -> None:
    at_size(64, 200, 2, 1)
    at_size(100, 2000, 50, CORES)
    at_size(256, 500_000, 3, CORES)
    at_size(500, 5000, 10, 1)
    at_size(1024, 20_000, 3, CORES)


def memory() -> None:
    command("simulate", "aircraft", "-o", "large", "--train-rows", 10 * TRAIN_ROWS, "--test-rows", 10 * TEST_ROWS)
    for name, arguments in {
        f"`predict`, {TEST_ROWS:,} rows": ("predict", "boundary.hrrp", "test.npz", "-o", "ours.csv"),
        f"`predict`, {10 * TEST_ROWS:,} rows": ("predict", "boundary.hrrp", "large/test.npz", "-o", "ours.csv"),
        f"`train` by default, {10 * TRAIN_ROWS:,} rows": ("train", "large/train.npz", "-o", "large/model.hrrp"),
    }.items():
        start = time.perf_counter()
        megabytes = command(*arguments)
        show(f"{name}, in {megabytes:,.0f} MB", time.perf_counter() - start)


def main(names: list[str]) -> None:
    parts = {
        part.__name__: part
        for part in (small, batches, latency, interfaces, instruction_sets, reading, scenes, baselines, sizes, memory)
    }
    if set(names) - set(parts):
        sys.exit(f"The parts are {', '.join(parts)}.")
    warnings.simplefilter("ignore")
    for name in names or parts:
        print(f"\n## {name}", flush=True)
        if parts[name] not in (small, interfaces, scenes, sizes):
            prepare()
        if parts[name] not in (small, interfaces):
            header("work", "hrrp", "peer", "its time", "ratio")
        parts[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
