"""A guest for test_sandbox.py. Its task names the method that answers."""

import json
import sys
from dataclasses import asdict, astuple

import proagent_sdk
from proagent_sdk import HostError, Info, Lines, Request, Retrieval, Snippet, guest, guest_needs


def report(value):
    return Retrieval([Snippet("probe:report", json.dumps(value))])


class Probe(proagent_sdk.Framework):
    info = Info("probe", "1.0.0", "exercises the SDK")

    @classmethod
    def needs(cls, settings):
        return proagent_sdk.Needs(hosts={settings.get("host", "a.test"): []}, fuel=2**40)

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

    def navigation(self, project, query):
        outline = project.outline("src/bill.py")
        usage = project.references("settle", ["src"], with_mentions=True)
        [landmark, *_] = project.landmarks(["src/bill.py"])
        return report(
            {
                "language": outline.language,
                "outline": [(it.qualified_name, it.kind, it.lines) for it in outline.definitions],
                "imports": [(it.line, it.module, it.names) for it in outline.imports],
                "outlines": len(project.outlines(["src/bill.py"] * 300)),
                "definitions": [it.signature_first for it in project.definitions("Charge.settle")],
                "at": [it.name for it in project.definitions_at([("src/bill.py", 5)])],
                "similar": project.similar_names("settl"),
                "references": [(it.path, it.line, it.role) for it in usage.references],
                "calls": [(it.path, it.calls) for it in usage.files],
                "landmark": (landmark.definition.path, landmark.users),
            }
        )

    def finer_search(self, project, query):
        lineage = project.trace("src/bill.py", Lines(4, 5))
        return report(
            {
                "passages": [hit.path for hit in project.passages("failover", ["docs"])],
                "quotes": [
                    (it.path, it.lines, it.share) for it in project.quotes("return floor(1)")
                ],
                "citations": [(it.path, it.lines) for it in project.citations("see src/bill.py:4")],
                "purposes": project.purposes(["src/bill.py"] * 10_000 + ["docs/a.md"])[-2:],
                "changes": [(it.commit.id, it.surviving) for it in lineage.changes],
            }
        )

    def reading(self, project, query):
        words = [[astuple(it) for it in text] for text in project.words(["the lateFees", ""])]
        return report([words, astuple(project.classify("Charge.settle()"))])

    def states_facts(self, project, query):
        snippets = [
            Snippet("probe:1", "one", kind="definition"),
            Snippet("probe:2", "two", kind="reference", role="import", holder="Card"),
            Snippet("probe:3", "three"),
            Snippet("probe:4", "four", kind="runner-up"),
        ]
        follow_up = proagent_sdk.FollowUp("lines 4-5 remain", "read", "src/bill.py:4-5")
        return Retrieval(snippets, follow_ups=[follow_up])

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

    def posts(self, project, query):
        request = Request(f"http://{project.settings()['host']}/old").with_json({"é": 1})
        return report(project.send(request).json())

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
Needs = guest_needs.export_needs(Probe)
