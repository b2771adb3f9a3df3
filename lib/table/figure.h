// Results of arithmetic on decimals, without the noise of binary fractions: 0.1 + 0.2 is 0.3.
#ifndef TABLE_FIGURE_H
#define TABLE_FIGURE_H

// The value to twelve significant digits, or to all of its whole part.
double figure_round(double value);

// a - b, to the last digit that figure_round keeps of the larger one.
double figure_difference(double a, double b);

#endif
