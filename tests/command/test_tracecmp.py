"""tracecmp: explanations by arithmetic and on real pairs, its inputs, and its Markdown."""

import random
import re

from builds import APP, Systrace, benchmark_data, record, scrolling
from heaps import heap_trace
from instruments import cell, document, node
from support import DEMO, CommandTest

COLUMNS = "scenario table name measure old new delta_pct p_value verdict"
COLUMNS += " slice cause culprit explained explained_pct"


def cells(rows, measure, columns):
    return [tuple(r[c] for c in columns.split()) for r in rows if r["measure"] == measure]


class ExplanationTest(CommandTest):
    def compare(self, old, new, options="", runs=5):
        record(self, "old", old, runs)
        record(self, "new", new, runs)
        return self.rows(f"tracecmp {options} old --vs new")

    def test_a_slower_slice_is_the_whole_change_of_the_frames(self):
        rows = self.compare(scrolling(4), scrolling(5), "-s bind")
        self.assertEqual(list(rows[0])[:14], COLUMNS.split())
        shown = "old new verdict slice explained explained_pct"
        self.assertEqual(
            cells(rows, "cpu_p50_ms", shown), [("8.02", "9.02", "worse", "bind", "1.000", "100.0")]
        )
        self.assertEqual(
            cells(rows, "p50_ms", shown), [("4.02", "5.02", "worse", "bind", "1.000", "100.0")]
        )
        self.assertEqual(cells(rows, "dur_ms", "table old new verdict"), [("hangs", *"00", "same")])
        self.assertEqual(self.run_command("tracecmp -c old --vs new").status, 3)
        self.assertEqual(self.run_command("tracecmp --strict new --vs old").status, 0)
        self.fails("tracecmp -s bnid old --vs new", "", "no slice 'bnid'; the nearest are bind")

    def test_slices_that_came_went_or_changed_their_name(self):
        rows = self.compare(
            lambda noise: Systrace().launch(("Db.open", 40), ("Ads.init", 8 + noise), ("same", 9)),
            lambda noise: Systrace().launch(("Room.open", 44), ("Maps.init", 90), ("same", 9)),
        )
        self.assertEqual(
            cells(rows, "ttid_ms", "slice slice_change old_slice explained phase"),
            [
                ("Maps.init", "added", "", "90.000", "application"),
                ("Ads.init", "removed", "", "-8.020", "application"),
                ("Room.open", "renamed", "Db.open", "4.000", "application"),
            ],
        )

    def test_one_slice_stands_out_among_many_noisy_ones(self):
        """Each of the 26 others varies by more than the least size of an explanation."""
        chance = random.Random(1)

        def launch(ms):
            return lambda _: Systrace().launch(
                *(
                    (f"step {letter}", chance.uniform(1, 3))
                    for letter in "ghijklmnopqrstuvwxyzGHIJKL"
                ),
                ("slow", ms + chance.uniform(0, 1)),
            )

        rows = self.compare(launch(60), launch(75), runs=6)
        self.assertEqual(cells(rows, "ttid_ms", "verdict slice"), [("worse", "slow")])
        few = self.rows("tracecmp old/*-0.* --vs new/*-0.*")
        self.assertGreater(len(cells(few, "ttid_ms", "slice")), 1)
        self.assertEqual(cells(few, "ttid_ms", "verdict slice q_value")[0], ("too-few", "slow", ""))

    def test_a_shift_within_a_measure_that_is_the_same(self):
        def frames(first, second):
            return lambda noise: Systrace().scroll(("a", first + noise), ("b", second), ("c", 2))

        rows = self.compare(frames(4, 1), frames(2, 3))
        self.assertEqual(
            sorted(cells(rows, "cpu_p50_ms", "verdict slice explained explained_pct")),
            [("same", "a", "-2.000", ""), ("same", "b", "2.000", "")],
        )
        rows = self.compare(frames(4, 1), frames(3.9, 1.1))
        self.assertEqual(cells(rows, "cpu_p50_ms", "verdict slice"), [("same", "")])

    def test_a_launched_app_and_a_busier_one_are_both_judged(self):
        def both(frames):
            def make(_):
                trace = Systrace().launch().scroll(("bind", 4), frames=frames)
                return trace.scroll(("bind", 4), process="com.feed", pid=5000, frames=30)

            return make

        for frames, apps in ((18, ["com.feed"]), (19, ["com.feed", APP])):  # and the launch's one
            rows = self.compare(both(frames), both(frames), runs=1)
            self.assertEqual([name for (name,) in cells(rows, "cpu_p50_ms", "name")], apps)

    def test_peak_memory_and_the_java_heaps_least_change(self):
        def heap(mib):
            def make(noise):
                trace = scrolling(4)(noise)
                trace.mark(1200, 4000, f"C|4000|Heap size (KB)|{mib * 1024}")
                return trace

            return make

        for mib, verdict in ((114, "same"), (116, "worse")):
            rows = self.compare(heap(100), heap(mib), runs=4)
            self.assertEqual(
                cells(rows, "peak_mib", "old new verdict"), [("100", f"{mib}", verdict)]
            )

    def test_the_peak_footprint_of_an_ios_app(self):
        columns = "time:event-time pid:pid memory-physical-footprint:size-in-bytes"
        for build, peak in (("old", 50), ("new", 60)):
            rows = [
                cell("event-time", ts) + cell("pid", 7) + cell("size-in-bytes", mib << 20)
                for ts, mib in enumerate((10, peak, 30))
            ]
            for run in range(4):
                export = document(node(columns, *rows, name="sysmon-process"))
                self.write(f"{build}/open-{run}.sysmon-process.xml", export)
        rows = self.rows("tracecmp old --vs new")
        self.assertEqual(cells(rows, "peak_mib", "old new verdict"), [("50", "60", "worse")])

    def test_a_leak_is_named_by_its_function(self):
        self.write("old.pftrace", heap_trace(2**20))
        self.write("new.pftrace", heap_trace(4 * 2**20))
        rows = self.rows("tracecmp old.pftrace --vs new.pftrace")
        self.assertEqual(cells(rows, "alloc_mib", "culprit explained"), [("leak", "3.000")])

    def test_a_profile_is_explained_by_function(self):
        self.write(
            "slow.xml", (DEMO / "time-profile.xml").read_text().replace(">1000000<", ">3000000<")
        )
        hottest = self.rows(["stacksum", DEMO / "time-profile.xml"])[0]
        first = self.rows(["tracecmp", DEMO / "time-profile.xml", "--vs", "slow.xml"])[0]
        self.assertEqual((first["delta_pct"], first["culprit"]), ("200.00", hottest["symbol"]))
        self.assertEqual(float(first["explained"]), 2 * int(hottest["self"]) / 1e6)

    def test_the_markdown_has_the_verdict_first_and_keeps_names_text(self):
        name = "<img src=x> `a` [b](http://c) @d"
        record(self, "old", scrolling(4, name))
        record(self, "new", scrolling(5, name))
        record(self, "new", scrolling(5), scenario="<b>@e | f")
        text = self.succeeds("tracecmp --markdown old --vs new").stdout
        self.assertRegex(text, r"\A### Failed: \d measures worse\n")
        self.assertRegex(text, r"`cpu_p50_ms` of `com.shop` \| 8.02 ms \| 9.02 ms \| \+1 ms")
        [code] = re.findall(r"1\. \+1 ms a frame in <code>(.*)</code>", text)
        self.assertRegex(code, r"^(\w| |&#\d+;)+$")
        self.assertEqual(re.sub(r"&#(\d+);", lambda m: chr(int(m[1])), code), name)
        self.assertNotRegex(re.sub("</?code>", "", text), r"[<@]|\]\(")


