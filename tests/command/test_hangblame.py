"""hangblame on Android, with tables whose answers follow from arithmetic."""

from jank_tables import HOG, SERVER, START, UI, WORKER, asleep, ns
from thread_tables import (
    OF_SYSTEM,
    BlameTest,
    blocked,
    deadlock,
    ending,
    played,
    through_binder_to_lock,
)

IDLE = asleep(50)


def app(*steps):
    """The steps begin 50 ms into the trace."""
    trace = played({UI: [IDLE, *steps, IDLE]})
    trace.add("process", START, tid=UI, name="com.shop", text="com.shop")
    return trace


def with_anr(trace, ts, process="com.shop 100"):
    for name in (f"ErrorId:{process}#5e1f", "Subject(for ErrorId 5e1f):Input timed out"):
        trace.add("counter", ts, name=name, value=1, **OF_SYSTEM)
    return trace


class HangTest(BlameTest):
    def lengths(self, trace, without=()):
        return list(map(float, self.cells("hangblame -p com.shop", trace, "dur_ms", without)))

    def test_the_largest_cause_and_its_slice(self):
        trace = app(("onClick", 100, ("Db.query", blocked(300))))
        self.assertEqual(
            self.cells("hangblame -p com.shop", trace, "ts type slice cause culprit explained_pct"),
            [f"{ns(START + 50)}|stall|Db.query|disk-io|submit_bio_wait|75.0"],
        )

    def test_the_least_length(self):
        self.assertEqual(self.lengths(app(("a", 249.999), IDLE, ("b", 250))), [250])
        command = "hangblame -p com.shop --over 0.1s"
        self.assertEqual(self.cells(command, app(("a", 99), IDLE, ("b", 100)), "slice"), ["b"])

    def test_slices_with_no_idle_sleep_between_are_one_hang(self):
        self.assertEqual(self.lengths(app(("a", 150), 1, ("b", 150))), [301])
        self.assertEqual(self.lengths(app(("a", 150), asleep(0.01), ("b", 150))), [])

    def test_without_sched_half_a_millisecond_between_slices_is_idle(self):
        for pause, lengths in ((0.499, [300.499]), (0.5, [])):
            trace = app(("a", 150), pause, ("b", 150))
            self.assertEqual(self.lengths(trace, without=["state"]), lengths)
            self.assertIn("record the atrace category sched", self.result.stderr)

    def test_a_frozen_process_is_idle(self):
        for ms, io_wait, lengths in ((99, 0, [399]), (100, 0, []), (100, 1, [400])):
            trace = app(("a", 150), blocked(ms, io_wait=io_wait), ("b", 150))
            self.assertEqual(self.lengths(trace), lengths)

    def test_up_to_a_tenth_outside_the_slices_is_left_out(self):
        self.assertEqual(self.lengths(app(40, ("a", 360))), [360])
        self.assertEqual(self.lengths(app(41, ("a", 359))), [400])

    def test_a_slice_around_two_frames_holds_the_message_loop(self):
        frame = ("Choreographer#doFrame", 5)
        self.assertEqual(self.lengths(app(("test", frame, asleep(300)))), [305])
        self.assertEqual(self.lengths(app(("test", frame, asleep(300), frame))), [])

    def test_only_the_main_threads_of_apps(self):
        trace = played({UI: [("Choreographer#doFrame", 300)], WORKER: [400], HOG: [("scan", 500)]})
        self.assertEqual(self.cells("hangblame", trace, "tid"), [str(UI)])
        self.assertEqual(self.cells("hangblame -p '*indexer'", trace, "dur_ms"), ["500.000"])

    def test_the_chain_leads_to_the_owner(self):
        command = "hangblame -p com.shop --over 5ms"
        (detail,) = self.cells(command, through_binder_to_lock(), "detail")
        self.assertRegex(
            detail, "relayout in system_server > lock held by android.anim.* > running"
        )

    def test_a_deadlock_that_outlasts_the_trace(self):
        (row,) = self.rows("hangblame -p com.shop", deadlock().text())
        self.assertEqual(
            (row["dur_ms"], row["cause"], row["culprit"]), ("400.000", "lock", "loader")
        )
        self.assertRegex(row["detail"], r"\(a circle of waits\)$")
        self.assertIn("still went on when the trace ended", row["evidence"])

    def test_errors(self):
        self.fails("hangblame --over soon", "", "soon", status=2)
        self.fails("hangblame -p com.shoe", app(1).text(), r"com\.shoe.*com\.shop")
        self.fails("hangblame", played({SERVER: [300]}).text(), "of an app's main thread; record")


class AnrTest(BlameTest):
    def test_it_belongs_to_the_longest_hang_before_it(self):
        for process in ("com.shop 100", "com.shop"):
            trace = with_anr(app(("a", 4000), IDLE, ("b", 300)), START + 4400, process)
            self.assertEqual(self.cells("hangblame", trace, "type slice"), ["anr|a", "stall|b"])
            self.assertIn("ANR: Input timed out", self.result.rows[0]["evidence"])

    def test_a_hang_that_ended_five_seconds_before_is_not_its_cause(self):
        for ms, rows in ((4999, ["anr|300.000"]), (5000, ["stall|300.000", "anr|5000.000"])):
            trace = with_anr(app(("a", 300), asleep(6000)), START + 350 + ms)
            self.assertEqual(self.cells("hangblame", trace, "type dur_ms"), rows)
        self.assertEqual(self.result.rows[1]["cause"], "unknown")

    def test_of_an_app_that_the_trace_lacks(self):
        trace = ending(with_anr(app(1), START + 9000, "com.maps 555"), START + 9000)
        self.assertEqual(
            self.cells("hangblame", trace, "process type cause"), ["com.maps|anr|unknown"]
        )
