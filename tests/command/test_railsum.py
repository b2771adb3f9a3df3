"""railsum, on tables whose answers follow from arithmetic and on trace_processor's tables."""

import gzip
import random

from figures import cells, micros
from support import CommandTest, parse_table, table

SECOND = 10**9
MS = 10**6
HEADER = "kind ts dur name label subsystem uid package value id"
COLUMNS = "name label subsystem samples seconds energy_mj avg_mw peak_mw share_pct"


def series(kind, name, values, start=0, step=SECOND, **cells):
    """A row per value that is not None."""
    return [
        {"kind": kind, "ts": start + i * step, "name": name, "value": value, **cells}
        for i, value in enumerate(values)
        if value is not None
    ]


def rail(name, millijoules, **options):
    return series(
        "rail", name, [None if mj is None else mj * 1000 for mj in millijoules], **options
    )


def section(name, start_ms, dur_ms):
    dur = None if dur_ms is None else dur_ms * MS
    return [{"kind": "slice", "ts": start_ms * MS, "dur": dur, "name": name}]


def trace(*parts):
    return table(HEADER, *sorted((row for part in parts for row in part), key=lambda r: r["ts"]))


PHONE = (
    rail("CL0", [5000, 5100, 5400], label="cpu.little", subsystem="CPU"),
    rail("CL1", [7000, 7060, 7100], label="cpu.big", subsystem="CPU"),
    rail("DISP", [9000, 9250, 9500], label="display", subsystem="Display"),
)


class Groups(CommandTest):
    def test_a_row_per_rail_largest_first(self):
        self.assertEqual(
            self.succeeds("railsum", trace(*PHONE)).stdout,
            table(
                COLUMNS,
                (
                    "DISP",
                    "display",
                    "Display",
                    3,
                    "2.000",
                    "500.000",
                    "250.000",
                    "250.000",
                    "50.000",
                ),
                ("CL0", "cpu.little", "CPU", 3, "2.000", "400.000", "200.000", "300.000", "40.000"),
                ("CL1", "cpu.big", "CPU", 3, "2.000", "100.000", "50.000", "60.000", "10.000"),
            ),
        )

    def test_the_peak_of_a_subsystem_is_that_of_its_sum(self):
        rows = self.rows("railsum -g subsystem", trace(*PHONE))
        self.assertEqual(
            cells(rows, "name energy_mj peak_mw"),
            ["CPU 500.000 340.000", "Display 500.000 250.000"],
        )

    def test_the_total_has_the_cpu_rails_and_no_other_source(self):
        others = series("battery", "batt.current_ua", [-5, -5]), series("energy", "GPU", [1, 9999])
        rows = self.rows("railsum -g total", trace(*PHONE, *others))
        self.assertEqual(cells(rows, "name avg_mw cpu_mw"), ["total 500.000 250.000"])

    def test_cpu_power_is_empty_without_cpu_rails(self):
        self.assertEqual(self.rows("railsum -g total", trace(PHONE[2]))[0]["cpu_mw"], "")

    def test_each_rail_is_timed_by_its_own_samples(self):
        text = trace(rail("A", [0, 400], step=4 * SECOND), rail("B", [0, 100], start=SECOND))
        self.assertEqual(
            cells(self.rows("railsum", text), "name seconds avg_mw"),
            ["A 4.000 100.000", "B 1.000 100.000"],
        )

    def test_counters_near_the_top_of_64_bits_stay_exact(self):
        text = trace(series("rail", "A", [2**63 - 1002, 2**63 - 1]))
        self.assertEqual(self.rows("railsum", text)[0]["energy_mj"], "1.001")

    def test_consumers_and_packages_come_from_the_breakdown(self):
        text = trace(
            *PHONE,
            series("energy", "CPU", [10000, 20000, 40000]),
            series("energy", "GPU", [5000, 6000, 9000]),
            series("energy", "CPU", [4000, 9000, 16000], uid=10001, package="com.feed"),
            series("energy", "GPU", [1000, 2000, 3000], uid=10001, package="com.feed"),
            series("energy", "CPU", [None, None, 6000], uid=1041),
            # More than the consumer rose by, so it is from before the trace.
            series("energy", "GPU", [None, 4000, 5000], uid=10002, package="com.maps"),
        )
        self.assertEqual(
            cells(self.rows("railsum -g consumer", text), "name energy_mj"),
            ["CPU 30.000", "GPU 4.000"],
        )
        self.assertEqual(
            cells(self.rows("railsum -g package", text), "name uid energy_mj avg_mw"),
            ["com.feed 10001 14.000 7.000", "uid 1041 1041 6.000 3.000"]
            + ["com.maps 10002 1.000 0.500"],
        )


