"""pftrace2tsv on whole files: real traces, containers, options, loss and bad input."""

import gzip
import io
import random
import struct
import zipfile
import zlib
from collections import Counter
from itertools import groupby
from operator import itemgetter

from jank_sim.wire import varint
from packets import TraceTest, bundle, encode, event, mark, started, trace
from support import DEMO, SANITIZED, parse_table

TRACE = DEMO / "trace.pftrace"
ONLY_AN_ERROR = r"\A#error: .*\n\Z"
SMALL = trace(bundle(0, mark(10, 5, "B|5|a"), mark(30, 5, "E")), bundle(0, mark(40, 5, "I|5|b")))


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


class CorpusTest(TraceTest):
    def test_every_table_equals_trace_processors(self):
        checker = self.corpus("../tools/check-tables")
        self.assertRegex(self.succeeds([checker, "pftrace2tsv"]).stdout, r"^\d\d+ passed, 0 failed")

    def test_rows_do_not_depend_on_the_other_kinds(self):
        for path in sorted(self.corpus("perfetto").glob("*trace*")):
            whole = self.succeeds("pftrace2tsv", path)
            self.assertRegex(whole.stderr, r"\A(.*not read: android.log;.*\n)?\Z", path.name)
            header, *rows = (line.split("\t") for line in whole.stdout.split("\n")[:-1])
            self.assertEqual({len(row) for row in rows}, {len(header)})
            times = [int(row[1]) for row in rows if row[1]]
            self.assertEqual((header[:2], times), (["kind", "ts"], sorted(times)), path.name)
            for kind, group in groupby(sorted(rows, key=itemgetter(0)), itemgetter(0)):
                with self.subTest(trace=path.name, kind=kind):
                    alone = self.succeeds(f"pftrace2tsv -k {kind}", path).stdout.split("\n")
                    cells = itemgetter(*map(header.index, alone[0].split("\t")))
                    wanted = Counter("\t".join(cells(row)) for row in group)
                    self.assertTrue(Counter(alone[1:-1]) == wanted)


class SimulatedTest(TraceTest):
    def convert(self, options, kinds="sched,state,slice,frame,loss"):
        self.generate("make-jank-trace", "t", "--seconds", "1", *options.split())
        return self.succeeds(f"pftrace2tsv -k {kinds} t.pftrace")

    def test_compression_changes_nothing(self):
        whole = self.convert("")
        self.assertEqual(whole.stderr, "")
        self.assertEqual({row["kind"] for row in whole.rows}, {"sched", "state", "slice", "frame"})
        self.assertTrue(self.convert("--compress").bytes == whole.bytes)

    def test_plain_and_compact_switches_agree(self):
        compact, plain = self.convert("").rows, self.convert("--plain-sched").rows
        switches = {}
        for row in plain:
            if row["kind"] == "sched":
                switches.setdefault(row["cpu"], []).append(int(row["ts"]))
        settled_ts = max(times[1] for times in switches.values())

        def comparable(rows):
            kept = (row for row in rows if int(row["ts"]) > settled_ts)
            return Counter(tuple({**row, "irq": ""}.values()) for row in kept)

        self.assertGreater(comparable(plain).total(), 0.9 * len(plain))
        self.assertEqual(comparable(plain) - comparable(compact), Counter())
        self.assertEqual(comparable(compact) - comparable(plain), Counter())

    def test_a_wrapped_buffer_is_told_once_and_again_by_a_summary(self):
        result = self.convert("--wrap", "loss")
        self.assertEqual([row["name"] for row in result.rows], ["buffer_wrapped"])
        self.assertRegex(result.stderr, r"\A.*wrapped.*size_kb: \d+ would have sufficed\n\Z")
        summary = self.succeeds("pftrace2tsv t.pftrace 2>/dev/null | jankblame")
        self.assertIn("would have sufficed", summary.stderr)


