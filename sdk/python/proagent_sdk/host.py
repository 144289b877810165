"""The real host's services. It can be imported only under componentize-py."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, TypeVarTuple

from componentize_py_types import Err
from wit_world.imports import facts, files, history, http, search, settings, syntax

from . import checked, convert
from .answer import Lines
from .dependencies import FileDependencies, Users
from .diff import Diff
from .facts import ReferenceKind
from .network import Request, Response
from .project import Commit, CommitMatch, File, Hit, HostError, Lineage, Project
from .relations import ROLES_IN_CODE, Calls, Links, Subtypes, Target
from .search import Citation, Purpose, Quote, Task, Word
from .syntax import Definition, Landmark, Outline, Usage

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_LARGEST_PAGE = 10_000

# A reply holds only so many outlines, so more paths than this would be sent in vain.
_OUTLINES_PER_CALL = 256
_DEPENDENCIES_PER_CALL = 4096


class HostProject(Project):
    """The project, as the sandbox shows it."""

    def files(self, scopes: Sequence[str] = ()) -> list[File]:
        within = checked.texts("scopes", scopes)
        found: list[File] = []
        while page := _call(files.page, within, found[-1].path if found else None, _LARGEST_PAGE):
            found.extend(File(file.path, file.size, file.stamp) for file in page)
        return found

    def text(self, path: str) -> str:
        return _call(files.text, checked.text("path", path))

    def search(self, text: str, scopes: Sequence[str] = (), files: int = 10) -> list[Hit]:
        hits = _call(
            search.find,
            checked.text("text", text),
            checked.texts("scopes", scopes),
            checked.count("files", files),
        )
        return [convert.hit(hit) for hit in hits]

    def passages(self, text: str, scopes: Sequence[str] = (), limit: int = 10) -> list[Hit]:
        found = _call(
            search.passages,
            checked.text("text", text),
            checked.texts("scopes", scopes),
            checked.count("limit", limit),
        )
        return [convert.hit(it) for it in found]

    def quotes(self, text: str, scopes: Sequence[str] = (), limit: int = 10) -> list[Quote]:
        found = _call(
            search.quotes,
            checked.text("text", text),
            checked.texts("scopes", scopes),
            checked.count("limit", limit),
        )
        return [Quote(it.path, Lines(it.first, it.last), it.share) for it in found]

    def citations(self, text: str, scopes: Sequence[str] = ()) -> list[Citation]:
        found = _call(search.citations, checked.text("text", text), checked.texts("scopes", scopes))
        return [convert.citation(it) for it in found]

    def purposes(self, paths: Sequence[str]) -> list[Purpose]:
        wanted = checked.texts("paths", paths)
        found: list[Purpose] = []
        for start in range(0, len(wanted), _LARGEST_PAGE):
            page = _call(search.purposes, wanted[start : start + _LARGEST_PAGE])
            found.extend(Purpose[it.name] for it in page)
        return found

    def words(self, texts: Sequence[str]) -> list[list[Word]]:
        found = _call(search.words, checked.texts("texts", texts))
        return [[Word(it.text, it.stem, it.is_filler) for it in words] for words in found]

    def classify(self, text: str) -> Task:
        task = _call(search.classify, checked.text("text", text))
        return Task(task.name, task.quotation, task.is_report)

    def head(self) -> str | None:
        return _call(history.head)

    def log(self, scopes: Sequence[str] = (), skip: int = 0, limit: int = 100) -> list[Commit]:
        commits = _call(
            history.log,
            checked.texts("scopes", scopes),
            checked.count("skip", skip),
            checked.count("limit", limit),
        )
        return [convert.commit(commit) for commit in commits]

    def search_commits(
        self, text: str, scopes: Sequence[str] = (), limit: int = 10
    ) -> list[CommitMatch]:
        found = _call(
            history.find,
            checked.text("text", text),
            checked.texts("scopes", scopes),
            checked.count("limit", limit),
        )
        return [
            CommitMatch(convert.commit(it.commit), it.score, it.coverage, it.terms) for it in found
        ]

    def trace(self, path: str, lines: Lines) -> Lineage:
        first, last = (checked.count("lines", number) for number in lines)
        return convert.lineage(_call(history.trace, checked.text("path", path), first, last))

    def diff(self, revisions: str | None = None) -> Diff | None:
        wanted = None if revisions is None else checked.text("revisions", revisions)
        found = _call(history.diff, wanted)
        return None if found is None else convert.diff(found)

    def outlines(self, paths: Sequence[str]) -> list[Outline]:
        wanted = checked.texts("paths", paths)
        found: list[Outline] = []
        while rest := wanted[len(found) : len(found) + _OUTLINES_PER_CALL]:
            found.extend(convert.outline(it) for it in _call(syntax.outlines, rest))
        return found

    def definitions(
        self, name: str, scopes: Sequence[str] = (), limit: int = 10
    ) -> list[Definition]:
        found = _call(
            syntax.definitions,
            checked.text("name", name),
            checked.texts("scopes", scopes),
            checked.count("limit", limit),
        )
        return [convert.definition(it) for it in found]

    def dependencies(self, paths: Sequence[str], by_name: bool = False) -> list[FileDependencies]:
        wanted = checked.texts("paths", paths)
        found: list[FileDependencies] = []
        while rest := wanted[len(found) : len(found) + _DEPENDENCIES_PER_CALL]:
            page = _call(syntax.dependencies, rest, bool(by_name))
            found.extend(convert.file_dependencies(it) for it in page)
        return found

    def definitions_at(self, lines: Sequence[tuple[str, int]]) -> list[Definition]:
        pairs = [(checked.text("path", path), checked.count("line", line)) for path, line in lines]
        found = _call(syntax.definitions_at, pairs)
        return [convert.definition(it) for it in found]

    def users(self, paths: Sequence[str]) -> Users:
        return convert.users(_call(syntax.users, checked.texts("paths", paths)))

    def defining_files(self, name: str, scopes: Sequence[str] = ()) -> list[str]:
        return _call(
            syntax.defining_files, checked.text("name", name), checked.texts("scopes", scopes)
        )

    def similar_names(self, name: str, scopes: Sequence[str] = (), limit: int = 10) -> list[str]:
        return _call(
            syntax.similar_names,
            checked.text("name", name),
            checked.texts("scopes", scopes),
            checked.count("limit", limit),
        )

    def references(
        self, name: str, scopes: Sequence[str] = (), limit: int = 100, with_mentions: bool = False
    ) -> Usage:
        found = _call(
            syntax.references,
            checked.text("name", name),
            checked.texts("scopes", scopes),
            checked.count("limit", limit),
            bool(with_mentions),
        )
        return convert.usage(found)

    def landmarks(self, scopes: Sequence[str] = (), limit: int = 10) -> list[Landmark]:
        found = _call(
            syntax.landmarks, checked.texts("scopes", scopes), checked.count("limit", limit)
        )
        return [Landmark(convert.definition(it.definition), it.users) for it in found]

    def links(
        self,
        targets: Sequence[Target],
        scopes: Sequence[str] = (),
        roles: Sequence[ReferenceKind] = ROLES_IN_CODE,
        limit: int = 100,
    ) -> list[Links]:
        found = _call(
            syntax.links,
            convert.targets(targets),
            checked.texts("scopes", scopes),
            [facts.Role[ReferenceKind(it).name] for it in roles],
            checked.count("limit", limit),
        )
        return [convert.links(it) for it in found]

    def callees(self, targets: Sequence[Target]) -> list[Calls]:
        return [convert.calls(it) for it in _call(syntax.callees, convert.targets(targets))]

    def implementations(self, target: Target, scopes: Sequence[str] = ()) -> Subtypes:
        (wanted,) = convert.targets([target])
        found = _call(syntax.implementations, wanted, checked.texts("scopes", scopes))
        return Subtypes([convert.definition(it) for it in found.definitions], found.is_complete)

    def wanted_roles(self) -> list[ReferenceKind]:
        return [ReferenceKind[it.name] for it in facts.wanted_roles()]

    def _exchange(self, request: Request) -> Response:
        if not isinstance(request.body, bytes):
            raise TypeError(f"`body` must be bytes, not {type(request.body).__name__}")
        sent = http.Request(
            method=checked.text("method", request.method),
            url=checked.text("url", request.url),
            headers=[
                (checked.text("headers", name), checked.text(name, value))
                for name, value in request.headers.items()
            ],
            body=request.body,
        )
        received = _call(http.send, sent)
        headers: dict[str, str] = {}
        for name, value in received.headers:
            headers[name] = f"{headers[name]}, {value}" if name in headers else value
        return Response(received.status, received.body, headers)

    def settings(self) -> dict[str, Any]:
        return dict(json.loads(settings.json()))


def _call(service: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    try:
        return service(*arguments)
    except Err as error:
        raise HostError(error.value) from None
