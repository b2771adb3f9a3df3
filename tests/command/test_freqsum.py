"""freqsum, on tables whose answers follow from arithmetic and on trace_processor's table."""

import gzip
from collections import Counter

from figures import cells
from support import DEMO, CommandTest, parse_table, table

MS = 10**6
AWAKE = 2**32 - 1


def trace(*samples, start_ms=0, end_ms=100):
    """Each sample is (ms, name, cpu, value), with a pid after them for an app's counter."""
    rows = [
        {"kind": "meta", "name": "trace_start", "text": start_ms * MS},
        {"kind": "meta", "name": "trace_end", "text": end_ms * MS},
    ]
    for ms, *rest in sorted(samples, key=lambda sample: sample[0]):
        rows.append({"kind": "counter", "ts": ms * MS, **dict(zip(SAMPLE, rest))})
    return table("kind ts cpu pid name value text", *rows)


SAMPLE = "name", "cpu", "value", "pid"
CPU = (0, "cpufreq", 0, 900), (20, "cpufreq", 0, 300), (70, "cpufreq", 0, 900)


class Freqsum(CommandTest):
    def test_a_suspend_in_a_trace(self):
        lines = "cpu_idle: state=4294967295 cpu_id=0", "suspend_resume: machine_suspend[3] begin"
        lines += "suspend_resume: machine_suspend[3] end", "cpu_idle: state=0 cpu_id=0"
        text = "".join(
            f" a-5 [000] .... {at}.0: {line}\n" for at, line in zip((1, 2, 9, 10), lines)
        )
        for command in "freqsum", "pftrace2tsv | freqsum":
            rows = cells(self.rows(command, text), "state time_ms")
            self.assertEqual(rows, ["active 2000.000", "suspended 7000.000"])

    def test_a_suspend_is_neither_active_nor_at_a_frequency(self):
        def text(name, track="Suspend/Resume Latency"):
            return table(
                "kind ts dur cpu name value track",
                ("counter", 0, None, 0, "cpuidle", AWAKE, None),
                ("counter", 0, None, 0, "cpufreq", 300, None),
                ("slice", 10 * MS, 80 * MS, None, name, None, track),
                ("slice", 20 * MS, 5 * MS, None, name, None, track),
                ("counter", 100 * MS, None, 0, "cpuidle", 0, None),
            )

        for name in "machine_suspend(3)", "timekeeping_freeze(0)", "syscore_resume(0)", "Suspended":
            rows = cells(self.rows("freqsum", text(name)), "state time_ms")
            self.assertEqual(rows, ["300 20.000", "active 20.000", "suspended 80.000"])
        rows = cells(self.rows("freqsum --every 50ms", text("Suspended")), "state time_ms")
        self.assertEqual(rows, ["300 10.000", "active 10.000", "suspended 40.000"] * 2)
        for other in text("dpm_suspend(2)"), text("Suspended", track=None):
            self.assertEqual(cells(self.rows("freqsum", other), "time_ms"), ["100.000"] * 2)

    def test_a_range_of_the_trace_holds_no_more_than_its_length(self):
        rows = self.rows("pftrace2tsv --from 600ms --to 1100ms | freqsum", DEMO / "trace.pftrace")
        times = [float(r["time_ms"]) for r in rows if (r["name"], r["cpu"]) == ("cpufreq", "0")]
        self.assertAlmostEqual(sum(times), 500, 1)

    def test_a_state_lasts_until_the_next_or_the_end_of_the_trace(self):
        others = (60, "cpufreq", 10, 5), (60, "cpufreq", 2, 5), (80, "cpufreq", 2, 5)
        idle = (0, "cpuidle", 0, 1), (10, "cpuidle", 0, AWAKE), (75, "cpuidle", 0, 0)
        self.assertEqual(
            self.succeeds("freqsum", trace(*CPU, *others, *idle)).stdout,
            table(
                "name cpu state time_ms share_pct",
                ("cpufreq", 0, 300, "50.000", "50.000"),
                ("cpufreq", 0, 900, "50.000", "50.000"),
                ("cpufreq", 2, 5, "40.000", "100.000"),
                ("cpufreq", 10, 5, "40.000", "100.000"),
                ("cpuidle", 0, "active", "65.000", "65.000"),
                ("cpuidle", 0, 0, "25.000", "25.000"),
                ("cpuidle", 0, 1, "10.000", "10.000"),
            ),
        )

    def test_time_before_the_start_of_the_trace_is_left_out(self):
        rows = self.rows("freqsum", trace(*CPU, start_ms=30))
        self.assertEqual(cells(rows, "state time_ms"), ["300 40.000", "900 30.000"])

    def test_devices_and_other_clocks(self):
        devices = ["17000010.devfreq_mif Frequency", "devfreq_dsu", "gpufreq"]
        names = [*devices, "util Frequency", "Cpu 0 Max Freq Limit", "skin Temperature"]
        text = trace(*((0, name, None, 7) for name in names), (0, "devfreq_app", None, 7, 123))
        self.assertEqual(cells(self.rows("freqsum", text), "name"), devices)
        self.assertEqual(cells(self.rows("freqsum --all", text), "name"), names[:4])

    def test_intervals(self):
        self.assertEqual(
            cells(self.rows("freqsum --every 40ms", trace(*CPU)), "ts state share_pct"),
            ["0 300 50.000", "0 900 50.000", "40000000 300 75.000", "40000000 900 25.000"]
            + ["80000000 900 100.000"],
        )

    def test_errors(self):
        for text, message in (
            ("", "empty"),
            (table("symbol self", ("a", 1)), "no column 'name'"),
            (trace(*CPU).replace("cpu", "core", 1), "no column 'cpu'"),
            (trace(), "power/cpu_frequency"),
            (trace((0, "util Frequency", None, 1)), "try --all"),
            (trace((100, "cpufreq", 0, 1)), "no time passes"),
            (trace((0, "cpufreq", 0, "fast")), "'fast'"),
            (trace((0, "cpufreq", 0, "400.000")).replace("100000000", "100.000.000"), "thousands"),
            (trace((0, "cpufreq", 2**32, 1)), "a cpu is a number"),
            (trace(*CPU) + trace(*CPU), "earlier than the one before"),
        ):
            with self.subTest(message):
                self.assertEqual(self.fails("freqsum", text, message).stdout, "")

    def test_a_pixel(self):
        path = self.corpus("perfetto/expected/api32_startup_warm.counter.tsv.gz")
        samples = parse_table(gzip.decompress(path.read_bytes()).decode())
        expected, until = Counter(), {}
        for row in reversed(samples):
            if row["name"] in ("cpufreq", "cpuidle"):
                key, ts = (row["name"], row["cpu"]), int(row["ts"])
                state = row["value"].replace(str(AWAKE), "active")
                expected[(*key, state)] += until.get(key, int(samples[-1]["ts"])) - ts
                until[key] = ts
        rows = [row for row in self.rows(["freqsum", path]) if row["cpu"]]
        self.assertEqual(len(rows), len(+expected))
        for row in rows:
            ns = expected[row["name"], row["cpu"], row["state"]]
            self.assertAlmostEqual(float(row["time_ms"]), ns / MS, delta=0.00051)
