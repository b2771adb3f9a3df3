"""What stacksum --format writes, as pprof and speedscope's schema see it."""

import re

from heaps import heap_trace
from support import BUILD, DEMO, CommandTest

SCHEMA = BUILD / "viewers/node_modules/speedscope/dist/release/file-format-schema.json"


class Viewers(CommandTest):
    def profiles(self):
        yield self.generate("make-game-trace"), "ns"
        yield DEMO / "time-profile.xml", "ns"
        yield DEMO / "trace.pftrace", "ns"
        yield heap_trace(4096, 8192), "B"

    def test_pprof_finds_the_same_weights(self):
        for data, unit in self.profiles():
            self.succeeds("stacksum --demangle --format pprof > p.pb.gz", data)
            top = self.succeeds(f"go tool pprof -top -nodefraction 0 -unit {unit} p.pb.gz").stdout
            found = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+% +(.*)", top, re.MULTILINE)
            rows = self.rows("stacksum --demangle", data)
            expected = [(r["self"], r["total"], r["symbol"]) for r in rows if r["total"] != "0"]
            self.assertCountEqual(found, expected)

    def test_speedscopes_schema_takes_the_file(self):
        for data, _ in self.profiles():
            self.succeeds("stacksum --demangle --format speedscope > p.json", data)
            self.succeeds(["jsonschema", "-i", "p.json", SCHEMA])
        self.succeeds("sed s/weights/sizes/ p.json > bad.json")
        self.fails(["jsonschema", "-i", "bad.json", SCHEMA], "", "not valid")
