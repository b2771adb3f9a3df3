import random
import re
from collections import Counter

from support import DEMO, CommandTest, parse_table, table

HEADER = (
    "ts core pid tid process thread thread_state weight weight_unit stack stack_sources stack_addr"
)
SAMPLES = """\
1000|0|7|70|App|main|Running|10|ns|A`main;A`walk;A`walk|m.c:1;w.c:5;w.c:5|0x10
2000|1|7|70|App|main|Running|30|ns|A`main;A`walk;C`copy|m.c:1;w.c:6;|0x90
3000|1|7|71|App|io|Running|40|ns|A`main;B`copy||0x50
4000|2|8|80|Other|main|Running|20|ns|A`main;A`walk|m.c:2;w.c:7|0x14
5000||7|71|App|io|Blocked|900|ns|A`main;A`wait||0x20
"""
PROFILE = table(HEADER) + SAMPLES.replace("|", "\t")


class Corpus(CommandTest):
    def summary(self, name, options=""):
        return self.rows(f"xct2tsv | stacksum {options}", self.corpus(f"xctrace/{name}"))

    def test_totals_and_heaviest_leaves(self):
        expected = parse_table(self.corpus("xctrace/expected/profile-totals.tsv").read_text())
        self.assertEqual(len(expected), 9)
        for truth in expected:
            rows = self.summary(truth["file"])
            lost = sum(int(row["self"]) for row in rows if row["symbol"] == "(no stack)")
            self.assertEqual(sum(int(row["self"]) for row in rows), int(truth["total_weight"]))
            self.assertEqual(lost, int(truth["weight_without_stack"]))
            self.assertEqual(rows[0]["symbol"], truth["heaviest_leaf"])
            self.assertEqual(rows[0]["self"], truth["its_self_weight"])

    def test_samples_agree_with_jmh(self):
        paths = list(self.corpus("xctrace/expected").glob("*.samples.csv"))
        self.assertEqual(len(paths), 7)
        for path in paths:
            name = path.name.replace(".samples.csv", ".xml")
            samples = [line.split(";") for line in path.read_text().splitlines()]
            by_address = Counter()
            for _, weight, address, *_ in samples:
                by_address[address] += int(weight)
            found = Counter()
            for row in self.summary(name, "-v addrs"):
                found[row["addr"] or "0x0"] += int(row["self"])
            self.assertEqual(found, by_address)
            chart = self.summary(name, "-v chart")
            self.assertEqual(
                [(row["ts"], row["weight"], row["symbol"], row["library"]) for row in chart],
                [(s[0], s[1], s[3], s[4].replace("[unknown]", "")) for s in samples],
            )

    def test_folded_stacks_agree_with_inferno(self):
        rows = self.summary("time-profile-rust-basic.xml", "-v folded --count")
        lines = [re.sub("::h[0-9a-f]{16}", "", f"{row['stack']} {row['weight']}") for row in rows]
        expected = self.corpus("xctrace/expected/time-profile-rust-basic.folded").read_text()
        self.assertEqual(lines, expected.splitlines())

    def test_raw_samples_take_the_user_stack_of_running_threads(self):
        rows = self.summary("time-sample-ios.xml")
        self.assertEqual(
            (rows[0]["symbol"], rows[0]["self"], rows[0]["unit"]), ("0x1052f2c04", "1", "samples")
        )
        self.assertEqual(self.summary("time-sample-ios.xml", "--all-states")[0]["self"], "2")


