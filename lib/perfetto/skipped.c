#include "perfetto/skipped.h"

// By the field of TracePacket. Those that only describe the recording are not listed.
static const char *const sources[] = {
    [4] = "linux.inode_file_map",
    [PAYLOAD_LOG] = "android.log",
    [53] = "gpu.renderstages",
    [54] = "org.chromium.sampler_profiler",
    [56] = ("android.java_hprof (a Java heap graph; for stacksum, record android.heapprofd with "
            "heaps: \"com.android.art\")"),
    [57] = "android.surfaceflinger.frame",
    [62] = "vulkan.memory_tracker",
    [63] = "gpu.log",
    [64] = "a ProGuard mapping",
    [65] = "Vulkan API events",
    [68] = "memory maps (smaps)",
    [70] = "android.polled_state",
    [73] = "org.chromium.memory_instrumentation",
    [74] = "heapprofd's stream_allocations",
    [80] = "android.hardware.camera",
    [83] = "android.game_interventions",
    [84] = "android.statsd",
    [86] = "android.system_property",
    [88] = "android.network_packets",
    [92] = "android.network_packets",
    [93] = "android.surfaceflinger.layers",
    [94] = "android.surfaceflinger.transactions",
    [95] = "Windows ETW events",
    [96] = "com.android.wm.shell.transition",
    [99] = "dev.v8.code",
    [104] = "android.protolog",
    [106] = "android.input.inputevent",
    [110] = "pixel.modem",
    [112] = "Winscope's windows, views and input",
    [114] = "android.bluetooth_tracing",
    [115] = "android.kernel_wakelocks",
    [116] = "android.app_wakelocks",
    [117] = "generic kernel events",
    [119] = "android.cpu_per_uid",
    [121] = "evdev input events",
    [132] = "the systemd journal",
    [135] = "generic stack samples",
};

void skipped_note_packet(Losses *losses, const Packet *packet)
{
    uint32_t field = packet->type == PAYLOAD_NONE ? packet->unread : packet->type;
    if (field < COUNT_OF(sources) && sources[field])
        loss_note_skipped(losses, sources[field]);
}
