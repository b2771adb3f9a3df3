#include "android/names.h"

#include "base/parse.h"

// The number that starts `text`, or 0.
static int64_t leading_number(Text text)
{
    size_t size = 0;
    while (size < text.size && text.data[size] >= '0' && text.data[size] <= '9')
        size++;
    int64_t number;
    return parse_int(text_head(text, size), &number) ? number : 0;
}

static Text before(Text text, const char *mark)
{
    return text_head(text, text_find(text, mark));
}

static Text after(Text text, const char *mark)
{
    return text_from(text_from(text, text_find(text, mark)), strlen(mark));
}

static LandmarkType with_token(LandmarkType landmark, Text rest, int64_t *token)
{
    if (rest.size > 0 && !text_skip(&rest, " "))
        return LANDMARK_NONE;
    if (leading_number(rest) > 0)
        *token = leading_number(rest);
    return landmark;
}

LandmarkType android_landmark(Text slice, int64_t *token)
{
    *token = NO_TOKEN;
    if (text_skip(&slice, "Choreographer#")) {
        if (text_skip(&slice, "doFrame - resynced to"))
            return with_token(LANDMARK_RESYNC, slice, token);
        if (text_skip(&slice, "doFrame"))
            return with_token(LANDMARK_DO_FRAME, slice, token);
        return text_starts_with(slice, "scheduleVsync") ? LANDMARK_VSYNC_REQUEST : LANDMARK_NONE;
    }
    if (text_skip(&slice, "DrawFrames") || text_skip(&slice, "DrawFrame"))
        return with_token(LANDMARK_DRAW_FRAME, slice, token);
    if (text_is(slice, "draw") || text_starts_with(slice, "draw-"))
        return LANDMARK_VIEW_DRAW;
    if (text_starts_with(slice, "waiting for GPU completion"))
        return LANDMARK_GPU_WAIT;
    if (text_is(slice, "queueBuffer"))
        return LANDMARK_QUEUE_BUFFER;
    bool is_of_launch = text_starts_with(slice, "launching") ||
                        text_starts_with(slice, "MetricsLogger:") ||
                        text_starts_with(slice, "reportFullyDrawn") ||
                        text_lists("bindApplication activityStart activityResume", slice);
    return is_of_launch ? LANDMARK_LAUNCH : LANDMARK_NONE;
}

// The first prefix that fits counts.
static const struct {
    const char *prefix;
    Marker marker;
} markers[] = {
    {"monitor contention", MARKER_MONITOR},
    {"Lock contention on a monitor", MARKER_MONITOR},
    {"Lock contention on GC ", MARKER_GC},
    {"Lock contention on ", MARKER_LOCK},
    {"Contending for pthread mutex", MARKER_LOCK},
    {"binder transaction async", MARKER_DETAIL},
    {"binder transaction", MARKER_BINDER},
    {"binder reply", MARKER_DETAIL},
    {"binder async rcv", MARKER_DETAIL},
    {"AIDL::", MARKER_DETAIL},
    {"HIDL::IMapper::importBuffer", MARKER_ALLOCATION},
    {"HIDL::", MARKER_DETAIL},
    {"GC: Wait For", MARKER_GC},
    {"WaitForGcToComplete", MARKER_GC},
    {"Full suspend check", MARKER_DETAIL},
    {"FullSuspendCheck", MARKER_DETAIL},
    {"Run checkpoint function", MARKER_DETAIL},
    {"SuspendThreadBy", MARKER_DETAIL},
    {"Suspending mutator threads", MARKER_DETAIL},
    {"Mutator threads suspended", MARKER_DETAIL},
    {"mm_vmscan_direct_reclaim", MARKER_DETAIL},
    {"Choreographer#doFrame - resynced", MARKER_DETAIL},
    {"waiting for GPU completion", MARKER_GPU},
    {"dma_fence_wait", MARKER_DETAIL},
    {"postAndWait", MARKER_HANDOFF},
    {"waitWhileAllocatingLocked", MARKER_ALLOCATION},
    {"allocateHelper", MARKER_ALLOCATION},
    {"importBuffer", MARKER_ALLOCATION},
    {"setSurface", MARKER_SYSTEM},
    {"dequeueBuffer", MARKER_BUFFER_WAIT},
};

static Marker marker_of(Text slice)
{
    int64_t token;
    LandmarkType type = android_landmark(slice, &token);
    if (type == LANDMARK_DO_FRAME || type == LANDMARK_DRAW_FRAME)
        return MARKER_WINDOW;
    for (size_t i = 0; slice.size > 0 && i < COUNT_OF(markers); i++)
        if (slice.data[0] == markers[i].prefix[0] && text_starts_with(slice, markers[i].prefix))
            return markers[i].marker;
    bool collects = text_ends_with(slice, " GC") &&
                    (text_contains(slice, "concurrent") || text_contains(slice, " mark ") ||
                     text_contains(slice, "semispace"));
    return collects ? MARKER_GC : MARKER_NONE;
}

// "void com.app.Cache.put(int)(Cache.java:8)" gives "Cache.put".
static Text short_method(Text signature)
{
    Text path = after(before(signature, "("), " ");
    size_t start = path.size;
    for (int dots = 0; start > 0; start--)
        if (path.data[start - 1] == '.' && ++dots == 2)
            break;
    return text_from(path, start);
}

