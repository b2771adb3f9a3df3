#include "power/owners.h"

#include <inttypes.h>

#include "tsv/number.h"

static Text keep(Owners *owners, Text text)
{
    return intern_text(&owners->texts, intern_add(&owners->texts, text));
}

static Text key_of(Owners *owners, Owner owner)
{
    owners->key.size = 0;
    buffer_printf(&owners->key, "%" PRId64 " %" PRId64 " ", owner.pid, owner.tid);
    buffer_append(&owners->key, owner.name);
    buffer_append_char(&owners->key, '\t');
    buffer_append(&owners->key, owner.thread);
    return buffer_text(&owners->key);
}

static uint32_t add_owner(Owners *owners, Owner owner)
{
    owner.name = keep(owners, owner.name);
    owner.thread = keep(owners, owner.thread);
    uint32_t number = intern_add(&owners->keys, key_of(owners, owner));
    if (number == owners->owners.count)
        ARRAY_PUSH(&owners->owners, owner);
    else if (owners->owners.items[number].uid != owner.uid)
        owners->owners.items[number].uid = OWNER_NO_ID;
    return number;
}

static Owner named(Text name, int64_t pid)
{
    return (Owner){name, TEXT(""), pid, OWNER_NO_ID, OWNER_NO_ID};
}

Owners owners_make(const TsvReader *table, RailblameGroup group)
{
    Owners owners = {.group = group,
                     .column = {tsv_column(table, "pid"), tsv_column(table, "process"),
                                tsv_column(table, "thread"), tsv_column(table, "uid"),
                                tsv_column(table, "package")}};
    add_owner(&owners, named(TEXT("(unattributed)"), OWNER_NO_ID));
    return owners;
}

void owners_read_process(Owners *owners, TsvReader *table)
{
    if (owners->group != RAILBLAME_PACKAGE)
        return;
    Owner package = named(tsv_trimmed(table, owners->column.package), OWNER_NO_ID);
    package.uid = tsv_int_or(table, owners->column.uid, OWNER_NO_ID);
    owners->has_package |= package.name.size > 0;
    if (package.name.size == 0 && package.uid == OWNER_NO_ID)
        return;
    if (package.name.size == 0) {
        owners->key.size = 0;
        buffer_printf(&owners->key, "uid %" PRId64, package.uid);
        package.name = buffer_text(&owners->key);
    }
    uint32_t owner = add_owner(owners, package);
    Owner process = named(tsv_trimmed(table, owners->column.process),
                          tsv_int_or(table, owners->column.pid, OWNER_NO_ID));
    uint32_t number = intern_add(&owners->processes, key_of(owners, process));
    *ARRAY_AT(&owners->owner_of_process, number) = owner;
}

static uint32_t owner_of(Owners *owners, const KnownThread *thread, int64_t pid, int64_t tid)
{
    Owner owner = named(text_trim(thread->process), pid);
    if (owners->group == RAILBLAME_PACKAGE) {
        uint32_t process = intern_find(&owners->processes, key_of(owners, owner));
        if (process != INTERN_ABSENT)
            return owners->owner_of_process.items[process];
        owner.pid = OWNER_NO_ID;
    } else if (owners->group == RAILBLAME_THREAD) {
        owner.thread = text_trim(thread->thread);
        owner.tid = tid;
    }
    if (owner.name.size == 0)
        owner.name = TEXT("(unknown)");
    return add_owner(owners, owner);
}

uint32_t owners_find(Owners *owners, TsvReader *table, int64_t tid)
{
    int64_t pid = tsv_int_or(table, owners->column.pid, OWNER_NO_ID);
    Text process = tsv_cell(table, owners->column.process);
    Text name =
        owners->group == RAILBLAME_THREAD ? tsv_cell(table, owners->column.thread) : TEXT("");
    uint32_t number = map_number(&owners->thread_numbers, map_pair((uint32_t)pid, (uint32_t)tid));
    bool is_new = number == owners->threads.count;
    KnownThread *thread = ARRAY_AT(&owners->threads, number);
    if (is_new || !text_equal(thread->process, process) || !text_equal(thread->thread, name)) {
        thread->process = keep(owners, process);
        thread->thread = keep(owners, name);
        thread->owner = owner_of(owners, thread, pid, tid);
    }
    return thread->owner;
}

void owners_free(Owners *owners)
{
    intern_free(&owners->texts);
    intern_free(&owners->keys);
    intern_free(&owners->processes);
    buffer_free(&owners->key);
    map_free(&owners->thread_numbers);
    free(owners->owners.items);
    free(owners->owner_of_process.items);
    free(owners->threads.items);
}
