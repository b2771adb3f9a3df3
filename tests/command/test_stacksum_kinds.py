"""stacksum on allocations and slices, and its formats for other viewers."""

import gzip
import json
from collections import Counter

from heaps import heap_trace
from support import DEMO, CommandTest, parse_table, table

COLUMNS = "kind ts dur pid tid name depth track stack weight weight_unit text affects"


def slice_row(ts, dur, name, depth, tid=7, track=None):
    return dict(zip(COLUMNS.split(), ("slice", ts, dur, 7, tid, name, depth, track)))


def stack_row(kind, ts, stack, weight):
    return {"kind": kind, "ts": ts, "pid": 7, "stack": stack, "weight": weight}


SLICES = [
    slice_row(0, 100, "frame 1", 0),
    slice_row(10, 30, "a;b`c", 1),
    slice_row(15, 7, "io", 0, tid=8),
    slice_row(16, 9, "load", 0, track="load"),
    slice_row(20, 5, "a.B$1.run: ()V", 2),
    slice_row(100, 50, "frame 2", 0),
]


class KindTest(CommandTest):
    def folded(self, options, data):
        data = table(COLUMNS, *data) if isinstance(data, list) else data
        rows = self.rows(f"stacksum -v folded {options}", data)
        return {row["stack"]: int(row["weight"]) for row in rows}


class Slices(KindTest):
    def test_a_slice_has_its_time_less_its_childrens(self):
        inner = r"frame *;a\x3bb\x60c"
        expected = {"frame *": 120, inner: 25, f"{inner};a.B$1.run: ()V": 5, "io": 7, "load": 9}
        self.assertEqual(self.folded("", SLICES), expected)
        self.assertEqual(self.folded("", [row | {"depth": None} for row in SLICES]), expected)
        self.assertEqual(self.folded("--exact", SLICES)["frame 2"], 50)
        self.assertEqual(self.folded("--count", SLICES)["frame *"], 2)
        self.assertEqual(self.folded("-t 8", SLICES), {"io": 7})

    def test_a_range_cuts_slices(self):
        expected = {"frame *": 70, r"frame *;a\x3bb\x60c": 10}
        self.assertEqual(self.folded("--from @30 --to @110", SLICES), expected)

    def test_one_that_never_ended_is_only_a_caller(self):
        data = table(COLUMNS, slice_row(0, -1, "open", 0), slice_row(5, 2, "a", 1))
        self.assertEqual(self.folded("", data), {"open;a": 2})
        self.assertIn("1 of 2 slices never ended", self.succeeds("stacksum", data).stderr)

    def test_children_that_overlap_or_outlast_their_parent_take_its_time_once(self):
        data = [slice_row(0, 10, "a", 0), slice_row(2, 4, "b", 1), slice_row(3, 20, "c", 1)]
        self.assertEqual(self.folded("", data), {"a": 2, "a;b": 4, "a;c": 20})

    def test_faults(self):
        self.fails("stacksum", table(COLUMNS, *SLICES[::-1]), "stdin:3: .*earlier")
        self.fails("stacksum", table(COLUMNS, slice_row(0, -1, "a", 0)), "none of the slices ended")
        self.fails("stacksum", table(COLUMNS, slice_row(None, 1, "a", 0)), "ts is empty")
        self.fails("stacksum -k slice", DEMO / "time-profile.xml", "has samples, and no slices")

    def test_own_times_agree_with_trace_processor(self):
        for name in "art_regular.trace.gz", "chrome116.json":
            answer = self.corpus(f"answers/{name.split('.')[0]}.methods.tsv.gz")
            rows = self.rows("stacksum --exact", self.corpus(f"profiles/{name}"))
            found = {row["symbol"]: int(row["self"]) / 1e6 for row in rows}
            for row in parse_table(gzip.decompress(answer.read_bytes()).decode()):
                self.assertAlmostEqual(found[row["slice"]], float(row["self_ms"]), delta=0.001)


