"""On random threads that wait for each other in any way, a breakdown adds up to its window."""

from collections import Counter
from random import Random

from jank_tables import COLLECTOR, HOG, RENDER, SERVER, START, UI, WORKER, ns
from thread_tables import BlameTest, call, ending, lock, monitor, played

TIDS = (UI, RENDER, WORKER, COLLECTOR, SERVER, HOG, 900)
NAMES = ("a", "b 7", "GC: Wait For Alloc", "postAndWait", "dequeueBuffer", "binder reply")
SEEDS = range(25)


def random_steps(rng, depth=0):
    """Whole microseconds, so that no printed figure is rounded."""
    for _ in range(rng.randint(1, 4)):
        other = rng.choice((*TIDS, 999))
        if depth < 4 and rng.random() < 0.45:
            inner = list(random_steps(rng, depth + 1))
            kinds = lock(other, *inner), monitor(other, "loader", *inner), call(other, *inner)
            yield rng.choice((*kinds, *((name, *inner) for name in NAMES)))
        else:
            state = rng.choice(("Running", "Running", "R", "R+", "S", "S", "S", "D", ""))
            step = {"ms": rng.randint(1, 2000) / 1000, "state": state, "io_wait": rng.randint(0, 1)}
            yield step | {"cpu": rng.randint(0, 1), "woken_by": other if state == "S" else None}


def random_trace(rng, steps):
    """Some states are lost, and some rows never end, but for the windows'."""
    others = {tid: [s for _ in range(6) for s in random_steps(rng)] for tid in TIDS}
    trace = played(others | steps)
    trace.rows = [row for row in trace.rows if row["kind"] != "state" or rng.random() < 0.95]
    for row in trace.rows:
        if row.get("name") != "window" and rng.random() < 0.02:
            row["dur"] = None
    return ending(trace, START + 1000)


def microseconds(rows, column="time_ms"):
    return sum(round(float(row[column]) * 1000) for row in rows)


class SumTest(BlameTest):
    def test_slices(self):
        causes = Counter()
        for seed in SEEDS:
            with self.subTest(seed=seed):
                rng = Random(seed)
                trace = random_trace(rng, {UI: [("window", *random_steps(rng)) for _ in range(5)]})
                windows = [
                    (r["ts"], r["ts"] + r["dur"]) for r in trace.rows if r.get("name") == "window"
                ]
                total_us = sum(end - ts for ts, end in windows) // 1000
                rows = self.rows("sliceblame -s window", trace.text())
                self.assertEqual(microseconds(rows), total_us)
                self.assertTrue(all(float(row["time_ms"]) > 0 for row in rows))
                stacks = self.stacks("sliceblame -s window", trace)
                self.assertEqual(round(sum(stacks.values()) * 1000), total_us)
                (summed,) = self.rows("slicesum -s window", trace.text())
                self.assertEqual(microseconds([summed], "total_ms"), total_us)
                causes.update(row["cause"] for row in rows)
                causes.update("circle" for stack in stacks if "circle" in stack)
        wanted = "compute cpu-contention lock binder gc sleep disk-io kernel-wait unknown circle"
        self.assertEqual(set(causes), set(wanted.split()))

    def test_ranges(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                rng = Random(seed)
                trace = random_trace(rng, {})
                ts, end = (ns(START) + us * 1000 for us in sorted(rng.sample(range(60_000), 2)))
                group = rng.choice(("", "-g cause", "-g slice", "-g culprit"))
                rows = self.rows(
                    f"sliceblame -t {UI} --from @{ts} --to @{end} {group}", trace.text()
                )
                self.assertEqual(microseconds(rows), (end - ts) // 1000)

    def test_the_waits_in_a_wait_add_up_to_it(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                rng = Random(seed)
                trace = played({UI: [call(SERVER, *random_steps(rng), *random_steps(rng))]})
                rows = self.rows("waitsum", trace.text())
                self.assertEqual(microseconds(rows, "total_ms"), trace.rows[0]["dur"] // 1000)

    def test_launches(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                rng = Random(seed)
                names = "ActivityThreadMain", "bindApplication", "activityStart"
                steps = [*random_steps(rng), *((name, *random_steps(rng)) for name in names)]
                trace = played({tid: list(random_steps(rng)) for tid in TIDS[2:]})
                ts = trace.play(UI, START, steps)
                handed = trace.play(UI, ts, [("Choreographer#doFrame", 1, *random_steps(rng))])
                end = trace.play(RENDER, handed - 0.5, [("DrawFrame", *random_steps(rng))])
                trace.add("slice", START, end - START, name="launching: com.shop", pid=200)
                rows = self.rows("startblame", trace.text())
                self.assertEqual(microseconds(rows), round((end - START) * 1000))
