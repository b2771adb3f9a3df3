#include "import/table.h"

#include "import/table/columns.h"
#include "import/table/owners.h"
#include "import/table/rare_rows.h"
#include "trace/instruments.h"

static const int64_t LONG_GAP_NS = 600000 * NS_PER_MS;

// The cells of the commonest rows. Where `is_usual` is a constant, so are their positions.
typedef struct {
    TableSource *from;
    TsvReader row;
    bool is_usual;
} RowCells;

ALWAYS_INLINE Text row_cell(RowCells cells, Column column)
{
    return cells.is_usual ? tsv_known_cell(&cells.row, column) : table_cell(cells.from, column);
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

ALWAYS_INLINE uint32_t find_owner(TableSource *from, const Column *columns, size_t count,
                                  uint32_t (*add)(TableSource *from))
{
    uint64_t words[SPELLING_WORDS];
    SpellingKey key = {words, 0, 0};
    for (size_t i = 0; i < count; i++)
        if (!spelling_add_cell(&key, table_cell(from, columns[i])))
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
        return find_owner(from, columns, COUNT_OF(columns), table_add_task);
    Text first = row_cell(cells, COLUMN_PID);
    Text last = row_cell(cells, COLUMN_THREAD);
    Text bytes = {first.data, (size_t)(last.data + last.size - first.data)};
    if (bytes.size > sizeof(uint64_t) * SPELLING_WORDS)
        return table_add_task(from);
    // The first bytes hold the two ids.
    uint64_t ids[2] = {0};
    if (bytes.size >= sizeof ids)
        memcpy(ids, bytes.data, sizeof ids);
    Spelling *known = spellings_slot(
        &from->spellings, bytes.size >= sizeof ids ? ids[0] + 31 * ids[1] : intern_hash(bytes));
    if (!text_equal(bytes, (Text){(const char *)known->words, known->size}))
        spelling_keep(known, bytes, table_add_task(from));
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
                            table_add_series);
    RowValue *value = &row->value;
    // Energy is counted in whole units, which a spreadsheet may have grouped.
    bool is_count = (ONLY(RAIL) | ONLY(ENERGY)) >> row->kind & 1;
    Text text = table_cell(from, COLUMN_VALUE);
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
    state->irq = table_flag(row_cell(cells, COLUMN_IRQ));
    state->io_wait = table_flag(row_cell(cells, COLUMN_IO_WAIT));
    state->blocked_on =
        row_cell(cells, COLUMN_BLOCKED_ON).size ? table_name(cells.from, COLUMN_BLOCKED_ON) : 0;
    state->track = 0;
}

static Kinds kinds_taken(const Request *request)
{
    return request->kinds | ONLY(LOSS) | (request->needs_one_recording ? ONLY(META) : 0);
}

// It is no error, since a script may add rows of its own kinds.
static void warn_of_kind(TableSource *from, Text word)
{
    if (!from->has_unknown_kind)
        warning("%s: there is no kind '%.*s'; rows of unknown kinds are left out",
                tsv_file_name(from->table), TEXT_ARGS(word));
    from->has_unknown_kind = true;
}

// Until the first row with a time, all kinds are looked at.
static int kind_of(void *context, Text word)
{
    const Source *source = context;
    Kind kind = kinds_find(word);
    if (kind == KIND_COUNT)
        warn_of_kind(context, word);
    Kinds taken = source->first_ts == ROW_NONE ? ALL_KINDS : kinds_taken(&source->request);
    return taken >> kind & 1 ? (int)kind : TSV_SKIP;
}

static __attribute__((noinline)) bool admit(TableSource *from, Kind kind)
{
    Source *source = &from->source;
    bool is_timed = TIMED_KINDS >> kind & 1;
    if (source->first_ts == ROW_NONE && is_timed) {
        source->first_ts = from->at[COLUMN_TS] == TSV_ABSENT ? 0 : table_number(from, COLUMN_TS);
        tsv_take_kinds(from->table, kind_of, source);
    }
    if (!(kinds_taken(&source->request) >> kind & 1))
        return false;
    if (is_timed)
        table_require_columns(from, kind);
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
                table_read_rare_row(from, row);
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

static void start(Source *source)
{
    TableSource *from = (TableSource *)source;
    table_find_columns(from);
    if (!source_has(source, COLUMN_KIND)) {
        if (!((ONLY(SAMPLE) | ONLY(GPU)) >> source->request.only_kind & 1))
            instruments_refuse(from->table);
        if (!source->request.only_kind)
            table_require(source, "kind",
                          "give a trace, or what pftrace2tsv makes of it without -c");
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
    static const SourceMethods methods = {start, next, close_source, fail_at_row, table_require};
    TableSource *from = NEW(TableSource);
    from->source = (Source){.methods = &methods, .name = tsv_file_name(table)};
    from->table = table;
    table_find_columns(from);
    return &from->source;
}
