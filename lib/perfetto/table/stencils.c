#include "perfetto/table/stencils.h"

#include "base/parse.h"
#include "perfetto/table/pen.h"
#include "perfetto/trace.h"

typedef struct {
    Trace *trace;
    const Layout *layout;
    Stencils *stencils;
} Maker;

static Pen start_at(const Maker *maker, Column column, const Name *names, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += names_cell(&maker->trace->names, names[i]).size;
    maker->trace->cells.size = 0;
    Pen pen = pen_start(&maker->trace->cells, maker->layout, size);
    pen_reach(&pen, column);
    return pen;
}

static void put_name(const Maker *maker, Pen *pen, Column column, Name name)
{
    pen_put(pen, column, names_cell(&maker->trace->names, name));
}

static Text keep(const Maker *maker, const Pen *pen)
{
    Stencils *stencils = maker->stencils;
    Text text = {maker->trace->cells.data, (size_t)(pen->at - maker->trace->cells.data)};
    stencils->longest = MAX(stencils->longest, text.size);
    return intern_text(&stencils->texts, intern_add(&stencils->texts, text));
}

static Text task_stencil(const Maker *maker, ProcessId process_id, ThreadId thread_id)
{
    const Process *process = &maker->trace->tasks.processes.items[process_id];
    const Thread *thread = &maker->trace->tasks.threads.items[thread_id];
    Pen pen = start_at(maker, COLUMN_PID, (Name[]){process->name, thread->name}, 2);
    pen_put_known(&pen, COLUMN_PID, process->pid, process_id != 0);
    pen_put_known(&pen, COLUMN_TID, thread->tid, thread_id != 0);
    put_name(maker, &pen, COLUMN_PROCESS, process->name);
    put_name(maker, &pen, COLUMN_THREAD, thread->name);
    pen_move(&pen, maker->stencils->last_task_column);
    return keep(maker, &pen);
}

static SeriesStencil series_stencil(const Maker *maker, Series series)
{
    Trace *trace = maker->trace;
    ProcessId id =
        series.thread ? trace->tasks.threads.items[series.thread].process : series.process;
    const Process *process = &trace->tasks.processes.items[id];
    int64_t uid;
    Name package =
        parse_int(names_cell(&trace->names, series.uid), &uid) ? device_package(trace, uid, 0) : 0;
    const Name names[] = {process->name,    series.name, series.label,
                          series.subsystem, package,     series.unit};
    SeriesStencil stencil;

    Pen pen =
        start_at(maker, series.kind == KIND_GPU ? COLUMN_DUR : COLUMN_TS, names, COUNT_OF(names));
    put_name(maker, &pen, COLUMN_CPU, series.cpu);
    pen_put_known(&pen, COLUMN_PID, process->pid, id != 0);
    put_name(maker, &pen, COLUMN_PROCESS, process->name);
    put_name(maker, &pen, COLUMN_NAME, series.name);
    put_name(maker, &pen, COLUMN_LABEL, series.label);
    put_name(maker, &pen, COLUMN_SUBSYSTEM, series.subsystem);
    put_name(maker, &pen, COLUMN_UID, series.uid);
    put_name(maker, &pen, COLUMN_PACKAGE, package);
    pen_move(&pen, COLUMN_VALUE);
    stencil.before = keep(maker, &pen);

    pen = start_at(maker, COLUMN_VALUE, names, COUNT_OF(names));
    put_name(maker, &pen, COLUMN_UNIT, series.unit);
    put_name(maker, &pen, COLUMN_ID, series.id);
    put_name(maker, &pen, COLUMN_GPU, series.gpu);
    pen_end_row(&pen, &trace->cells);
    stencil.after = keep(maker, &pen);
    return stencil;
}

Stencils stencils_make(Trace *trace, const Layout *layout)
{
    const Tasks *tasks = &trace->tasks;
    bool has_threads = layout_has(layout, COLUMN_THREAD);
    Stencils stencils = {.threads = memory_zeroed(tasks->threads.count, sizeof(Text)),
                         .processes = memory_zeroed(tasks->processes.count, sizeof(Text)),
                         .series =
                             memory_zeroed(intern_count(&trace->series), sizeof(SeriesStencil)),
                         .last_task_column = has_threads ? COLUMN_THREAD : COLUMN_PROCESS};
    Maker maker = {trace, layout, &stencils};
    for (ThreadId id = 0; has_threads && id < tasks->threads.count; id++)
        stencils.threads[id] = task_stencil(&maker, tasks->threads.items[id].process, id);
    for (ProcessId id = 0; layout_has(layout, COLUMN_PROCESS) && id < tasks->processes.count; id++)
        stencils.processes[id] = task_stencil(&maker, id, 0);
    for (SeriesId id = 0; id < intern_count(&trace->series); id++)
        if (layout->kinds >> series_get(&trace->series, id).kind & 1)
            stencils.series[id] = series_stencil(&maker, series_get(&trace->series, id));
    return stencils;
}

void stencils_free(Stencils *stencils)
{
    intern_free(&stencils->texts);
    free(stencils->threads);
    free(stencils->processes);
    free(stencils->series);
}
