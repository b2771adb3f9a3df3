#include "compare/welch.h"

#include "check.h"

// Sides of equal size and spread have 2 * (count - 1) degrees of freedom.
static double p_of(double t, size_t count)
{
    double a[9] = {-1, 1};
    double b[9];
    for (size_t i = 0; i < count; i++)
        b[i] = a[i] + t * sqrt(4 / (double)(count - 1) / (double)count);
    return welch_p(&(Samples){a, count, count}, &(Samples){b, count, count});
}

static void it_gives_the_critical_values_of_the_tables(void)
{
    CHECK(fabs(p_of(4.303, 2) - 0.05) < 1e-4);
    CHECK(fabs(p_of(3.169, 6) - 0.01) < 1e-4);
    CHECK(fabs(p_of(4.015, 9) - 0.001) < 1e-5);
}

// With one side constant, the degrees are those of the other: here 3, and t is 3.182.
static void odd_degrees_and_constant_sides(void)
{
    double a[] = {-1, -1, 1, 1};
    double b[] = {3.182 / sqrt(3), 3.182 / sqrt(3)};
    double c[] = {5, 5};
    CHECK(fabs(welch_p(&(Samples){a, 4, 4}, &(Samples){b, 2, 2}) - 0.05) < 1e-4);
    CHECK(welch_p(&(Samples){c, 2, 2}, &(Samples){c, 2, 2}) == 1);
    CHECK(welch_p(&(Samples){b, 2, 2}, &(Samples){c, 2, 2}) == 0);
}

int main(void)
{
    RUN(it_gives_the_critical_values_of_the_tables);
    RUN(odd_degrees_and_constant_sides);
    return check_status();
}
