/* What lumafx's commands share. They load, compose and draw with the same code as the daemon. */
#pragma once

#include "compose/composition.h"
#include "config/transition.h"
#include "pixel/renderer.h"
#include "util/progress.h"

enum exit_status { STATUS_DONE, STATUS_FAILED, STATUS_USAGE };

#define DEFAULT_FPS 30

/* One run of lumafx: its command line, and what it draws with. */
struct fx_job {
    struct options options;
    const char *const *arguments; /* after the command's name */
    size_t argument_count;
    const char *output;
    struct size size;
    double progress;          /* below 0 if not given */
    usec_t time;              /* how far into a clip the transition starts; below 0 if not given */
    int fps, frames, columns; /* 0 if not given */
    int depth, quality, shrink;
    const char *text; /* for `still`, or NULL */
    int simd;
    struct look look;

    struct config *config;
    sd_event *loop;
    struct source_context sources;
    struct blender *blender;
    struct error error; /* why the command did not end with STATUS_DONE */
};

enum exit_status command_render(struct fx_job *job);
enum exit_status command_still(struct fx_job *job);
enum exit_status command_mask(struct fx_job *job);
enum exit_status command_sheet(struct fx_job *job);
enum exit_status command_gallery(struct fx_job *job);
enum exit_status command_encode(struct fx_job *job);

/* Fails, with the job's error set, if the output's name has the extension of another format. */
bool check_png_output(struct fx_job *job);

static inline struct size size_shrunk(struct size size, int factor)
{
    return (struct size){(size.width + factor - 1) / factor, (size.height + factor - 1) / factor};
}

/* Scales down with a box filter of `factor` by `factor` pixels, clipped at the edges. */
void frame_shrink(const struct frame *from, const struct frame *to, int factor);

/* Whether the asset, which is NULL for lack of memory, has loaded. */
bool wait_for_asset(struct asset *asset, struct error *error);

/* A transition with its masks, between two slides. It starts zeroed. */
struct preview {
    struct transition transition;
    struct source masks[2];  /* one for each sweep, or no source */
    struct source slides[2]; /* before and after */
    usec_t hold;             /* how long an animation stays on each slide */
    usec_t starts[2];        /* where each slide's clip is as the transition starts */
};

/*
 * Loads the transition of that name, or for NULL that of --transition, with the command line's keys
 * applied. `warn` logs the warnings about those keys.
 */
enum exit_status preview_set_transition(struct preview *preview, struct fx_job *job,
                                        const char *name, bool warn);

/* Loads the job's two arguments: colours, scenes or image files. Without them, demo pictures. */
bool preview_set_slides(struct preview *preview, struct fx_job *job);

/* The two steps of that for one side: starts to load its argument, and waits for it. */
bool preview_open_slide(struct preview *preview, struct fx_job *job, int side,
                        const struct viewport *viewport);
bool preview_wait_for_slide(const struct preview *preview, struct fx_job *job, int side);

void preview_finish(struct preview *preview);

/*
 * Draws a pose of the transition, with the slides as they are at `time` after its start, which may
 * be negative. Returns whether a slide that it shows is one that moves.
 */
bool preview_draw(const struct preview *preview, struct blender *blender, struct pose pose,
                  usec_t time, const struct frame *frame);

/* False, with the job's error set, if a clip has broken off in the frames that were drawn. */
bool preview_check_clips(const struct preview *preview, struct fx_job *job);

/* Writes the transition to `path` as an animation, with its width and height divided by `shrink`.
 */
bool preview_write_movie(const struct preview *preview, struct fx_job *job, const char *path,
                         int shrink, const char *label);
