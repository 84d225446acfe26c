/* The lines of an ini file: comments, quotes, section headers and entries. */
#include "config/document.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>

#include "util/value.h"

#define BOM "\xef\xbb\xbf"

static const struct {
    const char *word;
    const char *unnamed; /* what it is called without a name; NULL where it needs one */
    bool takes_name;
} kinds[SECTION_COMPANION] = {
    [SECTION_BUTTON] = {"button", NULL, true},
    [SECTION_DAEMON] = {"daemon", "", false},
    [SECTION_DISPLAY] = {"display", "", true},
    [SECTION_INPUT] = {"input", "", false},
    [SECTION_OVERLAY] = {"overlay", NULL, true},
    [SECTION_PLAYLIST] = {"playlist", "main", true},
    [SECTION_SCENE] = {"scene", NULL, true},
    [SECTION_SCHEDULE] = {"schedule", NULL, true},
    [SECTION_TRANSITION] = {"transition", NULL, true},
};

static const char *const companions[] = {COMPANIONS};
#define SECTION_KINDS (SECTION_COMPANION + (int)COUNT_OF(companions))

struct parser {
    struct ini *ini;
    struct report *report;
    struct origin origin;
    struct section *section; /* NULL before the first header and after a faulty one */
    bool after_header;
};

const char *section_word(enum section_kind kind)
{
    return kind < SECTION_COMPANION ? kinds[kind].word : companions[kind - SECTION_COMPANION];
}

static bool ends_word(const char *text)
{
    return !*text || text_skip_spaces(text) != text;
}

/* A quote closes only at the end of a word, so that apostrophes are plain text. */
static char *closing_quote(char *opening)
{
    if (*opening != '"' && *opening != '\'')
        return NULL;
    char *quote = opening;
    while ((quote = strchr(quote + 1, *opening)) && !ends_word(quote + 1) &&
           !strchr(",;]", quote[1]))
        ;
    return quote;
}

static char *unquote(char *text)
{
    char *closing = closing_quote(text);
    if (!closing || closing[1])
        return text;
    *closing = '\0';
    return text + 1;
}

/* Returns the comment without its mark, or NULL. */
static const char *cut_comment(char *text)
{
    bool unclosed[2] = {false, false}; /* so that a line of stray quotes is searched only once */
    for (char *at = text; *at; at++) {
        bool after_blank = ends_word(at);
        at = (char *)text_skip_spaces(at);
        if (after_blank && (!*at || *at == ';' || (*at == '#' && ends_word(at + 1)))) {
            const char *comment = *at ? at + 1 : NULL;
            *at = '\0';
            return comment;
        }
        bool starts_word = at == text || after_blank || at[-1] == ',' || at[-1] == '=';
        if (starts_word && strchr("\"'", *at) && !unclosed[*at == '"']) {
            char *closing = closing_quote(at);
            if (closing)
                at = closing;
            else
                unclosed[*at == '"'] = true;
        }
    }
    return NULL;
}

char *ini_next_item(char **list)
{
    if (!*list)
        return NULL;
    char *item = (char *)text_skip_spaces(*list);
    char *closing = closing_quote(item);
    *list = closing ? closing : item;
    strsep(list, ",");
    return unquote(text_trim(item));
}

/* Cuts the word at `*at` off, in place and without its quotes. NULL if one is not closed. */
static char *cut_word(char **at, bool unclosed[2])
{
    char *word = *at, *opening = word, *end = word;
    while (!ends_word(end))
        end++;
    char *equals = strncmp(word, "--", 2) == 0 ? memchr(word, '=', end - word) : NULL;
    if (equals)
        opening = equals + 1;
    bool quote = *opening == '"' || *opening == '\'';
    char *closing = quote && !unclosed[*opening == '"'] ? closing_quote(opening) : NULL;
    if (quote && !closing && !unclosed[*opening == '"']) {
        if (*opening == '"' && !strchr(opening + 1, '"'))
            return NULL;
        unclosed[*opening == '"'] = true;
    }
    /* A quote with a comma after it is part of a sentence, and stays. */
    while (closing && (end <= closing || !ends_word(end)))
        end++;
    *at = (char *)text_skip_spaces(end);
    *end = '\0';
    if (closing && !closing[1]) {
        *closing = '\0';
        memmove(opening, opening + 1, closing - opening);
    }
    return word;
}

char **ini_split_words(const char *text, size_t *count, struct error *error)
{
    size_t size = strlen(text) + 1, room = size / 2 + 1;
    char **words = malloc(room * sizeof(*words) + size);
    if (!words) {
        error_set(error, "out of memory");
        return NULL;
    }
    char *at = text_trim(memcpy(words + room, text, size));
    bool unclosed[2] = {false, false};
    *count = 0;
    do {
        if (!(words[(*count)++] = cut_word(&at, unclosed))) {
            error_set(error, "the closing quote is missing");
            free(words);
            return NULL;
        }
    } while (*at);
    return words;
}

void ini_print_value(FILE *file, const char *value)
{
    bool plain = !strchr(value, ';') && !strstr(value, "# ") && strcmp(value, "#") != 0;
    const char *quote = plain ? "" : strchr(value, '"') ? "'" : "\"";
    fprintf(file, "%s%s%s", quote, value, quote);
}

