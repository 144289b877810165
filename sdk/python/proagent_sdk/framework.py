"""The one class that a plugin implements."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, ClassVar

from . import checked
from .answer import Info, Retrieval, Snippet
from .facts import Command, FollowUp, ReferenceKind, SnippetKind
from .needs import Needs
from .project import Project
from .query import Query


class Framework(ABC):
    """A source of context. An exception reaches the user as a `plugin-error` diagnostic."""

    info: ClassVar[Info]
    """Says what this framework is."""

    @classmethod
    def needs(cls, settings: dict[str, Any]) -> Needs:
        """Says what it needs, such as hosts, given its settings. By default, nothing."""
        return Needs()

    def discover(self, project: Project) -> None:  # noqa: B027 (overriding it is optional)
        """Prepares for queries, on a new instance. Only here is `project.cache` writable."""

    @abstractmethod
    def retrieve(self, project: Project, query: Query) -> Retrieval:
        """Answers a query, best snippet first."""


def answer(framework: Framework, project: Project, query: Query) -> Retrieval:
    """Calls `retrieve`, checks its facts, and gives the default provenance where there is none."""
    retrieval = framework.retrieve(project, query)
    if not isinstance(retrieval, Retrieval):
        raise TypeError(f"`retrieve` must return a Retrieval, not {type(retrieval).__name__}")
    snippets = [
        replace(snippet, provenance=snippet.provenance or [framework.info.name, snippet.path])
        for snippet in retrieval.snippets
    ]
    return replace(
        retrieval,
        snippets=[_with_checked_facts(snippet) for snippet in snippets],
        follow_ups=[_checked_follow_up(follow_up) for follow_up in retrieval.follow_ups],
    )


def _with_checked_facts(snippet: Snippet) -> Snippet:
    kind = None if snippet.kind is None else checked.one_of("kind", snippet.kind, SnippetKind)
    if kind is SnippetKind.REFERENCE:
        role = checked.one_of("role", snippet.role, ReferenceKind)
        holder = None if snippet.holder is None else checked.text("holder", snippet.holder)
        return replace(snippet, kind=kind, role=role, holder=holder)
    if snippet.role is not None or snippet.holder is not None:
        raise ValueError("a snippet has a `role` or a `holder`, so its `kind` must be reference")
    return replace(snippet, kind=kind)


def _checked_follow_up(follow_up: object) -> FollowUp:
    if not isinstance(follow_up, FollowUp):
        raise TypeError(f"`follow_ups` must hold FollowUps, not {type(follow_up).__name__}")
    return FollowUp(
        missing=checked.text("missing", follow_up.missing),
        command=checked.one_of("command", follow_up.command, Command),
        target=checked.text("target", follow_up.target),
    )
