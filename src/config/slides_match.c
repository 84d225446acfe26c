/* Finds the sections of a slides.ini that match a file: names by a hash table, globs one by one. */
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_GLIB
#include <glib.h>
#endif

#include "slides_parts.h"
#include "spec/page.h"

/* Sections of one name. Each file below a subfolder goes through all of that folder's. */
#define REPEAT_LIMIT 100

struct name {
    uint64_t hash;  /* of the folded name */
    uint32_t next;  /* 1 + the next section with that hash, or 0 */
    bool found;     /* a noted file has the folded name, */
    bool exact;     /* and this very spelling */
    uint32_t stems; /* how many noted files have it before their extension */
};

struct pattern {
    char *folded;
    uint64_t pairs; /* the pair_bits() that a path needs in order to match */
    uint32_t section;
    bool all, has_slash, of_pages;
};

struct slides_index {
    struct name *names; /* by section */
    uint32_t *buckets;  /* 1 + the first section with a hash, or 0 */
    size_t bucket_count;
    struct pattern *patterns;
    size_t pattern_count;
};

/* What a keyboard gives for an editor's curly apostrophes, and for the spaces that do not break. */
static const char *const look_alikes[][2] = {
    {"\u2018", "'"}, {"\u2019", "'"}, {"\u00a0", " "}, {"\u202f", " "}};

/* Takes one byte of a name, or a whole look-alike, and returns it in lower case. */
static char take_folded(const char **at)
{
    for (size_t i = 0; **at & 0x80 && i < COUNT_OF(look_alikes); i++)
        if (strncmp(*at, look_alikes[i][0], strlen(look_alikes[i][0])) == 0) {
            *at += strlen(look_alikes[i][0]);
            return *look_alikes[i][1];
        }
    char byte = *(*at)++;
    return (char)(byte >= 'A' && byte <= 'Z' ? byte + 32 : byte);
}

void slides_fold_name(char folded[SLIDES_FOLDED_SIZE], const char *name)
{
    char *composed = NULL;
#ifdef HAVE_GLIB
    if (!g_str_is_ascii(name) && g_utf8_validate(name, -1, NULL)) {
        char *lower = g_utf8_casefold(name, (gssize)strnlen(name, PATH_MAX));
        name = composed = g_utf8_normalize(lower, -1, G_NORMALIZE_NFC);
        g_free(lower);
    }
#endif
    size_t length = 0;
    while (name && *name && length < SLIDES_FOLDED_SIZE - 1)
        folded[length++] = take_folded(&name);
    folded[length] = '\0';
    free(composed);
}

/*
 * A bit for each pair of neighbouring characters, up to the first `[` and apart from wildcards if
 * the text `is_glob`. Comparing these spares nearly every call of fnmatch() that would fail.
 */
static uint64_t pair_bits(const char *text, bool is_glob)
{
    uint64_t bits = 0;
    for (; text[0] && text[1] && !(is_glob && (text[0] == '[' || text[1] == '[')); text++)
        if (!is_glob || (!strchr("*?", text[0]) && !strchr("*?", text[1])))
            bits |= (uint64_t)1 << hash_mix((uint8_t)text[0], (uint8_t)text[1]) % 64;
    return bits;
}

/* The bucket that has the sections with this hash, else the free one in which they would go. */
static uint32_t *find_bucket(const struct slides_index *index, uint64_t hash)
{
    for (size_t at = (size_t)hash;; at++) {
        uint32_t *bucket = &index->buckets[at & (index->bucket_count - 1)];
        if (!*bucket || index->names[*bucket - 1].hash == hash)
            return bucket;
    }
}

/* 1 + the first section whose folded name is these bytes, or 0. */
static uint32_t first_named(const struct slides_index *index, const char *folded, size_t length)
{
    return index ? *find_bucket(index, hash_bytes(0, folded, length)) : 0;
}

/* As first_named(), for a name without its extension. */
static uint32_t first_with_stem(const struct slides_index *index, const char *folded)
{
    const char *dot = strrchr(folded, '.');
    return dot && !strchr(dot, '/') ? first_named(index, folded, dot - folded) : 0;
}