static LockMarker lock_of(Text slice)
{
    if (!text_skip(&slice, "monitor contention with owner "))
        return (LockMarker){TEXT(""), TEXT(""), leading_number(after(slice, "(owner tid: "))};
    // A thread's own name may hold a bracket, so the tid is in the last one before the method.
    Text owner = before(before(slice, " waiters="), ") at ");
    LockMarker lock = {owner, short_method(after(before(slice, " waiters="), ") at ")), 0};
    for (size_t at = owner.size; at-- > 0 && lock.owner_tid == 0;) {
        Text rest = text_from(owner, at);
        if (text_skip(&rest, " (") && (lock.owner_tid = leading_number(rest)) != 0)
            lock.owner = text_head(owner, at);
    }
    return lock;
}

static Text served_method(Text slice)
{
    if (text_skip(&slice, "AIDL::"))
        slice = after(slice, "::"); // the language
    else if (!text_skip(&slice, "HIDL::"))
        return TEXT("");
    Text method = after(slice, "::");
    return text_head(slice, slice.size - method.size + before(method, "::").size);
}

static ThreadRole role_of(Text thread)
{
    if (text_starts_with(thread, "binder:") || text_starts_with(thread, "Binder:") ||
        text_starts_with(thread, "HwBinder:"))
        return ROLE_SERVER;
    if (text_is(thread, "HeapTaskDaemon"))
        return ROLE_COLLECTOR;
    return text_is(thread, "RenderThread") ? ROLE_RENDERER : ROLE_NONE;
}

const Platform android_platform = {marker_of, role_of, lock_of, served_method};

Text android_layer_owner(Text layer)
{
    text_skip(&layer, "TX - ");
    Text window = before(layer, "#");
    if (text_contains(window, " - animation-leash")) // which is named after another app's window
        return TEXT("animation-leash");
    if (!text_contains(window, "/"))
        return window;
    Text owner = before(window, "/");
    size_t start = owner.size;
    while (start > 0 && owner.data[start - 1] != ' ' && owner.data[start - 1] != '[')
        start--;
    return text_from(owner, start);
}

bool android_is_compositor(const Process *process)
{
    enum { THREADS_SEARCHED = 64 };
    Text name = process->name;
    for (size_t i = 0; name.size == 0 && i < MIN(process->threads.count, THREADS_SEARCHED); i++)
        name = thread_is_main(process->threads.items[i]) ? process->threads.items[i]->name : name;
    return text_ends_with(name, "surfaceflinger");
}

bool android_is_animation_thread(Text thread)
{
    return text_lists("android.anim android.anim.lf android.ui", thread);
}

// "com.app/com.app.Main#0" or "BufferTX - ...", but not the input queues of the same name.
bool android_is_layer_counter(Text name)
{
    size_t size = name.size;
    while (size > 0 && name.data[size - 1] >= '0' && name.data[size - 1] <= '9')
        size--;
    bool is_numbered = size < name.size && text_ends_with(text_head(name, size), "#");
    return (is_numbered || (text_contains(name, "/") && !text_contains(name, "#"))) &&
           !text_contains(text_head(name, 3), ":") && !text_starts_with(name, "TX - ") &&
           !text_starts_with(name, "QueuedBuffer - ");
}

static bool is_landmark(Text pattern)
{
    int64_t token;
    return android_landmark(pattern, &token) != LANDMARK_NONE;
}

static bool takes_counter(Text name)
{
    return text_is(name, "VSYNC-app") || text_is(name, "cpufreq") ||
           text_ends_with(name, " Max Freq Limit") || android_is_layer_counter(name) ||
           text_starts_with(name, ANDROID_ANR_COUNTER) ||
           text_starts_with(name, ANDROID_ANR_SUBJECT_COUNTER);
}

static bool is_tracing_hook(Text symbol)
{
    static const char *const prefixes[] = {"__traceiter_", "perf_trace_", "trace_event_raw_event_",
                                           "__bpf_trace_", "tracing_mark_write"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(symbol, prefixes[i]))
            return true;
    return false;
}

// The leaf's symbol or, where it has none, its library. The time of a tracing hook counts for its
// caller, and a sample that was taken as the thread left the CPU counts for nothing.
static Text function_of(Text stack)
{
    Text function = TEXT("");
    for (Text frame; text_split(&stack, ';', &frame);) {
        size_t tick = text_find(frame, "`");
        Text symbol = tick == TEXT_NOT_FOUND ? frame : text_from(frame, tick + 1);
        if (is_tracing_hook(symbol))
            return text_contains(symbol, "sched_switch") ? TEXT("") : function;
        function = text_starts_with(symbol, "0x")
                       ? text_head(frame, tick == TEXT_NOT_FOUND ? 0 : tick)
                       : symbol;
    }
    return function;
}

TimelineRequest android_request(Kinds kinds)
{
    return (TimelineRequest){kinds, "dur tid state name pid timeline frame layer jank_type",
                             .takes_counter = takes_counter, is_landmark, function_of};
}
