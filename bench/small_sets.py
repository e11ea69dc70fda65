"""The default beside MiniRocket and extra trees, on simulated sets of the sizes that measured ones have."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from aeon.transformations.collection.convolution_based import MiniRocket
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from timing import CORES, header, race, ratio, row, span

import hrrp

Array = NDArray[Any]
TEST_ROWS = 500
SINGLE_ROWS = 20
NEAR_CLASSES = 8
NEAR_RECORDINGS = 5  # Of each class, in training and again in the test.


class Rows(NamedTuple):
    X: Array
    y: Array
    group: Array


def far(rows: int, cells: int) -> tuple[Rows, Rows]:
    """Aircraft of the known types. The bandwidth grows with the cells, so that the gate stays 100 m long."""
    data = hrrp.simulate.aircraft(train_rows=rows, test_rows=4 * TEST_ROWS, cells=cells, bandwidth_hz=cells * 1.5e6)
    train, test = data["train"], data["test"]
    known = np.flatnonzero(np.isin(test.y, train.y))
    kept = np.random.default_rng(0).permutation(known)[:TEST_ROWS]
    return Rows(train.X, train.y, train.group), Rows(test.X[kept], test.y[kept], test.group[kept])


def near(rows: int, cells: int, channels: int) -> tuple[Rows, Rows]:
    """Complex echoes of objects on a sensor, at a steady level, with a leak and noise.

    The classes are variants of one object of four reflectors. Each recording places the object anew, which changes its
    reflectors a little. Ranges are shares of the gate, so more cells only oversample the same echo.
    """
    random = np.random.default_rng(0)

    def normal(*shape: int) -> Array:
        return random.normal(size=shape) + 1j * random.normal(size=shape)

    def pulses(ranges: Array) -> Array:
        return np.asarray(np.exp(-np.square((np.linspace(0, 1, cells) - ranges[..., None]) / 0.04)))

    ranges = random.uniform(0.2, 0.8, 4) + 0.01 * random.normal(size=(NEAR_CLASSES, 4))
    strengths = normal(channels, 4) + 0.3 * normal(NEAR_CLASSES, channels, 4)
    leak = 3 * normal(channels, 1) * pulses(np.array(0.05))

    def record(count: int) -> Rows:
        classes = np.repeat(np.arange(NEAR_CLASSES), NEAR_RECORDINGS)
        placed = strengths[classes] + 0.25 * normal(len(classes), channels, 4)
        echoes = placed @ pulses(ranges[classes] + 0.01 * random.normal(size=(len(classes), 1)))
        group = np.arange(count) * len(classes) // count
        X = leak + echoes[group] * (1 + 0.02 * normal(count, 1, 1)) + 0.05 * normal(count, channels, cells)
        return Rows(X.astype(np.complex64), np.char.add("object ", classes[group].astype(str)), group)

    return record(rows), record(TEST_ROWS)


SETS: dict[str, Callable[[], tuple[Rows, Rows]]] = {
    **{
        f"far, {rows:,} x 1 x {cells:,}": partial(far, rows, cells)
        for rows, cells in ((200, 128), (500, 1024), (3000, 256))
    },
    **{
        f"near, {rows:,} x {channels} x {cells:,}": partial(near, rows, cells, channels)
        for rows, channels, cells in ((200, 8, 32), (500, 1, 1024), (1000, 4, 128), (3000, 8, 32))
    },
}


class Default:
    def fit(self, train: Rows) -> None:
        self.model = hrrp.Recognizer(progress=False).fit(train.X, train.y, train.group)

    def predict(self, X: Array) -> Array:
        """The peers reject nothing, so the answer is the nearest class. The time still includes the rejection."""
        return self.model.decide(X).nearest

    def use_one_thread(self) -> None:
        self.model.set_params(threads=1)

    def size(self) -> int:
        self.model.save("small.hrrp")
        return Path("small.hrrp").stat().st_size


class Rocket:
    def fit(self, train: Rows) -> None:
        steps = MiniRocket(n_jobs=CORES, random_state=0), StandardScaler(), RidgeClassifierCV(np.logspace(-3, 3, 10))
        self.scale = np.abs(train.X).mean()
        self.model = make_pipeline(*steps).fit(self.values(train.X), train.y)

    def values(self, X: Array) -> Array:
        return np.asarray(np.abs(X) / self.scale).reshape(len(X), -1, X.shape[-1])

    def predict(self, X: Array) -> Array:
        return np.asarray(self.model.predict(self.values(X)))

    def use_one_thread(self) -> None:
        self.model.set_params(minirocket__n_jobs=1)

    def size(self) -> int:
        return len(pickle.dumps(self.model))


class Trees:
    def fit(self, train: Rows) -> None:
        self.model = ExtraTreesClassifier(n_jobs=CORES, random_state=0).fit(self.values(train.X), train.y)

    def values(self, X: Array) -> Array:
        flat = X.reshape(len(X), -1)
        return np.hstack([np.abs(flat), flat.real, flat.imag]) if np.iscomplexobj(flat) else flat

    def predict(self, X: Array) -> Array:
        return np.asarray(self.model.predict(self.values(X)))

    def use_one_thread(self) -> None:
        self.model.set_params(n_jobs=1)

    def size(self) -> int:
        return len(pickle.dumps(self.model))


def one_by_one(predict: Callable[[Array], object], X: Array) -> None:
    for number in range(len(X)):
        predict(X[number : number + 1])


def measure(train: Rows, test: Rows) -> dict[str, list[str]]:
    """A row of each table."""
    methods = Default(), Rocket(), Trees()
    training = race(*(partial(method.fit, train) for method in methods))
    batch = race(*(partial(method.predict, test.X) for method in methods))
    accuracies = [f"{np.mean(method.predict(test.X) == test.y):.1%}" for method in methods]
    for method in methods:
        method.use_one_thread()
    singles = race(*(partial(one_by_one, method.predict, test.X[:SINGLE_ROWS]) for method in methods))
    single = [seconds / SINGLE_ROWS for seconds in singles]
    return {
        "training": [*map(span, training), ratio(training[0], training[1])],
        "batch": [*map(span, batch), ratio(batch[0], min(batch[1:]))],
        "single": [*map(span, single), ratio(single[0], min(single[1:]))],
        "models": [f"{right}, {method.size() / 1e6:.1f} MB" for right, method in zip(accuracies, methods, strict=True)],
    }


def small() -> None:
    results = {name: measure(*make()) for name, make in SETS.items()}
    for table, title, ratios in (
        ("training", "Training", ["ratio to MiniRocket"]),
        ("batch", f"Predicting {TEST_ROWS} profiles in a batch", ["ratio to the faster"]),
        ("single", "Predicting one profile, on one thread", ["ratio to the faster"]),
        ("models", "Accuracy on new recordings, and the size of the saved model", []),
    ):
        print(f"\n{title}:")
        header("data", "hrrp", "MiniRocket", "extra trees", *ratios)
        for name, result in results.items():
            row(name, *result[table])
