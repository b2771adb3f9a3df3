"""memsum, on rows whose answers follow from arithmetic and on trace_processor's answers."""

import gzip

from packets import TraceTest, bundle, event, processes
from support import DEMO, CommandTest, parse_table, table

MS, MIB = 10**6, 2**20
HEADER = "kind ts dur pid tid process name depth value state text"
NAMES = {10: "app", 20: "other", 30: "a[p]p"}


def size(ms, name, value, pid=10):
    row = {"kind": "counter", "ts": ms * MS, "name": name, "value": value}
    return row | {"pid": pid, "process": NAMES.get(pid)}


def heap(ms, mib, pid=10):
    return size(ms, "Heap size (KB)", mib * 1024, pid)


def span(kind, ms, dur_ms, pid=10, **cells):
    row = {"kind": kind, "ts": ms * MS, "dur": dur_ms and dur_ms * MS}
    return row | {"pid": pid, "tid": pid + 1, "process": NAMES[pid], **cells}


def work(ms, dur_ms, name, depth=0, pid=10):
    return span("slice", ms, dur_ms, pid, name=name, depth=depth)


def runs(ms, dur_ms):
    return span("state", ms, dur_ms, state="Running")


def trace(*rows, end_ms=100):
    head = [{"kind": "meta", "name": "trace_start", "text": 0}]
    head += [{"kind": "meta", "name": "trace_end", "text": end_ms * MS}]
    head += [{"kind": "process", "pid": pid, "process": name} for pid, name in NAMES.items()]
    return table(HEADER, *head, *sorted(rows, key=lambda row: row["ts"]))


