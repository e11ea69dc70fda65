"""The published methods as a researcher would write them in Python, with each library at its best settings."""

from __future__ import annotations

import io
import itertools
import time
from collections.abc import Callable

import faiss
import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from sklearn.cluster import DBSCAN
from sklearn.svm import SVC
from torch import nn

Array = NDArray[np.generic]


def seconds(work: Callable[[], object], repeats: int = 3, enough: float = 2.0) -> float:
    """The best of a few runs, or of fewer once they have taken long enough."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < enough:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def use_threads(threads: int) -> None:
    torch.set_num_threads(threads)
    faiss.omp_set_num_threads(threads)


def preprocess(X: Array) -> Array:
    cells = X.shape[1]
    starts = np.rint(X @ np.arange(1, cells + 1, dtype=np.float32) / X.sum(1)).astype(int) - round(cells / 2)
    windows = np.lib.stride_tricks.sliding_window_view(np.concatenate([X, X], 1), cells, 1)
    aligned = windows[np.arange(len(X)), starts % cells]
    aligned /= np.sqrt(np.einsum("ij,ij->i", aligned, aligned))[:, None]
    return aligned


def network(cells: int) -> nn.Module:
    """In two dimensions, because only those have PyTorch's faster channels-last layout."""
    layers: list[nn.Module] = []
    for inputs, outputs, width in ((1, 8, 9), (8, 16, 7), (16, 32, 5)):
        convolution = nn.Conv2d(inputs, outputs, (1, width), padding=(0, width // 2))
        layers += [convolution, nn.BatchNorm2d(outputs), nn.AvgPool2d((1, 2)), nn.ReLU()]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(cells // 8 * 32, 128), nn.ReLU())


def training_rate(X: Array, classes: int, compiled: bool) -> float:
    """Profiles a second, after a warm-up that holds any compilation."""
    body, head = network(X.shape[1]).to(memory_format=torch.channels_last), nn.Linear(128, classes)
    radius = nn.Parameter(torch.ones(()))
    parameters = [*body.parameters(), *head.parameters(), radius]
    optimizer = torch.optim.SGD(parameters, 0.01, momentum=0.9, weight_decay=1e-4, fused=True)
    profiles, labels = torch.from_numpy(preprocess(X))[:, None, None], torch.randint(classes, (len(X),))

    def ring_loss(batch: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
        features = body(batch)
        lengths = features.norm(dim=1)
        ring = ((lengths - radius) / lengths.detach().mean().clamp(min=0.5)).square().mean()
        return nn.functional.cross_entropy(head(features), truth) + ring

    loss = torch.compile(ring_loss) if compiled else ring_loss

    def steps(count: int) -> None:
        for rows in torch.randint(len(X), (count, 128)):
            optimizer.zero_grad()
            loss(profiles[rows].contiguous(memory_format=torch.channels_last), labels[rows]).backward()
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimizer.step()

    steps(3)
    return 30 * 128 / seconds(lambda: steps(30))


class Runtime:
    """ONNX Runtime on the same layers. Their weights do not change its time."""

    def __init__(self, cells: int, threads: int) -> None:
        file, example = io.BytesIO(), torch.zeros(1, 1, 1, cells)
        torch.onnx.export(
            network(cells).eval(), example, file, input_names=["X"], dynamic_axes={"X": [0]}, dynamo=False
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(file.getvalue(), options)
        sample = np.ones((4096, cells), np.float32)
        self.batch = min((32, 128, 512, 2048), key=lambda batch: seconds(lambda: self.features(sample, batch), 2))

    def features(self, profiles: Array, batch: int | None = None) -> Array:
        step = batch or self.batch
        parts = (profiles[start : start + step, None, None] for start in range(0, len(profiles), step))
        return np.concatenate([self.session.run(None, {"X": part})[0] for part in parts])


def flat_index(bank: Array) -> faiss.Index:
    index = faiss.IndexFlatL2(bank.shape[1])
    index.add(bank)
    return index


def boundary_scores(index: faiss.Index, bank: Array, features: Array) -> Array:
    squares, rows = index.search(features, 5)
    return np.tanh(np.abs(bank[rows].sum(1) - 5 * features).sum(1)) * np.tanh(np.sqrt(squares).sum(1))


def strong_cells(scenes: dict[str, Array], row: int) -> tuple[Array, Array]:
    total, diff = scenes["sum"][row], scenes["diff"][row]
    amplitudes = np.abs(total)
    cells = np.flatnonzero(amplitudes**2 > 20 * np.quantile(amplitudes, 0.25) ** 2 / 0.4)
    across = scenes["range_m"] * (diff[cells] / total[cells]).real / scenes["slope"]
    return np.c_[cells * scenes["cell_m"], across], amplitudes[cells]


def segment_features(ranges: Array, amplitudes: Array) -> list[float]:
    centre, peak = np.average(ranges, weights=amplitudes), ranges[amplitudes.argmax()]
    largest = np.sort(amplitudes)[-2:]
    spread = np.average((ranges - centre) ** 2, weights=amplitudes)
    return [np.ptp(ranges), spread, min(peak - ranges[0], ranges[-1] - peak), largest[-1] / largest[0]]


def scene_seconds(train: dict[str, Array], test: dict[str, Array]) -> float:
    """DBSCAN and an SVC, for one scene."""
    singles = [strong_cells(train, row) for row in range(0, len(train["y"]), 3)]
    features = np.array([segment_features(points[:, 0], amplitudes) for points, amplitudes in singles])
    means, deviations = features.mean(0), features.std(0)
    classifier = SVC(C=10).fit((features - means) / deviations, train["y"][::3])
    gaps = itertools.chain.from_iterable(np.diff(points[:, 0]) for points, _ in singles)
    clustering = DBSCAN(max(gaps), min_samples=min(len(points) for points, _ in singles), algorithm="brute")

    def predict() -> None:
        for row in range(len(test["sum"])):
            points, amplitudes = strong_cells(test, row)
            labels = clustering.fit_predict(points)
            segments = [
                segment_features(points[labels == i, 0], amplitudes[labels == i]) for i in range(labels.max() + 1)
            ]
            if segments:
                classifier.predict((segments - means) / deviations)

    return seconds(predict) / len(test["sum"])
