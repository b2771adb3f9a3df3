"""The parts of simpleperf reports and ART method traces."""

import struct
from collections.abc import Iterable

from jank_sim.wire import nested, number, numbers, text

SIMPLEPERF_HEADER, SIMPLEPERF_END = b"SIMPLEPERF\1\0", bytes(4)
ENTER, EXIT, UNWIND = range(3)


def record(field: int, *parts: bytes) -> bytes:
    body = nested(field, *parts)
    return struct.pack("<I", len(body)) + body


def calls(*frames: tuple[int, int, int]) -> bytes:
    """From the leaf, each (address, file, symbol)."""
    return b"".join(nested(3, numbers(*frame)) for frame in frames)


def sample(ts: int, tid: int, chain: bytes, count: int, event: int = 0) -> bytes:
    return record(1, numbers(ts, tid), chain, number(4, count), number(5, event))


def binary(file: int, path: str, symbols: Iterable[str]) -> bytes:
    return record(3, numbers(file), text(2, path), *(text(3, name) for name in symbols))


def thread(tid: int, pid: int, name: str) -> bytes:
    return record(4, numbers(tid, pid), text(3, name))


def meta(events: Iterable[str], package: str, off_cpu: bool = False) -> bytes:
    return record(5, *(text(1, name) for name in events), text(2, package), number(6, off_cpu))


def method_line(method: int, name: str) -> str:
    owner, _, function = name.rpartition(".")
    return f"{method:#x}\t{owner}\t{function}\t()V\tSource.java\n"


def summary(options: str, threads: dict[int, str], methods: dict[int, str]) -> bytes:
    lines = ["*version\n3\n", *(f"{option}\n" for option in options.split()), "*threads\n"]
    lines += [f"{tid}\t{name}\n" for tid, name in threads.items()]
    lines += ["*methods\n", *(method_line(*method) for method in methods.items()), "*end\n"]
    return "".join(lines).encode()


def art_header(version: int, start_us: int, record_size: int = 14) -> bytes:
    return struct.pack("<4sHHQH14x", b"SLOW", version, 32, start_us, record_size)


def art_record(tid: int, method: int, action: int, us: int) -> bytes:
    """Of two clocks, where the thread's own stands still."""
    return struct.pack("<HIII", tid, method | action, 0, us)
