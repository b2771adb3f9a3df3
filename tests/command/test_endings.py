"""A full disk, an unwritable TMPDIR, a closed pipe and Ctrl-C leave no temporary file, and no
table that looks whole."""

import os
import resource
import signal
import subprocess
from pathlib import Path

from examples import ExampleTest
from nights import RECIPES
from support import ENVIRONMENT, default_signals

INPUTS = {
    "trace.tsv": "pftrace2tsv trace.pftrace",
    "launches.tsv": "pftrace2tsv launches.systrace",
    "gpu.tsv": "pftrace2tsv game.pftrace",
    "profile.tsv": "xct2tsv time-profile.xml",
    "raw.tsv": "xct-export app.trace time-sample | xct2tsv",
    "folded.tsv": "stacksum -v folded profile.tsv",
}
# Each with the file for its stdin, which is always a pipe.
FILTERS = {
    "pftrace2tsv": "trace.pftrace",
    "xct2tsv": "time-profile.xml",
    "xctoc": "app.trace/toc.xml",
    "railsum": "trace.tsv",
    "railblame": "trace.tsv",
    "freqsum": "trace.tsv",
    "memsum": "trace.tsv",
    "jankblame": "trace.tsv",
    "janksum": "trace.tsv",
    "startsum": "launches.tsv",
    "gpuagg": "gpu.tsv",
    "stacksum -v chart": "profile.tsv",
    "stackname -n names.tsv": "raw.tsv",
    "xct-symbolize App.dSYM@0x104f00000": "raw.tsv",
    "stack-annotate -b App.dSYM@0x104f00000 -s sources blur": "raw.tsv",
    "tsvstat -g name dur": "trace.tsv",
    "tsvcmp - --vs after/1.frames.tsv": "before/1.frames.tsv",
    "tsvcheck budgets.tsv": "before/1.frames.tsv",
    "tsv2csv": "trace.tsv",
    "tsvplot": "folded.tsv",
    "tsvview": "trace.tsv",
}
SCRIPTS = {
    "xct-export app.trace hitches": None,
    "tracesum -o out/run trace.pftrace": None,
}
NIGHT = f"make -f {RECIPES}/nightly.mk TRACES=traces OUT=out"


