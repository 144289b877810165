"""Write a proagent context framework in Python.

Subclass `Framework`, pass the class to `proagent_sdk.guest.export`, and build with
componentize-py. The same class runs natively, where `proagent_sdk.testing` stands in for the host.
"""

from .answer import Info, Lines, Retrieval, Snippet
from .framework import Framework
from .project import Commit, CommitMatch, File, Hit, HostError, Project
from .query import Query

__all__ = [
    "Commit",
    "CommitMatch",
    "File",
    "Framework",
    "Hit",
    "HostError",
    "Info",
    "Lines",
    "Project",
    "Query",
    "Retrieval",
    "Snippet",
]
