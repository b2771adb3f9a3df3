"""jankblame on hand-built tables, whose answers follow from arithmetic."""

import random

from jank_tables import (
    COLLECTOR,
    FLINGER,
    GPU_WAITER,
    HOG,
    MISSED,
    RENDER,
    SERVER,
    START,
    UI,
    WORKER,
    Trace,
    around,
    asleep,
    ns,
    running,
)
from support import CommandTest

MONITOR = (
    "monitor contention with owner loader (102) at void com.shop.Cache.put(int)(Cache.java:8) "
    "waiters=0 blocking from int com.shop.Cache.get()(Cache.java:3)"
)
LOCK_WAIT = (MONITOR, ("Lock contention on a monitor lock (owner tid: 102)", asleep(8, WORKER)))
BINDER_WAIT = ({"name": "binder transaction", "peer": SERVER}, asleep(8, SERVER))
DUE = START + 100  # of frame 10


class BlameTest(CommandTest):
    def blame(self, trace, options="", without=()):
        return self.rows(f"jankblame {options}", trace.text(without))

    def check(self, row, **wanted):
        self.assertEqual({name: row[name] for name in wanted}, wanted, row.get("evidence"))

    def verdict(self, trace, without=(), **wanted):
        (row,) = self.blame(trace, without=without)
        self.check(row, **wanted)
        return row["evidence"]


