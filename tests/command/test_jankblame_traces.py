"""jankblame on whole traces: synthetic ones with planted faults, and real ones."""

from collections import Counter

from support import TOOLS, CommandTest

APP_CAUSES = "compute,cpu-contention,lock,binder,gc,sleep,disk-io,kernel-wait,low-freq,little-core"


class PlantedFaultTest(CommandTest):
    def scores(self, *runs):
        """The share of each measure in percent, over one trace for each set of options."""
        counts, totals = Counter(), Counter()
        for seed, options in enumerate(runs, 1):
            options += f" --seed {seed} --noise 0.2 --jank-rate 0.3"
            self.generate("make-jank-trace", "t", *options.split())
            verdicts = self.succeeds("pftrace2tsv t.pftrace | jankblame").stdout
            for row in self.rows([TOOLS / "score-jank", "t.jank.tsv"], verdicts):
                counts[row["measure"]] += int(row["count"])
                totals[row["measure"]] += int(row["of"])
        self.assertGreater(totals["cause"], 60)
        return {
            measure: 100 * counts[measure] / total for measure, total in totals.items() if total
        }

    def check(self, scores):
        least = {"cause": 97, "phase": 97, "slice": 95, "culprit": 95, "consequence": 95}
        for measure, percent in least.items():
            self.assertGreaterEqual(scores[measure], percent, measure)
        self.assertLessEqual(scores["wrong"], 1.5)
        self.assertEqual(scores["invented"], 0)

    def test_three_refresh_rates(self):
        self.check(self.scores("--seconds 4", "--seconds 3 --hz 90", "--seconds 2 --hz 120"))

    def test_other_apps_and_cpus_with_small_and_mixed_faults(self):
        small = "--seconds 3 --hz 120 --overshoot 0.03 --mixed 0.5"
        self.check(
            self.scores(f"{small} --scenario chat", f"{small} --scenario maps --plain-sched")
        )

    def test_no_timeline(self):
        options = f"--no-timeline --causes {APP_CAUSES}"
        scores = self.scores(f"{options} --seconds 4", f"{options} --seconds 3 --hz 120")
        self.assertGreaterEqual(scores["cause"], 90)