class EndingTest(ExampleTest):
    def setUp(self):
        super().setUp()
        self.program("gnuplot")
        self.tmp = self.folder / "tmp"
        self.env = {**ENVIRONMENT, **self.lay_out_examples(), "TMPDIR": str(self.tmp)}
        self.tmp.mkdir()
        for name, command in INPUTS.items():
            self.succeeds(f"{command} > {name}", env=self.env)

    def start(self, command, stdout, most_bytes=None, **variables):
        """As at a prompt: in a process group of its own, which Ctrl-C ends."""

        def prepare():
            default_signals()
            if most_bytes:
                resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        options = {"cwd": self.folder, "env": {**self.env, **variables}, "start_new_session": True}
        pipes = {"stdin": subprocess.PIPE, "stdout": stdout, "stderr": subprocess.PIPE}
        return subprocess.Popen(command.split(), preexec_fn=prepare, **options, **pipes)

    def finish(self, process, source=None):
        """Returns the status, stdout if that is a pipe, and stderr."""
        data = (self.folder / source).read_bytes() if source else b""
        output, errors = process.communicate(data, timeout=300)
        self.assertEqual(list(self.tmp.iterdir()), [])
        self.assertEqual(list(self.folder.rglob("*.part")), [])
        return process.returncode, output, errors.decode()

    def each(self, commands, check):
        for command, source in commands.items():
            with self.subTest(command=command):
                check(command, source)

    def assert_refused(self, name):
        self.fails(f"tsv2csv {name}", "", "an earlier stage failed|empty|cut short")

    def test_a_full_disk_is_an_error(self):
        if not Path("/dev/full").exists():
            self.lacks("/dev/full")

        def check(command, source):
            with open("/dev/full", "wb") as full:
                status, _, errors = self.finish(self.start(command, full), source)
            self.assertRegex(errors, "No space left")
            self.assertEqual(status, 1)

        self.each(FILTERS | SCRIPTS, check)

    def test_a_table_that_fills_the_disk_at_the_end_of_a_row_is_refused_later(self):
        def check(command, source):
            _, whole, _ = self.finish(self.start(command, subprocess.PIPE), source)
            without_last_row = whole.rindex(b"\n", 0, -1) + 1
            with (self.folder / "cut").open("wb") as file:
                status, _, errors = self.finish(self.start(command, file, without_last_row), source)
            self.assertRegex(errors, "cannot write")
            self.assertEqual(status, 1)
            self.assert_refused("cut")

        left_out = ("tsvplot", "stack-annotate", "tsvview")  # larger in TMPDIR, or no table
        self.each({c: s for c, s in FILTERS.items() if not c.startswith(left_out)}, check)

    def test_an_unwritable_tmpdir_is_named_or_not_needed(self):
        def check(command, source):
            usual = self.finish(self.start(command, subprocess.PIPE), source)
            process = self.start(command, subprocess.PIPE, TMPDIR="names.tsv/tmp")
            status, output, errors = self.finish(process, source)
            if (status, output, errors) != usual:
                self.assertRegex(errors, "names.tsv/tmp.*set TMPDIR")
                self.assertEqual(status, 1)
                self.assert_refused(self.write("cut", output).name)
                refused.add(command.split()[0])

        refused = set()
        self.each(FILTERS | SCRIPTS, check)
        self.assertLessEqual({"tsvplot", "xct-export", "tracesum"}, refused)

    def test_a_closed_pipe_ends_it_quietly(self):
        def check(command, source):
            reader, writer = os.pipe()
            os.close(reader)
            process = self.start(command, writer)
            os.close(writer)
            status, _, errors = self.finish(process, source)
            self.assertEqual(errors, "")
            self.assertIn(status, (-signal.SIGPIPE, 128 + signal.SIGPIPE))

        self.each(FILTERS | SCRIPTS, check)

    def test_ctrl_c_while_it_reads(self):
        def check(command, source):
            with (self.folder / "cut").open("wb") as file:
                process = self.start(command, file)
            # More than a pipe holds, so the program is at work when the write returns.
            data = (self.folder / source).read_bytes()
            process.stdin.write(data + b"\n" * (3 << 20) * source.endswith((".tsv", ".xml")))
            process.stdin.flush()
            os.killpg(process.pid, signal.SIGINT)
            process.wait(300)
            status, _, _ = self.finish(process)
            self.assertIn(status, (-signal.SIGINT, 128 + signal.SIGINT))
            self.assert_refused("cut")

        self.each({c: source for c, source in (FILTERS | SCRIPTS).items() if source}, check)

    def interrupt_in(self, program, command):
        """Ctrl-C comes while the command waits for that program."""
        self.write(f"trap/{program}", "#!/bin/sh\nkill -INT 0\n").chmod(0o755)
        path = f"{self.folder / 'trap'}:{self.env['PATH']}"
        status, _, _ = self.finish(self.start(command, subprocess.PIPE, PATH=path))
        self.assertIn(status, (-signal.SIGINT, 128 + signal.SIGINT))
        (self.folder / "trap" / program).unlink()

    def test_ctrl_c_in_an_export_or_a_rule(self):
        self.interrupt_in("xctrace", "xct-export app.trace hitches")
        self.interrupt_in("gnuplot", f"make -f {RECIPES}/rules.mk folded.svg")
        self.assertFalse((self.folder / "folded.svg").exists())

    def test_ctrl_c_in_the_nightly_job(self):
        self.write("traces/b1/game-1.pftrace", (self.folder / "game.pftrace").read_bytes())
        self.interrupt_in("gnuplot", NIGHT)
        self.assertEqual(list(self.folder.glob("out/*index*")), [])
        self.succeeds(NIGHT, env=self.env)
        self.assertIn("Physics::step(float)", (self.folder / "out/index.html").read_text())

    def test_a_killed_nightly_job_leaves_nothing_in_tmpdir(self):
        self.write("traces/b1/game-1.pftrace", (self.folder / "game.pftrace").read_bytes())
        self.write("killer", "#!/bin/sh\nkill -s KILL 0\n").chmod(0o755)
        status, _, _ = self.finish(self.start(f"{NIGHT} RUN=./killer", subprocess.PIPE))
        self.assertEqual(status, -signal.SIGKILL)

    def test_a_full_disk_keeps_the_history_of_the_nightly_job(self):
        self.write("traces/b1/game-1.pftrace", (self.folder / "game.pftrace").read_bytes())
        self.succeeds(NIGHT, env=self.env)
        history = (self.folder / "out/history.tsv").read_bytes()
        self.write("traces/b2/game-1.pftrace", (self.folder / "game.pftrace").read_bytes())
        self.succeeds(f"{NIGHT} summaries", env=self.env)
        status, _, errors = self.finish(self.start(NIGHT, subprocess.PIPE, len(history) - 1))
        self.assertRegex(errors, "nightsum: cannot write")
        self.assertEqual((status, (self.folder / "out/history.tsv").read_bytes()), (2, history))
        self.assertEqual(list(self.folder.glob("out/.history*")), [])
        self.assertIn("b2 against b1", self.succeeds(NIGHT, env=self.env).stdout)