class CauseTest(BlameTest):
    def test_a_whole_row(self):
        (row,) = self.blame(around(bind=[1, LOCK_WAIT]))
        self.assertEqual(
            list(row.items()),
            [
                ("frame", "10"),
                ("ts", str(ns(DUE))),
                ("pid", "100"),
                ("process", "com.shop"),
                ("jank_type", MISSED),
                ("dur_ms", "14.000"),
                ("budget_ms", "10.000"),
                ("overrun_ms", "4.000"),
                ("side", "app"),
                ("phase", "ui"),
                ("thread", "com.shop"),
                ("slice", "bind item 10"),
                ("slice_ms", "9.000"),
                ("usual_ms", "1.000"),
                ("state", "sleeping"),
                ("cause", "lock"),
                ("culprit", "loader"),
                ("explained_pct", "100.0"),
                (
                    "evidence",
                    "bind item 10 took 9.0 ms, usually 1.0; 8.0 ms of it waiting for a lock held "
                    "by loader, which was in Cache.put",
                ),
                ("origin", "10"),
                ("visible", ""),
                ("detail", "lock held by loader (Cache.put)"),
                ("tid", "100"),
                ("slice_ts", str(ns(DUE + 3))),
            ],
        )

    def test_each_wait_in_each_phase(self):
        blocked = {"ms": 8, "state": "D", "blocked_on": "f2fs_read"}
        for wait, state, cause, culprit in (
            (8, "running", "compute", ""),
            (LOCK_WAIT, "sleeping", "lock", "loader"),
            (("Lock contention on x (owner tid: 9)", asleep(8)), "sleeping", "lock", "tid 9"),
            (BINDER_WAIT, "sleeping", "binder", "system_server"),
            (asleep(8, SERVER), "sleeping", "binder", "system_server"),
            (("GC: Wait For Completion", asleep(8, COLLECTOR)), "sleeping", "gc", "HeapTaskDaemon"),
            (asleep(8, COLLECTOR), "sleeping", "gc", "HeapTaskDaemon"),
            (asleep(8, WORKER), "sleeping", "sleep", "loader"),
            (asleep(8, 0), "sleeping", "sleep", ""),
            ({**blocked, "io_wait": 1}, "uninterruptible", "disk-io", "f2fs_read"),
            ({**blocked, "io_wait": 0}, "uninterruptible", "kernel-wait", "f2fs_read"),
            ({"ms": 8, "state": "R+"}, "runnable", "cpu-contention", "scan"),
        ):
            for phase, name, frame in (
                ("before", "onPage", {"before": [("onPage", 0.5, wait, 0.5)]}),
                ("ui", "bind item 10", {"bind": [0.5, wait, 0.5]}),
                ("render", "flush", {"draw": [0.5, wait, 0.5]}),
            ):
                with self.subTest(cause, phase=phase):
                    trace = around(**frame)
                    for tid in (WORKER, COLLECTOR, SERVER):
                        trace.play(tid, DUE, [running(1, cpu=0)])
                    if cause == "cpu-contention":
                        trace.play(HOG, DUE + {"before": 0.5, "ui": 3.5, "render": 4.5}[phase], [8])
                    wanted = {"state": state, "cause": cause, "culprit": culprit}
                    self.verdict(trace, phase=phase, slice=name, slice_ms="9.000", **wanted)

    def test_the_guilty_slice_is_the_one_that_grew(self):
        trace = Trace()
        for token in range(1, 20):
            if token != 11:
                trace.frame(token, bind=[("blur", 3.5), ("text", 2.5 if token == 10 else 0.5)])
        self.verdict(trace, slice="text", slice_ms="2.500", usual_ms="0.500")

    def test_repeats_are_summed_and_a_new_slice_is_usually_nothing(self):
        trace = around(bind=[1, ("decode", 3), *((f"row 0x{n}f", 2) for n in range(3))])
        evidence = self.verdict(trace, slice="row 0x0f", slice_ms="6.000", usual_ms="0.000")
        self.assertIn("in 3 calls, usually none", evidence)

    def test_the_larger_of_two_causes_wins_although_it_is_spread(self):
        waits = [(name, asleep(3, 0)) for name in "abc"]
        self.verdict(around(bind=[7, *waits]), cause="sleep", slice="a", explained_pct="60.0")

    def test_a_binder_call_names_its_method(self):
        trace = around(bind=[1, BINDER_WAIT])
        trace.play(SERVER, DUE + 4, [("binder reply", ("AIDL::java::IAlarm::set::server", 7))])
        self.assertIn("to system_server, which was in IAlarm.set", self.verdict(trace))

    def test_samples_name_the_hottest_function(self):
        trace = around(bind=[9])
        for at, leaf in ((1, "lay"), (2, "lay"), (2.5, "lay"), (4, "io"), (5, "zip"), (6, "zip")):
            trace.add("sample", DUE + at, tid=UI, stack=f"libc`main;libapp`{leaf}")
        self.assertIn("2 of 3 samples in zip", self.verdict(trace, culprit="zip"))

    def test_the_gpu(self):
        self.verdict(around(gpu=9), phase="gpu", cause="gpu", slice="", state="")

    def test_a_sleep_that_ends_with_a_wait_for_the_gpu(self):
        trace = around(draw=[1, asleep(8, 0)])
        trace.add("slice", DUE + 4, 8.9, GPU_WAITER, name="waiting for GPU completion 9")
        self.verdict(trace, phase="render", cause="gpu", slice="flush")

    def test_a_wait_for_a_buffer_is_stuffing_unless_it_allocates(self):
        for inner, cause in (("wait", "buffer-stuffing"), ("waitWhileAllocatingLocked", "sleep")):
            trace = around(draw=[1, ("dequeueBuffer", (inner, asleep(8, 0)))])
            self.verdict(trace, cause=cause, slice="dequeueBuffer")

    def test_a_wait_for_renderthread_is_blamed_on_what_that_did(self):
        for wait in (asleep(8, RENDER), asleep(8), ("postAndWait", asleep(8, 0))):
            trace = around(bind=[1, wait])
            trace.play(RENDER, DUE + 4, [("upload", 8)])
            self.verdict(trace, phase="render", thread="RenderThread", slice="upload")

    def test_frames_that_only_just_fit_blame_their_largest_slice(self):
        trace = Trace()
        for token in range(1, 6):
            trace.frame(token, jank_type=MISSED if token == 3 else None)
        self.assertIn("about as long", self.verdict(trace, slice="layout", cause="compute"))


