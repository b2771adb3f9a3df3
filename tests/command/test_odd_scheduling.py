"""Scheduling with what a real kernel logs: lost switches, deaths, tids that come again, and blocked
reasons that come late. The quick paths must give what the general ones give.
"""

import random

from packets import (
    BLOCKED,
    CLEARED,
    PREEMPTED,
    SLEEPING,
    bundle,
    event,
    kernel,
    mark,
    processes,
    switch,
    trace,
    waking,
)
from support import CommandTest

APP, DEAD, CPUS, BUNDLE_EVENTS = 100, 0x10, 3, 40
TIDS = range(APP, APP + 8)
SYMBOLS = {13: CLEARED, 12: {26: [{1: 1, 2: "filemap_fault"}, {1: 2, 2: "mutex_lock"}]}}
SUMMARIES = (
    "sliceblame -s work",
    "sliceblame -s work -e",
    "sliceblame -s work -v stacks",
    "slicesum",
    "waitsum -e",
    "cpusum -g thread",
    "hangblame -p com.shop --over 2ms",
)


def scheduling(seed, oddness):
    """Each thread gets several pages of states. `oddness` is the chance that a switch is odd."""
    rng = random.Random(seed)
    running, events, in_slice = [0] * CPUS, [[] for _ in range(CPUS)], set()
    for ts in range(1_000_000, 400_000_000, 20_000):
        cpu, other, dice = rng.randrange(CPUS), rng.choice(TIDS), rng.random()
        tid, log = running[cpu], events[cpu]
        if dice < 0.25:
            log.append(waking(ts, tid, other))
        elif dice < 0.35:
            log.append(event(ts, tid, 18, {1: other, 2: rng.choice((1, 2)), 3: rng.randrange(2)}))
        elif dice < 0.45 and tid:
            log.append(mark(ts, tid, f"E|{APP}" if tid in in_slice else f"B|{APP}|work"))
            in_slice ^= {tid}
        elif dice < 0.5 and tid:
            log.append(mark(ts, tid, f"C|{APP}|queued|{rng.randrange(-(10**12), 10**12)}"))
        else:
            odd = rng.choice(("lost", "dies", "twice")) if rng.random() < oddness else None
            running[cpu] = other if other not in running or odd == "twice" else 0
            dies = odd == "dies" and tid > APP
            state = DEAD if dies else rng.choice((0, PREEMPTED, SLEEPING, BLOCKED))
            log += [switch(ts, tid, state, running[cpu])] * (odd != "lost")
            if dies:
                log.append(event(ts + 1, APP, 240, {2: tid}))
                log.append(event(ts + 2, APP, 235, {1: tid, 2: "again", 3: 0x10000}))
    packets = [
        bundle(cpu, *log[at : at + BUNDLE_EVENTS]) | (SYMBOLS if at == cpu == 0 else {})
        for cpu, log in enumerate(events)
        for at in range(0, len(log), BUNDLE_EVENTS)
    ]
    threads = [(tid, f"t{tid}", APP) for tid in TIDS]
    return trace(kernel(), processes(1, {APP: "com.shop"}, threads), *packets)


class OddSchedulingTest(CommandTest):
    def test_a_summary_of_the_trace_is_that_of_its_table(self):
        for seed, oddness in enumerate((0, 0.001, 0.003, 0.1)):
            path = self.write("t.pftrace", scheduling(seed, oddness))
            table = self.write("t.tsv", self.succeeds(["pftrace2tsv", path]).bytes)
            self.assertIn(b"\tfilemap_fault\t", table.read_bytes())
            for command in SUMMARIES:
                with self.subTest(command, oddness=oddness):
                    direct = self.succeeds([*command.split(), path])
                    self.assertTrue(direct.rows)
                    self.assertTrue(direct.bytes == self.succeeds([*command.split(), table]).bytes)

    def test_a_reason_reaches_a_state_whose_page_has_gone_to_the_file(self):
        events = [switch(1, 0, 0, APP), mark(2, APP, f"B|{APP}|work")]
        for ts in range(10**6, 3001 * 10**6, 10**6):
            events += switch(ts, APP, BLOCKED, 0), waking(ts + 500_000, 0, APP)
            events += (
                event(ts + 500_001, 0, 18, {1: APP, 2: 1, 3: 1}),
                switch(ts + 600_000, 0, 0, APP),
            )
        events.append(mark(3001 * 10**6, APP, f"E|{APP}"))
        rows = self.rows(
            "sliceblame -s work -g cause", trace(kernel(), bundle(0, *events) | SYMBOLS)
        )
        self.assertEqual({row["cause"]: row["time_ms"] for row in rows}["disk-io"], "1500.000")

    def test_columns_in_another_order_are_written_and_read_the_same(self):
        path = self.write("t.pftrace", scheduling(0, 0.01))
        usual = self.succeeds(["pftrace2tsv", path])
        names = list(usual.rows[0])
        turned = self.succeeds(["pftrace2tsv", "-c", ",".join(names[:1] + names[:0:-1]), path])
        self.assertTrue(turned.rows == usual.rows)
        for command in SUMMARIES:
            with self.subTest(command):
                first, second = (self.succeeds(command, each.bytes) for each in (usual, turned))
                self.assertTrue(first.bytes == second.bytes)
