"""tsvcmp: p-values against enumeration, verdicts, and what it knows of our summaries."""

import itertools
import math
import random

from support import CommandTest, table

FRAMES = "process pid frames janky jank_pct cpu_p50_ms"
HEAVY = "symbol library self total self_pct total_pct unit"


def enumerated_p(old, new):
    """The share of all deals whose rank sum is at least as far from its mean."""
    both = old + new
    ranks = [sum(1 if x < value else 0.5 if x == value else 0 for x in both) for value in both]
    mean = len(old) * len(both) / 2
    seen = abs(sum(ranks[: len(old)]) - mean)
    deals = [abs(sum(deal) - mean) for deal in itertools.combinations(ranks, len(old))]
    return sum(distance >= seen for distance in deals) / len(deals)


class Tsvcmp(CommandTest):
    def files(self, old, new):
        names = [
            [self.write(f"{side}{i}", text).name for i, text in enumerate(texts)]
            for side, texts in (("old", old), ("new", new))
        ]
        return [*names[0], "--vs", *names[1]]

    def compare(self, old, new, *options):
        runs = [[table("name x", ("a", value)) for value in side] for side in (old, new)]
        result = self.run_command(["tsvcmp", *options, *self.files(*runs)])
        return {**result.rows[0], "status": result.status, "stderr": result.stderr}

    def test_the_number_of_a_gpu_is_a_key_only_among_several(self):
        header = "counter samples mean max gpu"
        self.write("old", table(header, ("ALU", 1, 10, 10, 4294967919)))
        self.write("new", table(header, ("ALU", 1, 12, 12, 4294968001)))
        self.write("two", table(header, ("ALU", 1, 10, 10, 0), ("ALU", 1, 20, 20, 1)))
        self.assertEqual([row["delta"] for row in self.rows("tsvcmp old --vs new")], ["2"])
        self.assertEqual([row["gpu"] for row in self.rows("tsvcmp two --vs two")], ["0", "1"])

    def test_p_values_equal_enumeration_with_and_without_ties(self):
        chance = random.Random(5)
        for sizes in [(1, 1), (2, 5), (4, 4), (5, 5), (7, 3), (6, 8)]:
            cases = {
                f"k{key}": [[chance.randrange(spread) for _ in range(size)] for size in sizes]
                for key, spread in enumerate([1, 2, 3, 5, 10, 1000] * 3)
            }
            runs = [
                [
                    table("name x", *[(k, v[side][run]) for k, v in cases.items()])
                    for run in range(n)
                ]
                for side, n in enumerate(sizes)
            ]
            rows = self.rows(["tsvcmp", *self.files(*runs)])
            self.assertEqual(len(rows), len(cases))
            for row in rows:
                expected = enumerated_p(*cases[row["name"]])
                self.assertAlmostEqual(float(row["p_value"]), expected, delta=0.000051)

    def test_five_against_five_without_overlap(self):
        row = self.compare([1, 2, 3, 4, 5], [6, 7, 8, 9, 10], "--check")
        figures = [
            row[name] for name in ["old", "new", "delta_pct", "p_value", "verdict", "status"]
        ]
        self.assertEqual(figures, ["3", "8", "166.67", "0.0079", "worse", 3])

    def test_many_runs_take_the_normal_approximation(self):
        row = self.compare(range(0, 120, 2), range(13, 133, 2))
        pairs_won = sum(new > old for old in range(0, 120, 2) for new in range(13, 133, 2))
        z = (pairs_won - 1800 - 0.5) / math.sqrt(3600 * 121 / 12)
        self.assertAlmostEqual(float(row["p_value"]), math.erfc(z / math.sqrt(2)), places=4)

    def test_verdicts(self):
        low, high = [100, 101, 102, 103], [104, 105, 106, 107]
        for old, new, options, verdict, status in [
            (low, high, [], "worse", 0),
            (high, low, ["-c"], "better", 0),
            (high, low, ["-c", "-b", "x"], "worse", 3),
            (low, high, ["-c", "-d", "5%"], "same", 0),
            (low, high, ["-c", "-a", "0.01"], "too-few", 0),
            (low, [99, 102, 104, 200], ["-c"], "same", 0),
            ([0, 0, 0, 0], high, ["-c", "-d", "5"], "worse", 3),
            (low[:3], high[:3], ["-c"], "too-few", 0),
        ]:
            with self.subTest(old=old, new=new, options=options):
                row = self.compare(old, new, *options)
                self.assertEqual((row["verdict"], row["status"]), (verdict, status))

    def test_a_check_that_cannot_fail_says_so(self):
        self.assertIn("at least 4 runs a side", self.compare([1], [9], "-c")["stderr"])

    def test_one_profile_a_side_gives_the_largest_deltas_first(self):
        old = table(HEAVY, ("a", "L", 900, 900, 0, 0, "ns"), ("b", "L", 1, 1, 0, 0, "ns"))
        old += "gone\tL\t20\t20\t0\t0\tns\n"
        new = table(HEAVY, ("a", "L", 800, 800, 0, 0, "ns"), ("b", "L", 9, 9, 0, 0, "ns"))
        new += "a\tM\t300\t300\t0\t0\tns\n"
        rows = self.rows(["tsvcmp", "-m", "self", *self.files([old], [new])])
        self.assertEqual(
            [(row["symbol"], row["library"], row["delta"], row["verdict"]) for row in rows],
            [
                ("a", "M", "", "added"),
                ("a", "L", "-100", "too-few"),
                ("gone", "L", "", "removed"),
                ("b", "L", "8", "too-few"),
            ],
        )

    def test_a_pid_is_neither_key_nor_measure(self):
        for header in (FRAMES, FRAMES.replace("janky", "other")):
            old, new = (table(header, ("app", pid, 60, 3, 5, 7.5)) for pid in (100, 200))
            rows = self.rows(["tsvcmp", *self.files([old], [new])])
            self.assertEqual(list(rows[0])[:2], ["process", "measure"])
            self.assertEqual({row["delta"] for row in rows}, {"0"})

    def test_a_function_that_a_run_lacks_took_no_time_in_it(self):
        hot, cold = table(HEAVY, ("f", "", 8, 8, 0, 0, "ns")), table(HEAVY)
        row = self.rows(["tsvcmp", *self.files([hot, cold, cold], [hot])])[0]
        self.assertEqual((row["old"], row["old_runs"]), ("0", "3"))

    def test_more_idle_time_is_better(self):
        def runs(times):
            return [table("name cpu state time_ms", ("cpuidle", 0, 1, time)) for time in times]

        (row,) = self.rows(["tsvcmp", *self.files(runs([1, 2, 3, 4]), runs([5, 6, 7, 8]))])
        self.assertEqual(row["verdict"], "better")

    def test_a_summary_from_a_spreadsheet_equals_its_original(self):
        clean = table(FRAMES, ("app", 1, 60, 3, "5.00", "7.125"))
        saved = "\ufeffFrames;;\r\n" + clean.replace(".", ",").replace("\t", ";")
        rows = self.rows(["tsvcmp", *self.files([clean], [saved])])
        self.assertEqual([(row["new"], row["delta"]) for row in rows], [("7.125", "0"), ("5", "0")])

    def test_faults(self):
        self.write("a", table(FRAMES, ("app", 1, 60, 3, 5, 7)))
        self.write("b", table("name x", ("a", 1)))
        self.write("rows", table("kind ts dur", ("slice", 1, 2)))
        self.fails("tsvcmp a a", "", "give the old runs, then --vs", status=2)
        self.fails("tsvcmp a --vs", "", "give the old runs, then --vs", status=2)
        self.fails("tsvcmp -m cpu_p5 a --vs a", "", r"no column 'cpu_p5' \(it has .*cpu_p50_ms")
        self.fails("tsvcmp a --vs b", "", "b: the table has no column 'process'.*of one kind")
        self.fails("tsvcmp rows --vs rows", "", "rows of a trace; pipe them through a summary")

    def test_an_event_that_appears_is_worse(self):
        for header, row, measures in [
            ("dur_ms process thread type cause evidence", (300, *"abcde"), ["dur_ms"]),
            ("object count sum mean min p50 p90 p99 max", ("NSData", *[2] * 8), ["count", "sum"]),
        ]:
            files = self.files([table(header)] * 4, [table(header, row)] * 4)
            result = self.run_command(["tsvcmp", "-c", *files])
            worse = [(r["measure"], r["old"]) for r in result.rows if r["verdict"] == "worse"]
            self.assertEqual((result.status, worse), (3, [(name, "0") for name in measures]))

    def test_an_overrun_is_held_against_the_frames_budget(self):
        header = "process frames janky jank_pct dur_p50_ms overrun_p50_ms overrun_p90_ms"
        for new, verdict in ((0.69, "same"), (0.71, "worse")):  # 2 % of 10 ms is 0.2
            sides = [[table(header, ("a", 9, 0, 0, 6, -4, p90))] * 4 for p90 in (0.5, new)]
            rows = self.rows(["tsvcmp", "-d", "2", *self.files(*sides)])
            self.assertEqual({r["measure"]: r["verdict"] for r in rows}["overrun_p90_ms"], verdict)
