"""Reads the files that the command line reads."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hrrp import _core
from hrrp._arrays import Array, as_numbers, name_of
from hrrp._decoded import decoded_with, marked
from hrrp._listener import Listener
from hrrp._options import checked, documents

Path = str | os.PathLike[str]
Source = Path | Mapping[str, ArrayLike]
Background = Source | ArrayLike | None


class Data(dict[str, Array]):
    """Arrays under the standard names (X, y, group, ...), which are attributes too."""

    def __getattr__(self, name: str) -> Array:
        if name not in self:
            raise AttributeError(f"there is no {name}, only {', '.join(self)}")
        return self[name]


@documents("read")
def read(path: Source | Sequence[Source], **options: Any) -> Data:
    """Reads files or folders as one data set, with profiles along range: amplitudes, or complex where they were."""
    with Listener() as listener:
        data = from_core(_core.read(to_sources(path), with_background(checked(options, "read")), listener))
    if "decoded_with" in data and "X" in data:
        data["X"] = marked(data["X"], str(data["decoded_with"].flat[0]))
    return data


def read_variables(path: Path) -> Data:
    """Every variable of one file, as it is stored."""
    return from_core(_core.read_variables(path, Listener()))


def from_core(arrays: Mapping[str, Any]) -> Data:
    return Data(
        (name, np.array(value[0], dtype=str).reshape(value[1]) if isinstance(value, tuple) else value)
        for name, value in arrays.items()
    )


def to_sources(given: Source | Sequence[Source]) -> list[Any]:
    items = [given] if isinstance(given, (str, os.PathLike, Mapping)) else list(given)
    if not all(isinstance(item, (str, os.PathLike, Mapping)) for item in items):
        raise ValueError("data is a path, or a mapping of arrays under the standard names, or a list of those")
    return [
        (f"arrays {number}", _arrays_for_core(item)) if isinstance(item, Mapping) else item
        for number, item in enumerate(items, 1)
    ]


def with_background(options: dict[str, Any]) -> dict[str, Any]:
    """A background may be arrays too, where the command line takes a file."""
    given = options.get("background")
    if given is None or isinstance(given, (str, os.PathLike)):
        return options
    arrays = _arrays_for_core(given if isinstance(given, Mapping) else {"X": given})
    return options | {"background": "background", "background_arrays": arrays}


def _arrays_for_core(arrays: Mapping[str, ArrayLike]) -> dict[str, Any]:
    history = {"decoded_with": steps} if (steps := decoded_with(arrays.get("X"))) else {}
    return {name: _to_core(name, values) for name, values in {**history, **arrays}.items()}


def _to_core(name: str, values: ArrayLike) -> Any:
    array = np.asarray(values)
    if array.dtype.kind in "OSU":
        return [name_of(value) for value in array.flat], array.shape
    if array.dtype.kind in "iu":  # Large whole numbers would fall together as floats.
        fits = array.size == 0 or array.max() <= np.iinfo(np.int64).max
        return np.asarray(array, np.int64, order="C") if fits else _to_core(name, array.astype(str))
    needs_double = array.dtype.kind != "c" and array.dtype != np.float32
    return np.asarray(array, np.float64, order="C") if needs_double else as_numbers(array, name)
