"""The answers from single Instruments tables, and their errors, on synthetic data."""

from instruments import cell, document, export
from support import DEMO, CommandTest, table

MS, S = 1_000_000, 1_000_000_000
TEMPLATES = {
    "startsum": "App Launch",
    "startblame": "App Launch",
    "janksum": "Animation Hitches",
    "jankblame": "Animation Hitches",
    "hangblame": "Time Profiler",
    "slicesum": "Logging",
    "memsum": "Activity Monitor",
    "railsum": "Power Profiler",
}


def cells(rows, columns):
    return [" ".join(row[name] for name in columns.split()) for row in rows]


def periods(*rows):
    timed = ((start * MS, ms * MS, period, "App", 7) for start, ms, period in rows)
    return table("start duration period process pid", *timed)


def hitches(*rows):
    return table("start duration process pid is_system swap_id", *rows)


def events(*rows):
    keyed = ((ms * MS, kind, name, *rest, "App", 7) for ms, kind, name, *rest in rows)
    return table("time event_type name identifier tid scope process pid", *keyed)


class NotRecordedTest(CommandTest):
    def test_the_error_names_the_template(self):
        for command, template in TEMPLATES.items():
            for xml in document(), "<trace-query-result/>", DEMO / "time-profile.xml":
                for line in command, f"xct2tsv 2>/dev/null | {command}":
                    result = self.fails(line, xml, f"^{command}: .*template {template}")
                    self.assertNotIn("pftrace2tsv", result.stderr)

    def test_tables_without_what_they_are_for(self):
        for command, text in [
            ("startsum", periods((0, 900, "Foreground - Active"))),
            ("startblame", periods((0, 9, "Launching - UIKit Initialization"))),
            ("slicesum", events((1, "Event", "tap", 1, 1, ""))),
            ("memsum", table("time pid memory_physical_footprint", (0, 7, None))),
            ("railsum", table("start duration cpu_impact")),
            ("railsum", table("start duration power_usage", (0, S, 0))),
        ]:
            self.fails(command, text, f"template {TEMPLATES[command]}")

    def test_filters_for_android_say_where_the_table_belongs(self):
        for command in "cpusum", "waitsum", "freqsum", "railblame", "sliceblame -s x":
            self.fails(command, hitches(), "from Instruments.*give it to janksum or jankblame\n")

    def test_an_absent_profile_is_a_warning(self):
        self.write("profile.xml", document())
        result = self.succeeds("jankblame - profile.xml", hitches((S, MS, "App", 7, 0, 1)))
        self.assertEqual(cells(result.rows, "cause"), ["unknown"])
        self.assertIn("profile.xml: this table was not recorded", result.stderr)

    def test_bad_input(self):
        self.fails(["janksum", "-", DEMO / "trace.pftrace"], hitches(), "not from Instruments")
        self.fails("janksum", hitches((0, -5, "App", 7, 0, 1)), "stdin:2: the duration -5 is neg")
        self.fails("janksum", hitches((0, None, "App", 7, 0, 1)), "stdin:2: .*duration is empty")
        self.fails("janksum -p Ap", hitches((0, 5, "App", 7, 0, 1)), "nearest are: App")
        self.fails("jankblame -x 1", hitches(), "slices of an Android trace")
        self.fails("startblame --full", periods(), "--full is for Android")


