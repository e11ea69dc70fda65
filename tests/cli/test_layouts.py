"""The ways that people arrange their data."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal


def classes_of(rows):
    X, y, _ = rows
    return [(name, X[y == name]) for name in dict.fromkeys(y)]


def assert_same(data, X, y):
    assert_array_equal(data["X"], X)
    assert_array_equal(data["y"], y)


def test_a_variable_for_each_class(program, rows):
    scipy.io.savemat("in.mat", {name.replace("-", ""): X.T for name, X in classes_of(rows)})
    assert_same(program.read("in.mat"), rows[0], np.char.replace(rows[1], "-", ""))


def test_a_file_for_each_class(program, rows):
    Path("data").mkdir()
    for name, X in classes_of(rows):
        np.savetxt(f"data/{name}_hrrp.txt", X, header="saved by hand")
    assert_same(program.read("data"), *rows[:2])


def test_a_file_for_each_profile_in_natural_order_beside_other_files(program, rows):
    for name, X in classes_of(rows):
        Path("data", name).mkdir(parents=True)
        for number, profile in enumerate(X):
            np.savetxt(
                f"data/{name}/{number}.csv",
                np.c_[np.arange(96) * 0.75, profile],
                delimiter=",",
                header="range,amplitude",
                comments="",
            )
    Path("data/README.txt").write_text("Recorded in 2024.")
    Path("data/site.jpg").write_bytes(b"\xff\xd8")
    Path("data/An-26/99.csv").touch()
    assert_same(program.read("data"), *rows[:2])
    assert "skipped data/An-26/99.csv, which is empty" in program.run("inspect", "data").stderr


def test_a_file_for_each_recording_with_a_pattern(program, rows):
    X, y, group = rows
    for number in range(12):
        np.save(f"run{number}-of-{y[10 * number]}.npy", X[group == number])
    data = program.read(*sorted(Path().glob("*.npy")), "--label-pattern", r"of-(.*)\.npy", "--groups", "file")
    assert_same(data, X, y)
    assert len(set(data["group"])) == 12


@pytest.mark.parametrize("option", [False, True])
@pytest.mark.parametrize("place", ["first", "last", "one-hot:3"])
@pytest.mark.parametrize("numbered", [False, True])
def test_labels_and_row_numbers_never_pass_as_cells(program, rows, place, option, numbered):
    X, y, _ = rows
    codes = np.unique(y, return_inverse=True)[1]
    table = {"first": np.c_[codes, X], "last": np.c_[X, codes], "one-hot:3": np.c_[np.eye(3)[codes], X]}[place]
    np.savetxt("in.csv", np.c_[np.arange(1, 121), table] if numbered else table, delimiter=",")
    assert_same(program.read("in.csv", *(["--labels", place] if option else [])), X, codes)


def test_more_dimensions_and_channels(program, rows):
    X, y, _ = rows
    cube = np.stack([X, 2 * X], 1)
    scipy.io.savemat("cube.mat", {"echo": cube.transpose(2, 1, 0), "y": y})
    assert_same(program.read("cube.mat"), cube, y)
    np.savez("flat.npz", X=cube.reshape(120, -1), y=y)
    assert_same(program.read("flat.npz", "--channels", 2), cube, y)
    np.save("sweep.npy", X.reshape(6, 20, 96).transpose(2, 0, 1))
    assert "--axes" in program.error("inspect", "sweep.npy")
    assert_array_equal(program.read("sweep.npy", "--axes", "cells,rows,rows")["X"], X)


def test_a_square_matrix_follows_the_others(program, rows):
    scipy.io.savemat("a_1.mat", {"hrrp": rows[0][:24].T})
    scipy.io.savemat("b_1.mat", {"hrrp": rows[0][24:].T})
    assert_array_equal(program.read("a_1.mat", "b_1.mat")["X"], rows[0])


def test_what_is_ambiguous_names_the_candidates(program, rows):
    np.savez("two.npz", raw=rows[0], filtered=rows[0], y=rows[1])
    assert "raw (120 x 96), filtered (120 x 96). Choose with --profiles" in program.error("inspect", "two.npz")
    np.save("square.npy", rows[0][:96])
    assert "square, so its rows are taken as the profiles" in program.run("inspect", "square.npy").stdout


SPOILERS = {
    "title": lambda text: "Trial 3, 12 May\n\n" + text,
    "padded title": lambda text: "Trial 3" + "," * 96 + "\n" + text,
    "blank lines": lambda text: text.replace("\n", "\n\n") + "," * 96,
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "spaces": lambda text: text.replace(",", " , "),
    "semicolons": lambda text: "\ufeffsep=;\r\n" + text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "columns reversed": lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.split("\n")),
    "no-break space": lambda text: text.replace("Aé ", "Aé\u00a0", 1),
    "no header": lambda text: text.split("\n", 1)[1],
    "capitals": lambda text: text.replace("label,", "LABEL,").replace("cell", "Cell "),
}


def labelled_text(rows):
    lines = [",".join([f"Aé {name}", *map(str, profile)]) for profile, name in zip(*rows[:2], strict=True)]
    return "\n".join([",".join(["label", *(f"cell{i}" for i in range(96))]), *lines, ""])


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_a_table_as_people_save_it(program, rows, spoiler):
    Path("in.csv").write_bytes(SPOILERS[spoiler](labelled_text(rows)).encode())
    assert_same(program.read("in.csv"), rows[0], np.char.add("Aé ", rows[1]))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda line: line.replace(".", "x", 1), "line 71: field 2 is"),
        (lambda line: line.rsplit(",", 1)[0], "line 71: it has 96 fields, and the other lines have 97"),
        (lambda line: line + ",1", "line 71: it has more than the 97 fields"),
    ],
)
def test_a_bad_line_is_named(program, rows, spoil, message):
    lines = labelled_text(rows).split("\n")
    lines[70] = spoil(lines[70])
    Path("in.csv").write_text("\n".join(lines), "utf-8")
    assert message in program.error("convert", "in.csv", "-o", "out.npz")


def test_a_line_of_totals_is_no_profile(program, rows):
    Path("in.csv").write_text(labelled_text(rows) + ",".join(["Total", *map(str, rows[0].sum(0))]), "utf-8")
    assert "is no profile" in program.error("inspect", "in.csv")


def test_other_encodings_and_ambiguous_commas_are_named(program, rows):
    for encoding in ("latin-1", "utf-16"):
        Path("in.csv").write_text(labelled_text(rows), encoding)
        assert "UTF-8" in program.error("inspect", "in.csv")
    Path("in.csv").write_text("\n".join(f"{value:.3f}".replace(".", ",") for value in rows[0][0]))
    assert "decimal comma" in program.error("inspect", "in.csv")


def test_complex_text(program, rows):
    X = rows[0].astype(float) * (0.6 + 0.8j)
    Path("in.csv").write_text("\n".join(",".join(f"{z.real}+{z.imag}i" for z in row) for row in X))
    assert_allclose(program.read("in.csv")["X"], X, rtol=1e-6)


def test_inspect_says_what_looks_wrong(program, rows):
    def problems(X):
        np.savez("in.npz", X=X)
        return " ".join(program.json("inspect", "in.npz")["problems"])

    X = rows[0]
    samples = np.cos(np.outer(np.linspace(0.5, 1, 50), np.arange(200)))
    assert not problems(X)
    assert "--scale db" in problems(20 * np.log10(X) - 40)
    assert "--scale db" in problems(20 * np.log10(X) + 70)
    for signal in (samples, 2048 + 100 * samples):
        assert "--domain beat" in problems(signal)
        assert "--scale db" not in problems(signal)
    assert "clipped" in problems(np.minimum(X, np.quantile(X, 0.9)))
    smooth = np.linspace(300, 1100, 20)[:, None] * np.exp(-((np.arange(400) - 150) ** 2) / 4000)
    assert "clipped" not in problems(np.round(smooth)) + problems(10 ** (np.round(20 * np.log10(smooth)) / 20))
    assert "clipped" in problems(np.round(np.minimum(smooth, 280)))
    for raw in (2048 + 2000 * samples, np.exp(1j * np.outer(np.linspace(0.5, 1, 50), np.arange(200)))):
        assert "--domain beat" in problems(raw)
    leakage = 5 * np.exp(2j * np.pi * np.arange(200) / 200)
    assert "--domain beat" in problems(raw + leakage)
    assert "--domain beat" not in problems(smooth * (0.6 + 0.8j) + 300)
    assert "1 row repeated" in problems(np.r_[X, X[:1]])
    assert "1 row empty" in problems(np.r_[X, 0 * X[:1]])
    long = np.random.default_rng(0).rayleigh(0.1, (20, 10_001))
    long[:, :200] *= 30
    assert "--gate 0:2" in problems(long)


def test_classes_one_folder_further_up_are_asked_about(program, rows):
    for name, X in classes_of(rows):
        for day, part in enumerate(np.array_split(X, 2)):
            Path(f"data/{name}/day{day}").mkdir(parents=True)
            np.savez(f"data/{name}/day{day}/data.npz", X=part)
    assert "--labels folder:2" in program.error("train", "data", "-o", "model.hrrp")
    assert_same(program.read("data", "--labels", "folder:2"), *rows[:2])


def test_a_column_of_timestamps_is_neither_labels_nor_cells(program, rows):
    for name, X in classes_of(rows):
        Path(f"data/{name}").mkdir(parents=True)
        np.savetxt(f"data/{name}/log.csv", np.c_[1.7e9 + 0.1 * np.arange(len(X)), X], delimiter=",")
    assert_same(program.read("data"), *rows[:2])


@pytest.mark.parametrize("names", [("range_m", "x"), ("r", "pulse")])
def test_a_header_that_suggests_profiles_in_columns_is_asked_about(program, rows, names):
    X = rows[0][:20]
    header = ",".join([names[0], *(f"{names[1]}{i}" for i in range(20))])
    np.savetxt("in.csv", np.c_[500 + 0.75 * np.arange(96), X.T], delimiter=",", header=header, comments="")
    assert "--axes cells,rows" in program.error("convert", "in.csv", "-o", "out.npz")
    assert_array_equal(program.read("in.csv", "--axes", "cells,rows")["X"], X)
