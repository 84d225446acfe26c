#include "edits.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../paths.h"
#include "config/transition.h"
#include "edit/slide_path.h"
#include "util/text.h"

#define CALENDAR_KEYS "days", "from", "until", "dates"
#define FONT_KEYS "font", "text-color", "text-align"

/* Any key that takes a path is in `path_keys` too, or has a check of its own in set_key(). */
static const struct kind {
    enum section_kind id;
    const char *keys[24];
} kinds[] = {
    {SECTION_DISPLAY, {"rotate", "margin", "background", "playlist"}},
    {SECTION_PLAYLIST,
     {"slide", "order", "pair", "sync", "hold", "transition", "fit", "motion", "motion-amount",
      "background", "caption", "caption-from", "caption-position", "text-position", "sound",
      "volume", "overlays", FONT_KEYS}},
    {SECTION_SCHEDULE, {"playlist", "power", "brightness", CALENDAR_KEYS}},
    {SECTION_OVERLAY,
     {"image", "clock", "text", "text-file", "scroll", "position", "size", "margin", "opacity",
      "background", "display", FONT_KEYS, CALENDAR_KEYS}},
    {SECTION_TRANSITION, {"mask", "duration", "softness", "easing", "invert"}},
};

static const char *const path_keys[] = {"slide", "image", "text-file", "mask", NULL};

/* A section of the draft, which need not be in its text yet. */
struct target {
    struct draft *draft;
    const struct kind *kind;
    const char *name;
};

static bool is_among(const char *const *keys, const char *key)
{
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys;
}

static const struct kind *find_kind(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(section_word(kinds[i].id), word) == 0)
            return &kinds[i];
    return NULL;
}

static struct target target_of(struct draft *draft, const json_t *section)
{
    return (struct target){draft, find_kind(member_text(section, "kind")),
                           member_text(section, "name")};
}

static size_t find_in_text(struct target target, size_t from)
{
    return ini_edit_find(&target.draft->text, target.kind->id, target.name, from);
}

static bool is_fixed(const json_t *section_or_key)
{
    return json_is_true(json_object_get(section_or_key, "fixed"));
}

/* The last value that lumad-web.ini gives to the section's key, or NULL. */
static const char *own_value(const json_t *section, const char *key)
{
    json_t *found = json_object_get(json_object_get(section, "keys"), key);
    json_t *values = is_fixed(found) ? NULL : json_object_get(found, "values");
    return json_string_value(json_array_get(values, json_array_size(values) - 1));
}

static bool refused(struct draft *draft)
{
    draft->status = MHD_HTTP_BAD_REQUEST;
    return false;
}

/* A plain [display] may stand twice in a file. The value goes into the last. */
static bool write_key(struct target target, const char *key, const char *value)
{
    struct draft *draft = target.draft;
    size_t section = find_in_text(target, 0);
    if (section == INI_NO_SECTION)
        section = ini_edit_add(&draft->text, target.kind->id, target.name, &draft->error);
    if (section == INI_NO_SECTION)
        return refused(draft);
    for (size_t next; (next = find_in_text(target, section + 1)) != INI_NO_SECTION; section = next)
        if (!ini_edit_set(&draft->text, section, key, NULL, &draft->error))
            return refused(draft);
    bool adds_up = value && strcmp(key, "text") == 0;
    return (adds_up ? ini_edit_set_lines : ini_edit_set)(&draft->text, section, key, value,
                                                         &draft->error) ||
           refused(draft);
}

/* The daemon starts a relative path at the ini file's folder, so this writes the whole of it. */
static bool write_path(struct target target, const char *key, const char *below)
{
    char *path = *below ? path_absolute(paths.slides, below) : strdup(paths.slides);
    bool ok = path ? write_key(target, key, path)
                   : draft_fail(target.draft, MHD_HTTP_INTERNAL_SERVER_ERROR, "out of memory");
    free(path);
    return ok;
}

