"""Nothing that a user has is lost, and what is written opens."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

SIMULATE = ("simulate", "aircraft", "-o", "data", "--train-rows", 30, "--test-rows", 30)


@pytest.fixture
def model(aircraft, rows):
    np.savez("in.npz", X=rows[0], y=rows[1])
    return aircraft / "model.hrrp"


def test_simulating_replaces_only_its_own_files(program):
    program.run(*SIMULATE)
    program.run(*SIMULATE, "--seed", 1)
    np.savez("data/test.npz", X=np.ones((3, 16)))
    before = {path: path.read_bytes() for path in Path("data").iterdir()}
    assert "--force" in program.error(*SIMULATE)
    assert {path: path.read_bytes() for path in Path("data").iterdir()} == before
    program.run(*SIMULATE, "--force")
    assert len(np.load("data/test.npz")["X"]) == 30


@pytest.mark.parametrize("name", ["out.npz", "out.mat", "out.h5", "out.csv"])
def test_a_command_replaces_its_own_output_and_no_other_commands(program, model, name):
    for gate in ("0:32", "0:64"):
        program.run("convert", "in.npz", "--gate", gate, "-o", name)
    converted = Path(name).read_bytes()
    assert "--force" in program.error("predict", model, "in.npz", "-o", name)
    assert Path(name).read_bytes() == converted
    program.run("predict", model, "in.npz", "-o", name, "--force")
    program.run("predict", model, "in.npz", "-o", name, "--dwell", 2)


def test_an_output_that_was_added_to_is_the_users(program, model):
    program.run("convert", "in.npz", "-o", "all.csv")
    with Path("all.csv").open("a") as file:
        file.write("more\n")
    assert "--force" in program.error("convert", "in.npz", "-o", "all.csv")


def test_raw_samples_are_spared_whatever_their_name(program, model, rows):
    rows[0].tofile("capture.bin")
    assert "--force" in program.error("train", "in.npz", "-o", "capture.bin")


def test_copies_of_results_and_empty_files_are_replaced(program, model):
    Path("empty.csv").touch()
    program.run("predict", model, "in.npz", "-o", "empty.csv")
    shutil.copy("empty.csv", "copy.csv")
    program.run("predict", model, "in.npz", "-o", "copy.csv")
    shutil.copy(model, "model.bin")
    program.run("train", "in.npz", "-o", "model.bin", "--recipe", "boundary", "--epochs", 15)


def test_an_input_is_not_replaced_even_by_force(program, model):
    assert "is an input" in program.error("predict", model, "in.npz", "-o", "in.npz", "--force")


def test_a_reports_side_files_spare_a_users_file(program, model):
    Path("page-files").mkdir()
    Path("page-files/scores.csv").write_text("1,2,3\n")
    assert "scores.csv exists" in program.error("evaluate", model, "in.npz", "--report", "page.html")
    assert Path("page-files/scores.csv").read_text() == "1,2,3\n"
    program.run("evaluate", model, "in.npz", "--report", "page.html", "--force")
    program.run("evaluate", model, "in.npz", "--report", "page.html")


def test_a_file_is_what_its_extension_says(program, model):
    for *command, name in [
        ("predict", model, "in.npz", "-o", "out.XLSX"),
        ("predict", model, "in.npz", "-o", "out.csv.gz"),
        ("train", "in.npz", "-o", "out.onnx"),
        ("calibrate", model, "in.npz", "-o", "out.npz"),
        ("evaluate", model, "in.npz", "--report", "out.pdf"),
    ]:
        assert "would not be" in program.error(*command, name)
        assert not Path(name).exists()


@pytest.mark.parametrize("name", ["out.csv", "out.npz", "out.mat", "out.h5"])
def test_permissions_and_links_are_kept(program, model, name):
    link = Path("link").with_suffix(Path(name).suffix)
    link.symlink_to(name)
    program.run("convert", "in.npz", "-o", link, umask=0o022)
    assert Path(name).stat().st_mode & 0o777 == 0o644
    Path(name).chmod(0o640)
    program.run("convert", "in.npz", "-o", link)
    assert Path(name).stat().st_mode & 0o777 == 0o640
    assert link.is_symlink()


@pytest.mark.parametrize("extension", [".csv", ".npz", ".mat", ".h5"])
def test_a_named_pipe_gets_the_whole_file(program, model, rows, extension):
    os.mkfifo(f"pipe{extension}")
    with (
        Path(f"got{extension}").open("wb") as got,
        subprocess.Popen(["timeout", "30", "cat", f"pipe{extension}"], stdout=got),
    ):
        program.run("convert", "in.npz", "-o", f"pipe{extension}", timeout=30)
    assert (program.read(f"got{extension}")["X"] == rows[0]).all()


def test_an_open_stream_is_written_in_place(program, model):
    table = program.run("predict", model, "in.npz").stdout
    Path("log.csv").write_text("earlier\n")
    with Path("log.csv").open("a") as log:
        subprocess.run([program.path, "predict", model, "in.npz", "-o", "/dev/stdout"], stdout=log, check=True)
        program.run("predict", model, "in.npz", "-o", f"/dev/fd/{log.fileno()}", pass_fds=[log.fileno()])
    assert Path("log.csv").read_text() == "earlier\n" + table + table
