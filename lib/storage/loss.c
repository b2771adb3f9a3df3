#include "storage/loss.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const struct {
    const char *name, *what, *remedy;
} tallies[TALLY_COUNT] = {
    [TALLY_GAPS] = {"packets_dropped", "gaps in the packets of a data source",
                    "record with a larger buffer, or with fewer data sources"},
    [TALLY_UNREADABLE] = {"packets_dropped", "packets whose interned names were lost",
                          "record with a larger buffer, or with incremental_state_config"},
    [TALLY_NO_DESCRIPTOR] = {"descriptor_missing", "samples of counters that the trace never names",
                             "give their data source a buffer of its own, which cannot wrap"},
    [TALLY_WRITER] = {"packets_dropped", "packets that a data source could not hand over",
                      "record fewer events, or read them more often"},
    [TALLY_UNTIMED] = {"packets_dropped", "packets on a clock that no snapshot ties to the trace's",
                       "record without disable_clock_snapshotting"},
    [TALLY_BEFORE_BOOT] = {"packets_dropped",
                           "packets whose time is before the trace's clock began",
                           "check the clock of the program that wrote them"},
    [TALLY_OTHER_MACHINE] = {"packets_dropped", "packets of another machine, which are not read",
                             "record that machine by itself"},
    [TALLY_CORRUPT] = {"packets_corrupt", "packets or lines that are corrupt",
                       "copy or record the trace again"},
    [TALLY_BAD_EVENT] = {"packets_corrupt", "events with no valid ph, ts, dur or id",
                         "check the program that wrote them"},
    [TALLY_FLUSH] = {"flush_failed", "flushes that timed out, so the last events may be missing",
                     "record with a higher flush_timeout_ms"},
    [TALLY_SAMPLES] = {"samples_lost", "CPU samples that were lost, or lost their stack",
                       "sample less often, or raise ring_buffer_pages"},
    [TALLY_HEAP_OVERRUN] =
        {"allocs_lost", "heap dumps that end early, since heapprofd fell behind",
         "raise sampling_interval_bytes or shmem_size_bytes, or set block_client"},
    [TALLY_HEAP_REFUSED] =
        {"allocs_lost", "heap dumps that heapprofd refused or gave up",
         "stop other heap profiles of the process, or raise max_heapprofd_memory_kb"},
    [TALLY_SWITCHES] = {"switches_lost",
                        "turns on a CPU with no end, as a switch is missing or out of order",
                        "record with a larger kernel buffer, and with trace_clock set to boot"},
    [TALLY_TOO_DEEP] = {"slices_dropped", "slices nested past the limit of 512",
                        "check that each beginSection has its endSection"},
    [TALLY_OVERLAPPING] = {"slices_dropped", "slices that outlast the slice in which they begin",
                           "give what overlaps a track of its own"},
};

void loss_add(Losses *losses, Loss loss, const char *format, ...)
{
    char text[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    loss.text = text_copy(text_of(text));
    ARRAY_PUSH(&losses->all, loss);
}

void loss_add_cut(Losses *losses)
{
    loss_add(
        losses, loss_named("file_cut", ALL_KINDS),
        "the file is cut short, so its end is missing; copy it again once the recording has ended");
}

void loss_tally(Losses *losses, LossTally tally, Kinds affects, uint64_t count)
{
    if (count == 0)
        return;
    losses->tallies[tally].count += MIN(count, INT64_MAX - losses->tallies[tally].count);
    losses->tallies[tally].affects |= affects;
}

void loss_note_skipped(Losses *losses, const char *what)
{
    intern_add(&losses->skipped, text_of(what));
}

static void add_tally(Losses *losses, LossTally tally)
{
    Loss loss = loss_named(tallies[tally].name, losses->tallies[tally].affects);
    loss.value = (int64_t)losses->tallies[tally].count;
    // An overflow leaves such holes, and has its own row with the better remedy.
    bool is_explained = (tally == TALLY_GAPS || tally == TALLY_UNREADABLE) && losses->overflowed;
    if (is_explained)
        loss.affects &= loss.affects == ALL_KINDS ? 0 : ~losses->overflowed;
    if (loss.affects)
        loss_add(losses, loss, "%s: %" PRId64 "; %s", tallies[tally].what, loss.value,
                 tallies[tally].remedy);
}

void losses_finish(Losses *losses)
{
    for (LossTally tally = 0; tally < TALLY_COUNT; tally++)
        add_tally(losses, tally);
}

void losses_warn(const Losses *losses, const char *file_name, Kinds kinds)
{
    Intern said = {0};
    for (size_t i = 0; i < losses->all.count; i++) {
        const Loss *loss = &losses->all.items[i];
        size_t count = intern_count(&said);
        if (kinds & (loss->affects | ONLY(LOSS)) && intern_add(&said, text_of(loss->text)) == count)
            warning("%s: %s", file_name, loss->text);
    }
    intern_free(&said);
}

void losses_warn_of_skipped(const Losses *losses, const char *file_name)
{
    Buffer list = {0};
    for (uint32_t i = 0; i < intern_count(&losses->skipped); i++)
        buffer_append_listed(&list, intern_text(&losses->skipped, i));
    if (list.size > 0)
        warning("%s: not read: %s; the Perfetto UI or Android Studio shows that", file_name,
                buffer_string(&list));
    buffer_free(&list);
}

void losses_free(Losses *losses)
{
    intern_free(&losses->skipped);
    for (size_t i = 0; i < losses->all.count; i++)
        free(losses->all.items[i].text);
    free(losses->all.items);
}
