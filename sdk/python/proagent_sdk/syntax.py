"""What the host's `syntax` service says of code: definitions, imports and references.

Names are resolved from the source alone, with no compiler. Lines are counted from 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from .answer import Lines


class Kind(StrEnum):
    """What a definition defines. Each is also its own name in lower case."""

    FUNCTION = auto()
    METHOD = auto()
    CLASS = auto()
    INTERFACE = auto()
    """Also a trait or a protocol."""
    STRUCT = auto()
    ENUM = auto()
    TYPE = auto()
    """Any other type, or a name for one."""
    MODULE = auto()
    """Also a namespace or a package."""
    CONSTANT = auto()
    VARIABLE = auto()
    FIELD = auto()
    """Also a property, or an enum's member."""
    MACRO = auto()
    TABLE = auto()
    """Also a view or an index in a database."""
    EXTENSION = auto()
    """A block that adds to a type defined elsewhere, such as Rust's `impl`, under its name."""
    TEST = auto()
    """A test or a group of tests that is named by a string, such as `it("retries", …)`."""
    SECTION = auto()
    """A part of a document, under its heading."""
    OTHER = auto()


@dataclass(frozen=True)
class Definition:
    """A named thing in a file."""

    path: str
    name: str
    qualified_name: str
    """With the names of what holds it, such as `Charge.settle`."""
    kind: Kind
    lines: Lines
    """With any decorators and attributes."""
    comment_first: int
    """Where the comment above it starts, or else its first line."""
    signature: str
    """Its head, exactly as it stands from `signature_first` on, without the body."""
    signature_first: int
    depth: int = 0
    """How many definitions it is inside."""
    is_declaration: bool = False
    """Whether it only announces a definition, as a C prototype does."""
    is_test: bool = False
    is_guess: bool = False
    """Whether it was guessed from keywords and indentation, and not parsed."""


@dataclass(frozen=True)
class Import:
    """One module that a statement imports."""

    line: int
    module: str
    """As written, without quotes: `..models`, `./util.js`, `crate::store`, `sys/types.h`."""
    names: Sequence[str] = ()
    """What is taken from the module, by the names that it has there."""
    statement: str = ""
    """The whole statement, or its first 200 bytes."""


@dataclass(frozen=True)
class Outline:
    """What one file defines and imports."""

    path: str
    language: str | None = None
    """What parsed the file. Without one the definitions are guesses, and the imports unknown."""
    definitions: Sequence[Definition] = ()
    """In the order of the file."""
    imports: Sequence[Import] = ()
    problem: str | None = None
    """Why the lists may be incomplete. It completes a sentence that begins with the path."""


class Role(StrEnum):
    """What a line does with a name. Each is also its own name in lower case."""

    DEFINITION = auto()
    DECLARATION = auto()
    CALL = auto()
    IMPORT = auto()
    USE = auto()
    MENTION = auto()
    """The name is in a comment, a string or prose."""


@dataclass(frozen=True)
class Reference:
    """A line on which a name stands as a whole word."""

    path: str
    line: int
    text: str
    """The line without its indentation. A long one is cut around the name."""
    role: Role
    holder: str | None = None
    """The qualified name of the innermost definition around it."""
    is_test: bool = False
    is_likely: bool = True
    """False where the name is qualified, and nothing ties this line to the qualifier."""


@dataclass(frozen=True)
class Tally:
    """How many lines of one file hold a name."""

    path: str
    definitions: int = 0
    declarations: int = 0
    calls: int = 0
    imports: int = 0
    uses: int = 0
    mentions: int = 0
    in_tests: int = 0
    """How many of those, mentions aside, are in tests."""
    unsorted: int = 0
    """The lines whose role is unknown, because too many files hold the name to parse them all."""
    is_guess: bool = False
    """Whether the roles were guessed, because no language parsed the file."""


@dataclass(frozen=True)
class Usage:
    """Where a name is used."""

    references: Sequence[Reference] = ()
    """The likely ones come first. Then come files with definitions, other source, and tests."""
    files: Sequence[Tally] = ()
    """Every file that holds the name, whether or not its lines are listed."""


@dataclass(frozen=True)
class Landmark:
    """A definition that much else depends on."""

    definition: Definition
    users: int
    """How many other source files were seen to use its name. A large project is only sampled."""
