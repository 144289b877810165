import unittest

from proagent_sdk import Query


class QueryTest(unittest.TestCase):
    def test_a_scope_covers_whole_names_only(self):
        query = Query("x", scopes=["src/a"])
        covered = [query.covers(path) for path in ["src/a", "src/a/b.py", "src/ab.py"]]
        self.assertEqual(covered, [True, True, False])

    def test_the_project_scope_leaves_out_other_folders(self):
        query = Query("x", scopes=["."])
        self.assertEqual([query.covers("a"), query.covers("/context/wiki/a")], [True, False])

    def test_words_are_distinct_and_lower_case(self):
        self.assertEqual(Query("Größe, größe: max_len?").words(), ["größe", "max_len"])
