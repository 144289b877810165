"""What a framework returns, and the helpers that cut it to size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from .facts import FollowUp, ReferenceKind, SnippetKind
from .text import with_lf_line_ends


@dataclass(frozen=True)
class Info:
    """What a user sees before choosing a framework."""

    name: str
    version: str
    description: str
    capabilities: Sequence[str] = ()
    """The kinds of question that it answers, such as `search` or `impact`."""


class Lines(NamedTuple):
    """A range of lines, counted from 1, both ends included."""

    first: int
    last: int


@dataclass(frozen=True)
class Snippet:
    """One piece of context. Derive one from another with `dataclasses.replace`."""

    path: str
    """The file that the text comes from, or a label such as `git:commit:1a2b3c`."""
    text: str
    reason: str = ""
    """Why this answers the task."""
    confidence: float = 0.5
    """From 0 to 1."""
    stale: bool = False
    """Whether the text may be out of date."""
    provenance: Sequence[str] = ()
    """Where the knowledge comes from. Left empty, it becomes the framework's name and the path."""
    lines: Lines | None = None
    """Where the text stands in the file."""
    kind: SnippetKind | None = None
    """The host lays the answer out by this. Beside snippets that have one, it is a passage."""
    role: ReferenceKind | None = None
    """A reference must have one, and no other kind may."""
    holder: str | None = None
    """For a reference: the name of the definition around the line, if that is worth showing."""

    @classmethod
    def excerpt(
        cls, path: str, file: str, lines: Lines, *, reason: str = "", confidence: float = 0.5
    ) -> Self:
        """Cuts `lines` out of a file's whole text, and cites them.

        The range is narrowed to the file, and past blank lines at either end. Each call splits
        all of `file`, so to cut many snippets from one file, split it into lines once.
        """
        # `splitlines` also breaks at form feeds and the like, which the host does not count.
        rows = with_lf_line_ends(file.removeprefix("\ufeff")).split("\n")
        first, last = lines
        numbers = range(max(first, 1), min(last, len(rows)) + 1)
        filled = [number for number in numbers if rows[number - 1].strip()]
        if not filled:
            return cls(path, "", reason, confidence)
        cited = Lines(filled[0], filled[-1])
        text = "\n".join(rows[cited.first - 1 : cited.last])
        return cls(path, text, reason, confidence, lines=cited)

    def shortened(self, max_bytes: int) -> Self:
        """A copy with at most `max_bytes` of text, cut at the end of a line if one fits."""
        encoded = self.text.encode()
        if len(encoded) <= max_bytes:
            return self
        line_end = encoded.rfind(b"\n", 0, max_bytes + 1)
        text = encoded[: line_end if line_end > 0 else max_bytes].decode(errors="ignore")
        if self.lines is None:
            return replace(self, text=text)
        first, _ = self.lines
        return replace(self, text=text, lines=Lines(first, first + text.count("\n")))


@dataclass
class Retrieval:
    """The answer to a query."""

    snippets: list[Snippet] = field(default_factory=list)
    """The best comes first."""
    truncated: bool = False
    """Whether the budget kept something out."""
    warnings: list[str] = field(default_factory=list)
    """What the user should know, such as why the answer is empty."""
    follow_ups: list[FollowUp] = field(default_factory=list)
    """The calls that get what the answer leaves out. The host keeps up to three."""

    @classmethod
    def fill(cls, snippets: Iterable[Snippet], max_bytes: int) -> Self:
        """Takes snippets in order until `max_bytes` of text is spent, shortening the last one."""
        kept: list[Snippet] = []
        left = max_bytes
        for snippet in snippets:
            size = len(snippet.text.encode())
            if size > left:
                first_line_fits = len(snippet.text.partition("\n")[0].encode()) <= left
                last = snippet.shortened(left)
                # Part of a line is worth showing only when there would be nothing else.
                if last.text and (first_line_fits or not kept):
                    kept.append(last)
                return cls(kept, truncated=True)
            left -= size
            kept.append(snippet)
        return cls(kept)
