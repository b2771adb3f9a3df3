"""Every summary gives the same bytes for a trace or an export as for its reader's table.

Some real files get some of the commands each. With TABTRACE_THOROUGH set, all get all, which takes
a few minutes.
"""

import gzip
import os
import random
import re

from support import DEMO, FIXTURES, CommandTest

# Beside those that tracesum lists.
OTHER_VIEWS = [
    "jankblame --visible",
    "janksum --every 200ms",
    "memsum -g gc",
    "startblame --full -g phase",
    "startblame -g reason",
    "startblame -v stacks",
    "sliceblame -s *ra* -e",
    "sliceblame -s *ra* -v stacks",
    "sliceblame -t RenderThread --from 100ms --to 400ms",
    "hangblame --over 5ms",
    "slicesum --exact",
    "waitsum -e",
    "cpusum -g thread",
    "cpusum -g cluster",
]
OF_EXPORTS = ["gpuagg", "stacksum", "stacksum -v folded", "slicesum", "hangblame", "janksum"]
OF_EXPORTS += ["jankblame", "startsum", "startblame", "memsum", "railsum"]
THOROUGH = "TABTRACE_THOROUGH" in os.environ
TURNS = 1 if THOROUGH else 6
ALL_TRACES = "perfetto/*trace* android/*_* profiles/*_* profiles/*.json"
SOME_TRACES = "perfetto/api32* perfetto/now* perfetto/pixel8* perfetto/wear* android/launch*before*"


def outcome(result):
    """A message may name a line of the table, so of a failure only the status counts."""
    return result.status, re.sub(rb"#error: .*\n", b"", result.bytes)


class BothWaysTest(CommandTest):
    def commands(self):
        listed = [row["command"].replace("SLICE", "layout") for row in self.rows("tracesum --list")]
        whole = [each for each in listed if not re.match("pftrace2tsv|.*FRAME", each)]
        return whole + OTHER_VIEWS

    def compare(self, reader, path, commands):
        """Gives the commands that wrote rows."""
        table = self.write("table.tsv", self.run_command([reader, path]).bytes)
        answered = set()
        for command in commands:
            with self.subTest(file=path.name, command=command):
                direct = self.run_command([*command.split(), path])
                piped = self.run_command(command.split(), table)
                self.assertIn(direct.status, (0, 1), direct.stderr)
                self.assertTrue(outcome(direct) == outcome(piped), direct.stderr + piped.stderr)
                if direct.status == 0 and direct.bytes.count(b"\n") > 1:
                    answered.add(command)
        return answered

    def compare_in_turn(self, reader, paths, commands):
        answered = set()
        for turn, path in enumerate(paths):
            answered |= self.compare(reader, path, commands[turn % TURNS :: TURNS])
        return answered

    def test_generated_traces(self):
        commands = self.commands()
        options = "--seconds 1.5 --noise 0.1 --jank-rate 0.3 --launches 1 --launch-fault 260"
        self.generate("make-jank-trace", "t", *options.split())
        answered = self.compare("pftrace2tsv", self.folder / "t.pftrace", commands)
        game = self.write("game.pftrace", self.generate("make-game-trace"))
        answered |= self.compare("pftrace2tsv", game, set(commands) - answered)
        self.assertEqual({each for each in set(commands) - answered if "alloc" not in each}, set())

    def test_a_text_trace_and_one_without_a_timeline(self):
        options = "--seconds 1 --noise 0.1 --jank-rate 0.3 --no-timeline --plain-sched --compress"
        self.generate("make-jank-trace", "t", *options.split())
        for path in (self.folder / "t.pftrace", FIXTURES / "examples" / "launches.systrace"):
            commands = [each for each in self.commands() if each.startswith(("jank", "start"))]
            self.assertGreater(len(self.compare("pftrace2tsv", path, commands)), 4)

    def test_generated_exports(self):
        for name, command in (("gpu-counter-value", "gpuagg"), ("time-profile", "stacksum")):
            self.assertTrue(self.compare("xct2tsv", DEMO / f"{name}.xml", [command]))

    def test_real_traces(self):
        patterns = (ALL_TRACES if THOROUGH else SOME_TRACES).split()
        paths = [path for each in patterns for path in sorted(self.corpus("").glob(each))]
        self.assertGreater(len(self.compare_in_turn("pftrace2tsv", paths, self.commands())), 15)

    def test_a_real_heap_profile(self):
        commands = [each for each in self.commands() if "alloc" in each]
        path = self.corpus("profiles/heapprofd_leak.pftrace")
        self.assertEqual(self.compare("pftrace2tsv", path, commands), set(commands))

    def test_real_exports(self):
        paths = [p for p in sorted(self.corpus("xctrace").glob("*.xml")) if "toc-" not in p.name]
        answered = self.compare_in_turn("xct2tsv", paths[:: 1 if THOROUGH else 3], OF_EXPORTS)
        for name in ("time-profile-rust-basic", "gpu-counter-value-x15", "hitches-ios26"):
            answered |= self.compare("xct2tsv", self.corpus(f"xctrace/{name}.xml"), OF_EXPORTS)
        self.assertLessEqual({"stacksum", "gpuagg"}, answered)

    def test_a_trace_with_loss_gives_the_warning_and_the_summary(self):
        self.generate("make-jank-trace", "t", "--seconds", "1", "--noise", "0.1", "--wrap")
        whole = (DEMO / "trace.pftrace").read_bytes()
        cut = self.write("cut.pftrace", whole[: len(whole) // 3])
        commands = ["janksum", "jankblame", "slicesum", "waitsum", "cpusum", "freqsum"]
        for path in (self.folder / "t.pftrace", cut):
            self.assertGreaterEqual(len(self.compare("pftrace2tsv", path, commands)), 5)
            warnings = self.succeeds(["pftrace2tsv", path]).stderr.splitlines()
            self.assertTrue(warnings)
            for command in commands:
                self.assertIn(
                    warnings[0].split("pftrace: ", 1)[1], self.succeeds([command, path]).stderr
                )

    def test_a_refused_trace_gives_the_readers_message_and_no_summary(self):
        packed = bytearray(gzip.compress((DEMO / "trace.pftrace").read_bytes(), 1))
        packed[-6] ^= 1  # in the checksum, so that all of the trace is read first
        path = self.write("bad.pftrace.gz", packed)
        message = self.fails(["pftrace2tsv", path], "", ".").stderr.split(": ", 1)[1]
        for program in sorted({each.split()[0] for each in self.commands()} - {"sliceblame"}):
            result = self.fails([program, path], "", re.escape(message))
            self.assertEqual(outcome(result), (1, b""), program)

    def test_random_damage(self):
        self.generate("make-jank-trace", "t", "--seconds", "0.5", "--noise", "0.1")
        whole = (self.folder / "t.pftrace").read_bytes()
        # railsum skips the kernel's events unread, and so does not see damage in them.
        commands = [each for each in self.commands() if not each.startswith("railsum")]
        for seed in range(6):
            rng, damaged = random.Random(seed), bytearray(whole)
            for _ in range(1 + seed):
                damaged[rng.randrange(len(damaged))] = rng.randrange(256)
            path = self.write(f"seed-{seed}.pftrace", damaged)
            self.compare("pftrace2tsv", path, commands[seed % TURNS :: TURNS])
