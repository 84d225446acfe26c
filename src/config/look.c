#include "config/look.h"

#include <stdlib.h>
#include <string.h>

#include "parts.h"

bool names_add(struct names *names, const char *name)
{
    char **at = array_extend(names->at, names->count, sizeof(*at));
    if (!at)
        return false;
    names->at = at;
    if (!(at[names->count] = strdup(name)))
        return false;
    names->count++;
    return true;
}

void names_finish(struct names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->at[i]);
    free(names->at);
    *names = (struct names){0};
}

static bool parse_hold(const struct assignment *to, struct error *error)
{
    if (value_is(to->text, "forever") || value_is(to->text, "infinite")) {
        *(usec_t *)to->field = FOREVER;
        return true;
    }
    return value_duration(to->text, to->field, error) ||
           error_set(error, "%s; `forever` is allowed too", error->text);
}

static bool parse_transitions(const struct assignment *to, struct error *error)
{
    return config_set_transitions(to->config, to->field, to->text, to->folder, error);
}

static void free_transitions(void *look)
{
    names_finish(&((struct look *)look)->transitions);
}

static bool parse_volume(const struct assignment *to, struct error *error)
{
    const char *at = to->text;
    double percent = -1;
    bool has_sign = value_take_number(&at, true, &percent) && value_take_literal(&at, "%");
    /* A bare 0.5 may well mean half. */
    if (*at || percent < 0 || percent > 100 || (!has_sign && percent != (int)percent))
        return error_set(error, "'%.200s' is not a volume from 0%% to 100%%", to->text);
    *(float *)to->field = (float)(percent / 100);
    return true;
}

static bool parse_motion_amount(const struct assignment *to, struct error *error)
{
    const char *at = to->text;
    double percent = 0;
    /* The sign is needed, since a bare 1.2 could be a factor as well. */
    if (!value_take_number(&at, true, &percent) || !value_take_literal(&at, "%") || *at ||
        percent < 1 || percent > 100)
        return error_set(error, "'%.200s' is not an amount from 1%% to 100%%", to->text);
    *(float *)to->field = (float)(percent / 100);
    return true;
}

static bool parse_caption_from(const struct assignment *to, struct error *error)
{
    static const char *const words[] = {"none", "date", "description", "folder", "name", NULL};
    static const char separators[] = ",;+" SPACES;
    struct caption_from from = {0};
    size_t count = 0;
    for (const char *at = to->text; *(at += strspn(at, separators));) {
        char word[64];
        int length = (int)strcspn(at, separators), part;
        snprintf(word, sizeof(word), "%.*s", length, at);
        if (!value_keyword(word, words, &part, error))
            return false;
        if (!memchr(from.parts, part, sizeof(from.parts)))
            from.parts[count++] = part;
        at += length;
    }
    *(struct caption_from *)to->field = from;
    return true;
}

static const struct key_type key_caption_from = {"PART,...", .parse = parse_caption_from};
static const struct key_type key_motion_amount = {"N%", .parse = parse_motion_amount};
static const struct key_type key_volume = {"N%", .parse = parse_volume};
static const struct key_type key_hold = {"DURATION|forever", .parse = parse_hold};
static const struct key_type key_transitions = {"NAME,...", .parse = parse_transitions,
                                                .release = free_transitions};
/* An empty caption on a scene takes away the playlist's. */
static const struct key_type key_caption = {"TEXT", .parse = key_parse_text,
                                            .release = key_free_text, .takes_empty = true};

enum {
    HOLD,
    TRANSITION,
    FIT,
    MOTION,
    MOTION_AMOUNT,
    BACKGROUND,
    CAPTION,
    CAPTION_FROM,
    CAPTION_POSITION,
    FONT,
    TEXT_COLOR,
    TEXT_ALIGN,
    TEXT_POSITION,
    SOUND,
    VOLUME,
    OVERLAYS,
};

#define AT(field) offsetof(struct look, field)

