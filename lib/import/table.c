#include "import/table.h"

#include "import/spellings.h"
#include "trace/instruments.h"
#include "tsv/number.h"
#include "tsv/stack_columns.h"

static const int64_t LONG_GAP_NS = 600000 * NS_PER_MS;

typedef struct {
    Source source;
    TsvReader *table;
    int at[COLUMN_COUNT];
    StackColumns stack;
    Text weight_unit; // of all rows, if their weights are a column of the user's choice
    Kind only_kind;   // of a table that does not say
    Kinds seen;
    bool is_usual;                       // its first columns are those of pftrace2tsv
    bool is_task_in_order;               // its columns are side by side, as pftrace2tsv writes them
    Column series_columns[COLUMN_COUNT]; // those that it has; the first are those of a counter
    size_t series_column_count, counter_column_count;
    Buffer refused; // the last counter that was not taken, which the next mostly is too
    Spellings spellings;
} TableSource;

ALWAYS_INLINE Text cell(const TableSource *from, Column column)
{
    return tsv_cell(from->table, from->at[column]);
}

static int64_t number(const TableSource *from, Column column)
{
    return tsv_int_or(from->table, from->at[column], ROW_NONE);
}

ALWAYS_INLINE Flag flag_of(Text text)
{
    return text.size == 0 ? FLAG_UNKNOWN : text.data[0] == '1' ? FLAG_YES : FLAG_NO;
}

// The cells of the commonest rows. Where `is_usual` is a constant, so are their positions.
typedef struct {
    TableSource *from;
    TsvReader row;
    bool is_usual;
} RowCells;

enum { USUAL_COLUMNS = COLUMN_PEER + 1 };

ALWAYS_INLINE Text row_cell(RowCells cells, Column column)
{
    return cells.is_usual ? tsv_known_cell(&cells.row, column) : cell(cells.from, column);
}

ALWAYS_INLINE int64_t row_number_or(RowCells cells, Column column, int64_t missing)
{
    Text text = row_cell(cells, column);
    int64_t value;
    if (text.size == 0)
        return missing;
    if (column == COLUMN_CPU && text.size == 1 && (uint8_t)(*text.data - '0') <= 9)
        return *text.data - '0';
    return parse_padded_int(text, &value) ||
                   tsv_formatted_int(cells.from->table, cells.from->at[column], &value)
               ? value
               : missing;
}

ALWAYS_INLINE int64_t row_number(RowCells cells, Column column)
{
    return row_number_or(cells, column, ROW_NONE);
}

static Name name(TableSource *from, Column column)
{
    return names_add_cell(&from->source.names, cell(from, column));
}

static uint32_t add_task(TableSource *from)
{
    return source_add_task(&from->source,
                           (Task){number(from, COLUMN_PID), number(from, COLUMN_TID),
                                  name(from, COLUMN_PROCESS), name(from, COLUMN_THREAD)});
}

static Text own_cell(const TableSource *from, const char *name)
{
    return tsv_trimmed(from->table, tsv_column(from->table, name));
}

// Instruments gives a unit such as GB/s only in a counter's description.
static Name gpu_unit(TableSource *from)
{
    Text unit = text_trim(cell(from, COLUMN_UNIT));
    Text flag = own_cell(from, "is_percentage");
    Text description = own_cell(from, "description");
    size_t at = text_find(description, "B/s");
    if (text_is_any_case(own_cell(from, "type"), "Percentage") || text_is(flag, "1") ||
        text_is_any_case(flag, "Yes")) {
        unit = TEXT("%");
    } else if (unit.size == 0 && at != TEXT_NOT_FOUND) {
        size_t start = at;
        while (start > 0 && at - start < 2 && strchr("kKMGTi", description.data[start - 1]))
            start--;
        unit = (Text){description.data + start, at - start + strlen("B/s")};
    }
    return names_add_cell(&from->source.names, unit);
}

// A name, or a number that a spreadsheet may have grouped.
static Name gpu_name(TableSource *from)
{
    char room[TSV_NUMBER_SIZE];
    uint64_t plain;
    if (parse_uint(text_trim(cell(from, COLUMN_GPU)), &plain) ||
        tsv_plain_number(from->table, from->at[COLUMN_GPU], room).size == 0)
        return name(from, COLUMN_GPU);
    return names_number(&from->source.names, number(from, COLUMN_GPU));
}

