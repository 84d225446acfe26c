#include "deck.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/file_look.h"
#include "show/schedule.h"

/* How many earlier slides are tried as a cursor's anchor. Each try reads the whole listing. */
#define ANCHOR_TRIES 8

bool deck_init(struct deck *deck, const struct config *config, const struct playlist *playlist,
               uint64_t seed)
{
    *deck =
        (struct deck){.config = config, .playlist = playlist, .seed = playlist->sync ? 0 : seed};
    deck->scenes = calloc(playlist->source_count + 1, sizeof(const struct scene *));
    deck->shuffle = calloc(1, sizeof(*deck->shuffle));
    deck->local_time = malloc(sizeof(*deck->local_time));
    deck->others = malloc(sizeof(*deck->others));
    if (!deck->scenes || !deck->shuffle || !deck->local_time || !deck->others) {
        free(deck->others);
        free(deck->local_time);
        free(deck->scenes);
        free(deck->shuffle);
        return false;
    }
    for (size_t i = 0; i < playlist->source_count; i++) {
        const char *name = playlist->sources[i].scene;
        deck->scenes[i] = name ? config_scene(config, name) : NULL;
    }
    deck->local_time->wall = FOREVER;
    return true;
}

void deck_finish(struct deck *deck)
{
    free(deck->scenes);
    free(deck->shuffle->order);
    free(deck->shuffle);
    free(deck->local_time);
    free(deck->others);
    pairs_finish(&deck->pairs);
    faults_finish(&deck->faults);
    faults_finish(&deck->clip_faults);
}

/* The index of the entry with this id; NO_SLIDE if there is none, or for 0. */
static size_t find_id(const struct listing *listing, uint64_t id)
{
    for (size_t i = 0; id && i < listing->count; i++)
        if (listing->entries[i].id == id)
            return i;
    return NO_SLIDE;
}

/* The index of the first entry with this name, or NO_SLIDE. */
static size_t find_name(const struct listing *listing, const char *name)
{
    for (size_t i = 0; i < listing->count; i++)
        if (strcmp(listing_name(listing, i), name) == 0)
            return i;
    return NO_SLIDE;
}

size_t deck_find_id(const struct deck *deck, uint64_t id)
{
    return find_id(&deck->listing, id);
}

size_t deck_find(const struct deck *deck, const struct cursor *cursor)
{
    return cursor->deck == deck ? find_id(&deck->listing, cursor->id) : NO_SLIDE;
}

/* Whether a slide is one of the `round_size`. */
static bool is_in_round(const struct deck *deck, size_t index)
{
    return deck->round_size == deck->listing.count ||
           !(deck_is_disabled(deck, index) || pairs_is_follower(&deck->pairs, index) ||
             (deck->makes_breaks && deck_every(deck, index)));
}

/* What the files of one folder with `order = listed` share, or 0. */
static uint64_t run_of(const struct deck *deck, size_t index)
{
    const struct slide_settings *file = listing_settings(&deck->listing, index);
    return file ? file->run : 0;
}

/*
 * What a shuffled round sorts a slide by. With two slides it is the same in every round, since
 * taking turns is the only order that never shows one twice running. The files of a run have one
 * key, and so stay together and in order.
 */
static uint32_t shuffle_key(const struct deck *deck, int64_t round, size_t index)
{
    /* These go last, so that a round begins and ends with slides that play. */
    if (!is_in_round(deck, index))
        return UINT32_MAX;
    uint64_t salt = hash_mix(deck->seed, deck->round_size > 2 ? (uint64_t)round : 0);
    uint64_t run = run_of(deck, index);
    return (uint32_t)(hash_mix(salt, run ? run : deck->listing.entries[index].id) >> 32);
}

/* The slide that ends a shuffled round, found without sorting. */
static size_t last_of_round(const struct deck *deck, int64_t round)
{
    size_t last = 0;
    uint32_t highest = 0;
    for (size_t i = 0; i < deck->listing.count; i++) {
        uint32_t key = shuffle_key(deck, round, i);
        if (key >= highest && is_in_round(deck, i)) {
            highest = key;
            last = i;
        }
    }
    return last;
}

