#include "storage/stored_source.h"

#include <inttypes.h>

#include "base/parse.h"
#include "storage/head_rows.h"

#define UNWANTED UINT32_MAX

// The kinds whose rows owe nothing to the kernel's events.
#define BOUNDS_ARE_ENOUGH (ONLY(META) | ONLY(LOSS) | (VALUE_KINDS & ~ONLY(COUNTER)))

typedef struct {
    Kinds kinds;
    uint64_t texts_end;
} BlockIndex;

typedef struct {
    Source source;
    StoredSourceOptions options;
    void (*import)(void *context, Storage *storage);
    void *context;
    Storage storage;
    uint32_t *owners[OWNER_TYPE_COUNT]; // the source's number for each of the storage's
    HeadRows head;
    RowId next_id;
    StoredRow block[ROWS_BLOCK_SIZE];
    const StoredRow *next, *end;
    SpoolReader texts;
    Range range;              // both of its ends are in it
    RowId *last_values;       // by series: its last row before the range
    ARRAY(BlockIndex) blocks; // if the options ask for them
} StoredSource;

static int64_t number_in(const Storage *storage, Name name)
{
    int64_t number;
    return parse_int(names_cell(storage->names, name), &number) ? number : ROW_NONE;
}

static uint32_t add_series(StoredSource *stored, StoredSeries series)
{
    Storage *storage = &stored->storage;
    ProcessId id =
        series.thread ? storage->tasks.threads.items[series.thread].process : series.process;
    Task task = tasks_describe(&storage->tasks, id, 0);
    int64_t uid = number_in(storage, series.uid);
    return source_add_series(
        &stored->source,
        (Series){.cpu = number_in(storage, series.cpu),
                 .pid = task.pid,
                 .uid = uid,
                 .id = number_in(storage, series.id),
                 .process = task.process,
                 .name = series.name,
                 .unit = series.unit,
                 .label = series.label,
                 .subsystem = series.subsystem,
                 .gpu = series.gpu,
                 .kind = series.kind,
                 .package = uid == ROW_NONE
                                ? 0
                                : device_package(&storage->device, storage->names, uid, 0)});
}

static void import_once(StoredSource *stored)
{
    Source *source = &stored->source;
    Storage *storage = &stored->storage;
    Kinds kinds = source->request.kinds;
    // Rows of every kind count for the bounds of the trace.
    bool needs_bounds = kinds & ONLY(META) || range_option_is_set(stored->options.range);
    // With no other kind to go by, any loss is of interest.
    bool needs_losses = (kinds & ~ONLY(META)) == ONLY(LOSS);
    StateTracks *tracks =
        range_option_is_set(stored->options.range) ? NULL : source->request.state_tracks;
    Kinds scheduler_rows = ONLY(SCHED) | (tracks ? 0 : ONLY(STATE));
    size_t ring_size = kinds & scheduler_rows ? ROWS_LARGE_RING : ROWS_SMALL_RING;
    *storage = (Storage){.name = source->name,
                         .needed = needs_bounds || needs_losses ? ALL_KINDS : kinds,
                         .needs_only_bounds =
                             needs_bounds && !needs_losses && !(kinds & ~BOUNDS_ARE_ENOUGH),
                         .takes_counter = source->request.takes_counter,
                         .takes_track = source->request.takes_track,
                         .threads = stored->options.threads,
                         .names = &source->names,
                         .rows = rows_make(kinds, ring_size, stored->options.threads),
                         .state_tracks = tracks};
    tasks_start(&storage->tasks, storage->names);
    stored->import(stored->context, storage);
    rows_finish(&storage->rows);

    cpus_find_clusters(&storage->cpus);

    const Tasks *tasks = &storage->tasks;
    const size_t counts[] = {tasks->threads.count, tasks->processes.count,
                             intern_count(&storage->series)};
    for (OwnerType type = 0; type < OWNER_TYPE_COUNT; type++)
        stored->owners[type] = memory_resize(NULL, counts[type], sizeof(uint32_t));
    for (ProcessId id = 0; id < tasks->processes.count; id++)
        stored->owners[OWNER_IS_PROCESS][id] =
            source_add_task(source, tasks_describe(tasks, id, 0));
    for (ThreadId id = 0; id < tasks->threads.count; id++)
        stored->owners[OWNER_IS_THREAD][id] =
            source_add_task(source, tasks_describe(tasks, tasks->threads.items[id].process, id));
    free(source->tasks.index.slots); // no task is added from here on
    source->tasks.index = (KeyedIndex){0};
}