/* The defaults are for --help: a look sets nothing that it was not given. */
static const struct key keys[] = {
    [HOLD] = {"hold", &key_hold, AT(hold), "10s", .help = "how long a slide is fully shown"},
    [TRANSITION] = {"transition", &key_transitions, 0, DEFAULT_TRANSITION,
                    .help = "names or mask files in turn, or random"},
    [FIT] = {"fit", &key_word, AT(fit), "contain", "how a picture fits the screen",
             WORDS("contain", "cover", "stretch", "center", "blur")},
    [MOTION] = {"motion", &key_word, AT(motion), "none", "how a still picture moves",
                WORDS("none", "pan-zoom", "zoom-in", "zoom-out", "pan")},
    [MOTION_AMOUNT] = {"motion-amount", &key_motion_amount, AT(motion_amount), "10%",
                       .help = "how far it zooms"},
    [BACKGROUND] = {"background", &key_color, AT(background), "black",
                    .help = "behind and beside the slide"},
    [CAPTION] = {"caption", &key_caption, AT(caption), NULL, "a line of text over the slide",
                 .max = TEXT_LIMIT},
    [CAPTION_FROM] = {"caption-from", &key_caption_from, AT(caption_from), NULL,
                      .help = "any of date, description, folder and name"},
    [CAPTION_POSITION] = {"caption-position", &key_word, AT(caption_position), "bottom",
                          "where the caption stands",
                          WORDS("middle", "top", "bottom", "top-left", "top-right", "bottom-left",
                                "bottom-right")},
    [FONT] = {"font", &key_text, AT(font), NULL, "such as 'Serif Bold'; without a size, text fits",
              .max = sizeof((struct slide_spec){0}.font)},
    [TEXT_COLOR] = {"text-color", &key_color, AT(text_color), NULL,
                    .help = "by default black or white, whichever reads"},
    [TEXT_ALIGN] = {"text-align", &key_word, AT(text_align), "center", "how lines are aligned",
                    WORDS("center", "left", "right")},
    [TEXT_POSITION] = {"text-position", &key_word, AT(text_position), "middle",
                       "where the text stands", WORDS("middle", "top", "bottom")},
    [SOUND] = {"sound", &key_bool, AT(sound), "no", .help = "play a video's sound"},
    [VOLUME] = {"volume", &key_volume, AT(volume), "100%", .help = "of a video's sound"},
    [OVERLAYS] = {"overlays", &key_bool, AT(overlays), "yes", .help = "show them over the slide"},
};

const struct key_table look_table = {keys, COUNT_OF(keys)};

void look_mark_given(const struct table_binding *binding)
{
    struct look *look = binding->target;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (binding->given[i])
            look->given |= 1U << i;
}

enum option_kind look_option(const char *key)
{
    return name_equal(key, keys[TRANSITION].name) ? OPTION_UNKNOWN : table_option(&look_table, key);
}

void look_print_options(FILE *file)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (i != TRANSITION)
            table_print_option(&keys[i], file);
}

bool look_set(struct look *look, const char *name, const char *value, struct error *error)
{
    if (look_option(name) == OPTION_UNKNOWN)
        return error_set(error, "unknown option --%s", name);
    const struct key *key = table_find(&look_table, name);
    struct assignment to = {key, value, .field = (char *)look + key->offset};
    if (!key->type->parse(&to, error))
        return error_set(error, "--%s: %s", key->name, error->text);
    look->given |= 1U << (key - keys);
    return true;
}

void look_finish(struct look *look)
{
    table_release(&look_table, look);
    *look = (struct look){0};
}

/* Specs are compared as bytes, so the rest of the field is cleared. */
static void set_text(char *field, size_t size, const char *text)
{
    memset(field, 0, size);
    snprintf(field, size, "%s", text ? text : "");
}

static bool has(const struct look *look, int key)
{
    return look->given >> key & 1;
}

bool look_has_hold(const struct look *look)
{
    return has(look, HOLD);
}

void look_drop_hold(struct look *look)
{
    look->given &= ~(1U << HOLD);
}

void look_apply(const struct look *look, struct slide_spec *slide, usec_t *hold)
{
    if (has(look, HOLD))
        *hold = look->hold;
    if (has(look, FIT))
        slide->fit = look->fit;
    if (has(look, MOTION))
        slide->motion = look->motion;
    if (has(look, MOTION_AMOUNT))
        slide->motion_amount = look->motion_amount;
    if (has(look, BACKGROUND)) {
        slide->has_background = true;
        slide->background = look->background;
    }
    if (has(look, CAPTION))
        set_text(slide->caption, sizeof(slide->caption), look->caption);
    /* An empty caption also takes away one that would be made from the file. */
    if (has(look, CAPTION_FROM) || (has(look, CAPTION) && !slide->caption[0]))
        slide->caption_from = look->caption_from;
    if (has(look, CAPTION_POSITION))
        slide->caption_position = look->caption_position;
    if (has(look, FONT))
        set_text(slide->font, sizeof(slide->font), look->font);
    if (has(look, TEXT_COLOR)) {
        slide->has_text_color = true;
        slide->text_color = look->text_color;
    }
    if (has(look, TEXT_ALIGN))
        slide->text_align = look->text_align;
    if (has(look, TEXT_POSITION))
        slide->text_position = look->text_position;
    if (has(look, OVERLAYS))
        slide->hides_overlays = !look->overlays;
    if (has(look, SOUND))
        slide->sound = look->sound;
    if (has(look, VOLUME))
        slide->attenuation = 1 - look->volume;
}