class SpeedTest(BlameTest):
    def trace(self, cpu=1, khz=2_000_000, stretch=3, extra=0, capacities=(300, 900)):
        """Frame 10's UI work takes `stretch` times its usual 4 ms, and `extra` more."""
        trace = Trace().healthy([*range(1, 10), *range(15, 20)])
        for number, capacity in enumerate(capacities):
            cells = {"cpu": number, "cluster": number, "capacity": capacity, "max_khz": 2_000_000}
            trace.head.append({"kind": "cpu", **cells})
            for ts, value in ((START, 2_000_000), (DUE, khz), (DUE + 40, 2_000_000)):
                trace.add("counter", ts, cpu=number, name="cpufreq", value=value)
        layout = ("layout", running(3 * stretch, cpu))
        bind = ("bind item 10", running(stretch + extra, cpu))
        end = trace.play(UI, DUE, [("Choreographer#doFrame 10", layout, bind)])
        end = trace.play(RENDER, end, [("DrawFrames 10", ("flush", 1))])
        trace.timeline(10, DUE, DUE, end + 1, MISSED)
        return trace

    def test_a_slower_clock(self):
        trace = self.trace(khz=500_000, stretch=4)
        trace.add("counter", DUE - 1, name="Cpu 1 Max Freq Limit", value=500_000)
        self.assertEqual(
            self.verdict(trace, cause="low-freq", phase="ui", slice="", state="running"),
            "The UI thread ran for 16.0 ms, usually 4.0, with the CPU at 500 MHz instead of 2000, "
            "under a frequency cap of 500 MHz",
        )

    def test_a_smaller_core_with_and_without_capacities(self):
        for capacities in ((300, 900), (None, None)):
            evidence = self.verdict(self.trace(cpu=0, capacities=capacities), cause="little-core")
            self.assertIn("3.0 times as long", evidence)

    def test_frames_whose_slices_were_lost_are_not_usual(self):
        trace = self.trace(khz=500_000, stretch=4)
        for token in range(1, 21):
            due = START - 10 * token
            trace.timeline(500 + token, due, due, due + 6)
        self.verdict(trace, cause="low-freq")

    def test_clusters_come_before_clocks(self):
        self.verdict(self.trace(cpu=0, khz=1_000_000, stretch=6), cause="little-core")

    def test_more_work_on_a_slower_clock_is_compute(self):
        trace = self.trace(khz=1_000_000, stretch=2, extra=12)
        self.verdict(trace, cause="compute", slice="bind item 10", explained_pct="75.0")


class SequenceTest(BlameTest):
    def backlog(self, **second):
        """Frame 10 holds the UI thread for 15.01 ms, and so 11 starts 5.01 ms late."""
        trace = around(bind=[4, LOCK_WAIT])
        trace.frame(11, start=DUE + 15.01, **second)
        trace.frame(12, start=DUE + 30, jank_type="Buffer Stuffing")
        return trace

    def test_knock_on_only_if_the_frame_would_have_fitted(self):
        first, second, third = self.blame(self.backlog())
        self.check(first, cause="lock", origin="10")
        self.check(second, cause="knock-on", phase="before", slice="bind item 10", origin="10")
        self.assertIn("5.0 ms behind late frame 10", second["evidence"])
        self.check(third, cause="buffer-stuffing", origin="10")
        _, second, third = self.blame(self.backlog(bind=[5.5]))
        self.check(second, cause="compute", slice="bind item 11", origin="11")
        self.check(third, origin="11")

    def test_callbacks_after_a_late_frame_are_not_its_work(self):
        trace = around(gpu=9)
        start = trace.play(UI, DUE + 9, [("Choreographer#doFrame 77", ("animate", 8))])
        trace.frame(11, start=start)
        self.check(self.blame(trace)[1], cause="compute", phase="before", slice="animate")

    def test_groups_take_the_frames_that_they_started(self):
        trace = self.backlog()
        trace.frame(30, bind=[1, LOCK_WAIT])
        trace.frame(50, draw=[30])
        trace.frame(80, jank_type="Buffer Stuffing")
        self.assertEqual(
            self.succeeds("jankblame -g cause", trace.text()).stdout.splitlines(),
            [
                "process\tcause\tslice\tculprit\tframes\toverrun_ms",
                "com.shop\tcompute\tflush\t\t1\t25.000",
                f"com.shop\tlock\tbind item *\tloader\t4\t{7 + 1.01 + 6 + 4:.3f}",
                "com.shop\tbuffer-stuffing\t\t\t1\t0.000",
            ],
        )
        rows = self.blame(trace, "-g cause --every 250ms")
        self.assertEqual(
            [(int(row["ts"]), row["frames"]) for row in rows],
            [(ns(START + 250 * n), frames) for n, frames in enumerate("3111")],
        )

    def test_the_jank_type_decides_without_a_missed_deadline(self):
        for jank_type, side, cause in (
            ("SurfaceFlinger GPU Deadline Missed, Buffer Stuffing", "compositor", "compositor"),
            ("SurfaceFlinger Scheduling, Display HAL", "compositor", "compositor"),
            ("Buffer Stuffing, Display HAL", "compositor", "display"),
            ("Prediction Error, Buffer Stuffing", "app", "buffer-stuffing"),
            ("SurfaceFlinger Stuffing", "compositor", "buffer-stuffing"),
            ("Prediction Error", "compositor", "prediction"),
            ("Unknown Jank", "app", "unknown"),
            (f"Prediction Error, {MISSED}, Display HAL", "app", "compute"),
            ("App Resynced Jitter", "app", "compute"),
            ("Dropped Frame", "app", "compute"),
        ):
            with self.subTest(jank_type):
                self.verdict(around(bind=[9], jank_type=jank_type), side=side, cause=cause)

    def test_a_dropped_frame_that_was_in_time(self):
        trace = around(jank_type="Dropped Frame")
        self.verdict(trace, cause="unknown")
        trace.frame(11, jank_type="Dropped Frame")
        self.check(self.blame(trace)[1], cause="knock-on", origin="10")

    def test_the_compositor_shows_its_own_frame(self):
        trace = around(jank_type="SurfaceFlinger CPU Deadline Missed")
        cells = {"pid": FLINGER, "frame": 1010, "display_frame": 1010}
        trace.add("frame", DUE + 10, 6, timeline="expected", **cells)
        trace.add("frame", DUE + 10, 21, timeline="actual", **cells)
        self.assertIn("frame 1010 took 21.0 ms against a budget of 6.0", self.verdict(trace))

    def test_a_resynced_frame_is_one_frame(self):
        trace = Trace().healthy(range(1, 10))
        start = trace.play(UI, DUE - 1, [("onPage", 21)])
        resync = ("Choreographer#doFrame - resynced to 12 in 20.0ms", ("layout", 3))
        end = trace.play(UI, start, [("Choreographer#doFrame 10", resync)])
        end = trace.play(RENDER, end, [("DrawFrames 12", ("flush", 1))])
        trace.timeline(12, start, start, end + 1, "App Resynced Jitter")
        self.verdict(trace, frame="12", phase="before", slice="onPage", cause="compute")

    def test_a_stall_of_seconds_keeps_its_history(self):
        trace = Trace().healthy(range(1, 10))
        trace.frame(10, before=[("load", asleep(4000, WORKER))])
        trace.play(WORKER, DUE, [("query", *[running(0.04, cpu=0)] * 100_000)])
        evidence = self.verdict(trace, slice="load", slice_ms="4000.000", culprit="loader")
        self.assertIn("which was in query", evidence)


