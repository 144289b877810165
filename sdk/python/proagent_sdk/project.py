"""A framework's handle on the project: its folders and the host's services."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .answer import Lines


class HostError(Exception):
    """A host service could not answer, for the reason in the message."""


@dataclass(frozen=True)
class File:
    """A visible file."""

    path: str
    size: int
    stamp: int
    """An opaque token that changes when the file does."""


@dataclass(frozen=True)
class Hit:
    """A passage that matches a search."""

    path: str
    lines: Lines
    """A whole function or section, where that is short enough."""
    focus: int
    """The line that matches best."""
    score: float = 1.0
    """Higher is better. Comparable only within one result."""
    coverage: float = 1.0
    """How much of the task the file accounts for, from 0 to 1."""
    terms: Sequence[str] = ()
    """The task's words that stand in the passage or the path, the most telling first."""
    defines: str | None = None
    """The name from the task that the passage defines, if any."""


@dataclass(frozen=True)
class Commit:
    """A git commit."""

    id: str
    time: int
    """When it was committed, in seconds since 1970."""
    message: str
    paths: Sequence[str] = ()
    """The visible files that it changed."""


@dataclass(frozen=True)
class CommitMatch:
    """A commit that matches a search."""

    commit: Commit
    score: float = 1.0
    """Higher is better. Comparable only within one result."""
    coverage: float = 1.0
    """How much of the task the commit accounts for, from 0 to 1."""
    terms: Sequence[str] = ()
    """The task's words that stand in the message, a path or the id, the most telling first."""


class Project(ABC):
    """The project that a framework is asked about. A service that fails raises `HostError`."""

    def __init__(self, roots: Sequence[Path], cache: Path) -> None:
        self.roots = roots
        """The read-only folders to use with `pathlib`: the project, then any outside folders."""
        self.cache = cache
        """A folder that is kept between runs. It is writable only during `discover`."""

    def cite(self, file: Path) -> str:
        """The path to cite for a file that was found below one of the `roots`."""
        root = self.roots[0]
        return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()

    @abstractmethod
    def files(self, scopes: Sequence[str] = ()) -> list[File]:
        """Every file within `scopes`, in path order. Far quicker than walking the folders."""

    @abstractmethod
    def text(self, path: str) -> str:
        """A file's text, from any common encoding, with LF line ends. Fails for a binary file."""

    @abstractmethod
    def search(self, text: str, scopes: Sequence[str] = (), files: int = 10) -> list[Hit]:
        """The matching passages of the best `files` files, grouped by file, best first."""

    @abstractmethod
    def head(self) -> str | None:
        """The checked-out commit, or none before the first one. Fails outside git."""

    @abstractmethod
    def log(self, scopes: Sequence[str] = (), skip: int = 0, limit: int = 100) -> list[Commit]:
        """A page of the commits that change something within `scopes`, newest first.

        A page is also limited in bytes, so it may hold fewer than `limit`. Only an empty one ends
        the history.
        """

    @abstractmethod
    def search_commits(
        self, text: str, scopes: Sequence[str] = (), limit: int = 10
    ) -> list[CommitMatch]:
        """The `limit` commits whose messages and paths best fit `text`, best first."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """This framework's `settings` table in `proagent.toml`, which is empty by default."""
