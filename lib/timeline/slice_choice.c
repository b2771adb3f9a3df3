#include "timeline/slice_choice.h"

#include "timeline/fold.h"
#include "tsv/escape.h"

typedef enum { CHOSEN_UNTRIED, CHOSEN_ALL, CHOSEN_NONE, CHOSEN_BY_NAME } PatternChosen;

static Text without_last_id(Text pattern)
{
    return text_ends_with(pattern, " *") ? text_head(pattern, pattern.size - 2) : pattern;
}

static PatternChosen try_pattern(SliceChoice *choice, Name name)
{
    Selector *selector = &choice->selector;
    Text pattern = timeline_text(choice->timeline, name);
    if (selector_matches(selector, pattern, SELECTOR_NO_ID) ||
        selector_matches_once(selector, without_last_id(pattern)))
        return CHOSEN_ALL;
    return name == choice->folded || !selector->has_equal ? CHOSEN_BY_NAME : CHOSEN_NONE;
}

bool slice_choice_has(SliceChoice *choice, const Slice *slice)
{
    uint8_t *known = ARRAY_AT(&choice->patterns, slice->pattern);
    if (*known == CHOSEN_UNTRIED)
        *known = (uint8_t)try_pattern(choice, slice->pattern);
    return *known == CHOSEN_ALL ||
           (*known == CHOSEN_BY_NAME && slice->name &&
            selector_matches_once(&choice->selector, thread_slice_name(choice->timeline, slice)));
}

static bool chooses_any(SliceChoice *choice)
{
    Timeline *timeline = choice->timeline;
    for (size_t i = 0; i < timeline->threads.count; i++) {
        const Thread *thread = timeline->threads.items[i];
        for (size_t at = 0; at < thread->slices.count; at++) {
            Slice slice = thread_slice(timeline, thread, at);
            if (slice_choice_has(choice, &slice))
                return true;
        }
    }
    return false;
}

static SliceChoice begin(Timeline *timeline, const char *slice, bool is_glob)
{
    SliceChoice choice = {timeline, selector_make("slice", slice), 0, {0}};
    choice.selector.has_equal = !is_glob;
    Buffer cell = {0};
    Buffer folded = {0};
    tsv_escape_loose(&cell, text_of(slice ? slice : ""));
    fold_name(&folded, buffer_text(&cell));
    choice.folded = timeline_name(timeline, buffer_text(&folded));
    buffer_free(&cell);
    buffer_free(&folded);
    return choice;
}

static void free_choice(SliceChoice *choice)
{
    selector_free(&choice->selector);
    free(choice->patterns.items);
}

SliceChoice slice_choice_make(Timeline *timeline, const char *slice)
{
    SliceChoice as_name = begin(timeline, slice, false);
    bool is_glob = slice && strpbrk(slice, "*?[") && !chooses_any(&as_name);
    free_choice(&as_name);
    return begin(timeline, slice, is_glob);
}

void slice_choice_finish(SliceChoice *choice)
{
    selector_require_match(&choice->selector);
    free_choice(choice);
}
