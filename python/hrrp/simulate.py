"""The simulators of `hrrp simulate`. Each takes that command's options, and returns its data sets by name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hrrp import _core
from hrrp._listener import Listener
from hrrp._options import checked, documents
from hrrp.data import Data, from_core


@documents("aircraft")
def aircraft(**options: Any) -> dict[str, Data]:
    """The sets "train", with three civil types, and "test", with ten more."""
    return _run(_core.simulate_aircraft, checked(options, "aircraft"))


@documents("vehicles")
def vehicles(**options: Any) -> dict[str, Data]:
    """Monopulse scenes: "train", and the tests "overlap", "snr", "layouts", "strangers" and "drive-past"."""
    return _run(_core.simulate_vehicles, checked(options, "vehicles"))


@documents("fmcw")
def fmcw(**options: Any) -> dict[str, Data]:
    """Raw frames of a small FMCW radar in a room: "train", "overlap" and "background"."""
    return _run(_core.simulate_fmcw, checked(options, "fmcw"))


def _run(simulator: Callable[..., dict[str, dict[str, Any]]], options: dict[str, Any]) -> dict[str, Data]:
    with Listener() as listener:
        return {name: from_core(arrays) for name, arrays in simulator(options, listener).items()}
