#include "ftrace/task_state.h"

enum { SLEEPING = 0x1, UNINTERRUPTIBLE = 0x2, NO_LOAD = 0x400, INVALID_SINCE_4_14 = 0xfe00 };

typedef struct {
    char letter;
    uint16_t old_bit, new_bit; // before Linux 4.14, and since
} StateLetter;

static const StateLetter letters[] = {
    {'S', 0x1, 0x1},   {'D', 0x2, 0x2},   {'T', 0x4, 0x4},    {'t', 0x8, 0x8},
    {'X', 0x10, 0x10}, {'Z', 0x20, 0x20}, {'P', 0x200, 0x40}, {'x', 0x40, 0},
    {'K', 0x80, 0},    {'W', 0x100, 0},   {'N', 0x400, 0},    {'I', 0, 0x80},
};

static void add_letter(TaskState *state, char letter)
{
    if (state->size < sizeof state->letters)
        state->letters[state->size++] = letter;
}

static TaskState or_runnable(TaskState state, bool is_preempted)
{
    return state.size ? state : (TaskState){{'R', '+'}, is_preempted ? 2 : 1};
}

TaskState task_state_decode(uint16_t bits, int32_t kernel_version)
{
    if (bits <= SLEEPING)
        return (TaskState){{bits ? 'S' : 'R'}, 1};
    bool is_new = kernel_version >= KERNEL_VERSION(4, 14);
    int preempted = is_new ? 0x100 : kernel_version >= KERNEL_VERSION(4, 8) ? 0x1000 : 0x800;
    if (bits == UNINTERRUPTIBLE || bits == preempted)
        return bits == preempted ? (TaskState){{'R', '+'}, 2} : (TaskState){{'D'}, 1};
    if (is_new && bits & INVALID_SINCE_4_14)
        return (TaskState){0};
    if (!is_new && bits == (UNINTERRUPTIBLE | NO_LOAD))
        return (TaskState){{'I'}, 1};
    TaskState state = {0};
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (bits & (is_new ? letters[i].new_bit : letters[i].old_bit))
            add_letter(&state, letters[i].letter);
    return or_runnable(state, bits & preempted);
}

TaskState task_state_parse(Text text)
{
    TaskState state = {0};
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (memchr(text.data, letters[i].letter, text.size))
            add_letter(&state, letters[i].letter);
    return text_starts_with(text, "R") ? or_runnable(state, text_ends_with(text, "+")) : state;
}
