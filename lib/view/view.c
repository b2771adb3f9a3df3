// Rows are measured and shown a block at a time. The measures only grow, and when a block needs
// another layout than the one before, it gets a header of its own. A sorted table is one block.
#include "view/view.h"

#include "table/choice.h"
#include "tsv/writer.h"
#include "view/lines.h"
#include "view/order.h"

enum { BLOCK_ROWS = 1000, BLOCK_SIZE = 8 << 20 };

typedef struct {
    int source;
    Text glob;
} ViewCondition;

typedef struct {
    TsvReader *table;
    const ViewOptions *options;
    ARRAY(ViewColumn) columns;
    ARRAY(ViewCondition) conditions;
    ViewColumn sort_column;
    ARRAY(ViewRow) block;
    size_t block_size;
    size_t shown_count;
    FitSlot *slots, *new_slots;
    Text *cells; // of one row
    Buffer scratch;
} View;

static int find_column(const TsvReader *table, Text name, const char *remedy)
{
    char *copy = text_copy(text_trim(name));
    int source = view_column_find(table, copy, remedy);
    free(copy);
    return source;
}

static void choose_columns(View *view)
{
    const ViewOptions *options = view->options;
    Text rest = options->columns ? text_of(options->columns) : (Text){0};
    for (Text name; text_split(&rest, ',', &name);) {
        int source = find_column(view->table, name, "give -c some of those");
        ARRAY_PUSH(&view->columns, view_column_make(view->table, source));
    }
    for (int source = 0; !options->columns && source < tsv_column_count(view->table); source++)
        ARRAY_PUSH(&view->columns, view_column_make(view->table, source));

    for (size_t i = 0; i < options->conditions.count; i++) {
        Text glob = text_of(options->conditions.items[i]);
        Text name;
        text_split(&glob, '=', &name);
        int source = find_column(view->table, name, "give -w one of those");
        ARRAY_PUSH(&view->conditions, (ViewCondition){source, glob});
    }
    if (options->sort_column) {
        Text name = text_of(options->sort_column);
        int source = find_column(view->table, name, "give -s one of those");
        view->sort_column = view_column_make(view->table, source);
    }
}

static bool meets_conditions(const View *view)
{
    for (size_t i = 0; i < view->conditions.count; i++) {
        const ViewCondition *condition = &view->conditions.items[i];
        if (!choice_matches(condition->glob, tsv_trimmed(view->table, condition->source)))
            return false;
    }
    return true;
}

static void add_row(View *view, uint64_t position)
{
    Buffer *cells = &view->scratch;
    cells->size = 0;
    for (size_t i = 0; i < view->columns.count; i++) {
        view_column_append_cell(&view->columns.items[i], view->table, cells);
        buffer_append_char(cells, '\t');
    }
    ViewRow row = {.cells = text_copy(buffer_text(cells)), .position = position};
    if (view->options->sort_column)
        row.key = view_key_read(&view->sort_column, view->table, view->options->is_reversed);
    ARRAY_PUSH(&view->block, row);
    view->block_size += cells->size;
}

static void sort_and_limit(View *view)
{
    ARRAY_SORT(&view->block, view_row_compare);
    while (view->block.count > view->options->row_limit)
        view_row_free(&view->block.items[--view->block.count]);
}

static void split_row(View *view, const ViewRow *row)
{
    Text rest = text_of(row->cells);
    for (size_t i = 0; i < view->columns.count; i++)
        text_split(&rest, '\t', &view->cells[i]);
}

static ViewLayout layout_of(const View *view)
{
    return (ViewLayout){view->columns.items, view->slots, view->columns.count,
                        view->options->screen_width};
}

static void write_lines(Buffer *lines)
{
    tsv_write_bytes(buffer_text(lines));
    lines->size = 0;
}

static void fit_block(View *view)
{
    for (size_t row = 0; row < view->block.count; row++) {
        split_row(view, &view->block.items[row]);
        for (size_t i = 0; i < view->columns.count; i++)
            view_column_measure(&view->columns.items[i], view->cells[i],
                                view->shown_count + row == 0);
    }
    const FitRequest request = {
        .columns = view->columns.items,
        .column_count = view->columns.count,
        .row_count = view->shown_count + view->block.count,
        .screen_width = view->options->screen_width,
        .sort_source = view->sort_column.source,
        .keeps_all = view->options->columns != NULL,
    };
    fit_columns(&request, view->new_slots);
}

static void show_block(View *view)
{
    fit_block(view);
    const ViewLayout layout = layout_of(view);
    Buffer *lines = &view->scratch;
    lines->size = 0;
    if (view->shown_count == 0)
        tsv_begin();
    if (!fit_is_same(view->slots, view->new_slots, layout.count)) {
        view_append_footer(lines, &layout);
        buffer_append(lines, view->shown_count > 0 ? TEXT("\n") : TEXT(""));
        memcpy(view->slots, view->new_slots, layout.count * sizeof(FitSlot));
        view_append_header(lines, &layout);
    }
    for (size_t row = 0; row < view->block.count; row++) {
        split_row(view, &view->block.items[row]);
        view_append_row(lines, &layout, view->cells);
        view_row_free(&view->block.items[row]);
        if (lines->size >= BLOCK_SIZE)
            write_lines(lines);
    }
    write_lines(lines);
    view->shown_count += view->block.count;
    view->block.count = view->block_size = 0;
}

static void read_in_order(View *view)
{
    for (uint64_t count = 0; count < view->options->row_limit && tsv_next(view->table);) {
        if (!meets_conditions(view))
            continue;
        add_row(view, count++);
        if (view->block.count == BLOCK_ROWS || view->block_size >= BLOCK_SIZE)
            show_block(view);
    }
}

// With a limit, the rows that can no longer be among the first are dropped as it goes.
static void read_sorted(View *view)
{
    for (uint64_t position = 0; tsv_next(view->table); position++) {
        if (meets_conditions(view))
            add_row(view, position);
        if (view->block.count >= BLOCK_ROWS && view->block.count / 2 > view->options->row_limit)
            sort_and_limit(view);
    }
    sort_and_limit(view);
}

static void show_end(View *view)
{
    if (view->block.count > 0)
        show_block(view);
    const ViewLayout layout = layout_of(view);
    view->scratch.size = 0;
    if (view->shown_count > 0) {
        view_append_footer(&view->scratch, &layout);
    } else {
        tsv_begin();
        view_append_no_rows(&view->scratch, &layout);
    }
    write_lines(&view->scratch);
}

static void free_view(View *view)
{
    for (size_t i = 0; i < view->columns.count; i++)
        view_column_free(&view->columns.items[i]);
    view_column_free(&view->sort_column);
    free(view->columns.items);
    free(view->conditions.items);
    free(view->block.items);
    free(view->slots);
    free(view->new_slots);
    free(view->cells);
    buffer_free(&view->scratch);
}

void view_write(TsvReader *table, const ViewOptions *options)
{
    View view = {.table = table, .options = options, .sort_column.source = TSV_ABSENT};
    choose_columns(&view);
    view.slots = memory_zeroed(view.columns.count, sizeof(FitSlot));
    view.new_slots = memory_zeroed(view.columns.count, sizeof(FitSlot));
    view.cells = memory_zeroed(view.columns.count, sizeof(Text));
    if (options->sort_column)
        read_sorted(&view);
    else
        read_in_order(&view);
    show_end(&view);
    free_view(&view);
}
