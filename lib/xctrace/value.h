// Turns the elements of a row into values, and resolves their refs.
#ifndef XCTRACE_VALUE_H
#define XCTRACE_VALUE_H

#include "xctrace/record.h"
#include "xctrace/store.h"

typedef struct {
    const Record *record;
    Store store;
    bool prefers_fmt;
    Value node_start;        // an id from before this value may be defined again
    ARRAY(Value) of_element; // by position in the record
    ARRAY(Value) cells;      // the children of the row
    ARRAY(uint8_t) kind_of_tag;
    ARRAY(Value) frames;
    size_t spare_frames; // how many more all stacks together may take from other values
    Map frame_of_address;
    Buffer label, raw;
} Values;

void value_init(Values *values, const Record *record, bool prefers_fmt);
void value_free(Values *values);

// Fills `cells`, and keeps every value in the row that has an id.
void value_read_row(Values *values, const Element *row);

// The value of an element of the row that has been read.
static inline Value value_of(const Values *values, const Element *element)
{
    return values->of_element.items[element - values->record->elements.items];
}

// The value of the first child with that tag, or VALUE_MISSING.
static inline Value value_of_child(const Values *values, const Element *parent, uint32_t tag)
{
    FOR_CHILDREN (child, parent)
        if (child->name == tag)
            return value_of(values, child);
    return VALUE_MISSING;
}

#endif
