#include "jank/markers.h"

#include "base/parse.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_hex(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

static Text leading(Text text, bool (*belongs)(char))
{
    size_t size = 0;
    while (size < text.size && belongs(text.data[size]))
        size++;
    return text_head(text, size);
}

// The number that starts `text`, or 0.
static int64_t leading_number(Text text)
{
    int64_t number;
    return parse_int(leading(text, is_digit), &number) ? number : 0;
}

static Text before(Text text, const char *mark)
{
    return text_head(text, text_find(text, mark));
}

static Text after(Text text, const char *mark)
{
    return text_from(text_from(text, text_find(text, mark)), strlen(mark));
}

static JankLandmark with_token(JankLandmark landmark, Text rest, int64_t *token)
{
    if (rest.size > 0 && !text_skip(&rest, " "))
        return JANK_LANDMARK_NONE;
    if (leading_number(rest) > 0)
        *token = leading_number(rest);
    return landmark;
}

JankLandmark jank_landmark(Text slice, int64_t *token)
{
    *token = JANK_NO_TOKEN;
    if (text_skip(&slice, "Choreographer#")) {
        if (text_skip(&slice, "doFrame - resynced to"))
            return with_token(JANK_LANDMARK_RESYNC, slice, token);
        if (text_skip(&slice, "doFrame"))
            return with_token(JANK_LANDMARK_DO_FRAME, slice, token);
        return text_starts_with(slice, "scheduleVsync") ? JANK_LANDMARK_VSYNC_REQUEST
                                                        : JANK_LANDMARK_NONE;
    }
    if (text_skip(&slice, "DrawFrames") || text_skip(&slice, "DrawFrame"))
        return with_token(JANK_LANDMARK_DRAW_FRAME, slice, token);
    if (text_is(slice, "draw") || text_starts_with(slice, "draw-"))
        return JANK_LANDMARK_VIEW_DRAW;
    return text_starts_with(slice, "waiting for GPU completion") ? JANK_LANDMARK_GPU_WAIT
                                                                 : JANK_LANDMARK_NONE;
}

bool jank_is_frame_slice(Text slice)
{
    int64_t token;
    JankLandmark landmark = jank_landmark(slice, &token);
    return landmark == JANK_LANDMARK_DO_FRAME || landmark == JANK_LANDMARK_DRAW_FRAME;
}

Text jank_without_token(Text slice)
{
    return jank_is_frame_slice(slice) ? before(slice, " ") : slice;
}

// The first prefix that fits counts.
static const struct {
    const char *prefix;
    JankMarker marker;
} MARKERS[] = {
    {"monitor contention", JANK_MARKER_MONITOR},
    {"Lock contention on a monitor", JANK_MARKER_MONITOR},
    {"Lock contention on GC ", JANK_MARKER_GC},
    {"Lock contention on ", JANK_MARKER_RUNTIME_LOCK},
    {"Contending for pthread mutex", JANK_MARKER_RUNTIME_LOCK},
    {"binder transaction async", JANK_MARKER_DETAIL},
    {"binder transaction", JANK_MARKER_BINDER},
    {"binder reply", JANK_MARKER_DETAIL},
    {"binder async rcv", JANK_MARKER_DETAIL},
    {"AIDL::", JANK_MARKER_DETAIL},
    {"HIDL::IMapper::importBuffer", JANK_MARKER_ALLOCATION},
    {"HIDL::", JANK_MARKER_DETAIL},
    {"GC: Wait For", JANK_MARKER_GC},
    {"WaitForGcToComplete", JANK_MARKER_GC},
    {"Full suspend check", JANK_MARKER_DETAIL},
    {"mm_vmscan_direct_reclaim", JANK_MARKER_DETAIL},
    {"Choreographer#doFrame - resynced", JANK_MARKER_DETAIL},
    {"waiting for GPU completion", JANK_MARKER_GPU},
    {"dma_fence_wait", JANK_MARKER_DETAIL},
    {"postAndWait", JANK_MARKER_HANDOFF},
    {"waitWhileAllocatingLocked", JANK_MARKER_ALLOCATION},
    {"allocateHelper", JANK_MARKER_ALLOCATION},
    {"importBuffer", JANK_MARKER_ALLOCATION},
    {"setSurface", JANK_MARKER_SURFACE},
    {"dequeueBuffer", JANK_MARKER_DEQUEUE},
};

JankMarker jank_marker(Text slice)
{
    for (size_t i = 0; slice.size > 0 && i < COUNT_OF(MARKERS); i++)
        if (slice.data[0] == MARKERS[i].prefix[0] && text_starts_with(slice, MARKERS[i].prefix))
            return MARKERS[i].marker;
    bool collects = text_ends_with(slice, " GC") &&
                    (text_contains(slice, "concurrent") || text_contains(slice, " mark "));
    return collects ? JANK_MARKER_GC : JANK_MARKER_NONE;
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

JankLock jank_marker_lock(Text slice)
{
    if (!text_skip(&slice, "monitor contention with owner "))
        return (JankLock){TEXT(""), TEXT(""), leading_number(after(slice, "(owner tid: "))};
    // A thread's own name may hold a bracket, so the tid is in the last one before the method.
    Text owner = before(before(slice, " waiters="), ") at ");
    JankLock lock = {owner, short_method(after(before(slice, " waiters="), ") at ")), 0};
    for (size_t at = owner.size; at-- > 0 && lock.owner_tid == 0;) {
        Text rest = text_from(owner, at);
        if (text_skip(&rest, " (") && (lock.owner_tid = leading_number(rest)) != 0)
            lock.owner = text_head(owner, at);
    }
    return lock;
}

Text jank_marker_binder_method(Text slice)
{
    if (text_skip(&slice, "AIDL::"))
        slice = after(slice, "::"); // the language
    else if (!text_skip(&slice, "HIDL::"))
        return TEXT("");
    Text method = after(slice, "::");
    return text_head(slice, slice.size - method.size + before(method, "::").size);
}

bool jank_is_render_thread(Text thread)
{
    return text_is(thread, "RenderThread");
}

bool jank_is_binder_thread(Text thread)
{
    return text_starts_with(thread, "binder:") || text_starts_with(thread, "Binder:") ||
           text_starts_with(thread, "HwBinder:");
}

bool jank_is_collector_thread(Text thread)
{
    return text_is(thread, "HeapTaskDaemon");
}

// The length of the number or id that starts `text`, or 0. Hex letters count only in a long id
// that has a digit, so that words such as "face" stay.
static size_t id_size(Text text, bool starts_word)
{
    enum { SHORTEST_HEX_ID = 6 };
    if (text_starts_with(text, "0x"))
        return 2 + leading(text_from(text, 2), is_hex).size;
    Text hex = starts_word ? leading(text, is_hex) : TEXT("");
    for (size_t i = 0; hex.size >= SHORTEST_HEX_ID && i < hex.size; i++)
        if (is_digit(hex.data[i]))
            return hex.size;
    size_t sign = starts_word && text_starts_with(text, "-");
    size_t digits = leading(text_from(text, sign), is_digit).size;
    return digits ? sign + digits : 0;
}

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

void jank_fold_name(Buffer *out, Text slice)
{
    char last = ' ';
    for (Text rest = text_trim(slice); rest.size > 0;) {
        size_t size = id_size(rest, !is_letter(last) && last != '*');
        char c = (char)(size ? '*' : rest.data[0]);
        if (c != last || (c != ' ' && c != '*'))
            buffer_append_char(out, c);
        last = c;
        rest = text_from(rest, MAX(size, 1));
    }
}

Text jank_layer_owner(Text layer)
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
