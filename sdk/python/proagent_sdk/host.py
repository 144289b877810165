"""The real host's services. It can be imported only under componentize-py."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, TypeVarTuple

from componentize_py_types import Err
from wit_world.imports import files, history, search, settings

from . import checked
from .answer import Lines
from .project import Commit, CommitMatch, File, Hit, HostError, Project

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_LARGEST_PAGE = 10_000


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
        return [
            Hit(
                path=hit.path,
                lines=Lines(hit.first, hit.last),
                focus=hit.focus,
                score=hit.score,
                coverage=hit.coverage,
                terms=hit.terms,
                defines=hit.defines,
            )
            for hit in hits
        ]

    def head(self) -> str | None:
        return _call(history.head)

    def log(self, scopes: Sequence[str] = (), skip: int = 0, limit: int = 100) -> list[Commit]:
        commits = _call(
            history.log,
            checked.texts("scopes", scopes),
            checked.count("skip", skip),
            checked.count("limit", limit),
        )
        return [_commit(commit) for commit in commits]

    def search_commits(
        self, text: str, scopes: Sequence[str] = (), limit: int = 10
    ) -> list[CommitMatch]:
        found = _call(
            history.find,
            checked.text("text", text),
            checked.texts("scopes", scopes),
            checked.count("limit", limit),
        )
        return [CommitMatch(_commit(it.commit), it.score, it.coverage, it.terms) for it in found]

    def settings(self) -> dict[str, Any]:
        return dict(json.loads(settings.json()))


def _commit(commit: history.Commit) -> Commit:
    return Commit(commit.id, commit.time, commit.message, commit.paths)


def _call(service: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    try:
        return service(*arguments)
    except Err as error:
        raise HostError(error.value) from None
