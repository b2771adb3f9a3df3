"""A folder with the files that the manual's examples name, and mocks of adb, xctrace and atos."""

import shutil

from support import ENVIRONMENT, FIXTURES, TOOLS, CommandTest

SAMPLES = ["trace.pftrace", "gpu-counter-value.xml", "gpu-counter-info.xml", "time-profile.xml"]


class ExampleTest(CommandTest):
    def lay_out_examples(self):
        """Empties the folder first. Returns the environment to run the examples in."""
        shutil.rmtree(self.folder)
        shutil.copytree(FIXTURES / "examples", self.folder)
        for name in SAMPLES:
            shutil.copy(FIXTURES / "demo" / name, self.folder)
        self.write("game.pftrace", self.succeeds([TOOLS / "make-game-trace"]).bytes)
        return {"PATH": f"{self.folder / 'bin'}:{ENVIRONMENT['PATH']}"}