class ContainerTest(TraceTest):
    def test_every_container_gives_the_same_bytes_from_a_file_and_a_pipe(self):
        self.program("zstd")
        data = TRACE.read_bytes()
        zstd = self.succeeds("zstd -q", data).bytes
        half = len(data) // 2
        forms = {
            "bare": data,
            "gzip": gzip.compress(data, 1),
            "two gzip members": gzip.compress(data[:half], 1) + gzip.compress(data[half:], 1),
            "zstd": zstd,
            "stored zip": zip_of({"a/t": data}, zipfile.ZIP_STORED),
            "the Finder's zip": zip_of({"t": data, "__MACOSX/._t": b"\n\0"}),
            "gzip in a zip": zip_of({"notes.txt": "run 3", "t.gz": gzip.compress(data, 1)}),
            "deflated packets": trace({50: zlib.compress(data, 1)}),
            "zstd packets": trace({133: zstd}),
        }
        wanted = self.succeeds("pftrace2tsv", TRACE).bytes
        for name, form in forms.items():
            with self.subTest(name):
                self.assertTrue(self.succeeds("pftrace2tsv", form).bytes == wanted)
                self.assertTrue(self.succeeds("pftrace2tsv", self.write("t", form)).bytes == wanted)

    def test_any_read_size_gives_the_same_bytes(self):
        data = self.write("t", TRACE.read_bytes()[:40000])
        wanted = self.succeeds("pftrace2tsv", data).bytes
        for size in 1, 7, 4097:
            piped = self.succeeds(f"dd bs={size} 2>/dev/null | pftrace2tsv", data)
            self.assertTrue(piped.bytes == wanted, size)

    def test_any_number_of_threads_gives_the_same_bytes(self):
        data = self.generate("make-wide-trace", "threads", "20000")
        wanted = self.succeeds("pftrace2tsv --threads 1", data).bytes
        for threads in (2, 3, 16):
            self.assertTrue(self.succeeds(f"pftrace2tsv --threads {threads}", data).bytes == wanted)

    def test_rows_that_close_long_after_they_opened(self):
        data = self.generate("make-wide-trace", "threads", "80000")
        lines = self.succeeds("pftrace2tsv -k state -c tid,ts,dur", data).stdout.splitlines()
        ends = {}
        for tid, ts, dur in (line.split("\t") for line in lines[1:]):
            self.assertEqual(ends.get(tid, int(ts)), int(ts))
            ends[tid] = int(ts) + int(dur) if dur else None
        self.assertEqual(list(ends.values()), [None] * 80001)

    def test_joined_traces_keep_their_own_starts(self):
        def recording(ts, *events):
            return trace({33: {1: {1: 64}}}, started(ts), bundle(0, *events))

        first = recording(10, mark(20, 5, "B|5|open"))
        second = recording(100, mark(90, 5, "I|5|stale"), mark(120, 5, "E"), mark(130, 5, "I|5|b"))
        self.check("slice", "name dur depth", first + second, "open||0", "b|0|0")
        self.write("a", first), self.write("b", second)
        self.assertEqual(self.cells("slice", "name dur", b"", "a b"), ["open|", "b|0"])

    def test_unknown_fields_and_packets_are_skipped(self):
        odd = bundle(0, event(20, 5, 99999, {1: "x"}), fields={900: 1.5})
        data = SMALL + encode({7: "field"}) + trace({8: 5, 9000: "packet"}, {}, odd)
        self.check("slice,loss", "name", data, "a", "b")


class OptionTest(TraceTest):
    def test_the_header_is_the_union_of_the_kinds(self):
        header = self.succeeds("pftrace2tsv -k slice,sched", SMALL).stdout.split("\n")[0]
        wanted = "kind ts dur cpu pid tid process thread state prio name depth track peer"
        self.assertEqual(header.split("\t"), wanted.split())

    def test_columns_in_the_order_asked_for(self):
        result = self.succeeds("pftrace2tsv -k slice -c name,dur", SMALL)
        self.assertEqual(result.stdout, "name\tdur\na\t20\nb\t0\n")

    def test_bad_usage(self):
        cases = {"-k slices": "slices.*slice", "-c nmae": "nmae", "-k rail -c tid": "tid"}
        cases |= {"--from 2": "unit", "--from 2s --to 1s": "after"}
        for options, message in cases.items():
            with self.subTest(options):
                self.fails(f"pftrace2tsv {options}", SMALL, message, status=2)


