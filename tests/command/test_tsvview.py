"""tsvview: what it shows is aligned, fits, and is what the table said."""

import fcntl
import os
import pty
import struct
import termios
import tty
import unicodedata

from support import DEMO, CommandTest, parse_table, table

SENTENCE = "The main thread waited for a lock that a worker held while it read from the disk"


def width_of(text):
    text = unicodedata.normalize("NFC", text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(unicodedata.category(c) in ("Mn", "Cf") for c in text)


class ViewTest(CommandTest):
    def lines(self, text, options="", width=80):
        output = self.succeeds(f"tsvview {options}", text, {"COLUMNS": str(width)}).stdout
        lines = output.splitlines()
        self.assertLessEqual(max(map(width_of, lines)), width, output)
        return lines

    def words(self, text, options="", width=80):
        return [line.split() for line in self.lines(text, options, width)]


class Cells(ViewTest):
    def test_texts_go_left_and_numbers_line_up_on_the_point(self):
        rows = table("name none mean", ("a", None, 1.5), ("longer", None, -120), ("c", None, None))
        self.assertEqual(
            self.lines(rows), ["name      mean", "a          1.5", "longer  -120", "c"]
        )

    def test_nanoseconds_become_milliseconds_but_timestamps_keep_their_digits(self):
        ts = 2**63 - 1
        rows = table("ts dur wait_ns slice_ts", (ts, 16666667, 1500, ts - 1))
        shown = [["ts", "dur_ms", "wait_ms", "slice_ts"], [f"{ts}", "16.667", "0.002", f"{ts - 1}"]]
        self.assertEqual(self.words(rows), shown)
        self.assertEqual(self.words(rows, "-c wait_ms,DUR -s dur_ms")[1], ["0.002", "16.667"])

    def test_a_unit_column_says_which_rows_are_in_nanoseconds(self):
        rows = table("self self_pct unit", (2500000, 40, "ns"), (2500000, 60, "cycles"))
        self.assertEqual(self.words(rows)[1:], [["2.500", "40", "ms"], ["2500000", "60", "cycles"]])
        unknown = table("old unit", (2500000, "ns"))
        self.assertEqual(self.words(unknown)[1], ["2500000", "ns"])

    def test_a_spreadsheets_numbers_are_read_and_a_list_is_left_alone(self):
        self.assertEqual(self.words("dur;avg_mw\r\n1.500.000;2,5\r\n")[1], ["1.500", "2.5"])
        self.assertEqual(self.words(table("pid dur", ("1,323", "81,584")))[1], ["1323", "0.082"])
        self.fails("tsvview", table("ts", ("1.2E+12",)), "rounded by a spreadsheet")
        self.assertEqual(self.words(table("cpus dur", ("0,1", 10**6)))[1], ["0,1", "1.000"])

    def test_wide_characters_and_accents_are_measured_in_any_locale(self):
        names = [
            "描画スレッド",
            "e\u0301te\u0301",
            "🚀 go",
            "\u1112\u1161\u11ab글",
            "किताब",
            "plain",
        ]
        rows = table("name n", *((name, i) for i, name in enumerate(names)))
        lines = self.lines(rows)
        self.assertEqual({width_of(line) for line in lines}, {15})
        for locale in ("C", "C.UTF-8"):
            shown = self.succeeds("tsvview", rows, {"LC_ALL": locale}).stdout
            self.assertEqual(shown.splitlines(), lines)

    def test_control_characters_are_harmless(self):
        for cell, shown in [
            (b"a\x1b[2Jb\x07\x7f", r"a\x1b[2Jb\x07\x7f"),
            (rb"a\x1b]0;x\x07\n\r\t\x00", r"a\x1b]0;x\x07\n\r\t\x00"),
            ("a\u009b2J\u202eb\u2028\U000e0041".encode(), r"a\u009b2J\u202eb\u2028\U000e0041"),
            (rb"a\xc2\x9b\x9b" + b"\xff", r"a\u009b\x9b\xff"),
            (rb'\x22a" C:\\b\x3b', '"a" C:\\b;'),
        ]:
            rows = b"name\n" + b"plain\n" * 100 + cell + b"\n"
            self.assertEqual(self.lines(rows)[-1], shown)
        self.assertEqual(self.lines("a\\x1bb\n1\n")[0].count("\x1b"), 0)


class Fitting(ViewTest):
    def test_a_sentence_goes_under_its_row_only_if_it_must(self):
        rows = table("id why ms", (1, SENTENCE, 5), (2, None, 7))
        self.assertEqual(len(self.lines(rows, width=100)), 3)
        self.assertEqual(
            self.lines(rows, width=40),
            [
                "id  ms",
                " 1   5",
                "    why: The main thread waited for a",
                "      lock that a worker held while it",
                "      read from the disk",
                " 2   7",
            ],
        )

    def test_a_value_that_all_rows_share_goes_above(self):
        rows = table("process frame ms", ("com.example.feed", 1, 5), ("com.example.feed", 2, 7))
        shown = ["process: com.example.feed", "", "frame  ms", "    1   5", "    2   7"]
        self.assertEqual(self.lines(rows, width=26), shown)

    def test_one_wide_row_becomes_a_list(self):
        rows = table("process dur ms", ("com.example.feed", 10**6, 5))
        shown = ["process: com.example.feed", "dur_ms:  1.000", "ms:      5"]
        self.assertEqual(self.lines(rows, width=26), shown)

    def test_long_names_take_two_lines(self):
        rows = table("overrun_p50_ms running_ms id", (1, 2, 3), (4, 5, 6))
        shown = ["overrun  running  id", " p50_ms       ms", "      1        2   3"]
        self.assertEqual(self.lines(rows, width=20)[:3], shown)

    def test_texts_are_cut_between_characters_and_a_package_keeps_its_end(self):
        rows = table(
            "process layer", *((f"com.example.apps.app{i}", f"{i}" + "描" * 30) for i in "12")
        )
        self.assertEqual(self.lines(rows, width=28)[1], "…le.apps.app1  1描描描描描…")

    def test_what_has_no_room_is_named_unless_it_was_asked_for(self):
        rows = table("pid first second cause", *((10**9 + i,) * 3 + (f"gc{i}",) for i in (1, 2)))
        lines = self.lines(rows, width=30)
        self.assertEqual(lines[0].split(), ["first", "second", "cause"])
        self.assertEqual(lines[3:], ["", "No room for: pid; choose with", "  -c"])
        self.assertEqual(self.words(rows, "-s pid", 30)[0], ["pid", "first", "cause"])
        chosen = self.words(rows, "-c pid,first,second,cause", 30)
        self.assertEqual(chosen[1:3], [["1000000001"] * 2 + ["gc1"], ["second:", "1000000001"]])

    def test_late_frames_keep_their_causes_and_evidence_at_any_width(self):
        late = self.succeeds("pftrace2tsv | jankblame", DEMO / "trace.pftrace").stdout
        rows = parse_table(late)
        self.assertGreater(len({row["cause"] for row in rows}), 2)
        for width in (20, 21, 40, 79, 80, 160, 400):
            shown = "".join("".join(self.lines(late, width=width)).split())
            for row in rows:
                wanted = [row["cause"], row["evidence"]] + [row["overrun_ms"]] * (width >= 40)
                for text in wanted + [row["ts"]] * (width >= 160):
                    self.assertIn("".join(text.split()), shown, width)

    def on_terminal(self, command, width):
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)
        tty.setraw(terminal)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
        rows = table("name", ("x" * 200,), ("y",))
        result = self.succeeds(command.format(os.ttyname(terminal)), rows, {"COLUMNS": ""})
        shown = result.stdout
        while not shown.endswith("y\n"):
            shown += os.read(master, 4096).decode()
        return len(shown.splitlines()[1])

    def test_where_the_width_comes_from(self):
        for command, terminal_width, width in [
            ("COLUMNS=50 tsvview --width 25 >{}", 30, 25),
            ("COLUMNS=50 tsvview >{}", 30, 30),
            ("COLUMNS=50 tsvview >{}", 0, 50),
            ("COLUMNS=50 tsvview 2>{}", 30, 50),
            ("tsvview 2>{}", 30, 30),
            ("COLUMNS=wide tsvview", 30, 160),
            ("COLUMNS=1 tsvview", 30, 20),
        ]:
            self.assertEqual(self.on_terminal(command, terminal_width), width, command)


