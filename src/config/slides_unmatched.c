/* Reports the sections of a slides.ini that have no effect, and what they may have meant. */
#include <limits.h>
#include <string.h>

#include "slides_parts.h"
#include "spec/file_ending.h"
#include "spec/page.h"
#include "util/text.h"

/* Sections with no file for which a like name is sought, each time among all the files. */
#define SEARCH_LIMIT 10
#define NO_EFFECT "[%.200s] has no effect: "
#define NO_SUCH_FILE "the folder has no such file"

/* Copies a file's name without its ending. */
static void copy_stem(char stem[NAME_MAX + 1], const char *name)
{
    const char *dot = strrchr(name, '.');
    size_t length = MIN_OF(dot ? (size_t)(dot - name) : strlen(name), NAME_MAX);
    *(char *)mempcpy(stem, name, length) = '\0';
}

static bool have_same_digits(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strcspn(a, "0123456789");
        b += strcspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

const char *slides_name_meant(const char *typed, const struct names *files)
{
    char typed_stem[NAME_MAX + 1], stem[NAME_MAX + 1];
    /* [scene a.png] is how lumad.ini would have it. */
    copy_stem(typed_stem, typed + (strncasecmp(typed, "scene ", 6) == 0 ? 6 : 0));
    int allowed = (int)MIN_OF(strlen(typed_stem) / 4, 2);
    for (size_t i = 0; i < files->count; i++) {
        copy_stem(stem, files->at[i]);
        /* IMG_0012.jpg is no slip for IMG_0013.jpg. */
        if (!have_same_digits(typed_stem, stem))
            continue;
        struct nearest nearest = {.typed = typed_stem};
        nearest_offer(&nearest, stem);
        if (name_equal(typed_stem, stem) || (nearest.best && nearest.distance <= allowed))
            return files->at[i];
    }
    return NULL;
}

static struct origin origin_of(const struct slides_ini *ini, const struct slides_section *section)
{
    return (struct origin){.file = ini->path, .line = section->line, .order = section->line};
}

void slides_report_no_effect(struct slides_ini *ini, const struct slides_section *section,
                             const char *why)
{
    struct origin origin = origin_of(ini, section);
    report_error(&ini->report, &origin, NULL, NO_EFFECT "%s", section->name, why);
}

void slides_report_no_file(struct slides_ini *ini, const struct slides_section *section,
                           const char *meant)
{
    struct origin origin = origin_of(ini, section);
    if (meant)
        report_error(&ini->report, &origin, NULL, NO_EFFECT NO_SUCH_FILE "; did you mean '%.200s'?",
                     section->name, meant);
    else if (section->count)
        report_warning(&ini->report, &origin, NULL, NO_EFFECT NO_SUCH_FILE, section->name);
}

bool slides_is_path(const char *name)
{
    return strchr(name, '/') || strcasestr(name, PAGE_MARK);
}

/* Whether a name is a section of lumad.ini, as [playlist main] is, and not of a deleted file. */
static bool is_for_lumad_ini(const char *name)
{
    size_t length = strcspn(name, " ");
    for (enum section_kind kind = 0; kind < SECTION_COMPANION; kind++)
        if (strlen(section_word(kind)) == length &&
            strncasecmp(name, section_word(kind), length) == 0)
            return !strchr(name, '.');
    return false;
}

/* As in [a.png, b.png] or [*.{png,jpg}]. */
static bool is_list(const char *name)
{
    const char *comma = strchr(name, ',');
    return comma && (strstr(name, ".{") || file_ending(name, comma - name) != ENDING_UNKNOWN);
}

static void report_name(struct slides_ini *ini, const struct slides_section *section,
                        const char *meant)
{
    if (!meant && section->count && is_for_lumad_ini(section->name))
        slides_report_no_effect(
            ini, section, NO_SUCH_FILE "; here a section is a file's name, or [*] for all files");
    else
        slides_report_no_file(ini, section, meant);
}

void slides_ini_report_unmatched(struct slides_ini *ini, const struct names *unnamed)
{
    int searches = 0;
    for (size_t i = 0; i < ini->count; i++) {
        const struct slides_section *section = &ini->sections[i];
        const char *name = section->name;
        if (!(section->count || ini->listed) || slides_section_has_file(ini, i))
            continue;
        if (is_list(name))
            slides_report_no_effect(ini, section, "give each name or glob a section of its own");
        else if (slides_is_path(name) && !section->count)
            slides_report_no_effect(ini, section,
                                    "pages keep their order, and a subfolder's files take theirs "
                                    "from its own " SLIDES_INI);
        else if (!section->is_glob && !slides_is_path(name))
            report_name(ini, section,
                        searches++ < SEARCH_LIMIT ? slides_name_meant(name, unnamed) : NULL);
    }
}
