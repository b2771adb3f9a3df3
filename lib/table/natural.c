#include "table/natural.h"

#include "base/memory.h"

static bool starts_with_digit(Text text)
{
    return text.size > 0 && text.data[0] >= '0' && text.data[0] <= '9';
}

// Takes a run of digits, and returns it without leading zeros.
static Text take_number(Text *rest)
{
    while (text_skip(rest, "0"))
        continue;
    Text digits = {rest->data, 0};
    for (; starts_with_digit(*rest); *rest = text_from(*rest, 1))
        digits.size++;
    return digits;
}

int natural_compare(Text a, Text b)
{
    Text left = a;
    Text right = b;
    int order = 0;
    while (order == 0 && left.size > 0 && right.size > 0) {
        if (starts_with_digit(left) && starts_with_digit(right)) {
            Text x = take_number(&left);
            Text y = take_number(&right);
            order = x.size != y.size ? COMPARE(x.size, y.size) : text_compare(x, y);
        } else {
            order = COMPARE((unsigned char)left.data[0], (unsigned char)right.data[0]);
            left = text_from(left, 1);
            right = text_from(right, 1);
        }
    }
    if (order == 0)
        order = COMPARE(left.size, right.size);
    return order ? order : text_compare(a, b);
}
