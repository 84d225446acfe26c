/*
 * Runs everything that opens a user's file in a child process: a fresh exec of lumad-loader for
 * each job, at low priority and under a cap on memory and time. The result comes back as sealed
 * memory. Nothing here blocks, and no callback is made from inside the call that asks for it.
 */
#pragma once

#include <systemd/sd-event.h>

#include "util/base.h"

struct loader;

/* Blocks SIGCHLD, so call it before any thread starts. Fails if lumad-loader is not found. */
struct loader *loader_create(sd_event *loop, struct error *error);

/* Everything that was made from the loader is released first. */
void loader_destroy(struct loader *loader);
