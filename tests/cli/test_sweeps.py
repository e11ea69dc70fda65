"""Sweeps in tables and in Touchstone files, against NumPy's transform and scikit-rf."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skrf
from numpy.testing import assert_allclose

HERTZ = 8e9 + 25e6 * np.arange(64)
CELL_M = 299_792_458 / (2 * 25e6 * 64)


def sweep(cell):
    return 0.3 * np.exp(-2j * np.pi * cell * np.arange(64) / 64)


def profile(values):
    window = np.hamming(64)
    return np.fft.ifft(values * window / np.sqrt(np.mean(window**2)), norm="ortho")


def table(header, *columns, separator=","):
    return (
        header + "\n" + "".join(separator.join(f"{v:.10g}" for v in row) + "\n" for row in zip(*columns, strict=True))
    )


S = sweep(9.3)
DB, DEGREES = 20 * np.log10(abs(S)), np.angle(S, deg=True)
TABLES = {
    "parts": table("Freq (GHz);ReS21;ImS21", HERTZ / 1e9, S.real, S.imag, separator=";"),
    "shuffled columns": table("imag,f_mhz,real", S.imag, HERTZ / 1e6, S.real),
    "both forms": table("Hz,Mag,Phase,I,Q", HERTZ, 2 * abs(S), DEGREES, S.real, S.imag),
    "units between blanks": table(
        "Run 2 of 3\n% Frequency [Hz] Magnitude [dB] Phase [°]", HERTZ, DB, DEGREES, separator=" "
    ),
    "unnamed decibels": table("Frequency,Amplitude,Phase", HERTZ, DB, np.unwrap(DEGREES, period=360)),
    "unnamed radians": table("Frequency,Magnitude,Phase", HERTZ, abs(S), np.angle(S)),
    "instrument": table("!Date 3 4 2025\nBEGIN CH1\nFreq(Hz),S11(DB),S11(DEG)", HERTZ, DB, DEGREES) + "END\n",
    "a line of units": table("Frequency,Magnitude,Phase\nMHz,dB,deg", HERTZ / 1e6, DB, DEGREES),
    "falling": table("frequency,re,im", HERTZ[::-1], S.real[::-1], S.imag[::-1]),
    "complex text": pd.DataFrame({"frequency": HERTZ, "S21": S}).to_csv(),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_sweep_in_a_table(program, kind):
    Path("in.csv").write_text(TABLES[kind], "utf-8")
    data = program.read("in.csv")
    assert_allclose(data["X"], [profile(S)], atol=1e-5)
    assert data["cell_m"] == pytest.approx(CELL_M)


@pytest.mark.parametrize("order", ["object", "freq_hz"])
def test_stacked_sweeps_are_a_profile_each(program, order):
    sweeps = {"box": sweep(5), "can": sweep(20)}
    parts = [pd.DataFrame({"object": name, "freq_hz": HERTZ, "re": s.real, "im": s.imag}) for name, s in sweeps.items()]
    pd.concat(parts).sort_values(order, kind="stable").to_csv("in.csv", index=False)
    data = program.read("in.csv")
    assert_allclose(data["X"], [profile(s) for s in sweeps.values()], atol=1e-5)
    assert list(data["y"]) == list(sweeps)


def test_range_profiles_in_long_form(program, rows):
    X, y, _ = rows
    pd.DataFrame({"label": y.repeat(96), "range_m": np.tile(np.arange(96), 120), "echo": X.ravel()}).to_csv("in.csv")
    data = program.read("in.csv")
    assert_allclose(data["X"], X)
    assert list(data["y"]) == list(y)


REFUSED = {
    "evenly spaced": table("f,re,im", np.geomspace(1e9, 8e9, 64), S.real, S.imag),
    "the same points": table("f,re,im", np.r_[HERTZ, HERTZ[:40]], np.ones(104), np.ones(104)),
    "a number was expected": pd.DataFrame({"f": [f"{f:,.0f}" for f in HERTZ], "re": S.real, "im": S.imag}).to_csv(),
    "frame changes within one profile": table("frame,i,q", np.arange(64) // 32, S.real, S.imag),
    "--profiles": table("f,S11 re,S11 im,S21 re,S21 im", HERTZ, S.real, S.imag, S.real, S.imag),
    "degrees or in radians": table("f,mag,phase", HERTZ, abs(S), np.unwrap(np.angle(S))),
    "Name the columns": table("", HERTZ, S.real, S.imag),
    "which columns": table("frequency,S21 (dB)", HERTZ, DB + np.sin(DEGREES)),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_table_that_is_no_one_sweep_is_refused(program, message):
    Path("in.csv").write_text(REFUSED[message])
    assert message in program.error("convert", "in.csv", "--domain", "frequency", "-o", "out.npz")


def test_an_axis_of_any_name_is_checked(program):
    Path("in.csv").write_text(table("x,re,im", HERTZ[::-1], S.real[::-1], S.imag[::-1]))
    assert_allclose(program.read("in.csv", "--domain", "frequency")["X"], [profile(S)], atol=1e-5)


def test_the_frequencies_beside_an_array_are_checked_too(program):
    np.savez("in.npz", X=np.stack([S, 2 * S])[:, ::-1], freq_ghz=HERTZ[::-1] / 1e9)
    data = program.read("in.npz", "--domain", "frequency")
    assert_allclose(data["X"], [profile(S), profile(2 * S)], atol=1e-5)
    assert data["cell_m"] == pytest.approx(CELL_M)


@pytest.mark.parametrize(("ports", "version"), [(3, "1.0"), (4, "1.0"), (1, "2.0"), (2, "2.0"), (4, "2.1")])
def test_touchstone_of_any_ports_and_version(program, ports, version):
    s = np.random.default_rng(0).normal(size=(64, ports, ports, 2)) @ [0.2, 0.2j]
    skrf.Network(frequency=skrf.Frequency.from_f(HERTZ, unit="Hz"), s=s).write_touchstone("in", version=version)
    read = program.read(*Path().glob("in.*"), "--as-is")
    for row, column in np.ndindex(ports, ports):
        assert_allclose(read[f"S{row + 1}{column + 1}"], s[:, row, column])


def version_2(keywords, parameter="S", values="0.1 0 0.2 0 0.3 0"):
    lines = "".join(f"{f} {values}\n" for f in range(1, 21))
    Path("in.ts").write_text(
        f"[Version] 2.0\n# GHz {parameter} RI R 50\n[Number of Ports] 2\n{keywords}\n[Network Data]\n{lines}[End]\n"
    )
    return "in.ts"


def test_touchstone_2_keywords_are_honoured(program):
    read = program.read(version_2("[Begin Information]\n[Any] 1\n[End Information]\n[Matrix Format] Lower"), "--as-is")
    assert [read[name][0] for name in ("S11", "S21", "S12", "S22")] == [0.1, 0.2, 0.2, 0.3]
    path = version_2("[Two-Port Data Order] 12_21\n[Reference] 50\n 75", "Z", "60 5 10 0 20 0 80 -9")
    expected = skrf.network.z2s(np.array([[[60 + 5j, 10], [20, 80 - 9j]]]), [50, 75])[0]
    read = program.read(path, "--as-is")
    assert_allclose([[read["S11"][0], read["S12"][0]], [read["S21"][0], read["S22"][0]]], expected)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ("[Mixed-Mode Order] D1,2 C1,2", "[Mixed-Mode Order] is not read"),
        ("[Matrix Format] Upper\n[Number of Frequencies] 21", "is 21, and it holds 20"),
        ("[Matrix Format] Full", "no [Two-Port Data Order]"),
    ],
)
def test_touchstone_2_keywords_are_refused_by_name(program, keywords, message):
    assert message in program.error("inspect", version_2(keywords))