static bool set_path(struct target target, const char *key, const char *value)
{
    const char *below = strcmp(value, ".") == 0 ? "" : value;
    bool is_folder = strcmp(key, "slide") == 0;
    int fd = is_folder ? slide_path_open_folder(paths.slides, below, false)
                       : slide_path_open_file(paths.slides, below);
    if (fd < 0)
        return draft_fail(target.draft, MHD_HTTP_BAD_REQUEST,
                          "There is no %s “%.200s” among the slides.",
                          is_folder ? "folder" : "file", value);
    close(fd);
    return write_path(target, key, below);
}

/* Whether an item of a list of transitions would be taken for a file. */
static bool names_a_file(const char *value)
{
    char *copy = strdup(value), *list = copy;
    bool found = !copy || looks_like_path(value);
    for (const char *item; !found && (item = ini_next_item(&list));)
        found = looks_like_path(item);
    free(copy);
    return found;
}

static bool set_key(struct target target, const json_t *known, const char *key, const json_t *given)
{
    struct draft *draft = target.draft;
    const char *value = json_string_value(given);
    if (!is_among(target.kind->keys, key))
        return draft_fail(draft, MHD_HTTP_BAD_REQUEST, "“%.64s” cannot be set for a %s here.", key,
                          section_word(target.kind->id));
    if (!value && !json_is_null(given))
        return draft_fail(draft, MHD_HTTP_BAD_REQUEST, "“%s” takes a string, or null.", key);
    if (is_fixed(json_object_get(json_object_get(known, "keys"), key)))
        return draft_fail(draft, MHD_HTTP_CONFLICT,
                          "“%s” was fixed when the sign was set up, in lumad.ini.", key);
    if (value && is_among(path_keys, key))
        return set_path(target, key, value);
    if (value && strcmp(key, "transition") == 0 && names_a_file(value))
        return draft_fail(draft, MHD_HTTP_BAD_REQUEST,
                          "A transition is chosen by its name. Upload a mask to make your own.");
    /* `shuffle` is another way to give the order, and would win over it. */
    return (strcmp(key, "order") != 0 || write_key(target, "shuffle", NULL)) &&
           write_key(target, key, value);
}

static bool remove_from_text(struct target target)
{
    for (size_t section; (section = find_in_text(target, 0)) != INI_NO_SECTION;)
        if (!ini_edit_remove(&target.draft->text, section, &target.draft->error))
            return refused(target.draft);
    return true;
}

/* Takes a transition out of a playlist's list of them. */
static bool drop_from_list(struct target user, const char *value, const char *name)
{
    char *copy = strdup(value), *list = copy, *kept = calloc(strlen(value) + 1, 2), *end = kept;
    bool found = false, ok = copy && kept;
    for (const char *item; ok && (item = ini_next_item(&list));) {
        found |= name_equal(item, name);
        if (!name_equal(item, name))
            end = stpcpy(stpcpy(end, end == kept ? "" : ", "), item);
    }
    ok = ok ? !found || write_key(user, "transition", *kept ? kept : NULL)
            : draft_fail(user.draft, MHD_HTTP_INTERNAL_SERVER_ERROR, "out of memory");
    free(copy);
    free(kept);
    return ok;
}

/* Removes a section, with the keys that name it and the schedules that play it. */
static bool remove_section(struct target target)
{
    const char *key = section_word(target.kind->id);
    bool ok = remove_from_text(target);
    size_t index;
    json_t *section;
    json_array_foreach (json_object_get(target.draft->before, "sections"), index, section) {
        struct target user = target_of(target.draft, section);
        const char *value = own_value(section, key);
        if (!ok || !value || find_in_text(user, 0) == INI_NO_SECTION)
            continue;
        if (target.kind->id == SECTION_TRANSITION)
            ok = drop_from_list(user, value, target.name);
        else if (target.kind->id == SECTION_PLAYLIST && name_equal(value, target.name))
            ok = user.kind->id == SECTION_SCHEDULE ? remove_from_text(user)
                                                   : write_key(user, key, NULL);
    }
    return ok;
}

