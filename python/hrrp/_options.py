"""Keywords that come from the core's lists of options."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from hrrp import _core

_Function = TypeVar("_Function", bound=Callable[..., Any])


def checked(options: Mapping[str, Any], list_name: str) -> dict[str, Any]:
    """Refuses a keyword that the list lacks. The core checks the values."""
    names = _core.options(list_name).keys()
    if strange := options.keys() - names:
        raise TypeError(f"there is no option {min(strange)}; there are {', '.join(names)}")
    return dict(options)


def documents(list_name: str) -> Callable[[_Function], _Function]:
    """Adds the list's options to a function's docstring."""

    def decorate(function: _Function) -> _Function:
        lines = "".join(f"\n    {name}: {meaning}" for name, meaning in _core.options(list_name).items())
        function.__doc__ = f"{function.__doc__}\n{lines}"
        return function

    return decorate
