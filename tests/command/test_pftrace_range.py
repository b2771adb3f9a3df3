"""pftrace2tsv on a part of a trace, and on several that were joined."""

from collections import Counter

from packets import TraceTest, bundle, compact, mark, started, trace
from support import DEMO

SECOND = 10**9
TEXTS = "C|5|n|1", "B|5|long", "B|5|gone", "C|5|n|2", "E", "I|5|in", "C|5|n|3", "B|5|late", "E", "E"
MARKS = [bundle(0, *(mark(1000 * at, 5, text) for at, text in enumerate(TEXTS, 1)))]
CONFIG = {33: {1: {1: 64}}}
NAMED_RAIL = {40: {1: {1: 0, 2: "A"}}}


def polls(*seconds):
    """A rail of 100 mW."""
    return [{40: {2: {1: 0, 2: at * 1000, 3: 100000 * at}}, 8: at * SECOND} for at in seconds]


class RangeTest(TraceTest):
    def cut(self, options, data=MARKS, kinds="slice,counter"):
        return self.cells(kinds, "name ts dur", data, options)

    def test_a_range_keeps_what_overlaps_and_the_last_values(self):
        for options in "--from 4.5us --to 6us", "--from @5500 --to @7000", "--from @5500 --to 6us":
            self.assertEqual(
                self.cut(options), ["long|2000|8000", "n|4000|", "in|6000|0", "n|7000|"]
            )

    def test_clip_cuts_rows_to_the_range(self):
        self.assertEqual(
            self.cut("--from @5500 --to @8000 --clip"),
            ["long|5500|2500", "n|5500|", "in|6000|0", "n|7000|"],
        )

    def test_what_never_ended_is_cut_only_by_an_end_within_the_trace(self):
        data = [bundle(0, mark(10, 5, "B|5|open"), mark(90, 6, "I|6|last"))]
        self.assertEqual(self.cut("--from @20 --to @50 --clip", data), ["open|20|30"])
        for options in "--from @20 --clip", "--from @20 --to @500 --clip":
            self.assertEqual(self.cut(options, data), ["open|20|", "last|90|0"])

    def test_a_meters_reading_is_never_moved(self):
        rows = self.cells("rail", "ts", [NAMED_RAIL, *polls(1, 2, 3)], "--from 500ms --clip")
        self.assertEqual(rows, [str(2 * SECOND), str(3 * SECOND)])

    def test_each_cpus_clipped_turns_add_up_to_the_range(self):
        totals = Counter()
        command = "pftrace2tsv -k sched --from 500ms --to 655ms --clip"
        for row in self.rows(command, DEMO / "trace.pftrace"):
            totals[row["cpu"]] += int(row["dur"])
        self.assertEqual(set(totals.values()), {155 * 10**6})

    def test_the_bounds_are_the_same_where_only_they_are_needed(self):
        # A CPU's events count only after its first switch, which CPU 1 never has.
        packets = [compact(0, wakings=[(5, 7, 0)]), compact(0, [(10, 1, 7)])]
        packets += [compact(0, [(20, 1, 8), (30, 1, 7)]), compact(1, wakings=[(90, 7, 0)])]
        for kinds in "meta", "meta,rail", "meta,thread":
            self.assertEqual(self.cells(kinds, "text", packets)[:2], ["20", "30"])

    def test_a_range_outside_the_trace_is_an_error(self):
        for options in "--from 1s", "--from @10001", "--to @999":
            self.fails(
                f"pftrace2tsv {options}", trace(*MARKS), "outside the trace.*@1000 to @10000"
            )
        self.fails("pftrace2tsv --clip", trace(*MARKS), "needs a range", status=2)

    def test_a_stray_early_row_is_named_where_a_range_counts_from_it(self):
        data = trace(bundle(0, *(mark(at * SECOND, 5, "I|5|a") for at in (1, 7000, 7001))))
        self.assertIn(f"@{7000 * SECOND} ", self.succeeds("pftrace2tsv --to 1s", data).stderr)
        for options in "", f"--from @{7000 * SECOND}", "--from 6999s":
            self.assertEqual(self.succeeds(f"pftrace2tsv {options}", data).stderr, "")


class JoinTest(TraceTest):
    def test_the_pieces_of_a_recording_join(self):
        for first, second in (
            ([CONFIG, NAMED_RAIL, *polls(1, 2)], polls(3, 4)),
            ([NAMED_RAIL, *polls(1, 2)], [NAMED_RAIL, *polls(3, 4)]),
            ([CONFIG, NAMED_RAIL, *polls(1, 2)], [CONFIG, NAMED_RAIL, *polls(3, 4)]),
        ):
            self.write("a", trace(*first)), self.write("b", trace(*second))
            for command in "railsum a b", "pftrace2tsv a b | railsum", "cat a b | railsum":
                result = self.succeeds(command)
                self.assertEqual((result.rows[0]["energy_mj"], result.stderr), ("300.000", ""))

    def test_the_summaries_of_power_refuse_separate_recordings(self):
        for name, at in ("a", 1), ("b", 100):
            packets = CONFIG, started(at * SECOND), NAMED_RAIL, *polls(at, at + 1)
            self.write(name, trace(*packets))
            self.succeeds(f"pftrace2tsv {name} >{name}.tsv")
        self.assertEqual(self.cells("loss", "name", b"", "b a"), ["separate_recordings"])
        for form in "% a b", "pftrace2tsv a b | %", "cat b a | %", "% a.tsv b.tsv":
            for command in "railsum", "railblame", "freqsum":
                self.fails(form.replace("%", command), b"", "recording.*tsvcmp")

    def test_recordings_of_the_same_time_since_boot_are_separate(self):
        data = trace(CONFIG, NAMED_RAIL, *polls(1, 9), CONFIG, NAMED_RAIL, *polls(2, 8))
        self.check("loss", "name", data, "separate_recordings")
