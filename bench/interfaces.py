"""The same work through Python, the command line and C++, on a small and on a large simulated set."""

from __future__ import annotations

import copy
import shutil
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from programs import command, native
from timing import Work, header, race, row, span

import hrrp

CELLS, CHIRPS = 300, 24  # No power of two.
NEW_ROWS = 50
FORGOTTEN = "An-26"
COMPARED = {"methods": "svm,trees", "folds": "3", "seeds": "1", "sweep": "snr=10"}


class Size(NamedTuple):
    profiles: int
    frames: int


SIZES = {"small": Size(700, 150), "large": Size(20_000, 3000)}


def write_sets(folder: Path, size: Size) -> None:
    radar = "--cells", CELLS, "--bandwidth-hz", 450e6
    command("simulate", "aircraft", "-o", folder, "--train-rows", size.profiles, "--test-rows", size.profiles, *radar)
    command("simulate", "fmcw", "-o", folder / "room", "--train-rows", size.frames, "--scenes", 1, "--chirps", CHIRPS)
    train, test = (hrrp.read(folder / f"{name}.npz") for name in ("train", "test"))
    known = np.isin(test.y, train.y)
    new = np.flatnonzero(test.y == test.y[~known][0])[:NEW_ROWS]
    for name, rows in (("known", known), ("new", new)):
        np.savez(folder / f"{name}.npz", X=test.X[rows], y=test.y[rows], group=test.group[rows])


def works_in(folder: Path) -> dict[str, tuple[Work, Work]]:
    """Each in Python and on the command line. A command reads the model that an earlier one wrote."""
    names = "train", "test", "known", "new", "room/train", "room/background"
    train, test, known, new, frames, empty = (folder / f"{name}.npz" for name in names)
    arrays = {path: dict(np.load(path)) for path in (train, test, known, new, frames, empty)}
    model, framed = hrrp.Recognizer(), hrrp.Recognizer(domain="beat", background=arrays[empty]["X"])
    saved, saved_framed, changed = (folder / f"{name}.hrrp" for name in ("model", "frames", "changed"))
    raw = "--axes", "rows,chirps,channels,cells", "--domain", "beat", "--background", empty

    def labelled(path: Path) -> list[np.typing.NDArray[np.generic]]:
        return [arrays[path][name] for name in ("X", "y", "group") if name in arrays[path]]

    def predict(*arguments: object) -> Work:
        return partial(command, "predict", *arguments, "-o", folder / "predictions.npz")

    def afresh(work: Work) -> Work:
        """A comparison would reuse its finished runs."""
        return lambda: (work(), shutil.rmtree("compared"))

    compared = [word for name, value in COMPARED.items() for word in (f"--{name}", value)]
    return {
        "train": (partial(model.fit, *labelled(train)), partial(command, "train", train, "-o", saved)),
        "update": (
            lambda: copy.copy(model).update(*labelled(new)),
            partial(command, "update", saved, new, "-o", changed),
        ),
        "forget": (
            lambda: copy.copy(model).forget(FORGOTTEN),
            partial(command, "update", saved, "--forget", FORGOTTEN, "-o", changed),
        ),
        "calibrate": (
            lambda: copy.copy(model).calibrate(*labelled(known)),
            partial(command, "calibrate", saved, known, "-o", changed),
        ),
        "probabilities": (partial(model.predict_proba, arrays[test]["X"]), predict(saved, test, "--probabilities")),
        "explain": (partial(model.explain, arrays[test]["X"]), predict(saved, test, "--explain")),
        "train on frames": (
            partial(framed.fit, *labelled(frames)),
            partial(command, "train", frames, *raw, "-o", saved_framed),
        ),
        "predict frames": (partial(framed.predict, arrays[frames]["X"]), predict(saved_framed, frames)),
        "compare": (
            afresh(lambda: hrrp.compare(known, output="compared", **COMPARED)),
            afresh(partial(command, "compare", known, *compared, "-o", "compared")),
        ),
    }


def interfaces() -> None:
    for name, size in SIZES.items():
        print(f"\n{size.profiles:,} profiles of {CELLS} cells, and {size.frames:,} frames of {CHIRPS} chirps:")
        header("work", "Python", "command line", "C++")
        write_sets(Path(name), size)
        times = {work: race(*ways) for work, ways in works_in(Path(name)).items()}
        in_cpp = native(f"^{name} ")
        for work, seconds in times.items():
            result = in_cpp.get(f"{name} {work}")
            row(work, *map(span, seconds), span(result["real_time"] / 1e9) if result else "")
