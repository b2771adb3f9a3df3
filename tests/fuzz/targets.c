// The libFuzzer targets, of which FUZZ_TARGET names one. Beside crashes, they check answers.
#include <assert.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "sandbox.h"

Main main_cpusum, main_hangblame, main_sliceblame, main_slicesum, main_startblame, main_tracecmp,
    main_waitsum, main_freqsum, main_gpuagg, main_jankblame, main_janksum, main_memsum,
    main_pftrace2tsv, main_railblame, main_railsum, main_stacksum, main_startsum, main_tsv2csv,
    main_tsvcheck, main_tsvcmp, main_tsvstat, main_tsvview, main_xct2tsv, main_xctoc;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define SUMMARY "tests/fixtures/examples/before/1.frames.tsv"
#define RUN(filter, options, input) run(main_##filter, #filter " " options, input)

// Rows are of one width, and of valid UTF-8 with no control bytes.
static void check_table(Text table)
{
    assert(text_ends_with(table, "\n"));
    size_t width = 0;
    size_t cells = 0;
    for (size_t length; table.size > 0; table = text_from(table, length)) {
        unsigned char byte = (unsigned char)table.data[0];
        length = text_utf8_length(table);
        assert(length > 0 && (byte >= ' ' || byte == '\t' || byte == '\n'));
        cells += byte < ' ';
        if (byte == '\n') {
            width = width ? width : cells;
            assert(cells == width);
            cells = 0;
        }
    }
}

static Outcome run(Main *filter, const char *words, Text input)
{
    Outcome outcome = sandbox_run(filter, words, input);
    if (outcome.status == STATUS_DONE && filter != main_tsv2csv)
        check_table(outcome.output);
    return outcome;
}

static void drop(Outcome outcome)
{
    free((char *)outcome.output.data);
}

static void fuzz_trace(Text input)
{
    Outcome table = RUN(pftrace2tsv, "--threads 1", input);
    if (table.status == STATUS_DONE && input.size % 4 == 0) {
        drop(RUN(pftrace2tsv, "--threads 1 -k frame,counter --from 1us --to 1s", input));
        drop(RUN(jankblame, "", table.output));
    }
    drop(table);
}

static void fuzz_xml(Text input)
{
    Outcome scanned = RUN(xct2tsv, "", input);
    Outcome parsed = RUN(xct2tsv, "--no-scanner", input);
    assert(scanned.status == parsed.status);
    assert(scanned.status != STATUS_DONE || text_equal(scanned.output, parsed.output));
    drop(scanned);
    drop(parsed);
    drop(RUN(xctoc, "", input));
}

static void fuzz_tables(Text input)
{
    drop(RUN(freqsum, "", input));
    drop(RUN(gpuagg, "", input));
    drop(RUN(jankblame, "", input));
    drop(RUN(janksum, "", input));
    drop(RUN(memsum, "--every 1s", input));
    drop(RUN(memsum, "-g gc", input));
    drop(RUN(railblame, "", input));
    drop(RUN(railsum, "", input));
    drop(RUN(railsum, "-g battery", input));
    drop(RUN(railsum, "-s *", input));
    drop(RUN(stacksum, "", input));
    drop(RUN(stacksum, "-v tree --own --demangle", input));
    drop(RUN(stacksum, "-k slice --from 1ns", input));
    drop(RUN(startsum, "", input));
    drop(RUN(tsv2csv, "", input));
    drop(RUN(tsvstat, "-g name value", input));
    drop(RUN(tsvview, "--width 20", input));
    drop(RUN(tsvview, "--width 60 -s ts", input));
}

static void fuzz_timelines(Text input)
{
    drop(RUN(cpusum, "-g cluster", input));
    drop(RUN(hangblame, "--over 1ms", input));
    drop(RUN(jankblame, "-g breakdown", input));
    drop(RUN(sliceblame, "-s *", input));
    drop(RUN(sliceblame, "-s * -e", input));
    drop(RUN(sliceblame, "-s * -v stacks", input));
    drop(RUN(slicesum, "", input));
    drop(RUN(startblame, "--full", input));
    drop(RUN(startblame, "-g reason", input));
    drop(RUN(waitsum, "", input));
}

// tracecmp takes no stdin, so the input goes to the file that FUZZ_FILE names.
static void fuzz_benchmarks(Text input)
{
    const char *path = getenv("FUZZ_FILE");
    assert(path);
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    bool is_written = file >= 0 && file_write(file, input) && close(file) == 0;
    assert(is_written);
    char words[PATH_MAX];
    snprintf(words, sizeof words, "tracecmp %s --vs %s", path, path);
    drop(run(main_tracecmp, words, TEXT("")));
}

static void fuzz_budgets(Text input)
{
    drop(RUN(tsvcheck, "- " SUMMARY, input));
    drop(RUN(tsvcheck, "tests/fixtures/examples/budgets.tsv", input));
    drop(RUN(tsvcmp, "- --vs " SUMMARY, input));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // Those of traces differ in their seeds.
    static const struct {
        const char *name;
        void (*fuzz)(Text input);
    } targets[] = {{"wire", fuzz_trace},
                   {"containers", fuzz_trace},
                   {"systrace", fuzz_trace},
                   {"json", fuzz_trace},
                   {"art", fuzz_trace},
                   {"simpleperf", fuzz_trace},
                   {"xml", fuzz_xml},
                   {"tables", fuzz_tables},
                   {"timelines", fuzz_timelines},
                   {"benchmarks", fuzz_benchmarks},
                   {"budgets", fuzz_budgets}};
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) == 0) {
            targets[i].fuzz((Text){(const char *)data, size});
            return 0;
        }
    }
    abort();
}
