"""railblame, on tables whose answers follow from arithmetic."""

import random

from figures import cells, micros
from support import CommandTest, table

MS = 10**6
HEADER = "kind ts dur cpu pid tid process thread name label uid package value cluster max_khz track"
NAMES = {0: None, 10: "feed", 20: "maps", 30: "feed:sync", 40: "logd"}


def cpus(*clusters):
    return [{"kind": "cpu", "cpu": cpu, "cluster": c} for cpu, c in enumerate(clusters)]


def rail(label, millijoules, name=None):
    """A sample every 100 ms."""
    same = {"kind": "rail", "name": name or label.upper(), "label": label}
    return [{**same, "ts": i * 100 * MS, "value": mj * 1000} for i, mj in enumerate(millijoules)]


def run(cpu, tid, start_ms, dur_ms):
    pid = tid // 10 * 10
    names = {"pid": pid, "tid": tid, "process": NAMES[pid], "thread": f"t{tid}"}
    return [{"kind": "sched", "ts": start_ms * MS, "dur": dur_ms * MS, "cpu": cpu, **names}]


def frequency(cpu, at_ms, khz):
    return [{"kind": "counter", "ts": at_ms * MS, "cpu": cpu, "name": "cpufreq", "value": khz}]


def section(name, start_ms, dur_ms, track=None):
    times = {"ts": start_ms * MS, "dur": dur_ms * MS}
    return [{"kind": "slice", "name": name, "track": track, **times}]


def trace(*parts):
    rows = (row for part in parts for row in part)
    return table(HEADER, *sorted(rows, key=lambda row: row.get("ts", -1)))


LITTLE = cpus(0, 0), frequency(0, 0, 10**6), frequency(1, 0, 10**6), rail("cpu.little", [0, 100])


class Model(CommandTest):
    def energies(self, *parts, options=""):
        return cells(self.rows(f"railblame {options}", trace(*parts)), "process energy_mj")

    def test_no_thread_runs_while_the_phone_is_suspended(self):
        asleep = section("machine_suspend(3)", 10, 70, "Suspend/Resume Latency")
        rows = self.rows("railblame", trace(*LITTLE, run(0, 10, 0, 90), run(1, 20, 80, 20), asleep))
        self.assertEqual(
            cells(rows[:2], "process cpu_ms energy_mj"),
            ["feed 20.000 50.000", "maps 20.000 50.000"],
        )

    def test_a_slice_gets_the_energy_of_what_ran_within_it(self):
        # 1 mJ for each ms of running, and then 30 mJ in which nothing runs.
        phone = (
            *LITTLE[:3],
            rail("cpu.little", [0, 100, 130]),
            run(0, 10, 0, 60),
            run(1, 20, 50, 40),
        )
        slices = section("play 1", 40, 30), section("play 2", 45, 10), section("play 3", 150, 50)
        text = trace(*phone, *slices, section("other", 0, 200))
        result = self.succeeds("railblame -s 'play*'", text)
        self.assertEqual(
            cells(result.rows, "process cpu_ms energy_mj avg_mw slice sections"),
            [
                "feed 20.000 20.000 250.000 play* 3",
                "maps 20.000 20.000 250.000 play* 3",
                "(unattributed)  15.000 187.500 play* 3",
            ],
        )
        self.assertIn("shorter than the sampling period of 100 ms", result.stderr)
        rows = self.rows("railblame -s 'play*' --every 50ms", text)
        self.assertEqual(
            cells([row for row in rows if micros(row["energy_mj"])], "ts process energy_mj"),
            [
                "0 feed 10.000",
                f"{50 * MS} maps 20.000",
                f"{50 * MS} feed 10.000",
                f"{150 * MS} (unattributed) 15.000",
            ],
        )
        whole = cells(self.rows("railblame", text), "process energy_mj")
        self.assertEqual(self.energies(*phone, section("all", 0, 900), options="-s all"), whole)

    def test_a_slice_that_is_missing_or_unmeasured(self):
        text = trace(*LITTLE, run(0, 10, 0, 60), section("play", 300, 10))
        self.fails("railblame -s plya", text, "plya.*play")
        self.fails("railblame -s play", text, "no section lies between two samples")

    def test_energy_is_split_by_time(self):
        result = self.succeeds("railblame", trace(*LITTLE, run(0, 10, 0, 60), run(1, 20, 10, 20)))
        self.assertEqual(
            result.stdout,
            table(
                "process pid cpu_ms energy_mj avg_mw share_pct",
                ("feed", 10, "60.000", "75.000", "750.000", "75.000"),
                ("maps", 20, "20.000", "25.000", "250.000", "25.000"),
                ("(unattributed)", None, None, "0.000", "0.000", "0.000"),
            ),
        )
        self.assertEqual(result.stderr, "")

    def test_twice_the_frequency_weighs_four_times_as_much(self):
        parts = run(0, 10, 0, 20), run(0, 20, 20, 60), frequency(0, 60, 2 * 10**6)
        self.assertEqual(self.energies(*LITTLE, *parts)[:2], ["maps 85.714", "feed 14.286"])

    def test_each_interval_has_its_own_price_and_an_idle_one_is_unattributed(self):
        parts = cpus(0), rail("cpu.little", [0, 10, 110, 117]), run(0, 0, 200, 100)
        self.assertEqual(
            self.energies(*parts, run(0, 10, 0, 125), run(0, 20, 125, 75)),
            ["maps 75.000", "feed 35.000", "(unattributed) 7.000"],
        )

    def test_time_without_sched_is_unattributed(self):
        self.assertEqual(
            self.energies(*LITTLE, run(0, 0, 60, 20), run(0, 10, 80, 20)),
            ["(unattributed) 60.000", "feed 40.000"],
        )

    def test_each_cluster_pays_its_own_rails(self):
        rails = [rail(f"cpu.{size}", [0, mj]) for size, mj in (("little", 1), ("little.mem", 2))]
        rails += [rail("cpu.mid", [0, 20]), rail("cpu.big", [0, 300]), rail("gpu", [0, 999])]
        runs = run(0, 10, 0, 50), run(1, 20, 0, 50), run(2, 40, 0, 50)
        self.assertEqual(
            self.energies(cpus(0, 1, 2), *rails, *runs)[:3],
            ["logd 300.000", "maps 20.000", "feed 3.000"],
        )

    def test_threads_and_packages(self):
        processes = [
            {"kind": "process", "pid": pid, "process": NAMES[pid], "uid": uid, "package": package}
            for pid, uid, package in ((10, 7, "com.feed"), (30, 7, "com.feed"), (40, 1036, None))
        ]
        runs = run(0, 10, 0, 40), run(0, 11, 40, 30), run(1, 30, 0, 20), run(1, 40, 20, 10)
        text = trace(*LITTLE, processes, *runs)
        self.assertEqual(
            cells(self.rows("railblame -g thread", text), "process thread tid energy_mj")[:2],
            ["feed t10 10 40.000", "feed t11 11 30.000"],
        )
        self.assertEqual(
            cells(self.rows("railblame -g package", text), "process package uid energy_mj")[:2],
            ["com.feed com.feed 7 90.000", "uid 1036 uid 1036 1036 10.000"],
        )

    def test_intervals(self):
        text = trace(*LITTLE, run(0, 10, 0, 75), run(0, 20, 75, 25))
        rows = self.rows("railblame --every 50ms", text)
        self.assertEqual(
            [cell for cell in cells(rows, "ts process energy_mj") if "(" not in cell],
            ["0 feed 50.000", "50000000 feed 25.000", "50000000 maps 25.000"],
        )

    def test_rows_add_up_to_the_rails_exactly(self):
        for seed in range(20):
            rng = random.Random(seed)
            parts = [cpus(0, 0, 1)]
            for label in ("cpu.little", "cpu.big"):
                values = [9000 + 70 * i + rng.randrange(70) for i in range(20)]
                values[rng.randrange(20)] = rng.randrange(20000)
                parts.append(rail(label, values))
            for cpu in range(3):
                starts = sorted(rng.sample(range(2100), 80))
                for start, end in zip(starts, starts[1:]):
                    parts.append(run(cpu, rng.choice([0, 10, 11, 20, 40]), start, end - start))
                    parts.append(frequency(cpu, rng.randrange(2000), rng.randrange(3 * 10**6)))
            text = trace(*parts)
            total = micros(self.rows("railsum -g total", text)[0]["energy_mj"])
            for options in ("", "-g thread", "--every 170ms"):
                rows = self.rows(f"railblame {options}", text)
                self.assertEqual(sum(micros(row["energy_mj"]) for row in rows), total, seed)


