"""jankblame on synthetic traces with what real phones have, against the generator's answer key."""

from support import TOOLS, CommandTest, parse_table

THREAD_CAUSES = "compute,cpu-contention,lock,binder,gc,sleep,disk-io,kernel-wait,little-core"
BUSY = "--tiny-slices 200 --no-capacity --migrate"


class PhoneTraitTest(CommandTest):
    def simulate(self, options):
        """Gives the answer key."""
        self.generate("make-jank-trace", "t", "--noise", "0.1", *options.split())
        return parse_table((self.folder / "t.jank.tsv").read_text())

    def check_score(self, *measures):
        verdicts = self.succeeds("jankblame t.pftrace").stdout
        result = self.succeeds([TOOLS / "score-jank", "t.jank.tsv"], verdicts)
        scores = {row["measure"]: (int(row["count"]), int(row["of"])) for row in result.rows}
        for measure in measures:
            right, asked = scores[measure]
            self.assertGreater(asked, 3, measure)
            self.assertEqual(right, asked, result.stderr)
        self.assertEqual(scores["invented"][0], 0)

    def test_a_move_to_an_unrated_little_core_after_many_tiny_slices(self):
        for scenario in ("feed", "maps"):
            with self.subTest(scenario):
                causes = "--causes little-core,compute --jank-rate 0.3"
                key = self.simulate(f"{BUSY} {causes} --seconds 2 --scenario {scenario}")
                self.assertGreater([row["cause"] for row in key].count("little-core"), 3)
                self.check_score("cause", "phase", "slice", "consequence")

    def test_spare_buffers_hide_some_late_frames(self):
        faults = f"--causes {THREAD_CAUSES} --jank-rate 0.2 --overshoot 0.6"
        key = self.simulate(f"--spare-buffers 1 --seconds 4 {faults}")
        self.assertEqual({row["visible"] for row in key if row["slice"]}, {"0", "1"})
        self.check_score("phase", "slice", "culprit", "visible")
        seen = [row["frame"] for row in self.rows("jankblame --visible t.pftrace")]
        self.assertEqual(seen, [row["frame"] for row in key if row["visible"] == "1"])

    def test_without_a_timeline_the_buffer_counter_tells_what_was_seen(self):
        faults = f"--causes {THREAD_CAUSES} --jank-rate 0.2 --overshoot 0.6"
        key = self.simulate(f"--spare-buffers 1 --no-timeline --seconds 4 {faults}")
        self.check_score("phase", "slice", "culprit")
        seen = [row["frame"] for row in self.rows("jankblame --visible t.pftrace")]
        self.assertEqual(seen, [row["frame"] for row in key if row["visible"] == "1"])

    def test_a_surface_view(self):
        faults = f"--causes {THREAD_CAUSES},gpu --jank-rate 0.3"
        key = self.simulate(f"--surface-view --seconds 3 {faults}")
        planted = [row for row in key if row["phase"]]
        self.assertGreater(len(planted), 12)
        rows = self.rows("jankblame --visible t.pftrace")
        for row, fault in zip(rows, planted, strict=True):
            end = int(row["ts"]) + float(row["dur_ms"]) * 1e6
            self.assertTrue(int(row["ts"]) < int(fault["frame"]) < end, fault)
            for column in ("slice", "cause", "culprit") + ("thread",) * (row["cause"] != "gpu"):
                self.assertEqual(row[column], fault[column], fault)

    def test_a_smooth_scroll_has_no_visible_jank(self):
        for options in (BUSY, "--surface-view", "--spare-buffers 1 --no-timeline"):
            with self.subTest(options):
                self.assertEqual(self.simulate(f"{options} --jank-rate 0 --seconds 1"), [])
                self.assertEqual(self.rows("jankblame t.pftrace"), [])
                (row,) = self.rows("janksum -p com.example.feed t.pftrace")
                self.assertGreater(int(row["frames"]), 50)
                self.assertEqual((row["janky"], row["skipped"]), ("0", "0"))
