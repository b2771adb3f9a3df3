// Maps, sorting and scanning, each held against the plain way of doing it.
#include <stdio.h>

#include "base/intern.h"
#include "base/map.h"
#include "base/scan.h"
#include "base/stats.h"
#include "check.h"

static void a_map_agrees_with_an_array(void)
{
    enum { KEYS = 500 };
    uint32_t expected[KEYS];
    memset(expected, 0xff, sizeof expected);
    Map map = {0};
    for (uint32_t round = 0; round < 100000; round++) {
        uint64_t index = check_random() % KEYS;
        uint64_t key = ~(index << 40);
        CHECK(map_get(&map, key) == expected[index]);
        if (check_random() % 2) {
            map_put(&map, key, expected[index] = round);
        } else {
            CHECK(map_remove(&map, key) == expected[index]);
            expected[index] = MAP_ABSENT;
        }
    }
    map_free(&map);
}

static void interned_texts_keep_their_numbers(void)
{
    Intern intern = {0};
    for (uint32_t round = 0; round < 20000; round++) {
        char name[64];
        uint32_t number = round % 10000;
        snprintf(name, sizeof name, "%*u", (int)(number % 40), number);
        CHECK(intern_add(&intern, text_of(name)) == number);
        CHECK_TEXT(intern_text(&intern, number), name);
    }
    CHECK(intern_find(&intern, TEXT("")) == INTERN_ABSENT);
    intern_free(&intern);
}

static int ascending(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

static void sorting_agrees_with_qsort(void)
{
    static double values[5000];
    static double expected[5000];
    for (size_t count = 0; count < COUNT_OF(values); count += count / 4 + 1) {
        for (size_t i = 0; i < count; i++)
            values[i] = expected[i] = (double)((int64_t)check_random() >> (i % 64)) / 7;
        stats_sort(values, count);
        qsort(expected, count, sizeof *expected, ascending);
        for (size_t i = 0; i < count; i++)
            CHECK(values[i] == expected[i]);
    }
}

static void percentiles_are_interpolated(void)
{
    const double sorted[] = {10, 20, 30, 50};
    CHECK(stats_percentile(sorted, 4, 0) == 10);
    CHECK(stats_percentile(sorted, 4, 50) == 25);
    CHECK(stats_percentile(sorted, 4, 75) == 35);
    CHECK(stats_percentile(sorted, 4, 100) == 50);
    CHECK(isnan(stats_percentile(sorted, 0, 50)));
    CHECK(stats_mean((double[]){1e17, 3, -1e17}, 3) == 1);
}

static void the_vector_scan_agrees_with_its_twin(void)
{
    for (int round = 0; round < 10000; round++) {
        char bytes[SCAN_SIZE];
        uint64_t expected = 0;
        for (int i = 0; i < SCAN_SIZE; i++) {
            bytes[i] = "\t\t\b\n\x89\xff"[check_random() % 7];
            expected |= (uint64_t)(bytes[i] == '\t') << i;
        }
        CHECK(scan(bytes, '\t') == expected);
        CHECK(scan_portable(bytes, '\t') == expected);
    }
}

int main(void)
{
    RUN(a_map_agrees_with_an_array);
    RUN(interned_texts_keep_their_numbers);
    RUN(sorting_agrees_with_qsort);
    RUN(percentiles_are_interpolated);
    RUN(the_vector_scan_agrees_with_its_twin);
    return check_status();
}
