"""The question that a framework is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Query:
    """One request for context. The defaults are the host's."""

    task: str
    """Plain text: a name, a question or a whole bug report."""
    scopes: Sequence[str] = ()
    """Literal paths of the files and folders to look in. Empty means everywhere."""
    max_bytes: int = 16_384
    """The most UTF-8 bytes of snippet text to return."""
    depth: int | None = None
    """0 asks for the tight answer, and higher values for wider ones."""
    capability: str | None = None
    """A declared capability to answer with; none for plain retrieval."""

    def covers(self, path: str) -> bool:
        """Whether `path` lies within the scopes."""
        return in_scopes(self.scopes, path)

    def words(self) -> list[str]:
        """The task's distinct words, in lower case and in order."""
        return list(dict.fromkeys(word.lower() for word in re.findall(r"\w+", self.task)))


def in_scopes(scopes: Sequence[str], path: str) -> bool:
    """Whether a scope is `path` or a folder above it. `.` is the project without `/context`."""

    def holds(scope: str) -> bool:
        if scope == ".":
            return not path.startswith("/")
        return f"{path}/".startswith(f"{scope.rstrip('/')}/")

    return not scopes or any(map(holds, scopes))
