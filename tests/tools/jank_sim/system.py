"""What runs beside the apps: system services, kernel threads and background noise."""

import itertools
from collections import defaultdict
from random import Random

from .ipc import BinderService, Pool, Worker
from .kernel import (
    MS,
    PARKED_IDLE,
    SECOND,
    SLEEPING,
    UNINTERRUPTIBLE,
    US,
    Block,
    Body,
    Cpu,
    Kernel,
    Process,
)
from .scenario import Scenario

SYSTEM_UID = 1000
METHODS = (
    "AIDL::java::IActivityManager::getProcessMemoryInfo::server",
    "AIDL::java::IPackageManager::getPackageInfo::server",
    "AIDL::java::IConnectivityManager::getActiveNetwork::server",
    "AIDL::java::IContentService::notifyChange::server",
)
NOISY_PROCESSES = (
    ("com.google.android.gms", 10140),
    ("com.android.phone", 1001),
    ("/system/bin/logd", 1036),
    ("com.android.vending", 10137),
    ("/system/bin/traced_probes", 9999),
    ("com.android.networkstack", 1073),
)
NOISY_THREADS = (
    "android.bg",
    "pool-2-thread",
    "NetworkPolicy",
    "Lite Thread",
    "logd.writer",
    "SensorService",
    "queued-work",
    "Jit thread",
)
NOISY_SLICES = (
    "android.os.Handler: #3",
    "checkTaskEligibility",
    "updateOomAdj_unbindService",
    "Compiling baseline",
    "ScopedCodeCacheWrite",
    "serviceBind",
    "readStats",
)
NOISY_THREADS_PER_UNIT = 24


class System:
    def __init__(
        self,
        kernel: Kernel,
        scenario: Scenario,
        hz: float,
        has_timeline: bool,
        noise: float,
        rng: Random,
    ) -> None:
        self.kernel = kernel
        self.period = round(SECOND / hz)
        self.ms = MS * 60 / hz  # one of the scenario's milliseconds
        self.has_timeline = has_timeline
        self.little = kernel.clusters[0]
        self.gpu_ns_by_uid: defaultdict[int, float] = defaultdict(float)
        self._scenario = scenario
        self._rng = rng
        self._tokens = itertools.count(rng.randint(100_000, 900_000))
        self._debug_ids = itertools.count(rng.randint(1_000_000, 9_000_000))

        little = self.little.cpus
        self.hogs = Pool(
            (
                self._kthread(name, 49 if name.startswith("irq/") else 100, little)
                for name in scenario.hogs
            ),
            rng,
        )
        self.kworkers = Pool(
            (self._kthread(f"kworker/u16:{n}", 118, kernel.cpus) for n in range(3)), rng
        )
        self._bound_kworkers = [
            self._kthread(f"kworker/{cpu.index}:1H", 100, (cpu,)) for cpu in kernel.cpus
        ]
        composer = self._daemon("/vendor/bin/hw/android.hardware.graphics.composer3-service.pixel")
        self.composer = self._service(composer, 2, 97)
        self.flinger_process = kernel.process("/system/bin/surfaceflinger", SYSTEM_UID)
        self.flinger_main, self.timer_dispatch, self.vsync_sender = (
            Worker(kernel, self.flinger_process, name, prio, little)
            for name, prio in (("surfaceflinger", 98), ("TimerDispatch", 97), ("app", 97))
        )
        self.surfaceflinger = self._service(self.flinger_process, 5, 110)
        self.zygote = self._daemon("zygote64", 0)
        server = self._daemon("system_server", ppid=self.zygote.pid)
        self.system_server = self._service(server, 4, 110)
        self._background_calls = self._service(server, 8, 120)
        self.providers = [
            self._service(self._daemon(name, 10140 + n, self.zygote.pid), 3, 110)
            for n, name in enumerate(scenario.providers)
        ]
        self._start_noise(noise, server)

    def next_token(self) -> int:
        return next(self._tokens)

    def method(self) -> str:
        return self._rng.choice(METHODS)

    def _kthread(self, name: str, prio: int, cpus: tuple[Cpu, ...]) -> Worker:
        process = self.kernel.process(name, 0, ppid=2)
        rest_state = PARKED_IDLE if name.startswith("kworker") else SLEEPING
        return Worker(self.kernel, process, name, prio, cpus, rest_state)

    def _daemon(self, name: str, uid: int = SYSTEM_UID, ppid: int = 1) -> Process:
        """A process whose main thread sleeps throughout."""
        process = self.kernel.process(name, uid, ppid)
        Worker(self.kernel, process, name.rpartition("/")[2][-15:], 120, self.little.cpus)
        return process

    def _service(self, process: Process, size: int, prio: int) -> BinderService:
        return BinderService(
            self.kernel, process, size, prio, self.little.cpus, self._debug_ids, self._rng
        )

    def _start_noise(self, noise: float, server: Process) -> None:
        kernel, rng = self.kernel, self._rng
        hosts = [server, *(self._daemon(name, uid) for name, uid in NOISY_PROCESSES)]
        for n in range(round(NOISY_THREADS_PER_UNIT * noise)):
            cpus = kernel.cpus if rng.random() < 0.3 else self.little.cpus
            body = self._chatter(rng.uniform(4, 50) * MS, 60 * US / max(1.0, noise / 6))
            name = f"{rng.choice(NOISY_THREADS)[:11]}-{n}"
            thread = kernel.thread(rng.choice(hosts), name, rng.choice((120, 120, 130)), cpus, body)
            kernel.at(kernel.now + int(rng.uniform(1, 30) * MS), kernel.wake, thread, True)
        for worker in self._bound_kworkers:  # so that every CPU's first switch is an early one
            worker.submit(kernel.busy_for(20 * US), in_irq=True)
        self._interrupt()

    def _interrupt(self) -> None:
        """A short high-priority job, which preempts whatever is in its way."""
        rng = self._rng
        pool = rng.choice((None, None, self.hogs, self.kworkers))
        if pool is None or len(pool.idle()) > 2:
            worker = pool.pick() if pool else rng.choice(self._bound_kworkers)
            worker.submit(self.kernel.busy_for(rng.uniform(0.01, 0.06) * self.ms), in_irq=True)
        self.kernel.at(self.kernel.now + int(rng.uniform(0.2, 3) * MS), self._interrupt)

    def _chatter(self, mean_sleep: float, mean_work: float) -> Body:
        kernel, rng = self.kernel, self._rng
        while True:
            luck = rng.random()
            traced = luck < 0.5
            if traced:
                kernel.begin(rng.choice(NOISY_SLICES))
            yield rng.expovariate(1 / mean_work) + 2000
            if luck < 0.06 and kernel.current.process is not self._background_calls.process:
                yield from self._background_calls.call(self.method(), mean_work * 2)
            elif luck > 0.95:
                io_wait = luck > 0.97
                waits = self._scenario.disk_waits if io_wait else self._scenario.kernel_waits
                yield Block(
                    UNINTERRUPTIBLE,
                    kernel.now + int(rng.uniform(0.1, 6) * MS),
                    rng.choice(waits),
                    io_wait,
                )
            if traced:
                kernel.end()
            yield Block(until=kernel.now + 50 * US + int(rng.expovariate(1 / mean_sleep)))
