"""sliceblame, on tables whose answers follow from arithmetic."""

from jank_tables import COLLECTOR, HOG, SERVER, START, UI, WORKER, asleep, ns, running
from thread_tables import (
    BlameTest,
    blocked,
    call,
    chain_of_locks,
    deadlock,
    ending,
    lock,
    monitor,
    played,
    runnable,
    through_binder_to_lock,
)

LOAD = "sliceblame -s load"
BLAME = "slice cause culprit time_ms"


def instances(*steps):
    return played({UI: [each for own in steps for each in (("bind", *own), asleep(1))]})


class SumTest(BlameTest):
    def test_each_cause_with_its_culprit(self):
        steps = [
            runnable(8),
            ("parse 17", 7),
            monitor(WORKER, "loader", asleep(6, WORKER)),
            call(SERVER, asleep(5, SERVER)),
            ("GC: Wait For Completion Alloc", asleep(4, COLLECTOR)),
            asleep(3, WORKER),
            blocked(2),
            blocked(1, "rwsem_down_read", 0),
        ]
        idle = {tid: [asleep(36)] for tid in (WORKER, COLLECTOR, SERVER)}
        trace = played({UI: [("load", *steps)], HOG: [8], **idle})
        self.assertEqual(
            self.cells(LOAD, trace, f"{BLAME} share_pct"),
            [
                "load|cpu-contention|scan|8.000|22.22",
                "parse *|compute||7.000|19.44",
                "load|lock|loader|6.000|16.67",
                "load|binder|system_server|5.000|13.89",
                "load|gc|HeapTaskDaemon|4.000|11.11",
                "load|sleep|loader|3.000|8.33",
                "load|disk-io|submit_bio_wait|2.000|5.56",
                "load|kernel-wait|rwsem_down_read|1.000|2.78",
            ],
        )
        self.assertEqual(self.result.stderr, "")
        self.assertEqual(
            self.cells(f"{LOAD} -g slice", trace, "slice time_ms"), ["load|29.000", "parse *|7.000"]
        )
        self.assertEqual(
            self.cells(f"{LOAD} -g culprit", trace, "culprit time_ms")[0], "loader|9.000"
        )

    def test_instances_are_summed_and_the_longest_is_located(self):
        trace = instances([1], [4], [2])
        self.assertEqual(
            self.cells("sliceblame -s bind", trace, "process window count time_ms tid slice_ts"),
            [f"com.shop|bind|3|7.000|{UI}|{ns(START + 2)}"],
        )

    def test_an_instance_inside_another_counts_once(self):
        trace = played({UI: [("load", 1, ("load", 2), 1)]})
        self.assertEqual(self.cells(LOAD, trace, "count time_ms"), ["1|4.000"])

    def test_a_range_cuts_slices_but_takes_whole_instances(self):
        trace = instances([4], [2], [3])
        for options in ("--from 3ms --to 6ms", f"--from @{ns(START + 3)} --to @{ns(START + 6)}"):
            self.assertEqual(
                self.cells(f"sliceblame -t {UI} {options}", trace, BLAME),
                ["bind|compute||2.000", "|sleep||1.000"],
            )
            self.assertEqual(
                self.cells(f"sliceblame -s bind {options}", trace, "count time_ms"), ["1|2.000"]
            )

    def test_an_async_slice_is_explained_by_the_main_thread(self):
        trace = played({UI: [("parse", 3), asleep(2)]})
        trace.add("slice", START + 1, 4, name="load", pid=UI, process="com.shop")
        self.assertCountEqual(
            self.cells(LOAD, trace, BLAME), ["parse|compute||2.000", "|sleep||2.000"]
        )

    def test_an_instance_that_never_ended_is_left_out(self):
        trace = played({UI: [("load", 2), 5]})
        trace.add("slice", START + 3, None, UI, name="load")
        self.assertEqual(self.cells(LOAD, trace, "count time_ms"), ["1|2.000"])
        self.assertRegex(self.result.stderr, r"never ended are left out \(1 of")

    def test_a_slice_from_before_the_clocks_zero_that_never_ended(self):
        trace = played({UI: [5]}, start=-2)
        trace.add("slice", -2, None, UI, name="load")
        self.assertEqual(
            self.cells(LOAD, ending(trace, 3), "time_ms slice_ts"), [f"5.000|{ns(-2)}"]
        )


