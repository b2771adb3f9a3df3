// The section on launches: their times, their phases before and now, and what the time went to.
#include "report/links.h"
#include "report/measures.h"
#include "report/night_table.h"
#include "report/sections.h"

enum { MAX_KINDS = 6, MAX_PARTS = 6 };
enum { BEFORE, NOW, SIDES };

// The launches of one app and type.
typedef struct {
    Text package, type;
} LaunchKind;

typedef struct {
    Text name;
    double ms[SIDES];
} PhaseTimes;

static bool is_of_kind(const NightRow *row, LaunchKind kind)
{
    return text_equal(night_text(row, "package"), kind.package) &&
           text_equal(night_text(row, "type"), kind.type);
}

// The median over the launches of their time in the phase, or in all if its data is NULL.
// `typical` is set to a row of the launch that has it.
static double median_ms(const NightTable *night, LaunchKind kind, Text phase, NightRow *typical)
{
    NightTable launches = {0};
    for (size_t i = 0; i < night->rows.count; i++) {
        const NightRow *row = &night->rows.items[i];
        if (!is_of_kind(row, kind))
            continue;
        const NightRow *last = launches.rows.count > 0 ? ARRAY_LAST(&launches.rows) : NULL;
        if (!last || last->table != row->table ||
            !text_equal(night_text(last, "ts"), night_text(row, "ts")))
            ARRAY_PUSH(&launches.rows, (NightRow){row->table, row->row, 0});
        if (!phase.data || text_equal(night_text(row, "phase"), phase))
            ARRAY_LAST(&launches.rows)->rank += fmax(night_number(row, "time_ms"), 0);
    }
    night_table_sort(&launches, NULL);
    size_t count = launches.rows.count;
    const NightRow *rows = launches.rows.items;
    double ms = count > 0 ? (rows[(count - 1) / 2].rank + rows[count / 2].rank) / 2 : NAN;
    if (typical && count > 0)
        *typical = rows[count / 2];
    night_table_free(&launches);
    return ms;
}

static int earliest_first(const void *left, const void *right)
{
    return plot_compare_phases(((const PhaseTimes *)left)->name, ((const PhaseTimes *)right)->name);
}

static void add_phase_plot(Page *page, const PhaseTimes *phases, size_t count)
{
    static const char *const sides[] = {"Before", "Now"};
    Buffer table = {0};
    buffer_append(&table, TEXT("side\tphase\ttime_ms\n"));
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < count && !isnan(phases[i].ms[side]); i++)
            buffer_printf(&table, "%s\t%s\t%.3f\n", sides[side], phases[i].name.data,
                          phases[i].ms[side]);
    Sheet sheet = page_sheet(&table);
    page_plot(page, &(Plot){plot_phases, "side", "time_ms", .sheet = &sheet}, "Launch by phase");
    sheet_free(&sheet);
}

static void add_phase_table(Page *page, const PhaseTimes *phases, size_t count)
{
    static const PageColumn columns[] = {
        {"phase", "Phase", CELL_TEXT, 0},
        {"old", "Before, ms", CELL_NUMBER, 1},
        {"new", "Now, ms", CELL_NUMBER, 1},
        {"delta", "Change, ms", CELL_CHANGE, 1},
        {0},
    };
    Buffer table = {0};
    bool has_before = count > 0 && !isnan(phases->ms[BEFORE]);
    buffer_printf(&table, "phase\tnew%s\n", has_before ? "\told\tdelta" : "");
    for (const PhaseTimes *phase = phases; phase < phases + count; phase++) {
        buffer_printf(&table, "%s\t%.3f", phase->name.data, phase->ms[NOW]);
        if (has_before)
            buffer_printf(&table, "\t%.3f\t%.3f", phase->ms[BEFORE],
                          phase->ms[NOW] - phase->ms[BEFORE]);
        buffer_append_char(&table, '\n');
    }
    Sheet sheet = page_sheet(&table);
    page_table(page, &sheet, count, columns);
    sheet_free(&sheet);
}

