#include "systrace/events.h"

#include "base/parse.h"
#include "ftrace/handlers.h"

typedef enum {
    NUMBER,
    WORD,
    PHRASE, // may hold spaces, and ends at the next key
} ValueForm;

typedef struct {
    const char *key;
    uint32_t field;
    ValueForm form;
} EventKey;

enum { MAX_KEYS = 7 };

typedef struct {
    Text name;
    FtraceType type;
    EventKey keys[MAX_KEYS + 1]; // in the order of the line
} EventFormat;

// Like trace_processor, this leaves out the birth, renaming and end of threads: each line names
// its own task and process. And like it, this ends a comm at its first space.
// clang-format off
#define NAME(literal) {literal, sizeof(literal) - 1}
static const EventFormat formats[] = {
    {NAME("sched_switch"), FTRACE_SCHED_SWITCH, {{"prev_comm=", 1, WORD}, {" prev_pid=", 2, NUMBER},
        {" prev_state=", 4, WORD}, {" next_comm=", 5, WORD}, {" next_pid=", 6, NUMBER},
        {" next_prio=", 7, NUMBER}}},
    {NAME("tracing_mark_write"), FTRACE_PRINT, {{"", 2, PHRASE}}},
    {NAME("sched_waking"), FTRACE_SCHED_WAKING, {{"comm=", 1, WORD}, {" pid=", 2, NUMBER}}},
    {NAME("sched_wakeup"), FTRACE_SCHED_WAKING, {{"comm=", 1, WORD}, {" pid=", 2, NUMBER}}},
    {NAME("cpu_idle"), FTRACE_CPU_IDLE, {{"state=", 1, NUMBER}, {"cpu_id=", 2, NUMBER}}},
    {NAME("cpu_frequency"), FTRACE_CPU_FREQUENCY, {{"state=", 1, NUMBER}, {"cpu_id=", 2, NUMBER}}},
    {NAME("cpu_frequency_limits"), FTRACE_CPU_FREQUENCY_LIMITS,
        {{"=", 1, NUMBER}, {"=", 2, NUMBER}, {"cpu_id=", 3, NUMBER}}},
    {NAME("sched_blocked_reason"), FTRACE_SCHED_BLOCKED_REASON,
        {{"pid=", 1, NUMBER}, {"wait=", 3, NUMBER}, {"caller=", 2, WORD}}},
    {NAME("binder_transaction"), FTRACE_BINDER_TRANSACTION, {{"transaction=", 1, NUMBER},
        {"dest_thread=", 4, NUMBER}, {"reply=", 5, NUMBER}, {"flags=", 7, NUMBER}}},
    {NAME("binder_transaction_received"), FTRACE_BINDER_RECEIVED, {{"transaction=", 1, NUMBER}}},
    {NAME("binder_command"), FTRACE_BINDER_COMMAND, {{"cmd=", 1, NUMBER}}},
    {NAME("binder_return"), FTRACE_BINDER_RETURN, {{"cmd=", 1, NUMBER}}},
    {NAME("binder_lock"), FTRACE_BINDER_LOCK, {{0}}},
    {NAME("binder_locked"), FTRACE_BINDER_LOCKED, {{0}}},
    {NAME("binder_unlock"), FTRACE_BINDER_UNLOCK, {{0}}},
    {NAME("workqueue_execute_start"), FTRACE_WORKQUEUE_START, {{"function ", 2, PHRASE}}},
    {NAME("workqueue_execute_end"), FTRACE_WORKQUEUE_END, {{0}}},
    {NAME("clock_set_rate"), FTRACE_CLOCK_SET_RATE, {{"", 1, PHRASE}, {" state=", 2, NUMBER}}},
    {NAME("gpu_frequency"), FTRACE_GPU_FREQUENCY, {{"state=", 2, NUMBER}}},
    {NAME("devfreq_frequency"), FTRACE_DEVFREQ_FREQUENCY,
        {{"dev_name=", 1, WORD}, {" freq=", 2, NUMBER}}},
    {NAME("thermal_temperature"), FTRACE_THERMAL_TEMPERATURE,
        {{"thermal_zone=", 4, WORD}, {" temp=", 2, NUMBER}}},
    {NAME("cdev_update"), FTRACE_CDEV_UPDATE, {{"type=", 2, WORD}, {"target=", 1, NUMBER}}},
    {NAME("rss_stat"), FTRACE_RSS_STAT, {{0}}},
    {NAME("gpu_mem_total"), FTRACE_GPU_MEM_TOTAL, {{"pid=", 2, NUMBER}, {"size=", 3, NUMBER}}},
    {NAME("mark_victim"), FTRACE_MARK_VICTIM, {{"pid=", 1, NUMBER}}},
    {NAME("suspend_resume"), FTRACE_SUSPEND_RESUME, {{0}}},
    {NAME("0"), FTRACE_PRINT, {{"", 2, PHRASE}}},
    {NAME("print"), FTRACE_PRINT, {{"", 2, PHRASE}}},
};
// clang-format on

