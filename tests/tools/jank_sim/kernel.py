"""A discrete-event kernel with a strict-priority scheduler, which traces all it does.

A thread is a generator. It yields a number to compute that much (in nanoseconds of a CPU of
capacity 1024 at its top frequency) or a Block to leave the CPU. Between two yields it is the
kernel's `current` thread, and may write trace markers and wake other threads.
"""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from .ftrace import CPU_FREQUENCY, CPU_IDLE, CpuBuffer, Task, event_of, marker
from .recorder import Recorder
from .scenario import ClusterSpec

US, MS, SECOND = 1_000, 1_000_000, 1_000_000_000
RUNNABLE, SLEEPING, UNINTERRUPTIBLE, PARKED_IDLE, PREEMPTED = 0, 0x1, 0x2, 0x80, 0x100
LEAVING_IDLE = 0xFFFFFFFF
UNCLAIMED = 1000  # worse than any priority
SWITCH_WORK = 1500


class Block(NamedTuple):
    state: int = SLEEPING
    until: int | None = None  # a timer ends the wait; without one, another thread must
    function: str = ""  # the kernel function of an uninterruptible wait
    io_wait: bool = False


Body = Iterator[float | Block]


@dataclass(eq=False)
class Process:
    pid: int
    name: str
    uid: int
    ppid: int
    threads: list["Thread"] = field(default_factory=list)


class Cluster:
    """CPUs that share a clock."""

    def __init__(self, spec: ClusterSpec) -> None:
        self.spec = spec
        self.cpus: tuple[Cpu, ...] = ()
        self.khz = 0
        self.speed = 0.0  # work per nanosecond
        self.busy_mw = 0.0  # of one CPU
        self.throttled = False  # the governor keeps its hands off
        self.energy_by_uid: defaultdict[int, float] = defaultdict(float)  # uWs


class Cpu:
    def __init__(self, index: int, cluster: Cluster, buffer: CpuBuffer) -> None:
        self.index = index
        self.cluster = cluster
        self.buffer = buffer
        self.idle_task = Task(0, f"swapper/{index}", 120)
        self.thread: Thread | None = None
        self.queue: list[Thread] = []
        self.claim = UNCLAIMED  # the best priority running or queued here
        self.asleep = False
        self.settled = 0  # work and energy are accounted for up to this time
        self.ticket = 0  # changing it cancels the pending end of the thread's work


class Thread:
    def __init__(self, process: Process, task: Task, cpus: tuple[Cpu, ...], body: Body) -> None:
        self.process = process
        self.task = task
        self.tid, self.name, self.prio = task
        self.cpus = cpus  # where the next wake-up or preemption may place it
        self.cpu = cpus[0]  # where it last ran
        self.body = body
        self.work = 0.0
        self.blocked: Block | None = Block()


