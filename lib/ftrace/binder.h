// Binder calls, as slices on both threads, each with the other for its peer.
#ifndef FTRACE_BINDER_H
#define FTRACE_BINDER_H

#include "base/slots.h"

#include "storage/slices.h"

typedef enum { BINDER_CALL, BINDER_ONE_WAY, BINDER_REPLY } BinderKind;

typedef struct {
    BinderKind kind;
    int32_t sender_tid;
    RowId row;
} Transaction;

// It starts as {.slices = slices}.
typedef struct {
    SliceTracker *slices;
    Slots ids;
    ARRAY(Transaction) sent;
    ARRAY(uint64_t) steps; // by thread: a stack of how far its commands have come
} BinderTracker;

void binder_send(BinderTracker *binder, int64_t ts, ThreadId thread, uint32_t id, BinderKind kind);
void binder_receive(BinderTracker *binder, int64_t ts, ThreadId thread, uint32_t id);

// A command to the driver, or its answer. Only these tell of a call that failed.
void binder_command(BinderTracker *binder, int64_t ts, ThreadId thread, uint32_t code);

void binder_free(BinderTracker *binder);

#endif