class MemsumTest(CommandTest):
    def check(self, options, rows, *expected):
        lines = self.succeeds(f"memsum {options}", trace(*rows)).stdout.splitlines()
        self.assertEqual([line.replace("\t", "|") for line in lines[1:]], list(expected))

    def test_each_measure_of_each_process_with_the_largest_first(self):
        rows = [size(ms, "mem.rss.anon", mib * MIB) for ms, mib in [(1, 5), (2, 9), (3, 4)]]
        rows += [heap(4, 2), heap(5, 3), size(6, "GPU Memory", MIB // 2), size(7, "mem.virt", 1)]
        rows += [size(8, name, 10 * MIB, 20) for name in ("mem.swap", "mem.rss.file", "mem.rss")]
        self.check(
            "",
            [*rows, size(9, "GPU Memory", 99 * MIB, None)],
            *(f"other|20|{name}|10.000|10.000|10.000|0.000" for name in ("rss", "file", "swap")),
            "app|10|anon|5.000|4.000|9.000|-1.000",
            "app|10|java_heap|2.000|3.000|3.000|1.000",
            "app|10|gpu|0.500|0.500|0.500|0.000",
        )

    def test_intervals_carry_the_last_value_to_the_end_of_the_trace(self):
        self.check(
            "--every 25ms",
            [heap(30, 5), heap(40, 8), heap(45, 6), heap(80, 7)],
            f"app|10|java_heap|5.000|6.000|8.000|1.000|{25 * MS}",
            f"app|10|java_heap|6.000|6.000|6.000|0.000|{50 * MS}",
            f"app|10|java_heap|6.000|7.000|7.000|1.000|{75 * MS}",
        )

    def test_a_process_is_chosen_by_name_before_glob(self):
        rows = [heap(1, 1), heap(2, 2, 20), heap(3, 3, 30)]
        self.check("-p 'a[p]p'", rows, "a[p]p|30|java_heap|3.000|3.000|3.000|0.000")
        self.check("-p 20", rows, "other|20|java_heap|2.000|2.000|2.000|0.000")
        self.fails("memsum -p othre", trace(*rows), "no process matches 'othre'.*other")
        self.fails("memsum -g gc -p othre", trace(*rows), "no process matches 'othre'.*other")

    def test_what_was_not_recorded_is_named(self):
        rows = trace(size(1, "cpufreq", 300), work(2, 1, "draw"))
        self.assertEqual(self.fails("memsum", rows, "kmem/rss_stat").stdout, "")
        self.fails("memsum -g gc", rows, "category dalvik")
        self.fails("memsum", trace(heap(1, 1), size(2, "mem.rss", None)), "stdin:8: .*empty")
        result = self.succeeds("memsum", trace(heap(1, 1), size(2, "mem.swap", 1, None)))
        self.assertIn("1 values are left out", result.stderr)

    def test_collections_by_type(self):
        kinds = ["NativeAlloc", "Alloc young", "Background young", "CollectorTransition"]
        kinds += ["Explicit", "Background", "Background"]
        self.check(
            "-g gc",
            [work(10 * i, 9 - i, f"{kind} concurrent copying GC") for i, kind in enumerate(kinds)],
            "app|10|native_alloc|1|9.000||",
            "app|10|alloc|1|8.000||",
            "app|10|young|1|7.000||",
            "app|10|full|2|7.000||",
            "app|10|collector_transition|1|6.000||",
            "app|10|explicit|1|5.000||",
        )

    def test_a_collection_with_its_compaction_its_cpu_time_and_its_heap(self):
        rows = [work(10, 10, "Background concurrent mark compact GC"), runs(5, 8), runs(18, 9)]
        rows += [work(11, 1, "Marking", 1), work(22, 8, "CompactionPhase")]
        rows += [work(40, 5, "CompactionPhase")]
        rows += [heap(1, 50), heap(8, 20), heap(15, 21), heap(21, 19), heap(31, 6), heap(32, 1)]
        self.check("-g gc", [*rows, heap(16, 99, 20)], "app|10|full|1|18.000|10.000|15.000")

    def test_collections_at_the_ends_of_the_trace_have_no_known_yield(self):
        name = "Background concurrent copying GC"
        self.check(
            "-g gc --every 50ms",
            [work(1, 2, name), heap(4, 9), work(90, None, name), heap(95, 12)],
            "app|10|full|1|2.000|||0",
            f"app|10|full|1|10.000|||{50 * MS}",
        )

    def test_a_nested_collection_is_a_warning(self):
        rows = trace(heap(0, 1), work(1, 9, "draw"), work(2, 3, "Alloc concurrent copying GC", 1))
        result = self.succeeds("memsum -g gc", rows)
        self.assertEqual(result.rows, [])
        self.assertIn("1 collections ran inside another slice", result.stderr)

    def test_a_trace_and_its_table_give_the_same_bytes(self):
        for options in ("", "--every 300ms", "-g gc", "-p 'com.*'"):
            direct = self.succeeds(f"memsum {options}", DEMO / "trace.pftrace")
            piped = self.succeeds(f"pftrace2tsv | memsum {options}", DEMO / "trace.pftrace")
            self.assertTrue(direct.rows)
            self.assertEqual(direct.stdout, piped.stdout)

    def test_the_answers_of_trace_processor(self):
        wear = "wear_api30_startup_doframe"
        cases = [(wear, "memory", ""), ("api32_startup_warm", "memory", ""), (wear, "gc", "-g gc")]
        for name, answer, options in cases:
            text = gzip.decompress(self.corpus(f"answers/{name}.{answer}.tsv.gz").read_bytes())
            rows = self.rows(f"memsum {options}", self.corpus(f"perfetto/{name}.pftrace"))
            for wanted in parse_table(text.decode()):
                pid, group, *figures = wanted
                [got] = [r for r in rows if (r[pid], r[group]) == (wanted[pid], wanted[group])]
                for figure in figures:
                    self.assertAlmostEqual(float(got[figure]), float(wanted[figure]), delta=0.00051)


class MemoryEventsTest(TraceTest):
    def test_an_address_space_outlives_its_thread_s_hold_on_it(self):
        plain = [(10, 1, 5, 1), (10, 1, 4, 0), (20, 1, 3, 0)]
        events = [
            event(i + 5, tid, 313, {1: member, 2: value, 3: own, 4: 77})
            for i, (tid, member, value, own) in enumerate(plain)
        ]
        events += [event(8, 20, 313, {1: 1, 2: 9, 3: 0, 4: 78})]
        events += [event(9, 20, 359, {1: 0, 2: 2, 3: 77, 4: 6})]
        self.check(
            "counter",
            "pid name value",
            [processes(1, {10: "app", 20: "other"}), bundle(0, *events)],
            *(f"10|mem.rss.anon|{value}" for value in (5, 4, 3)),
            "10|mem.swap|6",
        )

    def test_gpu_memory_of_a_process_and_of_the_device(self):
        events = [event(5 + i, 20, 340, {2: pid, 3: 8 + i}) for i, pid in enumerate([10, 0, 99])]
        packets = [processes(1, {10: "app"}), {8: 2, 71: {2: 10, 3: 7}}, bundle(0, *events)]
        expected = ["10|GPU Memory|7|B", "10|GPU Memory|8|B", "|GPU Memory|9|B"]
        self.check("counter", "pid name value unit", packets, *expected)

    def test_the_text_of_each_kernel(self):
        events = ["rss_stat: member=1 size=1B", "rss_stat: mm_id=7 curr=1 member=0 size=2B"]
        events += ["rss_stat: mm_id=7 curr=0 type=MM_SWAPENTS size=3B"]
        events += ["gpu_mem_total: gpu_id=0 pid=10 size=4"]
        lines = [f" app-10 (   10) [000] .... 1.00000{i}: {e}\n" for i, e in enumerate(events)]
        expected = ["10|mem.rss.anon|1", "10|mem.rss.file|2", "10|mem.swap|3", "10|GPU Memory|4"]
        self.check("counter", "pid name value", "# tracer: nop\n" + "".join(lines), *expected)
