"""Heap profiles, simpleperf reports, ART method traces, and the files that are only named."""

import gzip
import io
import struct
import zipfile

import profiles
from heaps import FRAMES, FUNCTIONS, LEAK, MAIN, MAPPING, NAMES, PATH, STACKS, heap_dump
from jank_sim.wire import numbers
from packets import TraceTest, processes, snapshot, trace
from profiles import ENTER, EXIT, UNWIND, art_header, art_record
from support import parse_table


class CutTest(TraceTest):
    def check_every_cut(self, whole):
        for size in range(12, len(whole) - 1, 5):
            result = self.run_command("pftrace2tsv", whole[:size])
            self.assertRegex(result.stderr, "cut (short|off)", size)
            self.assertIn(result.status, (0, 1))


class HeapProfileTest(TraceTest):
    def test_a_row_is_what_a_stack_gained_since_the_last_dump(self):
        packets = [snapshot({6: 1000, 4: 0}), processes(1, {10: "app"}), NAMES]
        packets += [heap_dump(5, (1, 100, 30)), heap_dump(5, (2, 8, 0))]
        packets += [heap_dump(9, (1, 100, 100), (2, 9, 1)), heap_dump(12, (1, 7, 0))]
        expected = [f"1005|{MAIN}|70", f"1005|{LEAK}|8", f"1009|{MAIN}|-70", f"1012|{MAIN}|7"]
        self.check("alloc", "ts stack weight", packets, *expected)
        result = self.succeeds("pftrace2tsv -k alloc", trace(*packets))
        self.assertEqual(" ".join(result.rows[0]), "kind ts pid process stack weight weight_unit")
        self.assertEqual(
            (result.rows[0]["process"], result.rows[0]["weight_unit"]), ("app", "bytes")
        )

    def test_the_java_heap_has_its_own_root_and_no_frees(self):
        packets = [NAMES, heap_dump(5, (1, 100, 30), fields={11: "com.android.art"})]
        packets += [heap_dump(6, fields={11: "libc.malloc", 2: {1: 1, 8: 64}})]
        expected = [f"[heap com.android.art];{MAIN}|100", f"{MAIN}|64"]
        self.check("alloc", "stack weight", packets, *expected)

    def test_android_10_sends_the_names_after_each_dump(self):
        def tables(functions):
            return {10: 2, 37: {1: [*functions, PATH], 2: FRAMES, 3: STACKS, 4: MAPPING}}

        packets = [heap_dump(5, (2, 8, 0)), tables(FUNCTIONS)]
        packets += [heap_dump(6, (1, 3, 0)), tables([{1: 1, 2: "other"}])]
        self.check("alloc", "stack weight", packets, f"{LEAK}|8", "a.so`other|3")

    def test_a_profile_that_broke_off_is_a_loss(self):
        for field, remedy in (7, "sampling_interval_bytes"), (4, "other heap profiles"):
            data = trace(NAMES, heap_dump(5, (1, 1, 0), fields={field: 1}))
            self.assertIn(remedy, self.succeeds("pftrace2tsv -k alloc", data).stderr)
            self.check("loss", "name affects", data, "allocs_lost|alloc")

    def test_the_planted_leak(self):
        rows = self.rows("pftrace2tsv -k alloc", self.corpus("profiles/heapprofd_leak.pftrace"))
        self.assertEqual(sum(int(row["weight"]) for row in rows), 16_998_400)
        self.assertRegex(rows[0]["stack"], "NativeHeapActivity_allocate;libc.so`malloc$")


def report(*records):
    return profiles.SIMPLEPERF_HEADER + b"".join(records) + profiles.SIMPLEPERF_END


CHAIN = profiles.calls((0x30, 1, -1), (0x20, 0, 1), (0x10, 0, 0))
REPORT = report(
    profiles.meta(["cpu-clock", "sched:sched_switch"], "com.example.long.name", off_cpu=True),
    profiles.sample(9, 11, profiles.calls((0x10, 0, 0)), 1, event=1),
    profiles.sample(5, 10, CHAIN, 250),
    profiles.binary(0, "/data/app/base.odex", ["main", "a;b"]),
    profiles.binary(1, "[kernel.kallsyms]", []),
    profiles.thread(10, 10, "ample.long.name"),
    profiles.thread(11, 10, "worker"),
)