class LossTest(TraceTest):
    def loss(self, data, warning):
        result = self.succeeds("pftrace2tsv -k loss,slice", data)
        self.assertRegex(result.stderr, rf"\Apftrace2tsv: .*{warning}.*\n\Z")
        lost = (row for row in result.rows if row["kind"] == "loss")
        return [(row["name"], row["cpu"], row["value"]) for row in lost]

    def test_a_wrap_names_the_size_that_would_have_sufficed(self):
        stats = trace({35: {1: {1: 5 << 20 | 1, 12: 2 << 20, 13: 3 << 20}}})
        losses = self.loss(SMALL + stats, "size_kb: 6144 ")
        self.assertEqual(losses, [("buffer_wrapped", "", str(3 << 20))])

    def test_a_full_buffer(self):
        stats = trace({35: {1: {12: 1 << 20, 18: 4}}})
        self.assertEqual(self.loss(SMALL + stats, "end of the trace"), [("buffer_full", "", "")])

    def test_a_kernel_overrun_counts_from_the_start(self):
        stats = trace(*({34: {1: phase, 2: {1: 3, 3: lost}}} for phase, lost in ((1, 5), (2, 12))))
        self.assertEqual(self.loss(SMALL + stats, "buffer_size_kb"), [("kernel_overrun", "3", "7")])

    def test_a_loss_of_other_kinds_gives_no_warning(self):
        data = SMALL + trace(bundle(0, fields={3: 1}))
        self.assertEqual(self.loss(data, "overran"), [("kernel_overrun", "0", "")])
        self.assertEqual(self.succeeds("pftrace2tsv -k rail", data).stderr, "")

    def test_a_cut_file_gives_its_whole_packets(self):
        self.assertEqual(self.loss(SMALL[:-3], "cut short"), [("file_cut", "", "")])
        self.check("slice", "name", SMALL[:-3], "a")

    def test_a_cut_at_any_byte_gives_whole_rows_and_a_warning_or_an_error(self):
        data = TRACE.read_bytes()[:60000]
        chance = random.Random(1)
        for form in data, gzip.compress(data), zip_of({"t": data})[:-200]:
            for size in [*range(12), *chance.sample(range(len(form)), 25)]:
                result = self.run_command("pftrace2tsv", form[:size])
                self.assertIn(result.status, (0, 1), size)
                self.assertRegex(result.stderr, "^pftrace2tsv: ", size)
                if result.status == 0:
                    self.assertIn("file_cut", [row["name"] for row in parse_table(result.stdout)])


class CompressedPacketsTest(TraceTest):
    """Several are inflated at once, each up to 4 MB ahead of its reader."""

    def parts(self):
        chance = random.Random(1)
        for number, size in enumerate([3000] * 9 + [9 << 20, 0, 3000, 3000]):
            filling = {9000: chance.randbytes(3000)[:size].ljust(size)}
            yield trace(filling, bundle(0, mark(10, 5, f"I|5|{number}")))

    def test_they_keep_their_order_among_plain_ones(self):
        data = b"".join(
            part if number == 6 else trace({50: zlib.compress(part)})
            for number, part in enumerate(self.parts())
        )
        for threads in (1, 2, 16):
            names = self.cells("slice", "name", data, f"--threads {threads}")
            self.assertEqual(names, [str(number) for number in range(13)])

    def test_the_first_fault_is_the_one_reported(self):
        packed = [zlib.compress(part) for part in self.parts()]
        whole = trace(*({50: each} for each in packed))
        cases = [
            ([packed[0], packed[1][:-9], packed[2][:-1] + b"?"], "cut short"),
            ([packed[0], packed[9][:-1] + b"?", packed[1][:-9]], "incorrect data check"),
            ([packed[0], zlib.compress(b"\x0f" + packed[1]), packed[2][:-9]], "no packet starts"),
        ]
        for command in ("pftrace2tsv --threads 1", "pftrace2tsv --threads 4"):
            for parts, message in cases:
                self.fails(command, trace(*({50: each} for each in parts)) + b"\x0f", message)
            self.fails(command, whole + b"\x0f" + whole, f"byte {len(whole)}: ")


