"""One CPU's ftrace buffer, written out as FtraceEventBundle packets."""

from functools import lru_cache
from typing import NamedTuple

from .recorder import Recorder, Source
from .wire import nested, number, numbers, packed, reserved, text, varint

CPU_FREQUENCY, CPU_IDLE, BINDER_TRANSACTION, BINDER_RECEIVED, DEVFREQ = 11, 13, 50, 51, 541
EVENTS_PER_BUNDLE = 1500
IRQS_OFF, HARD_IRQ = 0x01, 0x08


class Task(NamedTuple):
    """A thread as scheduler events name it."""

    tid: int
    comm: str
    prio: int


@lru_cache(maxsize=4096)
def marker(line: str) -> bytes:
    """The event for a line of atrace text."""
    return reserved(3, text(2, line + "\n"))


@lru_cache(maxsize=4096)
def event_of(field: int, *values: int) -> bytes:
    """An event whose fields are all integers."""
    return reserved(field, numbers(*values))


@lru_cache(maxsize=4096)
def _task_fields(first: int, task: Task) -> bytes:
    return text(first, task.comm) + number(first + 1, task.tid) + number(first + 2, task.prio)


class CpuBuffer:
    def __init__(self, recorder: Recorder, cpu: int, compact: bool) -> None:
        self._recorder = recorder
        self._cpu = cpu
        self._compact = compact
        self._previous_end = 0
        self._latest = 0
        self._reset()

    def event(self, now: int, tid: int, payload: bytes) -> None:
        self._events.append(reserved(2, b"\x08", varint(now), b"\x10", varint(tid), payload))
        self._added(now)

    def switch(self, now: int, old: Task, state: int, new: Task) -> None:
        if self._compact:
            self._switches.append((now, state, new.tid, new.prio, self._comm_index(new)))
            self._added(now)
        else:
            fields = _task_fields(1, old), number(4, state), _task_fields(5, new)
            self.event(now, old.tid, reserved(4, *fields))

    def waking(self, now: int, waker: int, task: Task, target: int, in_irq: bool) -> None:
        if self._compact:
            flags = IRQS_OFF | (HARD_IRQ if in_irq else 0)
            self._wakings.append((now, task.tid, target, task.prio, self._comm_index(task), flags))
            self._added(now)
        else:
            fields = _task_fields(1, task), number(4, 1), number(5, target)
            self.event(now, waker, reserved(20, *fields))

    def blocked_reason(self, now: int, waker: int, tid: int, function: str, io_wait: bool) -> None:
        symbol = self._symbols.setdefault(function, len(self._symbols) + 1)
        self.event(now, waker, event_of(18, tid, symbol, io_wait))

    def flush(self) -> None:
        if not self._count:
            return
        parts = [number(1, self._cpu), *self._events]
        if self._switches or self._wakings:
            parts.append(
                reserved(
                    4,
                    *(text(5, comm) for comm in self._comms),
                    _columns(self._switches, (1, 2, 3, 4, 6)),
                    _columns(self._wakings, (7, 8, 9, 10, 11, 12)),
                )
            )
        parts.append(number(10, self._previous_end))
        packet = reserved(1, *parts)
        if self._symbols:  # each bundle clears the sequence and numbers its symbols from 1
            entries = (nested(26, number(1, i), text(2, name)) for name, i in self._symbols.items())
            packet += number(13, 1) + reserved(12, *entries)
        self._recorder.packet(Source.FTRACE, packet)
        self._previous_end = self._latest
        self._reset()

    def _reset(self) -> None:
        self._count = 0
        self._events: list[bytes] = []
        self._switches: list[tuple[int, ...]] = []
        self._wakings: list[tuple[int, ...]] = []
        self._comms: dict[str, int] = {}
        self._symbols: dict[str, int] = {}

    def _comm_index(self, task: Task) -> int:
        return self._comms.setdefault(task.comm, len(self._comms))

    def _added(self, now: int) -> None:
        self._latest = now
        self._count += 1
        if self._count >= EVENTS_PER_BUNDLE:
            self.flush()


def _columns(rows: list[tuple[int, ...]], fields: tuple[int, ...]) -> bytes:
    """Rows as parallel packed arrays; the first column is a time, stored as deltas."""
    if not rows:
        return b""
    times, *others = zip(*rows)
    deltas = [time - before for before, time in zip((0, *times), times)]
    return b"".join(packed(field, column) for field, column in zip(fields, (deltas, *others)))
