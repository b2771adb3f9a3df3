#include "view/fit.h"

#include <limits.h>

#include "view/importance.h"
#include "view/printable.h"

// A text of up to SHORT_WIDTH is never cut, which covers the causes and the kernel's thread names.
// A longer one gets CUT_WIDTH at first, or CODE_WIDTH if it names a piece of code, and AMPLE_WIDTH
// before a minor column gets any room.
enum { CUT_WIDTH = 12, SHORT_WIDTH = 15, CODE_WIDTH = 18, AMPLE_WIDTH = 26 };

typedef struct {
    int rank;
    size_t column;
} RankedColumn;

static size_t name_width(const ViewColumn *column, size_t fold)
{
    Text name = buffer_text(&column->name);
    size_t upper = printable_width(text_head(name, fold));
    size_t lower = printable_width(text_from(name, fold));
    return MAX(upper - (fold > 0), lower); // the '_' at the fold is not shown
}

static size_t cells_width(const ViewColumn *column)
{
    return column->has_text ? column->widest : column->widest_whole + column->widest_fraction;
}

static size_t full_width(const ViewColumn *column, const FitSlot *slot)
{
    size_t name = name_width(column, slot->fold);
    return MAX(name, cells_width(column));
}

// With a gap after each column, the last one too.
static size_t row_width(const FitRequest *request, const FitSlot *slots)
{
    size_t width = 0;
    for (size_t i = 0; i < request->column_count; i++)
        width += slots[i].place == FIT_IN_ROW ? slots[i].width + FIT_GAP : 0;
    return width;
}

static void move_sentences_under_row(const FitRequest *request, FitSlot *slots)
{
    static const char sentences[] = "evidence detail message narrative description stack";
    for (size_t i = 0; i < request->column_count; i++) {
        const ViewColumn *column = &request->columns[i];
        bool is_prose = text_lists(sentences, buffer_text(&column->name)) ||
                        column->sentence_count * 2 >= column->filled_count;
        if (is_prose && column->widest > SHORT_WIDTH)
            slots[i] = (FitSlot){.place = FIT_UNDER_ROW};
    }
}

// A single row so becomes a list of names and values. Several rows need a column that tells them
// apart.
static void move_constants_above_header(const FitRequest *request, FitSlot *slots)
{
    bool rows_differ = false;
    for (size_t i = 0; i < request->column_count; i++)
        rows_differ |= slots[i].place == FIT_IN_ROW && request->columns[i].varies;
    if (!rows_differ && request->row_count > 1)
        return;
    for (size_t i = 0; i < request->column_count; i++)
        if (slots[i].place != FIT_EMPTY && !request->columns[i].varies)
            slots[i] = (FitSlot){.place = FIT_ABOVE_HEADER};
}

// At the '_' that makes the column narrowest, and of equals at the last, so that units line up.
static void fold_name(const ViewColumn *column, FitSlot *slot)
{
    size_t unfolded_width = slot->width;
    for (size_t fold = 2; fold < MIN(column->name.size, 2 * AMPLE_WIDTH); fold++) {
        if (column->name.data[fold - 1] != '_')
            continue;
        FitSlot folded = *slot;
        folded.fold = fold;
        folded.width = full_width(column, &folded);
        if (folded.width < unfolded_width && folded.width <= slot->width)
            *slot = folded;
    }
}

static void fold_names(const FitRequest *request, FitSlot *slots)
{
    for (size_t i = 0; i < request->column_count; i++)
        if (slots[i].place == FIT_IN_ROW)
            fold_name(&request->columns[i], &slots[i]);
}

static int by_rank(const void *left, const void *right)
{
    const RankedColumn *a = left;
    const RankedColumn *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->column, b->column);
}

// A number is never cut, though its name may be.
static size_t least_width(const ViewColumn *column, const FitSlot *slot)
{
    if (slot->width <= SHORT_WIDTH)
        return slot->width;
    if (slot->is_number || column->widest <= SHORT_WIDTH)
        return MAX(cells_width(column), CUT_WIDTH);
    bool names_code = text_lists("name slice symbol outline", buffer_text(&column->name));
    return names_code ? MIN(slot->width, CODE_WIDTH) : CUT_WIDTH;
}

// Shares `room` evenly among the columns that are cut, up to `most` each. Returns what is left.
static size_t widen(const FitRequest *request, FitSlot *slots, size_t room, size_t most)
{
    for (size_t room_before = 0; room != room_before;) {
        room_before = room;
        for (size_t i = 0; i < request->column_count && room > 0; i++) {
            FitSlot *slot = &slots[i];
            if (slot->place == FIT_IN_ROW && slot->width < most &&
                slot->width < full_width(&request->columns[i], slot)) {
                slot->width++;
                room--;
            }
        }
    }
    return room;
}

static void cut_and_leave_out(const FitRequest *request, FitSlot *slots)
{
    ARRAY(RankedColumn) ranked = {0};
    for (size_t i = 0; i < request->column_count; i++) {
        const ViewColumn *column = &request->columns[i];
        if (slots[i].place != FIT_IN_ROW)
            continue;
        int rank = request->keeps_all ? 0 : importance_rank(buffer_text(&column->name));
        ARRAY_PUSH(&ranked,
                   (RankedColumn){column->source == request->sort_source ? INT_MIN : rank, i});
        slots[i].place = FIT_LEFT_OUT;
    }
    ARRAY_SORT(&ranked, by_rank);

    size_t room = request->screen_width + FIT_GAP;
    for (size_t i = 0; i < ranked.count; i++) {
        if (importance_is_minor(ranked.items[i].rank))
            room = widen(request, slots, room, AMPLE_WIDTH);
        FitSlot *slot = &slots[ranked.items[i].column];
        slot->width = least_width(&request->columns[ranked.items[i].column], slot);
        if (slot->width + FIT_GAP > room) {
            *slot = (FitSlot){.place = request->keeps_all || i == 0 ? FIT_UNDER_ROW : FIT_LEFT_OUT};
            continue;
        }
        slot->place = FIT_IN_ROW;
        room -= slot->width + FIT_GAP;
    }
    widen(request, slots, room, request->screen_width);
    free(ranked.items);
}

void fit_columns(const FitRequest *request, FitSlot *slots)
{
    static void (*const steps[])(const FitRequest *, FitSlot *) = {
        move_sentences_under_row, move_constants_above_header, fold_names, cut_and_leave_out};
    for (size_t i = 0; i < request->column_count; i++) {
        const ViewColumn *column = &request->columns[i];
        slots[i] = (FitSlot){.place = column->filled_count > 0 ? FIT_IN_ROW : FIT_EMPTY,
                             .is_number = !column->has_text,
                             .fraction_width = column->has_text ? 0 : column->widest_fraction};
        slots[i].width = full_width(column, &slots[i]);
    }
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (row_width(request, slots) > request->screen_width + FIT_GAP)
            steps[i](request, slots);
}

bool fit_is_same(const FitSlot *a, const FitSlot *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].place != b[i].place || a[i].is_number != b[i].is_number ||
            a[i].width != b[i].width || a[i].fraction_width != b[i].fraction_width ||
            a[i].fold != b[i].fold)
            return false;
    return true;
}
