import random
import statistics

from instruments import cell, export
from support import DEMO, CommandTest, parse_table, table

VALUES = "counter_id value accelerator_id ts"
PERFETTO = "kind ts dur name value unit id gpu"


def pick(rows, names):
    def convert(name, text):
        return float(text) if name in ("mean", "max", "min", "p50") else text

    return [tuple(convert(name, row[name]) for name in names.split()) for row in rows]


class Gpuagg(CommandTest):
    def assert_agrees(self, rows, expected, key):
        self.assertEqual([row[key] for row in rows], [row[key] for row in expected])
        for row, truth in zip(rows, expected):
            for name in truth.keys() - {key}:
                self.assertAlmostEqual(float(row[name]), float(truth[name]), delta=1e-8)

    def test_a_real_export(self):
        stem = self.corpus("xctrace/gpu-counter-value-x15")
        rows = self.rows(f"xct2tsv < '{stem}.xml' | gpuagg -n '{stem}.names.tsv'")
        expected = self.corpus("xctrace/expected/gpu-counter-value-x15.stats.tsv").read_text()
        self.assert_agrees(rows, parse_table(expected), "id")
        self.assertEqual(rows[11]["counter"], "GPU Last Level Cache Limiter")

    def test_a_generated_export_with_refs_and_shuffled_names(self):
        self.generate("make-gpu-export", ".", 500)
        result = self.succeeds("xct2tsv info.xml > info; xct2tsv < value.xml | gpuagg -n info")
        truth = parse_table((self.folder / "truth.tsv").read_text())
        self.assert_agrees(result.rows, truth, "counter")
        self.assertEqual({row["unit"] for row in result.rows}, {"%"})
        self.assertEqual(result.stderr, "")
        for command in (
            "gpuagg -n info.xml value.xml",
            "gzip < value.xml | gpuagg -n info.xml",
            "gpuagg -n - value.xml < info.xml",
            "(seq 3000; cat value.xml) | gpuagg -n info",
        ):
            self.assertEqual(self.succeeds(command).stdout, result.stdout, command)

    def test_percentiles(self):
        rng = random.Random(1)
        for count in (2, 7, 1000, 5001):
            values = [rng.choice([0, 0, 100, round(rng.gauss(0, 50), 6)]) for _ in range(count)]
            (row,) = self.rows("gpuagg", table("name value", *(("a", v) for v in values)))
            cuts = statistics.quantiles(values, n=100, method="inclusive")
            expected = {"min": min(values), "max": max(values), "mean": statistics.fmean(values)}
            expected.update(p50=cuts[49], p90=cuts[89], p99=cuts[98], samples=count, counter="a")
            self.assert_agrees([row], [expected], "counter")

    def test_each_gpu_has_its_own_names(self):
        info = [(1, "Read", 20, "Value", "Bytes read, in GB/s."), (1, "ALU", 9, "PERCENTAGE", "")]
        self.write("info", table("counter_id name accelerator_id type description", *info))
        values = table(VALUES, (1, 4, 20, 0), (1, 50, 9, 0), (1, 2, 20, 1), (1, 7, 33, 1))
        result = self.succeeds("gpuagg -n info", values)
        self.assertEqual(
            pick(result.rows, "counter mean unit gpu"),
            [("ALU", 50, "%", "9"), ("Read", 3, "GB/s", "20"), ("counter 1", 7, "", "33")],
        )
        self.assertRegex(result.stderr, "1 of 3 counters have no name; .*same run")

    def test_intervals_are_weighted_by_time(self):
        def row(ns, value):
            return (
                cell("duration", ns)
                + cell("uint32", 3)
                + cell("gpu-counter-name", "ALU")
                + cell("fixed-decimal", value)
                + cell("metal-device-name", "M3")
                + cell("boolean", 1)
            )

        columns = (
            "duration:duration counter-id:uint32 name:gpu-counter-name value:fixed-decimal "
            "gpu:metal-device-name is-percentage:boolean"
        )
        rows = self.rows("xct2tsv | gpuagg", export(columns, row(1, 100), row(9, 0)))
        self.assertEqual(
            pick(rows, "counter mean p50 unit id gpu"), [("ALU", 10, 50, "%", "3", "M3")]
        )

    def test_perfetto_rows(self):
        rows = [
            ("counter", 0, None, "cpufreq", 9, None, None, None),
            ("gpu", 0, 30, "Clocks", 2e12, "Hz", 1, 0),
            ("gpu", 30, 10, "Clocks", 6e12, "Hz", 1, 0),
            ("gpu", 40, None, "Clocks", 9e12, "Hz", 1, 0),
        ]
        (row,) = self.rows("gpuagg", table(PERFETTO, *rows))
        self.assertEqual(
            (row["samples"], row["mean"], row["unit"]), ("3", "3000000000000.00", "Hz")
        )
        self.assertEqual(float(row["max"]), 9e12)
        self.fails("gpuagg", table(PERFETTO, rows[0]), "no GPU counter values; .*gpu.counters")

    def test_every_interval_in_any_order_and_over_any_range(self):
        times = {1000: 1, 1999: 3, 2000: 5, 999: 7, 2**62: 9}
        values = table(VALUES, *((1, value, 1, ts) for ts, value in times.items()))
        self.assertEqual(
            pick(self.rows("gpuagg --every 1us", values), "ts mean"),
            [("0", 7), ("1000", 2), ("2000", 5), (str(2**62 // 1000 * 1000), 9)],
        )

    def test_intervals_count_from_the_start_of_a_trace_that_lost_data(self):
        data = table(
            "kind ts name text value affects",
            ("meta", None, "trace_start", 300, None, None),
            ("loss", None, "overrun", "packets were dropped", 1, "gpu"),
            ("gpu", 1000, "Clocks", None, 1, None),
            ("gpu", 1400, "Clocks", None, 5, None),
        )
        result = self.succeeds("gpuagg --every 1us", data)
        self.assertEqual(pick(result.rows, "ts mean"), [("300", 1), ("1300", 5)])
        self.assertRegex(result.stderr, "lost data.*packets were dropped")

    def test_values_without_names_get_the_remedy(self):
        values = table(VALUES, (7, 1, 1, 0))
        result = self.succeeds("gpuagg", values)
        self.assertEqual(pick(result.rows, "counter id"), [("counter 7", "7")])
        self.assertRegex(result.stderr, "gpu-counter-info.* -n ")
        self.write("empty", table("counter_id name"))
        self.assertRegex(self.succeeds("gpuagg -n empty", values).stderr, "empty.*counter set")

    def test_tables_from_a_spreadsheet(self):
        self.write(
            "info.csv", 'Counter ID,Name,Accelerator ID\r\n1,"Read, total","4,294,967,919"\r\n'
        )
        rows = self.rows(
            "gpuagg -n info.csv", "counter_id;value;accelerator_id\n1;2,5;4294967919\n"
        )
        self.assertEqual(pick(rows, "counter mean"), [("Read, total", 2.5)])

    def test_bad_input(self):
        self.write("twice", table("counter_id name", (1, "a"), (1, "b")))
        self.write("nameless", table("counter_id value", (1, 2)))
        values = table(VALUES, (1, 1, 1, 0))
        for options, data, message in [
            ("", "", "empty"),
            ("", bytes(range(256)), "binary data"),
            ("", DEMO / "time-profile.xml", "no column 'value'.*gpu-counter-value"),
            ("", export("counter-id:a value:b", "<a>1</a><b>x</b>"), "stdin as TSV:2: 'x'"),
            ("", table("stack weight", ("a", 1)), "no column 'value'.*gpu-counter-value"),
            ("", table(VALUES), "no GPU counter values; .*Counter Set"),
            ("", table(VALUES, (1, "x", 1, 0)), "stdin:2: 'x' in column value"),
            ("", table("name value dur", ("a", 1, -5)), "stdin:2: .*negative"),
            ("", table("name value dur", ("a", 1e308, 50)), "stdin:2: .*too large"),
            ("", values + "#error: died\n", "earlier stage failed: died"),
            ("-n twice", values, "twice:3: .*both 'a' and 'b'"),
            ("-n nameless", values, "no column 'name'.*gpu-counter-info"),
        ]:
            self.assertRegex(self.fails(f"gpuagg {options}", data, message).stdout, "^(#err|$)")
