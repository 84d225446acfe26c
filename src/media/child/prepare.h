/* From a decoded frame to the layers that the daemon draws. */
#pragma once

#include <libavformat/avformat.h>

#include "pixel/video.h"
#include "spec/slide.h"
#include "util/base.h"

#define PREPARED_BUFFER_LIMIT 4

struct prepared_frame {
    struct size size; /* of the whole picture, upright and in square pixels */
    uint32_t background;
    size_t layer_count;
    struct video_layer layers[VIDEO_LAYER_LIMIT]; /* their planes lie in the arena */
    /* References that keep those planes, or NULL. The caller drops them when the daemon is done. */
    AVBufferRef *buffers[PREPARED_BUFFER_LIMIT];
};

struct preparer;

/*
 * `stream` has what the container says of rotation, pixel shape and colour, and is NULL for a clip
 * that libavformat does not read. The arguments outlive the preparer. NULL when out of memory.
 */
struct preparer *preparer_create(const struct slide_spec *spec, const struct viewport *viewport,
                                 const AVStream *stream);

/* Accepts NULL. */
void preparer_destroy(struct preparer *preparer);

/*
 * Fills `out`, which starts zeroed. The frame is in ordinary memory or in the arena, where it is
 * one buffer, `buf[0]`; it must not be written, since the decoder refers to it. Its size and format
 * may differ from the last one's, and frames that nobody will see are left out.
 */
bool prepare_frame(struct preparer *preparer, const AVFrame *frame, struct prepared_frame *out,
                   struct error *error);

/*
 * Judges by this frame whether the clip is dark artwork that needs white behind it, as a still
 * would. False if the frame is empty, and a later one must tell.
 */
bool preparer_choose_backing(struct preparer *preparer, const AVFrame *frame);
