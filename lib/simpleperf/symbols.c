#include "simpleperf/symbols.h"

#include "base/wire.h"
#include "storage/cells.h"

void symbols_add_file(SymbolTables *tables, Text message)
{
    enum { ID = 1, PATH, SYMBOL };
    Fields fields;
    fields_decode(&fields, message);
    uint32_t file = (uint32_t)fields_uint(&fields, ID);
    Buffer cell = {0};
    tsv_escape_frame(&cell, text_after_last(fields_text(&fields, PATH), '/'));
    buffer_append(&cell, cell.size > 0 ? TEXT("`") : TEXT(""));
    map_put(&tables->libraries, file, intern_add(&tables->texts, buffer_text(&cell)));

    uint32_t symbol = 0;
    Wire wire = wire_of(message);
    for (WireField field; wire_next(&wire, &field);) {
        if (field.number != SYMBOL)
            continue;
        cell.size = 0;
        tsv_escape_frame(&cell, wire_bytes(&field));
        if (cell.size > 0)
            map_put(&tables->symbols, map_pair(file, symbol),
                    intern_add(&tables->texts, buffer_text(&cell)));
        symbol++;
    }
    buffer_free(&cell);
}

uint64_t symbols_append_frame(const SymbolTables *tables, Buffer *out, Text message)
{
    enum { ADDRESS = 1, FILE_ID, SYMBOL_ID };
    Fields fields;
    fields_decode(&fields, message);
    uint32_t file = (uint32_t)fields_uint(&fields, FILE_ID);
    uint32_t library = map_get(&tables->libraries, file);
    uint32_t symbol =
        map_get(&tables->symbols, map_pair(file, (uint32_t)fields_uint(&fields, SYMBOL_ID)));
    if (library != MAP_ABSENT)
        buffer_append(out, intern_text(&tables->texts, library));
    if (symbol != MAP_ABSENT)
        buffer_append(out, intern_text(&tables->texts, symbol));
    else
        cells_append_hex(out, fields_uint(&fields, ADDRESS));
    return fields_uint(&fields, ADDRESS);
}

void symbols_free(SymbolTables *tables)
{
    intern_free(&tables->texts);
    map_free(&tables->libraries);
    map_free(&tables->symbols);
}
