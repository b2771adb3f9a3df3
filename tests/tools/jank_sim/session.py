"""The packets that describe the tracing session, the device and its processes."""

from collections.abc import Iterable

from .kernel import MS, SECOND, Kernel, Process, Thread
from .recorder import CHUNK_BYTES, Recorder, Source
from .wire import nested, number, numbers, text

ALL_STARTED, TRACING_STARTED, ALL_FLUSHED, READ_COMPLETED, TRACING_DISABLED = 1, 2, 3, 4, 5
SUSPENDED_NS, BOOT_EPOCH_NS = 6_209 * SECOND, 1_700_000_000 * SECOND
FIRST_APP_UID = 10_000
BUFFER_KB = (1024 * 1024, 16 * 1024)


def write_header(
    kernel: Kernel,
    recorder: Recorder,
    start: int,
    seconds: float,
    has_timeline: bool,
    tells_capacity: bool,
) -> None:
    write_clocks(recorder, start)
    sources = [
        ("linux.ftrace", 0),
        ("linux.process_stats", 1),
        ("android.packages_list", 1),
        ("android.power", 1),
    ] + [("android.surfaceflinger.frametimeline", 0)] * has_timeline
    recorder.packet(
        Source.SERVICE,
        nested(
            33,
            *(nested(1, number(1, size), number(4, 1)) for size in BUFFER_KB),
            *(nested(2, nested(1, text(1, name), number(2, buffer))) for name, buffer in sources),
            number(3, int(seconds * 1000)),
        ),
    )
    release, sdk = (12, 32) if has_timeline else (11, 30)
    utsname = (
        text(1, "Linux"),
        text(2, "#1 SMP PREEMPT"),
        text(3, f"5.10.107-android{release}-9"),
        text(4, "aarch64"),
    )
    recorder.packet(
        Source.SERVICE,
        nested(
            45,
            nested(1, *utsname),
            text(2, f"example/sim/sim:{release}/SIM1/1:userdebug/test-keys"),
            number(3, 100),
            number(5, sdk),
            number(6, 4096),
            number(8, len(kernel.cpus)),
        ),
    )
    _service_event(recorder, TRACING_STARTED, start)
    _service_event(recorder, ALL_STARTED, start + MS)
    specs = (cpu.cluster.spec for cpu in kernel.cpus)
    recorder.packet(
        Source.PROCESSES,
        nested(
            67,
            *(
                nested(
                    1,
                    text(1, "AArch64 Processor rev 0 (aarch64)"),
                    *(number(2, khz) for khz in spec.khz),
                    number(3, spec.capacity) * tells_capacity,
                )
                for spec in specs
            ),
        ),
        start,
    )


def write_clocks(recorder: Recorder, now: int) -> None:
    awake, wall = now - SUSPENDED_NS, now + BOOT_EPOCH_NS
    clocks = (6, now), (2, wall), (4, awake), (1, wall), (3, awake), (5, awake)
    recorder.packet(
        Source.SERVICE, nested(6, *(nested(1, numbers(*clock)) for clock in clocks), number(2, 6))
    )


def write_process_tree(
    recorder: Recorder, now: int, processes: Iterable[Process], threads: Iterable[Thread]
) -> None:
    recorder.packet(
        Source.PROCESSES,
        nested(
            2,
            *(
                nested(1, numbers(p.pid, p.ppid), text(3, p.name), number(5, p.uid))
                for p in processes
            ),
            *(
                nested(2, number(1, t.tid), text(2, t.name), number(3, t.process.pid))
                for t in threads
                if t.tid != t.process.pid
            ),
            number(3, now),
        ),
        now,
    )


def write_footer(kernel: Kernel, recorder: Recorder) -> None:
    write_clocks(recorder, kernel.now)
    packages = (
        nested(1, text(1, p.name), number(2, p.uid), number(4, 1), number(5, 100))
        for p in kernel.processes
        if p.uid >= FIRST_APP_UID
    )
    recorder.packet(Source.PACKAGES, nested(47, *packages))
    _service_event(recorder, ALL_FLUSHED, kernel.now)
    _service_event(recorder, TRACING_DISABLED, kernel.now)
    recorder.read_side_buffer()
    _service_event(recorder, READ_COMPLETED, kernel.now)
    buffers = map(_buffer_stats, recorder.written, (recorder.overwritten, 0), BUFFER_KB)
    recorder.packet(
        Source.SERVICE,
        nested(35, *buffers, number(7, 2), number(12, 1), number(13, 1), number(15, 1)),
    )
    recorder.flush()


def _buffer_stats(written: int, lost: int, size_kb: int) -> bytes:
    kept = written - lost
    chunks, lost_chunks = -(-written // CHUNK_BYTES), -(-lost // CHUNK_BYTES)
    return nested(
        1,
        numbers(written, chunks, lost_chunks, int(lost > 0)),
        number(12, kept if lost else size_kb * 1024),
        number(13, lost),
        number(14, kept),
        number(17, chunks - lost_chunks),
    )


def _service_event(recorder: Recorder, field: int, now: int) -> None:
    recorder.packet(Source.SERVICE, nested(69, number(field, 1)), now)
