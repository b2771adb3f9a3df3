#include "xctrace/record.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const char *const known_names[] = {
    [NAME_ID] = "id",
    [NAME_REF] = "ref",
    [NAME_FMT] = "fmt",
    [NAME_NAME] = "name",
    [NAME_ADDR] = "addr",
    [NAME_XMLNS] = "xmlns",
    [NAME_ROW] = "row",
    [NAME_SENTINEL] = "sentinel",
    [NAME_THREAD] = "thread",
    [NAME_PROCESS] = "process",
    [NAME_TID] = "tid",
    [NAME_PID] = "pid",
    [NAME_FRAME] = "frame",
    [NAME_BINARY] = "binary",
    [NAME_SOURCE] = "source",
    [NAME_PATH] = "path",
    [NAME_TEXT_ADDRESS] = "text-address",
    [NAME_TEXT_ADDRESSES] = "text-addresses",
    [NAME_WEIGHT] = "weight",
    [NAME_CYCLE_WEIGHT] = "cycle-weight",
    [NAME_PMC_EVENT] = "pmc-event",
};

void record_init(Record *record)
{
    *record = (Record){0};
    for (size_t i = 0; i < COUNT_OF(known_names); i++)
        intern_add(&record->names, text_of(known_names[i]));
}

void record_free(Record *record)
{
    intern_free(&record->names);
    intern_free(&record->kept);
    free(record->elements.items);
    free(record->attributes.items);
}

uint32_t record_number_name(Record *record, Text name)
{
    return intern_count(&record->names) < RECORD_MAX_NAMES ? intern_add(&record->names, name)
                                                           : intern_find(&record->names, name);
}

Text record_keep(Record *record, Text text)
{
    return intern_text(&record->kept, intern_add(&record->kept, text));
}

Text record_attribute(const Record *record, const Element *element, const char *name)
{
    return element ? record_value(record, element, intern_find(&record->names, text_of(name)))
                   : TEXT("");
}

const Element *record_child(const Record *record, const Element *element, const char *name)
{
    if (!element)
        return NULL;
    FOR_CHILDREN (child, element)
        if (record_is(record, child, name))
            return child;
    return NULL;
}

Text record_child_text(const Record *record, const Element *element, const char *name)
{
    const Element *child = record_child(record, element, name);
    return child ? text_trim(child->text) : TEXT("");
}

void record_fail(const Record *record, const Element *element, const char *format, ...)
{
    char message[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail("%s:%" PRIu64 ": %s", record->file, element->line, message);
}
