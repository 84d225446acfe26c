/*
 * Runs lumafx, whose confined loader and decoder open the file. Only one runs at a time, below the
 * priority of the daemon's own children.
 */
#pragma once

#include <limits.h>

#include "../http.h"

#define LUMAFX_WORD_LIMIT 64

struct lumafx_run {
    const char *ending;  /* of the output: ".jpg", ".png" or ".webp" */
    int input;           /* its standard input, or -1 */
    const char *subject; /* what its messages call the file that may be at fault, or NULL */

    char *words[LUMAFX_WORD_LIMIT + 2];
    size_t count;
    bool incomplete; /* a word could not be added */

    /* Why that file cannot be used, without its name, if that is why the run has failed. */
    struct error refusal;
};

/* Adds an argument. */
PRINTF_LIKE(2) void lumafx_add(struct lumafx_run *run, const char *format, ...);
void lumafx_finish(struct lumafx_run *run);

/* Waits until no other run has the turn. False, with a reply, if the client has given up. */
bool lumafx_take_turn(struct http_request *request);
void lumafx_end_turn(void);

/* With the turn: runs it, and gives the path of its output, which the caller moves or removes. */
bool lumafx_run(struct http_request *request, struct lumafx_run *run, char output[PATH_MAX]);

/* All of that, for an output that is not kept. Returns it open, or -1 with a reply. */
int lumafx_run_once(struct http_request *request, struct lumafx_run *run);
