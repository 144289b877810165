"""Builds probe.py and runs it in the real host. Needs `componentize-py` and `proagent` on PATH."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

TESTS = Path(__file__).resolve().parent
SDK = TESTS.parent
WIT = SDK.parent.parent / "wit"

BILL = """from math import floor

class Charge:
    def settle(self):
        return floor(1)
"""


class Echo(BaseHTTPRequestHandler):
    """Sends `/old` on to `/new`, which answers with the request's body."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.send_response(307 if self.path == "/old" else 200)
        self.send_header("Location", "/new")
        self.end_headers()
        self.wfile.write(body)


class SandboxTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.root = scratch / "project"
        cls.environment = os.environ | {
            "PROAGENT_CACHE_DIR": str(scratch / "cache"),
            "PROAGENT_STATE_DIR": str(scratch / "state"),
        }
        (cls.root / "docs").mkdir(parents=True)
        (cls.root / "docs/a.md").write_bytes(b"# Failover\r\n")
        (cls.root / "src").mkdir()
        (cls.root / "src/bill.py").write_text(BILL)
        (cls.root / "src/shop.py").write_text("from bill import Charge\n\nCharge().settle()\n")
        cls.call("git", "init")
        cls.call("git", "add", ".")
        cls.call("git", "-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "Start")
        # The build writes bytecode beside the sources, so it gets copies.
        shutil.copytree(SDK / "proagent_sdk", scratch / "guest/proagent_sdk")
        shutil.copy(TESTS / "probe.py", scratch / "guest")
        build = ["componentize-py", "-d", WIT, "-w", "plugin-with-needs", "componentize", "probe"]
        cls.call(*build, "-p", scratch / "guest", "-o", "probe.wasm")

    @classmethod
    def call(cls, *command):
        done = subprocess.run(
            command, cwd=cls.root, env=cls.environment, capture_output=True, text=True
        )
        if done.returncode != 0:
            raise AssertionError(f"{command} failed: {done.stderr}")
        return done

    def ask(self, task, *flags, settings="{}"):
        config = f'version = 1\n[[framework]]\nspec = "./probe.wasm"\nsettings = {settings}\n'
        (self.root / "proagent.toml").write_text(config)
        done = self.call("proagent", "context", task, "--json", "--verbose", *flags)
        [answer] = json.loads(done.stdout)
        return answer, done.stderr

    def report(self, task, *flags, **options):
        answer, _ = self.ask(task, *flags, **options)
        self.assertEqual(answer["diagnostics"], [])
        return json.loads(answer["snippets"][0]["text"])

    def failure(self, task, **options):
        answer, _ = self.ask(task, **options)
        [diagnostic] = answer["diagnostics"]
        self.assertEqual(diagnostic["code"], "plugin-error", diagnostic)
        return diagnostic["message"]

    def test_a_request_needs_the_grant_that_is_declared(self):
        server = self.enterContext(HTTPServer(("127.0.0.1", 0), Echo))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        host = f"127.0.0.1:{server.server_port}"
        settings = f'{{ host = "{host}" }}'
        refused, _ = self.ask("posts", settings=settings)
        self.assertIn("HostError: its request was refused", refused["diagnostics"][0]["message"])

        listed = json.loads(self.call("proagent", "context", "frameworks", "--json").stdout)
        network, limits = listed[0]["needs"]
        self.assertIn(str(2**40), limits["command"])
        flags = network["command"].split()[2:]
        self.assertEqual(self.report("posts", *flags, "--allow-post", settings=settings), {"é": 1})

    def test_each_service_answers(self):
        head = self.call("git", "rev-parse", "HEAD").stdout.strip()
        self.assertEqual(
            self.report("services", "--scope", "docs", settings="{ size = 2 }"),
            {
                "files": [["docs/a.md", 12]],
                "text": "# Failover\n",
                "hits": [["docs/a.md", [1, 1], ["failover"]]],
                "head": head,
                "log": [[head, ["docs/a.md", "src/bill.py", "src/shop.py"]]],
                "found": [[head, ["docs"]]],
                "settings": {"size": 2},
            },
        )

    def test_code_can_be_navigated(self):
        self.assertEqual(
            self.report("navigation"),
            {
                "language": "python",
                "outline": [["Charge", "class", [3, 5]], ["Charge.settle", "method", [4, 5]]],
                "imports": [[1, "math", ["floor"]]],
                "outlines": 300,
                "definitions": [4],
                "at": ["Charge", "settle"],
                "similar": ["settle"],
                "references": [["src/bill.py", 4, "definition"], ["src/shop.py", 3, "call"]],
                "calls": [["src/bill.py", 0], ["src/shop.py", 1]],
                "landmark": ["src/bill.py", 1],
            },
        )

    def test_the_finer_searches_answer(self):
        head = self.call("git", "rev-parse", "HEAD").stdout.strip()
        self.assertEqual(
            self.report("finer_search"),
            {
                "passages": ["docs/a.md"],
                "quotes": [["src/bill.py", [5, 5], 1.0]],
                "citations": [["src/bill.py", [4, 4]]],
                "purposes": ["source", "prose"],
                "changes": [[head, [4, 5]]],
            },
        )

    def test_the_project_and_the_cache_are_folders(self):
        self.assertEqual(self.report("folders"), [["docs/a.md"], "cached"])

    def test_the_query_arrives_whole(self):
        self.assertEqual(
            self.report("echo", "--scope", "docs", "--max-bytes", "500", "--depth", "2"),
            {"task": "echo", "scopes": ["docs"], "max_bytes": 500, "depth": 2, "capability": None},
        )

    def test_a_refusal_can_be_caught(self):
        self.assertEqual(self.report("refused"), "caught")

    def test_prints_and_tracebacks_are_kept(self):
        self.assertIn("printed without a flush", self.ask("echo")[1])
        self.assertIn("in raises", self.ask("raises")[1])

    def test_an_exception_names_the_line_in_the_plugin(self):
        lines = (TESTS / "probe.py").read_text().splitlines()
        line = 1 + lines.index('        return json.loads("{")')
        self.assertRegex(self.failure("raises"), rf"JSONDecodeError: .* \(probe\.py:{line}\)$")

    def test_the_search_splits_words_and_classifies_a_task(self):
        words = [["the", "the", True], ["late", "late", False], ["fees", "fee", False]]
        self.assertEqual(self.report("reading"), [[words, []], ["Charge.settle", None, False]])

    def test_facts_reach_the_answer_only_if_they_are_stated(self):
        answer, _ = self.ask("states_facts")
        self.assertEqual(
            [(it["kind"], it.get("role"), it.get("holder")) for it in answer["snippets"]],
            [
                ("definition", None, None),
                ("reference", "import", "Card"),
                ("passage", None, None),
                ("runner-up", None, None),
            ],
        )
        self.assertEqual(
            answer["followUps"],
            [{"missing": "lines 4-5 remain", "command": "read", "target": "src/bill.py:4-5"}],
        )
        plain, _ = self.ask("echo")
        self.assertNotIn("kind", plain["snippets"][0])

    def test_discover_can_fail(self):
        message = self.failure("echo", settings="{ fail = true }")
        self.assertIn("`discover` failed: ValueError: told to fail", message)

    def test_mistakes_are_explained(self):
        for task, words in {
            "exits": "SystemExit: 3",
            "imports_late": "imported at the top of a file",
            "returns_nothing": "must return a Retrieval, not NoneType",
            "returns_bytes": "`text` must be a str, not bytes",
            "passes_one_scope": "`scopes` must be a list of str, not str",
            "passes_a_negative_limit": "`limit` must be from 0",
        }.items():
            with self.subTest(task):
                self.assertIn(words, self.failure(task))
