#include "store/state_file.h"

#include <stdlib.h>
#include <string.h>

#include "state_decode.h"
#include "state_encode.h"
#include "util/log.h"

/* Flash wears out. The show's own progress is saved this often at most. */
#define SAVE_EVERY (60 * SECOND)
/*
 * Commands are saved at once, but a stream of them only every few seconds. The burst counts writes,
 * and one command can cause four: as a cue is given and falls due, and as its message comes up.
 */
#define COMMAND_BURST 60
#define COMMAND_EVERY (5 * SECOND)
#define BURST_TIME ((COMMAND_BURST - 1) * COMMAND_EVERY)
/* How long a save waits for the copies of its pictures, before it goes ahead without them. */
#define PICTURE_TIMEOUT (3 * SECOND)
/* How long the start and the exit wait for a drive that does not answer. */
#define START_TIMEOUT SECOND
#define EXIT_TIMEOUT (3 * SECOND)

enum file_status { STATUS_UNREAD, STATUS_WRITABLE, STATUS_LATER_FORMAT };

struct state_file {
    const struct state_file_listener *listener;
    void *data;
    char *path; /* NULL for none */
    enum file_status status;
    bool restores;              /* it is the file that was named at the start */
    struct saved_state *loaded; /* from its reading until it has been restored */
    struct file_job job;
    struct state_pictures pictures;

    enum state_urgency unsaved, saving;
    usec_t saved_at;
    usec_t busy_until;  /* each save moves this on by COMMAND_EVERY, which limits their rate */
    usec_t pictures_by; /* while a save waits for copies; else 0 */
};

void state_file_mark_dirty(struct state_file *file, enum state_urgency urgency)
{
    file->unsaved = MAX_OF(file->unsaved, urgency);
}

/* Checks the format of the text that was read, and decodes it if it is to be restored. */
static void parse(struct state_file *file, const char *text, size_t size)
{
    json_error_t fault;
    json_t *root = json_loadb(text, size, 0, &fault);
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    if (format > STATE_FORMAT) {
        file->status = STATUS_LATER_FORMAT;
        log_warning("leaving the state file %s alone: its format, %lld, is of a later lumad",
                    file->path, (long long)format);
    } else if (format < 1 || !json_is_array(json_object_get(root, "displays"))) {
        log_warning("ignoring the damaged state file %s: %s", file->path,
                    root ? "it has no format or no displays" : fault.text);
    } else if (file->restores) {
        file->loaded = state_decode(root, file->path, &file->pictures);
        if (!file->loaded)
            log_warning("ignoring the state file %s: out of memory", file->path);
    }
    json_decref(root);
}

/* A read or a write has ended. After a failed write, its changes are unsaved again. */
static void on_job_done(void *data, enum file_result result, const char *output, size_t size)
{
    struct state_file *file = data;
    if (file->status == STATUS_UNREAD && result != FILE_FAILED) {
        file->status = STATUS_WRITABLE;
        if (result == FILE_DONE)
            parse(file, output, size);
    } else if (result == FILE_FAILED) {
        state_file_mark_dirty(file, file->saving);
    }
    file->saving = STATE_SAVED;
    file->listener->wake(file->data);
}

/* A picture's copy has ended. If it is whole, the file can name it now. */
static void on_picture(void *data)
{
    struct state_file *file = data;
    if (!file->pictures.job.failures)
        state_file_mark_dirty(file, STATE_COMMAND);
    file->listener->wake(file->data);
}

struct state_file *state_file_create(sd_event *loop, const struct state_file_listener *listener,
                                     void *data)
{
    struct state_file *file = malloc(sizeof(*file));
    if (!file)
        return NULL;
    *file = (struct state_file){.listener = listener, .data = data, .saved_at = clock_now()};
    file_job_init(&file->job, loop, on_job_done, file);
    state_pictures_init(&file->pictures, loop, on_picture, file);
    return file;
}

/* Cancels the jobs, and drops all that is known about the present path. */
static void forget_path(struct state_file *file)
{
    file_job_cancel(&file->job);
    state_pictures_clear(&file->pictures);
    state_decoded_free(file->loaded);
    free(file->path);
    file->loaded = NULL;
    file->path = NULL;
    file->status = STATUS_UNREAD;
    file->restores = false;
}

void state_file_destroy(struct state_file *file)
{
    if (file)
        forget_path(file);
    free(file);
}

/* Starts the job that reads the file. */
static void start_reading(struct state_file *file)
{
    file_job_start(&file->job, &(struct file_request){FILE_READ_STATE, file->path, .fd = -1});
}

void state_file_set_path(struct state_file *file, const char *path)
{
    if (path && file->path && strcmp(path, file->path) == 0)
        return;
    forget_path(file);
    file->path = path ? strdup(path) : NULL;
    state_file_mark_dirty(file, STATE_COMMAND);
}

void state_file_load(struct state_file *file, const char *path)
{
    state_file_set_path(file, path);
    file->unsaved = STATE_SAVED;
    file->restores = true;
    if (!file->path)
        return;
    start_reading(file);
    if (!file_job_wait(&file->job, START_TIMEOUT))
        log_warning("the state file %s does not answer; starting without it", file->path);
}

