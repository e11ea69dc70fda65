"""Profiles that `read` has transformed carry a mark, so that a model does not transform them again."""

from __future__ import annotations

from typing import Any

import numpy as np

_CHANGES_OF_SCALE = (np.log, np.log2, np.log10, np.log1p, np.square, np.power)


class DecodedArray(np.ndarray[Any, np.dtype[Any]]):
    """The mark stays through indexing, arithmetic and pickling. A logarithm or a power removes it."""

    decoded_with: str

    def __array_finalize__(self, source: Any) -> None:
        self.decoded_with = decoded_with(source)

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        result = np.asarray(result)
        if result.ndim == 0:
            return result[()]
        is_rescaled = context is not None and context[0] in _CHANGES_OF_SCALE
        return result if is_rescaled or result.dtype.kind not in "fc" else marked(result, self.decoded_with)

    def __reduce__(self) -> tuple[Any, ...]:
        return marked, (np.asarray(self), self.decoded_with)


def marked(array: np.ndarray[Any, Any], steps: str) -> DecodedArray:
    result = array.view(DecodedArray)
    result.decoded_with = steps
    return result


def decoded_with(values: object) -> str:
    """The core's text for what the values have been through; empty for any other array."""
    return values.decoded_with if isinstance(values, DecodedArray) else ""
