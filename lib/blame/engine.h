// The blame engine's view of one trace. It knows no platform's names: a Platform tells it what
// each means.
#ifndef BLAME_ENGINE_H
#define BLAME_ENGINE_H

#include "timeline/slices.h"
#include "timeline/states.h"

// What a slice says about the time inside it.
typedef enum {
    // These are steps, which can be the guilty slice.
    MARKER_NONE,        // the app's own
    MARKER_WINDOW,      // all the work of one window, which may be an earlier one
    MARKER_SYSTEM,      // its insides are all the system's
    MARKER_BUFFER_WAIT, // the same, and it waits for a free buffer
    // The time of the others counts for the step around them.
    MARKER_DETAIL, // of no meaning by itself
    MARKER_ALLOCATION,
    MARKER_MONITOR,
    MARKER_LOCK,
    MARKER_BINDER,
    MARKER_GC,
    MARKER_GPU,
    MARKER_HANDOFF, // the thread waits for its renderer
} Marker;

typedef enum { ROLE_NONE, ROLE_RENDERER, ROLE_SERVER, ROLE_COLLECTOR } ThreadRole;

// What a lock's marker tells. Whatever it lacks is empty, or 0.
typedef struct {
    Text owner, method;
    int64_t owner_tid;
} LockMarker;

typedef struct {
    Marker (*marker)(Text pattern);
    ThreadRole (*role)(Text thread);
    LockMarker (*lock)(Text slice);
    Text (*served_method)(Text slice); // "IFoo::bar" of a server's slice, or nothing
} Platform;

// It starts with the first two set, and the rest 0.
typedef struct {
    Timeline *timeline;
    const Platform *platform;
    ARRAY(uint8_t) markers; // by pattern: its Marker, plus one
    ARRAY(uint8_t) roles;   // by thread: its ThreadRole, plus one
    Map paths;              // numbers the paths of slices, the same in every window
    Buffer text;
} Engine;

static inline Marker engine_marker(Engine *engine, Name pattern)
{
    uint8_t *known = ARRAY_AT(&engine->markers, pattern);
    if (*known == 0)
        *known = (uint8_t)(engine->platform->marker(timeline_text(engine->timeline, pattern)) + 1);
    return (Marker)(*known - 1);
}

// Whether any slice of the trace is one.
static inline bool engine_has_marker(Engine *engine, Marker marker)
{
    for (size_t i = 0; i < engine->timeline->patterns.count; i++)
        if (engine_marker(engine, engine->timeline->patterns.items[i]) == marker)
            return true;
    return false;
}

static inline bool engine_has_role(Engine *engine, const Thread *thread, ThreadRole role)
{
    uint8_t *known = thread ? ARRAY_AT(&engine->roles, thread->number) : NULL;
    if (known && *known == 0)
        *known = (uint8_t)(engine->platform->role(thread->name) + 1);
    return known && *known == role + 1;
}

static inline void engine_free(Engine *engine)
{
    free(engine->markers.items);
    free(engine->roles.items);
    map_free(&engine->paths);
    buffer_free(&engine->text);
}

#endif
