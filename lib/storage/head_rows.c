#include "storage/head_rows.h"

enum { FACT_COUNT = 12 };

// False for a fact that the trace lacks.
static bool fill_meta(const HeadRows *head, size_t index, MetaRow *meta)
{
    Names *names = head->storage->names;
    const Device *device = &head->storage->device;
    Range trace = {rows_start_ts(&head->storage->rows), rows_end_ts(&head->storage->rows)};
    const struct {
        const char *name;
        Name text;
    } facts[FACT_COUNT] = {
        {"trace_start", names_number(names, trace.ts)},
        {"trace_end", names_number(names, trace.end)},
        {"range_start", head->range.ts > trace.ts ? names_number(names, head->range.ts) : 0},
        {"range_end", head->range.end < trace.end ? names_number(names, head->range.end) : 0},
        {"device", device->model},
        {"manufacturer", device->manufacturer},
        {"soc", device->soc},
        {"arch", device->architecture},
        {"kernel", device->kernel},
        {"build", device->build},
        {"sdk", device->sdk},
        {"recorder", device->recorder},
    };
    *meta = (MetaRow){text_of(facts[index].name), names_cell(names, facts[index].text)};
    return facts[index].text != 0;
}

static void fill_loss(Names *names, const Loss *loss, Row *row)
{
    row->ts = loss->ts;
    row->dur = loss->dur == ROW_NONE ? ROW_OPEN : loss->dur;
    row->loss =
        (LossRow){text_of(loss->name), names_cell(names, names_add(names, text_of(loss->text))),
                  loss->cpu, loss->value, loss->affects};
}

static CpuRow cpu_row(const Cpus *cpus, size_t number)
{
    const TrackedCpu *cpu = &cpus->items[number];
    return (CpuRow){(int64_t)number, cpu->cluster == CPU_NO_CLUSTER ? ROW_NONE : cpu->cluster,
                    cpu->capacity ? cpu->capacity : ROW_NONE,
                    cpu->max_khz ? cpu->max_khz : ROW_NONE};
}

static ProcessRow process_row(const Storage *storage, ProcessId id)
{
    const TrackedProcess *process = &storage->tasks.processes.items[id];
    ProcessRow row = {tasks_describe(&storage->tasks, tasks_parent(&storage->tasks, id), 0).pid,
                      ROW_NONE, 0};
    if (process->has_uid) {
        row.uid = process->uid;
        row.package = device_package(&storage->device, storage->names, process->uid, process->name);
    }
    return row;
}

// Thread 0 and process 0 stand for none, and have no row.
static bool fill(const HeadRows *head, size_t index, Row *row)
{
    const Storage *storage = head->storage;
    *row = (Row){.kind = head->kind, .ts = ROW_NONE, .dur = ROW_OPEN};
    if (head->kind == KIND_META)
        return fill_meta(head, index, &row->meta);
    if (head->kind == KIND_LOSS)
        fill_loss(storage->names, &storage->losses.all.items[index], row);
    else if (head->kind == KIND_CPU)
        row->cpu = cpu_row(&storage->cpus, index);
    else if (head->kind == KIND_PROCESS)
        row->process = process_row(storage, (ProcessId)index);
    if (head->kind < KIND_PROCESS)
        return true;
    row->owner =
        head->owners[head->kind == KIND_PROCESS ? OWNER_IS_PROCESS : OWNER_IS_THREAD][index];
    return index > 0;
}

bool head_rows_next(HeadRows *head, Kinds kinds, Row *row)
{
    const Storage *storage = head->storage;
    const size_t counts[] = {FACT_COUNT, storage->losses.all.count, storage->cpus.count,
                             storage->tasks.processes.count, storage->tasks.threads.count};
    for (; head->kind < COUNT_OF(counts); head->kind++, head->index = 0)
        while (kinds >> head->kind & 1 && head->index < counts[head->kind])
            if (fill(head, head->index++, row))
                return true;
    return false;
}
