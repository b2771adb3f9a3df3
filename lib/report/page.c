#include "report/page.h"

#include "base/input.h"

const Scenario *page_scenario(const Page *page, Text cell)
{
    for (size_t i = 0; i < page->scenarios.count; i++)
        if (choice_is(cell, page->scenarios.items[i].name))
            return &page->scenarios.items[i];
    return NULL;
}

Sheet page_sheet(Buffer *table)
{
    Input *input = input_from_text("the page", buffer_text(table));
    Sheet sheet = sheet_read(tsv_open_input(input, (Words){0}, NULL));
    buffer_free(table);
    return sheet;
}

void page_open_section(Page *page, const char *name, const char *title)
{
    buffer_printf(page->out, "<section class=\"%s\">\n<h3>%s</h3>\n", name, title);
}

void page_close_section(Page *page)
{
    html_markup(page->out, "</section>\n");
}

void page_source(Page *page, const char *caption, const char *stem)
{
    HTML(page->out, "<p class=\"source\">{raw} ", caption);
    html_link(page->out, stem, ".tsv", "TSV");
    html_markup(page->out, " ");
    html_link(page->out, stem, ".csv", "CSV");
    html_markup(page->out, "</p>\n");
}

void page_verdict(Page *page, Text verdict)
{
    const char *tone = text_lists("worse over under missing", verdict) ? "bad"
                       : text_lists("better ok", verdict)              ? "good"
                                                                       : "plain";
    buffer_printf(page->out, "<span class=\"badge %s\">", tone);
    HTML(page->out, "{cell}</span>", verdict.data);
}

static bool is_shown(const PageColumn *column, const Sheet *sheet, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (sheet_text(sheet, i, column->name).size > 0)
            return true;
    return false;
}

static const char *class_of(const PageColumn *column)
{
    static const char *const classes[] = {"text", "number", "number minor", "number",
                                          "number share"};
    return classes[column->style];
}

static void add_cell(Page *page, const Sheet *sheet, size_t row, const PageColumn *column)
{
    buffer_printf(page->out, "<td class=\"%s\">", class_of(column));
    if (column->style == CELL_CHANGE && sheet_number(sheet, row, column->name) >= 0.05)
        html_markup(page->out, "+");
    if (column->style == CELL_TEXT)
        HTML(page->out, "{name}", sheet_text(sheet, row, column->name).data);
    else
        html_number(page->out, sheet_number(sheet, row, column->name), column->decimals);
    if (column->style == CELL_SHARE)
        buffer_printf(page->out, "<span class=\"bar\"><i style=\"width:%.0f%%\"></i></span>",
                      fmin(fmax(sheet_number(sheet, row, column->name), 0), 100));
    html_markup(page->out, "</td>");
}

void page_table(Page *page, const Sheet *sheet, size_t most, const PageColumn *columns)
{
    size_t count = MIN(sheet->row_count, most);
    if (count == 0)
        return;
    ARRAY(const PageColumn *) shown = {0};
    html_markup(page->out, "<div class=\"scroll\"><table>\n<tr>");
    for (const PageColumn *column = columns; column->name; column++)
        if (is_shown(column, sheet, count)) {
            ARRAY_PUSH(&shown, column);
            buffer_printf(page->out, "<th class=\"%s\">%s</th>", class_of(column), column->title);
        }
    for (size_t i = 0; i < count; i++) {
        html_markup(page->out, "</tr>\n<tr>");
        for (size_t j = 0; j < shown.count; j++)
            add_cell(page, sheet, i, shown.items[j]);
    }
    html_markup(page->out, "</tr>\n</table></div>\n");
    free((void *)shown.items);
}

void page_draw(Page *page, Script *script, const char *class, const char *label)
{
    HTML(page->out, "<div class=\"plot {raw}\" role=\"img\" aria-label=\"{raw}\">", class, label);
    script_draw(page->out, script);
    html_markup(page->out, "</div>\n");
    script_free(script);
}

void page_plot(Page *page, const Plot *plot, const char *label)
{
    Script wide = {.width = SCRIPT_WIDE};
    Script narrow = {.width = SCRIPT_NARROW};
    plot->draw(&wide, plot);
    plot->draw(&narrow, plot);
    page_draw(page, &wide, "wide", label);
    page_draw(page, &narrow, "narrow", label);
}
