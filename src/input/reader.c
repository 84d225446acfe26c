#include "reader.h"

#include <libinput.h>
#include <linux/input-event-codes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>

#include "grab.h"
#include "input/seat.h"
#include "util/log.h"

/* The finger number of an absolute pointer. libinput's seat slots count from 0. */
#define POINTER_FINGER (-2)

struct reader {
    int socket;
    struct grabs grabs;
    struct tracker tracker;
    bool held[KEY_CNT];
    /* Some touch screens pose as a mouse that reports where it is. This one moved last. */
    const struct libinput_device *pointer;
    struct point pointer_at;
};

static int open_device(const char *path, int flags, void *data)
{
    return grabs_open(&((struct reader *)data)->grabs, path, flags);
}

static void close_device(int fd, void *data)
{
    grabs_close(&((struct reader *)data)->grabs, fd);
}

__attribute__((format(printf, 3, 0))) static void on_log(struct libinput *libinput,
                                                         enum libinput_log_priority level,
                                                         const char *format, va_list args)
{
    (void)libinput, (void)level;
    char line[512];
    vsnprintf(line, sizeof(line), format, args);
    log_warning("libinput: %s", text_trim(line));
}

/* Drops the press if the socket is full: the loop would act on it far too late. */
static void report(const struct reader *reader, const struct press *press)
{
    send(reader->socket, press, sizeof(*press), MSG_DONTWAIT | MSG_NOSIGNAL);
}

/* Passes an event to the tracker, and reports it if it matters to the stroke. */
static void follow_finger(struct reader *reader, int finger, enum finger_event event,
                          struct point at)
{
    struct tracker *tracker = &reader->tracker;
    if (event == FINGER_DOWN)
        tracker_down(tracker, finger, at);
    else if (event == FINGER_MOVED ? !tracker_move(tracker, finger, at)
                                   : !tracker_up(tracker, finger))
        return;
    report(reader, &(struct press){.clicked = finger == POINTER_FINGER,
                                   .finger = event,
                                   .stroke = tracker->stroke});
}

static void on_key(struct reader *reader, struct libinput_event_keyboard *event)
{
    uint32_t code = libinput_event_keyboard_get_key(event);
    bool *held = reader->held;
    if (!code || code >= KEY_CNT)
        return;
    held[code] = libinput_event_keyboard_get_key_state(event) == LIBINPUT_KEY_STATE_PRESSED;
    if (held[code])
        report(reader, &(struct press){(int)code, held[KEY_LEFTCTRL] || held[KEY_RIGHTCTRL],
                                       .alt = held[KEY_LEFTALT]});
}

static void on_button(struct reader *reader, struct libinput_event *event)
{
    struct libinput_event_pointer *button = libinput_event_get_pointer_event(event);
    uint32_t code = libinput_event_pointer_get_button(button);
    bool down = libinput_event_pointer_get_button_state(button) == LIBINPUT_BUTTON_STATE_PRESSED;
    bool touch = code == BTN_LEFT && libinput_event_get_device(event) == reader->pointer;
    if (down && code < KEY_CNT)
        report(reader, &(struct press){.code = (int)code});
    if (touch)
        follow_finger(reader, POINTER_FINGER, down ? FINGER_DOWN : FINGER_UP, reader->pointer_at);
}

static void on_pointer_moved(struct reader *reader, struct libinput_event *event)
{
    struct libinput_event_pointer *motion = libinput_event_get_pointer_event(event);
    reader->pointer = libinput_event_get_device(event);
    reader->pointer_at.x = libinput_event_pointer_get_absolute_x_transformed(motion, 1);
    reader->pointer_at.y = libinput_event_pointer_get_absolute_y_transformed(motion, 1);
    follow_finger(reader, POINTER_FINGER, FINGER_MOVED, reader->pointer_at);
}

static void on_touch(struct reader *reader, struct libinput_event_touch *event,
                     enum libinput_event_type type)
{
    int finger = libinput_event_touch_get_seat_slot(event);
    if (type == LIBINPUT_EVENT_TOUCH_UP || type == LIBINPUT_EVENT_TOUCH_CANCEL) {
        follow_finger(reader, finger,
                      type == LIBINPUT_EVENT_TOUCH_UP ? FINGER_UP : FINGER_CANCELLED,
                      (struct point){0});
    } else {
        struct point at = {libinput_event_touch_get_x_transformed(event, 1),
                           libinput_event_touch_get_y_transformed(event, 1)};
        follow_finger(reader, finger,
                      type == LIBINPUT_EVENT_TOUCH_DOWN ? FINGER_DOWN : FINGER_MOVED, at);
    }
}

static void on_event(struct reader *reader, struct libinput_event *event)
{
    enum libinput_event_type type = libinput_event_get_type(event);
    switch (type) {
    case LIBINPUT_EVENT_DEVICE_REMOVED:
        if (libinput_event_get_device(event) == reader->pointer)
            reader->pointer = NULL;
        break;
    case LIBINPUT_EVENT_KEYBOARD_KEY:
        on_key(reader, libinput_event_get_keyboard_event(event));
        break;
    case LIBINPUT_EVENT_POINTER_BUTTON:
        on_button(reader, event);
        break;
    case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
        on_pointer_moved(reader, event);
        break;
    case LIBINPUT_EVENT_TOUCH_DOWN:
    case LIBINPUT_EVENT_TOUCH_MOTION:
    case LIBINPUT_EVENT_TOUCH_UP:
    case LIBINPUT_EVENT_TOUCH_CANCEL:
        on_touch(reader, libinput_event_get_touch_event(event), type);
        break;
    default:
        break;
    }
}

static void read_events(struct reader *reader, struct libinput *libinput)
{
    struct pollfd watched[] = {{libinput_get_fd(libinput), POLLIN, 0}, {reader->socket, POLLIN, 0}};
    while (!watched[1].revents) {
        libinput_dispatch(libinput);
        grabs_retry(&reader->grabs);
        for (struct libinput_event *event; (event = libinput_get_event(libinput));) {
            on_event(reader, event);
            libinput_event_destroy(event);
        }
        poll(watched, COUNT_OF(watched), -1);
    }
}

void reader_run(const char *seat, bool grab, int socket)
{
    static const struct libinput_interface interface = {open_device, close_device};
    struct reader reader = {.socket = socket, .grabs.wanted = grab};
    struct udev *udev = udev_new();
    struct libinput *libinput = libinput_udev_create_context(&interface, &reader, udev);
    if (libinput)
        libinput_log_set_handler(libinput, on_log);
    if (libinput && libinput_udev_assign_seat(libinput, seat) == 0)
        read_events(&reader, libinput);
    else
        log_warning("cannot listen to udev, so keys and touch do nothing");
    libinput_unref(libinput);
    udev_unref(udev);
}
