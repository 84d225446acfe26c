/* What all signs share, and how they tell their owner what happens. */
#pragma once

#include <jansson.h>

#include "pixel/renderer.h"
#include "show/change.h"
#include "show/moment.h"
#include "show/player.h"
#include "sign/config_generation.h"
#include "source/source.h"
#include "store/play_log.h"
#include "store/state_file.h"

struct sign;

struct sign_listener {
    /* Asks for an update pass, which comes before any client is served again. */
    void (*wake)(void *data);
    /* An event for the socket's subscribers. The listener takes over the reference. */
    void (*event)(void *data, json_t *event);
    /* One sign has ended a change that its player was given, or has failed it with `error`. */
    void (*change_done)(void *data, const struct change *change, const char *error);
    /* This sign is about to be destroyed, so its cues have to go. */
    void (*removing)(void *data, struct sign *sign);
    /* The screens are about to be closed, lent or taken back. */
    void (*handing_over)(void *data);
    /* A frame has reached a screen. Like `wake`, but the pass comes before any other event. */
    void (*flipped)(void *data);
};

struct sign_context {
    /* Set by the owner, and borrowed. */
    const struct sign_listener *listener;
    void *data;
    sd_event *loop;
    struct source_context sources;
    struct state_file *state_file;
    struct play_log *play_log;
    bool once; /* --once: end the loop after one round of the playlist */

    /* Kept by the sign_set. */
    struct config_generation *generation;
    struct blender *blender;
    usec_t frame_cost; /* of one frame on every screen that is in a transition */
    bool lent;         /* another program has the screens */

    struct notice notice; /* each sign passes it on to its player */
};

/* The config in force. */
static inline const struct config *context_config(const struct sign_context *context)
{
    return context->generation->config;
}

/* Asks for an update pass. */
static inline void context_wake(const struct sign_context *context)
{
    context->listener->wake(context->data);
}

/* Sets the notice of every sign's built-in fallback scene. */
static inline void context_set_notice(struct sign_context *context, const struct notice *notice)
{
    context->notice = *notice;
    context_wake(context);
}

/* Sends an event, which it steals, to the socket's subscribers. */
static inline void context_emit(const struct sign_context *context, json_t *event)
{
    context->listener->event(context->data, event);
}

/* Reads both clocks. */
static inline struct moment moment_now(void)
{
    return (struct moment){clock_now(), clock_wall()};
}
