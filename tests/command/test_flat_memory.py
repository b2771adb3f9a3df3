"""A recording of ten times the length takes the summaries no more memory."""

import sys

from jank_tables import HEADER, SERVER, START, UI, Trace, asleep, ns
from support import SANITIZED, CommandTest, table
from thread_tables import call

COMMANDS = (
    "jankblame",
    "startblame",
    "sliceblame -s Choreographer#doFrame",
    f"sliceblame -t {UI} -v stacks",
    "hangblame",
    "slicesum -s flush",
    "waitsum",
    "cpusum",
)
TOKENS = range(777_000, 777_010)
# For the caches of the temporary files, which the shorter run does not fill.
ALLOWANCE_KB = 8000


def recording(tenths):
    """The same tenth of a second over and over, all in one launch. One frame in it is late."""
    trace = Trace()
    for number, token in enumerate(TOKENS):
        trace.frame(token, bind=[call(SERVER, asleep(1 if number else 6, SERVER))])
    rows = sorted(trace.rows, key=lambda row: row["ts"])
    times = [row["ts"] - ns(TOKENS[0] * 10) for row in rows]
    tenth = table(HEADER, *({**row, "ts": "%d"} for row in rows)).split("\n", 1)[1]
    launch = Trace()
    launch.add("slice", START - 2, 100 * tenths, name="launching: com.shop", pid=200)
    launch.add("slice", START - 1, 1, UI, name="activityStart")
    launch.add("slice", START - 1, 1, UI, name="reportFullyDrawn")
    return launch.text() + "".join(
        tenth.replace("77700", str(n + 1)) % tuple(ts + ns(100 * n) for ts in times)
        for n in range(tenths)
    )


class FlatMemoryTest(CommandTest):
    def peak_kb(self, command, path):
        time = self.program("gtime" if sys.platform == "darwin" else "time")
        result = self.succeeds([time, "-f", "%M", *command.split(), path])
        self.assertTrue(result.rows or command == "hangblame")
        return int(result.stderr.split()[-1])

    def test_ten_times_the_length(self):
        if SANITIZED:
            self.skipTest("a sanitizer holds freed memory back")
        short, long = (self.write(f"{n}.tsv", recording(n)) for n in (500, 5000))
        for command in COMMANDS:
            with self.subTest(command):
                short_kb, long_kb = self.peak_kb(command, short), self.peak_kb(command, long)
                self.assertLess(long_kb, short_kb + ALLOWANCE_KB)

    def test_slicesum_keeps_the_durations_of_one_thread_at_a_time(self):
        if SANITIZED:
            self.skipTest("a sanitizer holds freed memory back")
        names = [first + second for first in "ghijklmn" for second in "ghijklmn"]
        rows = "".join(
            f"slice\t@\t1\t1\t{tid}\tapp\t{thread}\t{name}\t\t0\n"
            for tid, thread in enumerate(names, 1)
            for name in names
        )
        header = "kind\tts\tdur\tpid\ttid\tprocess\tthread\tname\ttrack\tdepth\n"
        short, long = (
            self.write(f"{n}.tsv", header + "".join(rows.replace("@", str(i)) for i in range(n)))
            for n in (50, 500)
        )
        self.assertLess(self.peak_kb("slicesum", long), self.peak_kb("slicesum", short) + 4000)
