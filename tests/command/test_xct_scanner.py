"""The row scanner and libxml2 give the same bytes, whatever form the XML takes."""

import random
import re

from instruments import Reading, cell, export
from support import DEMO, TOOLS, CommandTest

TEXTS = [
    "plain",
    "",
    " ",
    "\n",
    " both ends ",
    "a\tb",
    "a\r\nb",
    "µ ← \ufffd 🙂",
    "&amp;&lt;&gt;&quot;&apos;",
    "&#65;&#x2190;&#10;",
    "x > y]]",
    "it's 100%",
    "back\\slash\x7f",
    "sixteen bytes...",
    "long " * 40,
]
TEXTS_OF_ELEMENTS = [*TEXTS, '"quoted"', "<![CDATA[</row> & <row>]]>", "a<!-- </row> -->b"]
GAPS = ["", "", "", "\n", "\r\n  ", "\t", "<!-- <row> 5% -->", "<?note </row> ?>"]
DAMAGE = [*"<>&\"'/= :%]\n\r\t\0\x01x", "]]>", "\uffff", "</row>", "<row>", ' id="1"', ' xmlns="u"']


def varied_export(rng, rows):
    def attribute(name, value):
        quote = "'" if rng.random() < 0.05 and "'" not in value else '"'
        space = rng.choice([" "] * 20 + ["  ", "\n"])
        return f"{space}{name}{rng.choice(['='] * 30 + [' = '])}{quote}{value}{quote}"

    def value(tag, ids):
        if rng.random() < 0.1:
            return "<sentinel/>"
        if ids and rng.random() < 0.5:
            return f"<{tag}{attribute('ref', str(rng.choice(ids)))}{rng.choice(['/', ' /'])}>"
        ids.append(next(numbers))
        attributes = [attribute("id", str(ids[-1])), attribute("fmt", rng.choice(TEXTS))]
        rng.shuffle(attributes)
        text = rng.choice(TEXTS_OF_ELEMENTS)
        return f"<{tag}{''.join(attributes)}>{text}</{tag}{rng.choice([''] * 20 + [' '])}>"

    numbers = iter(range(1, 10**9))
    ids = {"string": [], "string-with-a-long-name": []}
    return export(
        "a:string b:string-with-a-long-name",
        *("".join(rng.choice(GAPS) + value(tag, ids[tag]) for tag in ids) for _ in range(rows)),
    )


def numeric_export(rng, rows):
    """As xctrace writes one. Its numbers are of every length, on either side of those that pack."""
    texts, lines = {}, []

    def value():
        if rng.random() < 0.1:
            return "<sentinel/>"
        if texts and rng.random() < 0.6:
            return f'<n ref="{rng.choice([1, len(texts), rng.randint(1, len(texts))])}"/>'
        text = "".join(rng.choices("0123456789" * 5 + ".-/x", k=rng.randint(1, 17)))
        texts[len(texts) + 1] = text
        return cell("n", text, fmt=rng.choice(["1"] * 20 + ["1 µs"]), id=len(texts))

    for _ in range(rows):
        lines.append(value() + value() + value())
    return export("a:n b:n c:n", *lines)


class Agreement(CommandTest):
    def assert_same(self, data, options=""):
        fast = self.run_command(f"xct2tsv {options}", data)
        slow = self.run_command(f"xct2tsv {options} --no-scanner", data)
        self.assertEqual((fast.status, fast.stderr), (slow.status, slow.stderr))
        self.assertTrue(fast.bytes == slow.bytes, "the tables differ")
        return fast

    def test_variations_agree_with_each_other_and_a_general_library(self):
        for seed in range(3):
            xml = varied_export(random.Random(seed), 3000)  # several reads long
            self.assertTrue(self.assert_same(xml).rows == Reading(xml).rows, f"seed {seed}")
            self.assertEqual(self.assert_same(xml, "-f").status, 0)

    def test_packed_numbers_come_back_as_they_were(self):
        xml = numeric_export(random.Random(1), 4000)
        self.assertTrue(self.assert_same(xml).rows == Reading(xml).rows)
        start, end = xml.index("<node"), xml.index("</trace-query-result>")
        twice = xml[:end] + xml[start:]  # the second node gives its ids again
        self.assertTrue(self.assert_same(twice).rows == Reading(xml).rows * 2)

    def test_a_fault_far_ahead_comes_in_its_turn(self):
        columns = "counter-id:uint32 value:fixed-decimal"
        first = cell("uint32", 1, id=1) + cell("fixed-decimal", "1.5" + "0" * 380, id=2)
        rows = [first] + ['<uint32 ref="1"/><fixed-decimal ref="2"/>'] * 9000
        [row] = self.rows("gpuagg", export(columns, *rows))
        self.assertEqual((row["samples"], float(row["mean"])), ("9001", 1.5))
        rows[8000] = '<uint32 ref="1"/><fixed-decimal ref="3"/>'
        self.fails("gpuagg", export(columns, *rows), "^gpuagg: stdin:8004: .* refers to an id")
        rows[4000] = '<uint32 ref="1"/>' + cell("fixed-decimal", "x")
        self.fails("gpuagg", export(columns, *rows), "^gpuagg: stdin as TSV:4002: .*'x'")

    def test_profiles_as_written_and_indented(self):
        xml = self.succeeds([TOOLS / "make-time-profile", 2000, "--stacks", 300]).stdout
        rows = self.assert_same(xml).rows
        self.assertTrue(rows == Reading(xml).rows)
        self.assertEqual(len(rows), 2000)
        self.assertTrue(self.assert_same(re.sub(">(?=<)", ">\r\n  ", xml)).rows == rows)

    def test_damage_gives_the_same_table_or_the_same_error(self):
        rng = random.Random(1)
        profile = (DEMO / "time-profile.xml").read_text().split("\n")
        samples = ["\n".join(profile[:6] + profile[-2:]), varied_export(rng, 8)]
        samples.append(numeric_export(rng, 20))
        statuses = set()
        for _ in range(250):
            xml = rng.choice(samples)
            at = rng.randrange(xml.index("<row>"), len(xml))
            xml = xml[:at] + rng.choice(DAMAGE) + xml[at + rng.choice([0, 0, 1, 5]) :]
            with self.subTest(xml[at - 40 : at + 40]):
                statuses.add(self.assert_same(xml).status)
        self.assertEqual(statuses, {0, 1})

    def test_invalid_utf8_is_refused_by_both(self):
        for bad in (b"\xff", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe2\x86"):
            xml = export("a:string", cell("string", "HERE")).encode().replace(b"HERE", bad)
            self.assertRegex(self.assert_same(xml).stderr, "stdin:4: the XML is not well-formed")

    def test_any_size_of_read_gives_the_same_table(self):
        path = self.write("export.xml", varied_export(random.Random(9), 800))
        whole = self.succeeds("xct2tsv", path).bytes
        for size in (7, 1000):
            self.assertEqual(self.succeeds(f"dd bs={size} | xct2tsv", path).bytes, whole)