static void choose_series(StoredSource *stored)
{
    const Request *request = &stored->source.request;
    for (SeriesId id = 0; id < intern_count(&stored->storage.series); id++) {
        StoredSeries series = series_get(&stored->storage.series, id);
        bool is_taken = series.kind != KIND_COUNTER || !request->takes_counter ||
                        request->takes_counter(source_text(&stored->source, series.name));
        stored->owners[OWNER_IS_SERIES][id] = is_taken ? add_series(stored, series) : UNWANTED;
    }
}

static void find_last_values(StoredSource *stored)
{
    stored->last_values = memory_zeroed(intern_count(&stored->storage.series), sizeof(RowId));
    size_t count;
    for (RowId first = 1; (count = rows_read(&stored->storage.rows, first, stored->block));
         first += count) {
        for (size_t i = 0; i < count; i++) {
            const StoredRow *row = &stored->block[i];
            if (row->ts >= stored->range.ts)
                return;
            if (row->owner_type == OWNER_IS_SERIES)
                stored->last_values[row->owner] = first + i;
        }
    }
}

// A row with a stray early time moves the start of the trace, from which a range counts.
static void warn_of_stray_start(StoredSource *stored, Range trace)
{
    static const int64_t LEAST_GAP_NS = 60000 * NS_PER_MS;
    RangeOption option = stored->options.range;
    if (!(option.from.typed && !option.from.is_ts) && !(option.to.typed && !option.to.is_ts))
        return;
    int64_t last_ts = trace.ts;
    size_t count;
    for (RowId first = 1; (count = rows_read(&stored->storage.rows, first, stored->block));
         first += count) {
        for (const StoredRow *row = stored->block; row < stored->block + count; row++) {
            int64_t gap_ns = row->ts - last_ts;
            if (gap_ns > MAX(LEAST_GAP_NS, range_ns(trace) / 10 * 9) && stored->range.ts < row->ts)
                warning("%s: --from and --to count from the trace's start, but %.0f s with no row "
                        "follow it; if that start is a stray time, give the range from @%" PRId64
                        " on",
                        stored->source.name, (double)gap_ns / 1e9, row->ts);
            last_ts = row->ts;
            if (last_ts - trace.ts > range_ns(trace) / 10)
                return;
        }
    }
}

static void index_blocks(StoredSource *stored)
{
    BlockIndex index = {0};
    size_t count;
    for (RowId first = 1; (count = rows_read(&stored->storage.rows, first, stored->block));
         first += count) {
        index.kinds = 0;
        for (const StoredRow *row = stored->block; row < stored->block + count; row++) {
            index.kinds |= 1U << row->kind;
            index.texts_end += row_text_size(row);
        }
        if (count == ROWS_BLOCK_SIZE)
            ARRAY_PUSH(&stored->blocks, index);
    }
}

static void start(Source *source)
{
    StoredSource *stored = (StoredSource *)source;
    const char *stack = source->request.stack_column;
    const char *weight = source->request.weight_column;
    if ((stack && strcmp(stack, "stack") != 0) || (weight && strcmp(weight, "weight") != 0))
        source_fail(source, "only a table has other columns; pipe the trace through pftrace2tsv");
    if (!stored->storage.names)
        import_once(stored);
    if (stored->options.is_read_often && stored->blocks.count == 0)
        index_blocks(stored);
    choose_series(stored);
    const RowSpool *rows = &stored->storage.rows;
    Range trace = {rows_start_ts(rows), rows_end_ts(rows)};
    stored->range = range_option_resolve(stored->options.range, trace);
    warn_of_stray_start(stored, trace);
    if (stored->range.ts > rows_start_ts(rows) && !stored->last_values)
        find_last_values(stored);
    stored->head = (HeadRows){&stored->storage, stored->owners, stored->range, 0, 0};
    stored->next_id = 1;
    stored->next = stored->end = stored->block;
    buffer_free(&stored->texts.block);
    stored->texts = (SpoolReader){.spool = &rows->texts, .end = spool_size(&rows->texts)};
}

