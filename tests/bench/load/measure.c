/*
 * Prints the CPU time in ms and the peak memory in MB of one child, for run.py:
 *
 *   lumad-measure slide LOADER PICTURE OUT   the daemon's loader; OUT gets 1080p of raw BGRX
 *   lumad-measure peer COMMAND...
 *
 * A child's peak starts at its parent's size, which is why Python cannot measure it.
 */
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loader/asset.h"

static bool save(const struct frame *frame, const char *path, struct error *error)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return error_set(error, "cannot create %s", path);
    size_t rows = fwrite(frame->pixels, frame->stride * 4, frame->size.height, file);
    return (fclose(file) == 0 && rows == (size_t)frame->size.height) ||
           error_set(error, "cannot write %s", path);
}

static bool run_slide(char **arguments, struct error *error)
{
    static struct slide_spec spec;
    snprintf(spec.image, sizeof(spec.image), "%s", arguments[1]);
    struct viewport viewport = viewport_plain((struct size){1920, 1080});
    sd_event *loop;
    if (sd_event_new(&loop) < 0)
        return error_set(error, "no event loop");
    struct loader *loader = loader_create_with(loop, arguments[0], LOADER_LIMITS, error);
    struct asset *asset = loader ? asset_slide(loader, &spec, 0, -1, &viewport) : NULL;
    bool ok = asset && (asset_wait(asset) || error_set(error, "%s", asset_error(asset)));
    if (ok) {
        struct frame frame = asset_picture(asset).frame;
        ok = save(&frame, arguments[2], error);
    }
    asset_unref(asset);
    loader_destroy(loader);
    sd_event_unref(loop);
    return ok;
}

static bool run_peer(char **command, struct error *error)
{
    pid_t pid;
    int status;
    return (posix_spawnp(&pid, command[0], NULL, NULL, command, environ) == 0 &&
            waitpid(pid, &status, 0) == pid && status == 0) ||
           error_set(error, "%s failed", command[0]);
}

int main(int count, char **arguments)
{
    struct error error = {"bad usage"};
    bool ok = false;
    if (count == 5 && strcmp(arguments[1], "slide") == 0)
        ok = run_slide(arguments + 2, &error);
    else if (count > 2 && strcmp(arguments[1], "peer") == 0)
        ok = run_peer(arguments + 2, &error);
    if (!ok) {
        fprintf(stderr, "%s: %s\n", arguments[0], error.text);
        return 1;
    }
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    printf("%f %f\n",
           (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 +
               (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3,
           used.ru_maxrss / 1024.0);
    return 0;
}
