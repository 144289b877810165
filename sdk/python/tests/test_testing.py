import tempfile
import unittest
from pathlib import Path

from proagent_sdk import Commit, Hit, HostError, Lines, Snippet
from proagent_sdk.testing import TestHost


class StandInTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_files_and_text_come_from_the_folder(self):
        (self.root / "docs").mkdir()
        (self.root / "docs/a.md").write_bytes(b"\xef\xbb\xbfone\r\n")
        (self.root / "b.bin").write_bytes(b"\0")
        host = TestHost(self.root)
        (host.cache / "index").write_text("kept out of listings")

        self.assertEqual([file.path for file in host.files()], ["b.bin", "docs/a.md"])
        self.assertEqual([file.path for file in host.files(["docs"])], ["docs/a.md"])
        self.assertEqual(host.text("docs/a.md"), "one\n")
        self.assertRaises(HostError, host.text, "b.bin")
        self.assertRaises(HostError, host.text, "missing")

    def test_text_is_decoded_as_the_host_does_it(self):
        for data, text in [
            (b"\xff\xfe\xe9\0\r\0\n\0", "é\n"),
            (b"\xfe\xff\0\xe9\0\r\0\n", "é\n"),
            (b"caf\xe9\n", "caf\ufffd\n"),
            (b"a\rb\r", "a\nb\n"),
            (b"a\rb\rc\n", "a\nb\nc\n"),
            (b"a\rb\r\n", "a\rb\n"),
        ]:
            (self.root / "a.txt").write_bytes(data)
            self.assertEqual(TestHost(self.root).text("a.txt"), text)

    def test_an_excerpt_counts_lines_as_the_host_does(self):
        self.assertEqual(Snippet.excerpt("a", "one\rtwo\r", Lines(2, 2)).text, "two")
        self.assertEqual(Snippet.excerpt("a", "one\rtwo\nthree", Lines(2, 2)).text, "three")

    def test_a_search_counts_files_rather_than_hits(self):
        hits = [Hit(path, Lines(line, line), line) for path, line in [("a", 1), ("a", 5), ("b", 1)]]
        host = TestHost(self.root, hits=hits)
        self.assertEqual(host.search("x", files=1), hits[:2])
        self.assertEqual(host.search("x", ["b"], files=1), hits[2:])

    def test_history_is_scoped_then_paged(self):
        commits = [Commit(str(time), time, "", [path]) for time, path in enumerate("abaa")]
        host = TestHost(self.root, commits=commits)
        self.assertEqual(host.head(), "0")
        self.assertEqual(host.log(["a"], skip=1, limit=1), [commits[2]])