class InputTest(CommandTest):
    def test_macrobenchmarks_folders_with_and_without_traces(self):
        for build, ms in (("old", 4), ("new", 5)):
            folder = f"{build}/app/build/outputs/connected/Pixel 8 - 14"
            for run in range(4):
                name = f"Bench_open_iter00{run}_2026-12-25-03-10-4{run}.perfetto-trace"
                self.write(f"{folder}/{name}", scrolling(ms)(run / 100).text())
            samples = [[ms * step for step in range(1, 12)]] * 4
            data = benchmark_data(
                decodeSumMs=[ms, ms, ms + 0.5, ms], frameCount=[ms] * 4, cpuMs=samples
            )
            self.write(f"{folder}/com.shop-benchmarkData.json", "\ufeff" + data)
            self.write(f"{folder}/test-result.pb", "no trace")
        rows = self.rows("tracecmp old --vs new/")
        self.assertEqual({row["scenario"] for row in rows}, {"Bench_open"})
        self.assertEqual(cells(rows, "cpu_p50_ms", "slice"), [("bind",)])
        metrics = [("decodeSumMs", "4", "5", "worse")]
        self.assertEqual(cells(rows, "value", "name old new verdict"), metrics)
        self.assertEqual(cells(rows, "p90", "name old new"), [("cpuMs", "40", "50")])
        self.assertIn("(4 runs)", self.succeeds("tracecmp --markdown old --vs new").stdout)

        self.succeeds("find old -name '*-trace' -delete")
        result = self.succeeds("tracecmp -c new --vs old")
        self.assertRegex(result.stderr, "not judged: .*cpu_p50_ms.* which the new build lacks")
        self.assertEqual(cells(result.rows, "value", "verdict"), [("better",)])

    def test_an_operand_may_have_any_name(self):
        self.write("old.json", benchmark_data(xMs=[1]))
        self.write("new.json", benchmark_data(xMs=[2]))
        rows = self.rows("tracecmp old.json --vs new.json")
        self.assertEqual(cells(rows, "value", "old new"), [("1", "2")])

    def test_devices_are_not_pooled(self):
        for device, ms in (("fast", 1), ("slow", 9)):
            self.write(f"b/connected/{device}/benchmarkData.json", benchmark_data(xMs=[ms]))
        rows = self.rows("tracecmp b --vs b")
        self.assertEqual(
            cells(rows, "value", "scenario old"),
            [("fast/Bench_open", "1"), ("slow/Bench_open", "9")],
        )

    def test_scenarios_pair_by_name_or_as_they_are_chosen(self):
        record(self, "b", scrolling(4), 1, "feed")
        record(self, "b", scrolling(6), 1, "chat")
        record(self, "c", scrolling(7), 1, "maps")
        rows = self.rows("tracecmp --scenario feed --scenario 'ch*' b --vs b")
        self.assertEqual(cells(rows, "cpu_p50_ms", "scenario old new"), [("chat", "8", "10")])
        self.fails("tracecmp b --vs c", "", r"\(chat, feed\) and the new runs \(maps\) share no")
        rows = self.rows("tracecmp --scenario '*' b --vs c")
        self.assertEqual(cells(rows, "cpu_p50_ms", "old new"), [("9", "11")])
        self.fails("tracecmp --scenario x b --vs c", "", "matches 'x'; they are chat, feed")

    def test_what_cannot_be_read_is_an_error(self):
        record(self, "b", scrolling(4), 1)
        good = benchmark_data(xMs=[1])
        for name, content, message in [
            ("a.pftrace", bytes(range(255, 0, -1)), "a.pftrace could not be summarised"),
            ("benchmarkData.json", good[:-5], "damaged or cut short"),
            ("benchmarkData.json", good.replace("[1]", '["1"]'), "'xMs' is no number"),
            ("benchmarkData.json", "{}", "no list of benchmarks"),
            ("benchmarkData.json", "[" * 10**5, "nested more than 64"),
        ]:
            with self.subTest(message):
                self.write(name, content)
                self.assertEqual(self.fails(f"tracecmp b --vs {name}", "", message).stdout, "")
        (self.folder / "empty").mkdir()
        self.fails("tracecmp b --vs empty", "", "no trace, .* among the new runs")
        self.fails("tracecmp b --vs absent", "", "absent: cannot open")
        self.fails("tracecmp -p com.shpo b --vs b", "", f"no process 'com.shpo'.*{APP}")
        self.fails("tracecmp b", "", "then --vs", status=2)
        (self.folder / "b/loop").symlink_to(".")
        self.fails("tracecmp b --vs b", "", "nested more than")