/*
 * Caches and returns a round's order; NULL when out of memory. The slides are sorted by a hash, so
 * a file that comes or goes leaves the others in their order, and any round can be made again. A
 * radix sort keeps 100,000 of them within a frame's time.
 */
static const uint32_t *shuffle_round(const struct deck *deck, int64_t round)
{
    size_t count = deck->listing.count;
    uint32_t *order = malloc(count * sizeof(*order));
    uint32_t *keys = malloc(2 * count * sizeof(*keys));
    if (!order || !keys) {
        free(order);
        free(keys);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        order[i] = (uint32_t)i;
        keys[i] = shuffle_key(deck, round, i);
    }
    uint32_t *from = order, *to = keys + count;
    for (int shift = 0; shift < 32; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(keys[i] >> shift & 255) + 1]++;
        for (int digit = 0; digit < 256; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            to[starts[keys[from[i]] >> shift & 255]++] = from[i];
        uint32_t *sorted = to;
        to = from;
        from = sorted;
    }
    free(keys);
    /* A round must not begin with the slide that ended the one before. */
    if (deck->round_size > 2 && order[0] == last_of_round(deck, round - 1)) {
        uint32_t repeat = order[0];
        uint64_t run = run_of(deck, order[1]);
        size_t at = 0;
        for (; at == 0 || (run && at + 1 < deck->round_size && run_of(deck, order[at + 1]) == run);
             at++)
            order[at] = order[at + 1];
        order[at] = repeat;
    }
    free(deck->shuffle->order);
    deck->shuffle->order = order;
    deck->shuffle->round = round;
    return order;
}

size_t deck_at(const struct deck *deck, int64_t round, size_t position)
{
    if (deck->playlist->rules.order != ORDER_SHUFFLE)
        return position;
    bool cached = deck->shuffle->order && deck->shuffle->round == round;
    const uint32_t *order = cached ? deck->shuffle->order : shuffle_round(deck, round);
    return order ? order[position] : position;
}

/* Where in a round the slide with this id comes, or NO_SLIDE. */
static size_t position_of(const struct deck *deck, int64_t round, uint64_t id)
{
    size_t index = find_id(&deck->listing, id);
    if (deck->playlist->rules.order != ORDER_SHUFFLE || index == NO_SLIDE)
        return index;
    size_t position = 0;
    while (position + 1 < deck->listing.count && deck_at(deck, round, position) != index)
        position++;
    return position;
}

/* The id of a slide before `position` in the round that the new listing still has, or 0. */
static uint64_t survivor_before(const struct deck *deck, const struct listing *listing,
                                int64_t round, size_t position)
{
    for (int attempt = 0; attempt < ANCHOR_TRIES && position > 0; attempt++) {
        /* In ever longer strides, for when many files go at once. */
        position -= MIN_OF(position, (size_t)1 << 2 * MAX_OF(attempt - 2, 0));
        uint64_t id = deck->listing.entries[deck_at(deck, round, position)].id;
        if (find_id(listing, id) != NO_SLIDE)
            return id;
    }
    return 0;
}

/* If the slide before the cursor's break is gone, the break follows an earlier one. */
static void update_break(const struct deck *deck, const struct listing *listing,
                         struct cursor *cursor)
{
    uint64_t *follows = &cursor->tally.follows;
    size_t position = *follows ? position_of(deck, cursor->round, *follows) : NO_SLIDE;
    if (position != NO_SLIDE && find_id(listing, *follows) == NO_SLIDE)
        *follows = survivor_before(deck, listing, cursor->round, position);
}

void deck_update_cursor(const struct deck *deck, const struct listing *listing,
                        struct cursor *cursor)
{
    if (cursor->deck != deck || !cursor->name[0])
        return;
    update_break(deck, listing, cursor);
    /* An id may change under the same name, or the name under the same id, with the ini file. */
    size_t index = find_id(listing, cursor->id);
    if (index == NO_SLIDE || strcmp(listing_name(listing, index), cursor->name) != 0)
        index = find_name(listing, cursor->name);
    if (index != NO_SLIDE) {
        cursor->id = listing->entries[index].id;
        cursor->line_bit = source_bit(listing->entries[index].source);
        return;
    }
    /* The first listing after a reload may number the lines differently. */
    if (!deck->listed)
        cursor->line_bit = ALL_SOURCES;
    size_t position = position_of(deck, cursor->round, cursor->id);
    if (position == NO_SLIDE) {
        position = position_of(deck, cursor->round, cursor->anchor);
        if (position == NO_SLIDE)
            return;
        position++;
    }
    cursor->anchor = survivor_before(deck, listing, cursor->round, position);
}

