"""A guest for test_sandbox.py. Its task names the method that answers."""

import json
import sys
from dataclasses import asdict

import proagent_sdk
from proagent_sdk import HostError, Info, Retrieval, Snippet, guest


def report(value):
    return Retrieval([Snippet("probe:report", json.dumps(value))])


class Probe(proagent_sdk.Framework):
    info = Info("probe", "1.0.0", "exercises the SDK")

    def discover(self, project):
        if project.settings().get("fail"):
            raise ValueError("told to fail")
        (project.cache / "note").write_text("cached")

    def retrieve(self, project, query):
        return getattr(self, query.task)(project, query)

    def services(self, project, query):
        return report(
            {
                "files": [(file.path, file.size) for file in project.files(query.scopes)],
                "text": project.text("docs/a.md"),
                "hits": [(hit.path, hit.lines, hit.terms) for hit in project.search("failover")],
                "head": project.head(),
                "log": [(commit.id, commit.paths) for commit in project.log(["docs"])],
                "found": [(it.commit.id, it.terms) for it in project.search_commits("docs")],
                "settings": project.settings(),
            }
        )

    def folders(self, project, query):
        found = [project.cite(file) for file in project.roots[0].rglob("*.md")]
        return report([found, (project.cache / "note").read_text()])

    def echo(self, project, query):
        print("printed without a flush", end="")
        return report(asdict(query))

    def refused(self, project, query):
        try:
            return report(project.text("missing.md"))
        except HostError:
            return report("caught")

    def raises(self, project, query):
        return json.loads("{")

    def exits(self, project, query):
        sys.exit(3)

    def imports_late(self, project, query):
        import wave

        return report(wave.__name__)

    def returns_nothing(self, project, query):
        return None

    def returns_bytes(self, project, query):
        return Retrieval([Snippet("a", b"text")])

    def passes_one_scope(self, project, query):
        return report(len(project.files("docs")))

    def passes_a_negative_limit(self, project, query):
        return report(len(project.log(limit=-1)))


Framework = guest.export(Probe)
