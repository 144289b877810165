"""Turns what the services return into this package's own types. Only `host` imports it."""

from collections.abc import Sequence

from wit_world.imports import history, search, syntax

from . import checked
from .answer import Lines
from .dependencies import Dependency, FileDependencies, User, Users
from .diff import Cut, Diff, FileDiff, RemovedDefinition, Status
from .facts import ReferenceKind
from .project import Change, Commit, Hit, Lineage
from .relations import Callee, Calls, Link, LinkCount, Links, Target, Tie
from .search import Citation
from .syntax import Definition, Import, Kind, Outline, Reference, Role, Tally, Usage


def hit(wire: search.Hit) -> Hit:
    return Hit(
        path=wire.path,
        lines=Lines(wire.first, wire.last),
        focus=wire.focus,
        score=wire.score,
        coverage=wire.coverage,
        terms=wire.terms,
        defines=wire.defines,
    )


def citation(wire: search.Citation) -> Citation:
    lines = None if wire.first is None else Lines(wire.first, wire.last or wire.first)
    return Citation(wire.path, lines, wire.function, wire.certainty)


def commit(wire: history.Commit) -> Commit:
    return Commit(wire.id, wire.time, wire.message, wire.paths)


def lineage(wire: history.Lineage) -> Lineage:
    changes = [Change(commit(it.commit), it.added, it.removed, it.surviving) for it in wire.changes]
    return Lineage(changes, wire.uncommitted, wire.cut_short)


def diff(wire: history.Difference) -> Diff:
    return Diff([_file_diff(it) for it in wire.files], wire.gaps)


def _file_diff(wire: history.FileDiff) -> FileDiff:
    removed = [
        RemovedDefinition(it.name, it.qualified_name, Kind[it.kind.name])
        for it in wire.removed or ()
    ]
    return FileDiff(
        path=wire.path,
        status=Status[wire.status.name],
        earlier_path=wire.earlier_path,
        written=[Lines(first, last) for first, last in wire.written],
        cuts=[Cut(it.after, it.holder) for it in wire.cuts],
        removed=None if wire.removed is None else removed,
        problem=wire.problem,
    )


def definition(wire: syntax.Definition) -> Definition:
    return Definition(
        path=wire.path,
        name=wire.name,
        qualified_name=wire.qualified_name,
        kind=Kind[wire.kind.name],
        lines=Lines(wire.first, wire.last),
        comment_first=wire.comment_first,
        signature=wire.signature,
        signature_first=wire.signature_first,
        depth=wire.depth,
        is_declaration=wire.is_declaration,
        is_test=wire.is_test,
        is_guess=wire.is_guess,
    )


def outline(wire: syntax.Outline) -> Outline:
    return Outline(
        path=wire.path,
        language=wire.language,
        definitions=[definition(it) for it in wire.definitions],
        imports=[Import(it.line, it.module, it.names, it.statement) for it in wire.imports],
        problem=wire.problem,
    )


def file_dependencies(wire: syntax.FileDependencies) -> FileDependencies:
    dependencies = [
        Dependency(it.path, it.line, it.names, it.is_folder, it.is_declaration)
        for it in wire.dependencies
    ]
    return FileDependencies(
        wire.path, wire.is_parsed, wire.problem, wire.manifest_problems, dependencies
    )


def users(wire: syntax.UserList) -> Users:
    return Users([User(it.path, it.line, it.names) for it in wire.files], wire.problems)


def usage(wire: syntax.Usage) -> Usage:
    return Usage([_reference(it) for it in wire.references], [_tally(it) for it in wire.files])


def _reference(wire: syntax.Reference) -> Reference:
    return Reference(
        path=wire.path,
        line=wire.line,
        text=wire.text,
        role=Role[wire.role.name],
        holder=wire.holder,
        is_test=wire.is_test,
        is_likely=wire.is_likely,
    )


def _tally(wire: syntax.Tally) -> Tally:
    return Tally(
        path=wire.path,
        definitions=wire.definitions,
        declarations=wire.declarations,
        calls=wire.calls,
        imports=wire.imports,
        uses=wire.uses,
        mentions=wire.mentions,
        in_tests=wire.in_tests,
        unsorted=wire.unsorted,
        is_guess=wire.is_guess,
    )


def targets(given: Sequence[Target]) -> list[syntax.Target]:
    """The one conversion that goes the other way."""
    if isinstance(given, str):
        raise TypeError("`targets` must be a list, not one string")
    return [_target(it) for it in given]


def _target(it: Target) -> syntax.Target:
    if isinstance(it, str):
        return syntax.Target_Name(checked.text("target", it))
    line = checked.count("line", it.signature_first if isinstance(it, Definition) else it.line)
    place = syntax.Place(checked.text("path", it.path), checked.text("name", it.name), line)
    return syntax.Target_Place(place)


def links(wire: syntax.Linkage) -> Links:
    return Links(
        definitions=[definition(it) for it in wire.definitions],
        links=[_link(it) for it in wire.links],
        counts=[
            LinkCount(it.path, ReferenceKind[it.role.name], Tie[it.tie.name], it.is_test, it.lines)
            for it in wire.counts
        ],
        unanalysed=wire.unanalysed,
        guessed=wire.guessed,
    )


def _link(wire: syntax.Link) -> Link:
    return Link(
        path=wire.path,
        line=wire.line,
        text=wire.text,
        role=ReferenceKind[wire.role.name],
        holder=definition(wire.holder) if wire.holder else None,
        is_test=wire.is_test,
        tie=Tie[wire.tie.name],
        confidence=wire.confidence,
    )


def calls(wire: syntax.Calls) -> Calls:
    return Calls([_callee(it) for it in wire.callees], wire.problem)


def _callee(wire: syntax.Callee) -> Callee:
    called = definition(wire.definition) if wire.definition else None
    return Callee(wire.name, wire.path, wire.line, wire.text, Tie[wire.tie.name], called)
