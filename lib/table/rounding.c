#include "table/rounding.h"

#include <math.h>

enum { DIGITS = 12, EXACT_POWERS_OF_TEN = 22 };

static double round_like(double value, double model)
{
    double scale = 1;
    for (int power = 0; fabs(model) * scale < pow(10, DIGITS - 1); power++) {
        if (power == EXACT_POWERS_OF_TEN)
            return value;
        scale *= 10;
    }
    return nearbyint(value * scale) / scale;
}

double rounding_value(double value)
{
    return round_like(value, value);
}

double rounding_difference(double a, double b)
{
    return round_like(a - b, fmax(fabs(a), fabs(b)));
}
