"""SurfaceFlinger and the display, and the frame timeline that follows from their times.

Apps and SurfaceFlinger wake on the same vsync. An app has one period to finish a frame;
SurfaceFlinger then has BUDGET of a period until the display's next refresh.
"""

import itertools
from collections.abc import Callable
from enum import IntEnum
from random import Random

from .app import App
from .frame import Frame
from .kernel import US, Body
from .recorder import Recorder, Source
from .system import System
from .wire import nested, number, numbers, text

BUDGET = 0.63
EXPECTED_DISPLAY, ACTUAL_DISPLAY, EXPECTED_SURFACE, ACTUAL_SURFACE, FRAME_END = 1, 2, 3, 4, 5
ON_TIME_PRESENT, LATE_PRESENT, VALID_PREDICTION = 1, 2, 1


class Jank(IntEnum):
    NONE = 1
    SF_SCHEDULING = 2
    DISPLAY_HAL = 8
    SF_CPU_DEADLINE = 16
    APP_DEADLINE = 64
    BUFFER_STUFFING = 128


Latched = list[tuple[App, Frame]]


class Compositor:
    def __init__(
        self,
        system: System,
        recorder: Recorder,
        apps: list[App],
        rng: Random,
        on_present: Callable[[App, Frame, Jank], None],
    ) -> None:
        self._system, self._kernel = system, system.kernel
        self._recorder = recorder
        self._apps = apps
        self._rng = rng
        self._on_present = on_present
        self._budget = int(BUDGET * system.period)
        self._cookies = itertools.count(rng.randint(10_000, 90_000))
        self._presenting = False

    def on_vsync(self, vsync: int) -> None:
        """Composes the buffers that are ready, unless the last composition is still under way."""
        if self._presenting:
            return
        latched = [
            (app, app.queued.popleft())
            for app in self._apps
            if app.queued and max(app.queued[0].finished, app.queued[0].deadline) <= vsync
        ]
        if latched:
            self._presenting = True
            self._system.flinger_main.submit(self._compose(vsync, latched))

    def _compose(self, vsync: int, latched: Latched) -> Body:
        system, kernel = self._system, self._kernel
        token, started = system.next_token(), kernel.now
        suffix = f" {token}" if system.has_timeline else ""
        kernel.begin("commit" + suffix)
        yield from self._step("flushTransactions", 0.25)
        for app, _ in latched:
            app.count_buffers(-1)
        yield from self._step("latchBuffers", 0.25 * len(latched))
        yield from self._step("updateInputFlinger", 0.1)
        kernel.end()
        kernel.begin("composite" + suffix)
        yield from self._step("prepareFrame", 0.5)
        stall_ns = max(frame.compositor_stall_ns for _, frame in latched)
        yield from self._step("composeSurfaces", 0.3, stall_ns)
        call = system.composer.call(
            "AIDL::ndk::IComposerClient::executeCommands::server",
            self._rng.uniform(0.6, 0.9) * system.ms,
        )
        yield from kernel.section("presentAndGetReleaseFences", call)
        for app, _ in latched:
            app.release_buffer()
        yield from self._step("postComposition", 0.25)
        kernel.end()

        finished, slot = kernel.now, vsync + self._budget
        while slot < finished:
            slot += system.period
        slot += system.period * max(frame.display_delay_periods for _, frame in latched)
        kernel.at(
            slot + int(self._rng.uniform(0, 90) * US),
            self._present,
            token,
            vsync,
            started,
            finished,
            slot,
            latched,
        )

    def _step(self, name: str, ms: float, extra_ns: float = 0) -> Body:
        duration = ms * self._system.ms * self._rng.uniform(0.85, 1.15) + extra_ns
        return self._kernel.section(name, self._kernel.busy_for(duration))

    def _present(
        self, token: int, vsync: int, started: int, finished: int, slot: int, latched: Latched
    ) -> None:
        self._presenting = False
        due = vsync + self._budget
        on_time = finished <= due
        jank = Jank.NONE if slot == due else Jank.DISPLAY_HAL if on_time else Jank.SF_CPU_DEADLINE
        identity = number(2, token) + number(3, self._system.flinger_process.pid)
        self._record(EXPECTED_DISPLAY, vsync, due, identity)
        self._record(
            ACTUAL_DISPLAY, started, self._kernel.now, identity + _verdict(4, on_time, jank)
        )
        for app, frame in latched:
            self._present_surface(app, frame, token, slot, jank)

    def _present_surface(
        self, app: App, frame: Frame, display_token: int, slot: int, display_jank: Jank
    ) -> None:
        due = frame.deadline + self._budget
        stuffed = app.last_slot >= due  # an earlier frame took this one's refresh
        on_time = frame.finished - (frame.dequeue_wait_ns if stuffed else 0) <= frame.deadline
        if slot == due:
            jank = Jank.NONE
        elif not on_time:
            jank = Jank.APP_DEADLINE
        elif display_jank is not Jank.NONE:
            jank = display_jank
        else:
            jank = Jank.BUFFER_STUFFING if stuffed else Jank.SF_SCHEDULING
        identity = (
            number(2, frame.vsync_id)
            + number(3, display_token)
            + number(4, app.process.pid)
            + text(5, app.layer)
        )
        if not app.spec.has_surface_view:
            self._record(EXPECTED_SURFACE, frame.vsync, frame.deadline, identity)
            verdict = _verdict(6, on_time, jank) + number(11, 1)
            self._record(ACTUAL_SURFACE, frame.started, frame.finished, identity + verdict)
        frame.is_visible = slot > max(app.last_slot + self._system.period, due)
        app.in_flight.popleft()
        self._on_present(app, frame, jank)
        is_ahead = jank is Jank.BUFFER_STUFFING and app.spec.spare_buffers > 0
        app.last_slot, app.last_was_janky = slot, jank is not Jank.NONE and not is_ahead

    def _record(self, kind: int, start: int, end: int, fields: bytes) -> None:
        if self._system.has_timeline:
            cookie = numbers(next(self._cookies))
            events = (start, nested(kind, cookie, fields)), (end, nested(FRAME_END, cookie))
            for time, event in events:
                self._recorder.packet(Source.TIMELINE, number(58, 6) + nested(76, event), time)


def _verdict(first_field: int, on_time: bool, jank: Jank) -> bytes:
    """present_type, on_time_finish, gpu_composition, jank_type and prediction_type."""
    present = ON_TIME_PRESENT if jank is Jank.NONE else LATE_PRESENT
    values = present, on_time, False, jank, VALID_PREDICTION
    return b"".join(number(field, value) for field, value in enumerate(values, first_field))
