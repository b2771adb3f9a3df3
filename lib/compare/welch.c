#include "compare/welch.h"

static double variance_of_mean(const Samples *side)
{
    double mean = stats_mean(side->items, side->count);
    double squares = 0;
    for (size_t i = 0; i < side->count; i++)
        squares += pow(side->items[i] - mean, 2);
    return squares / (double)(side->count - 1) / (double)side->count;
}

// The chance that Student's distribution lies within +-t. Whole degrees make it a finite series.
static double student_within(double t, int degrees)
{
    double angle = atan(t / sqrt(degrees));
    bool is_odd = degrees % 2;
    double term = is_odd ? cos(angle) : 1;
    double sum = 0;
    for (int power = is_odd; power <= degrees - 2; power += 2) {
        sum += term;
        term *= pow(cos(angle), 2) * (power + 1) / (power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double welch_p(const Samples *a, const Samples *b)
{
    double distance = fabs(stats_mean(a->items, a->count) - stats_mean(b->items, b->count));
    double variance = variance_of_mean(a) + variance_of_mean(b);
    if (variance == 0)
        return distance == 0;
    double share = variance_of_mean(a) / variance;
    double degrees =
        1 / (pow(share, 2) / (double)(a->count - 1) + pow(1 - share, 2) / (double)(b->count - 1));
    return fmax(0, 1 - student_within(distance / sqrt(variance), (int)(degrees + 1e-9)));
}
