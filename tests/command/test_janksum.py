"""janksum: counts and percentiles of frames."""

from jank_tables import MISSED, START, Trace, around, ns
from support import CommandTest, table


def timeline(*frames):
    """A frame every 100 ms, from its length and jank type."""
    trace = Trace()
    for token, (length, jank_type) in enumerate(frames, 1):
        due = START + 100 * token
        trace.timeline(token, due, due, due + length, jank_type)
    return trace


FOUR = timeline(
    (10, "None"), (20, "Buffer Stuffing"), (30, f"{MISSED}, Buffer Stuffing"), (40, "Display HAL")
)


class JanksumTest(CommandTest):
    def cells(self, row, names):
        return " ".join(row[name] or "-" for name in names.split())

    def test_rows_of_unknown_kinds_are_left_out_with_one_warning(self):
        *others, expected, actual = FOUR.text().splitlines(keepends=True)
        self.assertNotIn("no kind", self.succeeds("janksum", FOUR.text()).stderr)
        for word in ("frame.", "my_own", ""):
            with self.subTest(word):
                last = [line.replace("frame", word, 1) for line in (expected, actual)]
                result = self.succeeds("janksum", "".join(others + last))
                self.assertEqual(result.rows[0]["frames"], "3")
                self.assertEqual(result.stderr.count(f"there is no kind '{word}'"), 1)

    def test_counts_and_percentiles(self):
        self.assertEqual(
            self.succeeds("janksum", FOUR.text()).stdout,
            table(
                "process pid frames janky jank_pct missed stuffed "
                + " ".join(
                    f"{measure}_{rank}_ms"
                    for measure in ("dur", "cpu", "overrun")
                    for rank in ("p50", "p90", "p95", "p99", "max")
                )
                + " skipped hitch_ms_per_s",
                ("com.shop", 100, 4, 3, "75.00", 1, 1)
                + ("25.000", "37.000", "38.500", "39.700", "40.000")
                + (None,) * 5
                + ("15.000", "27.000", "28.500", "29.700", "30.000", None, None),
            ),
        )

    def test_a_row_per_frame(self):
        result = self.succeeds("janksum -f", around(before=[2], bind=[9], gpu=3).text())
        self.assertEqual(
            result.stdout.splitlines()[0].replace("\t", " "),
            "process pid frame ts dur_ms cpu_ms budget_ms overrun_ms janky jank_type skipped",
        )
        self.assertEqual(len(result.rows), 15)
        self.assertEqual(
            [list(row.values()) for row in result.rows[8:10]],
            [
                ["com.shop", "100", "9", str(ns(5090)), "6.000", "5.000", "10.000", "-4.000"]
                + ["0", "None", ""],
                ["com.shop", "100", "10", str(ns(5102)), "16.000", "13.000", "10.000", "8.000"]
                + ["1", MISSED, ""],
            ],
        )

    def test_imperceptible_types_are_not_late(self):
        types = ("Unspecified", "Non Animating", "Display not ON, PowerModeChange in progress")
        trace = timeline(*((5, each) for each in types), (5, "Unknown Jank"))
        self.assertEqual(self.cells(self.rows("janksum", trace.text())[0], "frames janky"), "4 1")

    def test_layers_make_one_frame_and_processes_share_tokens(self):
        trace = timeline((5, "None"))
        trace.timeline(1, None, START + 100, START + 130, "Buffer Stuffing", layer="b")
        trace.timeline(1, None, START + 100, START + 120, MISSED, layer="c")
        trace.timeline(1, START + 100, START + 100, START + 104, pid=7, process="")
        trace.add("frame", START, 9, pid=400, timeline="actual", frame=3, display_frame=3)
        self.assertEqual(
            [
                self.cells(row, "pid process dur_ms jank_type")
                for row in self.rows("janksum -f", trace.text())
            ],
            ["7 com.shop 4.000 None", f"100 com.shop 30.000 Buffer Stuffing, {MISSED}"],
        )

    def test_a_frame_that_is_cut_off_counts_and_has_no_time(self):
        trace = timeline((4, "None"))
        trace.timeline(2, START + 200, START + 200, None)
        (row,) = self.rows("janksum", trace.text())
        self.assertEqual(self.cells(row, "frames dur_p50_ms overrun_p50_ms"), "2 4.000 -6.000")

    def test_without_a_timeline_the_types_are_missing(self):
        (row,) = self.rows("janksum", around(bind=[9]).without_timeline().text())
        self.assertEqual(
            self.cells(row, "frames janky missed stuffed overrun_max_ms"), "15 1 - - 4.000"
        )

    def test_intervals_count_from_the_start_of_the_trace(self):
        rows = self.rows("janksum --every 250ms", FOUR.text())
        self.assertEqual(
            [self.cells(row, "ts frames janky") for row in rows],
            [f"{ns(START)} 2 1", f"{ns(START + 250)} 2 2"],
        )

    def test_choosing_a_process(self):
        trace = timeline((5, "None"), (5, "None"))
        trace.timeline(1, START, START, START + 4, pid=7, process="org.bar")
        for pattern, pids in (("*", ["100", "7"]), ("org.*", ["7"]), ("100", ["100"])):
            rows = self.rows(["janksum", "-p", pattern], trace.text())
            self.assertEqual([row["pid"] for row in rows], pids)
        self.fails("janksum -p com.shp", trace.text(), "matches 'com.shp'.*com.shop")

    def test_bad_usage(self):
        self.fails("janksum -f --every 1s", "", "choose one", status=2)
        self.fails("janksum --every 5", "", "not a duration", status=2)

    def test_real_traces(self):
        # pid: frames, late frames, and those of them with App Deadline Missed
        for name, counts in {
            "nowinandroid_pixel7pro_nosched": {
                "9305": "739 61 16",
                "4586": "67 2 0",
                "13407": "34 1 1",
                "1265": "111 0 0",
            },
            "android12_emu_frames_sched_perf": {
                "980": "64 64 26",
                "1323": "37 37 17",
                "582": "19 19 18",
                "10296": "13 13 10",
                "2262": "1 1 1",
            },
            "api32_startup_warm": {"2348": "2 1 1", "2969": "2 0 0", "7663": "2 0 0"},
        }.items():
            for kinds in ("", "-k frame"):
                with self.subTest(name, kinds=kinds):
                    trace = self.corpus(f"perfetto/{name}.pftrace")
                    rows = self.rows(f"pftrace2tsv {kinds} | janksum", trace)
                    self.assertEqual(
                        {row["pid"]: self.cells(row, "frames janky missed") for row in rows}, counts
                    )

    def test_callbacks_that_draw_nothing_are_no_frames(self):
        trace = self.corpus("perfetto/wear_api30_startup_doframe.pftrace")
        (row,) = self.rows("pftrace2tsv | janksum", trace)
        self.assertEqual(self.cells(row, "pid frames janky"), "13906 5 5")
