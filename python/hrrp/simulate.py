"""The simulators of `hrrp simulate`. Each returns its data sets by name; None leaves an option at its default."""

from __future__ import annotations

from hrrp import _core
from hrrp._listener import Listener
from hrrp.data import Data, from_core


def aircraft(
    *,
    train_rows: int | None = None,
    test_rows: int | None = None,
    cells: int | None = None,
    carrier_hz: float | None = None,
    bandwidth_hz: float | None = None,
    window: bool = True,
    snr_db: tuple[float, float] | None = None,
    gate_slip_m: float | None = None,
    lookalikes: bool = False,
    seed: int = 0,
) -> dict[str, Data]:
    """The sets "train", with three civil types, and "test", with ten more."""
    options = dict(locals())
    options["lowest_snr_db"], options["highest_snr_db"] = snr_db or (None, None)
    with Listener() as listener:
        return {name: from_core(arrays) for name, arrays in _core.simulate_aircraft(options, listener).items()}


def vehicles(
    *,
    train_rows: int | None = None,
    scenes: int | None = None,
    boats: bool = False,
    clutter_db: float | None = None,
    phase_error_deg: float = 0.0,
    seed: int = 0,
) -> dict[str, Data]:
    """Monopulse scenes: "train", and the tests "overlap", "snr", "layouts", "strangers" and "drive-past"."""
    options = dict(locals())
    with Listener() as listener:
        return {name: from_core(arrays) for name, arrays in _core.simulate_vehicles(options, listener).items()}
