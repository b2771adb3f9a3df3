"""Puts the parts together, drives them vsync by vsync, and writes the answer key."""

from argparse import Namespace
from collections import Counter
from random import Random
from typing import BinaryIO, TextIO

from . import session
from .app import App
from .compositor import Compositor, Jank
from .faults import Saboteur
from .frame import Blame, Frame
from .ftrace import DEVFREQ
from .kernel import MS, SECOND, Body, Kernel
from .launcher import Launcher
from .power import PowerMeter
from .recorder import Recorder
from .scenario import SYSTEM_UI, Scenario
from .system import System
from .wire import number, reserved, text

PLANNING_LEAD = 0.15  # of a period before the vsync
FLUSH_INTERVAL = 100 * MS
WARM_UP_PERIODS, LAST_FAULT_PERIODS, LAST_FRAME_PERIODS = 10, 12, 3
WRAP_SHARE = 0.4
MEMORY_KHZ = (845_000, 1_014_000, 1_352_000, 1_539_000, 2_028_000)


class Phone:
    def __init__(
        self,
        scenario: Scenario,
        options: Namespace,
        trace: BinaryIO,
        truth: TextIO,
        launch_key: TextIO,
    ) -> None:
        def rng(purpose: str) -> Random:
            return Random(f"{options.seed}/{scenario.app.package}/{purpose}")

        self.tally: Counter[str] = Counter()
        self._options, self._truth, self._rng = options, truth, rng("phone")
        self._start = self._rng.randint(20_000 * SECOND, 200_000 * SECOND)
        self._end = self._start + int(options.seconds * SECOND)
        self._recorder = recorder = Recorder(trace, options.compress, options.wrap)
        self._kernel = kernel = Kernel(
            scenario.clusters, recorder, not options.plain_sched, rng("kernel"), self._start
        )
        has_timeline = not options.no_timeline
        session.write_header(
            kernel, recorder, self._start, options.seconds, has_timeline, scenario.tells_capacity
        )
        self._system = system = System(
            kernel, scenario, options.hz, has_timeline, options.noise, rng("system")
        )
        status_bar = App(system, SYSTEM_UI, system.little, system.little, 1.0, rng("system ui"))
        self._app = App(
            system,
            scenario.app,
            kernel.clusters[scenario.ui_cluster],
            kernel.clusters[scenario.render_cluster],
            1 + options.slowdown,
            rng("app"),
        )
        self._apps = [self._app, status_bar]
        self._compositor = Compositor(system, recorder, self._apps, rng("compositor"), self._judge)
        self._saboteur = Saboteur(self._app, scenario, options.causes, rng("faults"))
        self.power = PowerMeter(system, recorder, rng("power"))
        self._tells_visible = bool(scenario.app.spare_buffers or scenario.app.has_surface_view)
        self._faults_owed = 0.0
        self._memory_khz = MEMORY_KHZ[0]
        self._launcher: Launcher | None = None
        self._launch_times: list[int] = []
        if options.launches:
            self._launcher = Launcher(system, scenario, options.causes, launch_key, rng("launch"))
            gap = (self._end - self._start) // options.launches
            self._launch_times = [self._start + n * gap + 50 * MS for n in range(options.launches)]

    def run(self) -> None:
        kernel, period = self._kernel, self._system.period
        print(
            "frame",
            "process",
            *Blame._fields,
            *["visible"] * self._tells_visible,
            sep="\t",
            file=self._truth,
        )
        self._name_processes()
        kernel.at(kernel.now + FLUSH_INTERVAL, self._flush_periodically)
        vsync = kernel.now + period
        while vsync < self._end or any(app.in_flight for app in self._apps):
            kernel.run_until(vsync - int(PLANNING_LEAD * period))
            self._before_vsync(vsync)
            kernel.run_until(vsync)
            self._system.timer_dispatch.submit(self._on_vsync(vsync), in_irq=True)
            vsync += period
        kernel.run_until(self._end + MS)
        for cpu in kernel.cpus:
            cpu.buffer.flush()
        session.write_footer(kernel, self._recorder)

    # Each vsync

    def _before_vsync(self, vsync: int) -> None:
        app, rng, period = self._app, self._rng, self._system.period
        calm = all(each.calm for each in self._apps)
        self._wrap_if_due(calm)
        if not self._launch_if_due() and not app.has_fault:
            for each in self._apps:
                each.resume_if_rested()
        self._govern()
        if not self._draws(app, vsync):
            return
        frame = app.plan(vsync)
        if self._start + WARM_UP_PERIODS * period < vsync < self._end - LAST_FAULT_PERIODS * period:
            self._faults_owed += self._options.jank_rate * rng.uniform(0, 2)
            healthy = calm and app.main.idle and frame.slack_ns > 0.08 * period
            if healthy and self._faults_owed >= 1 and rng.random() < 0.5:
                self._faults_owed -= 1
                self._saboteur.plant(frame)
        if not frame.blame:
            app.background_work()
            if rng.random() < 0.4:
                message = app.plan_slice(rng.choice(app.spec.messages), "ui")
                lead = int(rng.uniform(0.03, PLANNING_LEAD) * period)
                self._kernel.at(vsync - lead, app.post_message, message, frame)

    def _launch_if_due(self) -> bool:
        """Whether a launch is due or under way. The other apps rest meanwhile."""
        launcher, now = self._launcher, self._kernel.now
        if not launcher or not launcher.is_done():
            return launcher is not None
        del self._apps[2:]
        if not self._launch_times or now < self._launch_times[0]:
            return False
        for app in self._apps:
            app.drain()
        if all(app.resting and not app.in_flight for app in self._apps):
            del self._launch_times[0]
            app = launcher.launch(self._options.launch_fault)
            self._apps.append(app)
            session.write_process_tree(self._recorder, now, [app.process], app.process.threads)
        return True

    def _draws(self, app: App, vsync: int) -> bool:
        return (
            app.wants_vsync
            and not app.next_frame
            and vsync < self._end - LAST_FRAME_PERIODS * self._system.period
        )

    def _on_vsync(self, vsync: int) -> Body:
        kernel, system = self._kernel, self._system
        level = vsync // system.period % 2
        kernel.counter("VSYNC-sf", level)
        self._compositor.on_vsync(vsync)
        yield 3000
        kernel.counter("VSYNC-app", level)
        for app in self._apps:
            if self._draws(app, vsync):
                app.plan(vsync)
        if any(app.next_frame for app in self._apps):
            system.vsync_sender.submit(self._send_vsync())

    def _send_vsync(self) -> Body:
        for app in self._apps:
            yield 2000
            app.deliver_vsync()

    def _govern(self) -> None:
        """Clocks wander among their usual steps, and the app's clusters slow down when it rests."""
        kernel, rng = self._kernel, self._rng
        at_rest = self._app.resting and not self._app.in_flight and len(self._apps) == 2
        for cluster in kernel.clusters:
            spec = cluster.spec
            dozing = at_rest and cluster is not self._system.little
            steps = spec.khz[:2] if dozing else spec.usual_khz
            if not cluster.throttled and (cluster.khz not in steps or rng.random() < 0.3):
                kernel.set_frequency(cluster, rng.choice(steps))
        khz = rng.choice(MEMORY_KHZ[:2] if at_rest else MEMORY_KHZ[2:])
        if khz != self._memory_khz and rng.random() < 0.2:
            fields = text(1, "17000010.devfreq_mif"), number(2, khz), number(3, self._memory_khz)
            kernel.trace_irq(kernel.cpus[0], reserved(DEVFREQ, *fields))
            self._memory_khz = khz

    # The answer key

    def _judge(self, app: App, frame: Frame, jank: Jank) -> None:
        if self._launcher and app is self._launcher.app:
            self._launcher.on_present(frame)
        if jank is not Jank.NONE and not app.spec.spare_buffers and self._rng.random() < 0.6:
            app.drain()
        if self._recorder.overwriting:
            return
        self.tally["frames"] += 1
        if jank is Jank.NONE:
            if frame.blame:
                self.tally["faults without effect"] += 1
            return
        blame = self._blame(app, frame, jank)
        self.tally["janky"] += 1
        self.tally["planted"] += blame is frame.blame
        key = frame.vsync_id if self._system.has_timeline else frame.started
        if app.spec.has_surface_view:
            key = frame.queued
        visible = [int(frame.is_visible)] * self._tells_visible
        print(key, app.process.name, *blame, *visible, sep="\t", file=self._truth)

    def _blame(self, app: App, frame: Frame, jank: Jank) -> Blame:
        if jank is Jank.BUFFER_STUFFING:
            return Blame("app", cause="buffer-stuffing")
        if frame.blame and (frame.blame.side == "app") == (jank is Jank.APP_DEADLINE):
            return frame.blame
        if jank is not Jank.APP_DEADLINE:
            return Blame(
                "compositor", cause="display" if jank is Jank.DISPLAY_HAL else "compositor"
            )
        if app.last_was_janky and frame.slack_ns > 0.04 * self._system.period:
            return Blame("app", cause="knock-on")
        self.tally["over budget without a fault"] += 1  # what --slowdown leads to
        return Blame("app", cause="compute")

    # Recording

    def _name_processes(self) -> None:
        """The first process tree misses the app's workers and the providers."""
        kernel = self._kernel
        late_processes = [service.process for service in self._system.providers]
        late = [worker.thread for worker in self._app.workers.workers]
        late += [thread for process in late_processes for thread in process.threads]
        processes = [process for process in kernel.processes if process not in late_processes]
        threads = [each for process in processes for each in process.threads if each not in late]
        session.write_process_tree(self._recorder, kernel.now, processes, threads)
        when = (self._start + self._end * 3) // 4
        kernel.at(when, session.write_process_tree, self._recorder, when, late_processes, late)

    def _flush_periodically(self) -> None:
        for cpu in self._kernel.cpus:
            cpu.buffer.flush()
        self._kernel.at(self._kernel.now + FLUSH_INTERVAL, self._flush_periodically)

    def _wrap_if_due(self, calm: bool) -> None:
        """Ends the lost part between two CPUs' bundles, and if possible between two janks."""
        share = (self._kernel.now - self._start) / (self._end - self._start)
        if self._recorder.overwriting and share >= (WRAP_SHARE if calm else WRAP_SHARE + 0.1):
            for cpu in self._kernel.cpus[: len(self._kernel.cpus) // 2]:
                cpu.buffer.flush()
            self._recorder.overwriting = False
