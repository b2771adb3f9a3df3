"""nightly.mk: what could not be compared never reads as passed, and a failure names its slice."""

import fcntl
import os
import random
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET

from builds import APP, SYSTEM_UI, Systrace, benchmark_data, record, scrolling
from nights import RECIPES, NightTest
from support import DEMO, ENVIRONMENT, table


class GateTest(NightTest):
    def build(self, name, make, **options):
        record(self, f"traces/{name}", make, **options)

    def junit(self):
        """The names of the test cases, by their result."""
        suite = ET.parse(self.folder / "out/junit.xml").find("testsuite")
        results = {"failure": [], "error": [], "skipped": [], "passed": []}
        for case in suite:
            results[case[0].tag if len(case) else "passed"].append(case.get("name"))
        counts = [len(suite), *map(len, list(results.values())[:3])]
        self.assertEqual(
            [int(suite.get(n)) for n in ("tests", "failures", "errors", "skipped")], counts
        )
        return results

    def is_not_judged(self, message):
        self.assertRegex(self.passes().stdout, f"(?s)Not judged.*{message}")
        for report in ("summary.md", "index.html"):
            self.assertNotIn("Passed", self.read(f"out/{report}"))
        self.assertTrue(self.junit()["skipped"])

    def test_an_app_that_stalls_stays_the_app(self):
        def beside_system_ui(ms, frames, every):
            return lambda noise: scrolling(ms, frames=frames, every=every)(noise).scroll(
                ("layout", 2), process=SYSTEM_UI, pid=2000, frames=8
            )

        self.build("b1", beside_system_ui(4, 10, 50))
        self.build("b2", beside_system_ui(60, 4, 150))
        log = self.fails_with(f"the app was guessed to be {APP};").stdout
        self.assertIn(f"worse: scroll, {APP}, cpu_p50_ms 8.02 -> 64.02", log)
        self.assertIn(f"frames cpu_p50_ms of {APP}", self.junit()["failure"])

    def test_a_renamed_app_has_vanished_unless_a_glob_names_both(self):
        self.build("b1", scrolling(4))
        self.build("b2", scrolling(4, process=f"{APP}.debug", frames=12))
        self.fails_with(r"Failed: \d measures vanished")
        self.assertIn(f"frames cpu_p50_ms of {APP}", self.junit()["failure"])
        self.assertIn("Passed", self.passes(f"PROCESS={APP}*", "STRICT=1").stdout)

    def test_the_baseline_is_never_the_build_under_test(self):
        def compared(*words):
            return self.succeeds(
                ["nightsum", "-t", "traces", "-o", "out", *words, "markdown"]
            ).stdout

        for time, build in enumerate(["baseline", "fe12ab3", "c0ffee1", "1a2b3c4"]):
            self.build(build, scrolling(4), runs=1)
            os.utime(self.folder / f"traces/{build}/scroll-0.systrace", (time + 1, time + 1))
        self.assertRegex(self.passes(env={"BUILD": "77"}).stdout, "1a2b3c4 against c0ffee1")
        self.assertRegex(compared("--baseline", "baseline"), "`1a2b3c4` .* against `baseline`")
        self.assertRegex(compared("--baseline", "1a2b3c4"), "`c0ffee1` .* against `1a2b3c4`")
        os.utime(self.folder / "traces/fe12ab3/scroll-0.systrace")  # the history keeps the order
        self.assertRegex(self.passes("BUILD=c0ffee1").stdout, "c0ffee1 against fe12ab3")
        self.assertRegex(self.night("BUILD=baseline", "BASELINE=baseline").stderr, "is both")
        self.assertRegex(self.night("BUILD=c0ffee").stderr, "no build .* nearest are c0ffee1")

    def test_a_missing_scenario_and_short_traces_are_not_judged(self):
        self.build("b1", scrolling(4, frames=20))
        self.build("b1", scrolling(4), scenario="chat", runs=1)
        self.build("b2", scrolling(4, frames=3))
        self.is_not_judged("a part of scroll, whose traces last.*chat was recorded in b1, but not")
        self.fails_with("Failed: not judged in full", "STRICT=1")
        self.assertEqual(len(self.junit()["failure"]), 2)

    def test_a_cut_trace_is_not_judged(self):
        whole = (DEMO / "trace.pftrace").read_bytes()
        self.write("traces/b1/scroll-1.pftrace", whole)
        self.write("traces/b2/scroll-1.pftrace", whole[:-3])
        self.is_not_judged("the end of scroll, which is cut short in 1 trace of b2")

    def test_a_hang_that_appears_fails_and_no_hang_counts_0(self):
        self.write("none.tsv", table("table name measure max", ("hangs", APP, "count", 0)))
        self.build("b1", scrolling(4))
        self.passes("BUDGETS=none.tsv")
        self.assertEqual(
            [(r["value"], r["verdict"]) for r in self.table("out/check.tsv")], [("0", "ok")]
        )
        unknown = [("hangs", "com.shpo", "count", 0), ("memory", "*", "peak_mib", 9)]
        self.write("unknown.tsv", table("table name measure max", *unknown))
        self.fails_with("2 budgets broken", "BUDGETS=unknown.tsv")

        shutil.rmtree(self.folder / "traces/b1")  # the history alone must tell that there was none
        shutil.rmtree(self.folder / "out/runs")
        self.build("b2", lambda noise: scrolling(4)(noise).hang(300))
        log = self.fails_with("1 measure worse, 1 budget broken", "BUDGETS=none.tsv").stdout
        self.assertIn(f"worse: scroll, {APP}, dur_ms 0 -> 300", log)

    def test_runs_that_a_full_tmpdir_stopped_fail_and_are_redone(self):
        self.add("b1/scroll-1.pftrace", DEMO / "trace.pftrace")
        self.write("small", '#!/bin/sh\ntrap "" XFSZ\nulimit -f 1\nexec "$@"\n').chmod(0o755)
        self.fails_with("scroll-1 could not be summarised", "RUN=./small")
        self.assertEqual(len(self.junit()["error"]), 1)
        self.assertIn("summarising b1/scroll-1", self.passes().stdout)

    def test_a_history_that_is_cut_in_its_last_line_is_left_alone(self):
        self.build("b1", scrolling(4), runs=1)
        cut = "build\tscenario\trun\ttable\tname\tmeasure\tvalue\nb0\ts\ts-1\tstart\ta\tttid_ms\t22"
        self.write("out/history.tsv", cut)
        self.assertRegex(self.night().stderr, "history.tsv: the last line has no end")
        self.assertEqual(self.read("out/history.tsv"), cut)

    def test_a_second_job_waits_for_the_first(self):
        self.build("b1", scrolling(4), runs=1)
        make = ["make", "-f", RECIPES / "nightly.mk", "TRACES=traces", "OUT=out"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with self.write("out/.lock", "").open("w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            second = subprocess.Popen(make, cwd=self.folder, env=ENVIRONMENT, **pipes)
            self.assertIn("waiting", second.stderr.readline())
            self.assertEqual(list(self.files("out")), [".lock"])
        self.assertIn("summarising", second.communicate()[0])
        self.assertEqual(second.returncode, 0)

    def test_macrobenchmarks_metrics_outlive_its_files(self):
        data = "connected/Pixel/shop-benchmarkData.json"
        self.write(f"traces/b1/{data}", benchmark_data(decodeMs=[4] * 5))
        self.passes()
        shutil.rmtree(self.folder / "traces/b1")
        self.write(f"traces/b2/{data}", benchmark_data(decodeMs=[5] * 5))
        self.assertIn("decodeMs, value 4 -> 5", self.fails_with("1 measure worse").stdout)

    def test_a_chosen_slice_fails_the_job_and_its_name_stays_text_in_the_xml(self):
        name = 'a <b> & "c" ]]> \x01\uffff'
        self.build("b1", lambda noise: Systrace().scroll(("layout", 9), (name, 0.1 + noise / 10)))
        self.build("b2", lambda noise: Systrace().scroll(("layout", 9), (name, 0.2 + noise / 10)))
        self.fails_with("1 measure worse", "SLICES=layout, a <b>*")
        failure = ET.parse(self.folder / "out/junit.xml").find(".//failure")
        self.assertIn('ms in a <b> & "c" ]]> ', failure.text)


class ExplanationTest(NightTest):
    """The generator's BlurHeader.onDraw takes 6.4 ms in each frame."""

    def simulate(self, options):
        usual = "--seconds 1 --jank-rate 0"
        self.record("b1", range(1, 5), usual)
        self.record("b2", range(5, 9), f"{usual} {options}")
        self.passes("ALPHA=0.05", "results")
        return self.table("out/explain.tsv")

    def assert_comes_first(self, name, ms):
        first = self.table("out/explain.tsv")[0]
        self.assertEqual((first["verdict"], first["slice"]), ("worse", name))
        self.assertAlmostEqual(float(first["explained"]), ms, delta=ms / 5)
        self.assertEqual(re.search(r"\n1\. [^`]*`(.*?)`", self.read("out/summary.md"))[1], name)
        self.assertRegex(
            self.read("out/index.html"), f"(?s)<h1>Failed[^<]*</h1>\\s*<p((?!</p>).)*{name}"
        )

    def test_a_slice_of_the_frames_that_is_a_quarter_slower(self):
        rows = self.simulate("--slow BlurHeader.onDraw=1.25")
        self.assert_comes_first("BlurHeader.onDraw", 1.6)
        direct = self.rows("tracecmp -d 2 traces/b1 --vs traces/b2")
        self.assertEqual(
            [list(row.values())[:14] for row in direct if row["explained"]],
            [list(row.values())[:14] for row in rows],
        )

    def test_a_slice_of_a_launch_that_is_a_quarter_slower(self):
        chance = random.Random(1)

        def launch(ms):
            usual = {"Ads.init": 90, "Db.open": ms, "inflate": 30}
            return lambda _: Systrace().launch(
                *((name, chance.gauss(length, 1)) for name, length in usual.items())
            )

        record(self, "traces/b1", launch(40), 6)
        record(self, "traces/b2", launch(50), 6)
        self.fails_with("1 measure worse")
        self.assert_comes_first("Db.open", 10)

    def test_compute_that_became_a_binder_wait(self):
        rows = self.simulate("--to-binder BlurHeader.onDraw")
        first = {row["measure"]: (row["cause"], row["culprit"]) for row in reversed(rows)}
        self.assertEqual(first["cpu_mw"], ("process", "com.example.feed"))  # it runs far less
        self.assertEqual(first["avg_mw"], ("rail", "S2M_VDD_CPUCL2"))  # on the big cores
        rows = [row for row in rows if row["measure"] == "cpu_p50_ms"]
        self.assertEqual(
            {
                (r["slice"], r["cause"], r["culprit"], round(float(r["explained"]) / 6.4))
                for r in rows
            },
            {
                ("BlurHeader.onDraw", "binder", "system_server", 1),
                ("BlurHeader.onDraw", "compute", "", -1),
            },
        )
        self.assertIn("binder: `system_server`", self.read("out/summary.md"))
        self.assertIn("binder: <b>system_server</b>", self.read("out/index.html"))