class Allocations(KindTest):
    def test_what_is_held_at_the_end_or_was_gained_in_a_range(self):
        data = heap_trace(100, 700, 500)
        self.assertEqual(self.folded("", data), {"main": 1000, "main;leak": 500})
        self.assertEqual(self.folded("--from @2000000000", data), {"main;leak": 400})
        shrunk = self.succeeds("stacksum -v folded --from @3000000000", data)
        self.assertEqual(shrunk.rows, [])
        self.assertIn("shrank by 200 bytes", shrunk.stderr)
        self.fails("stacksum -t main", data, "does not tell threads apart")

    def test_the_function_that_leaks_follows_malloc(self):
        path = self.corpus("profiles/heapprofd_leak.pftrace")
        leak = "Java_com_example_perfetto_nativeheap_NativeHeapActivity_allocate"
        self.assertEqual([r["symbol"] for r in self.rows("stacksum", path)[:2]], ["malloc", leak])
        first = self.rows("stacksum --own", path)[0]
        self.assertEqual((first["symbol"], first["self"]), (leak, "16998400"))

    def test_two_builds_are_compared(self):
        for name, size in ("old", 100), ("new", 900):
            self.write(f"{name}.pftrace", heap_trace(size))
            self.succeeds(f"tracesum -o {name} {name}.pftrace")
        rows = self.rows("tsvcmp old.heap.tsv --vs new.heap.tsv")
        self.assertIn(("100", "900"), [(row["old"], row["new"]) for row in rows])


class Choice(KindTest):
    MIXED = [*SLICES, stack_row("alloc", 200, "m", 64), stack_row("sample", 300, "s", 3)]

    def test_samples_come_before_allocations_and_those_before_slices(self):
        self.assertEqual(self.folded("", self.MIXED), {"s": 3})
        self.assertEqual(self.folded("", self.MIXED[::-1]), {"s": 3})
        self.assertEqual(self.folded("", self.MIXED[:-1]), {"m": 64})
        self.assertEqual(self.folded("-k alloc", self.MIXED), {"m": 64})
        self.assertEqual(self.folded("-k slice", self.MIXED), self.folded("", SLICES))
        self.fails("stacksum -k alloc", table(COLUMNS, *SLICES), "no allocations; .*heapprofd")

    def test_only_the_losses_of_that_kind_are_warnings(self):
        data = table(COLUMNS, {"kind": "loss", "text": "overrun", "affects": "slice"}, *self.MIXED)
        self.assertEqual(self.succeeds("stacksum", data).stderr, "")
        self.assertIn("overrun", self.succeeds("stacksum -k slice", data).stderr)

    def test_a_trace_and_its_table_agree(self):
        for data in DEMO / "trace.pftrace", heap_trace(100, 700):
            piped = self.succeeds("pftrace2tsv | stacksum -v tree --from 1ms", data)
            self.assertEqual(self.succeeds("stacksum -v tree --from 1ms", data).bytes, piped.bytes)


class Formats(CommandTest):
    """on_viewers.py gives these files to the viewers themselves."""

    DATA = table(
        "stack weight weight_unit",
        ('A`main;A`"q"\\x3b\\té', 5, "ns"),
        ("A`main;B`\\xff", 2**40, "ns"),
        ("A`main", 1, "ns"),
    )

    def test_speedscope(self):
        file = json.loads(self.succeeds("stacksum --format speedscope", self.DATA).stdout)
        [profile], frames = file["profiles"], file["shared"]["frames"]
        found = Counter()
        for stack, weight in zip(profile["samples"], profile["weights"]):
            found[tuple(frames[i]["name"] for i in stack)] += weight
        self.assertEqual(found, {("main", '"q";\té'): 5, ("main", "\\xff"): 2**40, ("main",): 1})
        self.assertEqual((profile["unit"], profile["endValue"]), ("nanoseconds", 2**40 + 6))

    def test_speedscope_gets_the_stacks_of_one_caller_together(self):
        data = table("stack weight", ("a;b", 1), ("c", 2), ("a;d", 3), ("a;b;e", 4))
        file = json.loads(self.succeeds("stacksum --format speedscope", data).stdout)
        self.assertEqual(file["profiles"][0]["weights"], [1, 4, 3, 2])

    def test_pprof_has_each_stack_from_its_leaf(self):
        packed = self.succeeds("stacksum --format pprof", self.DATA).bytes
        fields = self.succeeds("protoc --decode_raw", gzip.decompress(packed)).stdout.split()
        self.assertIn(f"2 {{ 1: 3 1: 1 2: {2**40} }}", " ".join(fields))
        self.assertIn('6: "" 6: "cpu" 6: "nanoseconds" 6: "A" 6: "main"', " ".join(fields))