class Rows(ViewTest):
    ROWS = table(
        "name ts dur",
        ("b10", 3, 9),
        ("-[A b]", 2**53 + 1, None),
        ("b9", 2**53, 10),
        ("a", 1, 9),
    )

    def names(self, options):
        return [line.strip() for line in self.lines(self.ROWS, f"-c name {options}")[1:]]

    def test_sorting(self):
        self.assertEqual(self.names("-s dur"), ["b9", "b10", "a", "-[A b]"])
        self.assertEqual(self.names("-s dur -r"), ["b10", "a", "b9", "-[A b]"])
        self.assertEqual(self.names("-s ts"), ["a", "b10", "b9", "-[A b]"])
        self.assertEqual(self.names("-s name"), ["-[A b]", "a", "b9", "b10"])

    def test_conditions_and_limits(self):
        self.assertEqual(self.names("-w 'name=b*' -w dur=9"), ["b10"])
        self.assertEqual(self.names("-w 'name=-[A b]'"), ["-[A b]"])
        self.assertEqual(self.names("-w dur="), ["-[A b]"])
        self.assertEqual(self.names("-w dur=9 -n 1"), ["b10"])
        self.assertEqual(self.names("-w name=none"), ["(no rows)"])

    def test_the_largest_of_many(self):
        rows = table("id n", *((i, i * 7919 % 10007) for i in range(10007)))
        self.assertEqual([n for _, n in self.words(rows, "-s n -n 2")[1:]], ["10006", "10005"])

    def test_a_column_that_is_filled_late_gets_a_new_header(self):
        rows = [("same", i, None) for i in range(2500)] + [("other", 10**12, "late")]
        lines = self.words(table("name id note", *rows))
        headers = [line for line in lines if line[:1] == ["name"]]
        self.assertEqual(headers, [["name", "id"], ["name", "id"], ["name", "id", "note"]])
        shown = [line for line in lines if line and line not in headers]
        self.assertEqual(shown, [[str(cell) for cell in row if cell is not None] for row in rows])

    def test_a_value_above_the_header_comes_down_when_it_changes(self):
        rows = [("a" * 15, 10**6 + i) for i in range(1000)] + [("b" * 15, 10**6)]
        lines = self.words(table("who id", *rows), width=23)
        self.assertEqual(lines[:3], [["who:", "a" * 15], [], ["id"]])
        self.assertEqual(lines[1002:1006], [["1000999"], [], ["who"], ["b" * 15]])

    def test_it_streams(self):
        for rest in ("| head -n 2", "-n 1"):
            shown = self.succeeds(f"(echo n; yes 7) | tsvview {rest}").stdout
            self.assertEqual(shown, "n\n7\n")

    def test_mistakes(self):
        for options, status, message in [
            ("-c name,nope", 1, r"no column 'nope' \(it has name, ts, dur\)"),
            ("-s nope", 1, "give -s one of those"),
            ("-w nope=1", 1, "give -w one of those"),
            ("-w name", 2, "not COLUMN=GLOB"),
            ("-r", 2, "name its column with -s"),
            ("-n 0", 2, "not a whole number from 1"),
            ("--width 5", 2, "from 20 to 10000"),
        ]:
            self.fails(f"tsvview {options}", self.ROWS, message, status)
        self.fails("tsvview", self.ROWS + "#error: broken\n", "an earlier stage failed: broken")
