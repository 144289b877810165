"""What the uncommitted changes, or some commits, did to the files. It holds no old text."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from .answer import Lines
from .syntax import Kind


class Status(Enum):
    """What became of a file."""

    ADDED = "added"
    MODIFIED = "modified"
    RENAMED = "renamed"
    REMOVED = "removed"


@dataclass(frozen=True)
class Cut:
    """Where lines are gone: the change removed them, or wrote them and they were replaced since."""

    after: int
    """The line above the place, or 0 at the top of the file."""
    holder: str | None = None
    """The qualified name of the innermost definition that held them, unless that was removed."""


@dataclass(frozen=True)
class RemovedDefinition:
    """A definition that a change took out of a file."""

    name: str
    qualified_name: str
    kind: Kind


@dataclass(frozen=True)
class FileDiff:
    """What a change did to one file. Lines are numbered as in the working tree."""

    path: str
    """Where it is now, or else where it was."""
    status: Status = Status.MODIFIED
    earlier_path: str | None = None
    """Its path before it was renamed, by the change or since."""
    written: Sequence[Lines] = ()
    """The lines that the change wrote, in order."""
    cuts: Sequence[Cut] = ()
    removed: Sequence[RemovedDefinition] | None = None
    """The definitions that it had before the change, and not after. None if that is not known."""
    problem: str | None = None
    """Why its lines are not all given. It completes a sentence that begins with the path."""


@dataclass(frozen=True)
class Diff:
    """The visible files that a change touched."""

    files: Sequence[FileDiff] = ()
    gaps: Sequence[str] = ()
    """Each reason why that may not be all, such as a submodule."""
