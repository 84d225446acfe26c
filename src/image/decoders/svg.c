/* SVG, drawn by librsvg at the size at which it is shown. */
#include <errno.h>
#include <librsvg/rsvg.h>
#include <math.h>
#include <string.h>

#include "../module.h"
#include "svg_document.h"

/* An SVG that covers the screen can reach far past it; beyond this it is drawn smaller. */
#define PIXEL_LIMIT 20e6
#define CAIRO_SIDE_LIMIT 32767

/* A canvas that is larger, as a banner at print size, counts as this large. */
#define CANVAS_SIDE 16384

#define CSS_DPI 96

struct svg {
    RsvgHandle *handle;
    RsvgRectangle canvas;
    char *page; /* NULL, or the style that fills with its background */
    cairo_surface_t *surface;
};

static bool fail(const struct image_input *input, GError *failure, struct error *error)
{
    image_input_fail(input, failure->message, error);
    g_error_free(failure);
    return false;
}

/* Its width and height, else its viewBox, else the extent of what it draws. */
static RsvgRectangle find_canvas(RsvgHandle *handle)
{
    RsvgRectangle canvas = {0}, box;
    gboolean has_box = FALSE;
    if (rsvg_handle_get_intrinsic_size_in_pixels(handle, &canvas.width, &canvas.height))
        return canvas;
    rsvg_handle_get_intrinsic_dimensions(handle, NULL, NULL, NULL, NULL, &has_box, &box);
    if (has_box)
        return (RsvgRectangle){0, 0, box.width, box.height};
    const RsvgRectangle browser_default = {0, 0, 300, 150};
    rsvg_handle_get_geometry_for_layer(handle, NULL, &browser_default, &box, NULL, NULL);
    return (RsvgRectangle){0, 0, box.x + box.width, box.y + box.height};
}

/* librsvg gets bytes and no address, which is what keeps an SVG from opening other files. */
static bool open_svg(struct image_input *input, struct error *error)
{
    struct svg *svg = input->state = image_input_alloc(1, sizeof(*svg), error);
    GBytes *text = svg ? svg_document_read(input, &svg->page, error) : NULL;
    if (!text)
        return false;
    GError *failure = NULL;
    GInputStream *stream = g_memory_input_stream_new_from_bytes(text);
    svg->handle =
        rsvg_handle_new_from_stream_sync(stream, NULL, RSVG_HANDLE_FLAG_UNLIMITED, NULL, &failure);
    g_object_unref(stream);
    g_bytes_unref(text);
    if (!svg->handle)
        return fail(input, failure, error);
    rsvg_handle_set_dpi(svg->handle, CSS_DPI);
    svg->canvas = find_canvas(svg->handle);
    double width = svg->canvas.width, height = svg->canvas.height, longer = fmax(width, height);
    if (!(width > 0 && height > 0 && isfinite(longer)))
        return image_input_set_size(input, 0, 0, error);
    input->canvas = (struct point){width, height};
    /* Sizes are whole numbers, in which a tiny canvas would lose its shape. */
    bool whole = width == round(width) && height == round(height);
    double scale = longer > CANVAS_SIDE     ? CANVAS_SIDE / longer
                   : !whole && longer < 100 ? 100 / longer
                                            : 1;
    return image_input_set_size(input, MAX_OF(llround(width * scale), 1),
                                MAX_OF(llround(height * scale), 1), error);
}

/* It is drawn as a document of its own, since only librsvg knows all of CSS's colours. */
static void draw_page(const struct svg *svg, cairo_t *cairo)
{
    char *text =
        g_markup_printf_escaped("<svg xmlns='http://www.w3.org/2000/svg'>"
                                "<rect width='100%%' height='100%%' fill='none' style='%s'/></svg>",
                                svg->page);
    RsvgHandle *page = rsvg_handle_new_from_data((const guint8 *)text, strlen(text), NULL);
    if (page)
        rsvg_handle_render_document(page, cairo, &svg->canvas, NULL);
    g_clear_object(&page);
    g_free(text);
}

static bool start_svg(struct image_input *input, struct error *error)
{
    struct svg *svg = input->state;
    double width = input->size.width * input->request.scale.x;
    double height = input->size.height * input->request.scale.y;
    double shrink =
        fmin(1, fmin(sqrt(PIXEL_LIMIT / (width * height)), CAIRO_SIDE_LIMIT / fmax(width, height)));
    struct size size = {(int)fmax(round(width * shrink), 1), (int)fmax(round(height * shrink), 1)};
    input->rows = size;
    input->scale = (struct point){(double)size.width / input->size.width,
                                  (double)size.height / input->size.height};
    input->model = MODEL_ALPHA;
    input->premultiplied = true;

    svg->surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height);
    if (cairo_surface_status(svg->surface) != CAIRO_STATUS_SUCCESS)
        return error_set(error, IMAGE_NO_MEMORY);
    GError *failure = NULL;
    cairo_t *cairo = cairo_create(svg->surface);
    cairo_scale(cairo, size.width / svg->canvas.width, size.height / svg->canvas.height);
    if (svg->page)
        draw_page(svg, cairo);
    errno = 0;
    bool drawn = rsvg_handle_render_document(svg->handle, cairo, &svg->canvas, &failure);
    cairo_destroy(cairo);
    cairo_surface_flush(svg->surface);
    if (!drawn)
        return fail(input, failure, error);
    /* librsvg silently skips an embedded picture that it has no memory for. */
    return errno != ENOMEM || error_set(error, IMAGE_NO_MEMORY);
}

static bool read_svg(struct image_input *input, void *row, struct error *error)
{
    (void)error;
    cairo_surface_t *surface = ((struct svg *)input->state)->surface;
    memcpy(row,
           cairo_image_surface_get_data(surface) +
               (size_t)input->y * cairo_image_surface_get_stride(surface),
           (size_t)input->rows.width * CHANNELS);
    return true;
}

static void close_svg(struct image_input *input)
{
    struct svg *svg = input->state;
    cairo_surface_destroy(svg->surface);
    g_clear_object(&svg->handle);
    g_free(svg->page);
    free(svg);
}

const struct module lumad_module = {LUMAD_VERSION,
                                    {"SVG", open_svg, start_svg, read_svg, close_svg}};
