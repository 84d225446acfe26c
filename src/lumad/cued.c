/* Calls with --after or --at. */
#include <sys/resource.h>
#include <time.h>

#include "control/reply.h"
#include "lumad/call.h"
#include "util/value.h"

/* Descriptors that cues may not take: each client's two, and the loader's and the display's. */
#define RESERVED_DESCRIPTORS (2 * CLIENT_LIMIT + 256)

/* The lists of cues. From LIST_SIGNS on, each sign's own. */
enum { LIST_WALL, LIST_SHARED, LIST_SIGNS };

static size_t list_count(const struct daemon *daemon)
{
    return LIST_SIGNS + daemon->sign_count;
}

static struct cues *cues_at(struct daemon *daemon, size_t index)
{
    if (index >= LIST_SIGNS)
        return &daemon->signs[index - LIST_SIGNS]->cues;
    return index == LIST_WALL ? &daemon->wall_cues : &daemon->shared_cues;
}

/* Each update reads it, and one follows whenever a show's clock stops or starts. */
static usec_t shared_clock(struct daemon *daemon, usec_t now)
{
    usec_t most = 0;
    for (size_t i = 0; i < daemon->sign_count; i++) {
        struct sign *sign = daemon->signs[i];
        usec_t passed = MAX_OF(player_clock(sign->player, now) - sign->clock_counted, 0);
        sign->clock_counted += passed;
        most = MAX_OF(most, passed);
    }
    daemon->shared_clock += most;
    return daemon->shared_clock;
}

static usec_t clock_at(struct daemon *daemon, size_t index, struct moment at)
{
    if (index >= LIST_SIGNS)
        return player_clock(daemon->signs[index - LIST_SIGNS]->player, at.now);
    return index == LIST_WALL ? at.wall : shared_clock(daemon, at.now);
}

static bool clock_runs(const struct daemon *daemon, size_t index)
{
    bool runs = index == LIST_WALL;
    for (size_t i = 0; i < daemon->sign_count; i++)
        if (index == LIST_SHARED || index == LIST_SIGNS + i)
            runs |= player_running(daemon->signs[i]->player);
    return runs;
}

static bool has_room(struct call *call)
{
    size_t count = 0, files = 0;
    for (size_t i = 0; i < list_count(call->daemon); i++)
        count += cues_at(call->daemon, i)->count;
    if (count >= CUE_LIMIT)
        return error_set(&call->error, "too many cues: the limit is %d", CUE_LIMIT);
    struct rlimit limit;
    if (call->fd < 0 || getrlimit(RLIMIT_NOFILE, &limit) < 0)
        return true;
    for (const struct call *other = call->daemon->calls; other; other = other->next)
        files += other->fd >= 0;
    return files + RESERVED_DESCRIPTORS <= MAX_OF(limit.rlim_cur, RESERVED_DESCRIPTORS + 16) ||
           error_set(&call->error, "too many cues with files for the daemon's limit on open files");
}

static struct cues *find_time(struct call *call, usec_t *due)
{
    const char *after = options_get(&call->request.options, "after");
    const char *time = options_get(&call->request.options, "at");
    size_t count;
    struct sign **signs = call_signs(call, &count);
    if (!signs)
        return NULL;
    if (after ? !value_duration(after, due, &call->error)
              : !request_wall_time(time, clock_wall(), due, &call->error)) {
        error_set(&call->error, "--%s: %s", after ? "after" : "at", call->error.text);
        return NULL;
    }
    if (!after)
        return &call->daemon->wall_cues;
    size_t list = options_get(&call->request.options, "display")
                      ? LIST_SIGNS + (size_t)(signs - call->daemon->signs)
                      : LIST_SHARED;
    *due += clock_at(call->daemon, list, moment_now());
    return cues_at(call->daemon, list);
}

