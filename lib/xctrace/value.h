// The values of the row that is being read, and those of earlier rows that it may refer to.
#ifndef XCTRACE_VALUE_H
#define XCTRACE_VALUE_H

#include "xctrace/record.h"
#include "xctrace/store.h"

typedef struct {
    const Record *record;
    ValueStore store;
    bool prefers_fmt;
    Value node_start;        // an id from before this value may be defined again
    ARRAY(Value) of_element; // by position in the record
    ARRAY(Value) cells;      // the children of the row
    ARRAY(uint8_t) type_of_tag;
    ARRAY(Value) frames;
    size_t frame_allowance; // how many more frames all stacks together may copy
    Map frame_of_address;
    Intern library_lists; // those of stacks, which many share
    ARRAY(Value) value_of_list;
    Buffer label, raw;
} Values;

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
