"""How definitions bear on one another: which lines mean one, what it calls, what implements it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from .facts import ReferenceKind
from .syntax import Definition

ROLES_IN_CODE = tuple(
    it for it in ReferenceKind if it not in (ReferenceKind.STRING, ReferenceKind.MENTION)
)


@dataclass(frozen=True)
class Place:
    """One definition in a file. With the line 0, it is all that the file defines under `name`."""

    path: str
    name: str
    line: int = 0


Target = str | Place | Definition
"""What relations are asked of. A name stands for all its definitions, and need not have any."""


class Tie(StrEnum):
    """How a name in the code is tied to a definition."""

    RESOLVED = auto()
    DISPATCHED = auto()
    """It was resolved to something that the definition overrides or implements."""
    OVERRIDING = auto()
    """It was resolved to something that overrides the definition."""
    UNRESOLVED = auto()
    OTHER = auto()
    """It was resolved to something else."""


@dataclass(frozen=True)
class Link:
    """A line that means a target, or may."""

    path: str
    line: int
    text: str
    role: ReferenceKind
    holder: Definition | None = None
    """The innermost definition around the name, or the one that the line defines."""
    is_test: bool = False
    tie: Tie = Tie.RESOLVED
    """`OTHER` only where the target is a bare name, for which every line is listed."""
    confidence: float = 1.0
    """0.5 or more only if the line is resolved, or the target is a bare name."""


@dataclass(frozen=True)
class LinkCount:
    """How many lines of one file have one role and one tie."""

    path: str
    role: ReferenceKind
    tie: Tie
    is_test: bool
    lines: int


@dataclass(frozen=True)
class Links:
    """The lines that mean one target."""

    definitions: Sequence[Definition]
    """What the target stands for."""
    links: Sequence[Link]
    """The surest come first."""
    counts: Sequence[LinkCount]
    """Every line that was analysed, whether or not it is listed."""
    unanalysed: Sequence[tuple[str, int]] = ()
    """The files that were too many to analyse, each with how many of its lines have the name."""
    guessed: Sequence[str] = ()
    """The files whose roles are guessed, because no language parsed them."""


@dataclass(frozen=True)
class Callee:
    """Something that a definition calls, with the first such call."""

    name: str
    path: str
    line: int
    text: str
    tie: Tie
    """One that is dispatched implements the nearest resolved one before it."""
    definition: Definition | None = None
    """If it is unresolved, this is the only definition of its name, if there is just one."""


@dataclass(frozen=True)
class Calls:
    """What one target calls."""

    callees: Sequence[Callee]
    problem: str | None = None
    """Why the list may be incomplete."""


@dataclass(frozen=True)
class Subtypes:
    """The subtypes of a type, or what overrides a member."""

    definitions: Sequence[Definition]
    is_complete: bool = True
    """False if too many files might hold one to analyse them all."""
