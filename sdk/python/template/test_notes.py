import tempfile
import unittest
from pathlib import Path

from notes import Notes
from proagent_sdk import Query
from proagent_sdk.testing import TestHost


class NotesTest(unittest.TestCase):
    def test_notes_are_ranked_within_the_scope_and_the_budget(self):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (root / "jobs.py").write_text(
            "# TODO: log each retry\n# FIXME: retry with backoff\nrun()\n"
        )
        (root / "mail.py").write_text("# TODO: retry with backoff here too\n")
        host = TestHost(root)

        answer = host.ask(Notes, Query("retry backoff", scopes=["jobs.py"]))
        self.assertEqual(
            [(note.lines, note.reason, note.confidence) for note in answer.snippets],
            [((2, 3), "matched: retry, backoff", 1.0), ((1, 1), "matched: retry", 0.5)],
        )

        answer = host.ask(Notes, Query("retry backoff", max_bytes=30))
        self.assertEqual([note.text for note in answer.snippets], ["# FIXME: retry with backoff"])
        self.assertTrue(answer.truncated)
