/* The inspect job: reads what a listing needs to know of each file in a list. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "child.h"
#include "image/image.h"
#include "image/photo.h"
#include "scan/facts.h"

static void read_date(int fd, struct inspection *found)
{
    struct photo photo;
    photo_read(fd, &photo);
    found->taken = photo.taken.seconds;
    if (photo.taken.precision != DATE_NONE)
        found->date = photo.taken.is_utc ? TAKEN_UTC : TAKEN_LOCAL;
}

static bool read_file(struct task *task, struct inspection *found)
{
    bool had_holes = file_has_holes(task->file);
    errno = 0;
    enum clip_kind kind = image_clip_kind(task->file);
    found->is_clip = kind != CLIP_NONE;
    if (task->request->asks & ASK_DATE)
        read_date(task->file, found);
    if (kind == CLIP_VIDEO) {
        found->live_photo = image_is_live_photo_clip(task->file);
        return task_check_video(task, had_holes);
    }
    int pages = image_count_pages(task->file, &task->reply.error);
    found->pages = MAX_OF(pages, 0);
    if (task->request->asks & ASK_SHAPE && !found->is_clip && pages == 0) {
        struct size size = photo_size(task->file);
        found->aspect = aspect_of(size.width, size.height);
    }
    return task_check_read(task, had_holes, pages >= 0);
}

static struct inspection inspect(struct task *task, const char *path)
{
    struct inspection found = {.verdict = VERDICT_READ};
    if (task_open(task, path) && read_file(task, &found))
        return found;
    return (struct inspection){.verdict = task->reply.status != REPLY_REFUSED ? VERDICT_RETRY
                                          : image_is_incomplete(&task->reply.error)
                                              ? VERDICT_INCOMPLETE
                                              : VERDICT_READ};
}

bool run_inspect(struct task *task)
{
    const struct job_request *request = task->request;
    struct inspection *results = task_payload(task, request->paths * sizeof(*results));
    const char *path = (const char *)(request + 1);
    for (uint32_t i = 0; results && i < request->paths; i++, path += strlen(path) + 1) {
        struct task one = {.request = request, .file = -1};
        results[i] = inspect(&one, path);
        if (one.file >= 0)
            close(one.file);
    }
    return results;
}
