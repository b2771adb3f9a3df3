"""Cold launches of a second app, from system_server's intent to the app's full display."""

from random import Random
from typing import TextIO

from .app import App
from .faults import IN_SLICE, Saboteur, deal
from .frame import Frame, Slice
from .ftrace import marker
from .ipc import Worker
from .kernel import MS, Body
from .scenario import Scenario, Step
from .system import System

COLUMNS = ("ts", "pid", "package", "ttid_ns", "phase", "slice", "cause", "culprit", "planted_ns")
PHASES = ("process", "application", "activity", "activity")  # of LaunchSpec.steps
NOTIFY = "MetricsLogger:launchObserverNotify"


class Launcher:
    def __init__(
        self, system: System, scenario: Scenario, causes: list[str], key: TextIO, rng: Random
    ) -> None:
        self.app: App | None = None  # while it launches or draws
        self._system, self._kernel = system, system.kernel
        self._scenario, self._key, self._rng = scenario, key, rng
        self._causes = deal([cause for cause in causes if cause in IN_SLICE] or ["compute"], rng)
        self._count = 0
        self._intent_ts = 0
        self._planted: dict[str, object] = {}
        self._is_displayed = False
        server, cpus = system.system_server.process, self._kernel.clusters[-1].cpus
        self._manager = Worker(self._kernel, server, "ActivityManager", 118, cpus)
        self._zygote = Worker(self._kernel, system.zygote, "main", 120, cpus)
        print(*COLUMNS, sep="\t", file=key)

    def launch(self, fault_ms: float) -> App:
        scenario, clusters = self._scenario, self._kernel.clusters
        ui, render = clusters[scenario.ui_cluster], clusters[scenario.render_cluster]
        app = self.app = App(self._system, scenario.launch.app, ui, render, 1.0, self._rng)
        mood = self._rng.uniform(0.97, 1.03)
        slices = [app.plan_slice(step, "ui", mood) for step in scenario.launch.steps]
        self._count += 1
        self._is_displayed, self._planted = False, {}
        if fault_ms:
            self._plant(app, slices, fault_ms * MS)
        self._manager.submit(self._start_activity(app, slices), in_irq=True)
        return app

    def on_present(self, frame: Frame) -> None:
        if self.app and not self._is_displayed:
            self._is_displayed = True
            self._manager.submit(self._finish(self.app, frame), in_irq=True)

    def is_done(self) -> bool:
        return not self.app or (self._is_displayed and self.app.resting and not self.app.in_flight)

    def _plant(self, app: App, slices: list[Slice], duration: float) -> None:
        phase, guilty = self._rng.choice(
            [(phase, each) for phase, root in zip(PHASES, slices) for each in root.walk()]
        )
        cause = next(self._causes)
        self._planted = {
            "phase": phase,
            "slice": guilty.step.name,
            "cause": cause,
            "planted_ns": int(duration),
        }
        stall = Saboteur(app, self._scenario, [cause], self._rng).stalls[cause]
        guilty.fault = lambda: stall(duration, lambda name: self._planted.update(culprit=name))

    def _mark(self, letter: str, name: str) -> None:
        cookie = "" if letter == "I" else "|0"
        self._kernel.trace(marker(f"{letter}|{self._kernel.current.process.pid}|{name}{cookie}"))

    def _work(self, name: str, ms: float) -> Body:
        duration = ms * MS * self._rng.uniform(0.9, 1.1)
        return self._kernel.section(name, self._kernel.busy_for(duration))

    def _start_activity(self, app: App, slices: list[Slice]) -> Body:
        self._mark("S", f"launchingActivity#{self._count}")
        self._intent_ts = self._kernel.now
        yield from self._work(f"{NOTIFY}IntentStarted", 0.05)
        yield from self._work("startActivityInner", 6)
        self._mark("S", f"launching: {app.spec.package}")
        yield from self._work(f"Start proc: {app.spec.package}", 2)
        self._zygote.submit(self._fork(app, slices))

    def _fork(self, app: App, slices: list[Slice]) -> Body:
        yield from self._work("Zygote.fork", 3)
        app.main.submit(self._start_up(app, slices))

    def _start_up(self, app: App, slices: list[Slice]) -> Body:
        for planned in slices:
            yield from app.run(planned)
        app.resume()

    def _finish(self, app: App, frame: Frame) -> Body:
        package = app.spec.package
        self._mark("F", f"launching: {package}")
        self._mark("F", f"launchingActivity#{self._count}")
        self._mark("I", f"launchingActivity#{self._count}:completed-cold:{package}")
        yield from self._work(f"{NOTIFY}ActivityLaunchFinished", 0.02)
        app.main.submit(app.run(app.plan_slice(Step("reportFullyDrawn() for Home", 0.1), "ui")))
        row = (self._intent_ts, app.process.pid, package, frame.drawn - self._intent_ts)
        planted = (self._planted.get(column, "") for column in COLUMNS[len(row) :])
        print(*row, *planted, sep="\t", file=self._key)
