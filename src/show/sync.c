#include "sync.h"

#include "every.h"

#define LONGEST_HOLD (86400 * SECOND)

/* The interludes that have the same `every`. */
struct break_part {
    int every;
    usec_t length;
    int64_t slots;
};

/* An iterator over the slots. */
struct slot_iter {
    const struct deck *deck;
    usec_t wall;
    struct transition_times files; /* of the playlist's transitions */
    usec_t overlap;                /* the least of those and of the ones in slides.ini */
    usec_t hold;                   /* the playlist's */
    struct break_part parts[EVERY_LIMIT];
    size_t part_count; /* 0 where all slides take turns */

    size_t position; /* in the round, of this slide or of the one that its break follows */
    int64_t count;   /* of the ordinary slots since 1970, with that one */
    bool in_break;
    struct sync_slot slot;
};

/*
 * How long a slide's slot is; 0 while it is out of its hours. It has room for the longest of its
 * transitions and for the whole of its clip, so that every round is equally long.
 */
static usec_t length_of(const struct slot_iter *iter, size_t index)
{
    const struct deck *deck = iter->deck;
    if (pairs_is_follower(&deck->pairs, index))
        return 0;
    const struct scene *scene = deck_scene(deck, index);
    const struct slide_settings *file = listing_settings(&deck->listing, index);
    if ((scene || file) && !deck_in_hours(deck, index, iter->wall))
        return 0;
    struct clip_info clip = listing_clip(&deck->listing, index);
    /* A clip that is alone loops, and each of its passes is a slot. */
    if (iter->slot.alone && clip.kind != CLIP_NONE)
        return MAX_OF(clip.length, MSEC);

    bool scene_hold = scene && look_has_hold(&scene->look), file_hold = file && file->has_hold;
    usec_t hold = scene_hold ? scene->look.hold : file_hold ? file->hold : iter->hold;
    usec_t longest = iter->files.longest;
    if (scene && scene->look.transitions.count)
        longest = transition_times_of(deck->config, &scene->look.transitions).longest;
    else if (file && file->transition)
        longest = deck->file_transitions[file->transition].longest;
    usec_t held = MIN_OF(hold, LONGEST_HOLD) + longest;
    usec_t played = MAX_OF(clip.length - iter->overlap, longest);
    usec_t length = clip.kind == CLIP_ANIMATION                            ? MAX_OF(held, played)
                    : clip.kind == CLIP_VIDEO && !scene_hold && !file_hold ? played
                                                                           : held;
    return MAX_OF(length, MSEC);
}

/* The length of a slide's slot in the round, which an interlude does not have. */
static usec_t length_in_round(const struct slot_iter *iter, size_t index)
{
    return iter->part_count && deck_every(iter->deck, index) ? 0 : length_of(iter, index);
}

/* Sums up the interludes, if there are enough ordinary slides for breaks. */
static void find_break_parts(struct slot_iter *iter)
{
    const struct deck *deck = iter->deck;
    uint16_t numbers[EVERY_LIMIT + 1] = {0}; /* by `every`: 1 + the index of its part */
    size_t ordinary = 0;
    for (size_t i = 0; deck->has_interludes && i < deck->listing.count; i++) {
        int every = deck_every(deck, i);
        usec_t length = length_of(iter, i);
        ordinary += length && !every;
        if (!length || !every)
            continue;
        if (!numbers[every])
            numbers[every] = ++iter->part_count;
        struct break_part *part = &iter->parts[numbers[every] - 1];
        *part = (struct break_part){every, part->length + length, part->slots + 1};
    }
    if (ordinary < 2)
        iter->part_count = 0;
}

/* `time` with the length of the breaks after the first `count` ordinary slots; at most FOREVER. */
static usec_t add_breaks(const struct slot_iter *iter, usec_t time, int64_t count)
{
    for (const struct break_part *part = iter->parts; part < iter->parts + iter->part_count;
         part++) {
        int64_t times = count / part->every;
        if (times > (FOREVER - time) / part->length)
            return FOREVER;
        time += times * part->length;
    }
    return time;
}