class RealTest(CommandTest):
    """The causes are those that the traces' authors planted, or trace_processor's."""

    def compare(self, old, new, *options):
        return self.rows(["tracecmp", *options, self.corpus(old), "--vs", self.corpus(new)])

    def assert_first(self, rows, measure, expected, delta):
        found = cells(rows, measure, "slice cause explained")[: len(expected)]
        self.assertEqual([row[:2] for row in found], [row[:2] for row in expected])
        for row, (_, _, size) in zip(found, expected):
            self.assertAlmostEqual(float(row[2]), size, delta=delta)

    def test_three_sleeps_in_a_launch(self):
        rows = self.compare(*(f"android/launch_sleeps_{s}.pftrace" for s in ("after", "before")))
        sleeps = {"ImageLoader.init": 1200.3, "CrashReporter.init": 800.3, "Analytics.init": 550.3}
        self.assert_first(
            rows, "ttid_ms", [(name, "sleep", ms) for name, ms in sleeps.items()], 0.1
        )

    def test_a_binder_call_in_every_frame(self):
        pair = (f"android/binder_per_frame_{side}.pftrace" for side in ("after", "before"))
        rows = self.compare(*pair, "-s", "checkNetwork")
        self.assert_first(rows, "p50_ms", [("checkNetwork", "binder", 483.9 / 464)], 0.01)
        self.assertEqual(rows[0]["culprit"], "system_server")

    def test_a_baseline_profile(self):
        scenarios = ["--scenario", "*None*", "--scenario", "*BaselineProfile*"]
        rows = self.compare("macrobenchmark", "macrobenchmark", *scenarios)
        launch = cells(rows, "ttid_ms", "old new verdict slice")
        self.assertEqual([round(float(ms), 1) for ms in launch[0][:2]], [183.1, 152.4])
        self.assertEqual(
            {row[2:] for row in launch[:2]},
            {("better", "traversal"), ("better", "Compose:recompose")},
        )
        self.assertRegex(launch[2][3], "^madvising")
        self.assertIn(("timeToInitialDisplayMs", "180.4279935"), cells(rows, "value", "name old"))

    def test_rusts_hashes_are_no_change(self):
        profile = self.corpus("xctrace/time-profile-rust-basic.xml")
        self.write("rebuilt.xml", re.sub("::h[0-9a-f]{4}", "::h0000", profile.read_text()))
        rows = self.rows(["tracecmp", profile, "--vs", "rebuilt.xml"])
        self.assertEqual(cells(rows, "profile_ms", "delta_pct culprit"), [("0.00", "")])

    def test_an_ios_launch_by_its_phase(self):
        rows = self.compare(*(f"xctrace/life-cycle-period-ios{s}.xml" for s in ("", "-slow")))
        self.assert_first(rows, "ttid_ms", [("(gap)", "unknown", 515)], 0.5)

    def test_hitches_and_hangs_that_appear(self):
        toc = self.corpus("xctrace/toc-hitches-ios26.xml").read_text()
        for schema, name in (
            ("hitches", "hitches-ios26"),
            ("potential-hangs", "potential-hangs-x27"),
        ):
            export = self.corpus(f"xctrace/{name}.xml").read_text()
            for run in range(4):
                self.write(f"new/{schema}-{run}.{schema}.xml", export)
                self.write(
                    f"old/{schema}-{run}.{schema}.xml", re.sub("(?s)<row>.*</row>", "", export)
                )
                for build in ("old", "new"):
                    self.write(f"{build}/hitches-{run}.toc.xml", toc)
        result = self.run_command("tracecmp -c old --vs new")
        self.assertEqual(
            (result.status, {(r["measure"], r["old"], r["verdict"]) for r in result.rows}),
            (3, {("hitch_ms_per_s", "0", "worse"), ("dur_ms", "0", "worse")}),
        )
