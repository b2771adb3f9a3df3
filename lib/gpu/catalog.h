// Which counter a row belongs to, and what that counter is called.
#ifndef GPU_CATALOG_H
#define GPU_CATALOG_H

#include "trace/source.h"

typedef struct {
    struct {
        int64_t id;
        Name gpu, name;
    } key;
    Name name, unit;
} GpuCounter;

// It starts as {.source = source}, whose names it uses.
typedef struct {
    Source *source;
    KEYED(GpuCounter) all, described;
    ARRAY(uint32_t) counter_of_series; // from 1
    bool has_info, has_gpus_in_info;
} Catalog;

// The position in `all` of the current row's counter, which is added if it is new.
uint32_t catalog_find_row(Catalog *catalog);

// Reads the rows of gpu-counter-info.
void catalog_read_info(Catalog *catalog, Source *info);

// Names the counters from those. Any left over are named after their ids, with a warning.
void catalog_name(Catalog *catalog);

void catalog_free(Catalog *catalog);

#endif
