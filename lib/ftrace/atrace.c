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

// Takes a field that is nothing but digits.
ALWAYS_INLINE bool take_digits(Text *rest, int64_t *value)
{
    enum { SAFE_DIGITS = 18 };
    size_t size = 0;
    int64_t sum = 0;
    while (size < MIN(rest->size, SAFE_DIGITS) && (uint8_t)(rest->data[size] - '0') <= 9)
        sum = sum * 10 + rest->data[size++] - '0';
    *value = sum;
    if (size == 0 || (size < rest->size && rest->data[size] != '|'))
        return false;
    *rest = text_from(*rest, size + 1);
    return true;
}

static inline bool take_number(Text *rest, int64_t *value)
{
    if (take_digits(rest, value))
        return true;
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

// Most marks are "B|PID|NAME" or "E|PID".
static inline bool parse_usual(Text text, AtraceMark *mark)
{
    Text name = text_from(text, 2);
    int64_t pid;
    if (text.size < 3 || text.data[1] != '|' || !take_digits(&name, &pid))
        return false;
    bool is_begin = text.data[0] == 'B';
    *mark = (AtraceMark){text.data[0], is_begin, (int32_t)pid, .name = name};
    return is_begin ? name.size > 0 && tsv_is_plain(name) : mark->type == 'E';
}

bool atrace_parse_plain(Text text, AtraceMark *mark)
{
    text = without_line_end(text);
    return parse_usual(text, mark) || (tsv_is_plain(text) && parse_mark(text, mark));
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
    text = without_line_end(text);
    if (parse_usual(text, &mark) ||
        parse_mark(tsv_is_plain(text) ? text : without_line_end(valid_utf8(&parser->scratch, text)),
                   &mark))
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
                   &(NewSlice){ts, mark->type == 'N' ? 0 : ROW_OPEN, .name = mark->name});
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

static inline ThreadId thread_of_mark(FtraceParser *parser, int32_t tid, int32_t pid)
{
    Tasks *tasks = &parser->storage->tasks;
    return pid ? tasks_bind(tasks, tid, pid) : tasks_lookup(tasks, tid);
}

static inline void note_begin(FtraceParser *parser, int64_t ts, Text name)
{
    if (text_skip(&name, "lmk,"))
        apply_kill_slice(parser, ts, name);
}

void atrace_begin_plain(FtraceParser *parser, int64_t ts, int32_t tid, int32_t pid, Text name)
{
    slices_begin_plain(&parser->slices, thread_of_mark(parser, tid, pid), ts, name);
    note_begin(parser, ts, name);
}

static void add_on_thread(FtraceParser *parser, int64_t ts, int32_t tid, const AtraceMark *mark)
{
    slices_add_on_thread(&parser->slices, thread_of_mark(parser, tid, mark->pid), ts,
                         mark->type == 'B' ? ROW_OPEN : 0, mark->name);
    if (mark->type == 'B')
        note_begin(parser, ts, mark->name);
}

void atrace_end(FtraceParser *parser, int64_t ts, int32_t tid, int32_t pid)
{
    slices_end_on_thread(&parser->slices, thread_of_mark(parser, tid, pid), ts);
}

void atrace_apply(FtraceParser *parser, int64_t ts, int32_t tid, const AtraceMark *mark)
{
    if (mark->type == 'B' || mark->type == 'I')
        add_on_thread(parser, ts, tid, mark);
    else if (mark->type == 'E')
        atrace_end(parser, ts, tid, mark->pid);
    else if (mark->type == 'C')
        apply_counter(parser, ts, mark);
    else if (mark->type && strchr("SFGHN", mark->type))
        apply_async(parser, ts, mark);
}
