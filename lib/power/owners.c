#include "power/owners.h"

#include <inttypes.h>

static Text key_of(Owners *owners, EnergyOwner owner)
{
    owners->key.size = 0;
    buffer_printf(&owners->key, "%" PRId64 " %" PRId64 " ", owner.pid, owner.tid);
    buffer_append(&owners->key, owner.name);
    buffer_append_char(&owners->key, '\t');
    buffer_append(&owners->key, owner.thread);
    return buffer_text(&owners->key);
}

static uint32_t add_owner(Owners *owners, EnergyOwner owner)
{
    owner.name = intern_text(&owners->texts, intern_add(&owners->texts, owner.name));
    uint32_t number = intern_add(&owners->keys, key_of(owners, owner));
    if (number == owners->owners.count)
        ARRAY_PUSH(&owners->owners, owner);
    else if (owners->owners.items[number].uid != owner.uid)
        owners->owners.items[number].uid = ROW_NONE;
    return number;
}

static EnergyOwner named(Text name, int64_t pid)
{
    return (EnergyOwner){name, TEXT(""), pid, ROW_NONE, ROW_NONE};
}

Owners owners_make(RailblameGroup group)
{
    Owners owners = {.group = group};
    add_owner(&owners, named(TEXT("(unattributed)"), ROW_NONE));
    return owners;
}

static uint64_t process_key(const Task *task)
{
    return map_combine((uint64_t)task->pid, task->process);
}

void owners_read_process(Owners *owners, const Source *source, const Row *row)
{
    EnergyOwner package = named(text_trim(source_text(source, row->process.package)), ROW_NONE);
    package.uid = row->process.uid;
    owners->has_package |= package.name.size > 0;
    if (owners->group != RAILBLAME_PACKAGE || (package.name.size == 0 && package.uid == ROW_NONE))
        return;
    if (package.name.size == 0) {
        owners->key.size = 0;
        buffer_printf(&owners->key, "uid %" PRId64, package.uid);
        package.name = buffer_text(&owners->key);
    }
    map_put(&owners->of_process, process_key(source_task(source, row->owner)),
            add_owner(owners, package));
}

static uint32_t owner_of(Owners *owners, const Source *source, const Task *task)
{
    EnergyOwner owner = named(text_trim(source_text(source, task->process)), task->pid);
    if (owners->group == RAILBLAME_PACKAGE) {
        if (map_get(&owners->of_process, process_key(task)) != MAP_ABSENT)
            return map_get(&owners->of_process, process_key(task));
        owner.pid = ROW_NONE;
    } else if (owners->group == RAILBLAME_THREAD) {
        owner.thread = text_trim(source_text(source, task->thread));
        owner.tid = task->tid;
    }
    if (owner.name.size == 0)
        owner.name = TEXT("(unknown)");
    return add_owner(owners, owner);
}

uint32_t owners_find(Owners *owners, const Source *source, uint32_t task)
{
    uint32_t *owner = ARRAY_AT(&owners->of_task, task);
    if (*owner == OWNER_UNATTRIBUTED)
        *owner = owner_of(owners, source, source_task(source, task));
    return *owner;
}

void owners_free(Owners *owners)
{
    intern_free(&owners->texts);
    intern_free(&owners->keys);
    buffer_free(&owners->key);
    map_free(&owners->of_process);
    free(owners->owners.items);
    free(owners->of_task.items);
}
