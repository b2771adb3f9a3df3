"""Each path that uses threads gives the bytes that one core gives. ThreadSanitizer runs these."""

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

    def test_an_export_that_is_converted_ahead(self):
        self.generate("make-gpu-export", ".", 2000)
        self.check("gpuagg -n info.xml value.xml")
