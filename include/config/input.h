/* [input] and [button NAME]: what each key, gesture and button on the screen does. */
#pragma once

#include "config/report.h"
#include "spec/picture_view.h"
#include "util/text.h"

struct config;

struct input_binding {
    int trigger;
    const char *command; /* as it was written */
    const char *folder;  /* where its relative paths start */
    char **words;        /* one allocation, with the text after the pointers */
    size_t word_count;   /* 0 for `none` */
};

/* How far into its picture a button may reach, so that thirds which were rounded up still fit. */
#define BUTTON_AREA_END 1.005

/* One name in a button's `scene`. */
struct button_slide {
    char *name; /* a scene's; or a file's or folder's as it was written, without its page */
    char *path; /* NULL for a scene; else that name from the ini file's folder */
    int page;   /* of a PDF; 0 for all */
};

/* A part of a picture that takes taps. */
struct button {
    const char *name;
    struct button_slide *slides; /* none where it is on every slide */
    size_t slide_count;
    struct picture_area area;
    struct input_binding binding; /* without a trigger */
};

struct input_config {
    struct input_binding *bindings; /* one at most for each trigger */
    size_t binding_count;
    struct button *buttons; /* in the order of the file */
    size_t button_count;
    usec_t idle; /* or FOREVER */
    usec_t long_press_time;
    bool grab;
    char *seat;     /* NULL where no device is to be opened */
    size_t display; /* index of the one that the touch screen lies on */
};

/* Checks of a binding that need later folders: the names of triggers, and the commands. */
struct input_checker {
    /* The trigger of that name, else 0 after offering every name to `nearest`. */
    int (*find_trigger)(const char *name, struct nearest *nearest);
    /* Whether the command can be carried out. The rest of the config is complete. */
    bool (*check_command)(const struct config *config, const struct input_binding *binding,
                          struct report *warnings, struct error *error);
};

/* NULL where nothing is bound to it. */
const struct input_binding *input_binding(const struct input_config *input, int trigger);

/* Whether the name means this page of this file: as its path, the end of that, or a folder above
 * it. */
bool button_slide_is_file(const struct button_slide *slide, const char *path, int page);
