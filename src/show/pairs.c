#include "pairs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "deck.h"

/* How many places a picture may be brought forward to join another, where the order matters. */
#define REACH 10

/* The most of the screen that a picture may cover, in percent. */
#define HALF 50
#define HALF_IF_ACROSS 57 /* for one that lies across it, as 3:4 does on 4:3 */

static bool leaves_half_bare(unsigned picture, unsigned screen)
{
    if (!picture || picture == ASPECT_UNREAD || !screen)
        return false;
    if (screen >= ASPECT_SQUARE)
        return picture * 100 <= screen * (picture < ASPECT_SQUARE ? HALF_IF_ACROSS : HALF);
    return screen * 100 <= picture * (picture > ASPECT_SQUARE ? HALF_IF_ACROSS : HALF);
}

/* A button's area is for its picture alone on the screen. */
static bool has_buttons(const struct config *config, const char *path)
{
    const struct input_config *input = &config->input;
    for (size_t i = 0; i < input->button_count; i++)
        for (size_t k = 0; k < input->buttons[i].slide_count; k++)
            if (button_slide_is_file(&input->buttons[i].slides[k], path, 0))
                return true;
    return false;
}

static bool can_pair(const struct deck *deck, const struct listing *listing, size_t index,
                     unsigned screen)
{
    const struct listing_entry *entry = &listing->entries[index];
    const struct slide_settings *settings = listing_settings(listing, index);
    return !entry->stand_in && !deck->scenes[entry->source] &&
           !(settings && (settings->turns.every || settings->turns.disabled)) &&
           leaves_half_bare(listing_aspect(listing, index), screen) &&
           !has_buttons(deck->config, listing_name(listing, index));
}

/* Two pictures share a slide only if this is the same for both. */
static uint32_t settings_of(const struct listing *listing, size_t index)
{
    return listing->details[index].settings;
}

static void join(struct pairs *pairs, size_t leader, size_t follower)
{
    pairs->links[leader] = (struct pair_link){.other = follower + 1};
    pairs->links[follower] = (struct pair_link){.other = leader + 1, .follows = true};
    pairs->count++;
}

/* A hash table of 1 + an entry's index, with open addressing. It is never more than half full. */
struct index_table {
    uint32_t *slots;
    size_t size;
    const struct listing *listing;
    uint64_t (*key_of)(const struct listing *listing, size_t index);
};

/* Its slots are NULL when out of memory. Free them. */
static struct index_table table_for(const struct listing *listing,
                                    uint64_t (*key_of)(const struct listing *, size_t))
{
    size_t size = 2 * listing->count + 1;
    return (struct index_table){calloc(size, sizeof(uint32_t)), size, listing, key_of};
}

/* The slot of the entry with this key, or the free one where it belongs. */
static uint32_t *slot_for(const struct index_table *table, uint64_t key)
{
    size_t at = (size_t)hash_mix(key, 0) % table->size;
    while (table->slots[at] && table->key_of(table->listing, table->slots[at] - 1) != key)
        at = (at + 1) % table->size;
    return &table->slots[at];
}

static uint64_t id_key(const struct listing *listing, size_t index)
{
    return listing->entries[index].id;
}

static uint64_t settings_key(const struct listing *listing, size_t index)
{
    return settings_of(listing, index);
}

static void keep_old_pairs(struct pairs *pairs, const struct deck *deck, struct index_table table,
                           unsigned screen)
{
    const struct listing *listing = table.listing;
    for (size_t i = 0; i < listing->count; i++)
        if (can_pair(deck, listing, i, screen))
            *slot_for(&table, id_key(listing, i)) = i + 1;
    for (size_t i = 0; i < deck->listing.count; i++) {
        if (!pairs_is_follower(&deck->pairs, i))
            continue;
        uint32_t follower = *slot_for(&table, id_key(&deck->listing, i));
        uint32_t leader = *slot_for(&table, id_key(&deck->listing, pairs_other(&deck->pairs, i)));
        if (leader && follower && leader != follower &&
            settings_of(listing, leader - 1) == settings_of(listing, follower - 1))
            join(pairs, leader - 1, follower - 1);
    }
}

static bool is_ordered(const struct deck *deck, const struct listing *listing, size_t index)
{
    const struct slide_settings *settings = listing_settings(listing, index);
    return deck->playlist->rules.order != ORDER_SHUFFLE || (settings && settings->run);
}

