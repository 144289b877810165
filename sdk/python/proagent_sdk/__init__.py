"""Write a proagent context framework in Python.

Subclass `Framework`, pass the class to `proagent_sdk.guest.export`, and build with
componentize-py. The same class runs natively, where `proagent_sdk.testing` stands in for the host.
"""

from .answer import Info, Lines, Retrieval, Snippet
from .dependencies import Dependency, FileDependencies, User, Users
from .diff import Cut, Diff, FileDiff, RemovedDefinition, Status
from .facts import Command, FollowUp, ReferenceKind, SnippetKind
from .framework import Framework
from .needs import Needs, Setting
from .network import Request, Response
from .project import Change, Commit, CommitMatch, File, Hit, HostError, Lineage, Project
from .query import Query
from .relations import Callee, Calls, Link, LinkCount, Links, Place, Subtypes, Target, Tie
from .search import Citation, Purpose, Quote, Task, Word
from .syntax import Definition, Import, Kind, Landmark, Outline, Reference, Role, Tally, Usage

__all__ = [
    "Callee",
    "Calls",
    "Change",
    "Citation",
    "Command",
    "Commit",
    "CommitMatch",
    "Cut",
    "Definition",
    "Dependency",
    "Diff",
    "File",
    "FileDependencies",
    "FileDiff",
    "FollowUp",
    "Framework",
    "Hit",
    "HostError",
    "Import",
    "Info",
    "Kind",
    "Landmark",
    "Lineage",
    "Lines",
    "Link",
    "LinkCount",
    "Links",
    "Needs",
    "Outline",
    "Place",
    "Project",
    "Purpose",
    "Query",
    "Quote",
    "Reference",
    "ReferenceKind",
    "RemovedDefinition",
    "Request",
    "Response",
    "Retrieval",
    "Role",
    "Setting",
    "Snippet",
    "SnippetKind",
    "Status",
    "Subtypes",
    "Tally",
    "Target",
    "Task",
    "Tie",
    "Usage",
    "User",
    "Users",
    "Word",
]
