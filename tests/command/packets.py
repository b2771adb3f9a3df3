"""Small Perfetto traces, built field by field. A message is a dict from field number to value."""

import struct

from jank_sim.wire import varint
from support import CommandTest

SLEEPING, BLOCKED, PREEMPTED = 1, 2, 0x100
CLEARED, NEEDS_STATE = 1, 2


def encode_field(number, value):
    if isinstance(value, list):
        return b"".join(encode_field(number, item) for item in value)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, float):
        return varint(number << 3 | 1) + struct.pack("<d", value)
    body = encode(value) if isinstance(value, dict) else value
    body = body.encode() if isinstance(body, str) else body
    return varint(number << 3 | 2) + varint(len(body)) + body


def encode(message):
    return b"".join(encode_field(*field) for field in message.items())


def packed(values):
    return b"".join(map(varint, values))


def trace(*packets):
    return encode({1: list(packets)})


def kernel(release="5.10.0"):
    return {45: {1: {1: "Linux", 3: release}}}


def started(ts):
    return {8: ts, 69: {2: 1}}


def snapshot(clocks, sequence=1):
    return {10: sequence, 6: {1: [{1: clock, 2: ts} for clock, ts in clocks.items()]}}


def processes(ts, named, threads=()):
    """`named` maps a pid to its command. A thread is (tid, name, pid)."""
    listed = [{1: pid, 2: 1, 3: name} for pid, name in named.items()]
    return {8: ts, 2: {1: listed, 2: [{1: tid, 2: name, 3: pid} for tid, name, pid in threads]}}


def event(ts, tid, number, payload):
    return {1: ts, 2: tid, number: payload}


def mark(ts, tid, text):
    return event(ts, tid, 3, {2: text})


def switch(ts, previous, state, following, prio=120):
    names = {1: f"t{previous}", 5: f"t{following}"}
    return event(ts, previous, 4, {**names, 2: previous, 4: state, 6: following, 7: prio})


def waking(ts, waker, woken):
    return event(ts, waker, 20, {1: f"t{woken}", 2: woken})


def bundle(cpu, *events, fields=None):
    return {10: 1, 1: {1: cpu, 2: list(events), **(fields or {})}}


def steps(times):
    return packed(ts - before for before, ts in zip([0, *times], times))


def compact(cpu, switches=(), wakings=()):
    """A switch is (ts, previous state, next tid), and a waking (ts, tid, flags)."""
    times, states, tids = zip(*switches) if switches else ((), (), ())
    columns = {5: [f"t{tid}" for tid in tids] + ["woken"]}
    columns |= {1: steps(times), 2: packed(states), 3: packed(tids)}
    columns |= {4: packed(120 for _ in tids), 6: packed(range(len(tids)))}
    times, tids, flags = zip(*wakings) if wakings else ((), (), ())
    zeros = packed(0 for _ in tids)
    columns |= {7: steps(times), 8: packed(tids), 9: zeros, 10: zeros, 11: zeros, 12: packed(flags)}
    return {10: 1, 1: {1: cpu, 4: columns}}


class TraceTest(CommandTest):
    def cells(self, kinds, columns, data, options=""):
        """The rows of a trace, or of a list of packets, with their cells joined by `|`."""
        data = trace(*data) if isinstance(data, list) else data
        result = self.succeeds(f"pftrace2tsv -k {kinds} {options}", data)
        return ["|".join(row[name] for name in columns.split()) for row in result.rows]

    def check(self, kinds, columns, data, *expected):
        self.assertEqual(self.cells(kinds, columns, data), list(expected))