class Views(CommandTest):
    def view(self, options, names, data=PROFILE):
        rows = self.rows(f"stacksum {options}", data)
        return [" ".join(row[name] for name in names.split()).strip() for row in rows]

    def test_heavy_counts_recursion_once(self):
        expected = table(
            "symbol library self total self_pct total_pct unit",
            ("copy", "B", 40, 40, "40.000", "40.000", "ns"),
            ("walk", "A", 30, 60, "30.000", "60.000", "ns"),
            ("copy", "C", 30, 30, "30.000", "30.000", "ns"),
            ("main", "A", 0, 100, "0.000", "100.000", "ns"),
        )
        self.assertEqual(self.succeeds("stacksum", PROFILE).stdout, expected)

    def test_tree(self):
        self.assertEqual(
            self.view("-v tree", "depth outline total self"),
            [
                "0 main 100 0",
                "1 . walk 60 20",
                "2 . . copy 30 30",
                "2 . . walk 10 10",
                "1 . copy 40 40",
            ],
        )
        self.assertEqual(self.view("-v tree -m 40", "symbol"), ["main", "walk", "copy"])

    def test_callers(self):
        self.assertEqual(
            self.view("-v callers -m 20", "outline library total self"),
            ["copy B 40 40", ". main A 40 0", "copy C 30 30", ". walk A 30 0", ". . main A 30 0"]
            + ["walk A 30 30", ". main A 20 0"],
        )

    def test_folded_has_bare_symbols(self):
        data = table("stack", ("A`f;A`g\\x3b",), ("B`f;g\\x3b",), ("f",))
        expected = table("stack weight", ("f", 1), ("f;g\\x3b", 2))
        self.assertEqual(self.succeeds("stacksum -v folded", data).stdout, expected)
        self.assertEqual(self.view("", "symbol", data)[0:1], ["f"])
        self.assertIn("g;", self.view("", "symbol", data))

    def test_lines_and_addresses_of_one_function(self):
        self.assertEqual(
            self.view("-v lines -f walk", "file line self total total_pct"),
            ["w.c 7 20 20 33.333", "w.c 5 10 10 16.667", "w.c 6 0 30 50.000"],
        )
        self.assertEqual(
            self.view("-v addrs -f walk", "addr line self self_pct"),
            ["0x14 7 20 66.667", "0x10 5 10 33.333"],
        )

    def test_chart(self):
        self.assertEqual(
            self.view("-v chart -f copy", "ts cpu tid thread depth symbol weight"),
            ["2000 1 70 main 3 copy 30", "3000 1 71 io 2 copy 40"],
        )

    def test_focus(self):
        self.assertEqual(
            self.view("-v tree -f 'wa?k'", "outline total_pct"),
            ["walk 100.000", ". copy 50.000", ". walk 16.667"],
        )
        self.assertEqual(
            self.view("-v callers -f walk", "outline total self"),
            ["walk 60 30", ". main 50 0", ". walk 10 0", ". . main 10 0"],
        )
        self.assertEqual(self.view("-f 'B`copy'", "symbol library total"), ["copy B 40"])

    def test_an_equal_name_is_no_glob_wherever_it_comes(self):
        rows = [("-A", "-A", "main;-A", 1), ("-[A b]", "-[A b]", "main;-[A b]", 2)]
        for option in "-f", "-p", "-t":
            for view, column in ("heavy", "self"), ("chart", "weight"):
                for data, weight in (rows, "2"), (rows[::-1], "2"):
                    data = table("process thread stack weight", *data)
                    found = self.view(f"-v {view} {option} '-[A b]'", column, data)
                    self.assertEqual([cell for cell in found if cell != "0"], [weight])
            data = table("process thread stack weight", rows[0])
            self.fails(f"stacksum {option} '-[A b]'", data, "nearest are: -A")

    def test_filters(self):
        for options, total in {
            "-p App": 80,
            "-p 8": 20,
            "-t main": 60,
            "-p 'A*' -t main": 40,
            "-t 71 --all-states": 940,
            "--cpu 1": 70,
            "--from 2us --to 4us": 70,
            "--from @2000 --to @4000": 70,
            "--count": 4,
            "--weight pid": 29,
        }.items():
            self.assertEqual(self.view(f"-v tree {options}", "total")[0], str(total), options)

    def test_perfetto_times_count_from_the_start_of_the_trace(self):
        data = table(
            "kind ts cpu name text stack weight weight_unit",
            ("meta", None, None, "trace_start", 5000, None, None, None),
            ("sched", 5500, 0, None, None, None, None, None),
            ("sample", 6000, 0, None, None, "early", 1, "samples"),
            ("sample", 7000, 3, None, None, "late", 1, "samples"),
        )
        self.assertEqual(self.view("--from 1500ns", "symbol unit", data), ["late samples"])
        self.assertEqual(self.view("--from @6000 --to 2us", "symbol", data), ["early"])
        self.assertEqual(self.view("--cpu 0", "symbol", data), ["early"])

    def test_parts_add_up_in_random_profiles(self):
        rng = random.Random(1)
        samples = [
            (rng.choices("abcde", k=rng.randint(1, 8)), rng.randint(1, 2**50)) for _ in range(500)
        ]
        data = table("stack weight", *((";".join(stack), weight) for stack, weight in samples))
        for row in self.rows("stacksum", data):
            self.assertEqual(int(row["self"]), sum(w for s, w in samples if s[-1] == row["symbol"]))
            self.assertEqual(int(row["total"]), sum(w for s, w in samples if row["symbol"] in s))
        for view, step in (("tree", 1), ("callers", -1)):
            expected = Counter()
            for stack, weight in samples:
                for depth in range(len(stack)):
                    expected["".join(stack[::step][: depth + 1])] += weight
            path, found = "", {}
            for row in self.rows(f"stacksum -v {view}", data):
                path = path[: int(row["depth"])] + row["symbol"]
                found[path] = int(row["total"])
            self.assertEqual(found, expected)

    def test_tables_from_a_spreadsheet(self):
        for data in (
            "Weight,State,Stack\r\n2,RUNNING,a;b;c;d;e;f\r\n9,Blocked,a\r\n",
            'Weight;State;Stack\n2;running;"a(t, u, v, w, x, y);f"\n',
        ):
            self.assertEqual(self.view("", "symbol self", data)[0], "f 2")

    def test_cells_that_are_not_needed_may_be_anything(self):
        data = table("ts core pid weight stack", ("1,2E+11", "CPU 4", "?", "1 ms", "f"))
        self.assertEqual(self.view("--count", "symbol self", data), ["f 1"])

    def test_a_loss_is_a_warning(self):
        rows = ("loss", "dropped", "sample", None), ("sample", None, None, "f")
        result = self.succeeds("stacksum", table("kind text affects stack", *rows))
        self.assertRegex(result.stderr, "lost data.*dropped")

    def test_exports_are_read_directly(self):
        path = DEMO / "time-profile.xml"
        for view in ("heavy", "tree", "lines", "addrs", "chart --from 60ms"):
            piped = self.succeeds(f"xct2tsv '{path}' '{path}' | stacksum -v {view}")
            direct = self.succeeds(f"gzip | stacksum -v {view} '{path}' -", path)
            self.assertEqual(direct.stdout, piped.stdout)

    def test_first_rows_without_a_stack_hide_no_later_ones(self):
        whole = (DEMO / "time-profile.xml").read_text()
        bare = "<row><sample-time>5</sample-time>" + "<sentinel/>" * 4 + "<weight>7</weight>"
        late = whole.replace("<row>", f"{bare}<sentinel/></row>" * 3 + "<row>", 1)
        expected = [*self.view("-v lines", "symbol line self", whole), "(no stack)  21"]
        for data in late, late.replace("<engineering-type>backtrace</engineering-type>", ""):
            self.assertCountEqual(self.view("-v lines", "symbol line self", data), expected)

    def test_a_very_deep_stack(self):
        data = table("stack", (";".join(["f"] * 100_000),))
        self.assertEqual(self.view("", "symbol total", data), ["f 1"])
        self.assertEqual(
            self.succeeds("stacksum -v callers | tail -n 1 | cut -f 1", data).stdout, "99999\n"
        )

    def test_more_stacks_than_are_kept_as_text(self):
        stacks = [f"{'x' * 40_000};f{i}" for i in range(900)]
        data = table("stack", *((stack,) for stack in stacks * 2 + stacks[:1]))
        self.assertEqual(self.view("-m 0.15", "self total", data), ["3 3", "0 1801"])


