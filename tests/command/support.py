"""What the command tests share: running the programs, and building and reading tables."""

import contextlib
import functools
import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TABTRACE_BUILD", ROOT / "build"))
CORPUS = Path(os.environ.get("TABTRACE_CORPUS", ROOT.parent / "shared" / "corpus"))
TOOLS = ROOT / "tests" / "tools"
FIXTURES = ROOT / "tests" / "fixtures"
DEMO = FIXTURES / "demo"
GENERATED = Path(os.environ.get("TABTRACE_GENERATED", BUILD / "test-inputs"))
SANITIZED = "TABTRACE_SANITIZED" in os.environ

ENVIRONMENT = {
    **{key: value for key, value in os.environ.items() if not key.startswith(("MAKE", "MFLAGS"))},
    "PATH": f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}",
    "PYTHONDONTWRITEBYTECODE": "1",
    # A sanitizer's report must not pass for the status of bad input.
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99",
}


def table(header, *rows):
    """The text of a table, from names separated by spaces and rows that are tuples or dicts."""
    names = header.split()
    cells = [[row.get(name) for name in names] if isinstance(row, dict) else row for row in rows]
    lines = [names] + [["" if cell is None else str(cell) for cell in row] for row in cells]
    return "".join("\t".join(line) + "\n" for line in lines)


def parse_table(text):
    """A dict per row. Cells keep their escapes."""
    header, *lines = (line.split("\t") for line in text.removesuffix("\n").split("\n"))
    assert all(len(line) == len(header) for line in lines), "a row has the wrong width"
    return [dict(zip(header, line)) for line in lines]


def default_signals():
    """A shell cannot trap those that were ignored when it started, as under nohup."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)


def keep_as_seed(command, data):
    """`make fuzz` starts from the small inputs that the tests give to each program."""
    if "TABTRACE_SEEDS" in os.environ and 0 < len(data) <= 16384:
        program = command.split()[0] if isinstance(command, str) else Path(command[0]).name
        name = f"{Path(program).name}-{zlib.crc32(data):08x}"
        Path(os.environ["TABTRACE_SEEDS"], name).write_bytes(data)


@functools.cache
def generators_digest():
    sources = sorted([*TOOLS.glob("make-*"), *TOOLS.glob("*/*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


class Result:
    def __init__(self, done):
        self.status = done.returncode
        self.bytes = done.stdout
        self.stderr = done.stderr.decode(errors="replace")

    @property
    def stdout(self):
        return self.bytes.decode()

    @property
    def rows(self):
        return parse_table(self.stdout)


class CommandTest(unittest.TestCase):
    """A command is a list of words, or a line for sh. Its stdin is text, bytes or a Path."""

    maxDiff = 4000

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_command(self, command, stdin=b"", env=None):
        """Runs it in self.folder, whatever its status."""
        words = ["sh", "-c", command] if isinstance(command, str) else list(map(str, command))
        options = {"cwd": self.folder, "env": {**ENVIRONMENT, **(env or {})}, "timeout": 900}
        if isinstance(stdin, Path):
            with stdin.open("rb") as file:
                done = subprocess.run(words, stdin=file, capture_output=True, **options)
        else:
            data = stdin.encode() if isinstance(stdin, str) else stdin
            keep_as_seed(command, data)
            done = subprocess.run(words, input=data, capture_output=True, **options)
        result = Result(done)
        self.assertNotRegex(result.stderr, "Sanitizer|runtime error:")
        return result

    def succeeds(self, command, stdin=b"", env=None):
        result = self.run_command(command, stdin, env)
        self.assertEqual(result.status, 0, result.stderr)
        return result

    def generate(self, tool, *arguments, into="."):
        """Gives a generator's stdout, and puts the files that it wrote in a folder.

        Generating takes longer than most tests, so every build and run shares the result."""
        words = [tool, *map(str, arguments)]
        kept = GENERATED / hashlib.sha256(repr([generators_digest(), words]).encode()).hexdigest()
        if not kept.exists():
            GENERATED.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=GENERATED) as scratch:
                files = Path(scratch, "new", "files")
                files.mkdir(parents=True)
                line = shlex.join([str(TOOLS / tool), *words[1:]])
                self.succeeds(f"cd {shlex.quote(str(files))} && {line} >../stdout")
                with contextlib.suppress(OSError):  # another test made it meanwhile
                    files.parent.rename(kept)
        shutil.copytree(kept / "files", self.folder / into, dirs_exist_ok=True)
        return (kept / "stdout").read_bytes()

    def rows(self, command, stdin=b"", env=None):
        return self.succeeds(command, stdin, env).rows

    def fails(self, command, stdin, message, status=1, env=None):
        """Checks the status, and that stderr matches the pattern `message`."""
        result = self.run_command(command, stdin, env)
        self.assertRegex(result.stderr, message)
        self.assertEqual(result.status, status, result.stderr)
        return result

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def lacks(self, what):
        """Skips the test, except in CI, where everything must be there."""
        if "TABTRACE_SKIPS_FAIL" in os.environ:
            self.fail(f"{what} is required")
        self.skipTest(f"needs {what}")

    def corpus(self, name):
        """The path of a real file, such as "perfetto/api32_startup_warm.pftrace"."""
        if not CORPUS.is_dir():
            self.lacks("the corpus of real traces (CORPUS=folder)")
        return CORPUS / name

    def program(self, name):
        return shutil.which(name) or self.lacks(name)
