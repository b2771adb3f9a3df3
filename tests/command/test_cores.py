"""Each path that uses threads gives the bytes that one core gives. ThreadSanitizer runs these."""

import gzip

from support import CommandTest


class CoresTest(CommandTest):
    def check(self, command):
        self.program("taskset")
        alone = self.succeeds(f"taskset -c 0 {command}").bytes
        self.assertGreater(alone.count(b"\n"), 2)
        self.assertTrue(self.succeeds(command).bytes == alone, command)

    def test_a_trace_whose_rows_and_pages_go_to_files(self):
        self.generate("make-jank-trace", "t", "--seconds", "1", "--noise", "20")
        for command in ("pftrace2tsv --threads 3", "jankblame -g breakdown", "waitsum"):
            self.check(f"{command} t.pftrace")

    def test_packets_that_are_inflated_ahead(self):
        self.generate("make-jank-trace", "t", "--seconds", "1", "--noise", "20", "--compress")
        for threads in (2, 16):
            self.check(f"pftrace2tsv --threads {threads} -k slice t.pftrace")

    def test_a_plain_table_and_one_that_is_unpacked_ahead(self):
        rows = "".join(f"{n % 7}\t{n}\n" for n in range(400_000))
        self.write("t.tsv", "group\tvalue\n" + rows)
        self.write("t.tsv.gz", gzip.compress((self.folder / "t.tsv").read_bytes(), 1))
        for name in ("t.tsv", "t.tsv.gz"):
            self.check(f"tsv2csv {name}")

    def test_an_export_that_is_converted_ahead(self):
        self.generate("make-gpu-export", ".", 2000)
        self.check("gpuagg -n info.xml value.xml")
