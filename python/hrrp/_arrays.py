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
    return np.asarray(array, np.complex64 if array.dtype.kind == "c" else np.float32, order="C")


def as_profiles(values: ArrayLike) -> Array:
    """As rows x channels x cells. A vector is one profile."""
    array = as_numbers(values, "X")
    if array.ndim == 2:
        return array[:, None]
    if array.ndim not in (1, 3):
        raise ValueError(f"X must be rows x cells, or rows x channels x cells, and its shape is {array.shape}")
    return array if array.ndim == 3 else array[None, None]


def as_features(values: ArrayLike, name: str) -> Array:
    array = as_numbers(values, name)
    if array.ndim != 2 or array.dtype.kind == "c" or array.shape[1] == 0:
        raise ValueError(f"{name} must be a real matrix with a row for each item, and its shape is {array.shape}")
    return array


def name_of(value: Any) -> str:
    """The text by which the core knows a label; empty for a missing one."""
    return "" if value is None else _core.canonical_name(value.decode() if isinstance(value, bytes) else str(value))


def encode(values: ArrayLike, name: str) -> tuple[Array, Array]:
    """The distinct values, and each row's place among them."""
    array = np.asarray(values)
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise ValueError(f"{name} must have one value for each row, and its shape is {array.shape}")
    array = array.ravel()
    _, first, codes = np.unique(array.astype(str) if array.dtype.kind == "O" else array, True, True)
    return array[first], codes.astype(np.uintp)


def named(values: ArrayLike | None, name: str, rows: int) -> _core.Named:
    if values is None:
        return _core.Named([], np.zeros(rows, np.uintp))
    distinct, codes = encode(values, name)
    return _core.Named([name_of(value) for value in distinct], codes)


def classes_like(names: list[str], labels: ArrayLike | None) -> Array:
    """A model's classes as the given labels spell them, or else as whole numbers if all are."""
    if labels is not None:
        distinct, _ = encode(labels, "y")
        places = {name_of(value): place for place, value in enumerate(distinct)}
        return distinct[[places[name] for name in names]]
    whole = all(name.removeprefix("-").isdecimal() and len(name) < 16 for name in names)
    return np.array([int(name) for name in names] if whole else names)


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


def rows_to_labels(table: Array, labels: Array) -> Array:
    """The label of each line of the core's table, whose verdicts are 0 known, 1 unknown and 2 or more neither."""
    if len(table) == 1 and table[0, 0] == 0:  # The way below would take as long as the prediction.
        place = int(table[0, 1])
        return labels[place : place + 1].copy()
    return labels[np.where(table[:, 0] == 0, table[:, 1], len(labels) - 3 + np.minimum(table[:, 0], 2)).astype(np.intp)]
