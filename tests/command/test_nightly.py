"""nightly.mk: its verdicts, what it does only once, and the history."""

import re
import shutil
import statistics

from nights import LAUNCHES, NightTest
from support import DEMO, FIXTURES, table

HISTORY = FIXTURES / "nightly" / "history-0.1.tsv"
HISTORY_COLUMNS = "build scenario run table name measure value"


class VerdictTest(NightTest):
    def worse(self):
        rows = self.table("out/compare.tsv")
        return {r["measure"] for r in rows if r["headline"] == "1" and r["verdict"] == "worse"}

    def test_other_seeds_pass_and_a_slowdown_fails(self):
        self.record("b1", range(1, 7))
        self.record("b2", range(7, 13))
        self.assertIn("b2 against b1. Passed", self.passes().stdout)
        self.record("b3", range(13, 19), "--seconds 2 --slowdown 0.1")
        log = self.fails_with(r"Failed: \d measures worse").stdout
        self.assertLessEqual({"cpu_mw", "cpu_p50_ms"}, self.worse())
        self.assertRegex(log, r"worse: scroll, total, cpu_mw [\d.]+ -> ")
        self.assertRegex(log, r"worse: scroll, com.example.feed, cpu_p50_ms ")

        # The simulator knows the energy of each rail.
        truths = [self.table(path) for path in self.files("traces/b3", "*.power.tsv").values()]
        means = [sum(int(r["energy_uws"]) / float(r["seconds"]) / 1000 for r in t) for t in truths]
        rows = self.table("out/compare.tsv")
        total = next(r for r in rows if (r["table"], r["measure"]) == ("total", "avg_mw"))
        self.assertAlmostEqual(float(total["new"]), statistics.median(means), delta=1)

        self.assertIn("b3 against b1. Passed", self.passes("MIN_DELTA=200", "BASELINE=b1").stdout)

    def test_too_few_runs_give_deltas_but_no_verdict(self):
        self.add("b1/open-1.systrace", LAUNCHES)
        self.write("traces/b2/open-1.systrace", LAUNCHES.read_text().replace("101.000", "100.900"))
        self.assertRegex(self.passes().stdout, "Not judged.*\n.*too few runs.* in open;.* least 5")
        cold = self.table("out/compare.tsv")
        cold = next(r for r in cold if r["name"].endswith("cold") and r["measure"] == "ttid_ms")
        self.assertEqual((cold["delta"], cold["verdict"]), ("100", "too-few"))

    def test_a_launch_counts_although_another_process_draws_more(self):
        self.add("b1/open-1.pftrace", self.corpus("perfetto/api32_startup_warm.pftrace"))
        for words, headline in (((), "1"), (("PROCESS=*.systemui",), "0")):
            self.passes(*words)
            [launch] = [r for r in self.table("out/compare.tsv") if r["measure"] == "ttid_ms"]
            self.assertEqual((launch["new"], launch["headline"]), ("154.637", headline))

    def test_every_real_file_gets_its_page_whatever_its_name(self):
        files = [*self.corpus("perfetto").glob("*trace*"), *self.corpus("xctrace").glob("*.xml")]
        (self.folder / "traces/b1").mkdir(parents=True)
        for path in files:
            if not path.name.startswith("toc-"):
                (self.folder / "traces/b1" / path.name).symlink_to(path)
        self.passes()
        profiles = {path.stem for path in files if re.search("profile-|profile$", path.stem)}
        profiles = {name for name in profiles if not name.startswith("toc-")}
        profiles |= {"time-sample-ios", "android12_emu_frames_sched_perf"}
        heavy = self.files("out/runs/b1", "*.heavy.tsv")
        self.assertEqual({name.removesuffix(".heavy.tsv") for name in heavy}, profiles)
        android = heavy["android12_emu_frames_sched_perf.heavy.tsv"].read_text()
        self.assertIn("\nandroid::Thread::_threadLoop(void*)\t", android)

    def test_a_corrupt_trace_fails_the_job_and_stops_no_other(self):
        self.write("traces/b1/bad-1.pftrace", bytes(range(255, 0, -1)) * 9)
        self.write(
            "traces/b1/cut-1.time-profile.xml", (DEMO / "time-profile.xml").read_text()[:9999]
        )
        self.add("b1/scroll-1.pftrace", DEMO / "trace.pftrace")
        for _ in range(2):
            self.fails_with("b1/bad-1 could not be summarised: pftrace2tsv")
        self.fails_with("b1/cut-1 could not be summarised: xct2tsv")
        self.assertIn("Causes of jank", self.read("out/index.html"))
        self.add("b1/bad-1.pftrace", DEMO / "trace.pftrace")
        (self.folder / "traces/b1/cut-1.time-profile.xml").unlink()
        self.passes()

    def test_what_would_pass_unseen_fails(self):
        self.add("b1/open-1.systrace", LAUNCHES)
        self.fails_with("no process 'com.exmple.feed'.*com.example.feed", "PROCESS=com.exmple.feed")
        self.fails_with("headline 'start:ttid' matches no figure", "HEADLINES=start:ttid")
        self.assertRegex(self.night("BASELINE=b0").stderr, "baseline 'b0' is no build.*b1")
        (self.folder / "traces/b2").mkdir()
        self.fails_with("the newest build, b2, has no trace")

    def test_a_named_headline_can_fail_the_job(self):
        profile = (DEMO / "time-profile.xml").read_text()
        for run in range(5):
            self.write(f"traces/b1/game-{run}.time-profile.xml", profile)
            self.write(
                f"traces/b2/game-{run}.time-profile.xml", profile.replace(">1000000<", ">1500000<")
            )
        self.assertIn("name other measures with HEADLINES", self.passes().stdout)
        self.fails_with("1 measure worse", "HEADLINES=heavy:total:main")

    def test_budgets_from_a_spreadsheet_are_held_against_the_median(self):
        for run, start in enumerate(["101.000", "100.900", "100.500"]):  # 395, 495 and 895 ms
            text = LAUNCHES.read_text().replace("101.000", start)
            self.write(f"traces/b1/open-{run}.systrace", text)
        budgets = "\ufeffLimits;;;;\r\nScenario;Table;Name;Measure;Max\r\n"
        budgets += "op*;start;* / cold;ttid_ms;{}\r\n"
        self.write("loose.csv", budgets.format("495,5"))
        self.write("tight.csv", budgets.format("494,5"))
        self.passes("BUDGETS=loose.csv")
        self.fails_with("1 budget broken", "BUDGETS=tight.csv")
        [row] = self.table("out/check.tsv")
        self.assertEqual((row["max"], row["value"], row["verdict"]), ("494.5", "495", "over"))
        self.write("typo.tsv", table("name measure max", ("*", "tid_ms", 1)))
        self.fails_with("typo.tsv:2: there is no measure 'tid_ms'.*ttid_ms", "BUDGETS=typo.tsv")


