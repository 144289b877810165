"""Runs a framework natively, so that ordinary tests can check its logic."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import checked
from ..answer import Lines, Retrieval
from ..dependencies import Dependency, FileDependencies, Users
from ..diff import Diff
from ..facts import ReferenceKind
from ..framework import Framework, answer
from ..network import Request, Response
from ..project import Commit, CommitMatch, File, Hit, HostError, Lineage, Project
from ..query import Query, in_scopes
from ..relations import ROLES_IN_CODE, Callee, Calls, Link, LinkCount, Links, Subtypes, Target
from ..search import Citation, Purpose, Quote, Task, Word
from ..syntax import Definition, Landmark, Outline, Usage
from ..text import decode, with_lf_line_ends
from . import search, syntax
from .samples import definition

__all__ = ["TestHost", "definition"]


class TestHost(Project):
    """A stand-in for the host, whose project is the folder `root`, with nothing hidden.

    Every search finds `hits`, and the history is `commits`, newest first. A search of the
    history finds each commit whose message has any of its words. No credential is masked.
    The cache is `.proagent/cache` in the folder.

    Every trace finds `lineage`, and every diff `diff`.
    A file that is not in `outlines` has no language, and a `problem`.
    `dependencies` has those of each path, and any with `names` also make that path a user.
    The other services are worked out from these and the files, by far simpler rules than the
    host's.

    No name is resolved: `links`, `callees` and `implementations` give each target's, by its name.

    `server` answers each request, and nothing is sent. Without one, every request is refused.
    """

    # Keeps pytest from collecting this class for its name.
    __test__ = False

    def __init__(
        self,
        root: str | Path,
        *,
        settings: Mapping[str, Any] | None = None,
        hits: Iterable[Hit] = (),
        commits: Iterable[Commit] = (),
        outlines: Iterable[Outline] = (),
        dependencies: Mapping[str, Sequence[Dependency]] | None = None,
        lineage: Lineage | None = None,
        diff: Diff | None = None,
        links: Mapping[str, Sequence[Link]] | None = None,
        callees: Mapping[str, Sequence[Callee]] | None = None,
        implementations: Mapping[str, Sequence[Definition]] | None = None,
        wanted_roles: Iterable[ReferenceKind] = (),
        server: Callable[[Request], Response] | None = None,
    ) -> None:
        super().__init__([Path(root)], Path(root, ".proagent", "cache"))
        self.cache.mkdir(parents=True, exist_ok=True)
        self._settings = dict(settings or {})
        self._hits = list(hits)
        self._commits = list(commits)
        self._outlines = {outline.path: outline for outline in outlines}
        self._dependencies = dict(dependencies or {})
        self._lineage = lineage or Lineage()
        self._diff = diff
        self._links = links or {}
        self._callees = callees or {}
        self._implementations = implementations or {}
        self._wanted_roles = list(wanted_roles)
        self._server = server

    def ask(self, framework: type[Framework], query: Query) -> Retrieval:
        """Runs `discover` on a new instance, then `retrieve`."""
        instance = framework()
        instance.discover(self)
        return answer(instance, self, query)

    def files(self, scopes: Sequence[str] = ()) -> list[File]:
        found = []
        for file in self.roots[0].rglob("*"):
            path = self.cite(file)
            is_listed = file.is_file() and not (file.is_symlink() or path.startswith(".proagent/"))
            if is_listed and in_scopes(scopes, path):
                content = file.read_bytes()
                stamp = int.from_bytes(hashlib.sha256(content).digest()[:8])
                found.append(File(path, len(content), stamp))
        return sorted(found, key=lambda file: file.path)

    def text(self, path: str) -> str:
        try:
            text = decode((self.roots[0] / path).read_bytes())
        except OSError as error:
            raise HostError(f"cannot read `{path}`: {error}") from error
        # A stray NUL does not make a file binary.
        if text.count("\0") * 10 > len(text):
            raise HostError(f"`{path}` is binary")
        return with_lf_line_ends(text)

    def search(self, text: str, scopes: Sequence[str] = (), files: int = 10) -> list[Hit]:
        hits = [hit for hit in self._hits if in_scopes(scopes, hit.path)]
        best_paths = list(dict.fromkeys(hit.path for hit in hits))[:files]
        return [hit for hit in hits if hit.path in best_paths]

    def passages(self, text: str, scopes: Sequence[str] = (), limit: int = 10) -> list[Hit]:
        return [hit for hit in self._hits if in_scopes(scopes, hit.path)][:limit]

    def quotes(self, text: str, scopes: Sequence[str] = (), limit: int = 10) -> list[Quote]:
        return search.quotes(self, text, scopes)[:limit]

    def citations(self, text: str, scopes: Sequence[str] = ()) -> list[Citation]:
        return search.citations(self, text, scopes)

    def purposes(self, paths: Sequence[str]) -> list[Purpose]:
        return [search.purpose(self, path) for path in paths]

    def words(self, texts: Sequence[str]) -> list[list[Word]]:
        return [search.words(text) for text in checked.texts("texts", texts)]

    def classify(self, text: str) -> Task:
        return search.classify(text)

    def head(self) -> str | None:
        return self._commits[0].id if self._commits else None

    def log(self, scopes: Sequence[str] = (), skip: int = 0, limit: int = 100) -> list[Commit]:
        commits = [
            commit
            for commit in self._commits
            if not scopes or any(in_scopes(scopes, path) for path in commit.paths)
        ]
        return commits[skip : skip + limit]

    def search_commits(
        self, text: str, scopes: Sequence[str] = (), limit: int = 10
    ) -> list[CommitMatch]:
        wanted = Query(text).words()
        found = []
        for commit in self.log(scopes, limit=len(self._commits)):
            words = Query(commit.message).words()
            if terms := [word for word in wanted if word in words]:
                share = len(terms) / len(wanted)
                found.append(CommitMatch(commit, share, share, terms))
        return sorted(found, key=lambda match: -match.score)[:limit]

    def trace(self, path: str, lines: Lines) -> Lineage:
        # A file that cannot be read has no lineage, and this raises.
        self.text(path)
        return self._lineage

    def diff(self, revisions: str | None = None) -> Diff | None:
        return self._diff or (Diff() if revisions is None else None)

    def outlines(self, paths: Sequence[str]) -> list[Outline]:
        return [syntax.outline(self, path, self._outlines.get(path)) for path in paths]

    def definitions(
        self, name: str, scopes: Sequence[str] = (), limit: int = 10
    ) -> list[Definition]:
        return syntax.definitions(self, name, scopes)[:limit]

    def dependencies(self, paths: Sequence[str], by_name: bool = False) -> list[FileDependencies]:
        return [syntax.dependencies(it, self._dependencies, by_name) for it in self.outlines(paths)]

    def definitions_at(self, lines: Sequence[tuple[str, int]]) -> list[Definition]:
        outlines = self.outlines(list(dict.fromkeys(path for path, _ in lines)))
        return [
            it
            for outline in outlines
            for it in outline.definitions
            if any(at == it.path and it.comment_first <= line <= it.lines[1] for at, line in lines)
        ]

    def users(self, paths: Sequence[str]) -> Users:
        return syntax.users(paths, self._dependencies)

    def defining_files(self, name: str, scopes: Sequence[str] = ()) -> list[str]:
        return syntax.defining_files(self, name, scopes)

    def similar_names(self, name: str, scopes: Sequence[str] = (), limit: int = 10) -> list[str]:
        return syntax.similar_names(self, name, scopes)[:limit]

    def references(
        self, name: str, scopes: Sequence[str] = (), limit: int = 100, with_mentions: bool = False
    ) -> Usage:
        return syntax.references(self, name, scopes, limit, with_mentions)

    def landmarks(self, scopes: Sequence[str] = (), limit: int = 10) -> list[Landmark]:
        return syntax.landmarks(self, scopes)[:limit]

    def links(
        self,
        targets: Sequence[Target],
        scopes: Sequence[str] = (),
        roles: Sequence[ReferenceKind] = ROLES_IN_CODE,
        limit: int = 100,
    ) -> list[Links]:
        found = []
        for name in map(_name_of, targets):
            every = [it for it in self._links.get(name, ()) if in_scopes(scopes, it.path)]
            counts = [LinkCount(it.path, it.role, it.tie, it.is_test, 1) for it in every]
            listed = [it for it in every if it.role in roles][:limit]
            found.append(Links(self.definitions(name), listed, counts))
        return found

    def callees(self, targets: Sequence[Target]) -> list[Calls]:
        return [Calls(self._callees.get(_name_of(it), ())) for it in targets]

    def implementations(self, target: Target, scopes: Sequence[str] = ()) -> Subtypes:
        every = self._implementations.get(_name_of(target), ())
        return Subtypes([it for it in every if in_scopes(scopes, it.path)])

    def wanted_roles(self) -> list[ReferenceKind]:
        return list(self._wanted_roles)

    def _exchange(self, request: Request) -> Response:
        return self._server(request) if self._server else super()._exchange(request)

    def settings(self) -> dict[str, Any]:
        return dict(self._settings)


def _name_of(target: Target) -> str:
    return target if isinstance(target, str) else target.name
