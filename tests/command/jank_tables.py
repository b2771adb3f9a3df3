"""Builds small synthetic tables of frames, as pftrace2tsv would write them. Times are in ms."""

from support import table

HEADER = (
    "kind ts dur cpu pid tid process thread state waker irq io_wait blocked_on name depth peer "
    "value text cluster capacity max_khz timeline frame display_frame layer jank_type stack affects"
)
APP, UI, RENDER, WORKER, COLLECTOR, GPU_WAITER = 100, 100, 101, 102, 103, 104
SERVER, HOG, FLINGER = 201, 300, 400
THREADS = {
    UI: (APP, "com.shop", "com.shop"),
    RENDER: (APP, "com.shop", "RenderThread"),
    WORKER: (APP, "com.shop", "loader"),
    COLLECTOR: (APP, "com.shop", "HeapTaskDaemon"),
    GPU_WAITER: (APP, "com.shop", "GPU completion"),
    SERVER: (200, "system_server", "binder:200_1"),
    HOG: (300, "/system/bin/indexer", "scan"),
}
MISSED = "App Deadline Missed"
PERIOD = 10
START = 5000


def ns(ms):
    return round(ms * 1_000_000)


class Trace:
    """The display's period and each frame's budget are 10 ms. The app runs on CPU 1."""

    def __init__(self):
        self.head = [{"kind": "meta", "name": "trace_start", "text": ns(START)}]
        self.rows = []

    def add(self, kind, ts, dur=None, tid=None, **cells):
        names = dict(zip(("pid", "process", "thread"), THREADS.get(tid, ())))
        dur = None if dur is None else ns(dur)
        self.rows.append({"kind": kind, "ts": ns(ts), "dur": dur, "tid": tid, **names, **cells})

    def timeline(self, token, due, start, end, jank_type="None", **cells):
        """Leaves out the expected row if `due` is None, and the actual one's dur if `end` is."""
        cells = {"pid": APP, "process": "com.shop", "layer": "TX - com.shop/.Cart#7", **cells}
        cells |= {"frame": token, "display_frame": token + 1000}
        if due is not None:
            self.add("frame", due, PERIOD, timeline="expected", **cells)
        dur = None if end is None else end - start
        self.add("frame", start, dur, timeline="actual", jank_type=jank_type, **cells)

    def play(self, tid, ts, steps):
        """Plays a list of steps on a thread, and returns when it was done.

        A step is a number (ms of running), a dict (a state row, with its `ms`), or a tuple
        (a slice: its name, or a dict of its cells, and then its own steps).
        """
        for step in steps:
            if isinstance(step, tuple):
                cells = step[0] if isinstance(step[0], dict) else {"name": step[0]}
                self.add("slice", ts, 0, tid, **cells)
                row, end = self.rows[-1], self.play(tid, ts, step[1:])
                row["dur"], ts = ns(end) - ns(ts), end
                continue
            cells = dict(step) if isinstance(step, dict) else running(step)
            length, waker = cells.pop("ms"), cells.pop("woken_by", None)
            self.add("state", ts, length, tid, **cells)
            ts += length
            if waker is not None:
                self.add("state", ts, 0, tid, state="R", waker=waker, irq=0)
        return ts

    def frame(self, token, bind=(1,), draw=(1,), gpu=1, before=(), start=None, jank_type=None):
        """Frame N is due N periods into the trace. A healthy one takes 3 + 1 + 1 + 1 ms.

        It has the jank type that its length calls for, unless one is given. Returns its end.
        """
        due = START + token * PERIOD
        start = self.play(UI, due if start is None else start, before)
        ui = (f"Choreographer#doFrame {token}", ("layout", 3), (f"bind item {token}", *bind))
        handed = self.play(UI, start, [ui])
        do_frame = next(row for row in reversed(self.rows) if row.get("name") == ui[0])
        do_frame["dur"] += ns(0.01)
        drawn = self.play(RENDER, handed, [(f"DrawFrames {token}", ("flush", *draw))])
        self.add("slice", drawn, gpu, GPU_WAITER, name=f"waiting for GPU completion {token}")
        end = drawn + gpu
        self.timeline(token, due, start, end, jank_type or (MISSED, "None")[end <= due + PERIOD])
        return end

    def healthy(self, tokens):
        for token in tokens:
            self.frame(token)
        return self

    def without_timeline(self):
        self.rows = [row for row in self.rows if row["kind"] != "frame"]
        for row in self.rows:
            if row.get("name", "").startswith(("Choreographer#doFrame", "DrawFrames")):
                row["name"] = row["name"].split()[0].removesuffix("s")
        return self

    def text(self, without=()):
        rows = sorted(self.rows, key=lambda row: row["ts"])
        return table(HEADER, *(row for row in self.head + rows if row["kind"] not in without))


def running(ms, cpu=1):
    return {"ms": ms, "state": "Running", "cpu": cpu}


def asleep(ms, woken_by=None):
    return {"ms": ms, "state": "S", "woken_by": woken_by}


def around(**frame):
    """A trace whose frame 10 is as given, between healthy ones."""
    trace = Trace().healthy(range(1, 10))
    trace.frame(10, **frame)
    return trace.healthy(range(15, 20))