static inline Text next_cell(Text *cells)
{
    Text cell = TEXT("");
    text_split(cells, '\t', &cell);
    return cell;
}

static int64_t next_number(Text *cells)
{
    int64_t number;
    return parse_int(next_cell(cells), &number) ? number : ROW_NONE;
}

static inline int64_t other_of(const StoredRow *row)
{
    return row->other == ROW_NO_OTHER ? ROW_NONE : row->other;
}

static inline void fill_state(StateRow *state, const StoredRow *row, bool has_tracks)
{
    *state = (StateRow){{row->state.letters, row->state.size},
                        ROW_NONE,
                        ROW_NONE,
                        ROW_NONE,
                        .track = has_tracks ? row->owner : 0};
    if (row->form == FORM_RUNNING) {
        state->state = TEXT("Running");
        state->cpu = row->detail;
    } else if (row->form == FORM_WOKEN) {
        state->state = TEXT("R");
        state->waker = row->detail;
        state->irq = (Flag)row->mark;
    } else {
        state->io_wait = (Flag)row->mark;
        state->blocked_on = (Name)row->detail;
    }
}

static void fill_frame(FrameRow *frame, Text cells)
{
    frame->is_actual = next_number(&cells) == 1;
    frame->token = next_number(&cells);
    frame->display_token = next_number(&cells);
    frame->layer = next_cell(&cells);
    frame->jank_type = next_cell(&cells);
    frame->present_type = next_cell(&cells);
    frame->on_time_finish = !frame->is_actual          ? FLAG_UNKNOWN
                            : next_number(&cells) == 1 ? FLAG_YES
                                                       : FLAG_NO;
}

static void fill_sample(SampleRow *sample, Text cells)
{
    sample->stack = next_cell(&cells);
    sample->weight = next_number(&cells);
    sample->weight_unit = next_cell(&cells);
    sample->address = next_cell(&cells);
    sample->sources = next_cell(&cells);
    sample->state = sample->binary = sample->offset = sample->system = TEXT("");
}

static inline RowValue value_of(const StoredRow *row)
{
    if (row->form != VALUE_REAL)
        return (RowValue){row->form, row->integer,
                          row->form == VALUE_INTEGER ? (double)row->integer
                                                     : (double)(uint64_t)row->integer};
    return (RowValue){VALUE_REAL, 0, isfinite(row->real) ? row->real : NAN};
}

static inline void fill(Row *out, const StoredRow *row, Text cells, bool has_tracks)
{
    out->kind = row->kind;
    out->ts = row->ts;
    out->dur = row->dur;
    switch (row->kind) {
    case KIND_STATE:
        fill_state(&out->state, row, has_tracks);
        break;
    case KIND_SCHED:
        out->state = (StateRow){
            {row->state.letters, row->state.size}, row->cpu, row->prio, .waker = ROW_NONE};
        break;
    case KIND_SLICE:
        out->slice.track = row->has_track ? next_cell(&cells) : TEXT("");
        out->slice.name = cells;
        out->slice.depth = row->depth;
        out->slice.peer = other_of(row);
        break;
    case KIND_FRAME:
        fill_frame(&out->frame, cells);
        break;
    case KIND_SAMPLE:
    case KIND_ALLOC:
        fill_sample(&out->sample, cells);
        out->sample.cpu = other_of(row);
        out->dur = ROW_OPEN;
        break;
    default:
        out->value = value_of(row);
    }
}

