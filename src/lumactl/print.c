#include <errno.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>

#include "lumactl.h"
#include "util/log.h"

/* A file's name must not be able to steer the terminal, or to pass for a second line. */
static void print_text(const char *text, char also_escaped)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
            printf("\\u%04x", *++c);
        else if (*c < ' ' || *c == 0x7f || *c == (unsigned char)also_escaped)
            printf("\\x%02x", *c);
        else
            putchar(*c);
    }
}

void print_plugin_text(const char *text)
{
    print_text(text, '|');
}

void print_problem(const json_t *problem)
{
    static const struct {
        const char *key, *before, *after;
    } parts[] = {
        {"display", "[", "] "}, {"kind", "", ""}, {"subject", " ", ""}, {"message", ": ", ""}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *text = json_string_value(json_object_get(problem, parts[i].key));
        if (!text || !*text)
            continue;
        fputs(parts[i].before, stdout);
        print_plugin_text(text);
        fputs(parts[i].after, stdout);
    }
}

static void print_value(json_t *value)
{
    const char *key, *separator = "";
    size_t index;
    json_t *part;
    switch (json_typeof(value)) {
    case JSON_STRING:
        print_text(json_string_value(value), '\0');
        break;
    case JSON_INTEGER:
        printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
        break;
    case JSON_REAL:
        printf("%g", json_real_value(value));
        break;
    case JSON_ARRAY:
        json_array_foreach (value, index, part) {
            fputs(index ? " " : "", stdout);
            print_value(part);
        }
        break;
    case JSON_OBJECT:
        json_object_foreach (value, key, part) {
            printf("%s%s=", separator, key);
            print_value(part);
            separator = " ";
        }
        break;
    default:
        fputs(json_is_null(value) ? "-" : json_is_true(value) ? "yes" : "no", stdout);
    }
}

static void print_line(const char *label, json_t *value)
{
    if (label)
        printf("%s: ", label);
    print_value(value);
    putchar('\n');
}

/* A section of the reply to `settings`, much as it would stand in an ini file. */
static void print_section(json_t *section)
{
    const char *name = json_string_value(json_object_get(section, "name")), *key;
    size_t index;
    json_t *setting, *value;
    fputs("\n[", stdout);
    print_value(json_object_get(section, "kind"));
    fputs(name && *name ? " " : "", stdout);
    print_value(json_object_get(section, "name"));
    puts("]");
    json_object_foreach (json_object_get(section, "keys"), key, setting) {
        json_array_foreach (json_object_get(setting, "values"), index, value) {
            printf("%s = ", key);
            print_value(value);
            puts(json_is_true(json_object_get(setting, "fixed")) ? " ; fixed" : "");
        }
    }
}

void print_reply(enum command_id command, json_t *reply)
{
    const char *key;
    size_t index;
    json_t *value, *item;
    json_object_foreach (reply, key, value) {
        if (strcmp(key, "ok") == 0)
            continue;
        if (!json_is_array(value))
            print_line(key, value);
        json_array_foreach (value, index, item) {
            if (strcmp(key, "warnings") == 0) {
                log_warning("%s", json_string_value(item));
                continue;
            }
            if (strcmp(key, "problems") == 0) {
                printf("%s: ", key);
                print_problem(item);
                putchar('\n');
                continue;
            }
            if (command == COMMAND_SETTINGS) {
                print_section(item);
                continue;
            }
            if (command == COMMAND_LIST)
                printf("%4zu  ", index + 1);
            print_line(command == COMMAND_LIST || command == COMMAND_CUES ? NULL : key, item);
        }
    }
}

void print_event(json_t *event)
{
    print_value(json_object_get(event, "event"));
    json_object_del(event, "event");
    json_t *problems = json_incref(json_object_get(event, "problems")), *problem;
    json_object_del(event, "problems");
    putchar(' ');
    print_value(event);
    size_t index;
    json_array_foreach (problems, index, problem) {
        fputs("; ", stdout);
        print_problem(problem);
    }
    putchar('\n');
    json_decref(problems);
}

bool save_screenshot(const json_t *reply, const char *path)
{
    const json_t *base64 = json_object_get(reply, json_object_get(reply, "jpeg") ? "jpeg" : "png");
    size_t room = json_string_length(base64);
    unsigned char *png = room ? malloc(room) : NULL;
    int length = png ? b64_pton(json_string_value(base64), png, room) : -1;
    if (length <= 0) {
        log_error("the reply holds no picture");
        free(png);
        return false;
    }
    FILE *file = strcmp(path, "-") ? fopen(path, "wbe") : stdout;
    bool ok = file && fwrite(png, length, 1, file) == 1;
    if (file && (file == stdout ? fflush(file) : fclose(file)) != 0)
        ok = false;
    if (!ok)
        log_error("%s: %s", path, strerror(errno));
    free(png);
    return ok;
}
