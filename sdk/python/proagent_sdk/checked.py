"""Checks values on their way to the host.

The generated bindings abort the interpreter on a value of the wrong type. These functions raise
an exception that names the field instead.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import TypeVar

Choice = TypeVar("Choice", bound=StrEnum)


def text(name: str, value: object) -> str:
    """A string, with `?` for each lone surrogate, which UTF-8 cannot carry."""
    if not isinstance(value, str):
        raise _wrong_type(name, "a str", value)
    return value.encode(errors="replace").decode()


def texts(name: str, values: object) -> list[str]:
    """A list of strings. A bare string is refused, since it would turn into its letters."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise _wrong_type(name, "a list of str", values)
    return [text(f"{name}[{index}]", value) for index, value in enumerate(values)]


def number(name: str, value: object) -> float:
    """A float."""
    if not isinstance(value, int | float):
        raise _wrong_type(name, "a number", value)
    return float(value)


def count(name: str, value: object, bits: int = 32) -> int:
    """An unsigned integer."""
    if not isinstance(value, int):
        raise _wrong_type(name, "an int", value)
    if not 0 <= value < 2**bits:
        raise ValueError(f"`{name}` must be from 0 to {2**bits - 1}, not {value}")
    return value


def one_of(name: str, value: object, choices: type[Choice]) -> Choice:
    """A member of an enum, given as itself or as its value."""
    for choice in choices:
        if choice == value:
            return choice
    raise ValueError(f"`{name}` must be one of {', '.join(choices)}, not {value!r}")


def _wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"`{name}` must be {wanted}, not {type(value).__name__}")