class ChainTest(BlameTest):
    def test_through_a_binder_call_to_a_lock_and_its_owner(self):
        self.assertEqual(
            self.cells(LOAD, through_binder_to_lock(), "detail")[0],
            "IWindowSession.relayout in system_server > lock held by android.anim (Cache.put)"
            " > running",
        )

    def test_stacks_cross_threads_and_processes(self):
        server = "load;binder;binder:200_1 of system_server"
        self.assertEqual(
            self.stacks(LOAD, through_binder_to_lock()),
            {
                "load;compute": 2,
                f"{server};compute": 3,
                f"{server};lock;android.anim of system_server;addWindow;compute": 7,
            },
        )

    def test_stacksum_reads_the_stacks_and_a_semicolon_stays_in_its_frame(self):
        trace = played({UI: [("load", 1, ("La/B;", 3))]})
        rows = self.rows(f"{LOAD} -v stacks | stacksum -v folded", trace.text())
        self.assertEqual(sorted(row["stack"].count(";") for row in rows), [1, 2])

    def test_seven_waits_reach_the_end_and_eight_are_cut(self):
        for count, end, leaf in ((7, "running", "compute"), (8, *["(cut after 8 hops)"] * 2)):
            tids = range(901, 901 + count)
            detail = " > ".join([*(f"lock held by tid {tid}" for tid in tids), end])
            self.assertEqual(self.cells(LOAD, chain_of_locks(count), "detail"), [detail])
            stack = ";".join(["load", *(f"lock;tid {tid}" for tid in tids), leaf])
            self.assertEqual(self.stacks(LOAD, chain_of_locks(count)), {stack: 10})

    def test_a_deadlock_that_outlasts_the_trace(self):
        self.assertEqual(
            self.cells(LOAD, deadlock(), "time_ms detail"),
            ["399.000|lock held by loader > lock held by com.shop > (a circle of waits)", "1.000|"],
        )
        self.assertIn("counts to the end of the trace", self.result.stderr)
        circle = "load;lock;loader of com.shop;lock;com.shop;(a circle of waits)"
        self.assertEqual(self.stacks(LOAD, deadlock()), {circle: 399, "load;compute": 1})

    def test_an_owner_that_the_waiter_wakes_later_is_no_circle(self):
        trace = played({UI: [("load", lock(WORKER, asleep(5))), 2], WORKER: [1, asleep(5, UI), 1]})
        self.assertEqual(self.cells(LOAD, trace, "detail"), ["lock held by loader > sleeping"])
        owner = "load;lock;loader of com.shop"
        self.assertEqual(self.stacks(LOAD, trace), {f"{owner};sleep": 4, f"{owner};compute": 1})

    def test_threads_that_wake_each_other_count_once(self):
        trace = played({UI: [("load", asleep(5, WORKER))], WORKER: [asleep(5, UI)]})
        self.assertEqual(
            self.cells(LOAD, trace, "time_ms detail"), ["5.000|woken by loader > sleeping"]
        )
        self.assertEqual(self.stacks(LOAD, trace), {"load;sleep;loader of com.shop;sleep": 5})

    def test_a_thread_of_which_the_trace_has_only_the_tid(self):
        trace = played({UI: [("load", lock(777, asleep(5)), call(888, asleep(3)))]})
        self.assertEqual(
            self.cells(LOAD, trace, "cause culprit time_ms"),
            ["lock|tid 777|5.000", "binder|tid 888|3.000"],
        )
        self.assertEqual(
            self.stacks(LOAD, trace), {"load;lock;tid 777": 5, "load;binder;tid 888": 3}
        )


class MissingDataTest(BlameTest):
    def test_without_sched_only_marked_waits_have_a_cause(self):
        self.assertEqual(
            self.cells(LOAD, through_binder_to_lock(), BLAME, without=["state"]),
            ["load|binder|system_server|10.000", "load|unknown||2.000"],
        )
        self.assertIn("record the atrace category sched", self.result.stderr)

    def test_without_binder_events_the_waker_tells_the_server(self):
        trace = played({UI: [("load", asleep(4, SERVER))], SERVER: [running(4, cpu=2)]})
        self.assertEqual(
            self.cells(LOAD, trace, "detail"), ["binder call to system_server > running"]
        )

    def test_without_slices_a_range_still_has_causes(self):
        trace = played({UI: [3, blocked(2)]})
        self.assertEqual(
            self.cells(f"sliceblame -t {UI} -g cause", trace, "cause time_ms"),
            ["compute|3.000", "disk-io|2.000"],
        )
        self.assertIn("atrace_apps", self.result.stderr)
        self.fails(LOAD, trace.text(), "no slices; record atrace")


class EachTest(BlameTest):
    def test_a_slow_instance_is_blamed_on_what_grew_and_not_on_what_is_long(self):
        usual = [("measure", 9), ("query", 1)]
        trace = instances(usual, usual, [("measure", 9), ("query", 1, blocked(4))], usual)
        self.assertEqual(
            self.cells("sliceblame -s bind -e", trace, "dur_ms usual_ms slice cause explained_pct"),
            [
                *["10.000|10.000|measure|compute|100.0"] * 2,
                "14.000|10.000|query|disk-io|100.0",
                "10.000|10.000|measure|compute|100.0",
            ],
        )

    def test_the_usual_time_is_the_median_of_the_others(self):
        self.assertEqual(
            self.cells("sliceblame -s bind -e", instances([1], [2], [6]), "usual_ms"),
            ["4.000", "3.500", "1.500"],
        )
        self.assertEqual(self.cells("sliceblame -s bind -e", instances([1]), "usual_ms"), [""])


class OptionTest(BlameTest):
    def test_bad_usage(self):
        for options, message in (
            ("", "Give -s SLICE, or -t THREAD"),
            ("-t 100 -e", "add -s SLICE"),
            ("-s load -e -g cause", "choose one"),
            ("-s load -g cause -v stacks", "choose one"),
            ("-s load -g phase", r"cause.*slice.*culprit"),
            ("-s load -v tree", "stacks"),
            ("-s load --from soon", "soon"),
            ("-s load --from 5ms --to 2ms", "--from"),
        ):
            with self.subTest(options):
                self.fails(f"sliceblame {options}", "", message, status=2)

    def test_a_choice_that_matches_nothing(self):
        for options, message in (
            ("-s laod", "laod.*load"),
            ("-s load -p com.shoe", r"com\.shoe.*com\.shop"),
            ("-s load -t andriod.anim", r"andriod\.anim.*android\.anim"),
            ("-s load --from 1ms", "no instance of 'load' begins in that range"),
            ("-t 100 --from 1s --to 2s", "trace"),
        ):
            with self.subTest(options):
                result = self.fails(
                    f"sliceblame {options}", through_binder_to_lock().text(), message
                )
                self.assertEqual(result.stdout, "")