static uint32_t add_series(TableSource *from)
{
    Source *source = &from->source;
    Name unit = source->row.kind == KIND_GPU ? gpu_unit(from) : name(from, COLUMN_UNIT);
    return source_add_series(
        source,
        (Series){number(from, COLUMN_CPU), number(from, COLUMN_PID), number(from, COLUMN_UID),
                 number(from, COLUMN_ID), name(from, COLUMN_PROCESS), name(from, COLUMN_NAME), unit,
                 name(from, COLUMN_LABEL), name(from, COLUMN_SUBSYSTEM), name(from, COLUMN_PACKAGE),
                 gpu_name(from), source->row.kind});
}

ALWAYS_INLINE uint32_t find_owner(TableSource *from, const Column *columns, size_t count,
                                  uint32_t (*add)(TableSource *from))
{
    uint64_t words[SPELLING_WORDS];
    SpellingKey key = {words, 0, 0};
    for (size_t i = 0; i < count; i++)
        if (!spelling_add_cell(&key, cell(from, columns[i])))
            return add(from);
    Spelling *known = spellings_slot(&from->spellings, key.hash);
    if (!spelling_is(known, key))
        spelling_keep(known, (Text){(const char *)words, key.count * sizeof *words}, add(from));
    return known->owner;
}

ALWAYS_INLINE uint32_t task_of_row(RowCells cells)
{
    static const Column columns[] = {COLUMN_PID, COLUMN_TID, COLUMN_PROCESS, COLUMN_THREAD};
    TableSource *from = cells.from;
    if (!cells.is_usual && !from->is_task_in_order)
        return find_owner(from, columns, COUNT_OF(columns), add_task);
    Text first = row_cell(cells, COLUMN_PID);
    Text last = row_cell(cells, COLUMN_THREAD);
    Text bytes = {first.data, (size_t)(last.data + last.size - first.data)};
    if (bytes.size > sizeof(uint64_t) * SPELLING_WORDS)
        return add_task(from);
    // The first bytes hold the two ids.
    uint64_t ids[2] = {0};
    if (bytes.size >= sizeof ids)
        memcpy(ids, bytes.data, sizeof ids);
    Spelling *known = spellings_slot(
        &from->spellings, bytes.size >= sizeof ids ? ids[0] + 31 * ids[1] : intern_hash(bytes));
    if (!text_equal(bytes, (Text){(const char *)known->words, known->size}))
        spelling_keep(known, bytes, add_task(from));
    return known->owner;
}

ALWAYS_INLINE bool takes_counter(TableSource *from, Text name)
{
    bool (*takes)(Text name) = from->source.request.takes_counter;
    if (!takes || (name.size > 0 && text_equal(name, buffer_text(&from->refused))))
        return !takes;
    if (takes(name))
        return true;
    from->refused.size = 0;
    buffer_append(&from->refused, name);
    return false;
}

static __attribute__((noinline)) void read_value(TableSource *from, Row *row)
{
    row->owner = find_owner(from, from->series_columns,
                            row->kind == KIND_COUNTER ? from->counter_column_count
                                                      : from->series_column_count,
                            add_series);
    RowValue *value = &row->value;
    // Energy is counted in whole units, which a spreadsheet may have grouped.
    bool is_count = (ONLY(RAIL) | ONLY(ENERGY)) >> row->kind & 1;
    Text text = cell(from, COLUMN_VALUE);
    bool has_point = text.size > 2 && (text.data[1] == '.' || text.data[2] == '.'); // most that do
    bool is_whole =
        (!has_point && parse_padded_int(text, &value->integer)) ||
        (is_count && tsv_formatted_int(from->table, from->at[COLUMN_VALUE], &value->integer));
    value->type = is_whole ? VALUE_INTEGER : VALUE_REAL;
    value->real =
        is_whole ? (double)value->integer : tsv_number(from->table, from->at[COLUMN_VALUE]);
}