class Kernel:
    current: Thread

    def __init__(
        self,
        specs: tuple[ClusterSpec, ...],
        recorder: Recorder,
        compact: bool,
        rng: Random,
        now: int,
    ) -> None:
        self.now = now
        self.processes: list[Process] = []
        self.clusters = [Cluster(spec) for spec in specs]
        self.cpus: tuple[Cpu, ...] = ()
        for cluster in self.clusters:
            indices = range(len(self.cpus), len(self.cpus) + cluster.spec.cores)
            cluster.cpus = tuple(Cpu(i, cluster, CpuBuffer(recorder, i, compact)) for i in indices)
            self.cpus += cluster.cpus
        self._random = rng.random
        self._timers: list[tuple[int, int, Callable[..., object], tuple[object, ...]]] = []
        self._order = itertools.count()
        self._last_id = 400
        for cluster in self.clusters:
            self.set_frequency(cluster, cluster.spec.usual_khz[0])

    # Processes and threads

    def process(self, name: str, uid: int, ppid: int = 1) -> Process:
        self.processes.append(Process(self._new_id(300), name, uid, ppid))
        return self.processes[-1]

    def thread(
        self, process: Process, name: str, prio: int, cpus: tuple[Cpu, ...], body: Body
    ) -> Thread:
        """A new thread, asleep. A process's first thread is its main thread."""
        tid = self._new_id(6) if process.threads else process.pid
        process.threads.append(Thread(process, Task(tid, name[:15], prio), cpus, body))
        return process.threads[-1]

    def _new_id(self, spread: int) -> int:
        self._last_id += 1 + int(self._random() * spread)
        return self._last_id

    # Time

    def at(self, when: int, action: Callable[..., object], *args: object) -> None:
        heapq.heappush(self._timers, (when, next(self._order), action, args))

    def run_until(self, end: int) -> None:
        timers = self._timers
        while timers and timers[0][0] <= end:
            when, _, action, args = heapq.heappop(timers)
            if when > self.now:
                self.now = when
            action(*args)
        self.now = max(self.now, end)

    def _stamp(self) -> int:
        """The time of a new event. No two are equal, so sorting restores cause and effect."""
        self.now += 150 + int(self._random() * 300)
        return self.now

    # For the current thread

    def trace(self, payload: bytes) -> None:
        self.current.cpu.buffer.event(self._stamp(), self.current.tid, payload)

    def begin(self, name: str) -> None:
        self.trace(marker(f"B|{self.current.process.pid}|{name}"))

    def end(self) -> None:
        self.trace(marker(f"E|{self.current.process.pid}"))

    def counter(self, name: str, value: int) -> None:
        self.trace(marker(f"C|{self.current.process.pid}|{name}|{value}"))

    def section(self, name: str, body: Body) -> Body:
        self.begin(name)
        yield from body
        self.end()

    def migrate(self, cpus: tuple[Cpu, ...]) -> Body:
        self.current.cpus = cpus
        if self.current.cpu not in cpus:
            yield Block(PREEMPTED)

    def busy_until(self, end: int) -> Body:
        while self.now < end:
            yield min(end - self.now, MS) * self.current.cpu.cluster.speed

    def busy_for(self, duration: float) -> Body:
        yield from self.busy_until(self.now + int(duration))

    # Scheduling

    def wake(self, thread: Thread, in_irq: bool = False) -> None:
        """Wakes a blocked thread, from the current thread or an interrupt on its new CPU."""
        block, thread.blocked = thread.blocked, None
        assert block is not None, f"{thread.name} is already awake"
        target = self._place(thread)
        source = target if in_irq else self.current.cpu
        self._leave_idle(source)
        waker = source.thread.tid if source.thread else 0
        source.buffer.waking(self._stamp(), waker, thread.task, target.index, in_irq)
        if block.function:
            source.buffer.blocked_reason(
                self._stamp(), waker, thread.tid, block.function, block.io_wait
            )
        thread.work = SWITCH_WORK
        self._enqueue(thread, target)

    def set_frequency(self, cluster: Cluster, khz: int) -> None:
        if khz == cluster.khz:
            return
        for cpu in cluster.cpus:
            self.settle(cpu)
        cluster.khz = khz
        cluster.speed = cluster.spec.speed(khz)
        cluster.busy_mw = cluster.spec.peak_mw * (khz / cluster.spec.khz[-1]) ** 2.4
        for cpu in cluster.cpus:
            self.trace_irq(cluster.cpus[0], event_of(CPU_FREQUENCY, khz, cpu.index))
            if cpu.thread:
                self._await_work(cpu, cpu.thread)

    def trace_irq(self, cpu: Cpu, payload: bytes) -> None:
        cpu.buffer.event(self._stamp(), cpu.thread.tid if cpu.thread else 0, payload)

    def settle(self, cpu: Cpu) -> None:
        """Accounts for the work done and energy used since the last call."""
        if cpu.thread:
            elapsed, cluster = self.now - cpu.settled, cpu.cluster
            cpu.thread.work -= elapsed * cluster.speed
            cluster.energy_by_uid[cpu.thread.process.uid] += elapsed * cluster.busy_mw / MS
        cpu.settled = self.now

    def _place(self, thread: Thread) -> Cpu:
        """Usually the thread's last CPU if that is free, else the least claimed."""
        cpus, luck = thread.cpus, self._random()
        if thread.cpu.claim == UNCLAIMED and luck < 0.8 and thread.cpu in cpus:
            return thread.cpu
        best = cpus[int(luck * 1000) % len(cpus)]
        for cpu in cpus:
            if cpu.claim > best.claim:
                best = cpu
        return best

    def _enqueue(self, thread: Thread, cpu: Cpu) -> None:
        cpu.queue.append(thread)
        if thread.prio < cpu.claim:
            cpu.claim = thread.prio
            latency = (8 + self._random() * 40) if cpu.asleep else (3 + self._random() * 8)
            self.at(self.now + int(latency * US), self._reschedule, cpu)

    def _reschedule(self, cpu: Cpu) -> None:
        old = cpu.thread
        if not cpu.queue or (old and old.prio <= cpu.claim):
            return
        self._leave_idle(cpu)
        self._switch(cpu, PREEMPTED if old and self._random() < 0.5 else RUNNABLE)
        if old:
            old.work = max(old.work, 1)
            self._enqueue(old, self._place(old))

    def _switch(self, cpu: Cpu, old_state: int) -> None:
        self.settle(cpu)
        old, new = cpu.thread, self._take_next(cpu)
        cpu.buffer.switch(
            self._stamp(),
            old.task if old else cpu.idle_task,
            old_state,
            new.task if new else cpu.idle_task,
        )
        cpu.thread, cpu.settled = new, self.now
        if new:
            new.cpu, cpu.claim = cpu, new.prio
            self._await_work(cpu, new)
        else:
            cpu.ticket += 1
            cpu.claim, cpu.asleep = UNCLAIMED, True
            self.trace_irq(cpu, event_of(CPU_IDLE, int(self._random() < 0.3), cpu.index))

    def _take_next(self, cpu: Cpu) -> Thread | None:
        if cpu.queue:
            best = min(cpu.queue, key=lambda thread: thread.prio)
            cpu.queue.remove(best)
            return best
        for other in self.cpus:  # pull a thread that is stuck behind another
            for thread in other.queue:
                if other.thread and other.thread.prio <= thread.prio and cpu in thread.cpus:
                    other.queue.remove(thread)
                    return thread
        return None

    def _leave_idle(self, cpu: Cpu) -> None:
        if cpu.asleep:
            cpu.asleep = False
            self.trace_irq(cpu, event_of(CPU_IDLE, LEAVING_IDLE, cpu.index))

    def _await_work(self, cpu: Cpu, thread: Thread) -> None:
        cpu.ticket += 1
        done = cpu.settled + int(thread.work / cpu.cluster.speed) + 1
        self.at(done, self._resume, cpu, thread, cpu.ticket)

    def _resume(self, cpu: Cpu, thread: Thread, ticket: int) -> None:
        if ticket != cpu.ticket:
            return
        self.settle(cpu)
        self.current = thread
        request = next(thread.body)
        if isinstance(request, Block) and request.state == PREEMPTED:
            self._switch(cpu, PREEMPTED)
            thread.work = SWITCH_WORK
            self._enqueue(thread, self._place(thread))
        elif isinstance(request, Block):
            thread.blocked = request
            if request.until is not None:
                self.at(request.until, self.wake, thread, True)
            self._switch(cpu, request.state)
        else:
            thread.work = request
            self._await_work(cpu, thread)
