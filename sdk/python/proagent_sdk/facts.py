"""What a framework may say of its answer as data, so that the host lays it out as its own."""

from dataclasses import dataclass
from enum import StrEnum, auto


class SnippetKind(StrEnum):
    """What a snippet is."""

    PASSAGE = auto()
    """Text that bears on the task, and nothing more particular."""
    DEFINITION = auto()
    """The definition or the file that the task names."""
    REFERENCE = auto()
    """One line on which the task's name stands."""
    RUNNER_UP = "runner-up"
    """A line that stands for a place which is not quoted."""


class ReferenceKind(StrEnum):
    """What a line does with a name. `ReferenceKind(role)` gives the one for a `Role`."""

    DEFINITION = auto()
    DECLARATION = auto()
    IMPORT = auto()
    CALL = auto()
    USE = auto()
    IMPLEMENTATION = auto()
    """It makes a subtype, or overrides a method."""
    STRING = auto()
    """The name is in a string of a source file."""
    MENTION = auto()
    """The name is in a comment or in prose."""


class Command(StrEnum):
    """A command of proagent, which is also a tool."""

    CONTEXT = auto()
    REFERENCES = auto()
    OUTLINE = auto()
    READ = auto()
    HISTORY = auto()
    CALLEES = auto()


@dataclass(frozen=True)
class FollowUp:
    """A call that gets something which the answer leaves out."""

    missing: str
    """What that is, as a clause: `lines 41-90 remain`."""
    command: Command
    target: str
