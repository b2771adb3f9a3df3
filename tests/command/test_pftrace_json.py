"""JSON trace events, and the JSON that is no trace."""

import gzip
import json
import random

from packets import TraceTest
from support import TOOLS, parse_table

SLICE = "ts dur name depth"


def event(phase, ts, name, **members):
    return {"ph": phase, "ts": ts, "name": name, "pid": 1, "tid": 2, **members}


def complete(ts, dur, name, **members):
    return event("X", ts, name, dur=dur, **members)


def dump(*events):
    return json.dumps(events)


ONE, TWO = json.dumps(complete(1, 2, "a")), json.dumps(complete(5, 1, "b"))
BOTH = ["1000|2000|a|0", "5000|1000|b|0"]


class FormsTest(TraceTest):
    def test_each_whole_form_gives_the_same_rows_and_no_warning(self):
        forms = [f"[{ONE},{TWO}{end}" for end in ("]", "", ",\n", ",\n]\n")]
        forms += [f"\ufeff[\r\n\t{ONE},\r\n\t{TWO}\r\n]", f"[{ONE}\n{TWO}]", f"[{ONE}][{TWO}]"]
        forms += [f'\n{{"a":[{{"ph":"i","ts":1}}],"traceEvents":[{ONE},{TWO},],"b":{{}}}}']
        forms += [f'{{"result":{{"type":"Timeline","traceEvents":[{ONE},{TWO},]}},"id":"1"}}']
        for form in [*forms, gzip.compress(forms[0].encode())]:
            with self.subTest(form=form):
                self.check("slice", SLICE, form, *BOTH)
                self.assertEqual(self.succeeds("pftrace2tsv", form).stderr, "")

    def test_a_cut_anywhere_is_a_loss_or_an_error(self):
        whole = f'{{"traceEvents":[{ONE},{TWO}]}}'
        for size in range(1, len(whole), 7):
            result = self.run_command("pftrace2tsv", whole[:size])
            self.assertRegex(result.stderr, "cut", size)
            self.assertEqual(result.status, int(size < whole.index(ONE) + len(ONE)), size)
        self.check("loss,slice", "name", f"[{ONE},{TWO[:-1]}", "file_cut", "a")

    def test_other_json_is_named(self):
        cases = {
            '{"context":{"build":{}},"benchmarks":[{"name":"a"}]}': "Macrobenchmark.*-trace",
            '{"traceEvents":[{"ph":"M"}],"samples":[],"stackFrames":{}}': "hermes-profile",
            '{"traceEvents":[]}': "no trace events",
            '[{"name":"a"}]': "no trace events",
            "[]": "no trace events",
            f"[{ONE},nonsense]": f"byte {len(ONE) + 2}: this JSON is broken",
            f'[{ONE},{{"args":{"[" * 1000}': "limit of 1000",
        }
        for text, message in cases.items():
            self.fails("pftrace2tsv", text, message)
        self.fails("tsvstat dur", f"[{ONE}]", "JSON.*pftrace2tsv")

    def test_a_long_string_is_passed_over(self):
        text = dump(complete(1, 2, "a", args={"source": "x" * 3_000_000}), complete(5, 1, "b"))
        self.check("slice", SLICE, text, *BOTH)

    def test_the_kernel_s_events_in_the_same_file(self):
        lines = ["# tracer: nop", " ui-7 (7) [000] ...1 0.000002: tracing_mark_write: B|7|draw"]
        text = json.dumps({"systemTraceEvents": "\n".join(lines), "traceEvents": [json.loads(ONE)]})
        self.check("slice", "ts tid name", text, "1000|2|a", "2000|7|draw")


