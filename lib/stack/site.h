// The frames of a row that lack a name or a source line, and have an address to find one by.
#ifndef STACK_SITE_H
#define STACK_SITE_H

#include "base/memory.h"
#include "stack/frame.h"

typedef struct {
    Frame frame;
    Text whole, source; // the frame and its source, as they stand in the row
    uint64_t address;
    bool is_leaf, lacks_name, is_wanted;
} Site;

typedef ARRAY(Site) Sites;
typedef ARRAY(StackColumns) SiteColumns;

// Every column of stacks, or a failure if there is none.
SiteColumns site_find_columns(const TsvReader *table);

// Replaces `sites` with each frame of the row's stack, from root to leaf.
void site_read_stack(Sites *sites, const TsvReader *table, const StackColumns *column);

// What is the same for all the sites that have the same answer. It is kept in `room`.
Text site_key(Buffer *room, Text library, uint64_t address, Text role);

static inline Text site_role(const Site *site)
{
    return site->is_leaf ? TEXT("leaf") : TEXT("caller");
}

void site_put_address(uint64_t address);

#endif
