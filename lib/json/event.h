// A trace event, as the file has it:
//
//     {"name": "draw", "cat": "ui", "ph": "X", "ts": 1500.25, "dur": 8, "pid": 7, "tid": 9}
#ifndef JSON_EVENT_H
#define JSON_EVENT_H

#include <stdint.h>

#include "base/buffer.h"

// The members that are read. Of `id2`, one of its own two is.
typedef enum {
    MEMBER_PHASE,
    MEMBER_TS,
    MEMBER_DUR,
    MEMBER_PID,
    MEMBER_TID,
    MEMBER_NAME,
    MEMBER_CATEGORY,
    MEMBER_SCOPE,
    MEMBER_ID,
    MEMBER_GLOBAL_ID,
    MEMBER_LOCAL_ID,
    MEMBER_COUNT
} EventMember;

// A part of an event's `texts`.
typedef struct {
    uint32_t offset, size;
} TextSpan;

typedef struct {
    TextSpan key, value;
} EventArgument;

// Numbers stay text, since writers differ in which values they quote.
typedef struct {
    Buffer texts;
    TextSpan members[MEMBER_COUNT]; // empty if absent
    bool has_quoted_id;
    ARRAY(EventArgument) arguments; // those of `args` that are numbers or short strings
} JsonEvent;

static inline Text event_text(const JsonEvent *event, TextSpan span)
{
    return text_head(text_from(buffer_text(&event->texts), span.offset), span.size);
}

static inline Text event_member(const JsonEvent *event, EventMember member)
{
    return event_text(event, event->members[member]);
}

// 0 if it has none.
static inline char event_phase(const JsonEvent *event)
{
    Text phase = event_member(event, MEMBER_PHASE);
    return *(phase.size > 0 ? phase.data : "");
}

#endif