class SimpleperfTest(CutTest):
    def test_samples_with_their_symbols_in_the_order_of_time(self):
        stack = r"base.odex`main;base.odex`a\x3bb;[kernel.kallsyms]`0x30"
        for data in REPORT, gzip.compress(REPORT):
            self.check(
                "sample",
                "ts tid process thread stack weight weight_unit stack_addr",
                data,
                f"5|10|com.example.long.name|ample.long.name|{stack}|250|ns|0x30",
                "9|11|com.example.long.name|worker|base.odex`main|0|ns|0x10",
            )

    def test_each_event_has_its_unit(self):
        events = profiles.meta(["cpu-cycles:u", "instructions", "sched:sched_switch"], "")
        data = report(events, *(profiles.sample(i, 1, CHAIN, 7, i) for i in range(4)))
        expected = ["7|cycles", "7|instructions", "7|sched:sched_switch", "7|events"]
        self.check("sample", "weight weight_unit", data, *expected)

    def test_losses_and_faults(self):
        data = report(profiles.sample(1, 1, CHAIN, 1), profiles.record(2, numbers(1, 40)))
        self.check("loss", "name value", data, "samples_lost|40")
        self.fails("pftrace2tsv", report(), "no samples")
        self.fails("pftrace2tsv", REPORT + REPORT, "more follows")
        self.fails("pftrace2tsv", b"SIMPLEPERF\2\0", "version 2")
        self.fails("pftrace2tsv", profiles.SIMPLEPERF_HEADER + b"\xff" * 9, "byte 16: .*256 MB")
        self.check_every_cut(REPORT)

    def test_the_samples_of_trace_processor(self):
        answer = gzip.decompress(
            self.corpus("answers/simpleperf_report.samples.tsv.gz").read_bytes()
        )
        path = self.corpus("profiles/simpleperf_report.trace.gz")
        self.assertEqual(
            self.rows("pftrace2tsv -k sample -c ts,tid", path), parse_table(answer.decode())
        )


METHODS, THREADS = {0: "app.Main.run", 4: "app.Main.draw"}, {10: "main", 11: "a worker"}
CALLS = [(11, 4, ENTER, 2), (10, 4, EXIT, 0), (10, 0, ENTER, 1), (10, 4, ENTER, 3)]
CALLS += [(10, 4, UNWIND, 5), (10, 0, EXIT, 8)]
RECORDS = b"".join(art_record(*call) for call in CALLS)
SLICES = ["1001000|7000|10|main|app.Main.run: ()V|0", "1002000||10|a worker|app.Main.draw: ()V|0"]
SLICES += ["1003000|2000|10|main|app.Main.draw: ()V|1"]


def regular(options="clock=dual num-method-calls=6", records=RECORDS):
    return profiles.summary(f"{options} pid=10", THREADS, METHODS) + art_header(3, 1000) + records


def sized(size_format, data):
    return struct.pack(size_format, len(data)) + data


def streaming():
    names = [b"\0\0\1" + sized("<H", profiles.method_line(*m).encode()) for m in METHODS.items()]
    names += [b"\0\0\2\x0b\0" + sized("<H", b"a worker")]
    summary = b"\0\0\3" + sized("<I", profiles.summary("clock=dual pid=10", {10: "main"}, {}))
    return art_header(0xF3, 1000) + b"".join(names) + RECORDS + summary


def signed(value):
    return (
        bytes([value & 0x7F])
        if -64 <= value < 64
        else bytes([value & 0x7F | 0x80]) + signed(value >> 7)
    )


