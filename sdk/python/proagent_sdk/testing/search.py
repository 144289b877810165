"""The test host's quotes, citations, purposes, words and tasks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..answer import Lines
from ..project import HostError, Project
from ..search import Citation, Purpose, Quote, Task, Word

_PURPOSES_BY_WORD = {
    Purpose.GENERATED: {"generated", "min", "lock"},
    Purpose.TEST: {"test", "tests", "spec"},
    Purpose.EXAMPLE: {"example", "examples"},
}
_PURPOSES_BY_ENDING = {
    Purpose.PROSE: (".md", ".rst", ".txt"),
    Purpose.DATA: (".csv", ".json", ".toml", ".xml", ".yaml", ".yml"),
}

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\d_A-Z]+\d*|\d+")
_FILLER = re.compile(r"a|an|and|are|do|does|how|in|is|it|of|on|or|the|to|what|where|why")
_NAME = re.compile(r"`?((?!\d)[\w$]+(?:(?:\.|::)(?!\d)[\w$]+)*)(?:\(\))?`?")
_QUOTATION = re.compile(r"([\"'`])((?:(?!\1).)+)\1", re.DOTALL)
_MAX_QUESTION_WORDS = 30


def texts(host: Project, scopes: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The path and the text of each text file within `scopes`."""
    for file in host.files(scopes):
        with suppress(HostError):
            yield file.path, host.text(file.path)


def quotes(host: Project, wanted: str, scopes: Sequence[str]) -> list[Quote]:
    """Finds only the places that hold the whole text exactly."""
    wanted = wanted.strip()
    if not wanted:
        return []
    found = []
    for path, text in texts(host, scopes):
        for match in re.finditer(re.escape(wanted), text):
            first = text.count("\n", 0, match.start()) + 1
            found.append(Quote(path, Lines(first, first + wanted.count("\n"))))
    return sorted(dict.fromkeys(found), key=lambda it: purpose(host, it.path) != Purpose.SOURCE)


def citations(host: Project, text: str, scopes: Sequence[str]) -> list[Citation]:
    """Finds the paths that end with a file's, each with the line of a `path:12`."""
    paths = [file.path for file in host.files(scopes)]
    found = []
    for typed, line in re.findall(r"([\w./-]*\w)(?::(\d+))?", text):
        if fitting := [path for path in paths if f"/{typed}".endswith(f"/{path}")]:
            lines = Lines(int(line), int(line)) if line else None
            found.append(Citation(max(fitting, key=len), lines))
    return list(dict.fromkeys(found))


def purpose(host: Project, path: str) -> Purpose:
    """Judges a text file by the words of its path."""
    try:
        host.text(path)
    except HostError:
        return Purpose.OTHER
    for found, words in _PURPOSES_BY_WORD.items():
        if words.intersection(re.split(r"[/._-]", path)):
            return found
    for found, endings in _PURPOSES_BY_ENDING.items():
        if path.endswith(endings):
            return found
    return Purpose.SOURCE


def words(text: str) -> list[Word]:
    """A stem is the word without a common ending."""
    return [
        Word(word, re.sub(r"(?<=...)(ing|ed|s)$", "", word), bool(_FILLER.fullmatch(word)))
        for word in map(str.lower, _WORD.findall(text))
    ]


def classify(text: str) -> Task:
    """Knows only the usual qualifiers, and no quotation inside another."""
    name = _NAME.fullmatch(text.strip())
    quotation = _QUOTATION.fullmatch(text.strip())
    return Task(
        name=name[1] if name else None,
        quotation=quotation[2] if quotation else None,
        is_report=len(text.split()) > _MAX_QUESTION_WORDS,
    )