// Of what is earlier, a counter keeps its last value, and the rest must last into the range.
static bool reaches_range(const StoredSource *stored, const StoredRow *row)
{
    if (row->owner_type == OWNER_IS_SERIES && row->kind != KIND_GPU)
        return stored->last_values[row->owner] == stored->next_id - (RowId)(stored->end - row);
    return row->dur == ROW_OPEN || row->dur > stored->range.ts - row->ts;
}

// False if nothing of the row is left.
static bool clip(const StoredSource *stored, Row *row)
{
    Range range = stored->range;
    // A meter's reading is true only of its own time.
    if ((ONLY(RAIL) | ONLY(BATTERY) | ONLY(ENERGY)) >> row->kind & 1)
        return row->ts >= range.ts;
    bool lasts =
        (ONLY(SCHED) | ONLY(STATE) | ONLY(SLICE) | ONLY(GPU) | ONLY(FRAME)) >> row->kind & 1;
    if (!lasts && row->kind != KIND_COUNTER)
        return row->ts >= range.ts;
    Range part = range_clip(row_range(row, INT64_MAX), range);
    bool is_instant = !lasts || row->dur == 0;
    row->ts = part.ts;
    if (lasts && (row->dur != ROW_OPEN || range.end <= rows_end_ts(&stored->storage.rows)))
        row->dur = range_ns(part);
    return is_instant || part.end > part.ts;
}

static bool read_block(StoredSource *stored)
{
    for (size_t i = stored->next_id / ROWS_BLOCK_SIZE;
         i < stored->blocks.count &&
         !(stored->blocks.items[i].kinds & stored->source.request.kinds);
         i++) {
        stored->next_id += ROWS_BLOCK_SIZE;
        stored->texts.address = stored->blocks.items[i].texts_end;
        stored->texts.block.size = stored->texts.taken = 0;
    }
    size_t count = rows_read(&stored->storage.rows, stored->next_id, stored->block);
    stored->next_id += count;
    stored->next = stored->block;
    stored->end = stored->block + count;
    return count > 0;
}

static bool next(Source *source)
{
    StoredSource *stored = (StoredSource *)source;
    if (stored->next_id == 1 &&
        head_rows_next(&stored->head, source->request.kinds | ONLY(LOSS), &source->row))
        return true;
    while (stored->next < stored->end || read_block(stored)) {
        const StoredRow *row = stored->next++;
        Text cells = row_text_size(row) ? spool_take(&stored->texts, row->text_size) : TEXT("");
        if (!(source->request.kinds >> row->kind & 1))
            continue;
        if (row->ts > stored->range.end)
            break;
        source->row.owner = stored->owners[row->owner_type][row->owner];
        if (source->row.owner == UNWANTED ||
            (row->ts < stored->range.ts && !reaches_range(stored, row)))
            continue;
        fill(&source->row, row, cells, stored->storage.state_tracks);
        if (!stored->options.clips || clip(stored, &source->row))
            return true;
    }
    return false;
}

static void close_source(Source *source)
{
    StoredSource *stored = (StoredSource *)source;
    Storage *storage = &stored->storage;
    tasks_free(&storage->tasks);
    cpus_free(&storage->cpus);
    device_free(&storage->device);
    losses_free(&storage->losses);
    intern_free(&storage->series);
    map_free(&storage->cpu_series);
    rows_free(&storage->rows);
    buffer_free(&storage->cells);
    for (OwnerType type = 0; type < OWNER_TYPE_COUNT; type++)
        free(stored->owners[type]);
    buffer_free(&stored->texts.block);
    free(stored->last_values);
    free(stored->blocks.items);
}

Source *stored_source_open(const char *name, StoredSourceOptions options,
                           void (*import)(void *context, Storage *storage), void *context)
{
    static const SourceMethods methods = {start, next, close_source, NULL, NULL};
    StoredSource *stored = NEW(StoredSource);
    stored->source = (Source){.methods = &methods, .name = name, .columns = ALL_COLUMNS};
    stored->options = options;
    stored->import = import;
    stored->context = context;
    return &stored->source;
}
