/* The parser of util/value.h for one word out of several, and what else people call them. */
#include "util/value.h"

#define WHICH_TURN "write 90 to turn the picture clockwise, or 270 for the other way"

/*
 * A row applies wherever `word` is among the choices and `typed` is not. With a `doubt`, what was
 * typed has two common meanings, and is refused.
 */
static const struct {
    const char *typed, *word, *doubt;
} synonyms[] = {
    {"random", "shuffle", NULL},
    {"shuffled", "shuffle", NULL},
    {"shuffle", "random", NULL},
    {"alphabetical", "name", NULL},
    {"filename", "name", NULL},
    {"latest", "newest", NULL},
    {"newest-first", "newest", NULL},
    {"date-taken", "taken", NULL},
    {"chronological", "taken", NULL},
    {"exif", "taken", NULL},
    {"oldest", "taken", NULL},
    {"oldest-first", "taken", NULL},
    {"upper-left", "top-left", NULL},
    {"upper-right", "top-right", NULL},
    {"lower-left", "bottom-left", NULL},
    {"lower-right", "bottom-right", NULL},
    {"centre", "center", NULL},
    {"centered", "center", NULL},
    {"centred", "center", NULL},
    {"middle", "center", NULL},
    {"center", "middle", NULL},
    {"centre", "middle", NULL},
    {"crop", "cover", NULL},
    {"letterbox", "contain", NULL},
    {"fit", "contain", NULL},
    {"stretched", "stretch", NULL},
    {"blurred", "blur", NULL},
    {"ken-burns", "pan-zoom", NULL},
    {"kenburns", "pan-zoom", NULL},
    {"kms", "drm", NULL},
    {"fb", "fbdev", NULL},
    {"framebuffer", "fbdev", NULL},
    {"-90", "270", NULL},
    {"standby", "off", NULL},
    {"fill", "cover",
     "write cover to fill the screen by cropping, or stretch to fill it by distorting"},
    {"zoom", "cover", "write cover to crop the picture, or contain to show all of it"},
    {"portrait", "270", WHICH_TURN},
    {"left", "270", WHICH_TURN},
    {"right", "270", WHICH_TURN},
};

static int find_word(const char *text, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (value_is(text, words[i]))
            return i;
    return -1;
}

bool value_keyword(const char *text, const char *const *words, int *out, struct error *error)
{
    int index = find_word(text, words);
    for (size_t i = 0; index < 0 && i < COUNT_OF(synonyms); i++) {
        if (!value_is(text, synonyms[i].typed))
            continue;
        index = find_word(synonyms[i].word, words);
        if (index >= 0 && synonyms[i].doubt)
            return error_set(error, "'%.200s' is ambiguous; %s", text, synonyms[i].doubt);
    }
    if (index >= 0) {
        *out = index;
        return true;
    }
    struct nearest nearest = {.typed = text};
    error_set(error, "'%.200s' is not one of", text);
    for (int i = 0; words[i]; i++) {
        error_set(error, "%s%s %s", error->text, i ? "," : "", words[i]);
        nearest_offer(&nearest, words[i]);
    }
    return nearest_suggest(&nearest, error);
}
