// Which counter a row belongs to, and what that counter is called.
#ifndef GPU_CATALOG_H
#define GPU_CATALOG_H

#include "base/buffer.h"
#include "base/intern.h"
#include "tsv/reader.h"

enum { COUNTER_NO_ID = -1 };

// The texts are cells, and may be empty.
typedef struct {
    Text gpu, name, unit;
    int64_t id;
} Counter;

typedef struct {
    int gpu, id, name, unit, type, is_percentage, description;
} CounterColumns;

typedef struct {
    TsvReader *table;
    CounterColumns column;
    ARRAY(Counter) all;
    Intern texts;
    Intern keys;      // one for each counter
    Intern spellings; // of a row's gpu, id and name, as they stand
    ARRAY(uint32_t) counter_of_spelling;
    Buffer scratch;
} Catalog;

Catalog catalog_make(TsvReader *table);
void catalog_free(Catalog *catalog);

// The position in `all` of the current row's counter, which is added if it is new.
uint32_t catalog_find_row(Catalog *catalog);

// Reads the table of gpu-counter-info.
Catalog catalog_read_info(const char *path);

// Names the counters from `info`, which may be NULL. Those left over are named after their ids,
// with a warning that gives the remedy.
void catalog_name(Catalog *catalog, Catalog *info);

// By GPU, id and name.
int catalog_compare(const Counter *a, const Counter *b);

#endif