class WorkTest(NightTest):
    def stamps(self):
        return {name: path.stat().st_mtime_ns for name, path in self.files("out").items()}

    def test_only_what_is_new_is_done(self):
        self.add_exports("b1/game-01")
        self.add("b1/scroll-01.pftrace", DEMO / "trace.pftrace")
        self.assertEqual(self.passes().stdout.count("summarising"), 2)
        stamps = self.stamps()
        self.assertNotIn("summarising", self.passes().stdout)
        self.assertEqual(self.stamps(), stamps)
        self.add_exports("b2/game-01")
        (self.folder / "out/runs/b1/scroll-01.rails.tsv").unlink()
        done = [line for line in self.passes().stdout.splitlines() if "summarising" in line]
        self.assertEqual(sorted(done), ["summarising b1/scroll-01", "summarising b2/game-01"])

    def test_a_killed_run_does_not_count_as_done(self):
        self.add_exports("b1/game-01")
        self.passes(out="whole")
        # As if it were killed between its last table and its log.
        kill = '#!/bin/sh\n"$@"\nrm out/runs/b1/game-01.log.tsv\n'
        self.write("kill", kill).chmod(0o755)
        self.fails_with("game-01 could not be summarised: its job was stopped", "RUN=./kill")
        self.assertIn("runs/b1/game-01.gpu.tsv", self.files("out"))
        self.passes()
        for name, path in self.files("whole", "*.csv").items():
            self.assertEqual(self.read(f"out/{name}"), path.read_text(), name)

    def test_names_tell_scenarios_and_stay_text(self):
        odd = 'my $(touch ran) `touch ran` it\'s "a:b" #50%'
        self.add(f"build 9/{odd} 2.systrace", LAUNCHES)
        self.add("build 10/Feed_open_iter003_2026-12-25-03-10-44.perfetto-trace", LAUNCHES)
        self.add_exports("build 10/game-01")
        self.write("traces/build 10/notes.txt", "no trace")
        self.assertIn("build 10 against build 9", self.passes(out="o u t").stdout)
        rows = self.table("o u t/history.tsv")
        self.assertEqual({row["scenario"] for row in rows}, {odd, "Feed_open", "game"})
        self.assertIn("F32 Utilization", [row["name"] for row in rows])
        self.assertEqual(self.files(".", "ran"), {})
        self.add("build 10/a\tb.pftrace", LAUNCHES)
        self.assertRegex(self.night().stderr, "a.b.pftrace: the name has a tab")


class HistoryTest(NightTest):
    def test_the_stored_format_is_read_and_kept(self):
        self.write("out/history.tsv", HISTORY.read_text())
        (self.folder / "traces").mkdir()
        self.fails_with("1 measure worse")
        rows = {r["measure"]: r for r in self.table("out/compare.tsv")}
        self.assertEqual(
            [rows["ttid_ms"][column] for column in ("old", "new", "p_value", "verdict")],
            ["103.5", "203.5", "0.0079", "worse"],
        )
        self.assertEqual(rows["cpu_mw"]["verdict"], "same")
        self.assertEqual(self.read("out/history.tsv"), HISTORY.read_text())

    def test_it_outlives_traces_and_is_replaced_in_one_step(self):
        self.add("b1/open-1.systrace", LAUNCHES)
        self.passes()
        before = self.read("out/history.tsv")
        self.assertEqual(before.split("\n")[0].split("\t"), HISTORY_COLUMNS.split())
        self.assertIn("b1\topen\topen-1\tstart\tcom.example.feed / cold\tttid_ms\t395\n", before)
        shutil.rmtree(self.folder / "traces/b1")
        shutil.rmtree(self.folder / "out/runs")
        self.add("b2/open-1.systrace", LAUNCHES)
        with (self.folder / "out/history.tsv").open() as reader:
            self.assertIn("b2 against b1", self.passes().stdout)
            self.assertEqual(reader.read(), before)
        self.assertTrue(self.read("out/history.tsv").startswith(before + "b2\t"))

    def test_a_damaged_one_is_refused_and_left_alone(self):
        damaged = HISTORY.read_text().replace("203.5", "2o3")
        self.write("out/history.tsv", damaged)
        self.add_exports("b1/game-01")
        result = self.night()
        self.assertRegex(result.stderr, r"history.tsv:17: .*2o3")
        self.assertEqual((result.status, self.read("out/history.tsv")), (2, damaged))
