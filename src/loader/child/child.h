/* lumad-loader: does one job and exits, which is also how it frees its memory. */
#pragma once

#include "../protocol.h"

struct task {
    const struct job_request *request;
    int file; /* the slide's image or the mask's file, or -1 */
    struct job_reply reply;
    void *mapping;
    size_t mapped;
};

/* Maps a whole file for reading, or returns NULL. */
void *map_whole(int fd, size_t *size);

/* Makes the result `size` bytes long and returns it, or sets the error. Called at most once. */
void *task_payload(struct task *task, size_t size);

/* The payload of an earlier result, or NULL. */
void *task_input(const struct task *task, int input, size_t *size);

/* Whether the request's viewport can be drawn. If not, it sets the error. */
bool task_check_viewport(struct task *task);

/* Writes the reply and seals it. */
bool task_send_reply(struct task *task);

/* Opens a regular file as `task->file` and sets the reply's version, or sets the error. */
bool task_open(struct task *task, const char *path);

/* As task_open(), for the path or descriptor in the request. True if the job reads no file. */
bool task_open_requested(struct task *task);

/* Whether a recently written file has parts that are still unwritten. Accepts -1. */
bool file_has_holes(int fd);

/*
 * Call it right after decoding, with errno as that left it. Returns `drawn`, unless the file was
 * being written meanwhile. A failure that is not the drive's becomes REPLY_REFUSED.
 */
bool task_check_read(struct task *task, bool had_holes, bool drawn);

/* As task_check_read(), for a video: fails if part of it is missing or may still be on its way. */
bool task_check_video(struct task *task, bool had_holes);

/* Checks that a clip of the reply's kind is whole, as far as that shows without decoding it. */
bool task_check_clip(struct task *task, bool had_holes);

/* Draws a slide. Like every job, it returns false with the reply's error set. */
bool run_slide(struct task *task);

/* Opens and draws the slide's image and its partner. The reply says which of them failed. */
bool draw_pair(struct task *task, const struct frame *inner);

/* Builds a mask, unless the parent's copy is still current. */
bool run_mask(struct task *task);

/* Draws an overlay's sheet. */
bool run_overlay(struct task *task);

/* Reads an overlay's text file. */
bool run_text(struct task *task);

/* Encodes a frame as a PNG in base64. */
bool run_screenshot(struct task *task);

/* Lists a playlist's sources. */
bool run_scan(struct task *task);

/* Checks the headers of a batch of files. */
bool run_probe(struct task *task);

/* Reads the pages, dates and shapes of a batch of files, and tells which are clips. */
bool run_inspect(struct task *task);

/* Whether the canvas is the panel's picture as it is, neither cut nor turned. */
static inline bool viewport_is_plain(const struct viewport *viewport)
{
    return viewport->rotate == 0 && viewport->window.width == viewport->canvas.width &&
           viewport->window.height == viewport->canvas.height;
}
