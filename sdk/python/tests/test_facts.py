"""Facts, words and tasks, under the test host."""

import tempfile
import unittest

from proagent_sdk import (
    Command,
    FollowUp,
    Framework,
    Info,
    Query,
    ReferenceKind,
    Retrieval,
    Role,
    Snippet,
    SnippetKind,
    Task,
    Word,
)
from proagent_sdk.testing import TestHost


class FactsTest(unittest.TestCase):
    def setUp(self):
        self.host = TestHost(self.enterContext(tempfile.TemporaryDirectory()))

    def ask(self, follow_ups=(), **facts):
        class Stating(Framework):
            info = Info("stating", "1.0.0", "states facts")

            def retrieve(self, project, query):
                return Retrieval([Snippet("a", "text", **facts)], follow_ups=list(follow_ups))

        return self.host.ask(Stating, Query("task"))

    def test_a_value_or_a_role_of_the_syntax_service_becomes_the_member(self):
        answer = self.ask([FollowUp("more", "read", "a")], kind="reference", role=Role.CALL)
        self.assertIs(answer.snippets[0].kind, SnippetKind.REFERENCE)
        self.assertIs(answer.snippets[0].role, ReferenceKind.CALL)
        self.assertIs(answer.follow_ups[0].command, Command.READ)

    def test_mistakes_are_explained(self):
        for message, given in {
            "`kind` must be one of passage, .*, not 'defn'": {"kind": "defn"},
            "`role` must be one of .*, not None": {"kind": "reference"},
            "its `kind` must be reference": {"role": "call"},
            "`holder` must be a str": {"kind": "reference", "role": "call", "holder": 7},
            "`command` must be one of .*, not 'grep'": {"follow_ups": [FollowUp("a", "grep", "b")]},
            "must hold FollowUps, not str": {"follow_ups": ["more"]},
        }.items():
            with self.subTest(message), self.assertRaisesRegex((TypeError, ValueError), message):
                self.ask(**given)

    def test_a_text_is_split_into_words(self):
        self.assertEqual(
            self.host.words(["the lateFees", ""]),
            [[Word("the", "the", is_filler=True), Word("late", "late"), Word("fees", "fee")], []],
        )

    def test_a_task_is_classified(self):
        self.assertEqual(self.host.classify("Charge.settle()"), Task(name="Charge.settle"))
        self.assertEqual(self.host.classify('"card declined"'), Task(quotation="card declined"))
        self.assertEqual(self.host.classify('"a" or "b"'), Task())
        self.assertEqual(self.host.classify("word " * 31), Task(is_report=True))