def in_blocks(extra=b""):
    """Version 5, with a clock of a million ticks a second."""
    parts = [struct.pack("<4sHQQQ2x", b"SLOW", 0xF5, 10**6, 0, 10**6)]
    parts += [
        struct.pack("<BI", 0, tid) + sized("<H", name.encode()) for tid, name in THREADS.items()
    ]
    for method, name in METHODS.items():
        line = profiles.method_line(method, name).partition("\t")[2]
        parts.append(struct.pack("<BQ", 1, 900 - method) + sized("<H", line.encode()))
    for tid in THREADS:
        calls = [call for call in CALLS if call[0] == tid]
        block, last_time, last_method = b"", 0, 0
        for _, method, action, us in calls:
            block += signed((us << 2 | action) - last_time) + signed(0)
            last_time = us << 2 | action
            if action == ENTER:
                block += signed(900 - method - last_method)
                last_method = 900 - method
        parts += [struct.pack("<BIHB", 2, tid, len(calls), 0), sized("<I", block + extra)]
    return b"".join(parts) + b"\3" + profiles.summary("clock=dual pid=10", {}, {})


class MethodTraceTest(CutTest):
    def test_each_form_gives_the_same_slices(self):
        wall = b"".join(struct.pack("<HII", tid, m | action, us) for tid, m, action, us in CALLS)
        wall = profiles.summary("clock=wall pid=10", THREADS, METHODS) + art_header(2, 1000) + wall
        for data in regular(), streaming(), in_blocks(), wall, gzip.compress(streaming()):
            self.check("slice", "ts dur pid thread name depth", data, *SLICES)
            self.assertEqual(self.succeeds("pftrace2tsv", data).stderr, "")

    def test_a_cut_anywhere_is_a_loss_or_an_error(self):
        for data in regular(), streaming(), in_blocks():
            self.check_every_cut(data)
        self.check("loss", "name", regular()[:-14], "file_cut")

    def test_losses_and_faults(self):
        self.check("loss", "name", regular("data-file-overflow=true"), "buffer_full")
        self.fails("pftrace2tsv", regular("clock=thread-cpu"), "wall or dual")
        self.fails("pftrace2tsv", regular("", b""), "no calls")
        self.fails("pftrace2tsv", art_header(9, 0), "versions 1 to 5")
        self.fails("pftrace2tsv", in_blocks(b"\0"), "longer than its records")

    def test_past_the_limit_of_depth_the_outer_calls_keep_their_ends(self):
        records = b"".join(art_record(10, 0, EXIT * (us >= 600), us) for us in range(1200))
        result = self.succeeds("pftrace2tsv -k slice", regular("", records))
        self.assertIn("limit of 512: 88;", result.stderr)
        self.assertEqual((len(result.rows), result.rows[0]["dur"]), (512, "1199000"))


class NotReadTest(TraceTest):
    def test_each_is_named_with_the_way_forward(self):
        cases = {
            b"PERFILE2h\0\0\0": "raw perf.data.*simpleperf report-sample --protobuf",
            b"JAVA PROFILE 1.0.3\0\0\0\0\4": "hprof.*Android Studio",
        }
        for data, message in cases.items():
            for command in "pftrace2tsv", "stacksum", "memsum":
                self.fails(command, gzip.compress(data), message)

    def test_the_remedy_for_an_old_systrace_works(self):
        page = '<!DOCTYPE HTML>\n<script>\n  var linuxPerfData = "\\\n# tracer: nop\\n\\\n'
        page += '  ui-7   [000] 1.000001: 0: B|7|draw\\n\\\n";\n</script>\n'
        self.write("trace.html", page)
        remedy = self.fails("pftrace2tsv", page, "before 2013").stderr.partition("with: ")[2]
        self.assertIn("draw", [row["name"] for row in self.rows(remedy)])

    def test_skipped_data_sources_are_named_once(self):
        data = trace(processes(1, {10: "app"}), *[{56: {1: 10}}, {84: {}}, {39: {}}, {89: {}}] * 2)
        [line] = self.succeeds("pftrace2tsv", data).stderr.splitlines()
        self.assertRegex(line, r"not read: android.java_hprof \(.*\), android.statsd, android.log;")
        self.fails("memsum", data, "Java heap graph")

    def test_in_a_zip_only_json_with_events_is_a_trace(self):
        def zip_with(data):
            archive = io.BytesIO()
            with zipfile.ZipFile(archive, "w") as files:
                files.writestr("benchmarkData.json", '{"benchmarks":[]}')
                files.writestr("trace", data)
            return archive.getvalue()

        self.check("sample", "ts", zip_with(REPORT), "5", "9")
        self.check("slice", "ts", zip_with('[{"ph":"i","ts":1}]'), "1000")
