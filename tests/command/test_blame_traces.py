"""The filters that explain launches, slices, hangs and waits, on real traces.

The causes in android/ were planted and written up by the traces' authors. The figures are worked
out from trace_processor's rows, or are Macrobenchmark's.
"""

from collections import Counter, defaultdict
from statistics import median

from support import CommandTest

SLEEPS = {"ImageLoader.init": 1200.3, "CrashReporter.init": 800.3, "Analytics.init": 550.3}


def sums(rows, column, measure="time_ms"):
    totals = Counter()
    for row in rows:
        totals[row[column]] += float(row[measure])
    return totals


class RealTraceTest(CommandTest):
    def ask(self, command, name):
        return self.rows([*command.split(), self.corpus(f"{name}.pftrace")])

    def check(self, got, wanted):
        for name, ms in wanted.items():
            self.assertAlmostEqual(got[name], ms, delta=0.1, msg=name)

    def test_trace_processors_answers(self):
        checker = self.corpus("../tools/check-answers")
        for kind in ("reason", "binder", "monitor", "slices", "cpu"):
            report = self.run_command([checker, f"*.{kind}"]).stdout
            self.assertRegex(report, r"\A[1-9]\d* passed, 0 failed")

    def test_three_sleeps_in_a_launch_and_their_fix(self):
        before = self.ask("startblame", "android/launch_sleeps_before")
        self.assertEqual(
            {(row["phase"], row["cause"]) for row in before[:3]}, {("application", "sleep")}
        )
        self.check(sums(before[:3], "slice"), SLEEPS)
        self.check(sums(before, "type"), {"cold": 3455.6})
        after = self.ask("startblame", "android/launch_sleeps_after")
        self.check(sums(after, "type"), {"cold": 871.2})
        self.assertLess(sum(sums(after, "slice")[name] for name in SLEEPS), 1)

    def test_those_sleeps_are_a_hang(self):
        hang = self.ask("hangblame --over 1s", "android/launch_sleeps_before")
        self.assertEqual(
            [(row["slice"], row["cause"]) for row in hang], [("ImageLoader.init", "sleep")]
        )
        self.assertEqual(self.ask("hangblame --over 1s", "android/launch_sleeps_after"), [])

    def test_one_sleep_in_a_warm_launch(self):
        rows = self.ask("startblame", "perfetto/api32_startup_warm")
        self.check(sums(rows, "type"), {"warm": 154.6})
        top = self.ask("startblame -v stacks", "perfetto/api32_startup_warm")[0]
        self.assertRegex(top["stack"], "performResume.*;sleep$")
        self.assertAlmostEqual(int(top["weight"]) / 1e6, 100, delta=0.2)

    def test_a_binder_call_in_every_frame_and_its_fix(self):
        name = "android/binder_per_frame_before"
        rows = self.ask("sliceblame -s checkNetwork", name)
        self.assertEqual((rows[0]["count"], rows[0]["culprit"]), ("464", "system_server"))
        self.check(
            sums(rows, "cause"), {"binder": 483.9, "compute": 446.4, "cpu-contention": 132.1}
        )
        waits = self.ask("waitsum --main -p *binderspam -k binder", name)
        self.check(sums(waits, "culprit", "total_ms"), {"system_server": 483.9})
        (after,) = self.ask("slicesum -s checkNetwork", "android/binder_per_frame_after")
        self.assertAlmostEqual(float(after["total_ms"]) / int(after["count"]), 0.54, delta=0.005)
        self.assertEqual(after["sleeping_ms"], "0.000")

    def test_a_pool_that_waits_for_one_monitor(self):
        rows = self.ask("sliceblame -s BadCache.compute", "android/lock_contention")
        self.check(sums(rows, "window"), {"BadCache.compute": 60270.7})
        waits = [row for row in rows if row["cause"] == "lock"]
        # The slices that mark the waits hold a wait for a CPU too, beside the sleep.
        own = self.ask("slicesum -s BadCache.compute", "android/lock_contention")
        self.check(sums(own, "slice", "self_ms"), {"BadCache.compute": 60270.7 - 55224.3})
        self.check(sums(waits, "window"), sums(own, "slice", "sleeping_ms"))
        self.assertGreater(sums(waits, "cause")["lock"], 0.95 * 55224.3)
        self.assertTrue(all("pool-4-thread" in row["culprit"] for row in waits))
        self.assertEqual(sum({row["thread"]: int(row["count"]) for row in rows}.values()), 9630)

    def test_a_monitors_owner_is_not_the_number_in_its_name_and_nothing_is_a_deadlock(self):
        rows = self.ask("waitsum -e", "perfetto/api32_startup_warm")
        owners = [row["culprit_tid"] for row in rows if row["ts"] == "157479558965363"]
        self.assertEqual(owners, ["11237"])
        self.assertEqual([row["detail"] for row in rows if "circle" in row["detail"]], [])

    def test_a_baseline_profile_and_each_launch_adds_up(self):
        totals, slices = defaultdict(list), defaultdict(list)
        for path in sorted(self.corpus("macrobenchmark").glob("*-trace")):
            build = "None" if "=None" in path.name else "Profile"
            times = sums(self.rows(["startblame", "-g", "slice", path]), "slice")
            totals[build].append(sum(times.values()))
            slices[build].append(times)
        self.check(
            {build: median(ms) for build, ms in totals.items()}, {"None": 183.1, "Profile": 152.4}
        )
        fall = {
            name: median(run[name] for run in slices["None"])
            - median(run[name] for run in slices["Profile"])
            for name in slices["None"][0]
        }
        self.assertCountEqual(sorted(fall, key=fall.get)[-2:], ["traversal", "Compose:recompose"])

    def test_the_stacks_of_a_launch_add_up_to_startsums_times(self):
        for name in ("perfetto/api32_startup_warm", "perfetto/wear_api30_startup_doframe"):
            (launch,) = self.ask("startsum", name)
            for option, column in (("", "ttid_ms"), ("--full", "ttfd_ms")):
                rows = self.ask(f"startblame -v stacks {option}", name)
                ms = sum(int(row["weight"]) for row in rows) / 1e6
                self.assertAlmostEqual(ms, float(launch[column]), delta=0.00051)
