"""startblame, on a table whose answers follow from arithmetic, and on planted faults."""

from collections import Counter

from jank_tables import RENDER, SERVER, START, UI, WORKER, asleep, ns, running
from support import parse_table
from thread_tables import OF_SYSTEM, BlameTest, blocked, lock, played


def launch(init=None, reports=True):
    """With the default `init` of 30 ms, it is displayed at 70 ms and fully drawn at 96."""
    trace = played({SERVER: [("startActivity", running(5, cpu=2))], WORKER: [running(99, cpu=3)]})
    steps = [
        asleep(5, SERVER),
        ("ActivityThreadMain", 3),
        ("bindApplication", 2, ("Sdk.init", init or asleep(30))),
        ("activityStart", ("inflate", 11, blocked(4))),
        ("activityResume", 2),
    ]
    ts = trace.play(UI, START, steps)
    report = ("reportFullyDrawn() for Cart" if reports else "bind", 1)
    for steps in ([], [asleep(12), report]):
        handed = trace.play(UI, ts, [*steps, ("Choreographer#doFrame", 7, asleep(1, RENDER))]) - 1
        ts = trace.play(RENDER, handed, [("DrawFrame", running(6, cpu=0))])
        trace.play(UI, handed + 1, [asleep(5)])
    # The system's slice ends 5 ms after the first frame.
    trace.add("slice", START, ts - 21 - START, name="launching: com.shop", **OF_SYSTEM)
    return trace


class StartblameTest(BlameTest):
    def test_every_millisecond_by_phase_slice_and_cause(self):
        self.assertCountEqual(
            self.cells("startblame", launch(), "phase slice cause culprit time_ms"),
            [
                "system|startActivity|compute||5.000",
                "process|ActivityThreadMain|compute||3.000",
                "application|bindApplication|compute||2.000",
                "application|Sdk.init|sleep||30.000",
                "activity|inflate|compute||11.000",
                "activity|inflate|disk-io|submit_bio_wait|4.000",
                "activity|activityResume|compute||2.000",
                "frame|Choreographer#doFrame|compute||7.000",
                "render|DrawFrame|compute||6.000",
            ],
        )
        self.assertEqual(
            self.cells("startblame", launch(), "package type share_pct tid slice_ts ts pid")[0],
            f"com.shop|cold|42.86|{UI}|{ns(START + 10)}|{ns(START)}|{UI}",
        )

    def test_groups(self):
        self.assertEqual(
            self.cells("startblame -g cause", launch(), "cause time_ms"),
            ["compute|36.000", "sleep|30.000", "disk-io|4.000"],
        )
        self.assertEqual(
            self.cells("startblame -g slice", launch(), "slice time_ms")[1], "inflate|15.000"
        )

    def test_full_display_adds_the_content(self):
        self.assertEqual(
            self.cells("startblame --full -g phase", launch(), "phase time_ms")[:3],
            ["application|32.000", "content|26.000", "activity|17.000"],
        )
        self.fails("startblame --full", launch(reports=False).text(), "leave out --full")

    def test_perfettos_reasons_cover_its_own_interval(self):
        self.assertEqual(
            self.cells("startblame -g reason", launch(), "reason time_ms"),
            [
                "bind_application|32.000",
                "S|15.000",
                "inflate|11.000",
                "choreographer_do_frame|8.000",
                "io|4.000",
                "Running|3.000",
                "activity_resume|2.000",
            ],
        )

    def test_stacks_go_on_in_the_owner_of_a_lock(self):
        stacks = self.stacks("startblame", launch(lock(WORKER, asleep(30, WORKER))))
        self.assertEqual(stacks["bindApplication;Sdk.init;lock;loader of com.shop;compute"], 30)
        self.assertEqual(stacks["binder:200_1 of system_server;startActivity;compute"], 5)
        self.assertEqual(sum(stacks.values()), 70)

    def test_a_launch_of_ten_minutes(self):
        rows = self.cells("startblame", launch(asleep(600_000)), "slice time_ms")
        self.assertEqual(rows[0], "Sdk.init|600000.000")

    def test_without_sched_the_slices_keep_their_time(self):
        rows = self.cells("startblame", launch(), "slice cause time_ms", without=["state"])
        self.assertEqual(rows[:2], ["Sdk.init|unknown|30.000", "inflate|unknown|15.000"])
        self.assertEqual(sum(float(row["time_ms"]) for row in self.result.rows), 70)
        self.assertIn("record the atrace category sched", self.result.stderr)

    def test_errors(self):
        self.fails("startblame -g thread", "", "thread.*phase", status=2)
        self.fails("startblame -g cause -v stacks", "", "choose one", status=2)
        self.fails("startblame -g reason --full", "", "leave out --full", status=2)
        self.fails("startblame -p com.shoe", launch().text(), r"com\.shoe.*com\.shop")
        self.fails("startblame", played({UI: [("a", 1)]}).text(), "no app launch; record")


class PlantedFaultTest(BlameTest):
    def test_each_cause_is_first_and_the_rows_add_up(self):
        options = "--seconds 4.6 --launches 8 --launch-fault 60 --noise 0.1"
        self.generate("make-jank-trace", "t", *options.split())
        key = parse_table((self.folder / "t.launch.tsv").read_text())
        self.assertEqual(len({fault["cause"] for fault in key}), 8)
        rows = self.rows("startblame t.pftrace")
        for fault in key:
            own = [row for row in rows if row["ts"] == fault["ts"]]
            for column in ("pid", "phase", "slice", "cause", "culprit"):
                self.assertEqual(own[0][column], fault[column], fault)
            total_ms = sum(float(row["time_ms"]) for row in own)
            self.assertAlmostEqual(total_ms, int(fault["ttid_ns"]) / 1e6, delta=len(own) * 0.0005)
        weights = [int(row["weight"]) for row in self.rows("startblame -v stacks t.pftrace")]
        self.assertEqual(sum(weights), sum(int(fault["ttid_ns"]) for fault in key))

    def test_a_slower_slice_and_work_that_moved_to_a_server(self):
        options = "--seconds 0.5 --launches 1 --slow Database.open=3 --to-binder inflate"
        self.generate("make-jank-trace", "t", *options.split())
        times = Counter()
        for row in self.rows("startblame t.pftrace"):
            times[row["slice"], row["cause"]] += float(row["time_ms"])
        self.assertAlmostEqual(times["Database.open", "compute"], 3 * 20, delta=12)
        self.assertAlmostEqual(times["inflate", "binder"], 24, delta=5)