class FaultyCounters(CommandTest):
    def test_only_what_was_measured_counts(self):
        big = 10**7
        for what, values, expected in (
            ("a reset", [900, 1000, 1100, 20, 120, 220], "4.000 400.000"),
            ("a reset that catches up at once", [0, 100, 0, 100], "2.000 200.000"),
            ("a reset at the end", [900, 1000, 1100, 20], "2.000 200.000"),
            ("a reset at the start", [900, 20, 120, 220], "2.000 200.000"),
            ("one zero", [900, 1000, 0, 1200, 1300], "4.000 400.000"),
            ("two zeros", [900, 1000, 0, 0, 1300], "4.000 400.000"),
            ("a first zero", [0, big, big + 100], "1.000 100.000"),
            ("one step back", [900, 1000, 990, 1200], "3.000 300.000"),
            ("stale samples", [700, 800, 900, 1000, 850, 950, 1300], "6.000 600.000"),
            ("a long step back", [9000, 9100, 9200, 6000, 6100], "3.000 300.000"),
            ("a spike", [900, 1000, 50000, 1200, 1300], "4.000 400.000"),
            ("a leap", [900, 1000, big, big + 100], "2.000 200.000"),
        ):
            with self.subTest(what):
                result = self.succeeds("railsum", trace(rail("A", values)))
                self.assertEqual(cells(result.rows, "seconds energy_mj"), [expected])
                self.assertIn("A: the counter was reset, stepped back or leapt", result.stderr)

    def test_repeated_samples_count_once(self):
        result = self.succeeds("railsum", trace(*PHONE, *PHONE))
        self.assertEqual(result.stdout, self.succeeds("railsum", trace(*PHONE)).stdout)
        self.assertEqual(result.stderr, "")

    def test_a_second_session_adds_only_the_time_that_the_first_lacks(self):
        for start_ms, count in ((0, 5), (10, 5), (10, 2), (2500, 6), (9000, 2)):
            with self.subTest(start_ms=start_ms, count=count):
                values = [1000 + start_ms // 10 + 100 * i for i in range(count)]
                first = rail("A", [1000, 1100, 1200, 1300, 1400], id=1)
                text = trace(first, rail("A", values, start=start_ms * MS, id=2))
                self.assertEqual(
                    cells(self.rows("railsum", text), "energy_mj avg_mw peak_mw"),
                    [f"{max(values[-1], 1400) - 1000}.000 100.000 100.000"],
                )

    def test_a_first_reading_of_zero_is_false_if_the_total_since_boot_follows(self):
        for values, figures in (
            ([0, 501000, 501100, 501200], "200.000 100.000"),
            ([0, 6000, 6100, 6200], "200.000 100.000"),
            ([0, 0, 501000, 501100], "100.000 100.000"),
            ([0, 501000, 501000], "0.000 0.000"),
        ):
            result = self.succeeds("railsum", trace(rail("A", values)))
            self.assertEqual(cells(result.rows, "energy_mj peak_mw"), [figures])
            self.assertIn("leapt", result.stderr)
        self.fails("railsum", trace(rail("A", [0, 501000])), "no counter has two usable")
        for values in [0, 2900, 3000], [0, 0, 900, 900]:
            result = self.succeeds("railsum", trace(rail("A", values)))
            self.assertEqual(
                (result.rows[0]["energy_mj"], result.stderr), (f"{values[-1]}.000", "")
            )

    def test_the_time_between_sessions_that_lie_far_apart_is_left_out(self):
        later = rail("A", [9000, 9300], start=100 * SECOND, id=2)
        result = self.succeeds("railsum", trace(rail("A", [1000, 1100], id=1), later))
        self.assertEqual(cells(result.rows, "seconds energy_mj"), ["2.000 400.000"])
        self.assertIn("separate recordings", result.stderr)

    def test_a_long_gap_in_a_table_without_meta_rows_gets_a_warning(self):
        for seconds, message in (600, "^$"), (601, "601 s pass with no row.*separate"):
            text = trace(rail("A", [1000, 1100], step=seconds * SECOND))
            self.assertRegex(self.succeeds("railsum", text).stderr, message)

    def test_a_kind_in_another_letter_case(self):
        text = trace(*PHONE)
        shouted = text.replace("\nrail", "\nRAIL", 2).replace("\nrail", "\n Rail", 2)
        self.assertEqual(self.rows("railsum", shouted), self.rows("railsum", text))

    def test_one_sample_gives_no_figures(self):
        result = self.succeeds("railsum", trace(*PHONE, rail("LONE", [77])))
        self.assertEqual(cells(result.rows[-1:], "name samples energy_mj avg_mw"), ["LONE 1  "])
        self.assertIn("LONE: only one sample", result.stderr)
        self.fails("railsum", trace(rail("LONE", [77])), "no counter has two usable samples")

    def test_a_rail_that_falls_silent_holds_up_nothing(self):
        count = 70000  # more than the queue keeps in memory
        text = trace(rail("A", range(count)), rail("B", [0, 5], step=(count - 1) * SECOND))
        self.assertEqual(
            cells(self.rows("railsum", text), "name energy_mj"), [f"A {count - 1}.000", "B 5.000"]
        )


class Intervals(CommandTest):
    def test_a_span_is_split_in_proportion(self):
        rows = self.rows("railsum --every 800ms", trace(PHONE[0]))
        self.assertEqual(
            cells(rows, "ts seconds energy_mj avg_mw"),
            ["0 0.800 80.000 100.000", "800000000 0.800 200.000 250.000"]
            + ["1600000000 0.400 120.000 300.000"],
        )

    def test_intervals_add_up_to_the_whole_whatever_the_counters_do(self):
        for seed in range(25):
            rng = random.Random(seed)
            rows = []
            for name in "ABC":
                ts, uws = 0, rng.randrange(10**7)
                for _ in range(60):
                    ts += rng.randrange(400) * MS
                    uws = rng.randrange(2 * uws + 1) if rng.random() < 0.1 else uws + ts % 99991
                    rows += series("rail", name, [uws], start=ts, id=rng.choice([1, 1, 2, 3]))
            whole = self.rows("railsum", trace(rows))
            parts = self.rows(f"railsum --every {rng.randrange(50, 3000)}ms", trace(rows))
            for row in whole:
                own = [micros(part["energy_mj"]) for part in parts if part["name"] == row["name"]]
                self.assertEqual(sum(own), micros(row["energy_mj"]), f"seed {seed}")
                self.assertGreaterEqual(min(own), 0)


class Sections(CommandTest):
    def test_edges_are_interpolated(self):
        result = self.succeeds("railsum -s load", trace(PHONE[0], section("load", 500, 1250)))
        self.assertEqual(
            cells(result.rows, "slice sections seconds energy_mj avg_mw"),
            ["load 1 1.250000 275.000 220.000"],
        )
        self.assertEqual(result.stderr, "")

    def test_each_name_has_its_rows_and_overlaps_count_once(self):
        parts = [("job a", 0, 500), ("job a", 250, 500), ("job b", 500, 1000), ("job a", 1900, 100)]
        text = trace(PHONE[0], section("other", 0, 2000), *(section(*part) for part in parts))
        result = self.succeeds("railsum -s 'job *'", text)
        self.assertEqual(
            cells(result.rows, "slice sections energy_mj"), ["job a 3 105.000", "job b 1 200.000"]
        )
        self.assertRegex(result.stderr, "100.000 ms.* shorter than the sampling period of 1000 ms")

    def test_sections_and_intervals_combine(self):
        text = trace(PHONE[0], section("load", 500, 1250))
        rows = self.rows("railsum -s load --every 1s", text)
        self.assertEqual(cells(rows, "ts energy_mj"), ["0 50.000", "1000000000 225.000"])

    def test_what_was_not_measured_is_left_out_with_a_warning(self):
        text = trace(PHONE[0], section("load", 1000, 5000), section("load", 0, None))
        result = self.succeeds("railsum -s load", text)
        self.assertEqual(cells(result.rows, "seconds energy_mj"), ["1.000000 300.000"])
        self.assertRegex(result.stderr, "(?s)never end.*ends after the last")

    def test_a_section_that_cannot_be_measured_is_an_error(self):
        for parts, message in (
            ([], "has no slices"),
            (section("loaf", 0, 10), "no slice matches 'load'; the nearest are: loaf"),
            (section("load", 5, 0), "an instant or never ends"),
            (section("load", 9000, 10), "no section lies between two samples"),
        ):
            with self.subTest(message):
                self.fails("railsum -s load", trace(PHONE[0], parts), message)


def battery(current=(), charge=(), voltage=()):
    """Samples that are 36 s apart, in which 100 mA is 1 mAh."""
    named = ("current_ua", current), ("charge_uah", charge), ("voltage_uv", voltage)
    return trace(*(series("battery", f"batt.{n}", v, step=36 * SECOND) for n, v in named))


class Battery(CommandTest):
    DRAINING = [3000000, 2995000, 2990000]
    VOLTS = [4000000] * 3
    FIGURES = "avg_ma avg_mw energy_mj charge_mah"

    def test_every_makers_convention_gives_the_same_figures(self):
        for current, charge, voltage, message in (
            ([-400000, -500000, -600000], self.DRAINING, self.VOLTS, "^$"),
            ([400000, 500000, 600000], self.DRAINING, self.VOLTS, "opposite sign"),
            ([-400, -500, -600], self.DRAINING, self.VOLTS, "in mA where µA are due"),
            ([400, 500, 600], self.DRAINING, [4000] * 3, "(?s)opposite sign.*in mA"),
            ([-500000] * 3, [3000, 2995, 2990], self.VOLTS, "in mAh where µAh are due"),
            ([-500000, -(2**63), -500000], self.DRAINING, self.VOLTS, "^$"),
            ([-500000] * 3, [], self.VOLTS, "unchecked"),
        ):
            with self.subTest(current=current, charge=charge):
                result = self.succeeds("railsum -g battery", battery(current, charge, voltage))
                self.assertEqual(
                    cells(result.rows, self.FIGURES), ["500.000 2000.000 144000.000 10.000"]
                )
                self.assertRegex(result.stderr, message)
                self.assertNotIn("charging", result.stderr)

    def test_power_is_empty_without_voltage(self):
        for current in ([-500000] * 3, []):
            result = self.succeeds("railsum -g battery", battery(current, self.DRAINING))
            self.assertEqual(cells(result.rows, self.FIGURES), ["500.000   10.000"])
            self.assertIn("BATTERY_COUNTER_VOLTAGE", result.stderr)

    def test_a_current_that_is_stuck_at_zero_counts_as_not_recorded(self):
        result = self.succeeds("railsum -g battery", battery([0] * 3, self.DRAINING, self.VOLTS))
        self.assertEqual(cells(result.rows, f"{self.FIGURES} peak_mw"), ["500.000   10.000 "])
        self.assertIn("reads 0 throughout", result.stderr)
        self.fails("railsum -g battery", battery([0] * 3, [], self.VOLTS), "reads 0 throughout")

    def test_one_step_of_the_charge_proves_only_a_unit_that_would_make_one(self):
        # The step of 1 mAh in 72 s is 50 mA.
        for current, avg_ma in (-400, "0.400"), (-60, "60.000"):
            text = battery([current] * 3, [3000000, 3000000, 2999000], self.VOLTS)
            self.assertEqual(cells(self.rows("railsum -g battery", text), "avg_ma"), [avg_ma])

    def test_a_rising_charge_is_charging_whatever_the_sign(self):
        for current in (500000, -500000):
            text = battery([current] * 3, self.DRAINING[::-1], self.VOLTS)
            result = self.succeeds("railsum -g battery", text)
            self.assertEqual(cells(result.rows, "avg_ma charge_mah"), ["-500.000 -10.000"])
            self.assertIn("was charging", result.stderr)

    def test_intervals(self):
        text = battery([-400000, -500000, -600000], self.DRAINING, self.VOLTS)
        rows = self.rows("railsum -g battery --every 36s", text)
        self.assertEqual(cells(rows, "avg_ma avg_mw"), ["450.000 1800.000", "550.000 2200.000"])


class BadInput(CommandTest):
    def test_missing_data_names_its_source(self):
        only_battery = battery([-5, -5])
        self.fails("railsum", only_battery, "android.power.*Pixel 6.*try -g battery")
        result = self.fails("railsum", trace(section("a", 0, 1)), "collect_power_rails")
        self.assertNotIn("battery", result.stderr)
        self.fails("railsum -g battery", trace(*PHONE), "battery_counters")
        self.fails("railsum -g package", trace(*PHONE), "collect_energy_estimation_breakdown")
        self.fails("railsum -g package", trace(series("energy", "A", [1, 2])), "-g consumer")

    def test_each_fault_is_named_and_gives_no_table(self):
        good = trace(*PHONE)
        for text, message in (
            ("", "empty"),
            (random.Random(1).randbytes(5000), "not a table"),
            ('<?xml version="1.0"?>\n<trace-query-result><node>', "cut short"),
            (table(COLUMNS, range(9)), "no column 'value'"),
            (good[:-20], "cut short"),
            (good + good, "earlier than the one before"),
            (good.replace("5100000", "lots"), ":5: .*'lots'"),
            (good.replace("5100000", ""), ":5: .*value"),
            (trace(rail("", [1, 2])), "name is empty"),
            (trace(rail("A", [1, 2], step=2**62)), "more than 70 years"),
        ):
            with self.subTest(message):
                self.assertEqual(self.fails("railsum", text, message).stdout, "")

    def test_an_earlier_failure_is_passed_on(self):
        result = self.fails("railsum", trace(*PHONE) + "#error: disk full\n", "failed: disk full")
        self.assertRegex(result.stdout, r"\A#error: railsum: .*disk full\n\Z")

    def test_a_failure_after_some_intervals_marks_the_table(self):
        text = trace(rail("A", range(9))) + "rail\t1\n"
        result = self.fails("railsum --every 1s", text, "cut short")
        self.assertRegex(result.stdout, r"(?s)^name\t.*\n#error: [^\n]*\n$")

    def test_limits(self):
        text = trace(rail("A", [1, 2], step=2**60))
        self.fails("railsum --every 1s", text, "more than 100000 intervals")
        text = trace(PHONE[0], *(section(f"s{i}", 1, 1000) for i in range(1001)))
        self.fails("railsum -s 's*'", text, "more than 1000 sections")

    def test_bad_usage(self):
        for options, message in (("-g rails", "subsystem"), ("--every 5", "--every")):
            self.fails(f"railsum {options}", "", message, status=2)


class RealTables(CommandTest):
    def test_energy_is_last_less_first_and_intervals_add_up(self):
        for name in ("api32_startup_warm", "pixel7_3min_rails", "pixel8_speedtest_rails_battery"):
            path = self.corpus(f"perfetto/expected/{name}.rail.tsv.gz")
            samples = {}
            for row in parse_table(gzip.decompress(path.read_bytes()).decode()):
                samples.setdefault(row["name"], []).append(int(row["value"]))
            expected = {name: values[-1] - values[0] for name, values in samples.items()}
            for options in ([], ["--every", "700ms"]):
                with self.subTest(name, options=options):
                    sums = dict.fromkeys(expected, 0)
                    for row in self.rows(["railsum", *options, path]):
                        sums[row["name"]] += micros(row["energy_mj"])
                    self.assertEqual(sums, expected)

    def test_a_charging_pixel(self):
        path = self.corpus("perfetto/expected/pixel8_speedtest_rails_battery.battery.tsv.gz")
        result = self.succeeds(["railsum", "-g", "battery", path])
        self.assertEqual(cells(result.rows, "charge_mah avg_mw"), ["-32.000 "])
        self.assertIn("was charging", result.stderr)
