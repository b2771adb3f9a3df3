"""Every filter refuses what is not its input, names the cause, and fails the rest of the pipe."""

import random

from support import DEMO, FIXTURES, CommandTest

TABLE_READERS = ["railsum", "railblame", "freqsum", "jankblame", "janksum", "startsum", "gpuagg"]
TABLE_READERS += ["memsum", "stacksum", "tsvstat dur"]
READERS = {"pftrace2tsv": "jankblame", "xct2tsv": "gpuagg", "xctoc": "tsv2csv"}
FAILED_BEFORE = "earlier stage|input is empty"


class WrongInputTest(CommandTest):
    def check(self, filters, data, cause):
        for command in filters:
            with self.subTest(command=command, cause=cause):
                name = command.split()[0]
                self.fails(command, data, f"^{name}: .*({cause})")
                self.fails(f"{command} 2>/dev/null | tsv2csv", data, FAILED_BEFORE)
                if name in READERS:
                    line = f"{name} 2>/dev/null | {READERS[name]} 2>/dev/null | tsv2csv"
                    self.fails(line, data, f"earlier stage failed: {name}: .*({cause})")

    def test_empty_input(self):
        self.check([*READERS, *TABLE_READERS, "tsv2csv"], b"", "empty")

    def test_random_bytes(self):
        for seed in range(5):
            data = random.Random(seed).randbytes(5000)
            self.check([*READERS, *TABLE_READERS, "tsv2csv"], data, "not an? |binary|neither")

    def test_a_cut_off_export(self):
        export = (DEMO / "gpu-counter-value.xml").read_bytes()
        self.check(["xct2tsv", "gpuagg"], export[: len(export) // 2], "cut")
        contents = (FIXTURES / "examples/app.trace/toc.xml").read_bytes()
        self.check(["xctoc"], contents[: len(contents) // 2], "cut")

    def test_a_trace(self):
        others = ["xct2tsv", "xctoc", "tsvstat dur", "tsv2csv"]
        self.check(others, DEMO / "trace.pftrace", "Perfetto trace.*pftrace2tsv")

    def test_an_export(self):
        others = ["pftrace2tsv", "xctoc", "tsvstat dur", "tsv2csv"]
        self.check(others, DEMO / "time-profile.xml", "xct2tsv")

    def test_a_table_of_contents(self):
        others = ["pftrace2tsv", "xct2tsv", *TABLE_READERS]
        self.check(others, FIXTURES / "examples/app.trace/toc.xml", "xctoc")

    def test_a_table(self):
        self.check(READERS, FIXTURES / "examples/before/1.frames.tsv", "table")

    def test_the_table_of_the_other_reader(self):
        profile = self.succeeds("xct2tsv", DEMO / "time-profile.xml").bytes
        self.check(TABLE_READERS[:-2], profile, "stacksum|gpu-counter-value")
        trace = self.succeeds("pftrace2tsv", DEMO / "trace.pftrace").bytes
        self.check(["gpuagg", "stacksum -k sample"], trace, "gpu.counters|linux.perf")