class PhasesTest(TraceTest):
    def test_times_are_exact(self):
        text = '[{"ph":"X","name":"a","ts":1700000000000000.123,"dur":"1.0006"},'
        text += '{"ph":"X","name":"b","ts":1.5e3,"dur":0.29000000000000004}]'
        self.check("slice", "ts dur", text, "1500000|290", "1700000000000000123|1001")

    def test_slices_nest_by_their_lengths_in_any_order(self):
        events = [event("B", 1, "outer"), complete(1, 6, "middle"), event("B", 1, "inner")]
        events += [event("E", 3, "inner"), event("B", 3, "next"), event("E", 7, "next")]
        events += [event("E", 9, "outer"), event("B", 9, "open"), complete(9, 1, "last")]
        expected = ["1000|8000|outer|0", "1000|6000|middle|1", "1000|2000|inner|2"]
        expected += ["3000|4000|next|2", "9000||open|0", "9000|1000|last|1"]
        for seed in range(8):
            self.check("slice", SLICE, dump(*events), *expected)
            random.Random(seed).shuffle(events)

    def test_an_end_needs_no_name_and_may_come_at_once(self):
        events = [event("E", 0, "lost"), event("B", 1, "a", cat="x"), event("B", 2, "")]
        events += [event("E", 2, ""), event("E", 3, "a", cat="y"), event("E", 4, "")]
        self.check("slice", SLICE, dump(*events), "1000|3000|a|0", "2000|0|[No name]|1")

    def test_a_slice_that_outlasts_its_parent_has_another_track(self):
        text = dump(complete(1, 5, "a"), complete(3, 5, "b"), complete(4, 1, "c"))
        self.check("slice", "name depth tid track", text, "a|0|2|", "b|0|2|overlapping", "c|1|2|")

    def test_past_the_limit_of_depth_the_outer_slices_keep_their_ends(self):
        events = [event("B", i, "f") for i in range(514)]
        result = self.succeeds(
            "pftrace2tsv -k slice", dump(*events, *(event("E", 600 + i, "") for i in range(514)))
        )
        self.assertIn("limit of 512: 2;", result.stderr)
        self.assertEqual((len(result.rows), result.rows[0]["dur"]), (512, "1113000"))

    def test_async_slices_pair_by_category_and_id(self):
        events = [event("b", 1, "load", id="1f"), event("b", 2, "load", id="1f", cat="net")]
        events += [event("n", 3, "step", id="1f"), event("e", 4, "load", id="1f", tid=3)]
        events += [
            event("b", 5, "own", id2={"local": 1}),
            event("e", 6, "", id2={"local": 1}, pid=9),
        ]
        events += [event("S", 7, "old", id=8), event("F", 8, "old", id=8, pid=9)]
        expected = ["load|3000|0|load", "load||0|load", "step|0|1|load", "own||0|own"]
        self.check("slice", "name dur depth track", dump(*events), *expected, "old|1000|0|old")

    def test_instants_belong_to_their_scope(self):
        text = dump(event("i", 1, "t"), event("I", 2, "p", s="p"), event("R", 3, "g", s="g"))
        self.check("slice", "name dur pid tid", text, "t|0|1|2", "p|0|1|", "g|0||")

    def test_each_numeric_argument_is_a_counter(self):
        flutter = {"args": {"Layers": "3", "MB": 0.5, "isolateId": "isolates/1", "o": {"k": 1}}}
        text = dump(flutter | event("C", 1, "Cache"), event("C", 2, "n", id="7", args={"v": -2}))
        expected = ["1|Cache Layers|3", "1|Cache MB|0.5", "1|n id: 7 v|-2"]
        self.check("counter", "pid name value", text, *expected)

    def test_threads_are_known_by_any_ids(self):
        def name(what, text, **ids):
            return {"ph": "M", "name": f"{what}_name", "args": {"name": text}, **ids}

        events = [complete(1, 1, "a"), complete(2, 1, "b", pid=3), complete(3, 1, "c", tid="2")]
        events += [complete(4, 1, "d", pid="GPU", tid=2**40), complete(5, 1, "e", pid=0, tid=0)]
        events += [name("thread", "ui", pid=1, tid=2), name("process", "hermes", pid=0)]
        expected = [
            "1|2||ui",
            "3|2||",
            "1|2||ui",
            f"{2**30}|{2**30 + 1}|GPU|{2**40}",
            "0|0|hermes|",
        ]
        self.check("slice", "pid tid process thread", dump(*events), *expected)

    def test_what_gives_no_row_is_counted_or_named(self):
        events = [complete(1, 1, "a"), event("X", 2, "b"), complete(-1, 1, "c"), event("b", 3, "d")]
        result = self.succeeds("pftrace2tsv -k slice", dump(*events, *[event("P", 4, "e")] * 2))
        self.assertEqual([row["name"] for row in result.rows], ["a"])
        self.assertRegex(result.stderr, "not read: JavaScript samples;.*\n.* dur or id: 3;")


class LargerTest(TraceTest):
    def test_more_events_than_are_sorted_in_memory(self):
        text = self.succeeds([TOOLS / "make-profile", "json", 90000]).bytes
        rows = self.rows("pftrace2tsv -k slice -c ts,depth,name", text)
        self.assertEqual(sum(row["name"] == "frame" and row["depth"] == "0" for row in rows), 10000)
        self.assertEqual(sum(row["depth"] == "1" for row in rows), 80000)
        self.assertEqual([row["ts"] for row in rows], sorted(row["ts"] for row in rows))

    def test_the_totals_of_trace_processor(self):
        files = ["chrome116.json", "art_regular.trace.gz", "art_streaming.trace.gz"]
        for file in files:
            answer = self.corpus(f"answers/{file.split('.')[0]}.methods.tsv.gz").read_bytes()
            totals = {}
            for row in self.rows("pftrace2tsv -k slice", self.corpus(f"profiles/{file}")):
                if row["dur"] and row["tid"]:
                    totals.setdefault(row["name"], []).append(int(row["dur"]))
            for row in parse_table(gzip.decompress(answer).decode()):
                durs = totals[row["slice"]]
                self.assertEqual(len(durs), int(row["count"]), row)
                self.assertAlmostEqual(sum(durs) / 1e6, float(row["total_ms"]), 5, row)
