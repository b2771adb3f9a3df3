#include "apple/hangs.h"

static int earliest_first(const void *left, const void *right)
{
    const AppleHang *a = left;
    const AppleHang *b = right;
    return FIRST_ORDER(COMPARE(a->range.ts, b->range.ts), COMPARE(a->range.end, b->range.end),
                       COMPARE(a->tid, b->tid), text_compare(a->type, b->type));
}

AppleHangs apple_hangs_read(AppleRecording *recording)
{
    AppleHangs hangs = {0};
    Cursor row = recording_read(recording, INSTRUMENTS_HANGS);
    int type = cursor_column(&row, "hang_type");
    while (cursor_next(&row)) {
        Text thread =
            row.at.thread == TSV_ABSENT ? TEXT("Main Thread") : cursor_keep(&row, row.at.thread);
        ARRAY_PUSH(&hangs,
                   (AppleHang){cursor_range(&row), row.process, cursor_number(&row, row.at.tid),
                               thread, cursor_keep(&row, type)});
    }
    ARRAY_SORT(&hangs, earliest_first);
    return hangs;
}
