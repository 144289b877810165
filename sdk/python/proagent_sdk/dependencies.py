"""How the project's files depend on each other."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Dependency:
    """A file or a folder of the project that a file depends on."""

    path: str
    line: int
    """The first line that shows it."""
    names: Sequence[str] = ()
    """Its names that are used with no import of this very file. Empty for an import."""
    is_folder: bool = False
    """A whole package, as in Go, or the folder of a file that is generated or missing."""
    is_declaration: bool = False
    """Whether the line only makes the file part of the program, as Rust's `mod a;` does."""


@dataclass(frozen=True)
class FileDependencies:
    """What one file depends on."""

    path: str
    is_parsed: bool
    """If no language parsed the file, its dependencies are unknown, although the list is empty."""
    problem: str | None = None
    """Why the list may be incomplete. It completes a sentence that begins with the path."""
    manifest_problems: Sequence[str] = ()
    """A sentence for each manifest above the file that is not all usable."""
    dependencies: Sequence[Dependency] = ()


@dataclass(frozen=True)
class User:
    """A file that uses some names, and the first line that does."""

    path: str
    line: int
    names: Sequence[str]


@dataclass(frozen=True)
class Users:
    """The users of some files."""

    files: Sequence[User] = ()
    problems: Sequence[str] = ()
    """Why the list may be incomplete. Each completes a sentence about what was asked of."""
