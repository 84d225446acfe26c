#include "config/options.h"

#include <stdlib.h>
#include <string.h>

#include "util/value.h"

static bool is_long(const char *word)
{
    return word[0] == '-' && word[1] == '-';
}

/* The option's key, which is the caller's to free, and any value that is part of the same word. */
static char *split_option(const char *word, const struct setting *shorts, const char **value)
{
    if (!is_long(word)) {
        while (shorts->key && *shorts->key != word[1])
            shorts++;
        *value = word[2] ? word + 2 : NULL;
        return strdup(shorts->key ? shorts->value : "");
    }
    size_t length = strcspn(word + 2, "=");
    *value = word[2 + length] ? word + 3 + length : NULL;
    char *key = strndup(word + 2, length);
    for (char *c = key; c && *c; c++)
        *c = name_fold(*c);
    return key;
}

bool options_parse(struct options *options, const char *const *words, size_t count,
                   enum option_kind (*kind_of)(const char *key, const void *data), const void *data,
                   const struct setting *shorts, struct error *error)
{
    *options = (struct options){
        .settings = calloc(count + 1, sizeof(*options->settings)),
        .arguments = calloc(count + 1, sizeof(*options->arguments)),
    };
    if (!options->settings || !options->arguments)
        return error_set(error, "out of memory");

    bool ended = false;
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i];
        if (ended || !(is_long(word) || (shorts && word[0] == '-' && word[1]))) {
            options->arguments[options->argument_count++] = word;
            continue;
        }
        if (strcmp(word, "--") == 0) {
            ended = true;
            continue;
        }
        struct setting *setting = &options->settings[options->setting_count];
        if (!(setting->key = split_option(word, shorts, &setting->value)))
            return error_set(error, "out of memory");
        options->setting_count++;

        enum option_kind kind = *setting->key ? kind_of(setting->key, data) : OPTION_UNKNOWN;
        if (kind == OPTION_UNKNOWN)
            return error_set(error, "unknown option %.*s", (int)strcspn(word, "="), word);
        if (setting->value)
            continue;
        if (kind == OPTION_FLAG)
            setting->value = "yes";
        else if (i + 1 < count && !is_long(words[i + 1]))
            setting->value = words[++i];
        else
            return error_set(error, "%s needs a value", word);
    }
    return true;
}

void options_finish(struct options *options)
{
    for (size_t i = 0; i < options->setting_count; i++)
        free((char *)options->settings[i].key);
    free(options->settings);
    free(options->arguments);
    *options = (struct options){0};
}

const char *options_get(const struct options *options, const char *key)
{
    for (size_t i = options->setting_count; i-- > 0;)
        if (name_equal(options->settings[i].key, key))
            return options->settings[i].value;
    return NULL;
}

bool options_flag(const struct options *options, const char *key, bool *flag, struct error *error)
{
    const char *value = options_get(options, key);
    return !value || value_bool(value, flag, error) ||
           error_set(error, "--%s: %s", key, error->text);
}