static bool add_name(struct slides_ini *ini, size_t section, const char *folded,
                     struct error *error)
{
    struct slides_index *index = ini->index;
    uint32_t *link =
        find_bucket(index, index->names[section].hash = hash_bytes(0, folded, strlen(folded)));
    for (int repeats = 1; *link; link = &index->names[*link - 1].next)
        if (++repeats > REPEAT_LIMIT)
            return error_set(error, "it has more than %d sections [%.200s]", REPEAT_LIMIT,
                             ini->sections[section].name);
    *link = section + 1;
    return true;
}

static bool add_pattern(struct slides_index *index, size_t section, const char *folded,
                        struct error *error)
{
    if (index->pattern_count == SLIDES_INI_GLOB_LIMIT)
        return error_set(error, "it has more than %d globs", SLIDES_INI_GLOB_LIMIT);
    struct pattern *patterns =
        array_extend(index->patterns, index->pattern_count, sizeof(*patterns));
    if (!patterns)
        return false;
    index->patterns = patterns;
    struct pattern *pattern = &patterns[index->pattern_count++];
    *pattern = (struct pattern){.folded = strdup(folded),
                                .pairs = pair_bits(folded, true),
                                .section = section,
                                .all = strcmp(folded, "*") == 0,
                                .has_slash = strchr(folded, '/'),
                                .of_pages = strstr(folded, PAGE_MARK)};
    return pattern->folded;
}

bool slides_index_build(struct slides_ini *ini, struct error *error)
{
    struct slides_index *index = ini->index = calloc(1, sizeof(*index));
    if (!index)
        return false;
    for (index->bucket_count = 2; index->bucket_count < 2 * ini->count;)
        index->bucket_count *= 2;
    index->buckets = calloc(index->bucket_count, sizeof(*index->buckets));
    index->names = calloc(ini->count + 1, sizeof(*index->names));
    bool good = index->buckets && index->names;
    for (size_t i = 0; good && i < ini->count; i++) {
        const struct slides_section *section = &ini->sections[i];
        char folded[SLIDES_FOLDED_SIZE];
        slides_fold_name(folded, section->name);
        /* One such as `Menu [new].png` is both, until a file of that name is noted. */
        if (section->is_glob)
            good = add_pattern(index, i, folded, error);
        if (good && !(section->is_glob && strpbrk(folded, "*?")))
            good = add_name(ini, i, folded, error);
    }
    return good;
}

void slides_index_destroy(struct slides_index *index)
{
    if (!index)
        return;
    for (size_t i = 0; i < index->pattern_count; i++)
        free(index->patterns[i].folded);
    free(index->patterns);
    free(index->buckets);
    free(index->names);
    free(index);
}

bool slides_ini_note_file(struct slides_ini *ini, const char *name)
{
    struct slides_index *index = ini->index;
    char folded[SLIDES_FOLDED_SIZE];
    slides_fold_name(folded, name);
    uint32_t named = first_named(index, folded, strlen(folded));
    uint32_t with_stem = first_with_stem(index, folded);
    for (uint32_t at = named; at; at = index->names[at - 1].next) {
        index->names[at - 1].found = true;
        index->names[at - 1].exact |= strcmp(ini->sections[at - 1].name, name) == 0;
    }
    for (uint32_t at = with_stem; at; at = index->names[at - 1].next)
        index->names[at - 1].stems++;
    return named || with_stem;
}

bool slides_section_has_file(const struct slides_ini *ini, size_t section)
{
    return ini->index->names[section].found || ini->index->names[section].stems;
}

const char *slides_name_among(const char *typed, const struct names *files, bool by_stem)
{
    char wanted[SLIDES_FOLDED_SIZE], folded[SLIDES_FOLDED_SIZE];
    slides_fold_name(wanted, typed);
    size_t length = strlen(wanted);
    for (size_t i = 0; i < files->count; i++) {
        slides_fold_name(folded, files->at[i]);
        if (strncmp(folded, wanted, length) == 0 &&
            (!folded[length] || (by_stem && strrchr(folded, '.') == folded + length)))
            return files->at[i];
    }
    return NULL;
}

/* Whether a section whose folded name matches is for `path`, and not for a twin in another case. */
static bool is_meant(const struct slides_ini *ini, size_t section, const char *path)
{
    const char *name = ini->sections[section].name;
    size_t length = strcspn(path, "/");
    return !ini->index->names[section].exact || (strncmp(name, path, length) == 0 && !name[length]);
}

