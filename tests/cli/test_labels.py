"""Labels keep their spelling, and are never guessed in place of those that a file has."""

import struct
import zlib
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
from numpy.testing import assert_array_equal


@pytest.fixture
def X(rows):
    return rows[0][:24]


@pytest.mark.parametrize("names", [("1.1", "1.10"), ("007", "7"), ("16777216", "16777217"), ("EU", "NA")])
@pytest.mark.parametrize("header", [False, True])
def test_a_table_keeps_the_spelling_of_its_labels(program, X, names, header):
    y = np.repeat(names, 12)
    pd.DataFrame(X).assign(label=y).to_csv("in.csv", index=False, header=header, quoting=2 if "NA" in names else 0)
    program.run("convert", "in.csv", "--labels", "last", "-o", "again.csv")
    assert_array_equal(program.read("again.csv")["y"].astype(str), y)


@pytest.mark.parametrize("first", [np.int64(2**53), np.uint64(2**64 - 2)])
@pytest.mark.parametrize("name", ["in.npz", "in.h5", "in.mat"])
def test_large_whole_numbers_stay_apart(program, X, first, name):
    y = first + np.repeat([0, 1], 12).astype(first.dtype)
    np.savez("in.npz", X=X, y=y)
    scipy.io.savemat("in.mat", {"X": X, "y": y})
    with h5py.File("in.h5", "w") as file:
        file["X"], file["y"] = X, y
    assert_array_equal(program.read(name)["y"].astype(str), y.astype(str))


def test_digits_that_were_text_stay_text_and_dates_are_named(program, X):
    days = np.datetime64("2024-02-28") + np.arange(24) // 8
    np.savez("in.npz", X=X, y=np.repeat(["1", "2"], 12), group=days, at=days + np.timedelta64(61_500, "ms"))
    data = program.read("in.npz", "--where", "group=2024-02-29")
    assert (list(data["y"]), data["at"][0]) == (["1"] * 4 + ["2"] * 4, "2024-02-29T00:01:01.500")
    assert "no row has that group" in program.error("inspect", "in.npz", "--where", "group!=2024-02-30")


LABEL_FILES = {
    "list.txt": lambda path, y: Path(path).write_text("\n".join(y)),
    "header.csv": lambda path, y: pd.DataFrame({"type": y}).to_csv(path, index=False),
    "indexed.csv": lambda path, y: pd.Series(y).to_csv(path),
    "wide.csv": lambda path, y: pd.DataFrame({"day": 1, "Label": y}).to_csv(path, sep=";"),
    "line.csv": lambda path, y: Path(path).write_text(",".join(y)),
    "array.npy": np.save,
    "files.csv": lambda path, y: Path(path).write_text(
        f"file,kind\nin\\1.npy,{y[-1]}\n0,{y[0]}\n".replace("\n0", "\nin/0")
    ),
}


@pytest.mark.parametrize("name", LABEL_FILES)
def test_labels_in_a_file_of_their_own(program, X, name):
    y = np.repeat(["small car", "007"], 12)
    Path("in").mkdir()
    np.save("in/0.npy", X[:12])
    np.save("in/1.npy", X[12:])
    LABEL_FILES[name](f"in/{name}", y)
    assert_array_equal(program.read("in", "--labels", f"in/{name}")["y"], y)


