#include "forecast.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "show/schedule.h"
#include "show/slide_count.h"
#include "util/value.h"

#define WEEK (SECOND * DAY_SECONDS * 7)

/* Writes the playlist's line, and returns how many slides it has at that time. */
static size_t describe_playlist(FILE *out, const struct config_generation *generation,
                                const struct playlist *playlist, usec_t wall)
{
    const struct listing *listing =
        generation->playlists[playlist - generation->config->playlists].listing;
    size_t count = listing ? slide_count_at(generation->config, playlist, listing, wall) : 0;
    fprintf(out, "playlist %s, %zu slide%s", playlist->name, count, count == 1 ? "" : "s");
    const char *separator = ", with ";
    for (size_t i = 0; i < playlist->source_count; i++) {
        const char *name = playlist->sources[i].scene;
        const struct scene *scene = name ? config_scene(generation->config, name) : NULL;
        if (scene && !scene->turns.disabled && scene->calendar.limited &&
            calendar_covers(&scene->calendar, wall)) {
            fprintf(out, "%s%s", separator, scene->name);
            separator = ", ";
        }
    }
    return count;
}

/* Writes what a display plays at that time. */
static void describe(FILE *out, const struct config_generation *generation,
                     const struct display_config *display, usec_t wall)
{
    const struct schedule *schedule = schedule_at(generation->config, wall);
    if (schedule)
        fprintf(out, "[schedule %s] ", schedule->name);
    if (schedule && schedule->off) {
        fputs("power off", out);
        return;
    }
    if (schedule && schedule->playlist != display->playlist) {
        if (describe_playlist(out, generation, schedule->playlist, wall))
            return;
        fputs("; instead ", out);
    }
    if (!describe_playlist(out, generation, display->playlist, wall))
        fputs("; instead the fallback scene", out);
}

/* Adds the brightness, if a schedule sets one and the screen is on. */
static void describe_brightness(FILE *out, const struct config *config, usec_t wall)
{
    const struct schedule *playing = schedule_at(config, wall);
    const struct schedule *dimming = schedule_brightness(config, wall, true);
    if (!dimming || (playing && playing->off))
        return;
    if (dimming == playing)
        fprintf(out, "; brightness %d%%", dimming->brightness);
    else
        fprintf(out, "; [schedule %s] brightness %d%%", dimming->name, dimming->brightness);
}

/* The first time after `wall` at which a schedule, a scene or a dated file may start or end. */
static usec_t next_edge(const struct config_generation *generation, usec_t wall)
{
    usec_t edge = schedule_next_edge(generation->config, wall);
    for (size_t i = 0; i < generation->config->playlist_count; i++)
        if (generation->playlists[i].listing)
            edge = sooner(edge, listing_next_edge(generation->playlists[i].listing, wall));
    return edge;
}

/* Prints a line for each change in what a display plays, for a week. */
static void print_week(const struct config_generation *generation,
                       const struct display_config *display, usec_t start)
{
    char *before = NULL;
    printf("The next seven days%s%s:\n", *display->name ? " on display " : "", display->name);
    for (usec_t wall = start; wall < start + WEEK; wall = next_edge(generation, wall)) {
        char *line = NULL, date[64] = "";
        size_t length;
        FILE *out = open_memstream(&line, &length);
        if (!out)
            break;
        describe(out, generation, display, wall);
        describe_brightness(out, generation->config, wall);
        fclose(out);
        struct tm local;
        time_t seconds = (time_t)(wall / SECOND);
        if (localtime_r(&seconds, &local))
            strftime(date, sizeof(date), "%a %F %T", &local);
        if (line && (!before || strcmp(line, before) != 0))
            printf("  %s  %s\n", date, line);
        free(before);
        before = line;
    }
    free(before);
}

void forecast_print(const struct config_generation *generation, usec_t wall)
{
    for (size_t i = 0; i < generation->config->display_count; i++)
        print_week(generation, &generation->config->displays[i], wall);
}
