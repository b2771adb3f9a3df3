"""rules.mk, and tracesum, which makes the same tables all at once."""

import xml.etree.ElementTree as ET
from subprocess import PIPE, Popen

from nights import LAUNCHES, RECIPES, NightTest
from support import DEMO, ENVIRONMENT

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
        self.assertRegex(f"{gpu['status']} {gpu['message']}", "^skipped gpuagg: .*gpu.counters")

    def test_each_table_has_the_listed_header_and_is_what_its_command_writes(self):
        self.write("open.systrace", LAUNCHES.read_bytes())
        listed = {row["table"]: row for row in self.rows("tracesum --list")}
        made = set()
        for run in ("t.pftrace", "open.systrace", "game.*.xml"):
            for row in self.rows(f"tracesum -o all {run}"):
                if row["status"] != "done":
                    continue
                summary, text = listed[row["table"]], self.read(f"all.{row['table']}.tsv")
                self.assertEqual(text.split("\n")[0].split("\t"), summary["columns"].split())
                if "xml" not in run and row["table"] != "worst":
                    self.assertEqual(text, self.succeeds(f"{summary['command']} {run}").stdout)
                made.add(row["table"])
        self.assertLessEqual({*FILTERS, "start", "worst", "gpu", "heavy", "chart"}, made)

    def test_tracesum_has_no_named_file_in_tmpdir_while_it_reads(self):
        (self.folder / "tmp").mkdir()
        env = {**ENVIRONMENT, "TMPDIR": str(self.folder / "tmp")}
        with Popen(["tracesum", "-o", "k", "-"], stdin=PIPE, cwd=self.folder, env=env) as process:
            process.stdin.write((DEMO / "trace.pftrace").read_bytes() * 4)  # more than a pipe holds
            process.kill()
            self.assertEqual(self.files("tmp") | self.files(".", "k.*"), {})

    def test_each_plot_is_to_be_had_singly(self):
        self.write("open.systrace", LAUNCHES.read_bytes())
        labels = {
            "t.power": "Power, in mW",
            "t.times": "budget",
            "t.worst": "RenderThread",
            "t.subsystems": "Display",
            "open.start": "395 ms",
            "game.gpu": "F32 Utilization",
            "game.folded": "main",
            "game.chart": "Main Thread",
        }
        self.write("Makefile", f"include {RECIPES}/rules.mk\nall: {'.svg '.join(labels)}.svg\n")
        self.succeeds("make -j2 all")
        for name, label in labels.items():
            texts = ET.parse(self.folder / f"{name}.svg").getroot().itertext()
            self.assertIn(label, "\n".join(texts), name)
        self.succeeds("make -q all")

    def test_the_tables_of_one_slice(self):
        self.write("t.pftrace", (DEMO / "trace.pftrace").read_bytes())
        make = f"make -f {RECIPES}/rules.mk"
        self.fails(f"{make} t.slice.tsv", b"", "SLICE=", status=2)
        for name, command in ("slice", "sliceblame"), ("slicepower", "railblame"):
            self.succeeds(f"{make} SLICE='RV OnLayout' t.{name}.tsv t.{name}.svg")
            wanted = self.succeeds(f"{command} -s 'RV OnLayout' t.pftrace").stdout
            self.assertEqual((self.folder / f"t.{name}.tsv").read_text(), wanted)

    def test_odd_names_stay_text(self):
        stem = "my `touch ran` it's"
        self.write(f"{stem}.pftrace", (DEMO / "trace.pftrace").read_bytes())
        self.succeeds([*MAKE, f"{stem}.frames.csv", "PROCESS=com.*.feed"])
        self.assertIn("\ncom.example.feed,", self.read(f"{stem}.frames.csv"))
        process = "PROCESS=`touch ran`, '$$(touch ran)"
        self.fails([*MAKE, "t.frames.tsv", process], "", r"`touch ran`, '\$\(touch ran\)", 2)
        self.assertEqual(self.files(".", "ran"), {})

    def test_spaces_in_the_names_of_rules_with_two_prerequisites(self):
        stem = "my folder/my run"
        trace = self.write(f"{stem}.pftrace", (DEMO / "trace.pftrace").read_bytes())
        self.succeeds([*MAKE, f"{stem}.worst.svg"])
        self.assertIn("RenderThread", self.read(f"{stem}.worst.svg"))
        trace.unlink()
        for export in DEMO.glob("gpu-*.xml"):
            self.write(f"{stem}.{export.name}", export.read_bytes())
        self.succeeds([*MAKE, f"{stem}.gpu.csv"])
        self.assertIn("F32 Utilization", self.read(f"{stem}.gpu.csv"))

    def test_a_failure_leaves_no_target(self):
        self.write("bad.pftrace", "no trace")
        self.fails([*MAKE, "bad.rails.tsv"], "", "railsum: ", 2)
        self.assertEqual(list(self.files(".", "bad*")), ["bad.pftrace"])

    def test_tracesum_logs_a_bad_file_but_not_a_fault_of_the_machine(self):
        self.write("bad.pftrace", "no trace")
        self.fails("tracesum -o bad bad.pftrace", "", "pftrace2tsv: bad.pftrace")
        self.assertEqual(self.table("bad.log.tsv")[-1]["status"], "failed")
        self.fails("tracesum -o gone gone.pftrace", "", "gone is not done")
        self.assertEqual(self.files(".", "gone*"), {})
        self.fails("tracesum t.pftrace", "", "give -o PREFIX", 2)
