/* The input is an operation, two sections' numbers, a value that is also a path, \1, and a file. */
#include "fuzz.h"

#include "edit/ini_edit.h"
#include "edit/slide_path.h"
#include "util/text.h"

enum operation { SET, UNSET, REMOVE, MOVE, ADD, REVERSE, OPERATIONS };

struct reading {
    struct ini *ini;
    char *copy;
};

static struct reading read_as_the_daemon_does(const char *text)
{
    struct reading reading = {ini_load(NULL, false, NULL), strdup(text)};
    REQUIRE(reading.ini && reading.copy &&
            ini_add_text(reading.ini, reading.copy, (struct origin){.file = ""}, NULL));
    return reading;
}

/* A hash of a section's header, and of its entries for any key but `except`. */
static uint64_t hash_section(const struct section *section, const char *except)
{
    uint64_t hash = hash_bytes(section->kind, section->name, strlen(section->name));
    for (size_t i = 0; i < section->count; i++) {
        const struct entry *entry = &section->entries[i];
        const char *value = entry->value ? entry->value : "\n";
        if (!except || !name_equal(entry->key, except))
            hash = hash_bytes(hash_bytes(hash, entry->key, strlen(entry->key) + 1), value,
                              strlen(value));
    }
    return hash;
}

/* Where the section that was number `i` is afterwards. */
static size_t place_after(enum operation operation, size_t i, size_t count, size_t section,
                          size_t before)
{
    if (operation == REVERSE)
        return count - 1 - i;
    if (operation == MOVE && i == section)
        return before - (before > section);
    if (operation == MOVE)
        return i - (i > section) + (i >= before);
    return i - (operation == REMOVE && i > section);
}

static void check_sections(const struct ini *old, const struct ini *new, enum operation operation,
                           size_t section, size_t before, const char *value)
{
    bool added = operation == ADD && !ini_section(old, SECTION_SCENE, value);
    REQUIRE(new->count == old->count + added - (operation == REMOVE));
    REQUIRE(!added || name_equal(new->sections[old->count].name, value));
    for (size_t i = 0; i < old->count; i++) {
        if (operation == REMOVE && i == section)
            continue;
        const struct section *now =
            &new->sections[place_after(operation, i, old->count, section, before)];
        const char *key = operation <= UNSET && i == section ? "hold" : NULL;
        REQUIRE(hash_section(&old->sections[i], key) == hash_section(now, key));
        const struct entry *entry = key ? section_entry(now, key) : NULL;
        if (key && operation == SET)
            REQUIRE(entry && entry->value && strcmp(entry->value, value) == 0);
        else
            REQUIRE(!entry);
    }
}

static void check_comments(const char *old, const char *new)
{
    for (size_t size; *old; old += size + (old[size] != '\0')) {
        size = strcspn(old, "\r\n");
        REQUIRE(!strchr(";#", *old) || memmem(new, strlen(new), old, size));
    }
}

static bool reverse(struct ini_text *text, struct error *error)
{
    size_t count = ini_edit_count(text);
    uint32_t *order = calloc(count + 1, sizeof(*order));
    REQUIRE(order);
    for (size_t i = 0; i < count; i++)
        order[i] = count - 1 - i;
    bool good = ini_edit_arrange(text, order, error);
    free(order);
    return good;
}

static bool edit(struct ini_text *text, enum operation operation, size_t section, size_t before,
                 const char *value)
{
    struct error error;
    if (operation == REVERSE)
        return reverse(text, &error);
    if (operation == REMOVE)
        return ini_edit_remove(text, section, &error);
    if (operation == MOVE)
        return ini_edit_move(text, section, before, &error);
    if (operation == ADD)
        return ini_edit_add(text, SECTION_SCENE, value, &error) != INI_NO_SECTION;
    return ini_edit_set(text, section, "hold", operation == SET ? value : NULL, &error);
}

static void check_edit(const uint8_t choices[3], const char *value, const char *file)
{
    struct ini_text text;
    struct error error;
    if (ini_text_init(&text, file, strlen(file), &error)) {
        size_t count = ini_edit_count(&text), section = choices[1] % MAX_OF(count, 1);
        size_t before = choices[2] % (count + 1);
        enum operation operation = choices[0] % OPERATIONS;
        free(ini_edit_copy(&text, section));
        bool edited = edit(&text, operation, section, before, value);
        struct reading old = read_as_the_daemon_does(file);
        struct reading new = read_as_the_daemon_does(text.bytes);
        REQUIRE(text.length == strlen(text.bytes) && old.ini->count <= count);
        REQUIRE(edited || count == 0 || operation == SET || operation == ADD);
        check_comments(file, text.bytes);
        /* The daemon leaves faulty sections out, and its numbers then differ. */
        if (edited && old.ini->count == count)
            check_sections(old.ini, new.ini, operation, section, before, value);
        ini_destroy(old.ini);
        ini_destroy(new.ini);
        free(old.copy);
        free(new.copy);
    }
    ini_text_finish(&text);
}

/* A path that passes is already in its tidy form, and that lies below the root. */
static void check_path(const char *path)
{
    struct error error;
    if (!slide_path_check(path, &error))
        return;
    char *absolute = path_absolute("/srv", path), folder[SLIDE_PATH_LIMIT], whole[SLIDE_PATH_LIMIT];
    const char *below = absolute ? slide_path_below("/srv", absolute) : NULL;
    REQUIRE(below && strcmp(below, path) == 0 && !strstr(absolute, "/../"));
    REQUIRE(strcmp(basename(absolute), "..") != 0);
    const char *name = slide_path_split(path, folder);
    REQUIRE(slide_path_join(whole, folder, name) && strcmp(whole, path) == 0);
    free(absolute);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *copy = size > 3 ? strndup((const char *)data + 3, size - 3) : NULL, *file = copy;
    const char *value = strsep(&file, "\1");
    if (value)
        check_path(value);
    if (value && file)
        check_edit(data, value, file);
    free(copy);
    return 0;
}
