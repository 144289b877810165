"""The test host's `syntax` service. It parses nothing, and works from the supplied outlines."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..dependencies import Dependency, FileDependencies, User, Users
from ..project import HostError, Project
from ..search import Purpose
from ..syntax import Definition, Landmark, Outline, Reference, Role, Tally, Usage
from .search import purpose, texts


def outline(host: Project, path: str, supplied: Outline | None) -> Outline:
    """The supplied outline, with its empty signatures and statements filled in from the file."""
    try:
        lines = dict(enumerate(host.text(path).split("\n"), 1))
    except HostError:
        return Outline(path, problem="cannot be read")
    if supplied is None:
        return Outline(path, problem="is in no language that can be parsed")
    definitions = [
        replace(it, signature=it.signature or lines.get(it.signature_first, ""))
        for it in supplied.definitions
    ]
    imports = [
        replace(it, statement=it.statement or lines.get(it.line, "").strip())
        for it in supplied.imports
    ]
    return replace(supplied, definitions=definitions, imports=imports)


def definitions(host: Project, name: str, scopes: Sequence[str]) -> list[Definition]:
    wanted = _parts(name)
    everything = _all_definitions(host, scopes)
    found = [it for it in everything if _parts(it.qualified_name)[-len(wanted) :] == wanted]
    return sorted(found, key=lambda it: (it.is_test, it.is_declaration))


def defining_files(host: Project, name: str, scopes: Sequence[str]) -> list[str]:
    all_definitions = _all_definitions(host, scopes)
    return sorted({it.path for it in all_definitions if it.name.lower() == name.lower()})


def similar_names(host: Project, name: str, scopes: Sequence[str]) -> list[str]:
    """Finds the names that hold `name` in any case, but no misspellings."""
    wanted = name.lower()
    names = {it.name for it in _all_definitions(host, scopes) if wanted in it.name.lower()}
    return sorted(names, key=lambda it: (it.lower().find(wanted), len(it), it))


def references(
    host: Project, name: str, scopes: Sequence[str], limit: int, with_mentions: bool
) -> Usage:
    found: list[Reference] = []
    tallies = []
    for path, text in texts(host, scopes):
        parsed = host.outline(path)
        if in_file := _references_in(parsed, text, purpose(host, path), name):
            tallies.append(_tally(parsed, in_file))
            found.extend(it for it in in_file if with_mentions or it.role != Role.MENTION)
    defining = {tally.path for tally in tallies if tally.definitions}
    found.sort(key=lambda it: (not it.is_likely, it.path not in defining, it.is_test))
    return Usage(found[:limit], tallies)


def dependencies(
    file: Outline, supplied: Mapping[str, Sequence[Dependency]], by_name: bool
) -> FileDependencies:
    found = [it for it in supplied.get(file.path, ()) if by_name or not it.names]
    return FileDependencies(file.path, file.language is not None, file.problem, (), found)


def users(paths: Sequence[str], supplied: Mapping[str, Sequence[Dependency]]) -> Users:
    files = []
    for path in sorted(supplied.keys() - set(paths)):
        if uses := [it for it in supplied[path] if it.names and it.path in paths]:
            names = [name for it in uses for name in it.names]
            files.append(User(path, min(it.line for it in uses), names))
    return Users(files)


def landmarks(host: Project, scopes: Sequence[str]) -> list[Landmark]:
    sources = [it for it in texts(host, ()) if purpose(host, it[0]) == Purpose.SOURCE]
    found = []
    for it in _all_definitions(host, scopes):
        users = sum(path != it.path and _has_word(text, it.name) for path, text in sources)
        if users and not it.is_test:
            found.append(Landmark(it, users))
    return sorted(found, key=lambda landmark: -landmark.users)


def _all_definitions(host: Project, scopes: Sequence[str]) -> list[Definition]:
    outlines = host.outlines([file.path for file in host.files(scopes)])
    return [definition for it in outlines for definition in it.definitions]


def _references_in(parsed: Outline, text: str, meant_as: Purpose, name: str) -> list[Reference]:
    *qualifiers, name = _parts(name)
    is_likely = not qualifiers or _has_word(text, qualifiers[-1])
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        if not _has_word(line, name):
            continue
        around = [it for it in parsed.definitions if it.lines.first <= number <= it.lines.last]
        role = Role.MENTION if meant_as == Purpose.PROSE else _role(parsed, number, line, name)
        holder = around[-1].qualified_name if around else None
        is_test = meant_as == Purpose.TEST or any(it.is_test for it in around)
        found.append(Reference(parsed.path, number, line.strip(), role, holder, is_test, is_likely))
    return found


def _role(parsed: Outline, number: int, line: str, name: str) -> Role:
    """Only a line that is all comment counts as a mention."""
    for it in parsed.definitions:
        if it.name == name and it.signature_first == number:
            return Role.DECLARATION if it.is_declaration else Role.DEFINITION
    if any(it.line == number for it in parsed.imports):
        return Role.IMPORT
    if line.lstrip().startswith(("//", "/*", "# ")):
        return Role.MENTION
    return Role.CALL if f"{name}(" in line else Role.USE


def _tally(parsed: Outline, found: Sequence[Reference]) -> Tally:
    roles = Counter(it.role for it in found)
    return Tally(
        path=parsed.path,
        definitions=roles[Role.DEFINITION],
        declarations=roles[Role.DECLARATION],
        calls=roles[Role.CALL],
        imports=roles[Role.IMPORT],
        uses=roles[Role.USE],
        mentions=roles[Role.MENTION],
        in_tests=sum(it.is_test and it.role != Role.MENTION for it in found),
        is_guess=parsed.language is None,
    )


def _parts(name: str) -> list[str]:
    return name.replace("::", ".").split(".")


def _has_word(text: str, word: str) -> bool:
    return word in re.findall(r"\w+", text)