/* Whether the pattern matches the path or a folder on it; without a slash, any one of its names. */
static bool pattern_matches(const struct slides_index *index, const struct pattern *pattern,
                            const char *folded)
{
    if (index->names[pattern->section].found)
        return false;
    for (const char *rest = folded;; rest++) {
        if (fnmatch(pattern->folded, rest, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
            return true;
        if (pattern->has_slash || !(rest = strchr(rest, '/')))
            return false;
    }
}

/* Merges the sections whose folded name is the first `length` bytes of `folded`. */
static void merge_named(const struct slides_ini *ini, struct slides_merge *merge, const char *path,
                        const char *folded, size_t length)
{
    const struct slides_index *index = ini->index;
    for (uint32_t at = first_named(index, folded, length); at; at = index->names[at - 1].next)
        if (is_meant(ini, at - 1, path))
            slides_merge_section(merge, &ini->sections[at - 1]);
}

static void merge_patterns(const struct slides_ini *ini, struct slides_merge *merge,
                           const char *folded, bool of_pages)
{
    const struct slides_index *index = ini->index;
    uint64_t missing = index->pattern_count ? ~pair_bits(folded, false) : 0;
    for (size_t i = 0; i < index->pattern_count; i++) {
        const struct pattern *pattern = &index->patterns[i];
        if (!(pattern->pairs & missing) && pattern->of_pages == of_pages &&
            (pattern->all || pattern_matches(index, pattern, folded)))
            slides_merge_section(merge, &ini->sections[pattern->section]);
    }
}

void slides_ini_look_up(const struct slides_ini *ini, const char *path, int page,
                        struct slide_keys *keys)
{
    const struct slides_index *index = ini->index;
    if (!ini->count)
        return;
    struct slides_merge merge = {.keys = keys};
    char folded[SLIDES_FOLDED_SIZE + 32];
    slides_fold_name(folded, path);
    size_t length = strlen(folded);
    for (size_t end = 1; end <= length; end++)
        if (end == length || folded[end] == '/')
            merge_named(ini, &merge, path, folded, end);
    for (uint32_t at = first_with_stem(index, folded); at; at = index->names[at - 1].next)
        if (!index->names[at - 1].found)
            slides_merge_section(&merge, &ini->sections[at - 1]);
    merge_patterns(ini, &merge, folded, false);
    if (!page)
        return;
    length += snprintf(folded + length, sizeof(folded) - length, PAGE_MARK "%d", page);
    merge_named(ini, &merge, path, folded, length);
    merge_patterns(ini, &merge, folded, true);
}

size_t slides_ini_place(const struct slides_ini *ini, const char *name)
{
    const struct slides_index *index = ini->index;
    if (!ini->listed)
        return SLIDES_UNLISTED;
    char folded[SLIDES_FOLDED_SIZE];
    slides_fold_name(folded, name);
    for (uint32_t at = first_named(index, folded, strlen(folded)); at;
         at = index->names[at - 1].next)
        if (is_meant(ini, at - 1, name))
            return at - 1;
    uint32_t stem = first_with_stem(index, folded);
    if (stem && !index->names[stem - 1].found)
        return stem - 1;
    uint64_t missing = ~pair_bits(folded, false);
    for (size_t i = 0; i < index->pattern_count; i++) {
        const struct pattern *pattern = &index->patterns[i];
        if (!(pattern->pairs & missing) && !pattern->all && pattern_matches(index, pattern, folded))
            return pattern->section;
    }
    return SLIDES_UNLISTED;
}

bool slides_ini_names(const struct slides_ini *ini, size_t section, const char *name)
{
    char folded[SLIDES_FOLDED_SIZE];
    slides_fold_name(folded, name);
    const struct name *own = &ini->index->names[section];
    if (own->hash == hash_bytes(0, folded, strlen(folded)))
        return is_meant(ini, section, name);
    const char *dot = strrchr(folded, '.');
    return dot && !own->found && own->stems <= 1 && !strchr(dot, '/') &&
           own->hash == hash_bytes(0, folded, dot - folded);
}