class Faults(CommandTest):
    def test_bad_input(self):
        for options, data, message in [
            ("", "", "empty"),
            ("", DEMO / "gpu-counter-value.xml", "no column 'stack'.*time-profile"),
            ("", (DEMO / "time-profile.xml").read_bytes()[:-99], "cut short"),
            ("--weight pid", DEMO / "trace.pftrace", "through pftrace2tsv"),
            ("", table("name value", ("a", 1)), "no column 'stack'.*time-profile"),
            ("", table(HEADER), "no samples; .*Time Profiler"),
            ("", table("kind stack", ("sched", None)), "no samples; .*linux.perf"),
            ("", table("ts stack", (1, None)), "no sample has a stack"),
            ("", table("stack weight", ("a", None)), "no sample has a weight; give --count"),
            ("", table("stack weight", ("a", -1)), "stdin:2: .*negative"),
            ("", table("stack weight", ("a", 2**62), ("a", 2**62)), "stdin:3: .*63 bits"),
            ("", PROFILE.replace("ns", "cycles", 1), "stdin:3: .*in ns and .* in cycles"),
            ("", PROFILE + "#error: died\n", "earlier stage failed: died"),
            ("-p Ap", PROFILE, "no process matches 'Ap'; .*App"),
            ("-f wlak", PROFILE, "no symbol matches 'wlak'; .*walk"),
            ("--cpu 9", PROFILE, "widen --cpu"),
            ("--from 5us", PROFILE, "give --all-states"),
            ("--stack frames", PROFILE, "no column 'frames'"),
            ("-v lines -f copy", PROFILE, "no source lines; .*xct-symbolize"),
            (
                "-v lines",
                table("stack stack_sources", ("a;b", "x:1")),
                "stdin:2: .*differ in length",
            ),
            ("-v addrs", table("ts stack", (1, "a")), "no addresses"),
        ]:
            with self.subTest(message):
                self.assertRegex(
                    self.fails(f"stacksum {options}", data, message).stdout, "^(#err|$)"
                )

    def test_bad_usage(self):
        for options in (
            "-v flame",
            "-m 101",
            "-v folded -m 1",
            "--from 2s --to 1s",
            "--count --weight a",
            "--from @x",
            "-k frame",
            "-k slice -v chart",
            "-k alloc --cpu 1",
            "--own -v addrs",
            "--format pprof -v tree",
        ):
            self.fails(f"stacksum {options}", PROFILE, "--help", 2)
