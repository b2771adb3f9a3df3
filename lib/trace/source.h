// A source of typed rows. Its reader cannot tell a table from a trace.
//
//     source_start(source, (Request){.kinds = ONLY(SLICE)});
//     for (const Row *row; (row = source_next(source));)
//         total_ns += MAX(row->dur, 0);
//
// Rows of the kinds meta, cpu, process and thread come first, and the others in the order of `ts`.
// Every fault ends the program.
#ifndef TRACE_SOURCE_H
#define TRACE_SOURCE_H

#include "base/keyed.h"
#include "trace/row.h"
#include "trace/state_tracks.h"

// What an analysis needs. An importer does no work for the rest.
typedef struct {
    Kinds kinds;
    // A loss that affects any of the other kinds is repeated as a warning.
    Kinds unwarned;
    // The times of other rows must be in order, and within RANGE_MAX_NS.
    Kinds unchecked;
    // Names, separated by spaces. A table must have those that a kind of its rows can fill.
    const char *columns;
    // The kind of all rows of a table that has no column `kind`, or 0 if it must have one.
    Kind only_kind;
    // Chooses the counters by name. NULL takes all.
    bool (*takes_counter)(Text name);
    // Chooses the slices by their track, which is empty for a thread's own. NULL takes all.
    // It only saves work: a trace that is started again still gives the others.
    bool (*takes_track)(Text track);
    // If it is not NULL, a trace may fill it. Only its first start counts for that.
    StateTracks *state_tracks;
    // Its answer would count the time between separate recordings, so those are refused.
    bool needs_one_recording;
    // The rest is for tables. A row of one that has no `ts` may then have ROW_NONE.
    bool allows_no_ts;
    uint64_t ignored; // a bit for each Column that counts as empty, whatever it holds
    const char *stack_column, *weight_column; // of samples; NULL for the usual ones
} Request;

typedef struct {
    Task key;
} TaskRecord;

typedef struct {
    Series key;
} SeriesRecord;

typedef struct Source Source;

// What each importer provides.
typedef struct {
    void (*start)(Source *source);
    bool (*next)(Source *source); // fills in source->row
    void (*close)(Source *source);
    // These are NULL unless the source is a table.
    void (*fail)(const Source *source, const char *message);
    void (*require)(const Source *source, const char *column, const char *remedy);
} SourceMethods;

// An importer's own struct starts with this one.
struct Source {
    const SourceMethods *methods;
    const char *name; // of the file, for messages
    uint64_t columns; // a bit for each Column that it has
    Request request;
    Names names;
    KEYED(TaskRecord) tasks;
    KEYED(SeriesRecord) series;
    Row row;
    // From the meta rows, if those were asked for; ROW_NONE where there is none.
    Range trace, range;
    int64_t first_ts; // of the first row with a time, of any kind; ROW_NONE before it
    int64_t latest_ts;
    Kinds lost; // those that a loss affects
    Intern warnings;
};

// Call it before the first row. A trace can be started again, for the same rows or fewer.
void source_start(Source *source, Request request);

// NULL at the end. The row and its texts are valid until the next call.
const Row *source_next(Source *source);

void source_close(Source *source);

// These two are valid until the next row.
static inline const Task *source_task(const Source *source, uint32_t owner)
{
    return &source->tasks.items[owner].key;
}

static inline const Series *source_series(const Source *source, uint32_t owner)
{
    return &source->series.items[owner].key;
}

// It lasts as long as the source.
static inline Text source_text(const Source *source, Name name)
{
    return names_cell(&source->names, name);
}

// Where the intervals of --every start. Ask for the kind meta, and call it at a row with a time.
static inline int64_t source_origin_ts(const Source *source)
{
    return source->trace.ts != ROW_NONE ? source->trace.ts : source->first_ts;
}

// The part of the trace that the rows cover, which --from and --to may have cut.
static inline Range source_range(const Source *source)
{
    return (Range){MAX(source->trace.ts, source->range.ts),
                   source->range.end != ROW_NONE ? source->range.end : source->trace.end};
}

static inline bool source_has(const Source *source, Column column)
{
    return source->columns >> column & 1;
}

// Fails, with a list of its columns, if the source is a table that lacks this one.
void source_require(const Source *source, const char *column, const char *remedy);

// Fails with the file and, in a table, the line of the row.
_Noreturn void source_fail(const Source *source, const char *format, ...) PRINTF_LIKE(2);

// The warning of a loss, for a reader that learns only later which kinds it uses.
void source_describe_loss(const LossRow *loss, char message[FAIL_MESSAGE_SIZE]);

// The value of the row, which must be a whole number.
int64_t source_integer(const Source *source);

// For importers: these give the `owner` of a row.
uint32_t source_add_task(Source *source, Task task);
uint32_t source_add_series(Source *source, Series series);

#endif
