#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "child.h"
#include "sandbox/confine.h"
#include "sandbox/crash.h"

static const struct {
    bool (*run)(struct task *task);
    const struct sandbox_profile *profile;
} jobs[] = {
    [JOB_SLIDE] = {run_slide, &sandbox_decoder},
    [JOB_MASK] = {run_mask, &sandbox_decoder},
    [JOB_OVERLAY] = {run_overlay, &sandbox_decoder},
    [JOB_TEXT] = {run_text, &sandbox_decoder},
    [JOB_SCAN] = {run_scan, &sandbox_scanner},
    [JOB_SCREENSHOT] = {run_screenshot, &sandbox_decoder},
    [JOB_PROBE] = {run_probe, &sandbox_decoder},
    [JOB_INSPECT] = {run_inspect, &sandbox_decoder},
};

/* The file is opened between the two steps, since a passed one is received from a socket. */
static bool confine(struct task *task)
{
    const struct job_request *request = task->request;
    struct error *error = &task->reply.error;
    int fds[1 + INPUT_LIMIT] = {request->reply};
    memcpy(fds + 1, request->inputs, sizeof(request->inputs));
    return confine_process(LOADER_PROGRAM, request->parent, fds, COUNT_OF(fds), error) &&
           task_open_requested(task) && confine_access(jobs[request->kind].profile, error);
}

int main(int argc, char **argv)
{
    size_t size = 0;
    char *end = NULL;
    long fd = argc == 2 ? strtol(argv[1], &end, 10) : -1;
    const struct job_request *request = end && !*end ? map_whole(fd, &size) : NULL;
    if (!request) {
        fputs("lumad-loader " LUMAD_VERSION " is started by lumad and lumafx, not by hand\n",
              stderr);
        return 2;
    }
    if (size < sizeof(*request) || request->protocol != protocol_version())
        return EXIT_MISMATCH;

    catch_out_of_memory();
    struct task task = {.request = request, .file = -1};
    if (confine(&task) && jobs[request->kind].run(&task) && task.reply.status != REPLY_UNCHANGED)
        task.reply.status = REPLY_DONE;
    confine_finish();
    /* Not exit(): the libraries' destructors would only keep the parent waiting. */
    _exit(task_send_reply(&task) ? 0 : 1);
}
