"""tsv2csv, read back by Python's csv module and by our own reader."""

import csv
import io
import random

from support import CommandTest, table


class Tsv2csv(CommandTest):
    def fields(self, cells, command="tsv2csv", delimiter=","):
        text = self.succeeds(command, table("n text", *enumerate(cells))).stdout
        return [row[1] for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)][
            1:
        ]

    def test_it_writes_rfc_4180(self):
        text = table("symbol self", ('f(a, "b")', 1), ("é", None))
        expected = 'symbol,self\r\n"f(a, ""b"")",1\r\né,\r\n'
        self.assertEqual(self.succeeds("tsv2csv", text).stdout, expected)
        self.assertEqual(self.succeeds("tsv2csv --bom", text).stdout, "\ufeff" + expected)

    def test_formulas_are_guarded_and_numbers_are_not(self):
        formulas = ["=cmd()", "-[Musik2 run]", "+[A b]", "@SUM(1)", "-1+1", " =1", "-inf"]
        others = ["-2", "-0.5", "+3", "-1e5", "a=b", "$(x)", "`x`", "<script>", "it's"]
        expected = ["'" + formula for formula in formulas] + others
        self.assertEqual(self.fields(formulas + others), expected)
        self.assertEqual(self.fields(formulas + others, "tsv2csv -t", "\t"), expected)

    def test_escapes_are_undone_where_csv_can_hold_the_text(self):
        cells = [r"a\tb", r"a\nb", r"\x22q", r"C:\\dir", r"\t=1", r"bad\xff"]
        self.assertEqual(self.fields(cells), ["a\tb", "a\nb", '"q', r"C:\dir", "'\t=1", r"bad\xff"])

    def test_a_decimal_comma_becomes_a_point(self):
        result = self.succeeds("tsv2csv", "name;x\na,b;-1,5\n")
        self.assertEqual(result.stdout, 'name,x\r\n"a,b",-1.5\r\n')

    def test_any_text_reads_back_as_the_same_name(self):
        chance = random.Random(3)
        pieces = [*"=+-@',;a é", r"\t", r"\n", r"\\", r"\x3b", 'x"']
        names = {"".join(chance.choices(pieces, k=4)).strip() + "z" for _ in range(500)}
        text = table("name x", *[(name, 1) for name in names])
        rows = self.rows("tsv2csv | tsvstat -g name x", text)
        self.assertEqual({row["name"] for row in rows}, names)

    def test_a_failure_upstream_is_passed_on(self):
        result = self.fails("tsv2csv", "a\tb\n1\t2\n#error: cut\n", "an earlier stage failed: cut")
        self.assertIn("\n#error: ", result.stdout)
