"""rules.mk, and tracesum, which makes the same tables all at once."""

import xml.etree.ElementTree as ET

from nights import LAUNCHES, RECIPES, NightTest
from support import DEMO

FILTERS = {
    "rails": "railsum",
    "subsystems": "railsum -g subsystem",
    "total": "railsum -g total",
    "power": "railsum -g subsystem --every 250ms",
    "blame": "railblame",
    "freq": "freqsum",
    "frames": "janksum",
    "times": "janksum -f",
    "jank": "jankblame",
    "causes": "jankblame -g cause",
}
MAKE = ["make", "-j2", "-f", RECIPES / "rules.mk"]


class RulesTest(NightTest):
    def setUp(self):
        super().setUp()
        self.write("t.pftrace", (DEMO / "trace.pftrace").read_bytes())
        for export in DEMO.glob("*.xml"):
            self.write(f"game.{export.name}", export.read_bytes())

    def test_both_give_the_tables_of_the_filters(self):
        self.succeeds([*MAKE, *(f"t.{name}.tsv" for name in FILTERS)])
        log = self.rows("tracesum -o all/t t.pftrace")
        for name, command in FILTERS.items():
            wanted = self.succeeds(f"pftrace2tsv t.pftrace | {command}").stdout
            self.assertEqual(self.read(f"t.{name}.tsv"), wanted, name)
            self.assertEqual(self.read(f"all/t.{name}.tsv"), wanted, name)
        [gpu] = [row for row in log if row["table"] == "gpu"]
        self.assertRegex(f"{gpu['status']} {gpu['message']}", "^skipped gpuagg: the.*gpu.counters")

    def test_each_plot_is_to_be_had_singly(self):
        self.write("open.systrace", LAUNCHES.read_bytes())
        labels = {
            "t.power": "mW",
            "t.times": "budget",
            "t.worst": "RenderThread",
            "t.subsystems": "Display",
            "open.start": "com.example.feed, cold",
            "game.gpu": "F32 Utilization",
            "game.folded": "main",
            "game.chart": "Main Thread",
        }
        self.write("Makefile", f"include {RECIPES}/rules.mk\nall: {'.svg '.join(labels)}.svg\n")
        self.succeeds("make -j2 all")
        for name, label in labels.items():
            self.assertIn(label, ET.parse(self.folder / f"{name}.svg").getroot().itertext(), name)
        self.succeeds("make -q all")

    def test_odd_names_stay_text(self):
        stem = "my `touch ran` it's"
        self.write(f"{stem}.pftrace", (DEMO / "trace.pftrace").read_bytes())
        self.succeeds([*MAKE, f"{stem}.frames.csv", "PROCESS=com.*.feed"])
        self.assertIn("\ncom.example.feed,", self.read(f"{stem}.frames.csv"))
        process = "PROCESS=`touch ran`, '$$(touch ran)"
        self.fails([*MAKE, "t.frames.tsv", process], "", r"`touch ran`, '\$\(touch ran\)", 2)
        self.assertEqual(self.files(".", "ran"), {})

    def test_a_failure_leaves_no_target(self):
        self.write("bad.pftrace", "no trace")
        self.fails([*MAKE, "bad.rails.tsv"], "", "pftrace2tsv: ", 2)
        self.assertEqual(list(self.files(".", "bad*")), ["bad.pftrace"])

    def test_tracesum_logs_a_bad_file_but_not_a_fault_of_the_machine(self):
        self.write("bad.pftrace", "no trace")
        self.fails("tracesum -o bad bad.pftrace", "", "pftrace2tsv: bad.pftrace")
        self.assertEqual(self.table("bad.log.tsv")[-1]["status"], "failed")
        self.fails("tracesum -o gone gone.pftrace", "", "gone is not done")
        self.assertEqual(self.files(".", "gone*"), {})
        self.fails("tracesum t.pftrace", "", "give -o PREFIX", 2)
