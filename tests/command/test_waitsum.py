"""waitsum, on tables whose answers follow from arithmetic."""

from jank_tables import COLLECTOR, SERVER, START, UI, WORKER, asleep, ns, running
from thread_tables import (
    OWNER,
    BlameTest,
    blocked,
    call,
    chain_of_locks,
    deadlock,
    lock,
    monitor,
    played,
    reply,
    through_binder_to_lock,
)

SUMS = "thread cause culprit method count total_ms max_ms"


def every_kind():
    waits = [monitor(WORKER, "loader", asleep(ms, WORKER)) for ms in (2, 7)]
    waits += [call(SERVER, 1, asleep(4, SERVER)), ("GC: Wait For Alloc", asleep(3, COLLECTOR))]
    return played(
        {
            UI: [("load", *waits, blocked(2), asleep(20), ("binder transaction async", 1))],
            WORKER: [blocked(1, "folio_wait"), blocked(5, "down_read", io_wait=0)],
            SERVER: [asleep(10, UI), reply(UI, 4)],
            COLLECTOR: [("Background concurrent copying GC", running(17, cpu=2))],
        }
    )


class WaitsumTest(BlameTest):
    def test_the_four_kinds_and_nothing_else(self):
        self.assertEqual(
            self.cells("waitsum", every_kind(), SUMS),
            [
                "com.shop|lock|loader|Cache.put|2|9.000|7.000",
                "com.shop|binder|system_server|IWindowSession.relayout|1|5.000|5.000",
                "com.shop|gc|HeapTaskDaemon||1|3.000|3.000",
                "com.shop|disk-io|submit_bio_wait||1|2.000|2.000",
                "loader|disk-io|folio_wait||1|1.000|1.000",
            ],
        )
        self.assertEqual(self.result.stderr, "")

    def test_choices(self):
        for options, totals in (
            ("-k gc,disk-io", ["3.000", "2.000", "1.000"]),
            ("-k disk-io --main", ["2.000"]),
            ("-t loader", ["1.000"]),
            ("-p system_server", []),
        ):
            self.assertEqual(self.cells(f"waitsum {options}", every_kind(), "total_ms"), totals)

    def test_each_wait_with_the_thread_that_it_waited_for(self):
        self.assertEqual(
            self.cells("waitsum -e", through_binder_to_lock(), "ts dur tid cause culprit_tid"),
            [
                f"{ns(START + 2)}|{ns(10)}|{UI}|binder|{SERVER}",
                f"{ns(START + 5)}|{ns(7)}|{SERVER}|lock|{OWNER}",
            ],
        )

    def test_a_wait_inside_another_counts_once(self):
        called_back = reply(SERVER, lock(WORKER, asleep(3, WORKER)))
        trace = played({UI: [call(SERVER, asleep(2), called_back, asleep(5))], SERVER: [10]})
        self.assertEqual(
            self.cells("waitsum", trace, "cause total_ms"), ["binder|7.000", "lock|3.000"]
        )

    def test_the_servers_sleep_before_the_request_is_no_part_of_the_chain(self):
        trace = played(
            {UI: [call(SERVER, 3, asleep(2, SERVER))], SERVER: [asleep(3, UI), reply(UI, 2)]}
        )
        self.assertEqual(
            self.cells("waitsum", trace, "detail"),
            ["IWindowSession.relayout in system_server > running"],
        )

    def test_a_deadlock_lasts_until_the_trace_ends(self):
        self.assertCountEqual(
            self.cells("waitsum", deadlock(), "thread culprit total_ms"),
            ["com.shop|loader|399.000", "loader|com.shop|399.000"],
        )
        for row in self.result.rows:
            self.assertRegex(row["detail"], r"\(a circle of waits\) \(still waiting when the trace")

    def test_a_wait_whose_end_was_lost_is_left_out(self):
        trace = played({UI: [asleep(2), ("draw", 3)]})
        trace.add("slice", START, None, UI, name=lock(WORKER)[0])
        self.assertEqual(self.cells("waitsum", trace, SUMS), [])
        self.assertIn("waits whose end was lost are left out (1 of them)", self.result.stderr)

    def test_a_long_chain_of_unnamed_threads_is_cut(self):
        (row,) = self.cells("waitsum --main", chain_of_locks(12), "culprit detail")
        self.assertRegex(row, r"^tid 901\|(lock held by tid \d+ > ){8}\(cut after 8 hops\)$")

    def test_a_wait_that_began_before_the_clocks_zero(self):
        trace = played({UI: [call(SERVER, asleep(5))]}, start=-2)
        self.assertEqual(self.cells("waitsum", trace, "total_ms", without=["state"]), ["5.000"])

    def test_without_sched_the_slices_tell(self):
        self.assertEqual(
            self.cells("waitsum", every_kind(), "cause total_ms", without=["state"]),
            ["lock|9.000", "binder|5.000", "gc|3.000"],
        )
        self.assertIn("sched/sched_blocked_reason", self.result.stderr)

    def test_without_binder_events_a_call_is_inferred(self):
        trace = played({UI: [("load", asleep(4, SERVER))], SERVER: [4]})
        self.assertEqual(
            self.cells("waitsum", trace, SUMS), ["com.shop|binder|system_server||1|4.000|4.000"]
        )
        self.assertRegex(self.result.stderr, "inferred.*binder_driver and aidl(.|\n)*dalvik")

    def test_errors(self):
        self.fails("waitsum -k binder,sleep", "", "sleep.*disk-io", status=2)
        self.fails("waitsum -t laoder", every_kind().text(), "laoder.*loader")
        self.fails("waitsum", played({}).text(), "neither slices nor thread states; record")
