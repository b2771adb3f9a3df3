#include "nightly/builds.h"

#include <strings.h>

#include "base/near.h"
#include "nightly/traces.h"
#include "table/natural.h"

enum { LEAST_HASH_DIGITS = 7 };

static bool is_hash(const char *name)
{
    size_t size = strlen(name);
    return size >= LEAST_HASH_DIGITS && strspn(name, "0123456789abcdef") == size &&
           strspn(name, "0123456789") < size;
}

bool builds_are_hashes(const NightlyJob *job)
{
    for (size_t i = 0; i < job->builds.count; i++)
        if (is_hash(job->builds.items[i]))
            return true;
    return false;
}

static bool names_a_baseline(const char *name)
{
    for (Text word, rest = TEXT("baseline base before old main master");
         text_split(&rest, ' ', &word);)
        if (word.size == strlen(name) && strncasecmp(name, word.data, word.size) == 0)
            return true;
    return false;
}

typedef struct {
    const char *name;
    size_t position; // among hashes: in the history, or after all of it
    double time;     // among hashes: of its last trace
} BuildOrder;

static int oldest_first(const void *left, const void *right)
{
    const BuildOrder *a = left;
    const BuildOrder *b = right;
    int order = COMPARE(names_a_baseline(b->name), names_a_baseline(a->name));
    if (order == 0)
        order = COMPARE(a->position, b->position);
    if (order == 0)
        order = COMPARE(a->time, b->time);
    return order ? order : natural_compare(text_of(a->name), text_of(b->name));
}

static void sort_builds(NightlyJob *job, const Strings *stored)
{
    bool are_hashes = builds_are_hashes(job);
    ARRAY(BuildOrder) builds = {0};
    for (size_t i = 0; i < job->builds.count; i++) {
        BuildOrder build = {.name = job->builds.items[i]};
        if (are_hashes) {
            build.position = strings_position(stored, build.name);
            build.time = traces_time_of_build(job, build.name);
        }
        ARRAY_PUSH(&builds, build);
    }
    ARRAY_SORT(&builds, oldest_first);
    for (size_t i = 0; i < builds.count; i++)
        job->builds.items[i] = builds.items[i].name;
    free(builds.items);
}

static bool has_runs(const NightlyJob *job, const char *build)
{
    Runs runs = job_build(job, build);
    return runs.first != runs.end;
}

static const char *find_typed(NightlyJob *job, const char *typed, const char *what)
{
    if (!typed)
        return NULL;
    const char *build = job_keep(job, text_head(text_of(typed), strcspn(typed, "/")));
    if (has_runs(job, build))
        return build;
    Text *builds = memory_zeroed(job->builds.count, sizeof *builds);
    for (size_t i = 0; i < job->builds.count; i++)
        builds[i] = text_of(job->builds.items[i]);
    Buffer near = {0};
    near_names(&near, text_of(typed), builds, job->builds.count);
    fail("the %s '%s' is no build with traces or a history; the nearest are %s", what, typed,
         buffer_string(&near));
}

// Such as two dates, or two version numbers.
static bool differ_only_in_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

// The last build that has a folder, or else the last of the history. That is the baseline only on
// the night on which it is recorded: when it is alone, or its name continues those before it.
static const char *find_newest(const NightlyJob *job)
{
    const char *newest = NULL;
    bool is_baseline_last = false;
    for (size_t i = 0; i < job->builds.count; i++) {
        const char *build = job->builds.items[i];
        if (job->folders.count > 0 && !strings_contain(&job->folders, build))
            continue;
        is_baseline_last = build == job->baseline;
        if (!is_baseline_last)
            newest = build;
    }
    if (!newest || (is_baseline_last && !builds_are_hashes(job) &&
                    differ_only_in_numbers(newest, job->baseline)))
        return job->baseline;
    return newest;
}

void builds_choose(NightlyJob *job, const Strings *stored)
{
    if (job->runs.count == 0)
        fail("%s: there is no trace in a folder of it; give each build a folder, and each run a "
             "file such as scroll-01.pftrace or game-01.time-profile.xml",
             job->options.traces);
    sort_builds(job, stored);
    job_sort(job);
    job->baseline = find_typed(job, job->options.baseline, "baseline");
    job->newest = find_typed(job, job->options.build, "build under test");
    if (job->newest && job->newest == job->baseline)
        fail("'%s' is both the build under test and the baseline; change BUILD or BASELINE",
             job->newest);
    if (!job->newest)
        job->newest = find_newest(job);
    if (job->baseline == job->newest)
        job->baseline = NULL;
    for (size_t i = 0; !job->options.baseline && job->builds.items[i] != job->newest; i++)
        if (has_runs(job, job->builds.items[i]))
            job->baseline = job->builds.items[i];
}