ALWAYS_INLINE void read_state(RowCells cells, StateRow *state)
{
    state->state = row_cell(cells, COLUMN_STATE);
    state->cpu = row_number(cells, COLUMN_CPU);
    state->prio = row_number(cells, COLUMN_PRIO);
    state->waker = row_number(cells, COLUMN_WAKER);
    state->irq = flag_of(row_cell(cells, COLUMN_IRQ));
    state->io_wait = flag_of(row_cell(cells, COLUMN_IO_WAIT));
    state->blocked_on =
        row_cell(cells, COLUMN_BLOCKED_ON).size ? name(cells.from, COLUMN_BLOCKED_ON) : 0;
    state->track = 0;
}

static FrameRow frame_of_row(const TableSource *from)
{
    Text timeline = text_trim(cell(from, COLUMN_TIMELINE));
    bool is_actual = text_is_any_case(timeline, "actual");
    if (!is_actual && !text_is_any_case(timeline, "expected"))
        tsv_fail(from->table, "'%.*s' is no timeline; it is 'actual' or 'expected'",
                 TEXT_ARGS(timeline));
    return (FrameRow){number(from, COLUMN_FRAME),
                      number(from, COLUMN_DISPLAY_FRAME),
                      cell(from, COLUMN_LAYER),
                      cell(from, COLUMN_JANK_TYPE),
                      cell(from, COLUMN_PRESENT_TYPE),
                      is_actual,
                      flag_of(cell(from, COLUMN_ON_TIME_FINISH))};
}

static LossRow loss_of_row(const TableSource *from)
{
    Text list = text_trim(cell(from, COLUMN_AFFECTS));
    Kinds affects = list.size ? 0 : ALL_KINDS;
    for (Text kind; text_split(&list, ',', &kind);)
        affects |= (Kinds)1 << kinds_find(kind);
    return (LossRow){cell(from, COLUMN_NAME), cell(from, COLUMN_TEXT), ROW_NONE, ROW_NONE, affects};
}

// A spreadsheet may have grouped the digits of a time.
static MetaRow meta_of_row(TableSource *from)
{
    MetaRow meta = {text_trim(cell(from, COLUMN_NAME)), cell(from, COLUMN_TEXT)};
    if (text_lists("trace_start trace_end range_start range_end", meta.name) &&
        number(from, COLUMN_TEXT) != ROW_NONE)
        meta.text = source_text(&from->source,
                                names_number(&from->source.names, number(from, COLUMN_TEXT)));
    return meta;
}

static SampleRow sample_of_row(const TableSource *from)
{
    const TsvReader *table = from->table;
    return (SampleRow){tsv_cell(table, from->stack.stack),
                       tsv_cell(table, from->stack.addr),
                       tsv_cell(table, from->stack.sources),
                       from->weight_unit.size ? from->weight_unit : cell(from, COLUMN_WEIGHT_UNIT),
                       number(from, COLUMN_CPU),
                       number(from, COLUMN_WEIGHT),
                       cell(from, COLUMN_STATE),
                       tsv_cell(table, from->stack.binary),
                       tsv_cell(table, from->stack.offset),
                       tsv_cell(table, from->stack.system)};
}

static __attribute__((noinline)) void read_rare_row(TableSource *from, Row *row)
{
    if (row->kind == KIND_META)
        row->meta = meta_of_row(from);
    else if (row->kind == KIND_LOSS)
        row->loss = loss_of_row(from);
    else if (row->kind == KIND_CPU)
        row->cpu = (CpuRow){number(from, COLUMN_CPU), number(from, COLUMN_CLUSTER),
                            number(from, COLUMN_CAPACITY), number(from, COLUMN_MAX_KHZ)};
    else if (row->kind == KIND_PROCESS)
        row->process = (ProcessRow){number(from, COLUMN_PPID), number(from, COLUMN_UID),
                                    name(from, COLUMN_PACKAGE)};
    else if (row->kind == KIND_FRAME)
        row->frame = frame_of_row(from);
    else if (row->kind == KIND_SAMPLE || row->kind == KIND_ALLOC)
        row->sample = sample_of_row(from);
}

// What this table calls one of our columns.
static const char *table_name_of(const TableSource *from, const char *name)
{
    // Ours, and then the names to look for, which are mostly those of Instruments.
    static const char *const others[][4] = {{"cpu", "cpu", "core", "core_index"},
                                            {"dur", "dur", "duration"},
                                            {"id", "counter_id"},
                                            {"state", "thread_state"},
                                            {"gpu", "accelerator_id"}};
    const Request *request = &from->source.request;
    if (strcmp(name, "stack") == 0)
        return request->stack_column ? request->stack_column : stack_columns_usual(from->table);
    if (strcmp(name, "weight") == 0 && request->weight_column)
        return request->weight_column;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        for (size_t j = 1; j < COUNT_OF(*others) && strcmp(name, others[i][0]) == 0; j++)
            if (others[i][j] && tsv_column(from->table, others[i][j]) != TSV_ABSENT)
                return others[i][j];
    return name;
}

