"""The power and start-up filters behind pftrace2tsv, on real and simulated phones' traces."""

from collections import Counter

from figures import cells, micros
from support import FIXTURES, CommandTest, parse_table

RAIL_TRACES = "api32_startup_warm", "pixel7_3min_rails", "pixel8_speedtest_rails_battery"


class RealPhones(CommandTest):
    def summary(self, name, command):
        return self.succeeds(f"pftrace2tsv | {command}", self.corpus(f"perfetto/{name}.pftrace"))

    def test_the_power_of_a_pixel_7(self):
        rows = self.summary("pixel7_3min_rails", "railsum").rows
        expected = {"MODEM": "501.090", "DISPLAY": "171.248", "WLAN_BT": "21.123", "RFFE": "6.327"}
        for ending, avg_mw in expected.items():
            self.assertEqual([r["avg_mw"] for r in rows if r["name"].endswith(ending)], [avg_mw])

    def test_rails_equal_those_of_trace_processor(self):
        for name in RAIL_TRACES:
            expected = self.rows(["railsum", self.corpus(f"perfetto/expected/{name}.rail.tsv.gz")])
            figures = "name seconds energy_mj"
            actual = self.summary(name, "railsum").rows
            self.assertEqual(cells(actual, figures), cells(expected, figures))

    def test_blame_adds_up_to_the_cpu_rails(self):
        rails = self.summary("api32_startup_warm", "railsum").rows
        expected = sum(micros(row["energy_mj"]) for row in rails if "CPUCL" in row["name"])
        for group in ("process", "thread", "package"):
            rows = self.summary("api32_startup_warm", f"railblame -g {group}").rows
            self.assertEqual(sum(micros(row["energy_mj"]) for row in rows), expected)

    def test_a_phone_without_rails(self):
        trace = self.corpus("perfetto/wear_api30_startup_doframe.pftrace")
        self.fails("pftrace2tsv | railsum", trace, "android.power.*Pixel 6 or later")

    def test_launches_equal_those_of_trace_processor(self):
        for name, expected in (
            ("api32_startup_warm", "warm 154.637 659.648"),
            ("wear_api30_startup_doframe", "cold 194.015 340.210"),
        ):
            result = self.summary(name, "startsum")
            self.assertEqual(cells(result.rows, "type ttid_ms ttfd_ms"), [expected])


class SyntheticPhones(CommandTest):
    def simulate(self, options):
        self.generate("make-jank-trace", "sim", "--seconds", "3", *options.split())
        self.succeeds("pftrace2tsv -k cpu,process,sched,counter,rail,energy <sim.pftrace >sim.tsv")

    def check_rails(self):
        truth = parse_table((self.folder / "sim.power.tsv").read_text())
        rows = self.rows("railsum sim.tsv")
        self.assertEqual(
            {row["name"]: (micros(row["energy_mj"]), row["seconds"]) for row in rows},
            {row["rail"]: (int(row["energy_uws"]), row["seconds"]) for row in truth},
        )

    def check_packages(self):
        energy = self.rows("pftrace2tsv -k energy <sim.pftrace")
        last = {(row["name"], row["uid"]): int(row["value"]) for row in energy if row["uid"]}
        by_uid, cpu_by_uid = Counter(), Counter()
        for (consumer, uid), uws in last.items():
            by_uid[uid] += uws
            cpu_by_uid[uid] += uws * consumer.startswith("CPU")
        rows = self.rows("railsum -g package sim.tsv")
        self.assertEqual({row["uid"]: micros(row["energy_mj"]) for row in rows}, by_uid)

        rows = self.rows("railblame -g package sim.tsv")
        self.assertEqual(self.rows("grep -v '^energy' sim.tsv | railblame -g package"), rows)
        shares = {uid: 100 * uws / sum(cpu_by_uid.values()) for uid, uws in cpu_by_uid.items()}
        large = {uid: share for uid, share in shares.items() if share >= 5}
        self.assertTrue(large)
        for uid, share in large.items():
            blamed = sum(float(row["share_pct"]) for row in rows if row["uid"] == uid)
            self.assertAlmostEqual(blamed, share, delta=3)

    def test_against_the_simulators_own_figures(self):
        for options in ("--seed 1", "--seed 2 --hz 120", "--seed 3 --noise 15"):
            with self.subTest(options):
                self.simulate(options)
                self.check_rails()
                self.check_packages()

    def test_the_generator_of_rails(self):
        trace = self.generate("make-rail-trace", 55, "--rails", 5)
        self.assertEqual(
            cells(self.rows("pftrace2tsv | railsum", trace), "samples avg_mw peak_mw"),
            [f"11 {20 * n}.000 {30 * n}.000" for n in range(5, 0, -1)],
        )

    def test_launches_in_a_text_trace(self):
        rows = self.rows("pftrace2tsv | startsum", FIXTURES / "examples" / "launches.systrace")
        self.assertEqual(
            cells(rows, "type ttid_ms ttfd_ms"), ["cold 395.000 720.000", "hot 55.000 "]
        )
