#include "apple/recording.h"

#include <inttypes.h>

// Rows may start a little after the end that the table of contents gives.
#define END_SLACK_NS (1000 * NS_PER_MS)

// Over a year. It keeps sums of times far from overflow.
#define LONGEST_NS ((int64_t)1 << 55)

void recording_fail_other_run(const char *file, const char *other, const char *sign)
{
    fail("%s: this is from another run than %s, since %s; give the exports of one run, or compare "
         "runs with tracecmp",
         file, other, sign);
}

static const InstrumentsTable *find(InstrumentsTables tables, InstrumentsKind kind, size_t from)
{
    for (size_t i = from; i < tables.count; i++)
        if (tables.items[i].kind == kind)
            return &tables.items[i];
    return NULL;
}

bool recording_has(InstrumentsTables tables, InstrumentsKind kind)
{
    return find(tables, kind, 0);
}

Text recording_keep(AppleRecording *recording, Text cell)
{
    return names_cell(&recording->names, names_add_cell(&recording->names, cell));
}

static int either_column(const TsvReader *table, const char *name, const char *other)
{
    return tsv_column(table, tsv_column(table, name) != TSV_ABSENT ? name : other);
}

Cursor recording_read_table(AppleRecording *recording, size_t position)
{
    TsvReader *table = recording->tables.items[position].reader;
    int own_ts = either_column(table, "start", "time");
    return (Cursor){
        recording,
        table,
        &recording->processes[position],
        {tsv_column(table, "ts") != TSV_ABSENT ? tsv_column(table, "ts") : own_ts,
         either_column(table, "dur", "duration"), tsv_column(table, "pid"),
         either_column(table, "process", "target"), either_column(table, "tid", "start_thread_tid"),
         either_column(table, "thread", "start_thread"), tsv_column(table, "is_system")},
        .process = APPLE_NO_PROCESS};
}

Cursor recording_read(AppleRecording *recording, InstrumentsKind kind)
{
    const InstrumentsTable *table = find(recording->tables, kind, 0);
    if (!table)
        return (Cursor){0};
    size_t position = (size_t)(table - recording->tables.items);
    const InstrumentsTable *second = find(recording->tables, kind, position + 1);
    if (second)
        recording_fail_other_run(second->file, table->file, "a run has only one such table");
    return recording_read_table(recording, position);
}

int cursor_require(const Cursor *row, const char *name)
{
    return row->table ? tsv_require(row->table, name, "give the export, or run xct2tsv without -c")
                      : TSV_ABSENT;
}

int64_t cursor_ns(const Cursor *row, int column)
{
    int64_t ns = cursor_number(row, column);
    if (ns != ROW_NONE && (ns < 0 || ns > LONGEST_NS))
        tsv_fail(row->table, "the %s %" PRId64 " is negative, or more than a year; export it again",
                 tsv_column_name(row->table, column), ns);
    return ns;
}

static int64_t required_ns(const Cursor *row, int column, const char *name)
{
    int64_t ns = cursor_ns(row, column);
    if (ns == ROW_NONE)
        tsv_fail_empty(row->table, column == TSV_ABSENT ? cursor_require(row, name) : column);
    return ns;
}

Range cursor_range(const Cursor *row)
{
    return (Range){row->ts, row->ts + required_ns(row, row->at.dur, "dur")};
}

bool cursor_is_system(const Cursor *row)
{
    Text flag = tsv_cell(row->table, row->at.is_system);
    return flag.size > 0 && strchr("1YyTt", flag.data[0]);
}

// A process may change its name as it starts.
static void read_process(Cursor *row)
{
    int64_t pid = cursor_number(row, row->at.pid);
    Text name = tsv_cell(row->table, row->at.process);
    if (pid == row->process.pid && text_equal(name, row->process.name))
        return;
    row->process = (AppleProcess){pid, cursor_keep(row, row->at.process)};
    if (pid != ROW_NONE && !cursor_is_system(row)) {
        uint32_t position = map_number(&row->processes->positions, (uint64_t)pid);
        *ARRAY_AT(&row->processes->list, position) = row->process;
    }
}

// Whether the table has every process that the run followed.
static bool is_complete(const ProcessList *processes)
{
    InstrumentsKind kind = processes->table->kind;
    return kind == INSTRUMENTS_RUNS || kind == INSTRUMENTS_PROFILE || kind == INSTRUMENTS_STATES;
}