const struct saved_state *state_file_loaded(const struct state_file *file)
{
    return file->loaded;
}

void state_file_restore(struct state_file *file)
{
    if (!file->loaded)
        return;
    file->listener->restore(file->data, file->loaded, file->path);
    state_decoded_free(file->loaded);
    file->loaded = NULL;
    file->listener->wake(file->data);
}

/* Asks for a copy of each picture that the state would name now. */
static void want_pictures(struct state_file *file)
{
    struct saved_state state = {0};
    file->listener->collect(file->data, &state);
    for (size_t i = 0; i < state.display_count; i++)
        state_pictures_want(&file->pictures, state.displays[i].message.request.picture, true);
    for (size_t i = 0; i < state.cue_count; i++)
        state_pictures_want(&file->pictures, state.cues[i].request.picture, false);
    free(state.displays);
    free(state.cues);
}

/* Collects the state, and starts the job that writes it. */
static void start_writing(struct state_file *file)
{
    struct saved_state state = {0};
    bool collected = file->listener->collect(file->data, &state);
    char *text = collected ? state_encode(&state, &file->pictures) : NULL;
    char *kept = state_pictures_list(&file->pictures);
    if (text && kept &&
        file_job_start(&file->job, &(struct file_request){FILE_WRITE_STATE, file->path, text, kept,
                                                          .fd = -1})) {
        file->saving = file->unsaved;
        file->unsaved = STATE_SAVED;
    }
    free(kept);
    free(text);
    free(state.displays);
    free(state.cues);
}

/* When the unsaved changes may be written, or FOREVER if there are none. */
static usec_t save_due(const struct state_file *file)
{
    const usec_t due[] = {
        [STATE_SAVED] = FOREVER,
        [STATE_PROGRESS] = file->saved_at + SAVE_EVERY,
        [STATE_COMMAND] = file->busy_until - BURST_TIME,
        [STATE_ALERT] = 0,
    };
    return file->job.failures ? file->job.retry_at : due[file->unsaved];
}

/*
 * Copies pictures, and writes the file if that is due. Returns when it is next needed. No write may
 * be under way, since that would delete a copy which is begun meanwhile.
 */
static usec_t save_when_due(struct state_file *file, usec_t now)
{
    if (state_pictures_prune(&file->pictures))
        state_file_mark_dirty(file, STATE_PROGRESS);
    usec_t due = save_due(file);
    if (now >= due)
        want_pictures(file);
    usec_t copy_at = state_pictures_copy(&file->pictures, file->path, now);
    if (now < due)
        return MIN_OF(due, copy_at);
    if (!file->pictures_by)
        file->pictures_by = now + PICTURE_TIMEOUT;
    if (state_pictures_pending(&file->pictures) && now < file->pictures_by)
        return file->pictures_by;
    start_writing(file);
    file->pictures_by = 0;
    file->saved_at = now;
    file->busy_until = CLAMP_TO(file->busy_until, now, now + BURST_TIME) + COMMAND_EVERY;
    return file_job_is_busy(&file->job) ? FOREVER : MAX_OF(file->job.retry_at, now + SECOND);
}

usec_t state_file_update(struct state_file *file, usec_t now)
{
    struct file_job *job = &file->job;
    usec_t deadline = FOREVER;
    if (!file->path || file->status == STATUS_LATER_FORMAT)
        return FOREVER;
    if (file->loaded) {
        /* Nothing is saved in this pass: the restored state takes effect only in the next. */
        state_file_restore(file);
        return FOREVER;
    }
    if (file->status == STATUS_UNREAD && !file_job_is_busy(job) && now >= job->retry_at)
        start_reading(file);
    if (!file_job_is_busy(job))
        deadline = file->status == STATUS_UNREAD ? job->retry_at : save_when_due(file, now);
    deadline = MIN_OF(deadline, file_job_deadline(job, now));
    return MIN_OF(deadline, file_job_deadline(&file->pictures.job, now));
}

const char *state_file_problem(const struct state_file *file, usec_t now)
{
    if (file->status == STATUS_LATER_FORMAT)
        return "it is of a later lumad, so it is left alone and nothing is saved";
    const char *problem = file_job_problem(&file->job, now);
    return problem ? problem : file_job_problem(&file->pictures.job, now);
}

void state_file_flush(struct state_file *file)
{
    if (!file->path)
        return;
    if (file->status == STATUS_UNREAD && !file_job_is_busy(&file->job))
        start_reading(file);
    if (!file_job_wait(&file->job, EXIT_TIMEOUT) || file->status != STATUS_WRITABLE || file->loaded)
        return;
    want_pictures(file);
    if (state_pictures_prune(&file->pictures))
        state_file_mark_dirty(file, STATE_PROGRESS);
    /* A copy that has failed before gets one more try. */
    do
        state_pictures_copy(&file->pictures, file->path, FOREVER);
    while (file_job_is_busy(&file->pictures.job) &&
           file_job_wait(&file->pictures.job, EXIT_TIMEOUT) && !file->pictures.job.failures);
    if (file->unsaved == STATE_SAVED)
        return;
    start_writing(file);
    file_job_wait(&file->job, EXIT_TIMEOUT);
}
