// Whom a thread's running is charged to: its process, itself, or its package.
#ifndef POWER_OWNERS_H
#define POWER_OWNERS_H

#include "base/intern.h"
#include "base/map.h"
#include "power/railblame.h"

enum { OWNER_UNATTRIBUTED = 0, OWNER_NO_ID = -1 };

// Texts are cells. What does not apply to the grouping is empty, or OWNER_NO_ID.
typedef struct {
    Text name, thread;
    int64_t pid, tid, uid;
} Owner;

// A pid or tid may be used again, so a thread is known by its names too.
typedef struct {
    Text process, thread;
    uint32_t owner;
} KnownThread;

typedef struct {
    RailblameGroup group;
    struct {
        int pid, process, thread, uid, package;
    } column;
    Intern texts, keys, processes;
    Buffer key;
    ARRAY(Owner) owners;              // numbered like `keys`
    ARRAY(uint32_t) owner_of_process; // numbered like `processes`
    Map thread_numbers;               // from pid and tid
    ARRAY(KnownThread) threads;
    bool has_package;
} Owners;

Owners owners_make(const TsvReader *table, RailblameGroup group);

// Takes a process row.
void owners_read_process(Owners *owners, TsvReader *table);

// The number of the owner of a sched row.
uint32_t owners_find(Owners *owners, TsvReader *table, int64_t tid);

void owners_free(Owners *owners);

#endif
