#include "android/hangblame.h"

#include "android/hangs.h"
#include "android/names.h"
#include "blame/evidence.h"
#include "tsv/writer.h"

static void explain(const Sentence *sentence, const Hang *hang)
{
    if (hang->thread)
        evidence_say_verdict(sentence);
    else
        evidence_say(sentence, "The trace has nothing of this app's main thread");
    if (hang->is_open)
        evidence_say(sentence, "; the hang still went on when the trace ended");
    if (hang->is_timeout)
        evidence_say(
            sentence,
            "; the trace shows no long run of the main thread, so this is the time before the ANR");
    evidence_say_name(sentence, "; ANR: ", hang->anr.subject, "");
}

// Returns the time whose cause is unknown.
static int64_t put_hang(Engine *engine, const Hang *hang)
{
    Window window = {0};
    Breakdown breakdown = {.keeps_shares = true};
    window_of_thread(&window, hang->thread, hang->range);
    window.open_ts = hang->range.ts;
    // A sleep outside any slice may be the wait for messages.
    window.idle_ts = hang->is_timeout ? INT64_MAX : 0;
    if (hang->thread)
        breakdown_add(&breakdown, engine, &window);
    Verdict verdict = verdict_reach(&breakdown, &(Baseline){.count = 0}, (Deadline){0});
    Buffer cell = {0};
    const Sentence sentence = {&cell, engine, &breakdown, &verdict, 0};
    explain(&sentence, hang);
    tsv_put_int(hang->range.ts);
    tsv_put_ms(range_ns(hang->range));
    tsv_put_cell(hang->thread && thread_process_name(hang->thread).size > 0
                     ? hang->thread->process->name
                     : hang->anr.process_name);
    tsv_put_cell(hang->thread ? hang->thread->name : TEXT(""));
    tsv_put_string(hang->is_anr ? "anr" : "stall");
    evidence_put_verdict(&sentence);
    tsv_put_int_or_none(hang->thread ? hang->thread->tid : ROW_NONE);
    tsv_put_int_or_none(verdict_slice(&verdict) ? verdict_slice(&verdict)->range.ts : ROW_NONE);
    tsv_end_row();
    int64_t unknown_ns = hang->is_timeout ? 0 : breakdown.phases[0].ns[CAUSE_UNKNOWN];
    buffer_free(&cell);
    breakdown_free(&breakdown);
    free(window.path.items);
    return unknown_ns;
}

void hangblame_write(Timeline *timeline, const char *process, int64_t least_ns)
{
    Engine engine = android_engine(timeline);
    Hangs hangs = hangs_find(&engine, process, least_ns);
    tsv_write_header(HANGBLAME_COLUMNS);
    int64_t unknown_ns = 0;
    for (size_t i = 0; i < hangs.count; i++)
        unknown_ns += put_hang(&engine, &hangs.items[i]);
    evidence_warn_of_gaps(timeline, unknown_ns);
    free(hangs.items);
    engine_free(&engine);
}
