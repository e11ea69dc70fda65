"""Files written by NumPy, SciPy, h5py, hdf5storage, pandas and scikit-rf, against the values that went in."""

import resource
import zipfile
from pathlib import Path

import h5py
import hdf5storage
import numpy as np
import pandas as pd
import pytest
import scipy.io
import skrf
from numpy.testing import assert_allclose, assert_array_equal


def save_packed(path, X, y, group):
    with Path(path).open("wb") as file:
        np.savez_compressed(file, X=np.asfortranarray(X.astype(">f8")), y=y.astype("S"), group=group.astype(">u2"))


def save_hdf5(path, X, y, group):
    with h5py.File(path, "w") as file:
        file.create_dataset("radar/X", data=X, compression="gzip")
        file["radar/y"], file["radar/group"] = y.astype(object), group


def save_table(path, X, y, group, **options):
    pd.DataFrame(X).assign(label=y, group=group).to_csv(path, **options)


def save_mat73(path, X, y, group):
    arrays = {"X": X, "y": np.array([str(name) for name in y], object), "group": group}
    hdf5storage.savemat(path, arrays, format="7.3", store_python_metadata=False)


def save_structs(path, X, y, group):
    records = np.array(list(zip(X, y, group, strict=True)), [("hrrp", object), ("label", object), ("group", object)])
    scipy.io.savemat(path, {"data": records})


WRITERS = {
    "plain.npz": lambda path, X, y, group: np.savez(path, X=X, y=y, group=group),
    "packed.NPZ": save_packed,
    "v4.mat": lambda path, X, y, group: scipy.io.savemat(path, {"X": X, "y": y, "group": group * 1.0}, format="4"),
    "chars.mat": lambda path, X, y, group: scipy.io.savemat(path, {"X": X, "y": y, "group": group}),
    "columns.mat": lambda path, X, y, group: scipy.io.savemat(
        path, {"set": {"hrrp": X.T, "Labels": y.astype(object), "group": group}}, do_compression=True
    ),
    "structs.mat": save_structs,
    "v73.mat": save_mat73,
    "nested.h5": save_hdf5,
    "indexed.csv": save_table,
    "german.csv": lambda *given: save_table(
        *given, sep=";", decimal=",", index=False, encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "quoted.tsv": lambda *given: save_table(*given, sep="\t", index=False, quoting=1),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_trains_to_the_same_predictions(program, rows, aircraft, name):
    scores = []
    for path in ("plain.npz", name):
        WRITERS[path](path, *rows)
        program.run("train", path, "-o", "model.hrrp", "--score", "bdc", "--epochs", 15, "--reject-rate", 0.2)
        scores.append([(line["label"], line["score"]) for line in program.predict("model.hrrp", aircraft / "test.npz")])
    assert scores[0] == scores[1]
    for key, expected in zip(("X", "y", "group"), rows, strict=True):
        assert_array_equal(program.read(name)[key], expected)


@pytest.mark.parametrize("extension", ["npz", "mat", "h5", "csv", "tsv"])
def test_what_convert_writes_is_read_back_by_us_and_by_others(program, rows, extension):
    X, y, group = rows
    X = np.stack([X, 1j * X], 1).astype(np.complex64)
    y = np.char.add("=客 ", y)
    np.savez("in.npz", X=X, y=y, group=group, aspect=group / 4, cell_m=0.75)
    path = f"out.{extension}"
    program.run("convert", "in.npz", "-o", path)
    back = program.read(path)
    for key, expected in np.load("in.npz").items():
        assert_array_equal(back[key], expected)
    if extension == "mat":
        theirs = scipy.io.loadmat(path, squeeze_me=True)
        assert_array_equal(theirs["X"], X)
        assert list(theirs["y"]) == list(y)
    elif extension == "h5":
        with h5py.File(path) as theirs:
            assert_array_equal(theirs["X"], X)
            assert list(theirs["y"].asstr()) == list(y)
    elif extension == "csv":
        assert pd.read_csv(path).y[0] == "'" + y[0]


@pytest.mark.parametrize("version", ["4", "5", "7.3"])
def test_mat_keeps_its_order_and_complex_values(program, version):
    arrays = {"a": np.array([[1.0, 2, 3], [4, 5, 6]]), "z": np.array([[3 + 4j]])}
    (hdf5storage if version == "7.3" else scipy.io).savemat("in.mat", arrays, format=version)
    read = program.read("in.mat", "--as-is")
    assert read["a"].tolist() == [[1, 2, 3], [4, 5, 6]]
    assert abs(read["z"]) == 5
    assert "only a (2 x 3), z (1 x 1, complex)" in program.error("inspect", "in.mat")


@pytest.mark.parametrize("dtype", ["?", "i1", ">u2", "<i4", "u8", "f2", ">f4", "c8", ">c16"])
def test_npy_of_any_type(program, dtype):
    values = (np.arange(60).reshape(3, 20) % 7).astype(dtype)
    np.save("in.npy", np.asfortranarray(values))
    assert_array_equal(program.read("in.npy", "--as-is")["array"], values)


def test_matlab_strings_ask_for_cellstr(program, rows):
    hdf5storage.savemat("in.mat", {"X": rows[0], "y": np.ones((1, 6), "u4")}, format="7.3", store_python_metadata=False)
    with h5py.File("in.mat", "a") as file:  # As MATLAB marks an object.
        file["y"].attrs.update(MATLAB_class=np.bytes_("string"), MATLAB_object_decode=3)
    assert "cellstr" in program.error("train", "in.mat", "-o", "model.hrrp")
    assert_array_equal(program.read("in.mat")["X"], rows[0])


@pytest.mark.parametrize("form", ["ri", "ma", "db"])
def test_a_sweep_becomes_a_profile(program, form):
    frequency = skrf.Frequency(8, 9, 101, "GHz")
    s = np.full((101, 2, 2), 0.01, complex)
    s[:, 1, 0] = np.exp(-4j * np.pi * frequency.f * 6.0 / 299_792_458)
    skrf.Network(frequency=frequency, s=s).write_touchstone("echo", form=form)
    assert_allclose(program.read("echo.s2p", "--as-is")["S21"], skrf.Network("echo.s2p").s[:, 1, 0], rtol=1e-12)
    assert "--profiles" in program.error("inspect", "echo.s2p")
    data = program.read("echo.s2p", "--profiles", "S21")
    assert abs(data["X"][0]).argmax() * data["cell_m"] == pytest.approx(6.0, abs=0.08)


@pytest.mark.parametrize(
    "name", ["plain.npz", "packed.NPZ", "chars.mat", "columns.mat", "v4.mat", "v73.mat", "nested.h5"]
)
def test_a_file_cut_short_is_an_error(program, rows, name):
    WRITERS[name](name, *rows)
    Path(name).write_bytes(Path(name).read_bytes()[:20_000])
    assert name in program.error("convert", name, "-o", "out.npz")
    assert not Path("out.npz").exists()


@pytest.mark.parametrize("name", ["vast.npy", "vast.npz", "vast.h5", "vast.mat"])
def test_a_declared_terabyte_is_refused_in_little_memory(program, name):
    shape = (1_000_000_000, 256)
    with Path("vast.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": shape})
    with zipfile.ZipFile("vast.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("vast.npy", "X.npy")
    with h5py.File("vast.h5", "w") as file:
        file.create_dataset("X", shape, "f4", chunks=(64, 256))
    scipy.io.savemat("vast.mat", {"X": np.ones((3, 256), "f4")})
    Path("vast.mat").write_bytes(
        Path("vast.mat").read_bytes().replace(np.int32([3, 256]).tobytes(), np.int32(shape).tobytes())
    )
    text = program.error("inspect", name, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9)))
    assert name in text
    assert "not enough memory" not in text


