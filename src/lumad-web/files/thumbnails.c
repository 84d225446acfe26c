#include "thumbnails.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "../paths.h"
#include "handlers.h"
#include "picture_cache.h"
#include "scan/scan.h"
#include "sign.h"
#include "util/json.h"

#define LONGER_SIDE 320

static uint64_t key_of(const char *path, const struct stat *status, struct size size)
{
    uint64_t key = hash_bytes(file_version(status, false), path, strlen(path));
    return hash_bytes(hash_bytes(key, &size, sizeof(size)), LUMAD_VERSION, strlen(LUMAD_VERSION));
}

json_t *thumbnail_url(const char *path, const struct stat *status)
{
    uint64_t key = key_of(path, status, sign_screen_scaled(LONGER_SIDE, false));
    return S_ISREG(status->st_mode)
               ? json_url("/api/thumbnails/", path, picture_cache_query(key).text)
               : json_null();
}

json_t *thumbnail_problem(const char *path, const struct stat *status)
{
    struct error refusal;
    uint64_t key = key_of(path, status, sign_screen_scaled(LONGER_SIDE, false));
    return json_text(picture_cache_refusal(key, &refusal) ? refusal.text : NULL);
}

/* A mask's or a logo's path without its hidden folder; any other as it is. */
static const char *visible_part(const char *path)
{
    const char *name = slide_path_below(MASKS_FOLDER, path);
    if (!name)
        name = slide_path_below(LOGOS_FOLDER, path);
    return name ? name : path;
}

void thumbnails_get(struct http_request *request)
{
    if (!check_path(request, visible_part(request->path), 0))
        return;
    /* lumafx gets the open file, since the path could become a link before it looks. */
    struct lumafx_run run = {".jpg", slide_path_open_file(paths.slides, request->path),
                             .subject = "-: "};
    struct stat status;
    if (run.input >= 0 && fstat(run.input, &status) == 0) {
        struct size size = sign_screen_scaled(LONGER_SIDE, true);
        lumafx_add(&run, "still");
        lumafx_add(&run, "-");
        lumafx_add(&run, "--size=%dx%d", size.width, size.height);
        lumafx_add(&run, "--time=1s"); /* many videos start in black */
        picture_cache_reply(request, key_of(request->path, &status, size), &run);
    } else {
        fail_on(request, request->path, errno);
    }
    lumafx_finish(&run);
    if (run.input >= 0)
        close(run.input);
}
