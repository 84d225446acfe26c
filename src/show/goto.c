#include "goto.h"

#include <string.h>

#include "show/slide_name.h"

/* The one slide in its hours that best matches the typed name, or NO_SLIDE with the error. */
static size_t find_named(const struct change *change, const struct deck *deck, usec_t wall,
                         struct error *error)
{
    const struct listing *listing = &deck->listing;
    const char *name = change->slide;
    struct slide_name typed;
    slide_name_init(&typed, name, change->folder);
    char file[PATH_MAX], found_file[PATH_MAX] = "";
    size_t found = NO_SLIDE, ambiguous = NO_SLIDE;
    enum name_match best = MATCH_NONE;
    bool out_of_hours = false, disabled = false;
    for (size_t i = 0; i < listing->count; i++) {
        enum name_match match = slide_name_match(&typed, listing, i, file);
        if (match == MATCH_NONE || match < best)
            continue;
        if (!deck_in_hours(deck, i, wall)) {
            out_of_hours = true;
            disabled = deck_is_disabled(deck, i) || deck_is_withheld(deck, i);
        } else if (match > best) {
            best = match;
            found = i;
            memcpy(found_file, file, strlen(file) + 1);
            ambiguous = NO_SLIDE;
        } else if (strcmp(file, found_file) != 0) {
            ambiguous = i;
        }
    }
    slide_name_finish(&typed);
    if (ambiguous != NO_SLIDE)
        error_set(error, "\"%.200s\" may be %.300s or %.300s; give more of the path", name,
                  listing_name(listing, found), listing_name(listing, ambiguous));
    else if (found == NO_SLIDE && disabled)
        error_set(
            error,
            "\"%.200s\" has enabled = no, or a mistake in its dates; `show` puts it up regardless",
            name);
    else if (found == NO_SLIDE && out_of_hours)
        error_set(error, "\"%.200s\" is outside its dates or hours; `show` puts it up regardless",
                  name);
    else if (found == NO_SLIDE)
        error_set(error,
                  "playlist %.200s has no slide \"%.200s\"; `list` has its slides, and `show` "
                  "takes others",
                  deck->playlist->name, name);
    return ambiguous == NO_SLIDE ? found : NO_SLIDE;
}

size_t goto_find_slide(const struct change *change, const struct deck *deck, usec_t wall,
                       struct error *error)
{
    if (change->slide)
        return find_named(change, deck, wall, error);
    size_t index = deck_numbered(deck, change->number, wall);
    if (index == NO_SLIDE)
        error_set(error, "there is no slide %zu: playlist %s has %zu", change->number,
                  deck->playlist->name, deck_count_before(deck, deck->listing.count, wall));
    return index;
}
