"""A framework's handle on the project: its folders and the host's services."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .answer import Lines
from .dependencies import FileDependencies, Users
from .diff import Diff
from .facts import ReferenceKind
from .network import Request, Response, redirected
from .relations import ROLES_IN_CODE, Calls, Links, Subtypes, Target
from .search import Citation, Purpose, Quote, Task, Word
from .syntax import Definition, Landmark, Outline, Usage

_MAX_REDIRECTS = 10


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


@dataclass(frozen=True)
class Change:
    """What one commit did to some lines. It holds none of their old text."""

    commit: Commit
    """Its `paths` hold only the name that the file had then, if that is visible."""
    added: int = 0
    removed: int = 0
    surviving: Sequence[int] = ()
    """The lines, as numbered today, that stand as this commit left them."""


@dataclass(frozen=True)
class Lineage:
    """How some lines came to be."""

    changes: Sequence[Change] = ()
    """Newest first."""
    uncommitted: Sequence[int] = ()
    """The lines that differ from the checked-out commit."""
    cut_short: str | None = None
    """Why the last change may not be the one that added the lines, as in a shallow clone."""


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
        """A file's text, from UTF-8 or from UTF-16 with a byte order mark.

        Its line ends are LF, its invalid bytes are replaced, and its credentials are masked.
        Fails for a binary file.
        """

    @abstractmethod
    def search(self, text: str, scopes: Sequence[str] = (), files: int = 10) -> list[Hit]:
        """The matching passages of the best `files` files, grouped by file, best first."""

    @abstractmethod
    def passages(self, text: str, scopes: Sequence[str] = (), limit: int = 10) -> list[Hit]:
        """The best `limit` short passages, at most 1,000, whichever files they are in.

        The best comes first, and each `score` is a share of the evidence, from 0 to 1.
        """

    @abstractmethod
    def quotes(self, text: str, scopes: Sequence[str] = (), limit: int = 10) -> list[Quote]:
        """The `limit` places, at most 10,000, that hold most of `text` word for word, best first.

        A message is found even if values were filled into it.
        """

    @abstractmethod
    def citations(self, text: str, scopes: Sequence[str] = ()) -> list[Citation]:
        """The first 100 places that `text` points to. A traceback's innermost frame comes first."""

    @abstractmethod
    def purposes(self, paths: Sequence[str]) -> list[Purpose]:
        """What each of `paths` is for, in the same order."""

    @abstractmethod
    def words(self, texts: Sequence[str]) -> list[list[Word]]:
        """The words of each of `texts`, as the index splits them. They may have 1 MiB together."""

    @abstractmethod
    def classify(self, text: str) -> Task:
        """Whether a task is a name, a quotation or a report."""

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
    def trace(self, path: str, lines: Lines) -> Lineage:
        """Follows some lines of a file back, across renames, for up to 1,000 changes."""

    @abstractmethod
    def diff(self, revisions: str | None = None) -> Diff | None:
        """What `A..B`, `A...B` or one commit changed, or else the uncommitted changes.

        None if `revisions` is a single one that names no commit.
        """

    def outline(self, path: str) -> Outline:
        """What a file defines and imports. One that cannot be read has only a `problem`."""
        return self.outlines([path])[0]

    @abstractmethod
    def outlines(self, paths: Sequence[str]) -> list[Outline]:
        """The outline of each of `paths`, in the same order. The host parses them side by side."""

    @abstractmethod
    def definitions(
        self, name: str, scopes: Sequence[str] = (), limit: int = 10
    ) -> list[Definition]:
        """Up to `limit` definitions of `name`, at most 1,000, the likeliest to be meant first.

        A name is bare or qualified: `settle`, `Charge.settle` or `Charge::settle`.
        """

    @abstractmethod
    def dependencies(self, paths: Sequence[str], by_name: bool = False) -> list[FileDependencies]:
        """What each of `paths` imports, in the same order.

        `by_name` also resolves the names in languages that can use a file without importing it,
        which is far slower.
        """

    @abstractmethod
    def definitions_at(self, lines: Sequence[tuple[str, int]]) -> list[Definition]:
        """The definitions that hold any of some lines, each given after its file's path.

        It is several times quicker than `outlines`, and may miss what is defined inside a function.
        """

    @abstractmethod
    def users(self, paths: Sequence[str]) -> Users:
        """The other files that use the names which `paths` define, imported or not."""

    @abstractmethod
    def defining_files(self, name: str, scopes: Sequence[str] = ()) -> list[str]:
        """The files that seem to define `name`, in path order. Only the index is asked."""

    @abstractmethod
    def similar_names(self, name: str, scopes: Sequence[str] = (), limit: int = 10) -> list[str]:
        """Up to `limit` defined names, at most 100, that are much like `name`, nearest first."""

    @abstractmethod
    def references(
        self, name: str, scopes: Sequence[str] = (), limit: int = 100, with_mentions: bool = False
    ) -> Usage:
        """Lists the first `limit` references to `name`, at most 100,000, and counts them all.

        Those in comments, strings and prose are listed only `with_mentions`.
        """

    @abstractmethod
    def landmarks(self, scopes: Sequence[str] = (), limit: int = 10) -> list[Landmark]:
        """The `limit` definitions within `scopes`, at most 100, that the most files use."""

    @abstractmethod
    def links(
        self,
        targets: Sequence[Target],
        scopes: Sequence[str] = (),
        roles: Sequence[ReferenceKind] = ROLES_IN_CODE,
        limit: int = 100,
    ) -> list[Links]:
        """The lines that mean each of the first `targets`: as many as time allows, or one.

        For each, it lists the first `limit` lines that have one of `roles`, and counts them all.
        """

    @abstractmethod
    def callees(self, targets: Sequence[Target]) -> list[Calls]:
        """What each of the first `targets` calls: as many as time allows, or one."""

    @abstractmethod
    def implementations(self, target: Target, scopes: Sequence[str] = ()) -> Subtypes:
        """A type's subtypes at any remove, or all that overrides or implements a member."""

    @abstractmethod
    def wanted_roles(self) -> list[ReferenceKind]:
        """The only roles that this query asks for, as by `references --only`. Empty means any."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """This framework's `settings` table in `proagent.toml`, which is empty by default."""

    def send(self, request: Request) -> Response:
        """Sends a request, and follows up to ten redirects. A status such as 404 is no error.

        Raises `HostError` if the user's grant does not allow it, or if no response comes.
        """
        for _ in range(_MAX_REDIRECTS + 1):
            response = self._exchange(request)
            following = redirected(request, response)
            if following is None:
                return response
            request = following
        raise HostError(f"there were over {_MAX_REDIRECTS} redirects")

    def _exchange(self, request: Request) -> Response:
        """One request and its response, for a host that has the network."""
        raise HostError("the host refused the request")
