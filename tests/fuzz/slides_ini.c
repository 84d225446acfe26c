/* A slides.ini, whose text also serves as a file's name and as a look that a child returns. */
#include "fuzz.h"

#include <limits.h>

#include "config/file_look.h"
#include "config/slides_ini.h"
#include "edit/ini_edit.h"

static void use(struct slides_ini *ini, const char *name)
{
    struct slide_keys keys;
    slide_keys_init(&keys);
    slides_ini_note_file(ini, name);
    slides_ini_look_up(ini, name, 2, &keys);
    size_t place = slides_ini_place(ini, name);
    REQUIRE(place == SLIDES_UNLISTED || place < ini->count);
    REQUIRE(!keys.withheld || ini->report.errors);
    REQUIRE(keys.turns.every >= 0 && keys.turns.every <= EVERY_LIMIT);
}

static void spell(const char *name)
{
    char *spelled = slides_ini_spell_name(name), *text;
    REQUIRE(asprintf(&text, "[%s]", spelled) > 0);
    struct slides_ini *ini = slides_ini_parse(text, strlen(text), SLIDES_INI, NULL);
    REQUIRE(!ini->report.count && ini->count == 1 && slides_ini_names(ini, 0, name));
    slides_ini_destroy(ini);
    free(text);
    free(spelled);
}

/* lumad-web edits the text by the numbers that the parser gives the sections. */
static void count_as_the_editor_does(const uint8_t *data, size_t size, const struct slides_ini *ini)
{
    bool guessed;
    struct error error;
    char *text = ini->unusable ? NULL : slides_ini_decode(data, size, &guessed, &error);
    REQUIRE(!text || ini_edit_count(&(struct ini_text){text, strlen(text), true}) == ini->count);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct config *config;
    if (!config)
        config = config_load(&(struct config_source){0});
    struct slides_ini *ini = slides_ini_parse(data, size, SLIDES_INI, NULL);
    REQUIRE(!ini->unusable || (ini->report.errors && !ini->count));
    count_as_the_editor_does(data, size, ini);
    for (size_t i = 0; i < MIN_OF(ini->count, 8); i++)
        use(ini, ini->sections[i].name);
    use(ini, "sub/a.png");
    slides_ini_report_unmatched(ini, &(struct names){(char *[]){"prices.png"}, 1});
    slides_ini_destroy(ini);

    char *text = strndup(size ? (const char *)data : "", size);
    struct look look = {0};
    file_look_read(config, text, &look);
    for (size_t i = 0; i < look.transitions.count; i++)
        REQUIRE(look.transitions.at[i][0] != '/');
    look_finish(&look);
    text[MIN_OF(strcspn(text, "/"), NAME_MAX)] = '\0';
    if (*text)
        spell(text);
    free(text);
    return 0;
}
