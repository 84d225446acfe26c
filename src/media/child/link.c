#include "link.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "arena.h"
#include "sandbox/confine.h"

/* The daemon's queue covers this much time, within FRAME_LIMIT, and has at least so many frames. */
#define QUEUE_TIME (150 * MSEC)
#define QUEUE_FRAMES 3

#define KEEP_ALIVE_INTERVAL (100 * MSEC)

struct lent_frame {
    uint64_t serial; /* 0 for none */
    usec_t position;
    struct prepared_frame prepared;
};

static struct {
    int socket;
    struct media_control control;
    struct lent_frame lent[FRAME_LIMIT];
    uint64_t serial;
    usec_t last_heard; /* when it last sent a report, or woke from a wait */
    bool hardware;
} daemon_link;

void link_open(int socket, usec_t start)
{
    daemon_link.socket = socket;
    daemon_link.control.playback = (struct playback){.position = start, .end = FOREVER};
}

const struct media_control *link_control(void)
{
    return &daemon_link.control;
}

static _Noreturn void leave(void)
{
    confine_finish();
    _exit(0);
}

static void release(struct lent_frame *frame)
{
    for (size_t i = 0; i < PREPARED_BUFFER_LIMIT; i++)
        av_buffer_unref(&frame->prepared.buffers[i]);
    *frame = (struct lent_frame){0};
}

void link_receive(bool wait, int other)
{
    struct media_control *control = &daemon_link.control;
    struct pollfd events[] = {{daemon_link.socket, POLLIN, 0}, {other, POLLIN, 0}};
    for (int timeout = wait ? -1 : 0;
         poll(events, COUNT_OF(events), timeout) > 0 && events[0].revents; timeout = 0)
        if (read(daemon_link.socket, control, sizeof(*control)) != sizeof(*control))
            leave();
    if (wait && !events[1].revents)
        daemon_link.last_heard = clock_now();
    for (size_t i = 0; i < FRAME_LIMIT; i++) {
        struct lent_frame *frame = &daemon_link.lent[i];
        if (frame->serial && frame->serial < control->kept_from &&
            frame->serial != control->showing)
            release(frame);
    }
}

static struct lent_frame *find_unused(void)
{
    for (size_t i = 0; i < FRAME_LIMIT; i++)
        if (!daemon_link.lent[i].serial)
            return &daemon_link.lent[i];
    return NULL;
}

bool link_has_room(usec_t position)
{
    size_t queued = 0;
    usec_t first = position;
    for (size_t i = 0; i < FRAME_LIMIT; i++) {
        const struct lent_frame *frame = &daemon_link.lent[i];
        if (frame->serial && frame->serial != daemon_link.control.showing) {
            queued++;
            first = sooner(first, frame->position);
        }
    }
    return find_unused() && (queued < QUEUE_FRAMES || position - first < QUEUE_TIME);
}

static void send_report(struct media_report *report)
{
    report->hardware = daemon_link.hardware;
    report->jump = daemon_link.control.jump;
    while (write(daemon_link.socket, report, sizeof(*report)) < 0)
        if (errno != EINTR)
            leave();
    daemon_link.last_heard = clock_now();
}

static struct shared_layer share_layer(const struct video_layer *layer)
{
    const struct video_image *image = &layer->image;
    struct shared_layer shared = {.layout = image->layout,
                                  .matrix = image->matrix,
                                  .full_range = image->full_range,
                                  .size = image->size,
                                  .from = layer->from,
                                  .to = layer->to};
    for (int plane = 0; plane < video_plane_count(image); plane++) {
        shared.offsets[plane] = arena_offset(image->planes[plane]);
        shared.strides[plane] = image->strides[plane];
    }
    return shared;
}

bool link_send_frame(struct preparer *preparer, const AVFrame *frame, struct frame_report report,
                     struct error *error)
{
    struct lent_frame *lent = find_unused();
    if (!prepare_frame(preparer, frame, &lent->prepared, error)) {
        release(lent);
        return false;
    }
    lent->position = report.position;
    lent->serial = report.serial = ++daemon_link.serial;
    report.size = lent->prepared.size;
    report.background = lent->prepared.background;
    report.layer_count = lent->prepared.layer_count;
    for (size_t i = 0; i < report.layer_count; i++)
        report.layers[i] = share_layer(&lent->prepared.layers[i]);
    send_report(&(struct media_report){.type = REPORT_FRAME, .frame = report});
    return true;
}

void link_keep_alive(void)
{
    if (clock_now() - daemon_link.last_heard > KEEP_ALIVE_INTERVAL)
        send_report(&(struct media_report){.type = REPORT_BUSY});
}

void link_set_hardware(bool in_use)
{
    if (daemon_link.hardware == in_use)
        return;
    daemon_link.hardware = in_use;
    send_report(&(struct media_report){.type = REPORT_BUSY});
}

void link_warn(const char *format, ...)
{
    struct media_report report = {.type = REPORT_WARNING};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report.end.cause, sizeof(report.end.cause), format, arguments);
    va_end(arguments);
    send_report(&report);
}

void link_send_end(const char *cause, bool refused, usec_t last_good)
{
    struct media_report report = {.type = REPORT_END, .end = {last_good, refused, ""}};
    memcpy(report.end.cause, cause, strnlen(cause, sizeof(report.end.cause) - 1));
    send_report(&report);
}