static bool set_number(Fields *fields, uint32_t field, Text word)
{
    uint64_t bits = 0;
    int64_t value = 0;
    bool is_hex = text_starts_with(word, "0x");
    if (is_hex ? !parse_hex(word, &bits) : !parse_int(word, &value) && !parse_uint(word, &bits))
        return false;
    fields_set_number(fields, field, bits ? bits : (uint64_t)value);
    return true;
}

static bool read_fields(Fields *fields, const EventKey *keys, Text rest)
{
    for (const EventKey *key = keys; key->key; key++) {
        size_t start = *key->key ? text_find(rest, key->key) : 0;
        if (start == TEXT_NOT_FOUND)
            return false;
        rest = text_from(rest, start + strlen(key->key));
        const char *end = key->form == PHRASE ? key[1].key : " ";
        Text value = end ? text_head(rest, text_find(rest, end)) : rest;
        rest = text_from(rest, value.size);
        if (key->form != NUMBER)
            fields_set_text(fields, key->field, value);
        else if (!set_number(fields, key->field, value))
            return false;
    }
    return true;
}

// Kernels differ in these keys and their order: "member=1 size=8192B" on the oldest, and
// "mm_id=7 curr=1 type=MM_ANONPAGES size=8192B" on the newest.
static bool read_rss_fields(Fields *fields, Text rest)
{
    enum { MEMBER = 1, SIZE, CURR, MM_ID };
    static const char *const keys[] = {[MEMBER] = "member=", "size=", "curr=", "mm_id="};
    static const char *const types[] = {"type=MM_FILEPAGES", "type=MM_ANONPAGES",
                                        "type=MM_SWAPENTS", "type=MM_SHMEMPAGES"};
    for (Text word; text_split(&rest, ' ', &word);) {
        for (uint32_t member = 0; member < COUNT_OF(types); member++)
            if (text_is(word, types[member]))
                fields_set_number(fields, MEMBER, member);
        for (uint32_t field = MEMBER; field <= MM_ID; field++)
            if (text_skip(&word, keys[field]))
                set_number(fields, field, text_head(word, text_find(word, "B")));
    }
    return fields_has(fields, MEMBER) && fields_has(fields, SIZE);
}

// "machine_suspend[3] begin"
static bool read_suspend_fields(Fields *fields, Text rest)
{
    enum { ACTION = 1, VAL, START };
    Text action = TEXT("");
    Text value = TEXT("");
    text_split(&rest, '[', &action);
    text_split(&rest, ']', &value);
    fields_set_text(fields, ACTION, action);
    fields_set_number(fields, START, text_is(rest, " begin"));
    return set_number(fields, VAL, value);
}

TextEvent text_event_make(Storage *storage, const FtraceLine *line, Text *body)
{
    TextEvent event = {.cpu = line->cpu, .tid = line->tid, .tgid = line->tgid, .irq = line->irq};
    event.has_task = !text_is(line->task, "<...>");
    event.task = event.has_task ? names_add(storage->names, line->task) : 0;
    while (event.format < COUNT_OF(formats) && !text_equal(line->event, formats[event.format].name))
        event.format++;
    if (event.format < COUNT_OF(formats) &&
        !ftrace_is_needed(storage, formats[event.format].type)) {
        // Its row would have counted for the trace's bounds.
        rows_widen_bounds(&storage->rows, line->ts);
        event.format = COUNT_OF(formats);
    }
    *body = event.format < COUNT_OF(formats) ? line->body : TEXT("");
    return event;
}

static ThreadId thread_of(Tasks *tasks, const TextEvent *event)
{
    ThreadId thread =
        event->tgid ? tasks_bind(tasks, event->tid, event->tgid) : tasks_lookup(tasks, event->tid);
    if (event->has_task)
        tasks_name_thread(tasks, thread, event->task, THREAD_NAME_FTRACE);
    return thread;
}

static bool read_body(Fields *fields, const EventFormat *format, Text body)
{
    fields->numbers = fields->texts = 0;
    if (format->type == FTRACE_RSS_STAT)
        return read_rss_fields(fields, body);
    return format->type == FTRACE_SUSPEND_RESUME ? read_suspend_fields(fields, body)
                                                 : read_fields(fields, format->keys, body);
}

void text_event_parse(FtraceParser *parser, const TextEvent *text, int64_t ts, Text body,
                      bool has_wakings)
{
    enum { WOKEN_TID = 2 };
    Storage *storage = parser->storage;
    ThreadId thread = thread_of(&storage->tasks, text);
    if (text->format == COUNT_OF(formats))
        return;
    const EventFormat *format = &formats[text->format];
    KernelEvent event; // not zeroed, since `fields` is large
    event.type = format->type;
    event.ts = ts;
    event.cpu = text->cpu;
    event.tid = text->tid;
    event.thread = thread;
    if (!read_body(&event.fields, format, body))
        loss_tally(&storage->losses, TALLY_CORRUPT, FTRACE_GIVES, 1);
    else if (!text_is(format->name, "sched_wakeup"))
        ftrace_handle(parser, &event);
    else if (!has_wakings)
        sched_wake(&parser->sched, ts,
                   tasks_lookup(&storage->tasks, fields_int32(&event.fields, WOKEN_TID)), text->tid,
                   text->irq);
}
