#include "loader/loader.h"

#include <stdlib.h>
#include <unistd.h>

#include "job.h"
#include "sandbox/spawn.h"

struct loader *loader_create_with(sd_event *loop, const char *program, struct loader_limits limits,
                                  struct error *error)
{
    /* Were SIGCHLD inherited as ignored, children would vanish without a status. */
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, NULL);
    signal(SIGCHLD, SIG_DFL);

    if (!limits.memory)
        limits.memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    int fd = sandbox_open_program(LOADER_PROGRAM, program, error);
    if (fd < 0)
        return NULL;
    struct loader *loader = malloc(sizeof(*loader));
    if (loader) {
        *loader = (struct loader){.loop = sd_event_ref(loop), .program = fd, .limits = limits};
        TAILQ_INIT(&loader->assets);
        TAILQ_INIT(&loader->inspectors);
        if (jobs_init(loader))
            return loader;
        loader_destroy(loader);
    } else {
        close(fd);
    }
    error_set(error, "out of memory");
    return NULL;
}

struct loader *loader_create(sd_event *loop, struct error *error)
{
    return loader_create_with(loop, NULL, LOADER_LIMITS, error);
}

void loader_destroy(struct loader *loader)
{
    if (!loader)
        return;
    assets_finish(loader);
    snapshots_finish(loader);
    jobs_finish(loader);
    close(loader->program);
    sd_event_unref(loader->loop);
    free(loader);
}
