"""What the test host works out from the supplied outlines and the files."""

import tempfile
import unittest
from pathlib import Path

from proagent_sdk import (
    Change,
    Citation,
    Commit,
    Dependency,
    Hit,
    HostError,
    Import,
    Kind,
    Lineage,
    Lines,
    Link,
    Outline,
    Quote,
    ReferenceKind,
    Tally,
    User,
)
from proagent_sdk.testing import TestHost, definition

FILES = {
    "bill.py": "class Charge:\n    def settle(self):\n        pass\n",
    "notes.md": "We settle daily.\n",
    "shop.py": "from bill import Charge\n# settle at once\nCharge().settle()\n",
    "test_other.py": "dust.settle()\n",
}
DEFINITIONS = [
    definition("bill.py", "Charge", Kind.CLASS, Lines(1, 3)),
    definition("bill.py", "Charge.settle", Kind.METHOD, Lines(2, 3)),
]
OUTLINES = [
    Outline("bill.py", "python", DEFINITIONS),
    Outline("shop.py", "python", imports=[Import(1, "bill", ["Charge"])]),
]


class NavigationTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for path, text in FILES.items():
            (self.root / path).write_text(text)
        self.host = TestHost(self.root, outlines=OUTLINES)

    def test_supplied_links_are_picked_by_role_and_all_counted(self):
        call = Link("shop.py", 3, "Charge().settle()", ReferenceKind.CALL)
        comment = Link("shop.py", 2, "# settle at once", ReferenceKind.MENTION)
        host = TestHost(self.root, outlines=OUTLINES, links={"settle": [call, comment]})
        (found,) = host.links([DEFINITIONS[1]])
        self.assertEqual((found.links, len(found.counts)), ([call], 2))

    def test_an_outline_is_filled_in_or_has_a_problem(self):
        bill, shop, other, missing = self.host.outlines(
            ["bill.py", "shop.py", "test_other.py", "x"]
        )
        self.assertEqual(bill.definitions[0].signature, "class Charge:")
        self.assertEqual(shop.imports[0].statement, "from bill import Charge")
        self.assertEqual((other.language, missing.language), (None, None))
        self.assertTrue(other.problem and missing.problem)

    def test_a_name_is_bare_or_qualified(self):
        names = ["settle", "Charge::settle", "Refund.settle", "ettle"]
        self.assertEqual([len(self.host.definitions(name)) for name in names], [1, 1, 0, 0])
        self.assertEqual(self.host.defining_files("Settle"), ["bill.py"])
        self.assertEqual(self.host.similar_names("SETT"), ["settle"])
        (settle,) = self.host.definitions("settle")
        self.assertIn(settle, self.host.definitions_at([(settle.path, settle.lines[1])]))
        self.assertEqual(self.host.definitions_at([(settle.path, 999)]), [])

    def test_references_have_roles_and_all_are_counted(self):
        usage = self.host.references("Charge.settle")
        self.assertEqual(
            [(it.path, it.role, it.is_likely) for it in usage.references],
            [
                ("bill.py", "definition", True),
                ("shop.py", "call", True),
                ("test_other.py", "call", False),
            ],
        )
        self.assertEqual(usage.files[2], Tally("shop.py", calls=1, mentions=1))
        self.assertEqual(self.host.references("settle", limit=0).files, usage.files)
        self.assertEqual(len(self.host.references("settle", with_mentions=True).references), 5)

    def test_landmarks_count_other_source_files(self):
        found = [(it.definition.name, it.users) for it in self.host.landmarks()]
        self.assertEqual(found, [("Charge", 1), ("settle", 1)])

    def test_supplied_dependencies_with_names_make_users(self):
        imported, named = Dependency("notes.md", 1), Dependency("bill.py", 3, ["Charge"])
        host = TestHost(self.host.roots[0], dependencies={"shop.py": [imported, named]})
        self.assertEqual(host.dependencies(["shop.py"])[0].dependencies, [imported])
        self.assertEqual(host.dependencies(["shop.py"], True)[0].dependencies, [imported, named])
        self.assertEqual(host.users(["bill.py"]).files, [User("shop.py", 3, ["Charge"])])

    def test_quotes_citations_and_purposes_come_from_the_files(self):
        self.assertEqual(self.host.quotes("settle at once"), [Quote("shop.py", Lines(2, 2))])
        self.assertEqual(
            self.host.citations("at /srv/shop.py:3, from bill.py."),
            [Citation("shop.py", Lines(3, 3)), Citation("bill.py")],
        )
        self.assertEqual(
            self.host.purposes([*FILES, "x"]), ["source", "prose", "source", "test", "other"]
        )

    def test_passages_and_the_lineage_are_what_was_supplied(self):
        hits = [Hit("bill.py", Lines(line, line), line) for line in (1, 2)]
        lineage = Lineage([Change(Commit("a1", 0, "Start"), surviving=[1])])
        host = TestHost(self.root, hits=hits, lineage=lineage)
        self.assertEqual(host.passages("x", limit=1), hits[:1])
        self.assertEqual(host.trace("bill.py", Lines(1, 1)), lineage)
        self.assertRaises(HostError, host.trace, "missing.py", Lines(1, 1))