class MissingDataTest(BlameTest):
    def test_no_late_frame_gives_the_header(self):
        for options in ("", "-g cause"):
            self.assertEqual(self.blame(Trace().healthy(range(1, 5)), options), [])

    def test_no_healthy_frame(self):
        trace = Trace()
        trace.frame(10, bind=[9])
        evidence = self.verdict(trace, slice="bind item 10", usual_ms="", cause="compute")
        self.assertIn("no healthy frame", evidence)

    def test_healthy_frames_may_all_come_later(self):
        trace = Trace().healthy(range(20, 25))
        trace.frame(10, bind=[9])
        self.verdict(trace, usual_ms="1.000")

    def test_no_thread_states(self):
        evidence = self.verdict(around(bind=[9]), ["state"], slice="bind item 10", cause="unknown")
        self.assertIn("sched", evidence)
        self.verdict(around(bind=[1, LOCK_WAIT]), ["state"], cause="lock", culprit="loader")

    def test_no_slices(self):
        trace = Trace()
        end = trace.play(RENDER, DUE - 5, [asleep(17, UI), 2, asleep(50)])
        trace.play(UI, DUE, [3, {"ms": 9, "state": "D", "io_wait": 1}, asleep(50)])
        trace.timeline(10, DUE, DUE, end - 49, MISSED)
        self.verdict(trace, phase="ui", slice="", cause="disk-io", explained_pct="60.0")

    def test_an_idle_main_thread_is_not_blamed(self):
        trace = Trace()
        trace.play(UI, DUE, [1, asleep(18, WORKER), 1])
        trace.timeline(10, DUE, DUE, DUE + 20, MISSED)
        self.assertIn("record with atrace: view, gfx", self.verdict(trace, cause="unknown"))

    def test_no_timeline(self):
        for has_ticks in (False, True):
            trace = Trace().healthy(range(1, 10))
            trace.frame(10, before=[("onPage", 8)], start=DUE - 1)
            for tick in range(20 * has_ticks):
                trace.add("counter", START + 10 * tick, pid=FLINGER, name="VSYNC-app", value=0)
            wanted = {"budget_ms": "10.000", "overrun_ms": "3.000", "jank_type": ""}
            evidence = self.verdict(
                trace.without_timeline(), frame=str(ns(DUE + 7)), slice="onPage", **wanted
            )
            self.assertIn("estimated", evidence)

    def test_a_frame_that_is_cut_off(self):
        trace = Trace().healthy(range(1, 10))
        trace.timeline(10, DUE, DUE, None, MISSED)
        self.verdict(trace, cause="unknown", side="app", dur_ms="", overrun_ms="")

    def test_lost_data_is_a_warning(self):
        trace = around(bind=[9])
        trace.head.append({"kind": "loss", "text": "the buffer wrapped", "affects": "slice"})
        self.assertIn("the buffer wrapped", self.succeeds("jankblame", trace.text()).stderr)


