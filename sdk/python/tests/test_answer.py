import unittest

from proagent_sdk import Lines, Retrieval, Snippet


class ExcerptTest(unittest.TestCase):
    def test_bom_crlf_and_blank_ends_are_left_out(self):
        snippet = Snippet.excerpt("a", "\ufeff\r\none\r\ntwo\r\n\r\n", Lines(0, 99))
        self.assertEqual((snippet.text, snippet.lines), ("one\ntwo", (2, 3)))

    def test_only_line_feeds_count(self):
        snippet = Snippet.excerpt("a", "one\fstill\u2028one\ntwo", Lines(2, 2))
        self.assertEqual(snippet.text, "two")

    def test_a_range_past_the_end_cites_nothing(self):
        self.assertEqual(Snippet.excerpt("a", "one\n", Lines(5, 6)), Snippet("a", ""))


class FillTest(unittest.TestCase):
    def test_the_last_snippet_is_cut_at_a_line(self):
        one, rest, cut = (
            Snippet.excerpt("a", "one\ntwo\nthree\nfour", Lines(*lines))
            for lines in [(1, 1), (2, 4), (2, 3)]
        )
        self.assertEqual(Retrieval.fill([one, rest], 12), Retrieval([one, cut], truncated=True))

    def test_an_exact_fit_is_not_truncated(self):
        self.assertFalse(Retrieval.fill([Snippet("a", "数据")], 6).truncated)

    def test_a_character_is_never_split(self):
        self.assertEqual(Retrieval.fill([Snippet("a", "数据库")], 7).snippets[0].text, "数据")

    def test_part_of_a_line_is_dropped_when_there_is_something_else(self):
        first, second = Snippet("a", "one"), Snippet("b", "a long line")
        self.assertEqual(Retrieval.fill([first, second], 6), Retrieval([first], truncated=True))