static void add_phases(Page *page, const NightTable *sides, LaunchKind kind)
{
    Intern names = {0};
    ARRAY(PhaseTimes) phases = {0};
    for (const NightTable *side = sides; side < sides + SIDES; side++)
        for (size_t i = 0; i < side->rows.count; i++) {
            Text name = night_text(&side->rows.items[i], "phase");
            if (is_of_kind(&side->rows.items[i], kind) && intern_add(&names, name) == phases.count)
                ARRAY_PUSH(&phases, (PhaseTimes){name,
                                                 {median_ms(&sides[BEFORE], kind, name, NULL),
                                                  median_ms(&sides[NOW], kind, name, NULL)}});
        }
    ARRAY_SORT(&phases, earliest_first);
    add_phase_plot(page, phases.items, phases.count);
    add_phase_table(page, phases.items, phases.count);
    intern_free(&names);
    free(phases.items);
}

// startblame lists a launch's rows together, largest first.
static void add_parts(Page *page, NightRow launch, double total_ms)
{
    const Sheet *sheet = &launch.table->sheet;
    size_t end = MIN(launch.row + MAX_PARTS, sheet->row_count);
    html_markup(page->out, "<ul class=\"parts\">");
    for (size_t row = launch.row;
         row < end && text_equal(sheet_text(sheet, row, "ts"), night_text(&launch, "ts")); row++) {
        TracePlace place = links_place_of(sheet, row, total_ms);
        html_markup(page->out, "<li>");
        HTML(page->out, "<b>{name}</b> <span class=\"badge cause\">{cell}</span> {name} ",
             sheet_text(sheet, row, "slice").data, sheet_text(sheet, row, "cause").data,
             sheet_text(sheet, row, "culprit").data);
        html_markup(page->out, "<span class=\"amount\">");
        html_quantity(page->out, sheet_number(sheet, row, "time_ms"), units_readable(TEXT("ms")));
        if (!text_equal(sheet_text(sheet, row, "phase"), sheet_text(sheet, row, "slice")))
            HTML(page->out, " in {cell}", sheet_text(sheet, row, "phase").data);
        html_markup(page->out, "</span>");
        links_add(page, launch.table->run, &place);
        // A detail of one word only repeats the cause.
        if (text_contains(sheet_text(sheet, row, "detail"), " "))
            HTML(page->out, "<small>{cell}</small>", sheet_text(sheet, row, "detail").data);
        html_markup(page->out, "</li>\n");
    }
    html_markup(page->out, "</ul>\n");
    run_table_source(page, launch.table,
                     "Each phase has its own median, so their sum is near the launch's. The parts "
                     "are the largest of the median launch.");
}

static void add_kinds(Page *page, const Scenario *scenario)
{
    const char *app = page->job->options.process ? scenario->app : "*";
    NightTable sides[SIDES] = {
        night_table_read(page, scenario->baseline, "launch", "package", app),
        night_table_read(page, scenario->runs, "launch", "package", app),
    };
    Intern shown = {0};
    for (size_t i = 0; i < sides[NOW].rows.count && intern_count(&shown) < MAX_KINDS; i++) {
        NightRow launch = sides[NOW].rows.items[i];
        LaunchKind kind = {night_text(&launch, "package"), night_text(&launch, "type")};
        const char *name = job_format(page->job, "%s%s%s", kind.package.data,
                                      kind.type.size > 0 ? ", " : "", kind.type.data);
        size_t count = intern_count(&shown);
        if (intern_add(&shown, text_of(name)) < count)
            continue;
        HTML(page->out, "<h4>{cell}</h4>\n", name);
        add_phases(page, sides, kind);
        median_ms(&sides[NOW], kind, (Text){0}, &launch);
        add_parts(page, launch, launch.rank);
    }
    intern_free(&shown);
    night_table_free(&sides[BEFORE]);
    night_table_free(&sides[NOW]);
}

void section_startup(Page *page, const Scenario *scenario)
{
    Choice rows = measures_of(page, scenario);
    choice_where_is(&rows, &page->outcome->compare, "table", TEXT("start"));
    if (rows.count > 0) {
        page_open_section(page, "startup", "Start-up");
        measures_add_table(page, &rows, false);
        page_source(page, "Medians of the runs, for each app and type of launch.", "compare");
        add_kinds(page, scenario);
        page_close_section(page);
    }
    free(rows.items);
}
