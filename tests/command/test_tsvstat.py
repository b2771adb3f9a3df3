"""tsvstat, held against exact arithmetic."""

import random
import statistics
from fractions import Fraction

from support import CommandTest, table


def exact_statistics(values):
    cuts = statistics.quantiles(values, n=100, method="inclusive")
    figures = len(values), sum(values), statistics.mean(values), min(values)
    figures += cuts[49], cuts[89], cuts[98], max(values)
    return dict(zip(["count", "sum", "mean", "min", "p50", "p90", "p99", "max"], figures))


class Tsvstat(CommandTest):
    def assert_exact(self, cells, tolerance):
        (row,) = self.rows("tsvstat x", table("x", *[[cell] for cell in cells]))
        for name, value in exact_statistics([Fraction(cell) for cell in cells]).items():
            self.assertLessEqual(abs(Fraction(row[name]) - value), tolerance, name)

    def test_decimals(self):
        chance = random.Random(1)
        for count in (2, 3, 10, 101, 1000):
            self.assert_exact([f"{chance.uniform(-50, 900):.2f}" for _ in range(count)], 1e-8)

    def test_integers_are_exact_over_64_bits(self):
        chance = random.Random(2)
        cells = [chance.randrange(-(2**63), 2**63) >> chance.randrange(40) for _ in range(200)]
        self.assert_exact([*cells, 2**64 - 1, -(2**63)], 5e-7)

    def test_sums_of_decimals_show_no_binary_noise(self):
        self.assertEqual(self.rows("tsvstat x", "x\n0.1\n0.2\n")[0]["sum"], "0.3")

    def test_groups_come_in_natural_order_and_empty_cells_do_not_count(self):
        text = table("cpu name dur", (10, "a", 5), (2, "a", 1), (2, "a", None), (2, "a", 4))
        expected = table(
            "name cpu count sum mean min p50 p90 p99 max",
            ("a", 2, 2, 5, 2.5, 1, 2.5, 3.7, 3.97, 4),
            ("a", 10, 1, 5, 5, 5, 5, 5, 5, 5),
        )
        self.assertEqual(self.succeeds("tsvstat -g name,CPU dur", text).stdout, expected)

    def test_no_values_give_no_figures(self):
        (row,) = self.rows("tsvstat dur", "name\tdur\n")
        self.assertEqual((row["count"], row["sum"], row["p50"]), ("0", "", ""))

    def test_intervals_count_from_the_first_row(self):
        text = table("ts x", (500, 1), (1499, 2), (1500, 4), (2**62, 8))
        rows = self.rows("tsvstat --every 1us x", text)
        expected = [(500, 3), (1500, 4), (2**62 - (2**62 - 500) % 1000, 8)]
        self.assertEqual([(int(row["ts"]), int(row["sum"])) for row in rows], expected)

    def test_a_total_row_gets_a_warning(self):
        total = table("name x", ("a", 1), ("Total", 1))
        self.assertIn(":3: this row counts like", self.succeeds("tsvstat x", total).stderr)

    def test_faults(self):
        text = table("name x", ("a", "n/a"))
        self.fails("tsvstat", text, "no column is named", status=2)
        self.fails("tsvstat x", text, ":2: 'n/a' in column x is not a number")
        self.fails("tsvstat -g nme x", text, r"no column 'nme' \(it has name, x\)")
        self.fails("tsvstat --every 1s x", text, "no column 'ts'.*--every needs it")
