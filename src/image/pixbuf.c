/* The formats that gdk-pixbuf decodes. Each is held whole in memory. */
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "color.h"
#include "container.h"

/* An SVG that covers the screen can reach far past it; beyond this it is drawn smaller. */
#define SVG_PIXELS 20e6
#define SVG_SIDE 32767

struct kind {
    const char *name, *module, *package;
    container_check *check;
};

struct pixbuf {
    const struct kind *kind;
    struct excerpt excerpt;
    struct error *error;
    struct size drawn; /* the size to draw an SVG at, else 0x0 */
    bool refused;
    GdkPixbuf *picture;
    int y;
};

static void on_size(GdkPixbufLoader *loader, int width, int height, void *data)
{
    struct source *source = data;
    struct pixbuf *pixbuf = source->state;
    pixbuf->refused = !source_set_size(source, width, height, pixbuf->error);
    if (pixbuf->refused)
        gdk_pixbuf_loader_set_size(loader, 0, 0);
    else if (pixbuf->drawn.width)
        gdk_pixbuf_loader_set_size(loader, pixbuf->drawn.width, pixbuf->drawn.height);
}

/* libheif's loader gives its reason only as a warning, which would name no file in the log. */
static void on_warning(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    (void)domain;
    (void)level;
    GError **warning = data;
    if (!*warning)
        *warning = g_error_new_literal(GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_FAILED, message);
}

static bool feed_bytes(GdkPixbufLoader *loader, const void *bytes, size_t size, GError **failure)
{
    return size == 0 || gdk_pixbuf_loader_write(loader, bytes, size, failure);
}

static bool feed(struct source *source, GdkPixbufLoader *loader, GError **failure)
{
    const struct pixbuf *pixbuf = source->state;
    const struct excerpt *excerpt = &pixbuf->excerpt;
    uint8_t bytes[65536];
    bool ok = feed_bytes(loader, excerpt->head, excerpt->head_size, failure);
    for (int64_t at = excerpt->from; ok && at < excerpt->to; at += (int64_t)sizeof(bytes)) {
        size_t size = MIN_OF(excerpt->to - at, (int64_t)sizeof(bytes));
        ok = source_read_at(source, at, bytes, size) && feed_bytes(loader, bytes, size, failure) &&
             !pixbuf->refused;
    }
    return ok && feed_bytes(loader, excerpt->tail, strlen(excerpt->tail), failure);
}

/* The loader gets bytes and no address, which is what keeps an SVG from opening other files. */
static bool decode(struct source *source, struct error *error)
{
    struct pixbuf *pixbuf = source->state;
    const struct kind *kind = pixbuf->kind;
    GError *failure = NULL, *warning = NULL;
    GdkPixbufLoader *loader = gdk_pixbuf_loader_new_with_type(kind->module, &failure);
    if (!loader) {
        error_set(error, "%s needs the gdk-pixbuf loader in the package %s (%s)", kind->name,
                  kind->package, failure->message);
        g_error_free(failure);
        return false;
    }
    pixbuf->error = error;
    g_signal_connect(loader, "size-prepared", G_CALLBACK(on_size), source);
    guint handler = g_log_set_handler(NULL, G_LOG_LEVEL_WARNING, on_warning, (void *)&warning);
    bool ok = feed(source, loader, &failure);
    ok = gdk_pixbuf_loader_close(loader, ok ? &failure : NULL) && ok && !pixbuf->refused;
    GdkPixbuf *picture = ok ? gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    g_set_object(&pixbuf->picture, picture);
    g_object_unref(loader);
    g_log_remove_handler(NULL, handler);

    const GError *cause = failure ? failure : warning;
    if (!pixbuf->picture && !pixbuf->refused) {
        if (g_error_matches(failure, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_INSUFFICIENT_MEMORY))
            error_set(error, SOURCE_NO_MEMORY);
        else
            error_set(error, "cannot decode the %s, which may be damaged or cut short: %s",
                      kind->name, cause ? g_strchomp(cause->message) : "it holds no picture");
    }
    g_clear_error(&failure);
    g_clear_error(&warning);
    return pixbuf->picture;
}

static bool read_options(struct source *source, GdkPixbuf *picture, struct error *error)
{
    const char *orientation = gdk_pixbuf_get_option(picture, "orientation");
    if (orientation && orientation[0] >= '1' && orientation[0] <= '8')
        source->orientation = orientation[0] - '0';
    const char *base64 = gdk_pixbuf_get_option(picture, "icc-profile");
    if (!base64)
        return true;
    gsize size;
    guchar *profile = g_base64_decode(base64, &size);
    bool ok = size == 0 || source_set_profile(source, profile, size, error);
    g_free(profile);
    return ok;
}

static bool open_kind(struct source *source, const struct kind *kind, struct size drawn,
                      struct error *error)
{
    struct pixbuf *pixbuf = source->state = calloc(1, sizeof(*pixbuf));
    if (!pixbuf)
        return error_set(error, SOURCE_NO_MEMORY);
    *pixbuf =
        (struct pixbuf){.kind = kind, .excerpt = {.to = source->bytes, .tail = ""}, .drawn = drawn};
    return (!kind->check || kind->check(source, &pixbuf->excerpt, error)) && decode(source, error);
}