static bool split_header(char *line, struct section *section, struct error *error)
{
    cut_comment(line);
    line = text_trim(line);
    char *end = strrchr(line, ']');
    if (!end || (end[1] && !strchr(";#", *text_skip_spaces(end + 1))))
        return error_set(error, "a section header is [KIND] or [KIND NAME], alone on its line");
    *end = '\0';
    char *word = text_trim(line + 1), *rest = word;
    while (!ends_word(rest))
        rest++;
    section->name = unquote(text_trim(rest));
    *rest = '\0';

    const char *words[SECTION_KINDS + 1] = {0};
    for (int i = 0; i < SECTION_KINDS; i++)
        words[i] = section_word(i);
    int kind;
    if (strpbrk(word, ":.="))
        return error_set(
            error, "unknown section '%.64s'; a space goes before the name, as in [playlist main]",
            word);
    if (!value_keyword(word, words, &kind, error))
        return error_set(error, "unknown section: %s", error->text);
    section->kind = (enum section_kind)kind;
    if (!text_is_utf8(section->name))
        return error_set(error, "the section's name is not UTF-8; save the file as UTF-8");
    bool own = kind < SECTION_COMPANION;
    if (*section->name && !(own && kinds[kind].takes_name))
        return error_set(error, "[%s] takes no name", words[kind]);
    if (own && !*section->name && !(section->name = kinds[kind].unnamed))
        return error_set(error, "[%s] needs a name: [%s NAME]", words[kind], words[kind]);
    return true;
}

static bool add_section(struct parser *parser, char *line)
{
    struct ini *ini = parser->ini;
    struct section section = {.origin = parser->origin, .name = ""};
    struct error error;
    parser->section = NULL;
    parser->after_header = true;
    if (ini->count == INI_SECTION_LIMIT) {
        report_error(parser->report, &section.origin, NULL, "more than %d sections",
                     INI_SECTION_LIMIT);
        return true;
    }
    if (!split_header(line, &section, &error)) {
        report_error(parser->report, &section.origin, NULL, "%s", error.text);
        return true;
    }
    const struct section *first = ini_section(ini, section.kind, section.name);
    if (first && *section.name) {
        /* Replacing one transition of an included library is no mistake. */
        bool meant =
            section.kind == SECTION_TRANSITION && first->origin.file != section.origin.file;
        (meant ? report_warning : report_error)(
            parser->report, &section.origin, NULL, "[%s %s] is left out: %s:%d has that name",
            section_word(section.kind), section.name, first->origin.file, first->origin.line);
        return true;
    }
    parser->section = ini_add_section(ini, &section);
    return parser->section != NULL;
}

static int take_key(void *length, const char *section, const char *key, const char *value)
{
    (void)section;
    (void)value;
    *(size_t *)length = strlen(key);
    return 1;
}

/*
 * inih gets one line at a time, and only its head. Given more, it would join an indented line to
 * the one before, cut a long line in two, end a quoted value at a `;` and tell no line numbers.
 */
bool ini_split_entry(char *line, struct entry *entry, struct error *error)
{
    char head[128];
    snprintf(head, sizeof(head), "%s", line);
    size_t length = 0;
    entry->key = line;
    if (ini_parse_string(head, take_key, &length) != 0 || length == 0) {
        line[strcspn(line, SPACES)] = '\0';
        return error_set(error, "expected KEY = VALUE, a [section] or a comment");
    }
    char *value = line + strcspn(line, "=:") + 1;
    line[length] = '\0';
    text_trim(line);
    entry->comment = cut_comment(value);
    value = text_trim(value);
    if (*value == '"' && !strchr(value + 1, '"'))
        return error_set(error, "the closing quote is missing");
    entry->value = unquote(value);
    return true;
}

static bool add_entry(struct parser *parser, char *line)
{
    struct section *section = parser->section;
    if (!section && parser->after_header)
        return true;
    struct entry entry = {.origin = parser->origin};
    struct error error;
    if (!ini_split_entry(line, &entry, &error))
        report_error(parser->report, &entry.origin, entry.key, "%s", error.text);
    else if (!section)
        report_error(parser->report, &entry.origin, entry.key,
                     "stands before the first section, such as [playlist main]");
    if (!section)
        return true;
    struct entry *entries = array_extend(section->entries, section->count, sizeof(entry));
    if (!entries)
        return false;
    section->entries = entries;
    entries[section->count++] = entry;
    return true;
}

char *ini_next_line(char **text)
{
    char *line = *text, *end = line + strcspn(line, "\r\n");
    if (!*line)
        return NULL;
    *text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    /* A byte order mark may start any line, as in files that were concatenated. */
    while (strncmp(line = text_trim(line), BOM, strlen(BOM)) == 0)
        line += strlen(BOM);
    return line;
}

bool ini_add_text(struct ini *ini, char *text, struct origin origin, struct report *report)
{
    struct parser parser = {.ini = ini, .report = report, .origin = origin};
    for (char *line; (line = ini_next_line(&text));) {
        parser.origin.line++;
        parser.origin.order++;
        if (strchr(";#", *line))
            continue;
        if (!(*line == '[' ? add_section : add_entry)(&parser, line))
            return false;
    }
    return true;
}
