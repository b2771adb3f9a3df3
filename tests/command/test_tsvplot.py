"""tsvplot: what it draws is in proportion, and names stay text."""

import re
import string
import xml.etree.ElementTree as ET

from support import CommandTest, table

SVG = "{http://www.w3.org/2000/svg}"
ODD_NAMES = [
    "`touch ran`",
    '";system("touch ran");"',
    "'@a $(x) %s%n {/b}_c^d",
    "</title><script>&amp;&#x41;]]>",
    "\\\\U+0041 größe 描画",
]


class TsvplotTest(CommandTest):
    def draw(self, text, *options):
        self.program("gnuplot")
        return ET.fromstring(self.succeeds(["tsvplot", *options], text).bytes)

    def labels(self, svg):
        return ["".join(t.itertext()).replace("\u2060", "") for t in svg.iter(f"{SVG}text")]

    def spans(self, svg):
        """The left and right of each box, in pixels."""
        boxes = [re.findall(r"([\d.]+),", box.get("points")) for box in svg.iter(f"{SVG}polygon")]
        return [(min(map(float, box)), max(map(float, box))) for box in boxes]

    def test_a_flame_graph_stacks_callees_on_their_callers(self):
        svg = self.draw(table("stack weight", ("a;b", 1), ("d", 2), ("a;c", 2), ("a", 4)))
        self.assertEqual(self.labels(svg), ["a", "b", "c", "d"])
        spans = [(round(left / 100), round(right / 100)) for left, right in self.spans(svg)]
        self.assertEqual(spans, [(0, 7), (0, 1), (1, 3), (7, 9)])

    def test_bars_are_in_proportion_and_largest_first(self):
        rows = table("counter mean unit", ("a", 10, "%"), ("b", 40, "%"), ("c", 99, "GB"))
        svg = self.draw(rows, "-w", "unit=%")
        self.assertEqual([label for label in self.labels(svg) if label in "abc"], ["b", "a"])
        wide, narrow = (right - left for left, right in self.spans(svg))
        self.assertAlmostEqual(wide / narrow, 4, 2)

    def test_a_late_frame_shows_among_many(self):
        rows = [(i * 10**7, 9, 10, 0) for i in range(5000)]
        rows[2500] = (2500 * 10**7, 7.5, 5, 1)
        script = self.succeeds("tsvplot -s", table("ts dur_ms budget_ms janky", *rows)).stdout
        self.assertIn("\n25.000000 7.500 5.000 3\n", script)
        self.assertLess(script.count("\n"), 450)

    def test_a_frame_counts_from_when_it_was_due(self):
        rows = [(0, 4, 10, -6, 0), (10**9, 4, 10, -1, 1), (2 * 10**9, 4, 10, 3, 1)]
        frames = table("ts dur_ms budget_ms overrun_ms janky", *rows)
        drawn = "0.000000 4.000 10.000 1\n1.000000 9.000 10.000 2\n2.000000 13.000 10.000 3\n"
        self.assertIn(drawn, self.succeeds("tsvplot -s", frames).stdout)

    def test_names_stay_text_in_labels_and_keys(self):
        bars = table("counter mean", *((name, 1) for name in ODD_NAMES))
        keys = table("ts thread depth", *((1, name[:24], 1) for name in ODD_NAMES))
        for text, letters in ((bars, None), (keys, 24)):
            svg = self.draw(text.replace('\n"', "\n\\x22").replace('\t"', "\t\\x22"))
            self.assertEqual(list(svg.iter(f"{SVG}script")), [])
            for name in ODD_NAMES:
                self.assertIn(name[:letters].replace("\\\\", "\\"), self.labels(svg))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_every_sign_before_every_other_and_before_a_digit(self):
        for first in string.punctuation:
            names = [f"a{first}{second}1" for second in string.punctuation + "7"]
            cells = [(name.replace("\\", "\\\\"), 1) for name in names]
            for start in range(0, len(cells), 11):
                svg = self.draw(table("counter mean", *cells[start : start + 11]))
                self.assertLessEqual(set(names[start : start + 11]), set(self.labels(svg)))

    def test_refusals(self):
        history = table("build measure value", ("b1", "a_ms", 1), ("b1", "b_ms", 2))
        self.fails("tsvplot", table("a b", (1, 2)), "no plot for these columns")
        self.fails("tsvplot", table("stack weight"), "no row to plot")
        self.fails("tsvplot", history, "a trend has one measure.*-w 'measure=a_ms'")
        self.fails("tsvplot -w measure", history, "not COLUMN=GLOB", 2)
        without_gnuplot = 'tsvplot=$(command -v tsvplot); PATH=. "$tsvplot" -w measure=a_ms'
        self.fails(without_gnuplot, history, "cannot run gnuplot.*install")
