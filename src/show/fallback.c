#include "fallback.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

#define CAUSES_COUNTED 16
#define CAUSES_SHOWN 3

/* A deck's failed slides, counted by cause. */
struct tally {
    size_t slides, failed; /* of those that are in their hours */
    struct cause {
        const char *text;
        size_t count;
    } causes[CAUSES_COUNTED];
};

/* Appends to a text of at most TEXT_LIMIT bytes, cutting off what does not fit. */
PRINTF_LIKE(2) static void append(char *text, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, TEXT_LIMIT - length, format, arguments);
    va_end(arguments);
}

/* Counts one failure, and keeps the causes sorted with the most frequent first. */
static void count_cause(struct tally *tally, const char *text)
{
    struct cause *causes = tally->causes;
    size_t at = 0;
    while (at < CAUSES_COUNTED && causes[at].text && strcmp(causes[at].text, text) != 0)
        at++;
    if (at == CAUSES_COUNTED)
        return;
    struct cause counted = {text, causes[at].count + 1};
    for (; at > 0 && causes[at - 1].count < counted.count; at--)
        causes[at] = causes[at - 1];
    causes[at] = counted;
}

/* Counts the slides that are in their hours, and the failures among them. */
static struct tally count_failures(const struct deck *deck, usec_t wall, bool has_played)
{
    struct tally tally = {0};
    for (size_t i = 0; i < deck->listing.count; i++) {
        if (!deck_in_hours(deck, i, wall))
            continue;
        const char *cause = faults_cause(&deck->faults, &deck->listing.entries[i]);
        tally.slides++;
        tally.failed += cause != NULL;
        /* A decoder's message may quote a path from inside the file. */
        if (cause && !(has_played && strpbrk(cause, "/\\")))
            count_cause(&tally, cause);
    }
    return tally;
}

/* Appends how many files cannot be shown, and the most frequent causes. */
static void describe_failures(char *text, const struct tally *tally)
{
    if (tally->failed < tally->slides)
        append(text, "%zu of %zu files cannot be shown", tally->failed, tally->slides);
    else
        append(text, "%zu file%s cannot be shown", tally->failed, tally->failed == 1 ? "" : "s");
    size_t left = tally->failed;
    for (size_t i = 0; i < CAUSES_SHOWN && tally->causes[i].text; i++) {
        const struct cause *cause = &tally->causes[i];
        if (cause->count == tally->failed)
            append(text, "\n%.160s", cause->text);
        else
            append(text, "\n%zu \u00d7 %.160s", cause->count, cause->text);
        left -= cause->count;
    }
    if (left && left < tally->failed)
        append(text, "\n%zu for other reasons", left);
}

/* Appends a path or, for a glob, the folder in which it starts. */
static void append_folder(char *text, const char *path)
{
    const char *end = path + strcspn(path, "*?");
    if (*end)
        end = memrchr(path, '/', end - path);
    append(text, "%.*s", (int)CLAMP_TO(end - path, 1, 500), path);
}

/* Names the first `slide` line with a problem, else the first that is no scene. False if none. */
static bool describe_sources(char *text, const struct deck *deck, const struct host_label *host)
{
    const char *path = NULL, *problem = NULL;
    for (size_t i = 0; i < deck->playlist->source_count && !problem; i++) {
        const struct slide_source *source = &deck->playlist->sources[i];
        if (source->scene)
            continue;
        problem = listing_problem(&deck->listing, i);
        if (problem || !path)
            path = source->path;
    }
    if (!path)
        return false;
    append(text, "%s\n", problem ? "Cannot read" : deck->listed ? "Slides go in" : "Waiting for");
    append_folder(text, path);
    if (problem)
        append(text, "\n%s", problem);
    if (host->text[0])
        append(text, "\n%s %s", problem ? "This is" : "on", host->text);
    return true;
}

void fallback_words(char *text, const struct deck *deck, usec_t wall, bool has_played,
                    const struct host_label *host)
{
    char words[TEXT_LIMIT] = "";
    struct tally tally = count_failures(deck, wall, has_played);
    if (tally.failed)
        describe_failures(words, &tally);
    else if (has_played || deck->listing.count || !describe_sources(words, deck, host))
        append(words, "Nothing to show right now");
    char *valid = text_valid_utf8(words);
    snprintf(text, TEXT_LIMIT, "%s", valid ? valid : "");
    free(valid);
}

void fallback_add_notice(struct slide_spec *slide, const struct notice *notice)
{
    memcpy(slide->caption, slide->text, sizeof(slide->caption));
    memset(slide->text, 0, sizeof(slide->text));
    memcpy(slide->text, notice->text, sizeof(notice->text));
    memcpy(slide->link, notice->link, sizeof(slide->link));
    slide->notice = true;
}