/* Notes whether slides with these keys may be out of their hours, or out of the round. */
static void note_keys(struct deck *deck, const struct calendar *calendar, struct turns turns)
{
    deck->dated |= calendar->limited || turns.disabled;
    deck->has_interludes |= turns.every > 0;
}

static struct look read_look(const struct deck *deck, const struct slide_settings *file)
{
    struct look look = {0};
    if (file)
        file_look_read(deck->config, deck->listing.texts + file->look, &look);
    return look;
}

/* Works out once what the scenes and slides.ini mean for the whole deck. */
static void survey_settings(struct deck *deck)
{
    const struct playlist *playlist = deck->playlist;
    deck->dated = playlist->stand_in_count > 0;
    deck->has_interludes = false;
    deck->file_overlap = FOREVER;
    for (size_t i = 0; i < playlist->source_count; i++)
        if (deck->scenes[i])
            note_keys(deck, &deck->scenes[i]->calendar, deck->scenes[i]->turns);
    for (size_t i = 0; i < playlist->stand_in_count; i++)
        note_keys(deck, &playlist->stand_ins[i].calendar, playlist->stand_ins[i].turns);
    bool timed[TRANSITION_VALUE_LIMIT + 1] = {true};
    for (size_t i = 0; i < deck->listing.settings_count; i++) {
        const struct slide_settings *file = &deck->listing.settings[i];
        note_keys(deck, &file->calendar, file->turns);
        deck->dated |= file->withheld;
        if (!playlist->sync || timed[file->transition])
            continue;
        struct look look = read_look(deck, file);
        struct transition_times times = transition_times_of(deck->config, &look.transitions);
        look_finish(&look);
        timed[file->transition] = true;
        deck->file_transitions[file->transition] = times;
        deck->file_overlap = MIN_OF(deck->file_overlap, times.overlap);
    }
}

void deck_update_round(struct deck *deck)
{
    size_t disabled = 0, interludes = 0, count = deck->listing.count;
    for (size_t i = 0; (deck->dated || deck->has_interludes) && i < count; i++) {
        disabled += deck_is_disabled(deck, i);
        interludes += !deck_is_disabled(deck, i) && deck_every(deck, i);
    }
    count -= deck->pairs.count;
    deck->makes_breaks = interludes && count - disabled - interludes >= 2;
    deck->round_size = count - disabled - (deck->makes_breaks ? interludes : 0);
    free(deck->shuffle->order);
    deck->shuffle->order = NULL;
}

void deck_set_listing(struct deck *deck, const struct listing *listing)
{
    deck->listing = *listing;
    deck->listed = true;
    deck->others->wall = FOREVER;
    survey_settings(deck);
    deck_update_round(deck);
    faults_prune(&deck->faults, listing);
    faults_prune(&deck->clip_faults, listing);
}

const struct scene *deck_scene(const struct deck *deck, size_t index)
{
    const struct listing_entry *entry = &deck->listing.entries[index];
    return entry->stand_in ? &deck->playlist->stand_ins[entry->stand_in - 1]
                           : deck->scenes[entry->source];
}

struct look deck_file_look(const struct deck *deck, size_t index)
{
    return read_look(deck, index == NO_SLIDE ? NULL : listing_settings(&deck->listing, index));
}

int deck_every(const struct deck *deck, size_t index)
{
    const struct scene *scene = deck_scene(deck, index);
    const struct slide_settings *file = listing_settings(&deck->listing, index);
    return scene && scene->turns.every ? scene->turns.every : file ? file->turns.every : 0;
}

bool deck_is_disabled(const struct deck *deck, size_t index)
{
    const struct scene *scene = deck_scene(deck, index);
    const struct slide_settings *file = listing_settings(&deck->listing, index);
    return (scene && scene->turns.disabled) || (file && file->turns.disabled);
}

