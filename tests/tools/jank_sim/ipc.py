"""How threads hand work to each other: job queues, thread pools and binder."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from random import Random

from .ftrace import BINDER_RECEIVED, BINDER_TRANSACTION
from .kernel import SLEEPING, Block, Body, Cpu, Kernel, Process, Thread
from .wire import number, numbers, reserved

ONE_WAY, ACCEPT_FDS = 0x01, 0x10
SYSCALL_WORK = 4000


class Latch:
    """Something that happens once, and that one thread may wait for."""

    def __init__(self, kernel: Kernel) -> None:
        self.is_open = False
        self._kernel = kernel
        self._waiter: Thread | None = None

    def wait(self, block: Block | None = None) -> Body:
        if not self.is_open:
            self._waiter = self._kernel.current
            yield block or Block()

    def open(self) -> None:
        self.is_open = True
        if self._waiter:
            self._kernel.wake(self._waiter)


class Worker:
    """A thread that runs jobs in order, and sleeps when it has none."""

    def __init__(
        self,
        kernel: Kernel,
        process: Process,
        name: str,
        prio: int,
        cpus: tuple[Cpu, ...],
        rest_state: int = SLEEPING,
    ) -> None:
        self.thread = kernel.thread(process, name, prio, cpus, self._loop(Block(rest_state)))
        self.idle = True
        self.jobs: deque[tuple[Body, Latch]] = deque()
        self._kernel = kernel

    def submit(self, job: Body, in_irq: bool = False) -> Latch:
        done = Latch(self._kernel)
        self.jobs.append((job, done))
        if self.idle:
            self.idle = False
            self._kernel.wake(self.thread, in_irq)
        return done

    def _loop(self, rest: Block) -> Body:
        while True:
            while self.jobs:
                job, done = self.jobs.popleft()
                yield from job
                done.open()
                yield SYSCALL_WORK
            self.idle = True
            yield rest


class Pool:
    def __init__(self, workers: Iterable[Worker], rng: Random) -> None:
        self.workers = list(workers)
        self._rng = rng

    def idle(self) -> list[Worker]:
        return [worker for worker in self.workers if worker.idle]

    def pick(self) -> Worker:
        return self._rng.choice(self.idle() or self.workers)


class BinderService:
    """A pool of binder threads in a server process."""

    def __init__(
        self,
        kernel: Kernel,
        process: Process,
        size: int,
        prio: int,
        cpus: tuple[Cpu, ...],
        debug_ids: Iterator[int],
        rng: Random,
    ) -> None:
        self.process = process
        numbered = itertools.islice(itertools.count(len(process.threads)), size)
        self._pool = Pool(
            (Worker(kernel, process, f"binder:{process.pid}_{n:X}", prio, cpus) for n in numbered),
            rng,
        )
        self._kernel = kernel
        self._debug_ids = debug_ids

    def call(self, method: str, duration: float) -> Body:
        """A two-way call, which keeps the server busy for `duration`."""
        client = self._kernel.current
        request, reply = self._send(method, ACCEPT_FDS), next(self._debug_ids)

        def serve() -> Body:
            yield from self._handle(request, method, duration)
            self._kernel.trace(
                reserved(
                    BINDER_TRANSACTION, numbers(reply, 0, client.process.pid, client.tid, 1, 0, 0)
                )
            )

        yield from self._pool.pick().submit(serve()).wait()
        self._kernel.trace(reserved(BINDER_RECEIVED, number(1, reply)))

    def post(self, method: str, duration: float) -> None:
        """A one-way call."""
        request = self._send(method, ACCEPT_FDS | ONE_WAY)
        self._pool.pick().submit(self._handle(request, method, duration))

    def _send(self, method: str, flags: int) -> int:
        debug_id, pid = next(self._debug_ids), self.process.pid
        node, code = pid * 7, len(method)
        self._kernel.trace(
            reserved(BINDER_TRANSACTION, numbers(debug_id, node, pid, 0, 0, code, flags))
        )
        return debug_id

    def _handle(self, debug_id: int, method: str, duration: float) -> Body:
        self._kernel.trace(reserved(BINDER_RECEIVED, number(1, debug_id)))
        yield from self._kernel.section(method, self._kernel.busy_for(duration))
