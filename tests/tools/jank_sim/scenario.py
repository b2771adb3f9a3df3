"""What is simulated: the CPUs, the app and the sizes of faults. FEED is the default.

Durations are milliseconds at 60 Hz and the CPU's usual clock; they shrink with the frame period.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Names = tuple[str, ...]

# Slices that the simulation acts on. Every app's frame has each of them once.
SCHEDULE_VSYNC = "Choreographer#scheduleVsyncLocked"
POST_AND_WAIT = "postAndWait"
SYNC = "syncFrameState"
DEQUEUE = "dequeueBuffer"
QUEUE = "queueBuffer"


@dataclass(frozen=True)
class ClusterSpec:
    cores: int
    capacity: int
    khz: tuple[int, ...]  # ascending
    usual_khz: tuple[int, ...]  # the steps the governor moves between under a healthy load
    peak_mw: float  # of one CPU
    rail: str
    subsystem: str

    def speed(self, khz: float) -> float:
        return self.capacity / 1024 * khz / self.khz[-1]

    @property
    def usual_speed(self) -> float:
        return self.speed(sum(self.usual_khz) / len(self.usual_khz))


def mhz(*steps: int) -> tuple[int, ...]:
    return tuple(step * 1000 for step in steps)


class Step:
    """A slice of a healthy frame, with `ms` of work outside its children."""

    def __init__(
        self,
        name: str,
        ms: float,
        *children: "Step",
        chance: float = 1.0,
        wait: Literal["", "binder", "lock"] = "",
        decoy: bool = False,
    ) -> None:
        self.name = name
        self.ms = ms
        self.children = children
        self.chance = chance  # of being in a given frame
        self.wait = wait  # a short routine wait inside it
        self.wait_ms = 0.0  # the wait's length, where it is no routine one
        self.decoy = decoy  # long, and always that long


@dataclass(frozen=True)
class AppSpec:
    package: str
    uid: int
    window: str
    ui: tuple[Step, ...]  # inside Choreographer#doFrame
    render: tuple[Step, ...]  # inside DrawFrames
    gpu_ms: float
    burst_frames: tuple[int, int]  # it draws for this long, then pauses
    pause_frames: tuple[int, int]
    messages: tuple[Step, ...] = ()  # on the main thread, between frames
    rare_ui: Names = ()  # slices that healthy frames lack
    rare_render: Names = ()
    workers: Names = ()  # at least four
    worker_slices: Names = ()
    locks: tuple[tuple[str, str], ...] = ()  # the owner's method and the waiter's
    migrates: bool = False  # its threads change cluster within a frame
    spare_buffers: int = 0  # with any, it stays ahead of the display after a late frame
    has_surface_view: bool = False  # it draws on threads of its own, outside the frame timeline


class LaunchSpec(NamedTuple):
    app: AppSpec
    steps: tuple[Step, ...]  # the main thread's, before the first frame


def render_steps(*drawing: Step, sync_ms: float) -> tuple[Step, ...]:
    """RenderThread's frame around an app's own drawing."""
    return (
        Step(SYNC, 0.05, Step("prepareTree", sync_ms)),
        Step(DEQUEUE, 0.08),
        Step(
            "Drawing  0.00  0.00 1080.00 2400.00",
            0.08,
            *drawing,
            Step("eglSwapBuffersWithDamageKHR", 0.08, Step(QUEUE, 0.1)),
        ),
    )


SYSTEM_UI = AppSpec(
    package="com.android.systemui",
    uid=10181,
    window="StatusBar",
    ui=(
        Step("animation", 0.3, Step(SCHEDULE_VSYNC, 0.04)),
        Step(
            "traversal",
            0.15,
            Step("draw", 0.1, Step("Record View#draw()", 0.6), Step(POST_AND_WAIT, 0.02)),
        ),
    ),
    render=render_steps(Step("flush commands", 0.7), sync_ms=0.15),
    gpu_ms=0.5,
    burst_frames=(12, 40),
    pause_frames=(40, 150),
)

SHOP_LAUNCH = LaunchSpec(
    AppSpec(
        package="com.example.shop",
        uid=10250,
        window="com.example.shop/.Home",
        ui=(
            Step("animation", 0.2, Step(SCHEDULE_VSYNC, 0.04)),
            Step(
                "traversal",
                0.3,
                Step("measure", 0.4, Step("ProductGrid.onMeasure", 2.5)),
                Step("draw", 0.1, Step("Record View#draw()", 1.2), Step(POST_AND_WAIT, 0.02)),
            ),
        ),
        render=render_steps(Step("flush commands", 1.5), sync_ms=0.3),
        gpu_ms=1.0,
        burst_frames=(5, 5),
        pause_frames=(1, 1),
        workers=("shop-io-1", "shop-io-2", "shop-db", "shop-net"),
        worker_slices=("Catalog.fetch", "Prices.parse"),
        locks=(
            (
                "void com.example.shop.Prefs.load()(Prefs.java:31)",
                "int com.example.shop.Prefs.get(int)(Prefs.java:58)",
            ),
        ),
    ),
    (
        Step("ActivityThreadMain", 6, wait="binder"),
        Step(
            "bindApplication",
            4,
            Step("OpenDexFilesFromOat(base.apk)", 9),
            Step(
                "ShopApp.onCreate",
                2,
                Step("Analytics.init", 12),
                Step("Database.open", 20),
                Step("Config.load", 6, wait="binder"),
            ),
        ),
        Step(
            "activityStart",
            3,
            Step("performCreate:com.example.shop.Home", 5, Step("inflate", 24)),
        ),
        Step("activityResume", 4, Step("Cart.restore", 5, wait="lock")),
    ),
)


@dataclass(frozen=True)
class Scenario:
    clusters: tuple[ClusterSpec, ...]  # little first
    ui_cluster: int
    render_cluster: int
    app: AppSpec
    # How far past its deadline a fault pushes a frame, in periods; dealt like a deck of cards.
    overshoots: tuple[tuple[float, float], ...]
    minor_fault_rate: float  # of a second, clearly smaller fault in the same frame
    providers: Names  # processes the app calls, besides system_server
    hogs: Names  # high-priority kernel threads; at least three
    disk_waits: Names
    kernel_waits: Names
    least_fault: float = 0.2  # in periods
    minor_share: float = 0.25  # of the main fault's size
    tells_capacity: bool = True  # in cpu_info
    launch: LaunchSpec = SHOP_LAUNCH


_FEED_APP = AppSpec(
    package="com.example.feed",
    uid=10234,
    window="com.example.feed/.FeedActivity",
    ui=(
        Step(
            "input",
            0.04,
            Step("deliverInputEvent", 0.08, Step("FeedGestures.onTouch", 0.12), chance=0.6),
        ),
        Step(
            "animation",
            0.06,
            Step(SCHEDULE_VSYNC, 0.03),
            Step(
                "RV Scroll",
                0.15,
                Step(
                    "RV OnBindView",
                    0.06,
                    Step("PostHolder.bind", 0.16),
                    Step("ImageCache.get", 0.06, wait="lock"),
                ),
                Step("RV OnBindView", 0.06, Step("AdHolder.bind", 0.2), chance=0.3),
            ),
            Step("Impressions.track", 0.06, wait="binder", chance=0.7),
        ),
        Step(
            "traversal",
            0.06,
            Step("measure", 0.12, Step("CaptionView.onMeasure", 0.18)),
            Step("layout", 0.08, Step("RV OnLayout", 0.22)),
            Step(
                "draw",
                0.05,
                Step(
                    "Record View#draw()",
                    0.2,
                    Step("BlurHeader.onDraw", 6.4, decoy=True),
                    Step("PostCard.onDraw", 0.2),
                ),
                Step(POST_AND_WAIT, 0.02),
            ),
        ),
    ),
    render=render_steps(
        Step("renderFrame", 0.55, Step("drawLayer [PostCard]", 0.2)),
        Step(
            "flush commands",
            0.25,
            Step("FillRectOp", 0.25),
            Step("TextureOp", 0.45),
            Step("AtlasTextOp", 0.3),
        ),
        sync_ms=0.3,
    ),
    gpu_ms=1.2,
    burst_frames=(90, 240),
    pause_frames=(8, 20),
    messages=(
        Step("RV Prefetch", 0.1, Step("PostHolder.prefetch", 0.2)),
        Step("FeedRepository.onPage", 0.1, Step("DiffUtil.dispatchUpdates", 0.15)),
        Step("Analytics.flush", 0.15, wait="binder"),
    ),
    rare_ui=("inflate", "RV CreateView", "BitmapFactory.decodeStream", "JSON.parse"),
    rare_render=("shader_compile", "Texture upload(41) 1080x1350"),
    workers=("feed-io-1", "feed-io-2", "glide-source-0", "OkHttp Dispatch", "arch_disk_io_0"),
    worker_slices=("decodeBitmap", "FeedDao.query", "parseResponse"),
    locks=(
        (
            "void com.example.feed.ImageCache.put(java.lang.String, android.graphics.Bitmap)"
            "(ImageCache.java:88)",
            "android.graphics.Bitmap com.example.feed.ImageCache.get(java.lang.String)"
            "(ImageCache.java:61)",
        ),
        (
            "void com.example.feed.PostStore.merge(java.util.List)(PostStore.java:140)",
            "com.example.feed.Post com.example.feed.PostStore.find(long)(PostStore.java:52)",
        ),
    ),
)

FEED = Scenario(
    clusters=(
        ClusterSpec(
            4,
            230,
            mhz(300, 574, 738, 930, 1098, 1197, 1328, 1401, 1598, 1704, 1803),
            mhz(1401, 1598, 1704),
            110,
            "S4M_VDD_CPUCL0",
            "CPU(LITTLE)",
        ),
        ClusterSpec(
            2,
            760,
            mhz(400, 553, 696, 799, 910, 1024, 1197, 1491, 1836, 1999, 2130, 2253),
            mhz(1999, 2130),
            650,
            "S3M_VDD_CPUCL1",
            "CPU(MID)",
        ),
        ClusterSpec(
            2,
            1024,
            mhz(500, 851, 984, 1106, 1277, 1426, 1582, 1826, 2048, 2188, 2252, 2507, 2802),
            mhz(2048, 2188, 2252),
            1900,
            "S2M_VDD_CPUCL2",
            "CPU(BIG)",
        ),
    ),
    ui_cluster=2,
    render_cluster=1,
    app=_FEED_APP,
    overshoots=((0.02, 0.05),) * 7 + ((0.1, 0.6), (0.6, 1.6), (1.6, 4.0)),
    minor_fault_rate=0.0,
    providers=("com.google.android.gms.persistent",),
    hogs=("kworker/u17:2", "irq/382-fts", "mali_jd_thread", "dhd_dpc"),
    disk_waits=("wait_on_page_bit_common", "submit_bio_wait", "__wait_on_buffer"),
    kernel_waits=("rwsem_down_read_slowpath", "__flush_work", "cma_alloc"),
)
