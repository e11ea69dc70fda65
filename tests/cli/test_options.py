"""The command line and the config file."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

CONFIG = 'axes = "cells,rows"\ncell_m = 0.5\n[convert]\ngate = "8:40"\nknown = ["An-26"]\nwhere = "view=0,1"\n'


@pytest.mark.parametrize(
    "text",
    [
        CONFIG,
        "\ufeff" + CONFIG.replace("\n", "\r\n"),
        CONFIG.replace("cell_m", "Cell-M").replace("convert", " CONVERT ").replace('"', "'").rstrip(),
        CONFIG.replace('"cells,rows"', '[\n  "cells",  # first\n  "rows",\n]').replace('"8:40"', "[8, 40]"),
        CONFIG.replace('["An-26"]', '"An\\u002d26"').replace("0.5", "5e-1").replace('"view=0,1"', '["view=0,1"]'),
        'gate = "0:16"\ndwell = 4\n' + CONFIG + '[train]\ngate = "0:20"\n[simulate.aircraft]\ncells = 64\n',
        'axes = "cells,rows"\nconvert = { gate = "8:40", known = "An-26", where = "view=0,1", cell_m = 0.5 }',
    ],
)
def test_a_config_file_means_the_same_however_it_is_written(program, rows, text):
    np.savez("in.npz", X=rows[0].T, y=rows[1], view=rows[2])
    Path("run.toml").write_bytes(text.encode())
    data = program.read("in.npz", "--config", "run.toml")
    assert_array_equal(data["X"], rows[0][:20, 8:40])
    assert data["cell_m"] == 0.5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[trian]\nepochs = 3", "line 1 has the section [trian]"),
        ("[simulate.plane]", "[simulate.plane]"),
        ("\nepoch = 3", "line 2 sets epoch"),
        ("[train]\ndwell = 3", "no option of train"),
        ("[convert]\ndata = 'other.npz'", "sets data"),
        ("scale = db", "in quotes"),
        ("cell_m = 1\ncell-m = 2", "a second time"),
        ("channels = -2", "not a whole number"),
        ("as_is = 'perhaps'", "true or false"),
        ("labels = 2020-01-01", "a value is text"),
    ],
)
def test_a_fault_in_a_config_file_is_named(program, text, message):
    Path("run.toml").write_text(text)
    assert message in program.error("convert", "in.npz", "-o", "out.npz", "--config", "run.toml", status=2)


def test_a_switch_of_the_config_file_gives_way_to_the_command_line(program):
    def simulated(config, *arguments):
        Path("run.toml").write_text(f"output = 'data'\n[simulate]\ntrain_rows = 30\ntest_rows = 30\n{config}")
        program.run("simulate", "aircraft", "--config", "run.toml", *arguments)
        made = Path("data/test.npz").read_bytes()
        shutil.rmtree("data")
        return made

    windowed, plain = simulated(""), simulated("", "--no-window")
    assert windowed != plain
    assert simulated("window = false") == simulated("[aircraft]\nno-window = true") == plain
    assert simulated("window = false", "--window") == windowed


def test_a_list_may_be_given_at_once_or_item_by_item(program, rows):
    np.savez("in.npz", X=rows[0], y=rows[1])
    for arguments in (["--known", "An-26,Yak-42"], ["--known", "An-26", "--known=Yak-42"]):
        assert set(program.read(*arguments, "in.npz")["y"]) == {"An-26", "Yak-42"}


def test_the_help_gives_choices_and_defaults(program):
    assert "text, float32, complex64; text by default" in " ".join(program.run("predict", "--help").stdout.split())
