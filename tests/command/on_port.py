"""A port, which `make portability` prepares in TABTRACE_PORT, writes the usual build's bytes."""

import os
import shlex
from pathlib import Path

from tour import TourTest

PORT = Path(os.environ["TABTRACE_PORT"])
SUMMARIES = {
    "perfetto": (
        "pftrace2tsv",
        "railsum;railsum -g battery;railblame;freqsum;startsum;janksum;jankblame;gpuagg;stacksum",
    ),
    "xctrace": ("xct2tsv", "gpuagg;stacksum;stacksum -v tree;tsvstat dur;tsv2csv"),
}


class PortTest(TourTest):
    def test_the_examples_of_the_manual(self):
        self.check_examples(PORT)

    def test_real_traces_with_their_messages(self):
        for folder, (reader, summaries) in SUMMARIES.items():
            files = [path for path in self.corpus(folder).iterdir() if path.is_file()]
            self.assertTrue(files)
            for path in sorted(files):
                commands = [f"{reader} <{shlex.quote(str(path))} 2>&1 >table; echo $?"]
                commands += [f"{summary} <table 2>&1; echo $?" for summary in summaries.split(";")]
                with self.subTest(path.name):
                    self.check_same(PORT, commands)
