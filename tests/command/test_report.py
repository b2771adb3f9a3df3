"""The nightly page, as a real browser shows it."""

import csv
import json
import os
import re
from urllib.parse import unquote
from xml.sax.saxutils import quoteattr

from nights import LAUNCHES, NightTest
from support import DEMO, FIXTURES, table

BROWSER_OPTIONS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
)
# Each takes the place of a name in the samples. In the trace, the two must be equally long.
SLICES = {
    "PostHolder.bind": "=cmd()<script>x",
    "deliverInputEvent": "$(touch ran)'\"a&b",
    "DiffUtil.dispatchUpdates": "`:>ran`</svg>@%s{<b>&amp",
}
APP = "$(:>ran)<script>"
SYMBOLS = {
    "main": '=cmd()"<script>alert(1)</script>',
    "start": "`touch ran` $(touch ran) '\" <img src=x onerror=a> ]]> a_b^c",
}


class ReportTest(NightTest):
    def browse(self, *more):
        """What the browser saw in a wide window, and in a narrow one."""
        page = self.write("inspect.html", (FIXTURES / "nightly" / "inspect.html").read_text())
        options = [*BROWSER_OPTIONS.split(), *more] + ["--no-sandbox"] * (os.geteuid() == 0)
        command = [self.program("chromium"), *options, "--user-data-dir=profile", page.as_uri()]
        dom = self.succeeds(command).stdout
        return json.loads(unquote(re.search('<pre id="seen">(.*)</pre>', dom)[1]))

    def check_links(self, links):
        for link in links:
            self.assertTrue(link[0] == "#" or (self.folder / "out" / unquote(link)).is_file(), link)

    def test_it_has_every_section_and_plot_and_fits_a_phone(self):
        self.record("b1", [1], "--seconds 1")
        self.record("b2", [2], "--seconds 3 --wrap --jank-rate 0.2")
        self.add("b2/start #1.systrace", LAUNCHES)
        self.add_exports("b2/zoo-1")
        self.write("budgets.tsv", table("name measure max", ("total", "avg_mw", 1)))
        self.fails_with("budget broken", "BUDGETS=budgets.tsv")
        least_plots = {
            **dict.fromkeys(["What changed", "Budgets", "What else moved"], 0),
            **dict.fromkeys(["Causes of jank", "Memory", "Data loss"], 0),
            **dict.fromkeys(["Start-up", "Power", "Frame times", "GPU counters"], 1),
            **{"Trends": 5, "The worst frames": 3, "Hot functions": 2},
        }
        dark = self.browse("--blink-settings=preferredColorScheme=0")[0]["colours"]
        ink, paper = (int(re.search(r"\d+", colour)[0]) for colour in dark)
        self.assertGreater(ink, paper + 150)
        for seen in self.browse():
            self.assertEqual(seen["title"], "Failed: 1 budget broken")
            self.assertEqual((seen["overflow"], seen["active"]), (0, 0))
            self.assertEqual(seen["sections"][0]["title"], "What changed")
            first = {section["title"]: section for section in reversed(seen["sections"])}
            self.assertLessEqual(least_plots.keys(), first.keys())
            for title in least_plots:
                section = first[title]
                drawn = [plot for plot in section["plots"] if plot["height"] > 40]
                self.assertGreaterEqual(len(drawn), least_plots[title], title)
                self.assertGreater(min((plot["fontSize"] for plot in drawn), default=12), 11)
                for kind in ("TSV", "CSV"):
                    self.assertGreaterEqual(section["links"].count(kind), max(section["tables"], 1))
            self.assertIn("buffer_wrapped", first["Data loss"]["cells"])
            self.check_links(seen["links"])

    def test_names_from_a_trace_stay_text(self):
        trace = (DEMO / "trace.pftrace").read_bytes()
        for name, odd in {**SLICES, "com.example.feed": APP}.items():
            self.assertEqual(len(name), len(odd))
            trace = trace.replace(name.encode(), odd.encode())
        profile = (DEMO / "time-profile.xml").read_text()
        for name, odd in SYMBOLS.items():
            profile = profile.replace(f'name="{name}"', f"name={quoteattr(odd)}")
        self.write("traces/<script>/<img src=x>-1.pftrace", trace)
        self.write("traces/<script>/game-1.time-profile.xml", profile)
        self.passes()

        seen = self.browse()[0]
        self.assertEqual(seen["active"], 0)
        self.check_links(seen["links"])
        self.assertEqual(self.files(".", "ran"), {})
        sections = {section["title"]: section for section in seen["sections"]}
        plots = sections["The worst frames"]["plots"] + sections["Hot functions"]["plots"]
        labels = [text.replace("\u2060", "") for plot in plots for text in plot["labels"]]
        self.assertIn(APP, sections["Frame times"]["cells"])
        for name in SLICES.values():
            self.assertIn(name, sections["Causes of jank"]["cells"])
        for name in [*SLICES.values(), *SYMBOLS.values()]:
            self.assertIn(name[:17], [label[:17] for label in labels])  # a short box cuts its name
        for file, column, name in [
            ("<img src=x>-1.jank.csv", "slice", SLICES["PostHolder.bind"]),
            ("game-1.heavy.csv", "symbol", SYMBOLS["main"]),
        ]:
            rows = csv.DictReader(self.read(f"out/runs/<script>/{file}")[1:].splitlines())
            self.assertIn("'" + name, [row[column] for row in rows])