class ExplainTest(BlameTest):
    def test_slices_beside_their_usual_times(self):
        rows = self.blame(around(bind=[1, LOCK_WAIT]), "-x 10 -p com.shop")
        names = "thread depth slice own_ms running_ms sleeping_ms usual_ms excess_ms cause"
        self.assertEqual(
            ["|".join(row[name] for name in names.split()) for row in rows],
            [
                "com.shop|0|Choreographer#doFrame 10|0.000|||0.000|0.000|",
                "com.shop|1|layout|3.000|3.000|0.000|3.000|0.000|",
                "com.shop|1|bind item 10|9.000|1.000|8.000|1.000|8.000|lock",
                "RenderThread|0|DrawFrames 10|0.000|||0.000|0.000|",
                "RenderThread|1|flush|1.000|1.000|0.000|1.000|0.000|",
                "|0|(GPU)|1.000|||1.000|0.000|",
            ],
        )
        self.check(rows[2], ts=str(ns(DUE + 3)), dur=str(ns(9)), phase="ui", frame="10")

    def test_a_healthy_frame_and_an_absent_one(self):
        trace = around(bind=[9])
        self.assertEqual(sum(float(row["own_ms"]) for row in self.blame(trace, "-x 3")), 6)
        self.fails("jankblame -x 99", trace.text(), "has no frame 99")


class BadInputTest(BlameTest):
    def test_each_fault_is_named(self):
        good = around(bind=[9]).text()
        lines = good.splitlines(keepends=True)
        one_frame = Trace().healthy([1]).without_timeline().text()
        for text, message in (
            ("", "empty"),
            (random.Random(1).randbytes(5000), "not a table"),
            ("name\tavg_mw\nmodem\t5\n", "no column 'kind'.*pftrace2tsv"),
            ("kind\tts\tvalue\nrail\t5\t6\n", "no column 'timeline'.*without -k"),
            (lines[0], "no frames.*frametimeline.*gfx and view"),
            (one_frame, "vsync period"),
            (good + "#error: pftrace2tsv: cut short\n", "earlier stage failed.*cut short"),
            (good[:-40], "cut short or damaged"),
            (good + lines[3], "earlier than the one before"),
            (good.replace("\tactual\t", "\treal\t"), "'real' is no timeline"),
            (good.replace("jank_type", "type"), "no column 'jank_type'"),
            (good.replace("\t1\t100\t100\t", "\t999999999\t100\t100\t"), "limit of 4096 CPUs"),
            (good.replace(str(ns(DUE)), str(2**63 - 1)), "ts 9223372036854775807 is out of range"),
            (good.replace(f"\t{ns(9)}\t", f"\t{2**63 - 1}\t"), "dur .* is out of range"),
        ):
            programs = ("jankblame",) if "CPUs" in message else ("jankblame", "janksum")
            for program in programs:
                with self.subTest(program, message=message):
                    result = self.fails(program, text, message)
                    self.assertRegex(result.stdout, r"\A\Z|#error: .*\n\Z")

    def test_a_frame_of_decades_and_deep_slices_are_quick(self):
        trace = Trace()
        for depth in range(50_000):
            trace.add("slice", DUE + depth / 10_000, 20 - depth / 5000, UI, name="deep")
        trace.timeline(10, DUE, DUE, 1e12, MISSED)
        self.verdict(trace, cause="unknown")
        self.assertEqual(self.blame(trace, "-x 10")[49_999]["depth"], "49999")

    def test_names_stay_escaped(self):
        evidence = self.verdict(around(bind=[1, (r"a\tb %s\\", 8)]), slice=r"a\tb %s\\")
        self.assertTrue(evidence.startswith(r"a\tb %s\\ (in bind item 10) took"), evidence)

    def test_bad_usage(self):
        for options, message in (
            ("-g slice", "not one of cause"),
            ("-x ten", "not a whole number"),
            ("-g cause -x 1", "choose one"),
            ("--every 1s", "add -g cause"),
        ):
            self.fails(f"jankblame {options}", "", message, status=2)
        self.fails("jankblame -p shop", around().text(), "nearest are: com.shop")