static void require(const Source *source, const char *column, const char *remedy)
{
    const TableSource *from = (const TableSource *)source;
    tsv_require(from->table, table_name_of(from, column), remedy);
}

// A row whose columns were cut away would otherwise pass for one with no data.
static void require_columns(const TableSource *from, Kind kind)
{
    static const char remedy[] = "pipe a Perfetto trace through pftrace2tsv, without -c";
    const char *names = from->source.request.columns;
    uint64_t columns = kinds_columns((Kinds)1 << kind);
    for (Text rest = text_of(names ? names : ""), word; text_split(&rest, ' ', &word);)
        for (Column column = 0; column < COLUMN_COUNT; column++)
            if (columns >> column & 1 && text_is(word, kinds_column_name(column)))
                tsv_require(from->table, kinds_column_name(column), remedy);
    if (!from->source.request.allows_no_ts)
        tsv_require(from->table, "ts", remedy);
}

static Kinds kinds_taken(const Request *request)
{
    return request->kinds | ONLY(LOSS) | (request->needs_one_recording ? ONLY(META) : 0);
}

// Until the first row with a time, all kinds are looked at.
static int kind_of(void *context, Text word)
{
    const Source *source = context;
    Kind kind = kinds_find(word);
    Kinds taken = source->first_ts == ROW_NONE ? ALL_KINDS : kinds_taken(&source->request);
    return taken >> kind & 1 ? (int)kind : TSV_SKIP;
}

static __attribute__((noinline)) bool admit(TableSource *from, Kind kind)
{
    Source *source = &from->source;
    bool is_timed = TIMED_KINDS >> kind & 1;
    if (source->first_ts == ROW_NONE && is_timed) {
        source->first_ts = from->at[COLUMN_TS] == TSV_ABSENT ? 0 : number(from, COLUMN_TS);
        tsv_take_kinds(from->table, kind_of, source);
    }
    if (!(kinds_taken(&source->request) >> kind & 1))
        return false;
    if (is_timed)
        require_columns(from, kind);
    from->seen |= (Kinds)1 << kind;
    return true;
}

// Without its meta rows, nothing else tells a table of several recordings from a long suspend.
static __attribute__((noinline)) void warn_of_gap(const Source *source, int64_t ts)
{
    if (source->trace.ts == ROW_NONE && source->latest_ts > -RANGE_MAX_NS && ts <= RANGE_MAX_NS)
        warning("%.0f s pass with no row, and are counted; if these are separate "
                "recordings, " SEPARATE_RECORDINGS_REMEDY,
                (double)(ts - source->latest_ts) / 1e9);
}

ALWAYS_INLINE void read_times(RowCells cells, Row *row)
{
    TableSource *from = cells.from;
    row->ts = row_number(cells, COLUMN_TS);
    if (row->ts == ROW_NONE && !from->source.request.allows_no_ts)
        tsv_fail_empty(from->table, from->at[COLUMN_TS]);
    if (from->source.request.needs_one_recording && row->ts > from->source.latest_ts + LONG_GAP_NS)
        warn_of_gap(&from->source, row->ts);
    row->dur = row_number_or(cells, COLUMN_DUR, ROW_OPEN);
    if (row->dur < ROW_OPEN && row->kind == KIND_GPU)
        tsv_fail(from->table, "this row's duration is negative; correct it, or leave it empty");
    row->dur = MAX(row->dur, ROW_OPEN);
}

