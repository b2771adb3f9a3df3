"""An app that draws: its main thread, RenderThread, GPU work and buffer queue."""

from collections import deque
from random import Random

from .frame import Frame, Slice
from .ftrace import marker
from .ipc import Latch, Pool, Worker
from .kernel import US, Block, Body, Cluster
from .scenario import DEQUEUE, POST_AND_WAIT, QUEUE, SCHEDULE_VSYNC, SYNC, AppSpec, Step
from .system import System

BUFFERS = 3
UI_PRIO, HELPER_PRIO = 110, 118
ROUTINE_WAIT_MS = {"": 0.0, "binder": 0.14, "lock": 0.12}


class App:
    def __init__(
        self, system: System, spec: AppSpec, ui: Cluster, render: Cluster, load: float, rng: Random
    ) -> None:
        self.system, self.kernel, self.spec = system, system.kernel, spec
        self.clusters = {"ui": ui, "render": render}
        self.process = self.kernel.process(spec.package, spec.uid, system.zygote.pid)
        self.layer = f"TX - {spec.window}#{self.process.pid % 997}"
        everywhere = self.kernel.cpus

        def worker(name: str, prio: int = HELPER_PRIO, cluster: Cluster | None = None) -> Worker:
            cpus = cluster.cpus if cluster else everywhere
            return Worker(self.kernel, self.process, name, prio, cpus)

        self.main = worker(spec.package[-15:], UI_PRIO, ui)
        if spec.has_surface_view:
            self.main = worker("1.ui", UI_PRIO, ui)
        self.heap_daemon = worker("HeapTaskDaemon")
        self.render_thread = worker(
            "1.raster" if spec.has_surface_view else "RenderThread", UI_PRIO, render
        )
        self.render_helpers = Pool((worker(f"hwuiTask{n}") for n in range(2)), rng)
        self.fence_waiter = worker("GPU completion", UI_PRIO, system.little)
        self.workers = Pool(map(worker, spec.workers), rng)

        self.next_frame: Frame | None = None  # planned, and awaiting its vsync
        self.in_flight: deque[Frame] = deque()  # planned, and not yet presented
        self.queued: deque[Frame] = deque()  # waiting for SurfaceFlinger
        self.resting = True  # has nothing to draw
        self.wants_vsync = False
        self.last_slot = 0  # the display refresh that showed its latest frame
        self.last_was_janky = False
        self._load = load
        self._rng = rng
        self._rest_until = self.kernel.now + 2 * system.period
        self._frames_left = 0
        self._free_buffers = BUFFERS + spec.spare_buffers - 1  # one is on screen
        self._buffer_freed = Latch(self.kernel)
        self._synced = Latch(self.kernel)
        self._gpu_free_at = 0
        self._buffers_queued = 0
        self._fences = 0
        self._heap_kb = 24_000

    # When it draws

    @property
    def has_fault(self) -> bool:
        return any(frame.blame for frame in self.in_flight)

    @property
    def calm(self) -> bool:
        """No earlier fault can still make a new frame late."""
        return not self.has_fault and not (self.last_was_janky and self.in_flight)

    def resume_if_rested(self) -> None:
        if self.resting and not self.in_flight and self.kernel.now >= self._rest_until:
            self.resume()

    def resume(self) -> None:
        self.resting, self.wants_vsync, self.last_was_janky = False, True, False
        self._frames_left = self._rng.randint(*self.spec.burst_frames)

    def drain(self) -> None:
        """Skips vsyncs until the buffer queue is empty, which ends buffer stuffing."""
        self._frames_left = -1

    def plan(self, vsync: int) -> Frame:
        system, spec = self.system, self.spec
        vsync_id = system.next_token()
        names = (
            (f"Choreographer#doFrame {vsync_id}", f"DrawFrames {vsync_id}")
            if system.has_timeline
            else ("Choreographer#doFrame", "DrawFrame")
        )
        if spec.has_surface_view:
            names = "Animator::BeginFrame", "Rasterizer::Draw"
        mood = self._rng.uniform(0.93, 1.07)
        ui = self.plan_slice(Step(names[0], 0.04, *spec.ui), "ui", mood)
        render = self.plan_slice(Step(names[1], 0.04, *spec.render), "render", mood)
        gpu_ns = spec.gpu_ms * system.ms * self._load * mood * self._rng.uniform(0.9, 1.1)
        if spec.migrates:
            self._plan_migration(render)
        ui_speed, render_speed = (
            cluster.spec.usual_speed if cluster.throttled else cluster.speed
            for cluster in self.clusters.values()
        )
        healthy_ns = ui.duration(ui_speed) + render.duration(render_speed) + gpu_ns
        frame = Frame(vsync_id, vsync, vsync + system.period, ui, render, gpu_ns, healthy_ns)
        self.next_frame, self.wants_vsync = frame, False
        self.in_flight.append(frame)
        return frame

    def _plan_migration(self, render: Slice) -> None:
        """Half of the frames do their first, small steps on a little core."""
        dequeue = next(each for each in render.children if each.step.name == DEQUEUE)
        dequeue.moves_to = self.clusters["render"].cpus
        if self._rng.random() < 0.5:
            render.moves_to = self.system.little.cpus

    def plan_slice(self, step: Step, phase: str, mood: float = 1.0) -> Slice:
        rng, ms = self._rng, self.system.ms
        scale = rng.uniform(0.98, 1.02) if step.decoy else mood * rng.uniform(0.85, 1.15)
        work = step.ms * ms * scale * self._load * self.clusters[phase].spec.usual_speed
        children = [
            self.plan_slice(child, phase, mood)
            for child in step.children
            if rng.random() < child.chance
        ]
        routine_ns = ROUTINE_WAIT_MS[step.wait] * ms * rng.uniform(0.7, 1.3)
        return Slice(step, work, step.wait_ms * ms * scale or routine_ns, children)

    def deliver_vsync(self) -> None:
        frame, self.next_frame = self.next_frame, None
        if frame:
            frame.enter("ui")
            self.main.submit(self._do_frame(frame))

    def post_message(self, message: Slice, frame: Frame) -> None:
        self.main.submit(self.run(message, frame), in_irq=True)

    def count_buffers(self, change: int) -> None:
        """SurfaceFlinger's counter of the layer's queue, where the timeline does not tell all."""
        spec, system = self.spec, self.system
        self._buffers_queued += change
        if spec.spare_buffers or spec.has_surface_view:
            name = "BufferTX - " * system.has_timeline + "SurfaceView - " * spec.has_surface_view
            line = f"C|{system.flinger_process.pid}|{name}{spec.window}#0|{self._buffers_queued}"
            self.kernel.trace(marker(line))

    def release_buffer(self) -> None:
        self._free_buffers += 1
        freed, self._buffer_freed = self._buffer_freed, Latch(self.kernel)
        freed.open()

    # Work beside the frames

    def background_work(self) -> None:
        """Now and then, a worker's job or a collection that holds up nobody."""
        rng, kernel = self._rng, self.kernel
        if len(self.workers.idle()) > 2 and rng.random() < 0.2:
            job = self.worker_job(rng.uniform(0.5, 9) * self.system.ms)
            self.workers.pick().submit(job, in_irq=True)
        if self.heap_daemon.idle and rng.random() < 0.02:
            end = kernel.now + int(rng.uniform(4, 12) * self.system.ms)
            job = self.collect("Background young concurrent copying GC", end)
            self.heap_daemon.submit(job, in_irq=True)

    def collect(self, name: str, end: int) -> Body:
        kernel = self.kernel
        kernel.begin(name)
        yield from kernel.section("CopyingPhase", kernel.busy_for((end - kernel.now) * 0.8))
        yield from kernel.section("ReclaimPhase", kernel.busy_until(end))
        self._heap_kb = self._rng.randint(22_000, 26_000)
        kernel.counter("Heap size (KB)", self._heap_kb)
        kernel.end()

    def worker_job(self, duration: float) -> Body:
        return self.kernel.section(
            self._rng.choice(self.spec.worker_slices),
            self.kernel.busy_until(self.kernel.now + int(duration)),
        )

    def contend(self, owner: Worker, duration: float) -> Body:
        """Waits for a Java monitor that `owner` takes just before."""
        kernel, holder = self.kernel, owner.thread
        released = owner.submit(self.worker_job(duration), in_irq=True)
        yield from kernel.busy_for(min(duration / 2, 70 * US))
        if released.is_open:
            return
        held_at, wanted_at = self._rng.choice(self.spec.locks)
        kernel.begin(
            f"monitor contention with owner {holder.name} ({holder.tid}) at {held_at} "
            f"waiters=0 blocking from {wanted_at}"
        )
        yield from kernel.section(
            f"Lock contention on a monitor lock (owner tid: {holder.tid})", released.wait()
        )
        kernel.end()

    # The frame itself

    def _do_frame(self, frame: Frame) -> Body:
        yield from self.run(frame.ui, frame)
        self._heap_kb += self._rng.randint(20, 160)
        self.kernel.counter("Heap size (KB)", self._heap_kb)

    def run(self, planned: Slice, frame: Frame | None = None) -> Body:
        kernel, step = self.kernel, planned.step
        kernel.begin(step.name)
        if frame and planned is frame.ui:
            frame.started = kernel.now
        yield planned.work * 0.7
        if planned.moves_to:
            yield from kernel.migrate(planned.moves_to)
        if step.wait == "binder":
            yield from self.system.system_server.call(self.system.method(), planned.wait_ns)
        elif step.wait == "lock":
            yield from self.contend(self.workers.pick(), planned.wait_ns)
        if planned.fault:
            yield from planned.fault()
        for child in planned.children:
            yield from self.run(child, frame)
        if step.name == SCHEDULE_VSYNC:
            self._schedule_vsync()
        elif frame and step.name == POST_AND_WAIT:
            yield from self._post_and_wait(frame)
        elif frame and step.name == DEQUEUE:
            yield from self._dequeue(frame)
        elif frame and step.name == QUEUE:
            self._queue(frame)
        yield planned.work * 0.3
        kernel.end()
        if step.name == SYNC:
            self._synced.open()
        elif frame and step.name == QUEUE:
            frame.queued = kernel.now

    def _schedule_vsync(self) -> None:
        self._frames_left -= 1
        if self._frames_left > 0:
            self.wants_vsync = True
            self.system.surfaceflinger.post("requestNextVsync", 0.03 * self.system.ms)
        else:
            pause = self._rng.randint(*self.spec.pause_frames) if self._frames_left == 0 else 0
            self.resting, self._rest_until = True, self.kernel.now + pause * self.system.period

    def _post_and_wait(self, frame: Frame) -> Body:
        frame.enter("render")
        self._synced = Latch(self.kernel)
        self.render_thread.submit(self._draw(frame))
        if not self.spec.has_surface_view:
            yield from self._synced.wait()

    def _draw(self, frame: Frame) -> Body:
        yield from self.run(frame.render, frame)
        frame.drawn = self.kernel.now
        frame.enter("gpu")
        if self.kernel.current.cpu not in self.kernel.current.cpus:
            yield Block(until=self.kernel.now + 10 * US)  # to be placed afresh

    def _dequeue(self, frame: Frame) -> Body:
        asked = self.kernel.now
        if not self._free_buffers:
            yield from self.kernel.section("waitForBufferRelease", self._buffer_freed.wait())
        frame.dequeue_wait_ns = self.kernel.now - asked
        self._free_buffers -= 1

    def _queue(self, frame: Frame) -> None:
        frame.finished = max(self.kernel.now, self._gpu_free_at) + int(frame.gpu_ns)
        self._gpu_free_at = frame.finished
        self.system.gpu_ns_by_uid[self.process.uid] += frame.gpu_ns
        self.queued.append(frame)
        self.count_buffers(1)
        self._fences += 1
        self.fence_waiter.submit(
            self.kernel.section(
                f"waiting for GPU completion {self._fences}", self._await_fence(frame.finished)
            )
        )
        self.system.surfaceflinger.post("setTransactionState", 0.06 * self.system.ms)

    def _await_fence(self, signalled: int) -> Body:
        if self.kernel.now < signalled:
            yield Block(until=signalled)