void cued_add(struct call *call)
{
    struct daemon *daemon = call->daemon;
    struct cue cue = {.id = daemon->last_cue % INT_MAX + 1, .command = call};
    struct cues *cues = find_time(call, &cue.due);
    /* Made only to check it: the config may be another by the time that it is due. */
    struct change *change = NULL;
    if (cues && has_room(call) &&
        (!(call->request.command->takes & TAKES_CHANGE) || (change = call_change(call))) &&
        (cues_add(cues, cue) || error_set(&call->error, "out of memory"))) {
        call->cue = daemon->last_cue = cue.id;
        json_object_set_new(call->reply, "id", json_integer(cue.id));
        if (!call->request.wait && !(change && verify_start(call, change)))
            call_answer(call, NULL);
        daemon_poke(daemon);
    } else {
        call_end(call, call->error.text);
    }
    change_unref(change);
}

static json_t *describe(const struct cue *cue, usec_t clock, bool on_wall)
{
    const struct request *request = &((const struct call *)cue->command)->request;
    json_t *arguments = json_array();
    for (size_t i = 0; i < MIN_OF(request->options.argument_count, 32); i++) {
        char start[256];
        snprintf(start, sizeof(start), "%s", request->options.arguments[i]);
        json_array_append_new(arguments, json_text(start));
    }
    return json_pack("{sisssosssI}", "id", cue->id, "command", request->command->name, "arguments",
                     arguments, "clock", on_wall ? "wall" : "show", "remaining_ms",
                     (json_int_t)(MAX_OF(cue->due - clock, 0) / MSEC));
}

void cued_list(struct call *call)
{
    json_t *list = json_array();
    struct moment at = moment_now();
    for (size_t i = 0; i < list_count(call->daemon); i++) {
        const struct cues *cues = cues_at(call->daemon, i);
        for (size_t k = 0; k < cues->count; k++)
            json_array_append_new(
                list, describe(&cues->at[k], clock_at(call->daemon, i, at), i == LIST_WALL));
    }
    json_object_set_new(call->reply, "cues", list);
    call_end(call, NULL);
}

static void drop(struct call *cued)
{
    if (cued->client)
        call_answer(cued, "the cue was cancelled");
    call_destroy(cued);
}

bool cued_drop(struct daemon *daemon, int id)
{
    for (size_t i = 0; i < list_count(daemon); i++) {
        struct call *cued = cues_cancel(cues_at(daemon, i), id);
        if (cued) {
            drop(cued);
            daemon_poke(daemon);
            return true;
        }
    }
    return false;
}

void cued_cancel(struct call *call)
{
    int id;
    bool ok = value_int(call->request.options.arguments[0], 1, INT_MAX, &id, &call->error) &&
              (cued_drop(call->daemon, id) || error_set(&call->error, "there is no cue %d", id));
    call_end(call, ok ? NULL : call->error.text);
}

void cued_drop_all(struct cues *cues)
{
    for (struct call *cued; (cued = cues_take(cues, FOREVER));)
        drop(cued);
    cues_finish(cues);
}

/* A cue that is due waits for room in the queue rather than be lost. */
static bool queue_is_full(const struct daemon *daemon)
{
    for (size_t i = 0; i < daemon->sign_count; i++)
        if (daemon->signs[i]->player->queued >= QUEUE_LIMIT)
            return true;
    return false;
}

usec_t cued_run(struct daemon *daemon, struct moment at)
{
    usec_t deadline = FOREVER;
    for (size_t i = 0; i < list_count(daemon); i++) {
        struct cues *cues = cues_at(daemon, i);
        usec_t clock = clock_at(daemon, i, at);
        if (i != LIST_WALL)
            cues_forgive_stall(cues, clock);
        for (struct call *call; !queue_is_full(daemon) && (call = cues_take(cues, clock));)
            call_perform(call);
        if (cues->count && clock_runs(daemon, i))
            deadline = MIN_OF(deadline, at.now + cues_next(cues) - clock);
    }
    return queue_is_full(daemon) ? FOREVER : deadline;
}