class Matching(CommandTest):
    RUNS = run(0, 10, 0, 50), run(1, 20, 0, 50)

    def test_rails_without_labels_need_the_option(self):
        text = trace(*self.RUNS, rail("", [0, 10], "VDD_A"), rail("", [0, 30], "VDD_B"))
        self.fails("railblame", text, "cannot match any rail to a CPU cluster.*--rail")
        rows = self.rows("railblame --rail VDD_A=0 -r '*B=1-3,6'", text)
        self.assertEqual(cells(rows, "process energy_mj")[:2], ["maps 30.000", "feed 10.000"])
        self.assertIn("CPU 1 is left out", self.succeeds("railblame -r VDD_A=0", text).stderr)
        self.fails("railblame -r VDD_C=0", text, "no rail matches 'VDD_C'; the nearest are: VDD_")

    def test_clusters_that_do_not_fit_the_labels_are_not_guessed(self):
        rails = [rail(f"cpu.{size}", [0, 10]) for size in ("little", "mid", "big")]
        for clusters in ((), (0, 1), (0, 1, 2, 3)):
            text = trace(cpus(*clusters), *self.RUNS, *rails)
            self.fails("railblame", text, f"cluster, of which the input shows {len(clusters)}")

    def test_bad_usage(self):
        for choice in ("A", "=1", "A=", "A=3-1", "A=1024", "A=0-99999999999999999999"):
            self.fails(["railblame", "-r", choice], "", "is not a rail and its CPUs", status=2)


class MissingData(CommandTest):
    def test_errors(self):
        for text, message in (
            ("", "empty"),
            (table("name avg_mw", ("A", 1)), "no column 'kind'"),
            (trace(run(0, 10, 0, 50)), "no power rails.*android.power.*Pixel 6"),
            (trace(*LITTLE), "sched/sched_switch"),
            (trace(*LITTLE, run(2**40, 10, 0, 50)), "a cpu is a number from 0 to 1023"),
            (trace(cpus(0), *(rail("cpu.little", [0], f"R{i}") for i in range(65))), "than 64"),
        ):
            with self.subTest(message):
                self.assertEqual(self.fails("railblame", text, message).stdout, "")

    def test_warnings(self):
        text = trace(cpus(0), rail("cpu.little", [0, 10]), run(0, 10, 500, 50))
        stderr = self.succeeds("railblame -g package", text).stderr
        self.assertRegex(stderr, "(?s)by time alone.*android.packages_list.*no thread ran")
