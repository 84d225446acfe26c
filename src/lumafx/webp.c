#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "movie.h"

/* Browsers show a frame of 10 ms or less for a tenth of a second. */
#define SHORTEST_FRAME (12 * MSEC)

/* A frame waits for the next, which takes its place if it comes too soon. So no still is lost. */
struct webp {
    WebPAnimEncoder *encoder;
    WebPConfig config;
    WebPPicture waiting;
    usec_t since;
};

static bool webp_open(struct movie *movie, struct error *error)
{
    if (MAX_OF(movie->size.width, movie->size.height) > WEBP_MAX_DIMENSION)
        return error_set(error, "a WebP has at most %d pixels a side", WEBP_MAX_DIMENSION);
    struct webp *webp = movie->state = calloc(1, sizeof(*webp));
    WebPAnimEncoderOptions options;
    if (!webp || !WebPAnimEncoderOptionsInit(&options) || !WebPConfigInit(&webp->config) ||
        !WebPPictureInit(&webp->waiting))
        return error_set(error, "cannot start libwebp");
    options.kmax = 0; /* no key frames: nobody seeks in a preview, and each is encoded twice */
    webp->config.lossless = movie->quality == 100;
    webp->config.quality = webp->config.lossless ? 25 : (float)movie->quality;
    webp->config.method = 2;
    webp->waiting.use_argb = 1;
    webp->waiting.width = movie->size.width;
    webp->waiting.height = movie->size.height;
    webp->encoder = WebPAnimEncoderNew(movie->size.width, movie->size.height, &options);
    if (!webp->encoder || !WebPPictureAlloc(&webp->waiting))
        return error_set(error, "out of memory");
    return (movie->file = output_open(movie->path, error)) != NULL;
}

static bool failed(const struct movie *movie, struct error *error)
{
    const struct webp *webp = movie->state;
    return error_set(error, "cannot encode %s: %s", movie->path,
                     WebPAnimEncoderGetError(webp->encoder));
}

static bool put(struct movie *movie, WebPPicture *picture, usec_t time, struct error *error)
{
    struct webp *webp = movie->state;
    if (time / MSEC >= INT32_MAX)
        return error_set(error, "%s would be longer than a WebP can be", movie->path);
    int msec = (int)((time + MSEC / 2) / MSEC);
    return WebPAnimEncoderAdd(webp->encoder, picture, msec, &webp->config) || failed(movie, error);
}

static bool webp_add(struct movie *movie, const struct frame *frame, usec_t time,
                     struct error *error)
{
    struct webp *webp = movie->state;
    usec_t gap = MAX_OF(SHORTEST_FRAME, movie->fps ? SECOND * 9 / 10 / movie->fps : 0);
    if (movie->count++ > 0 && time - webp->since >= gap) {
        if (!put(movie, &webp->waiting, webp->since, error))
            return false;
        webp->since = time;
    }
    for (int y = 0; y < frame->size.height; y++) {
        const uint32_t *row = frame_row(frame, y);
        uint32_t *out = webp->waiting.argb + (size_t)y * webp->waiting.argb_stride;
        for (int x = 0; x < frame->size.width; x++)
            out[x] = row[x] | 0xff000000;
    }
    return true;
}

static bool webp_close(struct movie *movie, bool complete, usec_t end, struct error *error)
{
    struct webp *webp = movie->state;
    if (!webp)
        return false;
    WebPData data = {0};
    complete = complete && put(movie, &webp->waiting, webp->since, error) &&
               put(movie, NULL, MAX_OF(end, webp->since + SHORTEST_FRAME), error) &&
               (WebPAnimEncoderAssemble(webp->encoder, &data) || failed(movie, error));
    if (complete)
        fwrite(data.bytes, 1, data.size, movie->file);
    complete = output_close(movie->file, movie->path, complete, error);
    WebPDataClear(&data);
    WebPPictureFree(&webp->waiting);
    WebPAnimEncoderDelete(webp->encoder);
    free(webp);
    return complete;
}

const struct movie_format movie_webp = {webp_open, webp_add, webp_close};