/* Moves on to the next slot, given the length of the present one. */
static void iter_next(struct slot_iter *iter, usec_t length)
{
    const struct deck *deck = iter->deck;
    iter->slot.start += length;
    iter->slot.turn += length > 0;
    if (length && add_breaks(iter, 0, iter->count) != add_breaks(iter, 0, iter->count - 1)) {
        iter->slot.index = every_next_due(deck, iter->in_break ? iter->slot.index : NO_SLIDE,
                                          iter->count, iter->wall);
        iter->in_break = iter->slot.index != NO_SLIDE;
        if (iter->in_break)
            return;
    }
    if (++iter->position == deck->listing.count) {
        iter->position = 0;
        iter->slot.round++;
    }
    iter->slot.index = deck_at(deck, iter->slot.round, iter->position);
    iter->count += length_in_round(iter, iter->slot.index) > 0;
}

static usec_t present_length(const struct slot_iter *iter)
{
    return (iter->in_break ? length_of : length_in_round)(iter, iter->slot.index);
}

/* The round that `iter->wall` is in. Rounds differ in length by the breaks that they have. */
static int64_t find_round(const struct slot_iter *iter, usec_t round_length, int64_t slots)
{
    int64_t high = iter->wall / round_length, low = iter->part_count ? 0 : high;
    while (low < high) {
        int64_t middle = high - (high - low) / 2;
        if (add_breaks(iter, middle * round_length, middle * slots) <= iter->wall)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Puts the iterator at the last ordinary slot that starts by `iter->wall`, in that round. */
static void find_ordinary_slot(struct slot_iter *iter, int64_t round, usec_t time, int64_t before)
{
    const struct deck *deck = iter->deck;
    for (;; iter->position++) {
        iter->slot.index = deck_at(deck, round, iter->position);
        usec_t length = length_in_round(iter, iter->slot.index);
        if (length && add_breaks(iter, time + length, before + 1) > iter->wall)
            break;
        time += length;
        before += length > 0;
    }
    iter->count = before + 1;
    iter->slot.round = round;
    iter->slot.start = add_breaks(iter, time, before);
    iter->slot.turn = before;
    for (size_t i = 0; i < iter->part_count; i++)
        iter->slot.turn += before / iter->parts[i].every * iter->parts[i].slots;
}

/* Puts the iterator at the slot that `wall` is in, whose index is NO_SLIDE if there are none. */
static void iter_start(struct slot_iter *iter, const struct deck *deck, usec_t wall)
{
    const struct look *look = &deck->playlist->look;
    *iter = (struct slot_iter){.deck = deck, .wall = MAX_OF(wall, 0), .slot.index = NO_SLIDE};
    iter->files = transition_times_of(deck->config, &look->transitions);
    iter->overlap = MIN_OF(iter->files.overlap, deck->file_overlap);
    iter->hold = look_has_hold(look) ? look->hold : DEFAULT_HOLD;
    iter->slot.alone = deck_count_before(deck, deck->listing.count, iter->wall) == 1;
    find_break_parts(iter);
    usec_t round_length = 0;
    int64_t slots = 0;
    for (size_t i = 0; i < deck->listing.count; i++) {
        usec_t length = length_in_round(iter, i);
        round_length += length;
        slots += length > 0;
    }
    if (!round_length)
        return;
    int64_t round = find_round(iter, round_length, slots);
    find_ordinary_slot(iter, round, round * round_length, round * slots);
    for (usec_t length; iter->slot.start + (length = present_length(iter)) <= iter->wall;)
        iter_next(iter, length);
}

struct sync_slot sync_slot_at(const struct deck *deck, struct moment at)
{
    struct slot_iter iter;
    iter_start(&iter, deck, at.wall);
    return iter.slot;
}

struct sync_slot sync_next_slot(const struct deck *deck, struct moment at, uint64_t shown)
{
    struct slot_iter iter;
    iter_start(&iter, deck, at.wall);
    for (size_t i = 0; iter.slot.index != NO_SLIDE && i < 2 * deck->listing.count; i++) {
        iter_next(&iter, present_length(&iter));
        size_t index = iter.slot.index;
        if (present_length(&iter) && deck->listing.entries[index].id != shown &&
            deck_can_play(deck, index, at))
            return iter.slot;
    }
    return (struct sync_slot){.index = NO_SLIDE};
}