static bool covers(const struct deck *deck, const struct calendar *calendar, usec_t wall)
{
    if (calendar->limited && deck->local_time->wall != wall)
        *deck->local_time = (struct local_time_cache){wall, calendar_local_time(wall)};
    return !calendar->limited || calendar_covers_local(calendar, deck->local_time->local);
}

/* Whether the slide is enabled, and the calendars of its scene and its file cover `wall`. */
static bool calendar_allows(const struct deck *deck, size_t index, usec_t wall)
{
    const struct scene *scene = deck_scene(deck, index);
    const struct slide_settings *file = listing_settings(&deck->listing, index);
    return !deck_is_disabled(deck, index) && (!scene || calendar_covers(&scene->calendar, wall)) &&
           (!file || covers(deck, &file->calendar, wall));
}

bool deck_is_withheld(const struct deck *deck, size_t index)
{
    const struct slide_settings *file = listing_settings(&deck->listing, index);
    return file && file->withheld;
}

static bool others_in_hours(const struct deck *deck, usec_t wall)
{
    struct others_cache *others = deck->others;
    if (others->wall != wall) {
        *others = (struct others_cache){.wall = wall};
        for (size_t i = 0; !others->in_hours && i < deck->listing.count; i++)
            others->in_hours = !deck_is_withheld(deck, i) && calendar_allows(deck, i, wall);
    }
    return others->in_hours;
}

bool deck_in_hours(const struct deck *deck, size_t index, usec_t wall)
{
    if (deck_is_withheld(deck, index) && others_in_hours(deck, wall))
        return false;
    /* Of the scenes that take one file's place, only the first that is in its hours plays. */
    for (size_t earlier = index - deck->listing.entries[index].rank; earlier < index; earlier++)
        if (calendar_allows(deck, earlier, wall))
            return false;
    return calendar_allows(deck, index, wall);
}

bool deck_can_play(const struct deck *deck, size_t index, struct moment at)
{
    if (index == NO_SLIDE || pairs_is_follower(&deck->pairs, index) ||
        !deck_in_hours(deck, index, at.wall))
        return false;
    const struct listing_entry *entries = deck->listing.entries;
    return faults_retry_at(&deck->faults, &entries[index]) <= at.now ||
           faults_retry_at(&deck->faults, &entries[pairs_other(&deck->pairs, index)]) <= at.now;
}

void deck_cursor_at(const struct deck *deck, size_t index, int64_t round, struct cursor *cursor)
{
    const struct listing_entry *entry = &deck->listing.entries[index];
    *cursor = (struct cursor){
        .deck = deck, .round = round, .id = entry->id, .line_bit = source_bit(entry->source)};
    snprintf(cursor->name, sizeof(cursor->name), "%s", listing_name(&deck->listing, index));
}

size_t deck_neighbour(const struct deck *deck, const struct cursor *from, int direction,
                      bool ordinary, struct moment at, int64_t *round)
{
    int64_t count = (int64_t)deck->listing.count;
    size_t known = position_of(deck, from->round, from->id);
    int64_t position = (int64_t)known;
    if (known == NO_SLIDE) {
        /* The cursor's slide is gone, so it stands in the gap after its anchor. */
        known = position_of(deck, from->round, from->anchor);
        position = (known == NO_SLIDE ? -1 : (int64_t)known) + (direction < 0);
    }
    *round = from->round;
    /* The rest of this round and all of the next, whose order may differ. */
    for (int64_t tries = 0; tries < 2 * count; tries++) {
        position += direction;
        if (position < 0 || position >= count) {
            position -= direction * count;
            *round += direction;
        }
        size_t index = deck_at(deck, *round, (size_t)position);
        if (deck->listing.entries[index].id != from->id && !(ordinary && deck_every(deck, index)) &&
            deck_can_play(deck, index, at))
            return index;
    }
    return NO_SLIDE;
}

size_t deck_count_before(const struct deck *deck, size_t index, usec_t wall)
{
    size_t count = index;
    for (size_t i = 0; deck->dated && i < index; i++)
        count -= !deck_in_hours(deck, i, wall);
    return count;
}

size_t deck_numbered(const struct deck *deck, size_t number, usec_t wall)
{
    for (size_t i = 0; number && i < deck->listing.count; i++)
        if (deck_in_hours(deck, i, wall) && --number == 0)
            return i;
    return NO_SLIDE;
}
