#include "perfetto/table/head.h"

#include "perfetto/table/output.h"
#include "perfetto/trace.h"

typedef struct {
    Trace *trace;
    const Layout *layout;
    Buffer out;
} Head;

static Text cell(const Head *head, Name name)
{
    return names_cell(&head->trace->names, name);
}

static Pen start_row(Head *head, Kind kind, size_t text_size)
{
    Pen pen = pen_start(&head->out, head->layout, text_size);
    pen_write(&pen, text_of(layout_kind_name(kind)));
    return pen;
}

static void print_fact(Head *head, const char *name, Name text)
{
    if (!text)
        return;
    Pen pen = start_row(head, KIND_META, cell(head, text).size);
    pen_put(&pen, COLUMN_NAME, text_of(name));
    pen_put(&pen, COLUMN_TEXT, cell(head, text));
    pen_end_row(&pen, &head->out);
}

static void print_meta(Head *head, int64_t from_ts, int64_t to_ts)
{
    Trace *trace = head->trace;
    const Device *device = &trace->device;
    print_fact(head, "trace_start", names_number(&trace->names, rows_start_ts(&trace->rows)));
    print_fact(head, "trace_end", names_number(&trace->names, rows_end_ts(&trace->rows)));
    if (from_ts > rows_start_ts(&trace->rows))
        print_fact(head, "range_start", names_number(&trace->names, from_ts));
    if (to_ts < rows_end_ts(&trace->rows))
        print_fact(head, "range_end", names_number(&trace->names, to_ts));
    print_fact(head, "device", device->model);
    print_fact(head, "manufacturer", device->manufacturer);
    print_fact(head, "soc", device->soc);
    print_fact(head, "arch", device->architecture);
    print_fact(head, "kernel", device->kernel);
    print_fact(head, "build", device->build);
    print_fact(head, "sdk", device->sdk);
    print_fact(head, "recorder", device->recorder);
}

static void print_loss(Head *head, const Loss *loss)
{
    Buffer *affects = &head->trace->cells;
    affects->size = 0;
    layout_list_kinds(affects, loss->affects == ALL_KINDS ? 0 : loss->affects);
    Pen pen = start_row(head, KIND_LOSS, cell(head, loss->text).size + affects->size);
    pen_put_known(&pen, COLUMN_TS, loss->ts, loss->ts != LOSS_UNKNOWN);
    pen_put_known(&pen, COLUMN_DUR, loss->dur, loss->dur != LOSS_UNKNOWN);
    pen_put_known(&pen, COLUMN_CPU, loss->cpu, loss->cpu != LOSS_UNKNOWN);
    pen_put(&pen, COLUMN_NAME, text_of(loss->name));
    pen_put_known(&pen, COLUMN_VALUE, loss->value, loss->value != LOSS_UNKNOWN);
    pen_put(&pen, COLUMN_TEXT, cell(head, loss->text));
    pen_put(&pen, COLUMN_AFFECTS, buffer_text(affects));
    pen_end_row(&pen, &head->out);
}

static void print_cpu(Head *head, size_t number)
{
    const Cpu *cpu = &head->trace->cpus.items[number];
    Pen pen = start_row(head, KIND_CPU, 0);
    pen_put_int(&pen, COLUMN_CPU, (int64_t)number);
    pen_put_known(&pen, COLUMN_CLUSTER, cpu->cluster, cpu->cluster != CPU_NO_CLUSTER);
    pen_put_known(&pen, COLUMN_CAPACITY, cpu->capacity, cpu->capacity > 0);
    pen_put_known(&pen, COLUMN_MAX_KHZ, cpu->max_khz, cpu->max_khz > 0);
    pen_end_row(&pen, &head->out);
}

static void print_process(Head *head, ProcessId id)
{
    const Tasks *tasks = &head->trace->tasks;
    const Process *process = &tasks->processes.items[id];
    ProcessId parent = tasks_parent(tasks, id);
    Name package = process->has_uid ? device_package(head->trace, process->uid, process->name) : 0;
    Pen pen =
        start_row(head, KIND_PROCESS, cell(head, process->name).size + cell(head, package).size);
    pen_put_int(&pen, COLUMN_PID, process->pid);
    pen_put(&pen, COLUMN_PROCESS, cell(head, process->name));
    pen_put_known(&pen, COLUMN_PPID, tasks->processes.items[parent].pid, parent != 0);
    pen_put_known(&pen, COLUMN_UID, process->uid, process->has_uid);
    pen_put(&pen, COLUMN_PACKAGE, cell(head, package));
    pen_end_row(&pen, &head->out);
}

static void print_thread(Head *head, ThreadId id)
{
    const Thread *thread = &head->trace->tasks.threads.items[id];
    const Process *process = &head->trace->tasks.processes.items[thread->process];
    Pen pen = start_row(head, KIND_THREAD,
                        cell(head, process->name).size + cell(head, thread->name).size);
    pen_put_known(&pen, COLUMN_PID, process->pid, thread->process != 0);
    pen_put_int(&pen, COLUMN_TID, thread->tid);
    pen_put(&pen, COLUMN_PROCESS, cell(head, process->name));
    pen_put(&pen, COLUMN_THREAD, cell(head, thread->name));
    pen_end_row(&pen, &head->out);
}

void head_print(Trace *trace, const Layout *layout, int64_t from_ts, int64_t to_ts)
{
    Head head = {trace, layout, {0}};
    Kinds kinds = layout->kinds;
    if (kinds & ONLY(META))
        print_meta(&head, from_ts, to_ts);
    for (size_t i = 0; kinds & ONLY(LOSS) && i < trace->losses.all.count; i++)
        print_loss(&head, &trace->losses.all.items[i]);
    for (size_t i = 0; kinds & ONLY(CPU) && i < trace->cpus.count; i++)
        print_cpu(&head, i);
    for (ProcessId id = 1; kinds & ONLY(PROCESS) && id < trace->tasks.processes.count; id++)
        print_process(&head, id);
    for (ThreadId id = 1; kinds & ONLY(THREAD) && id < trace->tasks.threads.count; id++)
        print_thread(&head, id);
    output_rows(layout, buffer_text(&head.out));
    buffer_free(&head.out);
}