class AnswersTest(CommandTest):
    def test_periods_that_overlap_or_follow_the_frame_are_cut(self):
        text = periods(
            (150, 30, "Launching - Initial Frame Rendering"),
            (100, 20, "Initializing - Process Creation"),
            (110, 30, "Launching - UIKit Initialization"),
            (185, 5, "Launching - UIKit Scene Creation"),
            (200, 50, "Foreground - Active"),
            (900, 50, "Launching - Initial Frame Rendering"),
        )
        rows = self.rows("startsum", text)
        self.assertEqual(cells(rows, "type ttid_ms foreground_ms"), ["cold 80.000 100.000"])
        self.assertEqual(
            cells(self.rows("startblame -g phase", text), "time_ms phase"),
            ["30.000 Initial Frame Rendering", "20.000 Process Creation"]
            + ["20.000 UIKit Initialization", "10.000 (gap)"],
        )

    def test_a_period_of_an_unknown_stage_is_not_dropped_in_silence(self):
        text = periods(
            (0, 10, "Prewarming"),
            (10, 10, "Launching - UIKit Initialization"),
            (20, 20, "Restoring"),
            (40, 5, "Launching - Initial Frame Rendering"),
        )
        result = self.succeeds("startblame -g phase", text)
        self.assertEqual(cells(result.rows, "time_ms phase")[0], "20.000 Restoring")
        self.assertIn("'Prewarming' comes before the launch", result.stderr)

    def test_a_hitch_of_two_processes_counts_once(self):
        text = hitches(
            (S, 50 * MS, "backboardd", 3, 1, 1),
            (S, 50 * MS, "App", 7, 0, 1),
            (5 * S // 2, 25 * MS, "App", 7, 0, 2),
        )
        rows = self.rows("janksum --duration 3s", text)
        self.assertEqual(cells(rows, "process janky hitch_ms_per_s"), ["App 2 25.000"])
        self.assertEqual(cells(self.rows("janksum -p 3", text), "janky"), ["1"])
        self.write("runs", table("run template dur", (1, "Blank", 5 * S // 2 + 100 * MS)))
        rows = self.rows("janksum --every 2s - runs", text)
        self.assertEqual(cells(rows, "ts hitch_ms_per_s"), ["0 25.000", f"{2 * S} 41.667"])

    def test_a_run_without_hitches_has_a_rate_of_zero(self):
        self.write("runs", table("run template dur target pid", (1, "Blank", S, "App", 7)))
        rows = self.rows("janksum -p App - runs", hitches())
        self.assertEqual(cells(rows, "process janky hitch_ms_per_s"), ["App 0 0.000"])

    def test_an_export_names_its_run_among_several(self):
        self.write("runs", table("run template dur", (1, "Blank", S), (2, "Blank", 4 * S)))
        row = cell("start-time", 0) + cell("duration", 20 * MS) + cell("uint32", 1)
        xml = export("start:start-time duration:duration hitch-id:uint32", row)
        self.fails("janksum - runs", xml, "lists 2 runs")
        first, second = (xml.replace("toc[1]", f"toc[1]/run[{n}]") for n in (1, 2))
        self.assertEqual(cells(self.rows("janksum - runs", second), "hitch_ms_per_s"), ["5.000"])
        self.write("other.xml", first.replace("hitch-id", "hang-type"))
        self.fails("jankblame - other.xml", second, "xpaths name two runs")

    def test_signposts_pair_by_name_identifier_and_scope(self):
        text = events(
            (50, "End", "load", 1, 2, "Process"),
            (0, "Begin", "load", 1, 1, "Process"),
            (10, "Begin", "load", 2, 1, "Process"),
            (12, "Begin", "draw", 1, 1, "Thread"),
            (13, "Begin", "draw", 1, 2, "Thread"),
            (14, "End", "draw", 1, 1, "Thread"),
            (30, "End", "load", 2, 1, "Process"),
            (60, "End", "save", 1, 1, "Process"),
        )
        result = self.succeeds("slicesum", text)
        self.assertEqual(
            cells(result.rows, "slice count total_ms max_ms"),
            ["load 2 70.000 50.000", "draw 1 2.000 2.000"],
        )
        self.assertIn("1 began and never ended, and 1 ended without", result.stderr)

    def test_a_method_is_no_glob(self):
        names = ["-[A b]", "-A", "-[A c]"]
        text = table(
            "start duration start_thread category name", *((0, 1, "", "", n) for n in names)
        )
        self.assertEqual(cells(self.rows(["slicesum", "-s", "-[A b]"], text), "slice"), ["-[A b]"])
        self.fails(["slicesum", "-s", "-[A d]"], text, "no slice matches")
        self.assertEqual(len(self.rows(["slicesum", "-s", "-[A *]"], text)), 2)
        shown = self.succeeds(["tsvview", "-c", "name", "-w", "name=-[A b]"], text).stdout
        self.assertEqual([name for name in names if name in shown], ["-[A b]"])

    def test_footprints_in_any_order(self):
        sizes = [(2, 30), (0, 10), (1, 50), (3, None)]
        rows = ((s * S, "App", 7, mib and mib << 20) for s, mib in sizes)
        text = table("time process pid memory_physical_footprint", *rows)
        columns = "first_mib last_mib peak_mib"
        self.assertEqual(cells(self.rows("memsum", text), columns), ["10.000 30.000 50.000"])
        rows = self.rows("memsum --every 2s", text)
        self.assertEqual(cells(rows, "growth_mib"), ["40.000", "-20.000"])

    def test_impacts_are_weighted_and_shared_among_intervals(self):
        text = table(
            "start duration pid cpu_impact networking_impact wifi_received",
            (0, S, 7, 8, None, 0),
            (S, 3 * S, 7, 4, None, 0),
            (0, 4 * S, 7, None, 1, 600),
        )
        self.write("level", table("start duration power_usage", (0, S, 10), (S, S, 20)))
        self.assertEqual(
            cells(self.rows("railsum - level", text), "name seconds value"),
            ["power_usage 2.000 15.0000", "cpu_impact 4.000 5.0000"]
            + ["networking_impact 4.000 1.0000", "wifi_received 4.000 600"],
        )
        values = cells(self.rows("railsum --every 2s", text), "value")
        self.assertEqual(values, ["6.0000", "1.0000", "300", "4.0000", "1.0000", "300"])
        self.fails("railsum -g total", text, "no energy")


class DerivedColumnsTest(CommandTest):
    def test_a_negative_size(self):
        rows = [cell("size-in-bytes", size % 2**64) + cell("uint64", 2**63) for size in (-4096, 9)]
        rows = self.rows("xct2tsv", export("size:size-in-bytes n:uint64", *rows))
        self.assertEqual(cells(rows, "size n"), [f"-4096 {2**63}", f"9 {2**63}"])

    def test_a_round_trip_is_not_the_rows_duration(self):
        for name in "min-rtt", "avg-round-trip":
            xml = export(
                f"{name}:duration span:duration", cell("duration", 1) + cell("duration", 2)
            )
            self.assertEqual(self.rows("xct2tsv", xml)[0]["dur"], "2")
            [row] = self.rows("xct2tsv", export(f"{name}:duration", cell("duration", 1)))
            self.assertEqual(row.get("dur", ""), "")
