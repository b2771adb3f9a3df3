#include "import/table/rare_rows.h"

static FrameRow frame_of_row(const TableSource *from)
{
    Text timeline = text_trim(table_cell(from, COLUMN_TIMELINE));
    bool is_actual = text_is_any_case(timeline, "actual");
    if (!is_actual && !text_is_any_case(timeline, "expected"))
        tsv_fail(from->table, "'%.*s' is no timeline; it is 'actual' or 'expected'",
                 TEXT_ARGS(timeline));
    return (FrameRow){table_number(from, COLUMN_FRAME),
                      table_number(from, COLUMN_DISPLAY_FRAME),
                      table_cell(from, COLUMN_LAYER),
                      table_cell(from, COLUMN_JANK_TYPE),
                      table_cell(from, COLUMN_PRESENT_TYPE),
                      is_actual,
                      table_flag(table_cell(from, COLUMN_ON_TIME_FINISH))};
}

static LossRow loss_of_row(const TableSource *from)
{
    Text list = text_trim(table_cell(from, COLUMN_AFFECTS));
    Kinds affects = list.size ? 0 : ALL_KINDS;
    for (Text kind; text_split(&list, ',', &kind);)
        affects |= (Kinds)1 << kinds_find(kind);
    return (LossRow){table_cell(from, COLUMN_NAME), table_cell(from, COLUMN_TEXT), ROW_NONE,
                     ROW_NONE, affects};
}

// A spreadsheet may have grouped the digits of a time.
static MetaRow meta_of_row(TableSource *from)
{
    MetaRow meta = {text_trim(table_cell(from, COLUMN_NAME)), table_cell(from, COLUMN_TEXT)};
    if (text_lists("trace_start trace_end range_start range_end", meta.name) &&
        table_number(from, COLUMN_TEXT) != ROW_NONE)
        meta.text = source_text(&from->source,
                                names_number(&from->source.names, table_number(from, COLUMN_TEXT)));
    return meta;
}

static SampleRow sample_of_row(const TableSource *from)
{
    const TsvReader *table = from->table;
    return (SampleRow){tsv_cell(table, from->stack.stack),
                       tsv_cell(table, from->stack.addr),
                       tsv_cell(table, from->stack.sources),
                       from->weight_unit.size ? from->weight_unit
                                              : table_cell(from, COLUMN_WEIGHT_UNIT),
                       table_number(from, COLUMN_CPU),
                       table_number(from, COLUMN_WEIGHT),
                       table_cell(from, COLUMN_STATE),
                       tsv_cell(table, from->stack.binary),
                       tsv_cell(table, from->stack.offset),
                       tsv_cell(table, from->stack.system)};
}

void table_read_rare_row(TableSource *from, Row *row)
{
    if (row->kind == KIND_META)
        row->meta = meta_of_row(from);
    else if (row->kind == KIND_LOSS)
        row->loss = loss_of_row(from);
    else if (row->kind == KIND_CPU)
        row->cpu =
            (CpuRow){table_number(from, COLUMN_CPU), table_number(from, COLUMN_CLUSTER),
                     table_number(from, COLUMN_CAPACITY), table_number(from, COLUMN_MAX_KHZ)};
    else if (row->kind == KIND_PROCESS)
        row->process = (ProcessRow){table_number(from, COLUMN_PPID), table_number(from, COLUMN_UID),
                                    table_name(from, COLUMN_PACKAGE)};
    else if (row->kind == KIND_FRAME)
        row->frame = frame_of_row(from);
    else if (row->kind == KIND_SAMPLE || row->kind == KIND_ALLOC)
        row->sample = sample_of_row(from);
}
