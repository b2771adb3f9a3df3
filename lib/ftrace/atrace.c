#include "ftrace/atrace.h"

#include "base/parse.h"
#include "storage/counters.h"
#include "tsv/escape.h"

// The next field, which a '|' or a NUL ends.
static inline Text take_field(Text *rest)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '|' && rest->data[size] != '\0')
        size++;
    Text field = text_head(*rest, size);
    *rest = text_from(*rest, size + 1);
    return field;
}

static inline bool take_number(Text *rest, int64_t *value)
{
    enum { SAFE_DIGITS = 18 };
    size_t size = 0;
    for (*value = 0; size < MIN(rest->size, SAFE_DIGITS) && (uint8_t)(rest->data[size] - '0') <= 9;)
        *value = *value * 10 + rest->data[size++] - '0';
    if (size > 0 && (size == rest->size || rest->data[size] == '|')) {
        *rest = text_from(*rest, size + 1);
        return true;
    }
    Text field = take_field(rest);
    while (text_skip(&field, " "))
        continue;
    return parse_int(field, value);
}

static bool take_name(Text *rest, Text *name)
{
    *name = take_field(rest);
    return name->size > 0;
}

// "H|pid|track|cookie" may have the slice's name before the cookie.
static bool take_track_end(Text *rest, AtraceMark *mark)
{
    if (!take_name(rest, &mark->track))
        return false;
    bool has_cookie = take_number(rest, &mark->value);
    return rest->size > 0 ? take_number(rest, &mark->value) : has_cookie;
}

static bool parse_mark(Text rest, AtraceMark *mark)
{
    Text type = take_field(&rest);
    int64_t pid = 0;
    bool has_pid = take_number(&rest, &pid);
    *mark = (AtraceMark){.type = (char)(type.size ? type.data[0] : 0),
                         .pid = has_pid ? (int32_t)pid : 0};
    if (!has_pid)
        return mark->type == 'E';
    switch (mark->type) {
    case 'B':
        mark->name = rest.size ? rest : TEXT("[empty slice name]");
        return true;
    case 'E':
        return true;
    case 'I':
        return take_name(&rest, &mark->name);
    case 'C':
    case 'S':
    case 'F':
        return take_name(&rest, &mark->name) && take_number(&rest, &mark->value);
    case 'N':
        return take_name(&rest, &mark->track) && take_name(&rest, &mark->name);
    case 'G':
        return take_name(&rest, &mark->track) && take_name(&rest, &mark->name) &&
               take_number(&rest, &mark->value);
    case 'H':
        return take_track_end(&rest, mark);
    default:
        return false;
    }
}

static Text without_line_end(Text text)
{
    while (text.size > 0 && (text.data[text.size - 1] == '\n' || text.data[text.size - 1] == '\0'))
        text.size--;
    return text;
}

bool atrace_parse_plain(Text text, AtraceMark *mark)
{
    text = without_line_end(text);
    return tsv_is_plain(text) && parse_mark(text, mark);
}

// The kernel cuts a long mark anywhere, and trace_processor drops the broken character.
static Text valid_utf8(Buffer *room, Text text)
{
    room->size = 0;
    for (size_t length; text.size > 0; text = text_from(text, MAX(length, 1)))
        buffer_append(room, text_head(text, length = text_utf8_length(text)));
    return buffer_text(room);
}

void atrace_apply_text(FtraceParser *parser, int64_t ts, int32_t tid, Text text)
{
    AtraceMark mark;
    if (atrace_parse_plain(text, &mark) ||
        parse_mark(without_line_end(valid_utf8(&parser->scratch, text)), &mark))
        atrace_apply(parser, ts, tid, &mark);
}

static void apply_async(FtraceParser *parser, int64_t ts, const AtraceMark *mark)
{
    bool is_global = mark->type == 'N' && text_is(mark->track, "DeviceStateChanged");
    SliceTrack track = {.process =
                            is_global ? 0 : tasks_process(&parser->storage->tasks, mark->pid),
                        .is_flat = mark->type == 'S' || mark->type == 'F'};
    track.name = track.is_flat ? mark->name : mark->track;
    track.key = map_combine(
        map_combine(intern_hash(track.name), map_pair(mark->type == 'N', track.process)),
        (uint64_t)mark->value);
    if (mark->type == 'F' || mark->type == 'H')
        slices_end(&parser->slices, &track, ts, (SliceTag){0});
    else
        slices_add(&parser->slices, &track,
                   &(NewSlice){ts, mark->type == 'N' ? 0 : ROW_OPEN, mark->name, {0}});
}

static ProcessId add_kill(FtraceParser *parser, int64_t ts, int64_t pid)
{
    SliceTrack track = {.process = tasks_process(&parser->storage->tasks, (int32_t)pid),
                        .name = TEXT("mem.lmk")};
    track.key = map_combine(intern_hash(track.name), track.process);
    slices_add(&parser->slices, &track, &(NewSlice){.ts = ts, .name = track.name});
    return track.process;
}

// The low memory killer names its victim in a slice: "lmk,PID,REASON,ADJ".
static void apply_kill_slice(FtraceParser *parser, int64_t ts, Text rest)
{
    Text fields[3];
    int64_t pid;
    int64_t score;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!text_split(&rest, ',', &fields[i]))
            return;
    if (parse_int(fields[0], &pid) && parse_int(fields[2], &score))
        counters_add(
            parser->storage,
            (CounterName){.name = TEXT("oom_score_adj"), .process = add_kill(parser, ts, pid)}, ts,
            score);
}

static void apply_counter(FtraceParser *parser, int64_t ts, const AtraceMark *mark)
{
    if (mark->value != 0 && text_is(mark->name, "kill_one_process"))
        add_kill(parser, ts, mark->value);
    bool is_global =
        text_is(mark->name, "ScreenState") || text_starts_with(mark->name, "battery_stats.");
    ProcessId process = is_global ? 0 : tasks_process(&parser->storage->tasks, mark->pid);
    counters_add(parser->storage, (CounterName){.name = mark->name, .process = process}, ts,
                 mark->value);
}

static void apply_on_thread(FtraceParser *parser, int64_t ts, int32_t tid, const AtraceMark *mark)
{
    Tasks *tasks = &parser->storage->tasks;
    ThreadId thread = mark->pid ? tasks_bind(tasks, tid, mark->pid) : tasks_lookup(tasks, tid);
    if (mark->type == 'E')
        slices_end_on_thread(&parser->slices, thread, ts);
    else
        slices_add_on_thread(&parser->slices, thread, ts, mark->type == 'B' ? ROW_OPEN : 0,
                             mark->name);
    Text rest = mark->name;
    if (mark->type == 'B' && text_skip(&rest, "lmk,"))
        apply_kill_slice(parser, ts, rest);
}

void atrace_apply(FtraceParser *parser, int64_t ts, int32_t tid, const AtraceMark *mark)
{
    if (mark->type == 'B' || mark->type == 'E' || mark->type == 'I')
        apply_on_thread(parser, ts, tid, mark);
    else if (mark->type == 'C')
        apply_counter(parser, ts, mark);
    else if (mark->type && strchr("SFGHN", mark->type))
        apply_async(parser, ts, mark);
}
