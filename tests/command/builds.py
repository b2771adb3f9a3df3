"""Tiny synthetic systraces and Macrobenchmark files, whose figures follow by arithmetic."""

import json

APP, SYSTEM_UI = "com.shop", "com.android.systemui"


class Systrace:
    """Times are in ms. A slice is (name, ms)."""

    def __init__(self):
        self.marks, self.processes = [], {900: "system_server"}

    def mark(self, ts, pid, text, tid=None):
        thread = "RenderThread" if tid else self.processes[pid][-15:]
        head = f"{thread}-{tid or pid} ({pid}) [000] .... {100 + ts / 1000:.6f}"
        self.marks.append((ts, f"{head}: tracing_mark_write: {text}\n"))

    def play(self, ts, pid, name, *inside, ms=0, tid=None):
        self.mark(ts, pid, f"B|{pid}|{name}", tid)
        for child, length in inside:
            ts = self.play(ts, pid, child, ms=length)
        self.mark(ts + ms, pid, f"E|{pid}", tid)
        return ts + ms

    def frame(self, ts, pid, number, *slices):
        """It takes the slices' time, and 1 ms to draw."""
        ts = self.play(ts, pid, f"Choreographer#doFrame {number}", *slices, ms=0.01)
        return self.play(ts - 0.01, pid, f"DrawFrames {number}", ms=1, tid=pid + 1)

    def scroll(self, *slices, process=APP, pid=4000, frames=10, every=50):
        self.processes[pid] = process
        for number in range(frames):
            self.frame(1000 + number * every, pid, number + 10, *slices)
        return self

    def launch(self, *slices):
        """It takes the slices' time, and 23 ms."""
        self.processes[4000] = APP
        self.mark(0, 900, "S|900|launchingActivity#1|0")
        ts = self.play(10, 4000, "bindApplication", *slices)
        ts = self.play(self.play(ts, 4000, "activityStart", ms=5), 4000, "activityResume", ms=5)
        ts = self.frame(ts, 4000, 1, ("traversal", 2)) + 1
        self.mark(ts, 900, "F|900|launchingActivity#1|0")
        self.mark(ts, 900, f"I|900|launchingActivity#1:completed-cold:{APP}")
        return self

    def hang(self, ms):
        self.play(300, 4000, "save", ms=ms)
        return self

    def text(self):
        dump = "USER PID PPID VSZ RSS WCHAN PC S NAME COMM\n"
        dump += "".join(f"u0 {pid} 1 0 0 0 0 S {name} x\n" for pid, name in self.processes.items())
        lines = "".join(line for _, line in sorted(self.marks, key=lambda mark: mark[0]))
        return f"PROCESS DUMP\n{dump}TRACE:\n# tracer: nop\n{lines}"


def record(test, folder, make, runs=5, scenario="scroll"):
    """`make` gives a run's Systrace from its noise, which is 0 to 0.04 ms."""
    for run in range(runs):
        test.write(f"{folder}/{scenario}-{run}.systrace", make(run / 100).text())


def scrolling(ms, name="bind", **options):
    return lambda noise: Systrace().scroll(("layout", 3), (name, ms + noise), **options)


def benchmark_data(name="open", **metrics):
    """A metric is a list with a number, or a list of samples, for each iteration."""
    kinds = {"metrics": {}, "sampledMetrics": {}}
    for metric, runs in metrics.items():
        kinds["sampledMetrics" if isinstance(runs[0], list) else "metrics"][metric] = {"runs": runs}
    return json.dumps({"benchmarks": [{"name": name, "className": "com.shop.Bench", **kinds}]})
