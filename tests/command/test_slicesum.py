"""slicesum, on tables whose answers follow from arithmetic."""

from jank_tables import START, UI, WORKER, asleep
from support import table
from thread_tables import BlameTest, blocked, played, runnable

STATES = "running_ms runnable_ms sleeping_ms uninterruptible_ms"


def nested():
    return played({UI: [("load", 1, ("parse", runnable(2), 3), asleep(5), blocked(6))]})


class SlicesumTest(BlameTest):
    def test_own_time_and_states(self):
        self.assertEqual(
            self.cells("slicesum", nested(), f"slice total_ms self_ms {STATES}"),
            [
                "load|17.000|12.000|4.000|2.000|5.000|6.000",
                "parse|5.000|5.000|3.000|2.000|0.000|0.000",
            ],
        )
        self.assertEqual(self.cells("slicesum -s load", nested(), "self_ms"), ["12.000"])

    def test_percentiles(self):
        trace = played({UI: [("bind", ms) for ms in (7, 1, 11, 3, 9, 5, 2, 10, 4, 8, 6)]})
        self.assertEqual(
            self.cells("slicesum", trace, "count total_ms p50_ms p90_ms max_ms"),
            ["11|66.000|6.000|10.000|11.000"],
        )

    def test_numbers_ids_and_install_paths_are_folded(self):
        path = "Open /data/app/~~{0}==/com.shop-{0}==/base.apk"
        for folded, *names in (
            ("bind *", "bind 7", "bind -12"),
            ("View@* face", "View@3fa9c01 face", "View@0xbeef face"),
            (
                path.replace("{0}==", "*"),
                path.format("RbHY" * 5 + "_x"),
                path.format("Wp-O" * 5 + "aa"),
            ),
        ):
            trace = played({UI: [(names[0], 2), (names[1], 1)]})
            self.assertEqual(self.cells("slicesum", trace, "slice count"), [f"{folded}|2"])
            self.assertEqual(self.cells("slicesum --exact", trace, "slice"), names)

    def test_a_slice_in_one_of_its_name_counts_once_in_own_time(self):
        trace = played({UI: [("load", 1, ("load", 2))]})
        self.assertEqual(self.cells("slicesum", trace, "count total_ms self_ms"), ["2|5.000|3.000"])

    def test_two_processes_may_share_a_tid(self):
        rows = [(0, 4, 1, "browse"), (1, 9, 2, "render"), (5, 2, 1, "browse")]
        slices = [("slice", ts * 10**6, ms * 10**6, pid, 259, name) for ts, ms, pid, name in rows]
        sums = self.rows("slicesum", table("kind ts dur pid tid name", *slices))
        self.assertEqual([row["self_ms"] for row in sums], ["9.000", "6.000"])

    def test_a_slice_that_never_ended_is_left_out(self):
        trace = nested()
        trace.add("slice", START, None, WORKER, name="poll")
        self.assertEqual(self.cells("slicesum", trace, "slice"), ["load", "parse"])
        self.assertIn("never ended are left out (1 of them)", self.result.stderr)

    def test_without_sched_the_states_are_empty_and_not_zero(self):
        self.assertEqual(
            self.cells("slicesum", nested(), f"total_ms {STATES}", without=["state"]),
            ["17.000||||", "5.000||||"],
        )
        self.assertIn("record the atrace category sched", self.result.stderr)

    def test_errors(self):
        self.fails("slicesum", nested().text(without=["slice"]), "no slices; record atrace")
        self.fails("slicesum -s pasre", nested().text(), "pasre.*parse")
        self.fails("slicesum -p 4242", nested().text(), "4242")
        self.fails("slicesum --exact=1", "", "exact", status=2)
