"""Makes a framework the component's export. It can be imported only under componentize-py."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from componentize_py_types import Err
from wit_world import exports
from wit_world.exports import framework as wire
from wit_world.imports import facts

from . import checked
from .answer import Retrieval, Snippet
from .facts import SnippetKind
from .failure import summarise
from .framework import Framework, answer
from .host import HostProject
from .project import Project
from .query import Query

T = TypeVar("T")


def export(framework: type[Framework]) -> type[exports.Framework]:
    """Returns the class that componentize-py looks for under the name `Framework`."""
    # This runs during the build, so a faulty `info` fails there.
    info = wire.Info(
        name=checked.text("name", framework.info.name),
        version=checked.text("version", framework.info.version),
        description=checked.text("description", framework.info.description),
        capabilities=checked.texts("capabilities", framework.info.capabilities),
    )
    discovered: tuple[Framework, Project] | None = None

    def discover(roots: list[str]) -> None:
        nonlocal discovered
        discovered = None
        project = HostProject([Path(root) for root in roots], Path("/cache"))
        instance = framework()
        instance.discover(project)
        discovered = instance, project

    def retrieve(asked: wire.Query) -> wire.Retrieval:
        if discovered is None:
            raise RuntimeError("`discover` has not run")
        query = Query(asked.task, asked.scopes, asked.max_bytes, asked.depth, asked.capability)
        retrieval = answer(*discovered, query)
        _state_facts(retrieval)
        return _wire_retrieval(retrieval)

    class Exported(exports.Framework):
        def describe(self) -> wire.Info:
            return info

        def discover(self, roots: list[str]) -> None:
            reporting_errors(lambda: discover(roots))

        def retrieve(self, query: wire.Query) -> wire.Retrieval:
            return reporting_errors(lambda: retrieve(query))

    return Exported


def reporting_errors(call: Callable[[], T]) -> T:
    """Turns any exception into `Err`, because every other kind aborts the interpreter."""
    try:
        return call()
    except BaseException as error:
        traceback.print_exc()
        raise Err(summarise(error)) from None
    finally:
        # The interpreter never exits, so nothing else would flush a print.
        sys.stdout.flush()
        sys.stderr.flush()


def _state_facts(retrieval: Retrieval) -> None:
    if retrieval.follow_ups or any(snippet.kind for snippet in retrieval.snippets):
        follow_ups = [
            facts.FollowUp(it.missing, facts.Command[it.command.name], it.target)
            for it in retrieval.follow_ups
        ]
        facts.state([_wire_fact(snippet) for snippet in retrieval.snippets], follow_ups)


def _wire_fact(snippet: Snippet) -> facts.Fact:
    if snippet.role is not None:
        return facts.Fact_Reference(facts.Reference(facts.Role[snippet.role.name], snippet.holder))
    if snippet.kind is SnippetKind.DEFINITION:
        return facts.Fact_Definition()
    if snippet.kind is SnippetKind.RUNNER_UP:
        return facts.Fact_RunnerUp()
    return facts.Fact_Passage()


def _wire_retrieval(retrieval: Retrieval) -> wire.Retrieval:
    return wire.Retrieval(
        snippets=[_wire_snippet(snippet) for snippet in retrieval.snippets],
        truncated=bool(retrieval.truncated),
        warnings=checked.texts("warnings", retrieval.warnings),
    )


def _wire_snippet(snippet: Snippet) -> wire.Snippet:
    lines = None
    if snippet.lines is not None:
        lines = wire.Lines(*(checked.count("lines", number) for number in snippet.lines))
    return wire.Snippet(
        path=checked.text("path", snippet.path),
        text=checked.text("text", snippet.text),
        reason=checked.text("reason", snippet.reason),
        confidence=checked.number("confidence", snippet.confidence),
        stale=bool(snippet.stale),
        provenance=checked.texts("provenance", snippet.provenance),
        lines=lines,
    )
