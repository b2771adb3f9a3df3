"""Holds another build or installation against the usual one, on the examples of the manual."""

import os
import re
from pathlib import Path

from examples import PAGES, ExampleTest
from manual import examples_of
from support import BUILD, ENVIRONMENT

FILE_TIME = re.compile(rb"@\d{10}\.\d{9}")  # by which the nightly job knows a trace
SYSTEM_PATH = os.environ["PATH"]


class TourTest(ExampleTest):
    def environment(self, prefix: Path):
        """The mocks of adb, xctrace and atos come first. The usual build runs in the C locale."""
        path = os.pathsep.join([str(self.folder / "bin"), str(prefix / "bin"), SYSTEM_PATH])
        return {"PATH": path, "LC_ALL": "C" if prefix == BUILD else ENVIRONMENT.get("LC_ALL", "C")}

    def take_tour(self, prefix, commands):
        """What each command prints among the samples, and then the files that they left."""
        self.lay_out_examples()
        seen = {line: self.succeeds(line, env=self.environment(prefix)).bytes for line in commands}
        for path in self.folder.rglob("*"):
            if path.is_file() and "mock-phone" not in path.parts:
                seen[str(path.relative_to(self.folder))] = path.read_bytes()
        return {name: FILE_TIME.sub(b"", content) for name, content in seen.items()}

    def check_same(self, prefix, commands):
        usual, other = self.take_tour(BUILD, commands), self.take_tour(prefix, commands)
        self.assertEqual(other.keys(), usual.keys())
        for name, content in usual.items():
            for pair in zip(other[name].splitlines(), content.splitlines()):
                self.assertEqual(*pair, name)
            self.assertEqual(len(other[name]), len(content), name)

    def check_examples(self, prefix, pages=PAGES):
        for page in pages:
            with self.subTest(page.name):
                self.assertTrue(examples_of(page) or page.suffix != ".1")
                self.check_same(prefix, examples_of(page))
