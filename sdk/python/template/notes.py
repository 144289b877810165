"""Finds the TODO and FIXME notes that share words with a task."""

from dataclasses import replace
from itertools import pairwise

from proagent_sdk import Framework, HostError, Info, Lines, Project, Query, Retrieval, Snippet

MARKERS = ("TODO", "FIXME")
LINES_PER_NOTE = 3
NOTES_PER_DEPTH = 10
# A longer note is minified code, and would use up the budget.
MAX_NOTE_BYTES = 1000
# Shorter words, such as "a" and "is", match nearly everything.
MIN_WORD_LENGTH = 3


class Notes(Framework):
    info = Info(
        name="my-framework",
        version="0.1.0",
        description="TODO and FIXME notes that bear on the task",
        capabilities=["search"],
    )

    def discover(self, project: Project) -> None:
        self.notes: list[Snippet] = []
        for file in project.files():
            try:
                text = project.text(file.path)
            except HostError:
                continue  # A binary file has no text, and so no notes.
            self.notes += find_notes(file.path, text)

    def retrieve(self, project: Project, query: Query) -> Retrieval:
        words = [word for word in query.words() if len(word) >= MIN_WORD_LENGTH]
        found = []
        for note in self.notes:
            haystack = f"{note.path}\n{note.text}".lower()
            matched = [word for word in words if word in haystack]
            if matched and query.covers(note.path):
                reason = f"matched: {', '.join(matched)}"
                found.append(replace(note, reason=reason, confidence=len(matched) / len(words)))
        if not found:
            return Retrieval(warnings=["no note shares a word with the task"])
        # The sort is stable, so ties stay in path order and the answer never varies.
        found.sort(key=lambda note: -note.confidence)
        limit = NOTES_PER_DEPTH * (1 + (query.depth or 0))
        return Retrieval.fill(found[:limit], query.max_bytes)


def find_notes(path: str, text: str) -> list[Snippet]:
    """Each marked line with the lines after it, stopping short of the next note."""
    if not has_marker(text):
        return []
    lines = text.split("\n")
    starts = [number for number, line in enumerate(lines, 1) if has_marker(line)]
    notes = []
    for start, following in pairwise([*starts, len(lines) + 1]):
        note = "\n".join(lines[start - 1 : min(start + LINES_PER_NOTE, following) - 1]).rstrip()
        if len(note.encode()) <= MAX_NOTE_BYTES:
            notes.append(Snippet(path, note, lines=Lines(start, start + note.count("\n"))))
    return notes


def has_marker(text: str) -> bool:
    return any(marker in text for marker in MARKERS)