class BadInputTest(TraceTest):
    def test_each_wrong_file_is_named(self):
        cases = [
            (b"", "empty"),
            (random.Random(1).randbytes(5000), "not a Perfetto trace"),
            (zip_of({"a": SMALL, "b": SMALL}), r"several traces \(a and b\)"),
            (zip_of({"version.txt": "2.0", "main_entry.txt": "bugreport-x.txt"}), "bugreport"),
            (zip_of({"notes.txt": "hello"}), "holds no Perfetto trace"),
            ((DEMO / "time-profile.xml").read_bytes(), "xct2tsv"),
            (b"kind\tts\tdur\nslice\t1\t2\n", "table"),
            (SMALL + b"\x0f" + SMALL, f"byte {len(SMALL)}: the trace is corrupt"),
            (SMALL + b"\x0a\x03\x0a\x7f\x00" + SMALL, "do not fit"),
        ]
        for data, message in cases:
            with self.subTest(message):
                self.assertRegex(self.fails("pftrace2tsv", data, message).stdout, ONLY_AN_ERROR)

    def test_past_a_limit_it_refuses_in_little_memory(self):
        zeros = zlib.compressobj(9)
        block = trace({9000: bytes(1 << 20)})
        bomb = b"".join(zeros.compress(block) for _ in range(200)) + zeros.flush()
        nested = SMALL
        for _ in range(6):
            nested = gzip.compress(nested)
        cases = [
            (SMALL + b"\x0a" + varint(1 << 40), "limit of 128 MB"),
            (trace({50: bomb}), "500"),
            (gzip.compress(block) * 200, "500"),
            (nested, "4"),
            (trace({50: zlib.compress(trace({50: zlib.compress(SMALL)}))}), "hold compressed"),
            (trace(bundle(4000000000, mark(1, 5, "E"))), "limit is 1024 CPUs"),
            (trace({8: 1, 2: b"\x0a\x00" * 20000000}), "384 MB"),
            (trace({33: {}}) * 10002, "limit of 10000 recordings"),
            (trace(bundle(0, mark(1, 5, "B|5|" + "x" * (17 << 20)))), "limit of 16 MB"),
        ]
        command = "pftrace2tsv" if SANITIZED else "ulimit -v 1000000 2>/dev/null; pftrace2tsv"
        for data, message in cases:
            with self.subTest(message):
                self.fails(command, data, message)

    def test_huge_ids_and_times_cost_nothing(self):
        top = 2**31 - 1
        events = mark(1, top, f"B|{top}|a"), event(2, 0, 11, {1: 5, 2: 2**32 - 1})
        data = [bundle(1023, *events, mark(2**63 - 2, top, "E"))]
        self.check("slice,counter", "dur tid cpu", data, f"{2**63 - 3}|{top}|", f"||{2**32 - 1}")

    def test_values_that_are_no_numbers_are_empty(self):
        track = {10: 2, 60: {1: 7, 2: "x", 8: {}}}
        nan = {8: 1, 10: 2, 11: encode({9: 4, 11: 7}) + b"\xe1\x02" + struct.pack("<Q", 2**64 - 1)}
        self.check("counter", "name value", [track, nan], "x|")

    def test_an_unwritable_temporary_folder_is_named(self):
        big = trace(bundle(0, *(mark(ts, 5, "I|5|x") for ts in range(200000))))
        result = self.fails("pftrace2tsv", big, "missing.*TMPDIR", env={"TMPDIR": "missing"})
        self.assertRegex(result.stdout, ONLY_AN_ERROR)

    def test_a_temporary_file_that_fills_the_disk_is_reported_once(self):
        self.write("t", self.generate("make-wide-trace", "threads", "20000"))
        small_disk = "trap '' XFSZ; ulimit -f 1500"
        for threads in (1, 2):
            command = f"{small_disk}; pftrace2tsv --threads {threads} -k sched,state t"
            result = self.fails(command, b"", "temporary file.*too large")
            self.assertRegex(result.stdout, ONLY_AN_ERROR)
            self.assertEqual(result.stderr.count("\n"), 1)
