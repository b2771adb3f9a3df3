#include "compare/comparison.h"

#include "tsv/writer.h"

static void write_header(const TableLayout *layout)
{
    tsv_begin();
    for (uint32_t i = 0; i < intern_count(&layout->key); i++)
        tsv_put_cell(intern_text(&layout->key, i));
    Text name;
    for (Text rest = TEXT(CHANGE_COLUMNS); text_split(&rest, ' ', &name);)
        tsv_put_text(name);
    tsv_end_row();
}

static ComparisonCounts write_changes(RunSet *set, const Criteria *criteria)
{
    ComparisonCounts counts = {0};
    Changes changes = change_find_all(set, criteria);
    write_header(set->layout);
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        Text cell;
        for (Text rest = intern_text(&set->keys, change->key);
             rest.size > 0 && text_split(&rest, '\t', &cell);)
            tsv_put_cell(cell);
        change_put(change, intern_text(&set->layout->measures, change->measure));
        tsv_end_row();
        counts.worse += change->verdict == CHANGE_WORSE;
        counts.judged += change->verdict <= CHANGE_SAME;
    }
    free(changes.items);
    return counts;
}

static Sheet read_run(const char *path)
{
    TsvReader *table = tsv_open_file(path);
    if (strcmp(tsv_column_name(table, 0), "kind") == 0 && tsv_column(table, "ts") != TSV_ABSENT)
        fail("%s: these are the rows of a trace; pipe them through a summary such as railsum, "
             "janksum or tsvstat first",
             tsv_file_name(table));
    return sheet_read(table);
}

ComparisonCounts comparison_write(Words files, size_t old_count, const ComparisonOptions *options)
{
    Sheet *runs = memory_zeroed(files.count, sizeof *runs);
    for (size_t i = 0; i < files.count; i++)
        runs[i] = read_run(files.items[i]);
    TableLayout layout = layout_make(runs, files.count, options->key, options->measures);
    Intern more_is_better = {0};
    if (options->more_is_better)
        layout_add_typed(&more_is_better, runs, options->more_is_better, "give -b one of those");
    RunSet set = {.layout = &layout};
    for (size_t i = 0; i < files.count; i++) {
        runset_add_run(&set, i < old_count ? SIDE_OLD : SIDE_NEW, &runs[i]);
        sheet_free(&runs[i]);
    }
    free(runs);
    runset_finish(&set);
    Criteria criteria = options->criteria;
    criteria.more_is_better = &more_is_better;
    ComparisonCounts counts = write_changes(&set, &criteria);
    intern_free(&more_is_better);
    runset_free(&set);
    layout_free(&layout);
    return counts;
}
