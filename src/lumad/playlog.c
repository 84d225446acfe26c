#include "lumad/playlog.h"

#include <time.h>

#include "control/reply.h"
#include "lumad/daemon.h"
#include "lumad/writer.h"

#define PLAY_LOG_FORMAT 1

void playlog_add(const struct sign *sign, const struct step *step)
{
    const char *path = daemon_config(sign->daemon)->daemon.play_log;
    if (!path)
        return;
    usec_t wall = clock_wall();
    time_t seconds = (time_t)(wall / SECOND);
    struct tm utc;
    char date[32] = "";
    if (gmtime_r(&seconds, &utc))
        strftime(date, sizeof(date), "%FT%T", &utc);
    const struct deck *deck = step->role == ROLE_SLIDE ? step->place.deck : NULL;
    json_t *line =
        json_pack("{sisososo}", "format", PLAY_LOG_FORMAT, "time",
                  json_sprintf("%s.%03dZ", date, (int)(wall % SECOND / MSEC)), "scene",
                  json_text(step->name), "playlist", json_text(deck ? deck->playlist->name : NULL));
    if (*sign_name(sign))
        json_object_set_new(line, "display", json_text(sign_name(sign)));
    writer_append(sign->daemon->writer, path, json_line(line));
    json_decref(line);
}