/* The table holds, for each kind of settings, the last picture that had them. */
static void add_new_pairs(struct pairs *pairs, const struct deck *deck, struct index_table table,
                          unsigned screen, uint64_t shown)
{
    const struct listing *listing = table.listing;
    for (size_t i = 0; i < listing->count; i++) {
        bool passed = pairs->links[i].passed;
        pairs->links[i].passed = false;
        if (pairs->links[i].other || !can_pair(deck, listing, i, screen))
            continue;
        pairs->waiting |= passed;
        if (passed)
            continue;
        uint32_t *slot = slot_for(&table, settings_of(listing, i));
        size_t last = *slot ? *slot - 1 : i;
        *slot = i + 1;
        if (last == i || pairs->links[last].other ||
            (i - last > REACH && is_ordered(deck, listing, i)))
            continue;
        if (listing->entries[i].id == shown)
            join(pairs, i, last);
        else
            join(pairs, last, i);
    }
}

/* Pairs that were made around files of unknown shape would not be those of the next start. */
static bool has_unread(const struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        if (listing_aspect(listing, i) == ASPECT_UNREAD)
            return true;
    return false;
}

void pairs_carry_over(struct deck *deck, const struct listing *listing, unsigned screen)
{
    if (!deck->playlist->rules.pair)
        return;
    struct pairs pairs = {.links = calloc(listing->count + 1, sizeof(*pairs.links))};
    /* Signs that play in step must agree, whatever each has shown before. */
    if (pairs.links && deck->pairs.count && !deck->playlist->sync) {
        struct index_table table = table_for(listing, id_key);
        if (table.slots)
            keep_old_pairs(&pairs, deck, table, screen);
        free(table.slots);
    }
    pairs_finish(&deck->pairs);
    deck->pairs = pairs;
}

/* Marks the slides of the cursor's round up to its own, or up to the last one before it. */
static void mark_passed(struct deck *deck, const struct cursor *cursor)
{
    size_t last = deck_find_id(deck, cursor->tally.in_break ? cursor->tally.follows : cursor->id);
    if (last == NO_SLIDE)
        last = deck_find_id(deck, cursor->anchor);
    size_t index = NO_SLIDE;
    for (size_t position = 0; position < deck->listing.count && index != last; position++) {
        index = deck_at(deck, cursor->round, position);
        deck->pairs.links[index].passed = true;
    }
}

void pairs_add(struct deck *deck, unsigned screen, const struct cursor *cursor, bool mid_round)
{
    deck->pairs.waiting = false;
    if (!deck->pairs.links || has_unread(&deck->listing))
        return;
    struct index_table table = table_for(&deck->listing, settings_key);
    if (!table.slots)
        return;
    bool has_cursor = cursor->deck == deck && !deck->playlist->sync;
    if (has_cursor && mid_round)
        mark_passed(deck, cursor);
    add_new_pairs(&deck->pairs, deck, table, screen, has_cursor ? cursor->id : 0);
    free(table.slots);
    deck_update_round(deck);
}

void pairs_finish(struct pairs *pairs)
{
    free(pairs->links);
    *pairs = (struct pairs){0};
}

/* Specs are compared as bytes, so the rest of the field is cleared. */
static void set_path(char field[PATH_MAX], const char *path)
{
    memset(field, 0, PATH_MAX);
    snprintf(field, PATH_MAX, "%s", path);
}

void pairs_fill_step(const struct deck *deck, size_t leader, struct moment at, struct step *step)
{
    size_t follower = pairs_other(&deck->pairs, leader);
    if (follower == leader)
        return;
    const struct listing *listing = &deck->listing;
    size_t first = MIN_OF(leader, follower), second = MAX_OF(leader, follower);
    bool has_first = faults_retry_at(&deck->faults, &listing->entries[first]) <= at.now;
    bool has_second = faults_retry_at(&deck->faults, &listing->entries[second]) <= at.now;
    if (!has_first)
        first = second;
    set_path(step->name, listing_name(listing, first));
    set_path(step->slide.image, step->name);
    step->pictures[0] = listing->entries[first];
    step->version = step->pictures[0].version;
    if (!has_first || !has_second)
        return;
    set_path(step->slide.partner, listing_name(listing, second));
    step->pictures[1] = listing->entries[second];
    step->version = hash_mix(step->version, step->pictures[1].version);
    step->slide.motion = MOTION_NONE;
}

const char *pairs_blame(struct step *step, const char *error)
{
    if (!step->slide.partner[0] || strncmp(error, FAULT_OF_PARTNER, strlen(FAULT_OF_PARTNER)) != 0)
        return error;
    set_path(step->name, step->slide.partner);
    set_path(step->slide.partner, step->slide.image);
    set_path(step->slide.image, step->name);
    step->pictures[0] = step->pictures[1];
    return error + strlen(FAULT_OF_PARTNER);
}
