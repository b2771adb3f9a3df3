// All that is known of a trace while it is converted. It is read in the order of the file
// (wire/, text/), put in the order of time (order/), applied to a model of the phone that adds
// rows (model/), and printed once all names are final (table/).
#ifndef PERFETTO_TRACE_H
#define PERFETTO_TRACE_H

#include "perfetto/model/binder.h"
#include "perfetto/model/counters.h"
#include "perfetto/model/cpus.h"
#include "perfetto/model/device.h"
#include "perfetto/model/frames.h"
#include "perfetto/model/gpu.h"
#include "perfetto/model/loss.h"
#include "perfetto/model/power.h"
#include "perfetto/model/rails.h"
#include "perfetto/model/sched.h"
#include "perfetto/model/session.h"
#include "perfetto/model/slices.h"
#include "perfetto/model/stacks.h"
#include "perfetto/model/tasks.h"
#include "perfetto/model/tracks.h"
#include "perfetto/order/backlog.h"
#include "perfetto/order/sequences.h"
#include "perfetto/wire/message.h"

struct Trace {
    const char *name; // of the input, for messages
    Kinds needed;     // the kinds to work out, which may be more than those to print
    bool has_text_wakings;

    Messages messages;
    Clocks clocks;
    Interned interned;
    Sequences sequences;
    Backlog backlog;

    Sessions sessions;
    Losses losses;
    Device device;
    Cpus cpus;
    Tasks tasks;
    Sched sched;
    Slices slices;
    Binder binder;
    Counters counters;
    Frames frames;
    Gpu gpu;
    Rails rails;
    Power power;
    Tracks tracks;
    Stacks stacks;

    Names names;
    Intern series;
    Rows rows;
    Buffer cells;   // of the row that is being made
    Buffer scratch; // a text on its way there
};

static inline bool trace_needs(const Trace *trace, Kinds kinds)
{
    return trace->needed & kinds;
}

#endif
