// One element with all that it holds, such as a row: a document is read one record at a time.
// The elements lie in an array in document order, and names are numbers.
#ifndef XCTRACE_RECORD_H
#define XCTRACE_RECORD_H

#include "base/buffer.h"
#include "base/intern.h"

enum { RECORD_MAX_DEPTH = 64, RECORD_MAX_ELEMENTS = 1000000, RECORD_MAX_NAMES = 50000 };

// This many bytes after any text of a record may be read.
enum { RECORD_PADDING = INTERN_PADDING };

// The names that are asked for in every row. Others are numbered as they turn up.
typedef enum {
    NAME_ID,
    NAME_REF,
    NAME_FMT,
    NAME_NAME,
    NAME_ADDR,
    NAME_XMLNS,
    NAME_ROW,
    NAME_SENTINEL,
    NAME_THREAD,
    NAME_PROCESS,
    NAME_TID,
    NAME_PID,
    NAME_FRAME,
    NAME_BINARY,
    NAME_SOURCE,
    NAME_PATH,
    NAME_TEXT_ADDRESS,
    NAME_TEXT_ADDRESSES,
    NAME_WEIGHT,
    NAME_CYCLE_WEIGHT,
    NAME_PMC_EVENT,
} KnownName;

typedef struct {
    uint32_t name;
    Text value;
} Attribute;

typedef struct {
    uint32_t name;
    uint32_t span; // itself and its descendants, so the next sibling is that far on
    uint32_t first_attribute, attribute_count;
    uint64_t line;
    Text text; // what comes before the first child, unless that is only indentation
} Element;

typedef struct {
    const char *file;
    Intern names;
    ARRAY(Element) elements;
    ARRAY(Attribute) attributes;
    Intern kept; // the texts that are not in the input as they stand
} Record;

#define FOR_CHILDREN(child, parent)                                                                \
    for (const Element *(child) = (parent) + 1; (child) < (parent) + (parent)->span;               \
         (child) += (child)->span)

void record_init(Record *record);
void record_free(Record *record);

// The number of a name, or INTERN_ABSENT once there are too many.
uint32_t record_number_name(Record *record, Text name);

// A copy that lasts until the next record starts.
Text record_keep(Record *record, Text text);

static inline void record_start(Record *record)
{
    record->elements.count = record->attributes.count = 0;
    if (intern_count(&record->kept) > 256)
        intern_free(&record->kept);
}

static inline Text record_name(const Record *record, uint32_t name)
{
    return intern_text(&record->names, name);
}

static inline bool record_is(const Record *record, const Element *element, const char *name)
{
    return text_is(record_name(record, element->name), name);
}

static inline const Attribute *record_attributes(const Record *record, const Element *element)
{
    return element->attribute_count ? &record->attributes.items[element->first_attribute] : NULL;
}

// NULL if the element has no such attribute.
static inline const Text *record_find(const Record *record, const Element *element, uint32_t name)
{
    for (uint32_t i = 0; i < element->attribute_count; i++)
        if (record->attributes.items[element->first_attribute + i].name == name)
            return &record->attributes.items[element->first_attribute + i].value;
    return NULL;
}

static inline Text record_value(const Record *record, const Element *element, uint32_t name)
{
    const Text *value = record_find(record, element, name);
    return value ? *value : TEXT("");
}

// Slower lookups by name. With a NULL element they find nothing.
Text record_attribute(const Record *record, const Element *element, const char *name);
const Element *record_child(const Record *record, const Element *element, const char *name);
Text record_child_text(const Record *record, const Element *element, const char *name);

// Fails with the file and line of the element.
_Noreturn void record_fail(const Record *record, const Element *element, const char *format, ...)
    PRINTF_LIKE(3);

#endif
