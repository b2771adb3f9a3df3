"""tsvplot: what it draws is in proportion, and names stay text."""

import re
import string
import xml.etree.ElementTree as ET

from support import DEMO, CommandTest, table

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
        """The left and right of each box, in pixels, without the squares of the key."""
        boxes = [re.findall(r"([\d.]+),", box.get("points")) for box in svg.iter(f"{SVG}polygon")]
        spans = [(min(map(float, box)), max(map(float, box))) for box in boxes]
        return [(left, right) for left, right in spans if abs(right - left - 10) > 0.1]

    def hovers(self, svg):
        """The area of each text that the pointer shows."""
        areas = [rect for rect in svg.iter(f"{SVG}rect") if len(rect)]
        return {rect[0].text: rect.attrib for rect in areas}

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
        widths = [round((right - left) / 9) for left, right in self.spans(self.draw(rows))]
        self.assertEqual(widths, [100, 100, 25])  # each unit has its own scale

    def test_a_flame_graph_is_deep_and_says_where_it_is_cut(self):
        for depth, last in ((200, "f199"), (1001, "f999")):
            stack = ";".join(f"lib`f{i}" for i in range(depth))
            labels = self.labels(self.draw(table("stack weight", (stack, 1))))
            self.assertEqual([label for label in labels if label[0] == "f"][-1], last)
            self.assertEqual(any("depth of 1000" in label for label in labels), depth > 1000)

    def test_symbols_are_demangled(self):
        for header in ("stack weight", "symbol self_pct"):
            svg = self.draw(table(header, ("_ZN7Physics4stepEf", 1)))
            self.assertIn("Physics::step(float)", self.labels(svg))

    def test_a_cut_name_is_whole_under_the_pointer(self):
        name = "<a>&" + "x" * 200
        rows = table("stack weight weight_unit", ("a", 3_000_000, "ns"), (f"b{name}", 10**6, "ns"))
        svg = self.draw(rows)
        self.assertRegex(self.labels(svg)[1], "^b<a>&x+…$")
        area = self.hovers(svg)[f"b{name} (1 ms, 25.0 %)"]
        left, right = self.spans(svg)[1]
        self.assertAlmostEqual(float(area["x"]), left, delta=0.5)
        self.assertAlmostEqual(float(area["width"]), right - left, delta=0.5)
        self.assertIn(name, self.hovers(self.draw(table("ts thread depth", (1, name, 1)))))

    def test_a_differential_flame_graph_shows_what_grew_and_what_is_gone(self):
        self.write("old.tsv", table("stack weight", ("m;grew", 2), ("m;lost", 2), ("m;same", 3)))
        self.write("new.tsv", table("stack weight", ("m;grew", 3), ("m;new", 1), ("m;same", 3)))
        changes = self.succeeds("tsvcmp old.tsv --vs new.tsv").stdout
        svg = self.draw(changes)
        self.assertEqual(
            list(self.hovers(svg)),
            ["m (+0.0 %)", "grew (+50.0 %)", "lost (removed)", "new (added)", "same (+0.0 %)"],
        )
        widths = [round((right - left) / 100) for left, right in self.spans(svg)]
        self.assertEqual(widths, [9, 3, 2, 1, 3])
        script = self.succeeds("tsvplot -s", changes).stdout
        colours = re.findall(r"rectangle from .* fillcolor '#(..)..(..)'", script)
        redness = [round((int(red, 16) - int(blue, 16)) / 50) for red, blue in colours]
        self.assertEqual([(r > 0) - (r < 0) for r in redness], [0, 1, -1, 1, 0])

    def test_a_counter_keeps_its_spike_and_gets_a_readable_unit(self):
        rows = [("counter", i * 10**6, "rss", 2**20, "B") for i in range(4001)]
        rows[2005] = ("counter", 2005 * 10**6, "rss", 7 * 2**20, "B")
        counters = table("kind ts name value unit", *rows, ("counter", 0, "clock", 5, "kHz"))
        script = self.succeeds("tsvplot -s -w name=rss", counters).stdout
        self.assertIn("\n2.000000 7\n2.000000 1\n", script)
        self.assertLess(script.count("\n"), 450)
        self.assertIn("value, in MiB", self.labels(self.draw(counters, "-w", "name=rss")))
        self.fails("tsvplot", counters, "one unit.*-w 'unit=kHz'")
        self.fails("tsvplot", table("kind ts name value", ("loss", 1, "a", 2)), "no plot")

    def test_tsvstat_gives_percentiles_or_the_chosen_measure_or_lines(self):
        rows = table("ts who v", *((i * 10**7, "a", i) for i in range(101)), (0, "b", 25))
        stats = self.succeeds("tsvstat -g who v", rows).stdout
        ends = [round(right / 9) for _, right in self.spans(self.draw(stats))]
        self.assertEqual(ends[:5], [50, 90, 99, 100, 25])
        self.assertIn("5050", self.labels(self.draw(stats, "-m", "sum")))
        by_time = self.succeeds("tsvstat -g who --every 500ms v", rows).stdout
        means = "\n0.000000 24.5\n0.500000 74.5\n1.000000 100\nEND"
        self.assertIn(means, self.succeeds("tsvplot -s", by_time).stdout)

    def test_an_empty_measure_gives_way_to_the_next(self):
        hitches = table("process jank_pct hitch_ms_per_s", ("app", "", 4.5))
        self.assertIn("4.50 ms/s", self.labels(self.draw(hitches)))
        self.fails("tsvplot", table("process jank_pct", ("app", "")), "jank_pct is empty")

    def test_phases_are_in_the_order_of_a_launch(self):
        rows = [("app", "frame", 60, 1), ("app", "system", 30, 1), ("app", "frame", 10, 2)]
        svg = self.draw(table("package phase time_ms ts", *rows))
        spans = [(round(left / 10), round(right / 10)) for left, right in self.spans(svg)]
        self.assertEqual(spans, [(0, 30), (30, 90), (0, 10)])
        self.assertIn("90 ms", self.labels(svg))

    def test_each_summary_names_its_largest_row_with_a_unit(self):
        frames = "-s 'Choreographer#doFrame'"
        for command, name in [
            (f"sliceblame {frames}", "BlurHeader.onDraw"),
            (f"sliceblame {frames} -g cause", "compute"),
            (f"sliceblame {frames} -e", "deliverInputEvent"),
            ("hangblame --over 17ms", "stall"),
            ("slicesum", "BlurHeader.onDraw"),
            ("waitsum", "binder"),
            ("waitsum -e", "binder"),
            ("cpusum", "com.example.feed"),
            ("memsum", "java_heap"),
        ]:
            with self.subTest(command):
                summary = self.run_command(f"{command} '{DEMO}/trace.pftrace'").stdout
                labels = "\n".join(self.labels(self.draw(summary)))
                self.assertIn(name, labels)
                self.assertRegex(labels, r"(?m)\d (ms|MiB)$")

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
        keys = table("ts thread depth", *((1, name, 1) for name in ODD_NAMES))
        for text in (bars, keys):
            svg = self.draw(text.replace('\n"', "\n\\x22").replace('\t"', "\t\\x22"))
            self.assertEqual(list(svg.iter(f"{SVG}script")), [])
            for name in ODD_NAMES:
                self.assertIn(name.replace("\\\\", "\\"), self.labels(svg))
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
        self.fails("tsvplot -m value", history, "no measure to choose")
        without_gnuplot = 'tsvplot=$(command -v tsvplot); PATH=. "$tsvplot" -w measure=a_ms'
        self.fails(without_gnuplot, history, "cannot run gnuplot.*install")
