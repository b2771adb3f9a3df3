"""What `make demo` runs once the programs are built."""

from nights import NightTest
from support import BUILD, DEMO, FIXTURES, TOOLS


class DemoTest(NightTest):
    def demo(self, *file):
        if not (self.folder / "build").exists():
            (self.folder / "build").mkdir()
            for name in ("bin", "share"):
                (self.folder / "build" / name).symlink_to(BUILD / name)
        return self.run_command([TOOLS / "demo", "build", *file])

    def shows(self, patterns, section, *file):
        result = self.demo(*file)
        self.assertEqual((result.status, result.stderr), (0, ""))
        for pattern in patterns:
            self.assertRegex(result.stdout, pattern)
        self.assertIn(section, self.read("build/demo/report/index.html"))

    def test_the_samples_show_each_job_and_the_planted_slowdown(self):
        tables = [r"cpu\.big +CPU", r"disk-io\n +evidence: PostHolder.bind", "F32 Utilization +16 "]
        self.shows(
            [*tables, "worse +BlurHeader.onDraw", "worse: feed, total, cpu_mw"], "Hot functions"
        )
        self.assertLess(sum(path.stat().st_size for path in DEMO.rglob("*")), 2_000_000)

    def test_a_trace_of_ones_own(self):
        self.write("my $trace", (DEMO / "trace.pftrace").read_bytes())
        patterns = [r"disk-io\n +evidence: PostHolder.bind", "Not in this file:\n  startsum: "]
        self.shows(patterns, "Causes of jank", "my $trace")

    def test_exports_of_ones_own(self):
        self.shows(["F32 Utilization"], "F32 Utilization", DEMO / "gpu-counter-value.xml")
        self.shows([r"\| stacksum"], "Hot functions", DEMO / "time-profile.xml")
        self.generate("make-ios-run", "ios")
        self.shows([r"\$ startblame", "time_ms"], "ttid_ms", "ios.life-cycle-period.xml")

    def test_an_export_that_no_summary_reads_is_shown_as_it_is(self):
        result = self.demo(FIXTURES / "examples" / "app.trace" / "syscall.xml")
        self.assertEqual((result.status, result.stderr), (0, ""))
        self.assertRegex(result.stdout, r"What is in it.*\n.*\n +start ")
        self.assertNotIn("stacksum", result.stdout)

    def test_a_bad_file_fails(self):
        self.write("bad", "no trace")
        for file, message in (("bad", "pftrace2tsv: "), ("gone", "cannot read"), (".", "folder")):
            result = self.demo(file)
            self.assertIn(message, result.stderr)
            self.assertEqual(result.status, 1)
