"""Runs the built program: HRRP names it, and by default it is the one under build/."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parent.parent


class Program:
    path = os.environ.get("HRRP", str(ROOT / "build" / "bin" / "hrrp"))

    def run(self, *arguments, status=0, **options):
        done = subprocess.run([self.path, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
        assert done.returncode == status, done.stderr
        return done

    def error(self, *arguments, status=1, **options):
        return self.run(*arguments, status=status, **options).stderr

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def predict(self, *arguments, **options):
        return list(csv.DictReader(io.StringIO(self.run("predict", *arguments, **options).stdout)))

    def read(self, *arguments):
        """The data set that the files give."""
        self.run("convert", *arguments, "-o", "converted.npz")
        with np.load("converted.npz") as arrays:
            result = dict(arrays)
        Path("converted.npz").unlink()
        return result


@pytest.fixture(scope="session")
def program():
    return Program()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def aircraft(program, tmp_path_factory):
    """A folder with small train.npz and test.npz, and a default model."""
    folder = tmp_path_factory.mktemp("aircraft")
    sizes = ["--train-rows", 900, "--test-rows", 612, "--cells", 96, "--bandwidth-hz", 200e6]
    program.run("simulate", "aircraft", "-o", folder, *sizes)
    program.run("train", folder / "train.npz", "-o", folder / "model.hrrp", "--epochs", 10)
    return folder


@pytest.fixture(scope="session")
def vehicles(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vehicles")
    program.run("simulate", "vehicles", "-o", folder, "--train-rows", 300, "--scenes", 20)
    program.run("train", folder / "train.npz", "-o", folder / "model.hrrp", "--epochs", 3)
    return folder


@pytest.fixture(scope="session")
def rows(aircraft):
    """X, y and group of three classes, with 30, 40 and 50 rows."""
    data = np.load(aircraft / "train.npz")
    chosen = np.concatenate(
        [np.flatnonzero(data["y"] == name)[: 30 + 10 * i] for i, name in enumerate(np.unique(data["y"]))]
    )
    return data["X"][chosen], data["y"][chosen], np.arange(120) // 10
