// Both ways of finding cells, held against a loop over the bytes.
#include "base/lines.h"
#include "check.h"
#include "tsv/cells.h"

enum { LONGEST = 300 };

static void check_against_a_loop(CellCount (*find)(Text text, uint32_t *starts), Text text)
{
    uint32_t starts[LONGEST + CELLS_SPARE];
    CellCount count = find(text, starts);
    size_t cells = 0;
    size_t lines = 0;
    CHECK(starts[0] == 0);
    for (size_t at = 0; at < text.size; at++) {
        lines += text.data[at] == '\n';
        if (text.data[at] == '\t' || text.data[at] == '\n')
            CHECK(starts[++cells] == at + 1);
    }
    CHECK(count.cells == cells && count.lines == lines);
}

static void cells_are_found_at_any_density(void)
{
    for (int round = 0; round < 20000; round++) {
        char bytes[LONGEST + LINES_PADDING];
        uint64_t rarity = 1 + check_random() % (round % 2 ? 3 : 100);
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (check_random() % rarity ? "a\x89\b\x8a" : "\t\t\t\n")[check_random() % 4];
        Text text = {bytes, check_random() % (LONGEST + 1)};
        check_against_a_loop(cells_find, text);
        check_against_a_loop(cells_find_portable, text);
    }
}

int main(void)
{
    RUN(cells_are_found_at_any_density);
    return check_status();
}
