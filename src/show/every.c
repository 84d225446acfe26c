#include "every.h"

static bool is_due(const struct deck *deck, size_t index, int64_t count)
{
    int every = deck_every(deck, index);
    return every && count % every == 0;
}

size_t every_next_due(const struct deck *deck, size_t index, int64_t count, usec_t wall)
{
    for (index = index == NO_SLIDE ? 0 : index + 1; index < deck->listing.count; index++)
        if (is_due(deck, index, count) && deck_in_hours(deck, index, wall))
            return index;
    return NO_SLIDE;
}

/* The next (`direction` 1) or previous interlude of a break that can play; NO_SLIDE is its edge. */
static size_t step_in_break(const struct deck *deck, size_t index, int direction, int64_t count,
                            struct moment at)
{
    int64_t size = (int64_t)deck->listing.count;
    int64_t position = index != NO_SLIDE ? (int64_t)index : direction > 0 ? -1 : size;
    for (position += direction; position >= 0 && position < size; position += direction)
        if (is_due(deck, (size_t)position, count) && deck_can_play(deck, (size_t)position, at))
            return (size_t)position;
    return NO_SLIDE;
}

static bool has_breaks(const struct deck *deck, struct moment at)
{
    size_t ordinary = 0;
    for (size_t i = 0; deck->has_interludes && i < deck->listing.count && ordinary < 2; i++)
        ordinary += !deck_every(deck, i) && deck_can_play(deck, i, at);
    return ordinary == 2;
}

struct slide_tally every_tally(const struct deck *deck, const struct cursor *from, size_t index)
{
    bool interlude = deck_every(deck, index);
    if (from->deck != deck || !from->id)
        return (struct slide_tally){.in_break = interlude};
    if (from->id == deck->listing.entries[index].id)
        return from->tally;
    if (!interlude)
        return (struct slide_tally){.before = from->tally.before + 1};
    return (struct slide_tally){from->tally.before, true,
                                from->tally.in_break ? from->tally.follows : from->id};
}

/* The cursor at the last ordinary slide, which is its own unless it is in a break. */
static struct cursor ordinary_cursor(const struct cursor *from)
{
    if (!from->tally.in_break)
        return *from;
    return (struct cursor){.deck = from->deck, .round = from->round, .id = from->tally.follows};
}

static size_t forward(const struct deck *deck, const struct cursor *from, struct moment at,
                      int64_t *round)
{
    struct cursor ordinary = ordinary_cursor(from);
    size_t own = from->tally.in_break ? deck_find(deck, from) : NO_SLIDE, index = NO_SLIDE;
    /* No break comes before the first slide, and one ends if its interlude has been deleted. */
    if (from->id && (own != NO_SLIDE || !from->tally.in_break))
        index = step_in_break(deck, own, 1, from->tally.before + 1, at);
    /* The slide that is up may just have been given its `every`. */
    if (index != NO_SLIDE && deck->listing.entries[index].id == from->id)
        index = step_in_break(deck, index, 1, from->tally.before + 1, at);
    *round = from->round;
    return index != NO_SLIDE ? index : deck_neighbour(deck, &ordinary, 1, true, at, round);
}

static size_t backward(const struct deck *deck, const struct cursor *from, struct moment at,
                       int64_t *round, struct slide_tally *tally)
{
    struct cursor ordinary = ordinary_cursor(from);
    size_t slide = from->tally.in_break ? deck_find(deck, &ordinary) : NO_SLIDE;
    size_t own = from->tally.in_break ? deck_find(deck, from) : NO_SLIDE;
    int64_t before = from->tally.before - !from->tally.in_break;
    *round = from->round;
    if (!deck_can_play(deck, slide, at))
        slide = deck_neighbour(deck, &ordinary, -1, true, at, round);
    size_t interlude = step_in_break(deck, own, -1, before + 1, at);
    *tally = (struct slide_tally){.before = before};
    if (slide == NO_SLIDE || interlude == NO_SLIDE)
        return slide;
    *tally = (struct slide_tally){before, true, deck->listing.entries[slide].id};
    return interlude;
}

size_t every_neighbour(const struct deck *deck, const struct cursor *from, int direction,
                       struct moment at, int64_t *round, struct slide_tally *tally)
{
    bool breaks = has_breaks(deck, at);
    if (breaks && direction < 0)
        return backward(deck, from, at, round, tally);
    size_t index = breaks ? forward(deck, from, at, round)
                          : deck_neighbour(deck, from, direction, false, at, round);
    if (index != NO_SLIDE)
        *tally = every_tally(deck, from, index);
    return index;
}
