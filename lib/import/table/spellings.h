// Parsing and looking up the cells of a row's task or series takes long, so their bytes are
// remembered, each with the `owner` that it stands for.
#ifndef IMPORT_TABLE_SPELLINGS_H
#define IMPORT_TABLE_SPELLINGS_H

#include "base/map.h"
#include "base/text.h"

enum { SPELLING_WORDS = 23, SPELLING_SLOTS = 2048 };

typedef struct {
    uint32_t size, owner;
    uint64_t words[SPELLING_WORDS];
} Spelling;

// It starts as {0}.
typedef struct {
    Spelling slots[SPELLING_SLOTS];
} Spellings;

// Cells that need not be side by side. Each takes whole words, since reading a word that was just
// written in parts stalls the CPU.
typedef struct {
    uint64_t *words; // room for SPELLING_WORDS
    size_t count;
    uint64_t hash;
} SpellingKey;

// Eight bytes after the cell may be read, unless it is empty. False if it does not fit.
ALWAYS_INLINE bool spelling_add_cell(SpellingKey *key, Text cell)
{
    size_t whole = cell.size / 8;
    if (key->count + whole >= SPELLING_WORDS)
        return false;
    uint64_t word = 0;
    for (size_t i = 0; i < whole; i++) {
        memcpy(&word, cell.data + 8 * i, sizeof word);
        key->words[key->count++] = word;
        key->hash = key->hash * 31 + word;
    }
    if (cell.size > 0)
        memcpy(&word, cell.data + 8 * whole, sizeof word);
    uint64_t end = (uint64_t)1 << 8 * (cell.size % 8);
    word = (word & (end - 1)) | end * '\t';
    key->words[key->count++] = word;
    key->hash = key->hash * 31 + word;
    return true;
}

static inline Spelling *spellings_slot(Spellings *spellings, uint64_t hash)
{
    return &spellings->slots[map_hash(hash) % SPELLING_SLOTS];
}

static inline bool spelling_is(const Spelling *spelling, SpellingKey key)
{
    if (spelling->size != key.count * sizeof(uint64_t))
        return false;
    for (size_t i = 0; i < key.count; i++)
        if (spelling->words[i] != key.words[i])
            return false;
    return true;
}

static inline void spelling_keep(Spelling *spelling, Text bytes, uint32_t owner)
{
    spelling->size = (uint32_t)bytes.size;
    spelling->owner = owner;
    memcpy(spelling->words, bytes.data, bytes.size);
}

#endif
