// Binder calls, as slices on both threads, each with the other for its peer.
#ifndef PERFETTO_MODEL_BINDER_H
#define PERFETTO_MODEL_BINDER_H

#include "perfetto/model/slots.h"
#include "perfetto/model/tasks.h"
#include "perfetto/order/delivery.h"
#include "perfetto/table/rows.h"

typedef enum { BINDER_CALL, BINDER_ONE_WAY, BINDER_REPLY } BinderKind;

typedef struct {
    BinderKind kind;
    int32_t sender_tid;
    RowId row;
} Transaction;

// It starts as {0}.
typedef struct {
    Slots ids;
    ARRAY(Transaction) sent;
    ARRAY(uint64_t) steps; // by thread: a stack of how far its commands have come
} Binder;

void binder_send(Trace *trace, int64_t ts, ThreadId thread, uint32_t id, BinderKind kind);
void binder_receive(Trace *trace, int64_t ts, ThreadId thread, uint32_t id);

// A command to the driver, or its answer. Only these tell of a call that failed.
void binder_command(Trace *trace, int64_t ts, ThreadId thread, uint32_t code);

void binder_free(Binder *binder);

#endif
