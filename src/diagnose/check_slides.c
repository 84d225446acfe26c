#include "check_slides.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "loader/probe.h"
#include "near_name.h"
#include "show/schedule.h"
#include "spec/page.h"
#include "util/log.h"
#include "util/progress.h"

/* Bad files that are logged by name, for each playlist. The rest are only counted. */
#define LOGGED_LIMIT 20

/* A copy of what the listing said, since that may be replaced whenever the event loop runs. */
struct survey {
    const struct check *check;
    const struct playlist *playlist;
    struct paths {
        char **at;
        size_t count;
    } named, found; /* files with a `slide` line of their own, and those in folders */
    bool *bad;      /* for each of `found` */
    size_t bad_count, expired, slides;
    bool plays;
};

/* Appends a copy of a path; the array has room. False when out of memory. */
static bool paths_add(struct paths *paths, const char *path)
{
    return (paths->at[paths->count++] = strdup(path));
}

/* Frees the paths and their array. */
static void paths_finish(struct paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->at[i]);
    free(paths->at);
}

/* Adds the file of an entry that is no scene. The pages of a PDF count as one file. */
static bool survey_add(struct survey *survey, const struct listing *listing, size_t index)
{
    const char *line = survey->playlist->sources[listing->entries[index].source].path;
    const char *name = listing_name(listing, index);
    size_t length = strlen(name);
    if (listing_page(listing, index) && strcmp(line, name) != 0)
        page_from_name(name, &length);
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%.*s", (int)length, name);
    struct paths *paths = strcmp(line, path) == 0 ? &survey->named : &survey->found;
    bool repeats = paths->count && strcmp(paths->at[paths->count - 1], path) == 0;
    return repeats || paths_add(paths, path);
}

/* Sorts a listing into named files and found ones, and notes whether a scene in it can play. */
static bool survey_listing(struct survey *survey, const struct check *check,
                           const struct listing *listing)
{
    const struct config *config = check->config;
    survey->slides = listing->count;
    survey->named.at = calloc(listing->count + 1, sizeof(char *));
    survey->found.at = calloc(listing->count + 1, sizeof(char *));
    survey->bad = calloc(listing->count + 1, sizeof(bool));
    bool ok = survey->named.at && survey->found.at && survey->bad;
    for (size_t i = 0; ok && i < listing->count; i++) {
        const struct listing_entry *entry = &listing->entries[i];
        const struct slide_source *source = &survey->playlist->sources[entry->source];
        const struct slide_settings *file = listing_settings(listing, i);
        if (file && (file->turns.disabled || calendar_has_ended(&file->calendar, clock_wall()))) {
            survey->expired++;
            continue;
        }
        if (!source->scene && !entry->stand_in) {
            ok = survey_add(survey, listing, i);
            continue;
        }
        const struct scene *scene = config_scene(
            config,
            source->scene ? source->scene : survey->playlist->stand_ins[entry->stand_in - 1].name);
        bool expired = scene->turns.disabled || calendar_has_ended(&scene->calendar, clock_wall());
        survey->expired += expired;
        survey->plays |= !expired && check->good_scenes[scene - config->scenes];
    }
    return ok;
}

/* Counts a found file as bad, and logs the first LOGGED_LIMIT of them. */
static void note_bad(struct survey *survey, size_t index, const char *cause)
{
    survey->bad[index] = true;
    if (++survey->bad_count > LOGGED_LIMIT)
        return;
    progress_clear();
    log_warning("%s: %s", survey->found.at[index], cause);
}

/* A found file has been looked at. Only its decoder knows whether a video's codec plays. */
static void on_probed(void *data, size_t index, const char *cause, bool is_video)
{
    struct survey *survey = data;
    struct error error;
    if (!cause && is_video) {
        bool good = check_picture(survey->check, survey->found.at[index], &error);
        survey->plays |= good;
        cause = good ? NULL : error.text;
    }
    if (cause)
        note_bad(survey, index, cause);
    progress_show(survey->playlist->name, (double)(index + 1) / (double)survey->found.count);
}

/* Probes each found file. Since a probe can miss damage, they are then decoded until one works. */
static bool survey_files(struct survey *survey, const struct check *check, struct error *error)
{
    const struct paths *found = &survey->found;
    progress_show(survey->playlist->name, 0);
    bool ok = probe_files(check->sources.loader, found->at, found->count, on_probed, survey, error);
    for (size_t i = 0; ok && !survey->plays && i < found->count; i++) {
        if (survey->bad[i])
            continue;
        survey->plays = check_picture(check, found->at[i], error);
        if (!survey->plays)
            on_probed(survey, i, error->text, false);
    }
    progress_clear();
    return ok;
}

/* Whether this is the default folder, which the package leaves empty: that is no mistake. */
static bool is_default(const struct slide_source *source)
{
    return !source->scene && strcmp(source->path, DEFAULT_FOLDER) == 0;
}

/* Reports the `slide` lines that cannot be read. Returns whether all can. */
static bool check_sources(const struct check *check, const struct watched_playlist *watched)
{
    const struct playlist *playlist = watched->playlist;
    const struct listing *listing = watched->listing;
    bool good = true;
    for (size_t i = 0; i < playlist->source_count; i++) {
        const struct slide_source *source = &playlist->sources[i];
        const char *problem = listing ? listing_problem(listing, i) : "does not answer";
        if (!source->path || !problem || (listing && !(listing->unreachable & source_bit(i))) ||
            (is_default(source) && strcmp(problem, strerror(ENOENT)) == 0))
            continue;
        struct error error;
        error_set(&error, "%s", problem);
        near_name_explain(source->path, &error);
        config_add_error(check->config, "playlist", playlist->name, "slide", source->path,
                         error.text);
        good = false;
    }
    return good;
}

/* Sums up the bad files, and reports a playlist that has nothing to play. */
static void conclude(const struct survey *survey, const struct check *check)
{
    const struct playlist *playlist = survey->playlist;
    if (survey->bad_count)
        log_warning("[playlist %s] %zu of the %zu files in its folders cannot be shown",
                    playlist->name, survey->bad_count, survey->found.count);
    if (survey->plays)
        return;
    if (!survey->slides && playlist->source_count == 1 && is_default(playlist->sources)) {
        log_warning("[playlist %s] has no slides yet: they go in " DEFAULT_FOLDER, playlist->name);
        return;
    }
    const char *why = !survey->slides ? "it has no slides"
                      : survey->expired == survey->slides
                          ? "its slides are disabled, or their dates have passed"
                          : "none of its slides can be shown";
    struct error what;
    error_set(&what, "playlist %s has nothing that can play", playlist->name);
    config_add_error(check->config, "playlist", playlist->name, "slide", what.text, why);
}

void check_slides(const struct check *check, const struct watched_playlist *watched)
{
    const char *name = watched->playlist->name;
    bool reachable = check_sources(check, watched);
    if (!watched->listing || (!reachable && !watched->listing->count))
        return;
    struct survey survey = {.check = check, .playlist = watched->playlist};
    struct error error = {"out of memory"};
    bool ok = survey_listing(&survey, check, watched->listing);
    for (size_t i = 0; ok && i < survey.named.count; i++)
        survey.plays |= check_image(check, "playlist", name, "slide", survey.named.at[i]);
    if (ok && survey_files(&survey, check, &error))
        conclude(&survey, check);
    else
        config_add_error(check->config, "playlist", name, "slide", "cannot check the files",
                         error.text);
    paths_finish(&survey.named);
    paths_finish(&survey.found);
    free(survey.bad);
}
