"""The table reader that every filter shares, seen through tsv2csv -t and tsvstat."""

import gzip
import random

from support import CommandTest, table

CLEAN = "name\tavg_mw\tts\ncpu big\t1234.5\t1700000000001\ngpu\t0.25\t1700000000002\n"
ROWS = CLEAN.splitlines()


class SavedForms(CommandTest):
    def figures(self, text, *files):
        return [
            (row["name"], row["sum"])
            for column in ("avg_mw", "ts")
            for row in self.rows(["tsvstat", "-g", "name", column, *files], text)
        ]

    def test_a_last_line_that_does_not_end_gets_a_warning(self):
        self.write("cut", CLEAN[:-4]), self.write("whole", CLEAN)
        for files in "<cut", "cut whole", "whole cut":
            self.assertIn("last line does not end", self.succeeds(f"tsvstat ts {files}").stderr)
        self.assertEqual(self.succeeds("tsvstat ts whole").stderr, "")

    def test_each_way_of_saving_a_table_gives_the_same_figures(self):
        semicolons = CLEAN.replace("\t", ";").replace(".", ",")
        quoted = "".join(",".join(f'"{c}"' for c in row.split("\t")) + "\r\n" for row in ROWS)
        forms = {
            "clean": CLEAN,
            "CRLF": CLEAN.replace("\n", "\r\n"),
            "CR": CLEAN.replace("\n", "\r"),
            "no last newline": CLEAN[:-1],
            "byte-order mark": "\ufeff" + CLEAN,
            "commas": CLEAN.replace("\t", ","),
            "commas and spaces": CLEAN.replace("\t", ", "),
            "all quoted": quoted,
            "quoted, with tabs": quoted.replace(",", "\t"),
            "semicolons and decimal commas": semicolons,
            "tabs and decimal commas": CLEAN.replace(".", ","),
            "grouped": CLEAN.replace("1234.5", "1,234.50").replace("1700000000", "1,700,000,000,"),
            "grouped with points": semicolons.replace("1234,5", "1.234,5"),
            "grouped with spaces": semicolons.replace("1234,5", "1\u202f234,5"),
            "title": "Power, week 52\n\n" + CLEAN,
            "title in a wide row": "\ufeffPower;;\r\n;;\r\n" + semicolons,
            "Excel's sep line": "sep=;\n" + semicolons,
            "empty rows": CLEAN.replace("\n", "\n\n\t\t\n"),
            "repeated header": "\n".join([ROWS[0], ROWS[1], ROWS[0].upper(), ROWS[2], ""]),
            "names in any case": CLEAN.replace("name\tavg_mw", " Name\tAvg mW "),
            "trailing separator": CLEAN.replace("\n", "\t\n"),
            "empty first column": "".join(f",{row}\n" for row in ROWS).replace("\t", ","),
            "gzip": gzip.compress(CLEAN.encode()),
        }
        expected = [("cpu big", "1234.5"), ("gpu", "0.25")]
        expected += [("cpu big", "1700000000001"), ("gpu", "1700000000002")]
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(self.figures(text), expected)

    def test_files_are_one_table_and_each_has_its_own_form(self):
        self.write("a.tsv", table("name avg_mw", ("x", 1.5)))
        self.write("b.csv", "Name;Avg mW\r\nx;2,25\r\n")
        self.write("c.tsv", table("name peak_mw", ("x", 1)))
        self.assertEqual(self.rows("tsvstat avg_mw a.tsv b.csv")[0]["sum"], "3.75")
        self.fails("tsvstat avg_mw a.tsv c.tsv", "", "c.tsv:1: the columns differ from .* a.tsv")

    def test_a_later_row_tells_what_a_comma_is(self):
        for text, total in [
            ('a,b\nx,"1,234"\ny,"0,5"\n', "1.734"),
            ('a,b\nx,"1,234"\ny,0.5\n', "1234.5"),
            ("a;b\nx;1,234\n", "1.234"),
            ("a\tb\nx\t1.234\n", "1.234"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.rows("tsvstat b", text)[0]["sum"], total)

    def test_a_name_that_looks_like_a_number_does_not_spoil_our_own_tables(self):
        text = table("name b", ("0,1", "1.234"), ("0,2", "0.500"), ("0,3", "2.000"))
        self.write("t.tsv", text)
        self.assertEqual(self.rows("tsvstat b t.tsv")[0]["sum"], "3.734")
        olds = [row["old"] for row in self.rows("tsvcmp -k name t.tsv --vs t.tsv")]
        self.assertEqual(olds, ["1.234", "0.5", "2"])


class Faults(CommandTest):
    def test_each_fault_is_named_with_its_line(self):
        for text, message in [
            ("", "the input is empty"),
            (random.Random(1).randbytes(4000), "binary data"),
            ("a\tts\n1\t2\n3\n", ":3: this row has 1 of the header's 2 fields"),
            ("a\tts\n1\t2\t3\n", ":2: this row has 3 fields and the header 2"),
            ("a,ts,\n1,2,3\n", ":2: the value '3' has no column name"),
            ('a,ts\n"x,1\ny,2\n', ":2: a quote opens a field here and never closes"),
            ("a\tts\n1\t2\n#error: disk on fire\n", ":3: an earlier stage failed: disk on fire"),
            ("#error: no trace\n", "an earlier stage failed: no trace"),
            ("a,ts\nx,1.2E+12\n", r":2: '1.2E\+12' in column ts was rounded by a spreadsheet"),
            ("a\tts\nx\t12ms\n", ":2: '12ms' in column ts is not a whole number"),
            ("ts\tTS\n1\t2\n", "two columns are named 'ts'"),
            ("a\tb\n1\t2\n", r"no column 'ts' \(it has a, b\)"),
            ("a\tts\n1\t2\n".encode("utf-16"), "UTF-16 text.*save it as UTF-8"),
            ("c\t" * 10001 + "ts\n", "more than 10000 columns"),
        ]:
            with self.subTest(message):
                self.fails("tsvstat ts", text, message)

    def test_a_percentage_shows_the_decimal_mark(self):
        for text in ("b;share_pct\n217.631;46.055\n", "b\tshare_pct\n217,631\t46,055\n"):
            self.assertEqual(self.rows("tsvstat b", text)[0]["sum"], "217.631")

    def test_a_number_that_could_be_two_is_refused(self):
        self.fails("tsvstat b", 'a,b\nx,"1,234"\n', ":2: '1,234' in column b could have decimals")
        self.fails("tsvstat b", "a;b\nx;1.500\n", ":2: '1.500' in column b could have decimals")
        samples = "stack\tweight\nmain\t4.000\n"
        self.fails("stacksum", samples, ":2: '4.000' in column weight could have decimals")


class Splitting(CommandTest):
    def test_cells_of_any_length_and_number_come_back_as_they_were(self):
        """Rows cross the 64 bytes that are scanned at once, and the blocks that are read."""
        chance = random.Random(7)
        for width in (2, 3, 43, 63, 64, 65, 66, 200):
            rows = []
            for _ in range(60000 // width):
                filled = chance.randint(1, width)
                cells = ["x" * chance.choice((0, 0, 1, 7, 8, 63, 64)) for _ in range(filled - 1)]
                rows.append([*cells, "last", *[""] * (width - filled)])
            text = table(" ".join(f"c{i}" for i in range(width)), *rows)
            with self.subTest(width=width):
                self.assertTrue(self.succeeds("tsv2csv -t", text).stdout == text)

    def test_odd_lines_among_plain_ones_keep_their_numbers(self):
        """Plain rows are split a few kilobytes at a time, so each line lands at several places."""
        for before in (1, 454, 455, 456, 20000):
            for odd, message in (
                ("x\t12ms\t\n", "'12ms' in column ts"),
                ("x\n1\t\n", "this row has 1 of the header's 3"),
                ("x\t1\t\ty\nx\t1\n", "this row has 4 fields"),
                ("#error: cut\t\t\n", "an earlier stage failed: cut"),
            ):
                plain = "x\t12345\t\n"
                text = "a\tts\tb\n" + plain * before + '\t\t\n"y\n"\t1\t\n' + plain * before + odd
                with self.subTest(message, before=before):
                    self.fails("tsvstat ts", text + plain * 500, f":{2 * before + 5}: {message}")


class Loss(CommandTest):
    def test_each_loss_is_repeated_once(self):
        losses = [{"kind": "loss", "text": text} for text in ("wrapped", "cut", "wrapped")]
        rails = [{"kind": "rail", "ts": n * 10**9, "name": "gpu", "value": n} for n in (1, 2)]
        text = table("kind ts name label subsystem value text", *losses, *rails, *losses)
        warnings = self.succeeds("railsum", text).stderr.splitlines()
        self.assertEqual([line.split()[-1] for line in warnings], ["wrapped", "cut"])