class RealTraceTest(CommandTest):
    """The expected verdicts are model-labelled."""

    def blame(self, name, options=""):
        return self.rows(f"pftrace2tsv | jankblame {options}", self.corpus(f"perfetto/{name}"))

    def check(self, rows, wanted):
        """`wanted` maps a pid and frame to its phase, thread, slice, state and cause."""
        columns = ("phase", "thread", "slice", "state", "cause")
        got = {(int(row["pid"]), int(row["frame"])): row for row in rows}
        for frame, cells in wanted.items():
            with self.subTest(frame):
                for column, cell in zip(columns, cells.split("|"), strict=True):
                    if cell != "*":
                        self.assertEqual(got[frame][column], cell, column)

    def test_a_binder_call_before_the_frame(self):
        (row,) = self.blame("api32_startup_warm.pftrace")
        self.check([row], {(2348, 191058): "before|ll.splashscreen|addRootView|sleeping|binder"})
        self.assertEqual(row["culprit"], "system_server")
        self.assertRegex(row["detail"], "system_server > lock held by ")
        self.assertIn("started 7.9 ms late", row["evidence"])
        slices = self.blame("api32_startup_warm.pftrace", "-x 191058")
        self.assertEqual([each["slice"] for each in slices if each["cause"]], ["addRootView"])
        self.assertAlmostEqual(sum(float(each["own_ms"]) for each in slices), 16.6 + 0.197, 1)

    def test_no_timeline_in_binary_and_as_text(self):
        recompose = "ui|composeadvanced|Compose:recompose|running|compute"
        wanted = {
            11569798346617: "render|RenderThread|dequeueBuffer|running|compute",
            11569909750503: recompose,
            11570010272687: recompose,
            11570057555021: recompose,
        }
        for name, step in (("startup_doframe.pftrace", 1), ("as_text.systrace.gz", 1000)):
            rows = self.blame(f"wear_api30_{name}")
            self.check(rows, {(13906, ts // step * step): cells for ts, cells in wanted.items()})
            self.assertEqual([row["usual_ms"] for row in rows], [""] * 5)
            self.assertAlmostEqual(float(rows[0]["budget_ms"]), 16.7, 1)

    def test_no_sched(self):
        self.check(
            self.blame("nowinandroid_pixel7pro_nosched.pftrace"),
            {
                (9305, 154408368): "before|*|*||knock-on",
                (9305, 154409391): "ui|*|AndroidOwner:measureAndLayout||unknown",
                (9305, 154413653): "before|*|Compose:recompose||unknown",
                (9305, 154417314): "ui|*|AndroidOwner:measureAndLayout||unknown",
                (9305, 154418000): "before|*|Compose:recompose||unknown",
                (9305, 154413928): "before|*|AndroidOwner:measureAndLayout||unknown",
            },
        )

    def test_a_stuffed_frame_that_started_behind_its_own_thread(self):
        rows = self.blame("nowinandroid_pixel7pro_nosched.pftrace", "-p 9305")
        got = {int(row["frame"]): row for row in rows}
        for frame in (154409932, 154412542, 154413088):
            self.check(rows, {(9305, frame): "before|*|*||unknown"})
            self.assertRegex(got[frame]["slice"], "(?i)^(compose|AndroidOwner|Recomposer)")
        self.assertEqual(got[154408368]["origin"], "154408141")
        self.assertEqual(got[154408368]["slice"], got[154408141]["slice"])

    def phone(self, command, name):
        return self.rows(command, self.corpus(f"android/{name}.html.zip"))

    def test_little_cores_in_a_scroll_that_looks_smooth(self):
        rows = self.phone("jankblame -p com.miui.home", "xiaomi_launcher_drag")
        causes = Counter((row["phase"], row["thread"], row["cause"]) for row in rows)
        render = ("render", "RenderThread")
        self.assertEqual(causes, {(*render, "little-core"): 16, (*render, "knock-on"): 1})
        self.check(rows, {(3553, 41288767925000): "render|RenderThread|*|*|knock-on"})
        self.assertEqual({row["slice"] for row in rows if row["cause"] == "little-core"}, {""})
        self.assertEqual([row["visible"] for row in rows[-14:]], ["0"] * 14)

    def test_a_sleep_in_a_list(self):
        rows = self.phone("jankblame -p sample.tencent.matrix", "meizu_list_sleep")
        causes = Counter((row["slice"], row["cause"]) for row in rows)
        self.assertEqual(causes["obtainView", "sleep"], 17)
        self.assertEqual(causes["obtainView", "knock-on"], 9)
        seen = self.phone("jankblame --visible -p sample.tencent.matrix", "meizu_list_sleep")
        self.assertEqual(seen, [row for row in rows if row["visible"] == "1"])
        self.assertEqual(len(seen), 10)

    def test_frames_and_skipped_refreshes(self):
        for name, process, frames, janky, skipped in (
            ("xiaomi_launcher_drag", "com.miui.home", "110", "17", "0"),
            ("meizu_list_sleep", "sample.tencent.matrix", "142", "28", "10"),
            ("meizu_flutter", "com.thl.fluwanandroid", "248", None, "2"),
        ):
            (row,) = self.phone(f"janksum -p {process}", name)
            self.assertEqual((row["frames"], row["skipped"]), (frames, skipped))
            self.assertEqual(row["janky"], janky or row["janky"])
        self.assertEqual(len(self.phone("jankblame --visible", "meizu_flutter")), 2)

    def test_frames_off_the_main_thread_get_no_advice_to_record_what_was_recorded(self):
        trace = self.corpus("android/launch_sleeps_before.pftrace")
        rows = self.rows("jankblame -p system_server", trace)
        self.assertLessEqual(sum(row["cause"] == "unknown" for row in rows), 1)
        self.assertEqual([row["frame"] for row in rows if "view and gfx" in row["evidence"]], [])

    def test_no_atrace(self):
        rows = self.blame("android12_emu_frames_sched_perf.pftrace")
        self.check(
            rows,
            {
                (1323, 13572): "render|RenderThread||runnable|cpu-contention",
                (980, 13657): "render|RenderThread||running|compute",
                (980, 13776): "*|*||runnable|cpu-contention",
                (582, 13850): "||||compositor",
            },
        )
        groups = self.blame("android12_emu_frames_sched_perf.pftrace", "-g cause")
        self.assertEqual(sum(int(group["frames"]) for group in groups), 134)
        self.assertEqual(len(rows), 134)
        self.assertEqual([row for row in rows if "__traceiter" in row["culprit"]], [])

    def test_a_trace_without_frames_names_what_to_record(self):
        trace = self.corpus("perfetto/pixel7_3min_rails.pftrace")
        self.fails("pftrace2tsv | jankblame", trace, "no frames.*frametimeline.*gfx and view")
        self.fails("jankblame", trace, "no frames.*frametimeline.*gfx and view")
