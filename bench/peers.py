"""The published methods as a researcher would write them in Python, with each library at its best settings."""

from __future__ import annotations

import io
from functools import partial

import faiss
import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from sklearn.cluster import DBSCAN
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from timing import Work, race
from torch import nn

Array = NDArray[np.generic]
BATCH = 128  # The paper's.
HNSW_LINKS = 16  # Fewer than FAISS suggests, which makes it faster.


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


def training(X: Array, classes: int, examples: int, compiled: bool) -> Work:
    """Steps over that many profiles, which are already preprocessed. The first call holds any compilation."""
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

    def steps() -> None:
        for rows in torch.randint(len(X), (examples // BATCH, BATCH)):
            optimizer.zero_grad()
            loss(profiles[rows].contiguous(memory_format=torch.channels_last), labels[rows]).backward()
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimizer.step()

    return steps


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
        batches = (32, 128, 512, 2048)
        self.batch = batches[np.argmin(race(*(partial(self.features, sample, batch) for batch in batches)))]

    def features(self, profiles: Array, batch: int | None = None) -> Array:
        step = batch or self.batch
        parts = (profiles[start : start + step, None, None] for start in range(0, len(profiles), step))
        return np.concatenate([self.session.run(None, {"X": part})[0] for part in parts])


def flat_index(bank: Array) -> faiss.Index:
    index = faiss.IndexFlatL2(bank.shape[1])
    index.add(bank)
    return index


def graph_index(bank: Array) -> faiss.Index:
    index = faiss.IndexHNSWFlat(bank.shape[1], HNSW_LINKS)
    index.add(bank)
    return index


def boundary_scores(index: faiss.Index, bank: Array, features: Array) -> Array:
    squares, rows = index.search(features, 5)
    return np.tanh(np.abs(bank[rows].sum(1) - 5 * features).sum(1)) * np.tanh(np.sqrt(squares).sum(1))


def strong_cells(scenes: dict[str, Array]) -> tuple[Array, Array, Array]:
    """The scene, the range and cross-range, and the amplitude of every cell above the noise."""
    total, diff = scenes["sum"], scenes["diff"]
    amplitudes = np.abs(total)
    rows, cells = np.nonzero(amplitudes**2 > 20 * np.quantile(amplitudes, 0.25, axis=1, keepdims=True) ** 2 / 0.4)
    across = scenes["range_m"] * (diff[rows, cells] / total[rows, cells]).real / scenes["slope"]
    return rows, np.c_[cells * scenes["cell_m"], across], amplitudes[rows, cells]


def segment_features(segments: Array, ranges: Array, amplitudes: Array) -> Array:
    """Length, spread, the peak's distance from an end, and the ratio of the two highest cells, for each segment."""
    order = np.lexsort((amplitudes, segments))
    ranges, amplitudes = ranges[order], amplitudes[order]
    _, starts, counts = np.unique(segments[order], return_index=True, return_counts=True)
    peaks = starts + counts - 1
    first, last = np.minimum.reduceat(ranges, starts), np.maximum.reduceat(ranges, starts)
    mass, moment, square = (np.add.reduceat(amplitudes * ranges**power, starts) for power in range(3))
    return np.c_[
        last - first,
        square / mass - (moment / mass) ** 2,
        np.minimum(ranges[peaks] - first, last - ranges[peaks]),
        amplitudes[peaks] / amplitudes[np.maximum(peaks - 1, starts)],
    ]


def scene_labelling(train: dict[str, Array], test: dict[str, Array]) -> Work:
    """DBSCAN and an SVC, each called once for all the scenes."""
    rows, points, amplitudes = strong_cells(train)
    features, labels = segment_features(rows, points[:, 0], amplitudes), train["y"][np.unique(rows)]
    classifier = make_pipeline(StandardScaler(), SVC(C=10)).fit(features[::3], labels[::3])
    radius = np.diff(points[:, 0])[np.diff(rows) == 0].max()
    clustering = DBSCAN(radius, min_samples=np.unique(rows, return_counts=True)[1].min())

    def predict() -> Array:
        rows, points, amplitudes = strong_cells(test)
        segments = clustering.fit_predict(np.c_[points, 2 * radius * rows])  # A third axis keeps the scenes apart.
        kept = segments >= 0
        return classifier.predict(segment_features(segments[kept], points[kept, 0], amplitudes[kept]))

    return predict