static void check_processes(const ProcessList *own, const ProcessList *other)
{
    if (own->list.count == 0 || other->list.count == 0)
        return;
    for (size_t i = 0; i < own->list.count; i++)
        if (map_get(&other->positions, (uint64_t)own->list.items[i].pid) != MAP_ABSENT)
            return;
    AppleProcess a = own->list.items[0];
    AppleProcess b = other->list.items[0];
    if (!is_complete(own) && !is_complete(other) && !text_equal(a.name, b.name))
        return;
    Buffer sign = {0};
    buffer_printf(&sign, "one has %.*s (%" PRId64 ") and the other %.*s (%" PRId64 ")",
                  TEXT_ARGS(a.name), a.pid, TEXT_ARGS(b.name), b.pid);
    recording_fail_other_run(own->table->file, other->table->file, buffer_string(&sign));
}

bool cursor_next(Cursor *row)
{
    if (!row->table)
        return false;
    const AppleRecording *recording = row->recording;
    if (!tsv_next(row->table)) {
        for (size_t i = 0; i < recording->tables.count; i++)
            check_processes(row->processes, &recording->processes[i]);
        return false;
    }
    row->ts = required_ns(row, row->at.ts, "ts");
    if (recording->duration_ns != ROW_NONE && row->ts > recording->duration_ns + END_SLACK_NS)
        recording_fail_other_run(row->processes->table->file,
                                 find(recording->tables, INSTRUMENTS_RUNS, 0)->file,
                                 "it has rows from after the end of that one");
    read_process(row);
    return true;
}

// The run that the exports name, or 0.
static int64_t agree_on_run(InstrumentsTables tables)
{
    const InstrumentsTable *named = NULL;
    for (const InstrumentsTable *table = tables.items; table < ARRAY_END(&tables); table++) {
        if (named && table->run && table->run != named->run)
            recording_fail_other_run(table->file, named->file, "their xpaths name two runs");
        named = table->run ? table : named;
    }
    return named ? named->run : 0;
}

static void read_contents(AppleRecording *recording, int64_t run)
{
    Cursor row = recording_read(recording, INSTRUMENTS_RUNS);
    int64_t count = 0;
    while (row.table && tsv_next(row.table)) {
        if (++count != run && count > 1)
            continue;
        row.processes->list.count = 0;
        map_free(&row.processes->positions);
        row.process = APPLE_NO_PROCESS;
        read_process(&row);
        recording->target = row.process;
        recording->duration_ns = cursor_ns(&row, row.at.dur);
    }
    if (count > 1 && (run < 1 || run > count))
        fail("%s: this lists %" PRId64 " runs, and the other tables do not say which is theirs; "
             "keep its row of `xctoc -i`, and give that instead",
             tsv_file_name(row.table), count);
}

AppleRecording recording_open(InstrumentsTables tables, InstrumentsKind needed)
{
    const InstrumentsTable *table = find(tables, needed, 0);
    const InstrumentsTable *absent = find(tables, INSTRUMENTS_ABSENT, 0);
    if (!table && absent)
        instruments_fail_unrecorded(absent->file, needed, "the table was not recorded");
    if (!table) {
        Buffer fault = {0};
        buffer_printf(&fault, "the table for this answer is missing, and this one is for %s",
                      instruments_filters(tables.items[0].kind));
        instruments_fail_unrecorded(tables.items[0].file, needed, buffer_string(&fault));
    }
    if (absent)
        warning("%s: this table was not recorded, and is left out", absent->file);
    AppleRecording recording = {tables, memory_zeroed(tables.count, sizeof(ProcessList)),
                                .file = table->file, .target = APPLE_NO_PROCESS,
                                .duration_ns = ROW_NONE};
    for (size_t i = 0; i < tables.count; i++)
        recording.processes[i].table = &tables.items[i];
    read_contents(&recording, agree_on_run(tables));
    return recording;
}

Selector recording_choose(const AppleRecording *recording, const char *process)
{
    Selector selector = selector_make("process", process);
    for (size_t i = 0; i < recording->tables.count; i++)
        for (size_t at = 0; at < recording->processes[i].list.count; at++)
            selector_prefer_equal(&selector, recording->processes[i].list.items[at].name);
    return selector;
}

void recording_end_choice(const AppleRecording *recording, Selector *selector)
{
    for (size_t i = 0; i < recording->tables.count; i++)
        for (size_t at = 0; at < recording->processes[i].list.count; at++)
            apple_is_chosen(selector, recording->processes[i].list.items[at]);
    if (intern_count(&selector->names) > 0)
        selector_require_match(selector);
    selector_free(selector);
}

void recording_close(AppleRecording *recording)
{
    for (size_t i = 0; i < recording->tables.count; i++) {
        if (recording->tables.items[i].reader)
            tsv_close(recording->tables.items[i].reader);
        map_free(&recording->processes[i].positions);
        free(recording->processes[i].list.items);
    }
    free(recording->processes);
    free(recording->tables.items);
    names_free(&recording->names);
}
