// Results of arithmetic on decimals, without the noise of binary fractions: 0.1 + 0.2 is 0.3.
#ifndef TABLE_ROUNDING_H
#define TABLE_ROUNDING_H

// The value to twelve significant digits, or to all of its whole part.
double rounding_value(double value);

// a - b, to the last digit that rounding_value keeps of the larger one.
double rounding_difference(double a, double b);

#endif
