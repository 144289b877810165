"""What the host's finer searches return."""

from dataclasses import dataclass
from enum import StrEnum, auto

from .answer import Lines


@dataclass(frozen=True)
class Quote:
    """A place where a text, or a run of its words, stands in a file."""

    path: str
    lines: Lines
    share: float = 1.0
    """1 if the whole text stands there exactly. Otherwise the share that does, always under 1."""


@dataclass(frozen=True)
class Citation:
    """A file that a text points to, by its path or in a traceback."""

    path: str
    lines: Lines | None = None
    function: str | None = None
    """The function that a traceback's frame names."""
    certainty: float = 1.0
    """From 0 to 1. It is lower where several files fit."""


class Purpose(StrEnum):
    """What a file is for. Each is also its own name in lower case."""

    SOURCE = auto()
    TEST = auto()
    EXAMPLE = auto()
    PROSE = auto()
    DATA = auto()
    GENERATED = auto()
    OTHER = auto()
    """A file that is not indexed, such as a picture."""


@dataclass(frozen=True)
class Word:
    """A word, or a part of a name such as `lateFee`."""

    text: str
    """In lower case."""
    stem: str
    """What its other inflections have in common with it."""
    is_filler: bool = False
    """Whether it is one of the common English words that the search drops from a task."""


@dataclass(frozen=True)
class Task:
    """How the search reads a task."""

    name: str | None = None
    """The name that the task is, if it is just one: `Charge.settle` for `Charge.settle()`."""
    quotation: str | None = None
    """The text between the quotes, if the task is one quotation."""
    is_report: bool = False
    """Whether it is too long for a question, as a bug report is."""
