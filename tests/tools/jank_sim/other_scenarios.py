"""Apps and phones unlike FEED, to show that an analysis does not depend on its names or layout."""

from .scenario import (
    POST_AND_WAIT,
    SCHEDULE_VSYNC,
    AppSpec,
    ClusterSpec,
    Scenario,
    Step,
    mhz,
    render_steps,
)

# Compose, with repeated slices and a heavy one that only some frames have.
_CHAT_APP = AppSpec(
    package="org.example.messenger",
    uid=10311,
    window="org.example.messenger/org.example.messenger.Conversation",
    ui=(
        Step("input", 0.05, Step("AndroidOwner:onTouch", 0.3, chance=0.5)),
        Step(
            "animation",
            0.05,
            Step(SCHEDULE_VSYNC, 0.03),
            Step("Recomposer:animation", 0.5, Step("Presence.ping", 0.05, wait="binder")),
            Step(
                "Recomposer:recompose",
                0.2,
                Step("Compose:recompose", 0.3, Step("Bubble (Bubble.kt:41)", 0.5)),
                Step("Compose:recompose", 0.2, Step("Avatar (Avatar.kt:17)", 0.2, wait="lock")),
                Step("Compose:recompose", 0.2, Step("Sticker 0x7f3a", 1.6, decoy=True), chance=0.3),
                Step("Compose:applyChanges", 0.4, Step("Compose:onRemembered", 0.2, chance=0.5)),
            ),
        ),
        Step(
            "traversal",
            0.1,
            Step(
                "draw-VRI[Conversation]",
                0.1,
                Step(
                    "Record View#draw()",
                    0.3,
                    Step("AndroidOwner:measureAndLayout", 2.4, Step("TextLayout:initLayout", 0.6)),
                    Step("AndroidOwner:draw", 0.7),
                ),
                Step(POST_AND_WAIT, 0.02),
            ),
        ),
    ),
    render=render_steps(
        Step("renderFrameImpl", 0.8),
        Step("flush commands", 0.4, Step("ShadowCircularRRectOp", 1.3, decoy=True)),
        sync_ms=0.4,
    ),
    gpu_ms=1.6,
    burst_frames=(40, 120),
    pause_frames=(10, 60),
    messages=(
        Step("compose:lazylist:prefetch:compose", 0.1, Step("Compose:recompose", 0.3)),
        Step("Outbox.drain", 0.2, wait="lock"),
    ),
    rare_ui=("EmojiCompat.load", "Ljava/text/BreakIterator;"),
    rare_render=("CreateGraphicsPipeline", "Upload 512x512 Texture"),
    workers=("DefaultDispatch", "sync (push) 2", "Room-query", "crypto-7"),
    worker_slices=("decrypt", "MessageDao.page"),
    locks=(
        (
            "void org.example.messenger.Roster.update(long)(Roster.kt:77)",
            "java.lang.String org.example.messenger.Roster.name(long)(Roster.kt:30)",
        ),
    ),
)

# Two clusters whose clocks overlap, both threads on one of them, and no capacities.
CHAT = Scenario(
    clusters=(
        ClusterSpec(
            6, 380, mhz(500, 900, 1250, 1600, 1800, 2000), mhz(1800, 2000), 150, "VDD_APC0", "CPU"
        ),
        ClusterSpec(
            2,
            1024,
            mhz(650, 800, 950, 1100, 1250, 1400, 1550, 1750, 1900, 2050, 2200),
            mhz(1750, 1900, 2050),
            1100,
            "VDD_APC1",
            "CPU",
        ),
    ),
    ui_cluster=1,
    render_cluster=1,
    app=_CHAT_APP,
    overshoots=((0.01, 0.04),) * 4 + ((0.05, 0.3), (0.3, 2.5)),
    minor_fault_rate=0.5,
    providers=("android.process.acore", "com.android.providers.media.module"),
    hogs=("crtc_commit:133", "irq/96-touch", "kgsl_worker_thr", "kswapd0"),
    disk_waits=("folio_wait_bit_common", "f2fs_issue_flush"),
    kernel_waits=("lock_vma_under_rcu", "ion_alloc"),
    least_fault=0.12,
    tells_capacity=False,
)

# Bound by RenderThread and the GPU, with next to no work on the UI thread.
_MAPS_APP = AppSpec(
    package="net.example.atlas:map",
    uid=10420,
    window="net.example.atlas/.MapActivity",
    ui=(
        Step("animation", 0.1, Step(SCHEDULE_VSYNC, 0.03), Step("Camera.fly", 0.6, wait="lock")),
        Step(
            "traversal",
            0.1,
            Step("layout", 0.2, Step("Pin#12 place", 0.3), Step("Pin#13 place", 0.3, chance=0.5)),
            Step("draw", 0.1, Step("Record View#draw()", 0.9), Step(POST_AND_WAIT, 0.02)),
        ),
    ),
    render=render_steps(
        Step("drawTiles z=14", 4.2, Step("tile 8190/5447", 0.4), decoy=True),
        Step("drawLabels", 1.1, Step("glyphs", 0.4, wait="binder", chance=0.4)),
        sync_ms=0.7,
    ),
    gpu_ms=3.4,
    burst_frames=(200, 400),
    pause_frames=(4, 12),
    messages=(Step("Route.onUpdate", 0.2, Step("Polyline.simplify", 0.2)),),
    rare_ui=("Geocoder.parse",),
    rare_render=("tessellate", "glTexImage2D"),
    workers=("tiles-0", "tiles-1", "tiles-2", "LocationThread"),
    worker_slices=("fetchTile", "unzip"),
    locks=(
        (
            "void net.example.atlas.Tiles.evict()(Tiles.java:203)",
            "byte[] net.example.atlas.Tiles.at(int, int)(Tiles.java:90)",
        ),
    ),
)

# Four clusters, with RenderThread on a bigger one than the UI thread.
MAPS = Scenario(
    clusters=(
        ClusterSpec(3, 310, mhz(364, 902, 1459, 2035, 2265), mhz(2035, 2265), 120, "CL0", "CPU"),
        ClusterSpec(2, 820, mhz(499, 960, 1401, 1920, 2438, 2956), mhz(1920), 700, "CL1", "CPU"),
        ClusterSpec(
            3,
            880,
            mhz(499, 729, 960, 1190, 1401, 1612, 1824, 2035, 2323, 2572, 3148),
            mhz(2035, 2323),
            900,
            "CL2",
            "CPU",
        ),
        ClusterSpec(1, 1024, mhz(480, 1248, 2112, 3302), mhz(1248, 2112), 2600, "CL3", "CPU"),
    ),
    ui_cluster=1,
    render_cluster=2,
    app=_MAPS_APP,
    overshoots=((0.01, 0.05), (0.05, 0.2), (0.2, 1.0), (1.0, 6.0)),
    minor_fault_rate=0.3,
    providers=("com.android.location.fused",),
    hogs=("irq/211-gnss", "kcompactd0", "sugov:5"),
    disk_waits=("blk_mq_get_tag", "filemap_fault"),
    kernel_waits=("down_read", "dma_heap_buffer_alloc"),
)