def test_results_in_a_folder_are_not_read_as_data(program, aircraft, rows):
    X = rows[0][:24]
    Path("in").mkdir()
    np.save("in/a.npy", X)
    for name in ("labels.csv", "labels.npz", "labels.mat"):
        program.run("predict", aircraft / "model.hrrp", "in", "-o", f"in/{name}")
    assert_array_equal(program.read("in")["X"], X)


def test_what_is_not_needed_does_not_block_a_file(program, rows):
    X = rows[0][:24]
    np.savez("in.npz", X=X, shape_of=np.zeros(2, [("descr", "U8"), ("shape", "i4")]), note=b"30\xb0", log="x" * 999)
    with h5py.File("in.h5", "w") as file:
        file["echo"], file["notes"], file["gone"] = X, np.array([b"30\xb0"] * 24), h5py.SoftLink("/nowhere")
        file.create_dataset("log", (10**9, 256), "f4", chunks=(64, 256))
    pd.DataFrame(X).assign(note="30°").to_csv("in.csv", encoding="latin-1")
    for name in ("in.npz", "in.h5", "in.csv"):
        data = program.read(name)
        assert list(data) == ["X"]
        assert_array_equal(data["X"], X)


def test_profiles_that_cannot_be_read_are_not_replaced_by_others(program, rows):
    X = rows[0][:24]
    with h5py.File("in.h5", "w") as file:
        file.create_dataset("echo", data=X, compression="lzf")
        file["calibration"] = X[0]
    assert "lzf" in program.error("inspect", "in.h5")


def test_packed_values_are_unpacked_or_refused(program, rows):
    X = rows[0][:24]
    counts = np.round((X - 1) / 1e-3).astype(np.int32)
    with h5py.File("in.h5", "w") as file:
        file["X"] = counts
        file["X"].attrs.update(scale_factor=1e-3, add_offset=1.0)
    assert_allclose(program.read("in.h5")["X"], X, atol=6e-4)
    np.savez("in.npz", X=abs(counts), scale_factor=1e-3)
    assert "scale_factor" in program.error("inspect", "in.npz")


def test_nothing_that_overflows_is_written(program, rows):
    X = rows[0][:24]
    np.save("in.npy", X.astype(float) * 1e60)
    np.savetxt("in.csv", X.astype(float) * 1e60)
    np.save("counts.npy", X + 4000)
    for arguments in (["in.npy"], ["in.csv"], ["counts.npy", "--scale", "db"]):
        assert "too large for single precision" in program.error("convert", *arguments, "-o", "out.npz")


def test_a_mat_file_opens_whatever_the_class_names(program, rows):
    X = rows[0][:24]
    y = np.repeat(["\U0001f697 a", "é"], 12)
    np.savez("in.npz", X=X, y=y)
    program.run("convert", "in.npz", "-o", "out.mat")
    assert list(scipy.io.loadmat("out.mat", squeeze_me=True)["y"]) == list(y) == list(program.read("out.mat")["y"])
