#include "ftrace/binder.h"

enum {
    BC_TRANSACTION = 0x40406300,
    BC_REPLY = 0x40406301,
    BC_TRANSACTION_SG = 0x40486311,
    BC_REPLY_SG = 0x40486312,
    BR_DEAD_REPLY = 0x7205,
    BR_FAILED_REPLY = 0x7211,
    BR_FROZEN_REPLY = 0x7212,
    BR_TRANSACTION_PENDING_FROZEN = 0x7214,
};

typedef enum { STEP_NONE, STEP_WILL_CALL, STEP_AWAITS_REPLY, STEP_WILL_REPLY } BinderStep;
enum { STEP_BITS = 2, STEP_MASK = 3 };

static void push_step(BinderTracker *binder, ThreadId thread, BinderStep step)
{
    uint64_t *steps = ARRAY_AT(&binder->steps, thread);
    *steps = *steps << STEP_BITS | step;
}

// Takes the thread's last step off, if it is that one.
static bool pop_step(BinderTracker *binder, ThreadId thread, BinderStep step)
{
    if (thread >= binder->steps.count || (binder->steps.items[thread] & STEP_MASK) != step)
        return false;
    binder->steps.items[thread] >>= STEP_BITS;
    return true;
}

void binder_send(BinderTracker *binder, int64_t ts, ThreadId thread, uint32_t id, BinderKind kind)
{
    Transaction sent = {kind, binder->slices->storage->tasks.threads.items[thread].tid, 0};
    if (kind == BINDER_REPLY) {
        pop_step(binder, thread, STEP_WILL_REPLY);
        slices_end_on_thread(binder->slices, thread, ts);
    } else if (kind == BINDER_ONE_WAY) {
        pop_step(binder, thread, STEP_WILL_CALL);
        sent.row =
            slices_add_on_thread(binder->slices, thread, ts, 0, TEXT("binder transaction async"));
    } else {
        if (pop_step(binder, thread, STEP_WILL_CALL))
            push_step(binder, thread, STEP_AWAITS_REPLY);
        sent.row =
            slices_add_on_thread(binder->slices, thread, ts, ROW_OPEN, TEXT("binder transaction"));
    }
    uint32_t place = slots_claim(&binder->ids, id);
    *ARRAY_AT(&binder->sent, place) = sent;
}

static void set_peer(BinderTracker *binder, RowId row, int32_t tid)
{
    rows_edit(&binder->slices->storage->rows, row)->other = tid;
}

void binder_receive(BinderTracker *binder, int64_t ts, ThreadId thread, uint32_t id)
{
    uint32_t place = slots_release(&binder->ids, id);
    if (place == MAP_ABSENT)
        return;
    Transaction sent = binder->sent.items[place];
    if (sent.kind == BINDER_REPLY) {
        pop_step(binder, thread, STEP_AWAITS_REPLY);
        slices_end_on_thread(binder->slices, thread, ts);
        return;
    }
    RowId row =
        sent.kind == BINDER_ONE_WAY
            ? slices_add_on_thread(binder->slices, thread, ts, 0, TEXT("binder async rcv"))
            : slices_add_on_thread(binder->slices, thread, ts, ROW_OPEN, TEXT("binder reply"));
    set_peer(binder, row, sent.sender_tid);
    set_peer(binder, sent.row, binder->slices->storage->tasks.threads.items[thread].tid);
}

void binder_command(BinderTracker *binder, int64_t ts, ThreadId thread, uint32_t code)
{
    bool has_failed = code == BR_DEAD_REPLY || code == BR_FAILED_REPLY || code == BR_FROZEN_REPLY ||
                      code == BR_TRANSACTION_PENDING_FROZEN;
    if (code == BC_TRANSACTION || code == BC_TRANSACTION_SG)
        push_step(binder, thread, STEP_WILL_CALL);
    else if (code == BC_REPLY || code == BC_REPLY_SG)
        push_step(binder, thread, STEP_WILL_REPLY);
    else if (has_failed && !pop_step(binder, thread, STEP_WILL_CALL) &&
             (pop_step(binder, thread, STEP_AWAITS_REPLY) ||
              pop_step(binder, thread, STEP_WILL_REPLY)))
        slices_end_on_thread(binder->slices, thread, ts);
}

void binder_free(BinderTracker *binder)
{
    slots_free(&binder->ids);
    free(binder->sent.items);
    free(binder->steps.items);
    *binder = (BinderTracker){.slices = binder->slices};
}
