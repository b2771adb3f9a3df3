"""Small synthetic tables of threads that wait for each other. Times are in ms."""

from jank_tables import SERVER, START, UI, WORKER, Trace, asleep, ns, running
from support import CommandTest

OWNER = 202
OF_SYSTEM = {"pid": 200, "process": "system_server"}


def played(steps, start=START):
    """A trace in which each tid of the dict plays its steps, all from the same start."""
    trace = Trace()
    for tid, own in steps.items():
        trace.play(tid, start, own)
    for row in trace.rows:
        if row["tid"] == OWNER:
            row.update(OF_SYSTEM, thread="android.anim")
    return trace


def ending(trace, end):
    trace.head.append({"kind": "meta", "name": "trace_end", "text": ns(end)})
    return trace


def runnable(ms):
    return {"ms": ms, "state": "R"}


def blocked(ms, function="submit_bio_wait", io_wait=1):
    return {"ms": ms, "state": "D", "io_wait": io_wait, "blocked_on": function}


def lock(owner, *steps):
    return (f"Lock contention on a monitor lock (owner tid: {owner})", *steps)


def monitor(owner, name, *steps):
    """As Android 13 marks it: the number in the outer slice is no tid."""
    at = "void com.shop.Cache.put(int)(Cache.java:8) waiters=0 blocking from int a.B.c()(B.java:1)"
    return (f"monitor contention with owner {name} (17) at {at}", lock(owner, *steps))


def call(server, *steps):
    return ({"name": "binder transaction", "peer": server}, *steps)


def reply(client, *steps, method="IWindowSession::relayout"):
    return ({"name": "binder reply", "peer": client}, (f"AIDL::java::{method}::server", *steps))


def through_binder_to_lock():
    """`load` runs for 2 ms, and waits 10 for a server that runs for 3 and waits 7 for a lock."""
    return played(
        {
            UI: [("load", 2, call(SERVER, asleep(10, SERVER)))],
            SERVER: [asleep(2, UI), reply(UI, 3, monitor(OWNER, "android.anim", asleep(7, OWNER)))],
            OWNER: [("addWindow", running(12, cpu=2))],
        }
    )


def chain_of_locks(count):
    """`load` waits 10 ms for the first of `count` unnamed threads, of which only the last runs."""
    tids = [UI, *range(901, 901 + count)]
    steps = {tid: [lock(owner, asleep(10, owner))] for tid, owner in zip(tids, tids[1:])}
    return played({**steps, UI: [("load", *steps[UI])], tids[-1]: [10]})


def deadlock():
    """From 1 ms on, and until the trace ends at 400, two threads wait for each other's lock."""
    trace = played({UI: [1], WORKER: [running(1, cpu=2)], SERVER: [asleep(399), 1]})
    trace.add("slice", START, None, UI, name="load")
    for tid, owner in ((UI, WORKER), (WORKER, UI)):
        trace.add("slice", START + 1, None, tid, name=lock(owner)[0])
        trace.add("state", START + 1, None, tid, state="S")
    return ending(trace, START + 400)


class BlameTest(CommandTest):
    def cells(self, command, trace, columns, without=()):
        """Those columns of each row, joined by '|'. The result stays in self.result."""
        self.result = self.succeeds(command, trace.text(without))
        return ["|".join(row[name] for name in columns.split()) for row in self.result.rows]

    def stacks(self, command, trace):
        rows = self.rows(f"{command} -v stacks", trace.text())
        self.assertEqual({row["weight_unit"] for row in rows}, {"ns"})
        return {row["stack"]: int(row["weight"]) / 1e6 for row in rows}