/* Puts the section before the one of its kind that `before` names, or last if there is none. */
static bool move_section(struct target target, const char *before)
{
    struct draft *draft = target.draft;
    size_t section = find_in_text(target, 0);
    size_t next = before ? ini_edit_find(&draft->text, target.kind->id, before, 0) : INI_NO_SECTION;
    return section == INI_NO_SECTION || section == next ||
           ini_edit_move(&draft->text, section, next, &draft->error) || refused(draft);
}

bool edit_apply(struct draft *draft, const json_t *edit)
{
    struct target target = target_of(draft, edit);
    json_t *set = json_object_get(edit, "set");
    bool removes = json_is_true(json_object_get(edit, "remove"));
    bool creates = json_is_true(json_object_get(edit, "create"));
    if (!target.kind || removes == json_is_object(set))
        return draft_fail(draft, MHD_HTTP_BAD_REQUEST,
                          "An edit has a `kind`, a `name`, and either `set` or `remove`. The kinds "
                          "are display, playlist, schedule, overlay and transition.");
    enum section_kind kind = target.kind->id;
    if (kind == SECTION_PLAYLIST && !*target.name)
        target.name = member_text(draft->before, "playlist");
    const char *word = section_word(kind);
    json_t *known = settings_section(draft->before, kind, target.name);
    bool exists = is_fixed(known) || find_in_text(target, 0) != INI_NO_SECTION;
    if (creates && exists)
        return draft_fail(draft, MHD_HTTP_CONFLICT, "There is a %s called “%.200s” already.", word,
                          target.name);
    if (is_fixed(known) && (removes || (kind != SECTION_DISPLAY && kind != SECTION_PLAYLIST)))
        return draft_fail(draft, MHD_HTTP_CONFLICT,
                          "This %s was fixed when the sign was set up, in lumad.ini.", word);
    if (removes)
        return remove_section(target);
    if (!exists && (!creates || kind == SECTION_DISPLAY) && !json_object_get(set, "slide"))
        return draft_fail(draft, MHD_HTTP_CONFLICT,
                          "There is no %s called “%.200s”. Someone may have removed it.", word,
                          target.name);
    const char *key;
    json_t *value;
    json_object_foreach (set, key, value)
        if (!set_key(target, known, key, value))
            return false;
    json_t *before = json_object_get(edit, "before");
    return !before || move_section(target, json_string_value(before));
}

const char *edit_relative_path(const char *key, const char *value)
{
    const char *below = is_among(path_keys, key) ? paths_below_slides(value) : NULL;
    return below && !*below ? "." : below;
}

/* Makes one key of a section follow the move, if it names what has moved or something inside it. */
static bool follow_key(struct draft *draft, const json_t *section, const char *key,
                       const char *from, const char *to)
{
    const char *value = own_value(section, key);
    const char *path = value ? edit_relative_path(key, value) : NULL;
    const char *inside = path ? slide_path_below(from, path) : NULL;
    char moved[SLIDE_PATH_LIMIT];
    struct target target = target_of(draft, section);
    bool ok = true;
    if (inside && !to)
        ok = is_fixed(section) ? write_key(target, key, NULL) : remove_section(target);
    else if (inside && (!*inside || slide_path_join(moved, to, inside)))
        ok = write_path(target, key, *inside ? moved : to);
    return ok;
}

bool edit_follow_move(struct draft *draft, const char *from, const char *to)
{
    size_t index;
    json_t *section;
    json_array_foreach (json_object_get(draft->before, "sections"), index, section)
        for (const char *const *key = path_keys; *key; key++)
            if (!follow_key(draft, section, *key, from, to))
                return false;
    return true;
}
