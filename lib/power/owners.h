// Whom a thread's running is charged to: its process, itself, or its package.
#ifndef POWER_OWNERS_H
#define POWER_OWNERS_H

#include "base/intern.h"
#include "base/map.h"
#include "trace/source.h"

typedef enum { RAILBLAME_PROCESS, RAILBLAME_THREAD, RAILBLAME_PACKAGE } RailblameGroup;

enum { OWNER_UNATTRIBUTED = 0 };

// Texts are cells. What does not apply to the grouping is empty, or ROW_NONE.
typedef struct {
    Text name, thread;
    int64_t pid, tid, uid;
} EnergyOwner;

typedef struct {
    RailblameGroup group;
    Intern texts, keys;
    Buffer key;
    ARRAY(EnergyOwner) owners; // numbered like `keys`
    Map of_process;            // by pid and name, as a pid may be used again
    ARRAY(uint32_t) of_task;   // OWNER_UNATTRIBUTED until it is known
    bool has_package;
} Owners;

Owners owners_make(RailblameGroup group);

void owners_read_process(Owners *owners, const Source *source, const Row *row);

// The number of the owner of a row's task.
uint32_t owners_find(Owners *owners, const Source *source, uint32_t task);

void owners_free(Owners *owners);

#endif
