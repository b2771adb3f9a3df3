"""The manual's examples, and a folder with their files and with mocks of adb, xctrace and atos."""

import re
import shutil

from heaps import heap_trace
from support import DEMO, ENVIRONMENT, FIXTURES, ROOT, CommandTest

PAGES = sorted((ROOT / "man").glob("*.[1-9]"))
SAMPLES = ["trace.pftrace", "gpu-counter-value.xml", "gpu-counter-info.xml", "time-profile.xml"]


def page_of(program):
    return (ROOT / "man" / f"{program}.1").read_text()


def column_lists(text):
    sections = re.split(r"^\.S[hs] ", text, flags=re.MULTILINE)
    lists = [" , ".join(re.findall(r"^\.It Ic (.*)", part, re.MULTILINE)) for part in sections]
    return [names.split(" , ") for names in lists if names]


class ExampleTest(CommandTest):
    def lay_out_examples(self):
        """Empties the folder first. Returns the environment to run the examples in."""
        shutil.rmtree(self.folder)
        shutil.copytree(FIXTURES / "examples", self.folder)
        for name in SAMPLES:
            shutil.copy(DEMO / name, self.folder)
        for name in ("old", "new"):
            shutil.copytree(DEMO / name, self.folder / name)
        self.write("game.pftrace", self.generate("make-game-trace"))
        self.write("leak.pftrace", heap_trace(4096, 8192))
        self.write("fixed.pftrace", heap_trace(4096, 0))
        self.generate("make-ios-run", "ios")
        return {"PATH": f"{self.folder / 'bin'}:{ENVIRONMENT['PATH']}"}