static bool open_raster(struct source *source, struct error *error)
{
    if (!open_kind(source, source->decoder->data, (struct size){0, 0}, error))
        return false;
    GdkPixbuf *picture = ((struct pixbuf *)source->state)->picture;
    return read_options(source, picture, error) &&
           source_set_size(source, gdk_pixbuf_get_width(picture), gdk_pixbuf_get_height(picture),
                           error);
}

static bool start_raster(struct source *source, struct source_request request, struct error *error)
{
    (void)request;
    (void)error;
    const struct pixbuf *pixbuf = source->state;
    source->model = gdk_pixbuf_get_has_alpha(pixbuf->picture) ? MODEL_ALPHA : MODEL_OPAQUE;
    return true;
}

/* Drawn twice: at one pixel to learn its size, and then at the size that it will be shown at. */
static bool open_svg(struct source *source, struct error *error)
{
    return open_kind(source, source->decoder->data, (struct size){1, 1}, error);
}

static bool start_svg(struct source *source, struct source_request request, struct error *error)
{
    struct pixbuf *pixbuf = source->state;
    double width = source->size.width, height = source->size.height;
    struct point scale = request.scale;
    /* The loader keeps the proportions, so any stretching is left to the scaler. */
    if (fabs(scale.x - scale.y) * fmin(width, height) > 1)
        scale.x = scale.y = fmax(scale.x, scale.y);
    width *= scale.x;
    height *= scale.y;
    double shrink =
        fmin(1, fmin(sqrt(SVG_PIXELS / (width * height)), SVG_SIDE / fmax(width, height)));
    pixbuf->drawn =
        (struct size){(int)fmax(round(width * shrink), 1), (int)fmax(round(height * shrink), 1)};
    if (!decode(source, error))
        return false;
    source->rows = (struct size){gdk_pixbuf_get_width(pixbuf->picture),
                                 gdk_pixbuf_get_height(pixbuf->picture)};
    source->scale = (struct point){(double)source->rows.width / source->size.width,
                                   (double)source->rows.height / source->size.height};
    return start_raster(source, request, error);
}

static bool read_pixbuf(struct source *source, void *row, struct error *error)
{
    (void)error;
    struct pixbuf *pixbuf = source->state;
    int step = gdk_pixbuf_get_n_channels(pixbuf->picture);
    const guint8 *in = gdk_pixbuf_read_pixels(pixbuf->picture) +
                       (size_t)pixbuf->y++ * gdk_pixbuf_get_rowstride(pixbuf->picture);
    uint32_t *out = row;
    for (int x = 0; x < source->rows.width; x++, in += step)
        out[x] = (step == 4 ? in[3] : 0xffU) << 24 | (uint32_t)(in[0] << 16 | in[1] << 8 | in[2]);
    return true;
}

/* libtiff premultiplies alpha and the loader passes that on as straight, which darkens edges. */
static bool read_tiff(struct source *source, void *row, struct error *error)
{
    read_pixbuf(source, row, error);
    color_unpremultiply(row, source->rows.width);
    return true;
}

static void close_pixbuf(struct source *source)
{
    struct pixbuf *pixbuf = source->state;
    g_clear_object(&pixbuf->picture);
    free(pixbuf);
}

static const struct kind webp = {"WebP", "webp", "webp-pixbuf-loader", container_check_webp};
static const struct kind gif = {"GIF", "gif", "libgdk-pixbuf-2.0-0", container_check_gif};
static const struct kind bmp = {"BMP", "bmp", "libgdk-pixbuf-2.0-0", container_check_bmp};
static const struct kind tiff = {"TIFF", "tiff", "libgdk-pixbuf-2.0-0", NULL};
static const struct kind svg = {"SVG", "svg", "librsvg2-common", NULL};

/* libavif has a loader of its own, but it drops ICC profiles and refuses animations. */
static const struct kind heic = {"HEIC", "heif/avif", "heif-gdk-pixbuf", container_check_heif};
static const struct kind avif = {"AVIF", "heif/avif", "heif-gdk-pixbuf", container_check_heif};

const struct decoder webp_decoder = {open_raster, start_raster, read_pixbuf, close_pixbuf, &webp};
const struct decoder gif_decoder = {open_raster, start_raster, read_pixbuf, close_pixbuf, &gif};
const struct decoder bmp_decoder = {open_raster, start_raster, read_pixbuf, close_pixbuf, &bmp};
const struct decoder tiff_decoder = {open_raster, start_raster, read_tiff, close_pixbuf, &tiff};
const struct decoder heic_decoder = {open_raster, start_raster, read_pixbuf, close_pixbuf, &heic};
const struct decoder avif_decoder = {open_raster, start_raster, read_pixbuf, close_pixbuf, &avif};
const struct decoder svg_decoder = {open_svg, start_svg, read_pixbuf, close_pixbuf, &svg};