def test_a_file_of_labels_must_fit(program, X):
    np.save("in.npy", X)
    np.savetxt("y.txt", np.arange(25) // 13)
    assert "25 labels, and the data has 24 rows" in program.error("inspect", "in.npy", "--labels", "y.txt")


def test_hdf5_enumerations_links_and_attributes(program, X):
    with h5py.File("other.h5", "w") as file:
        file["y"] = np.zeros(24)
    with h5py.File("in.h5", "w") as file:
        file.attrs.update(CLASS="GROUP", PYTABLES_FORMAT_VERSION="2.1")
        file["run/echo"], file["latest"] = X, h5py.SoftLink("/run/echo")
        file.create_dataset("meta/kind", data=np.repeat([7, 3], 12), dtype=h5py.enum_dtype({"bus": 3, "car": 7}, ">i2"))
        file["target"] = h5py.SoftLink("/meta/kind")
    assert list(program.read("in.h5")["y"]) == ["car"] * 12 + ["bus"] * 12
    with h5py.File("in.h5", "a") as file:
        file["y"] = h5py.ExternalLink("other.h5", "y")
    assert "link to another file" in program.error("train", "in.h5", "-o", "model.hrrp")


def test_the_labels_beside_the_chosen_profiles_are_taken(program, X):
    scipy.io.savemat("in.mat", {"train": {"X": X, "y": np.ones(24)}, "test": {"X": X, "y": np.full(24, 2)}})
    assert set(program.read("in.mat", "--profiles", "test.X")["y"]) == {2}
    assert set(program.read("in.mat", "--profiles", "train.X,test.X")["y"]) == {1, 2}


def test_groups_are_classes_only_when_asked(program, X):
    with h5py.File("in.h5", "w") as file:
        file["car/echo"], file["bus/echo"] = X, X
    assert "--labels variable" in program.error("inspect", "in.h5")
    assert set(program.read("in.h5", "--labels", "variable")["y"]) == {"car", "bus"}


def append_object(path, name, kind):
    """An object, and the store of its insides that matio cannot read, as the MAT format lays them out."""

    def element(code, data):
        return struct.pack("<II", code, len(data)) + data + bytes(-len(data) % 8)

    def packed(*parts):
        data = zlib.compress(element(14, b"".join(parts)))
        return struct.pack("<II", 15, len(data)) + data

    numbers = element(6, struct.pack("<II", 13, 0)) + element(5, struct.pack("<ii", 1, 1)) + element(1, b"")
    head = [element(6, struct.pack("<II", 17, 0)), element(1, name), element(1, b"MCOS"), element(1, kind)]
    data = Path(path).read_bytes() + packed(*head, element(14, numbers + element(6, bytes(4))))
    store = struct.pack("<II", 15, 8) + bytes(8)
    Path(path).write_bytes(data[:116] + struct.pack("<Q", len(data)) + data[124:] + store)


@pytest.mark.parametrize(
    ("name", "kind", "blocks"),
    [(b"y", b"string", True), (b"kind", b"categorical", True), (b"when", b"datetime", False)],
)
def test_a_matlab_object_blocks_only_if_it_may_be_the_labels(program, X, name, kind, blocks):
    for path in ("car.mat", "bus.mat"):
        scipy.io.savemat(path, {"X": X}, do_compression=True)
        append_object(path, name, kind)
    data = program.read("car.mat", "bus.mat")
    assert_array_equal(data["X"], np.r_[X, X])
    assert set(data.get("y", [])) == (set() if blocks else {"car", "bus"})
    if blocks:
        assert "cellstr" in program.error("train", "car.mat", "bus.mat", "-o", "model.hrrp")


def test_the_elements_of_a_cell_array_are_not_classes(program, X):
    cells = np.empty(2, object)
    cells[:] = [X, X]
    scipy.io.savemat("in.mat", {"result": cells})
    assert "--profiles" in program.error("inspect", "in.mat")


def test_names_of_files_do_not_win_over_labels_inside_them(program, X):
    for day in ("monday", "tuesday"):
        np.savez(day, X=X, kind=np.repeat(["car", "bus"], 12))
    assert "kind (24, text) or the files' names" in program.error("train", "monday.npz", "tuesday.npz", "-o", "m.hrrp")


def test_a_class_that_cannot_be_read_is_named(program, X):
    for path in ("in/car/1.npy", "in/car/2.bin", "in/bus/1.xlsx", "in/car/site.jpg"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with Path(path).open("wb") as file:
            np.save(file, X)
    said = program.run("inspect", "in").stderr
    assert ("folder in/bus" in said, "in/car/2.bin" in said, "site.jpg" in said) == (True, True, False)
