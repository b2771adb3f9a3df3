"""Plants faults in planned frames, each sized to make its frame miss the deadline."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TypeVar

from .app import App
from .compositor import BUDGET
from .frame import Blame, Frame, Slice
from .ipc import Worker
from .kernel import UNINTERRUPTIBLE, US, Block, Body
from .scenario import DEQUEUE, POST_AND_WAIT, QUEUE, SCHEDULE_VSYNC, Scenario, Step

IN_SLICE = ("compute", "cpu-contention", "lock", "binder", "gc", "sleep", "disk-io", "kernel-wait")
PLANTED = (*IN_SLICE, "low-freq", "little-core", "gpu", "compositor", "display")
CONSEQUENCES = ("buffer-stuffing", "knock-on")
JAVA_ONLY = ("lock", "gc")
PLUMBING = (SCHEDULE_VSYNC, POST_AND_WAIT, DEQUEUE, QUEUE)  # never guilty
SUBTLE = 0.1  # a smaller overshoot hides in a slice that is normally short
SHORT_SLICE_MS = 0.5

T = TypeVar("T")
# Holds up the current thread for some nanoseconds, and returns its culprit to the callback.
Stall = Callable[[float, Callable[[str], None]], Body]


def deal(cards: Sequence[T], rng: Random) -> Iterator[T]:
    """Every card once, in random order, over and over."""
    while True:
        yield from rng.sample(cards, len(cards))


class Saboteur:
    def __init__(self, app: App, scenario: Scenario, causes: Sequence[str], rng: Random) -> None:
        self._app, self._system, self._kernel = app, app.system, app.kernel
        self._scenario = scenario
        self._rng = rng
        # Consequences cannot be planted, only provoked.
        self._causes = deal([cause for cause in causes if cause in PLANTED] or ["compute"], rng)
        self._overshoots = deal(scenario.overshoots, rng)
        self.stalls: dict[str, Stall] = {
            "compute": self._compute,
            "cpu-contention": self._preempt,
            "lock": self._lock,
            "binder": self._binder,
            "gc": self._gc,
            "sleep": self._sleep,
            "disk-io": self._disk_io,
            "kernel-wait": self._kernel_wait,
        }

    def plant(self, frame: Frame) -> None:
        """Called shortly before the frame's vsync. Sets frame.blame, unless the cause won't do."""
        rng, period, cause = self._rng, self._system.period, next(self._causes)
        overshoot = rng.uniform(
            *(
                next(self._overshoots)
                if cause in IN_SLICE
                else rng.choice(sorted(set(self._scenario.overshoots)))
            )
        )
        extra_ns = max(frame.slack_ns + overshoot * period, self._scenario.least_fault * period)
        if cause in IN_SLICE:
            self._in_slice(frame, cause, extra_ns, overshoot < SUBTLE)
        elif cause == "low-freq":
            self._low_freq(frame, extra_ns)
        elif cause == "little-core":
            self._little_core(frame)
        elif cause == "gpu":
            frame.gpu_ns += extra_ns
            frame.blame = Blame("app", "gpu", self._app.fence_waiter.thread.name, cause=cause)
        else:
            if cause == "compositor":
                frame.compositor_stall_ns = (BUDGET - 0.1 + overshoot) * period
            else:
                frame.display_delay_periods = 1 + int(overshoot)
            frame.blame = Blame("compositor", cause=cause)
        in_app = frame.blame and frame.blame.side == "app"
        if in_app and rng.random() < self._scenario.minor_fault_rate:
            minor_ns = min(extra_ns * self._scenario.minor_share, frame.slack_ns * 0.5)
            self._add_minor(frame, cause, minor_ns)

    # Where a fault strikes

    def _worker(self, phase: str) -> Worker:
        return self._app.render_thread if phase == "render" else self._app.main

    def _candidates(self, root: Slice) -> list[Slice]:
        return [
            each
            for child in root.children
            for each in child.walk()
            if each.step.name not in PLUMBING and not each.fault
        ]

    def _in_slice(self, frame: Frame, cause: str, extra_ns: float, subtle: bool) -> None:
        app, rng = self._app, self._rng
        render_weight = 0 if cause in JAVA_ONLY else 3
        phase = rng.choices(("ui", "render", "before"), (5, render_weight, 2))[0]
        if phase == "before":
            message = app.plan_slice(rng.choice(app.spec.messages), "ui")
            lead = int(rng.uniform(0.01, 0.04 if subtle else 0.12) * self._system.period)
            self._kernel.at(frame.vsync - lead, app.post_message, message, frame)
            candidates = list(message.walk())
            extra_ns += lead
        else:
            candidates = self._candidates(frame.ui if phase == "ui" else frame.render)
        if subtle:
            speed = app.clusters["render" if phase == "render" else "ui"].speed
            limit = SHORT_SLICE_MS * self._system.ms
            candidates = [each for each in candidates if each.duration(speed) < limit] or candidates
        guilty = rng.choice(candidates)
        if cause == "compute" and rng.random() < 0.4:
            name = rng.choice(app.spec.rare_render if phase == "render" else app.spec.rare_ui)
            guilty.children.insert(0, Slice(Step(name, 0), 0, 0, []))
            guilty = guilty.children[0]
        blame = frame.blame = Blame(
            "app", phase, self._worker(phase).thread.name, guilty.step.name, cause
        )

        def name_culprit(culprit: str) -> None:
            frame.blame = blame._replace(culprit=culprit)

        guilty.fault = lambda: self.stalls[cause](extra_ns, name_culprit)

    def _add_minor(self, frame: Frame, main_cause: str, extra_ns: float) -> None:
        cause = self._rng.choice([other for other in IN_SLICE if other != main_cause])
        victim = self._rng.choice(self._candidates(frame.ui))
        victim.fault = lambda: self.stalls[cause](extra_ns, lambda culprit: None)

    # Faults that slow all of a thread's work

    def _added_ns(self, frame: Frame, phase: str, speed: float) -> float:
        root = frame.ui if phase == "ui" else frame.render
        return root.duration(speed) - root.duration(self._app.clusters[phase].speed)

    def _phases_that_miss(self, frame: Frame, speed: Callable[[str], float]) -> list[str]:
        needed_ns = frame.slack_ns + 0.05 * self._system.period
        return [
            phase
            for phase in ("ui", "render")
            if self._added_ns(frame, phase, speed(phase)) > needed_ns
        ]

    def _low_freq(self, frame: Frame, extra_ns: float) -> None:
        clusters = self._app.clusters
        phases = self._phases_that_miss(
            frame, lambda phase: clusters[phase].spec.speed(clusters[phase].spec.khz[0])
        )
        if clusters["ui"] is clusters["render"] and "render" in phases:
            phases.remove("render")  # it would slow the next frame's main thread too
        if not phases:
            return
        phase = self._rng.choice(phases)
        cluster, usual_khz = clusters[phase], clusters[phase].khz
        extra_ns += 0.02 * self._system.period
        khz = max(
            (
                step
                for step in cluster.spec.khz
                if self._added_ns(frame, phase, cluster.spec.speed(step)) >= extra_ns
            ),
            default=cluster.spec.khz[0],
        )

        def throttle() -> Callable[[], None]:
            cluster.throttled = True
            self._kernel.set_frequency(cluster, khz)
            return release

        def release() -> None:
            cluster.throttled = False
            self._kernel.set_frequency(cluster, usual_khz)

        frame.handicaps[phase] = throttle
        frame.blame = Blame("app", phase, self._worker(phase).thread.name, cause="low-freq")

    def _little_core(self, frame: Frame) -> None:
        little = self._system.little
        top_speed = little.spec.speed(little.spec.usual_khz[-1])
        if self._app.spec.migrates:
            self._move_down(frame, top_speed)
            return
        phases = self._phases_that_miss(frame, lambda _: top_speed)
        if not phases:
            return
        phase = self._rng.choice(phases)
        thread = self._worker(phase).thread

        def confine() -> Callable[[], None]:
            thread.cpus = little.cpus
            return release

        def release() -> None:
            thread.cpus = self._app.clusters[phase].cpus

        frame.handicaps[phase] = confine
        frame.blame = Blame("app", phase, thread.name, cause="little-core")

    def _move_down(self, frame: Frame, speed: float) -> None:
        """The thread does its first slices where it should, and the rest on a little core."""
        phase = self._rng.choice(("ui", "render"))
        root, home = frame.ui if phase == "ui" else frame.render, self._app.clusters[phase]
        rest = root.children[1:]
        added_ns = sum(each.duration(speed) - each.duration(home.speed) for each in rest)
        if added_ns <= frame.slack_ns + 0.05 * self._system.period:
            return
        root.moves_to = ()
        rest[0].moves_to = self._system.little.cpus
        root.children.append(Slice(Step("finish", 0), 0, 0, [], moves_to=home.cpus))
        frame.blame = Blame("app", phase, self._worker(phase).thread.name, cause="little-core")

    # Stalls

    def _compute(self, duration: float, blame: Callable[[str], None]) -> Body:
        yield from self._kernel.busy_for(duration)

    def _preempt(self, duration: float, blame: Callable[[str], None]) -> Body:
        victim, hog = self._kernel.current, self._system.hogs.pick()
        blame(hog.thread.name)
        usual = victim.cpus, hog.thread.cpus
        victim.cpus = hog.thread.cpus = (victim.cpu,)
        done = hog.submit(self._kernel.busy_for(duration), in_irq=True)
        while not done.is_open:
            yield 10 * US
        victim.cpus, hog.thread.cpus = usual

    def _lock(self, duration: float, blame: Callable[[str], None]) -> Body:
        owner = self._app.workers.pick()
        blame(owner.thread.name)
        yield from self._app.contend(owner, duration)

    def _binder(self, duration: float, blame: Callable[[str], None]) -> Body:
        system = self._system
        if self._kernel.current is self._app.render_thread.thread:
            server = system.surfaceflinger
            method = "AIDL::cpp::ISurfaceComposer::getDisplayStats::server"
        else:
            server = self._rng.choice((system.system_server, *system.providers))
            method = system.method()
        blame(server.process.name)
        yield from server.call(method, duration)

    def _gc(self, duration: float, blame: Callable[[str], None]) -> Body:
        kernel, daemon = self._kernel, self._app.heap_daemon
        blame(daemon.thread.name)
        job = self._app.collect("Background concurrent copying GC", kernel.now + int(duration))
        yield from kernel.section("GC: Wait For Completion Alloc", daemon.submit(job).wait())

    def _sleep(self, duration: float, blame: Callable[[str], None]) -> Body:
        app, kernel = self._app, self._kernel
        if kernel.current is app.render_thread.thread:
            worker, job = app.render_helpers.pick(), kernel.busy_for(duration)
        else:
            worker, job = app.workers.pick(), app.worker_job(duration)
        blame(worker.thread.name)
        yield from worker.submit(job).wait()

    def _disk_io(self, duration: float, blame: Callable[[str], None]) -> Body:
        function, reads = self._rng.choice(self._scenario.disk_waits), self._rng.randint(1, 4)
        blame(function)
        for _ in range(reads):
            yield Block(UNINTERRUPTIBLE, self._kernel.now + int(duration / reads), function, True)
            yield 8 * US

    def _kernel_wait(self, duration: float, blame: Callable[[str], None]) -> Body:
        function = self._rng.choice(self._scenario.kernel_waits)
        blame(function)
        done = self._system.kworkers.pick().submit(self._kernel.busy_for(duration), in_irq=True)
        yield from done.wait(Block(UNINTERRUPTIBLE, function=function))
