"""Brings what users pass into the few forms that the core takes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hrrp import _core

Array = NDArray[Any]


def as_numbers(values: ArrayLike, name: str) -> Array:
    """Contiguous float32 or complex64; an array that is so already is not copied."""
    if isinstance(values, dict):
        raise ValueError(f"{name} is a whole data set; pass its X")
    array = np.asarray(values)
    if array.dtype.kind not in "biufcO" or np.ma.isMaskedArray(values):
        raise ValueError(f"{name} must be a plain array of numbers, and is {type(values).__name__} of {array.dtype}")
    if array.dtype.kind == "O" and hasattr(values, "to_numpy"):  # pandas' own missing value is no number.
        array = values.to_numpy(na_value=np.nan)
    return np.asarray(array, np.complex64 if array.dtype.kind == "c" else np.float32, order="C")


def chirps_of(values: ArrayLike, axes: str | None) -> int:
    """An array's axes are always in the order rows, chirps, channels, cells, so `axes` only says which it has."""
    shape = np.shape(values)
    if axes is None:
        return shape[1] if len(shape) == 4 else 1
    names = [name.strip() for name in axes.split(",")]
    in_order = [name for name in ("rows", "chirps", "channels", "cells") if name in {"rows", *names, "cells"}]
    if names != in_order or len(names) != len(shape):
        raise ValueError(f"X is {shape} and axes is {axes}; transpose X to {','.join(in_order)}, or use hrrp.read")
    return shape[1] if "chirps" in names else 1


def as_profiles(values: ArrayLike, chirps: int = 1) -> Array:
    """As rows x channels x cells, with a channel for each chirp. A vector is one profile."""
    array = as_numbers(values, "X")
    if array.ndim == 2:
        return array[:, None]
    if array.ndim == 4 and array.shape[1] == chirps:
        return array.reshape(len(array), chirps * array.shape[2], array.shape[3])
    if array.ndim not in (1, 3):
        frames = f"{chirps} chirps x " if chirps > 1 else ""
        raise ValueError(f"X must be rows x cells, or rows x {frames}channels x cells, and its shape is {array.shape}")
    return array if array.ndim == 3 else array[None, None]


def as_features(values: ArrayLike, name: str) -> Array:
    array = as_numbers(values, name)
    if array.ndim != 2 or array.dtype.kind == "c" or array.shape[1] == 0:
        raise ValueError(f"{name} must be a real matrix with a row for each item, and its shape is {array.shape}")
    return array


def is_missing(value: Any) -> bool:
    """None, or a value that does not equal itself: NaN, NaT and pandas' NA."""
    same = value == value
    return value is None or not (isinstance(same, (bool, np.bool_)) and same)


def name_of(value: Any) -> str:
    """The text by which the core knows a label; empty for a missing one."""
    return "" if is_missing(value) else _core.canonical_name(value.decode() if isinstance(value, bytes) else str(value))


def as_labels(values: ArrayLike, name: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind == "U" and isinstance(values, (list, tuple)) and any(map(is_missing, values)):
        array = np.array(values, dtype=object)  # NumPy would spell NaN as the class "nan".
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise ValueError(f"{name} must have one value for each row, and its shape is {array.shape}")
    return array.ravel()


def encode(values: ArrayLike, name: str) -> tuple[Array, Array]:
    """The distinct values, and each row's place among them."""
    array = as_labels(values, name)
    keys = np.array([name_of(value) for value in array]) if array.dtype.kind == "O" else array
    _, first, codes = np.unique(keys, True, True)
    return array[first], codes.astype(np.uintp)


def named(values: ArrayLike | None, name: str, rows: int) -> _core.Named:
    if values is None:
        return _core.Named([], np.zeros(rows, np.uintp))
    distinct, codes = encode(values, name)
    return _core.Named([name_of(value) for value in distinct], codes)


def label_type_of(labels: ArrayLike | None) -> _core.LabelType | None:
    if labels is None:
        return None
    types = _core.LabelType
    kind = np.array([value for value in encode(labels, "y")[0] if not is_missing(value)]).dtype.kind
    return {"i": types.integer, "u": types.integer, "f": types.real, "b": types.boolean}.get(kind, types.text)


def classes_like(model: _core.Model, labels: ArrayLike | None) -> Array:
    """A model's classes as the given labels spell them, or else in the type that they were trained with."""
    names = model.classes
    if labels is not None:
        distinct, _ = encode(labels, "y")
        places = {name_of(value): place for place, value in enumerate(distinct)}
        return distinct[[places[name] for name in names]]
    if model.label_type is _core.LabelType.real:
        return np.array(names, dtype=float)
    if model.label_type is _core.LabelType.boolean:
        return np.array([name.lower() in ("true", "1") for name in names])
    are_whole = all(name.removeprefix("-").isdecimal() and str(int(name)) == name for name in names)
    if are_whole and model.label_type is not _core.LabelType.text and all(abs(int(name)) < 2**63 for name in names):
        return np.array([int(name) for name in names])
    return np.array(names)


def with_rejections(classes: Array, unknown_label: Any) -> Array:
    """The classes, then the labels of an unknown and of an invalid row, in one type."""
    is_text = isinstance(classes[0], (str, bytes))
    default, invalid = np.array(["unknown", "invalid"], dtype=classes.dtype.kind if classes.dtype.kind == "S" else None)
    unknown = (default if is_text else -1) if unknown_label is None else unknown_label
    if any(name_of(unknown) == name_of(label) for label in classes):
        raise ValueError(f"{unknown} is a class, so it cannot also mean unknown; set unknown_label")
    if is_text != isinstance(unknown, (str, bytes)):
        return np.array([*classes, unknown, unknown], dtype=object)
    if classes.dtype.kind in "bu":
        classes = classes.astype(np.int64)
    rejections = np.array([unknown, invalid if is_text else unknown])
    return np.concatenate([classes, rejections.astype(np.result_type(classes, unknown)) if not is_text else rejections])