ALWAYS_INLINE bool next_row(Source *source, bool is_usual)
{
    TableSource *from = (TableSource *)source;
    Row *row = &source->row;
    while (tsv_next(from->table)) {
        Kind kind = row->kind = (Kind)tsv_kind(from->table) + from->only_kind;
        if (!(from->seen >> kind & 1) && !admit(from, kind))
            continue;
        RowCells cells = {from, *from->table, is_usual};
        if (VALUE_KINDS >> kind & 1) {
            if (kind == KIND_COUNTER && !takes_counter(from, row_cell(cells, COLUMN_NAME)))
                continue;
            read_value(from, row);
        } else if (kind == KIND_SLICE && source->request.takes_track &&
                   !source->request.takes_track(row_cell(cells, COLUMN_TRACK))) {
            continue;
        } else {
            row->owner = task_of_row(cells);
            if (kind == KIND_STATE || kind == KIND_SCHED)
                read_state(cells, &row->state);
            else if (kind == KIND_SLICE)
                row->slice =
                    (SliceRow){row_cell(cells, COLUMN_NAME), row_cell(cells, COLUMN_TRACK),
                               row_number(cells, COLUMN_DEPTH), row_number(cells, COLUMN_PEER)};
            else
                read_rare_row(from, row);
        }
        if (TIMED_KINDS >> kind & 1) {
            read_times(cells, row);
        } else {
            row->ts = ROW_NONE;
            row->dur = ROW_OPEN;
        }
        return true;
    }
    return false;
}

static bool next(Source *source)
{
    return ((TableSource *)source)->is_usual ? next_row(source, true) : next_row(source, false);
}

static void find_series_columns(TableSource *from)
{
    static const Column columns[] = {COLUMN_KIND,    COLUMN_NAME,    COLUMN_CPU,   COLUMN_PID,
                                     COLUMN_PROCESS, COLUMN_UNIT,    COLUMN_LABEL, COLUMN_SUBSYSTEM,
                                     COLUMN_UID,     COLUMN_PACKAGE, COLUMN_ID,    COLUMN_GPU};
    enum { COUNTER_COLUMNS = 6 };
    from->series_column_count = 0;
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        // The kind stays, so that the list is never empty.
        if (i == 0 || from->at[columns[i]] != TSV_ABSENT)
            from->series_columns[from->series_column_count++] = columns[i];
        if (i < COUNTER_COLUMNS)
            from->counter_column_count = from->series_column_count;
    }
}

static void find_columns(TableSource *from)
{
    Source *source = &from->source;
    source->columns = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        int at = tsv_column(from->table, table_name_of(from, kinds_column_name(column)));
        source->columns |= (uint64_t)(at != TSV_ABSENT) << column;
        from->at[column] = source->request.ignored >> column & 1 ? TSV_ABSENT : at;
    }
    from->is_usual = true;
    for (int column = 0; column < USUAL_COLUMNS; column++)
        from->is_usual &= from->at[column] == column;
    find_series_columns(from);
    from->stack = stack_columns_find(from->table, table_name_of(from, "stack"));
    const char *weight = tsv_column_name(from->table, from->at[COLUMN_WEIGHT]);
    from->weight_unit =
        text_of(source->request.weight_column && strcmp(weight, "weight") != 0 ? weight : "");
    int pid = from->at[COLUMN_PID];
    from->is_task_in_order = pid != TSV_ABSENT && from->at[COLUMN_TID] == pid + 1 &&
                             from->at[COLUMN_PROCESS] == pid + 2 &&
                             from->at[COLUMN_THREAD] == pid + 3;
}

static void start(Source *source)
{
    TableSource *from = (TableSource *)source;
    find_columns(from);
    if (!source_has(source, COLUMN_KIND)) {
        if (!((ONLY(SAMPLE) | ONLY(GPU)) >> source->request.only_kind & 1))
            instruments_refuse(from->table);
        if (!source->request.only_kind)
            require(source, "kind", "give a trace, or what pftrace2tsv makes of it without -c");
        from->only_kind = source->request.only_kind;
    }
    tsv_take_kinds(from->table, kind_of, source);
}

static void fail_at_row(const Source *source, const char *message)
{
    tsv_fail(((const TableSource *)source)->table, "%s", message);
}

static void close_source(Source *source)
{
    tsv_close(((TableSource *)source)->table);
    buffer_free(&((TableSource *)source)->refused);
}

Source *table_source_open(TsvReader *table)
{
    static const SourceMethods methods = {start, next, close_source, fail_at_row, require};
    TableSource *from = NEW(TableSource);
    from->source = (Source){.methods = &methods, .name = tsv_file_name(table)};
    from->table = table;
    find_columns(from);
    return &from->source;
}
