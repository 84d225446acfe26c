#include "image_input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "container.h"
#include "format.h"
#include "image/image.h"
#include "metadata/metadata.h"
#include "picture.h"
#include "raw.h"

/*
 * Several loaders may hold duplicates of one descriptor, which share its offset, so each keeps a
 * position of its own.
 */
struct cursor {
    int fd;
    off64_t at, end;
};

static ssize_t cursor_read(void *cookie, char *bytes, size_t size)
{
    struct cursor *cursor = cookie;
    ssize_t got = pread(cursor->fd, bytes, size, cursor->at);
    cursor->at += MAX_OF(got, 0);
    return got;
}

static int cursor_seek(void *cookie, off64_t *offset, int whence)
{
    struct cursor *cursor = cookie;
    *offset += whence == SEEK_CUR ? cursor->at : whence == SEEK_END ? cursor->end : 0;
    cursor->at = *offset;
    return 0;
}

static int cursor_close(void *cookie)
{
    free(cookie);
    return 0;
}

static FILE *cursor_open(int fd)
{
    static const cookie_io_functions_t functions = {cursor_read, NULL, cursor_seek, cursor_close};
    struct stat status;
    struct cursor *cursor = fstat(fd, &status) == 0 ? malloc(sizeof(*cursor)) : NULL;
    if (!cursor)
        return NULL;
    *cursor = (struct cursor){fd, 0, status.st_size};
    FILE *file = fopencookie(cursor, "r", functions);
    if (!file)
        free(cursor);
    return file;
}

static bool fail_with_errno(struct error *error)
{
    return error_set(error, "%s", errno == ENOMEM ? IMAGE_NO_MEMORY : strerror(errno));
}

static bool measure_file(struct image_input *input, struct error *error)
{
    FILE *file = input->file;
    if (!file || fseeko(file, 0, SEEK_END) < 0)
        return fail_with_errno(error);
    input->bytes = ftello(file);
    rewind(file);
    return input->bytes > 0 || error_set(error, IMAGE_EMPTY);
}

static const struct document no_document = {.fd = -1};

static bool open_file(struct image_input *input, FILE *file, struct document document, bool probing,
                      struct error *error)
{
    *input = (struct image_input){.file = file,
                                  .probing = probing,
                                  .document = document,
                                  .orientation = 1,
                                  .colorspace = colorspace_srgb,
                                  .scale = {1, 1}};
    /* image_input_fail() reads it. */
    errno = 0;
    if (!measure_file(input, error) || !format_identify(input, error))
        return false;
    if (input->bytes > (int64_t)IMAGE_MEGABYTE_LIMIT << 20)
        return error_set(error, "the file is larger than the limit of %d MB", IMAGE_MEGABYTE_LIMIT);
    return input->decoder->open(input, error);
}

bool image_input_open(struct image_input *input, FILE *file, struct error *error)
{
    return open_file(input, file, no_document, false, error);
}

bool image_input_open_fd(struct image_input *input, int fd, struct error *error)
{
    return open_file(input, cursor_open(fd), no_document, false, error);
}

bool image_input_open_page(struct image_input *input, int fd, int page, struct error *error)
{
    struct document document = {.fd = fd, .page = page};
    return open_file(input, cursor_open(fd), document, false, error) &&
           (page <= 1 || input->document.pages ||
            error_set(error, "there is no page %d: the file is not a PDF", page));
}

bool image_input_start(struct image_input *input, struct image_input_request request,
                       struct error *error)
{
    input->request = request;
    bool enlarged = MAX_OF(request.scale.x, request.scale.y) > 1;
    return (!input->raw || !enlarged || raw_check_preview(input, error)) &&
           input->decoder->start(input, error);
}

static void unpremultiply(const struct image_input *input, void *row)
{
    bool deep = input->request.deep;
    uint16_t *words = row;
    uint8_t *bytes = row;
    uint32_t full = deep ? UINT16_MAX : UINT8_MAX;
    for (size_t at = 0; at < (size_t)input->rows.width * CHANNELS; at += CHANNELS) {
        uint32_t alpha = deep ? words[at + ALPHA] : bytes[at + ALPHA];
        for (size_t i = at; alpha && alpha != full && i < at + ALPHA; i++) {
            uint32_t value = deep ? words[i] : bytes[i];
            value = (MIN_OF(value, alpha) * full + alpha / 2) / alpha;
            if (deep)
                words[i] = value;
            else
                bytes[i] = value;
        }
    }
}

bool image_input_read(struct image_input *input, void *row, struct error *error)
{
    if (!input->decoder->read(input, row, error))
        return false;
    if (input->premultiplied)
        unpremultiply(input, row);
    input->y++;
    return true;
}

void image_input_close(struct image_input *input)
{
    if (input->state)
        input->decoder->close(input);
    if (input->file)
        fclose(input->file);
    free(input->profile);
}

bool image_input_set_size(struct image_input *input, int64_t width, int64_t height,
                          struct error *error)
{
    if (width < 1 || height < 1)
        return error_set(error, "the picture has no pixels");
    if (MAX_OF(width, height) > IMAGE_SIDE_LIMIT ||
        width * height > IMAGE_MEGAPIXEL_LIMIT * 1000000LL)
        return error_set(
            error, "%lldx%lld pixels is past the limit of %d megapixels and %d on a side",
            (long long)width, (long long)height, IMAGE_MEGAPIXEL_LIMIT, IMAGE_SIDE_LIMIT);
    input->size = input->rows = (struct size){(int)width, (int)height};
    return true;
}

bool image_input_set_profile(struct image_input *input, const void *icc, size_t size,
                             struct error *error)
{
    free(input->profile);
    input->profile = malloc(size);
    if (!input->profile)
        return error_set(error, IMAGE_NO_MEMORY);
    memcpy(input->profile, icc, size);
    input->profile_size = size;
    return true;
}

bool image_input_read_at(const struct image_input *input, int64_t offset, void *bytes, size_t size)
{
    off_t before = ftello(input->file);
    bool ok =
        fseeko(input->file, offset, SEEK_SET) == 0 && fread(bytes, 1, size, input->file) == size;
    return fseeko(input->file, before, SEEK_SET) == 0 && ok;
}

void *image_input_alloc(size_t count, size_t size, struct error *error)
{
    void *memory = calloc(MAX_OF(count, 1), MAX_OF(size, 1));
    if (!memory)
        error_set(error, IMAGE_NO_MEMORY);
    return memory;
}

uint8_t *image_input_read_all(const struct image_input *input, struct error *error)
{
    uint8_t *bytes = image_input_alloc(input->bytes, 1, error);
    if (!bytes || image_input_read_at(input, 0, bytes, input->bytes))
        return bytes;
    image_input_fail(input, "it has shrunk", error);
    free(bytes);
    return NULL;
}

bool image_input_fail(const struct image_input *input, const char *reason, struct error *error)
{
    /* Few libraries report a failed allocation, but malloc has set errno. */
    if (errno == ENOMEM || ferror(input->file))
        return fail_with_errno(error);
    if (input->ended || feof(input->file) || image_input_ends_in_zeros(input))
        return error_set(error, IMAGE_TRUNCATED);
    return error_set(error, "cannot decode the %s: %.*s", input->decoder->name,
                     (int)strcspn(reason, "\n"), reason);
}

bool image_input_is_zero_from(const struct image_input *input, int64_t offset)
{
    static const uint8_t zeros[4096];
    uint8_t block[sizeof(zeros)];
    for (int64_t at = offset; at < input->bytes; at += (int64_t)sizeof(block)) {
        size_t size = MIN_OF(input->bytes - at, (int64_t)sizeof(block));
        if (at < 0 || !image_input_read_at(input, at, block, size) ||
            memcmp(block, zeros, size) != 0)
            return false;
    }
    return offset < input->bytes;
}

bool image_input_ends_in_zeros(const struct image_input *input)
{
    return image_input_is_zero_from(input, input->bytes - 8);
}

static bool decode_and_discard(int fd, struct error *error)
{
    struct image_input input;
    bool ok = image_input_open_fd(&input, fd, error) &&
              image_input_start(&input, (struct image_input_request){.scale = {0.01, 0.01}}, error);
    void *row = ok ? image_input_alloc(input.rows.width, CHANNELS, error) : NULL;
    for (ok = row; ok && input.y < input.rows.height;)
        ok = image_input_read(&input, row, error);
    free(row);
    image_input_close(&input);
    return ok;
}

enum clip_kind image_clip_kind(int fd)
{
    struct image_input input = {.file = cursor_open(fd)};
    struct error unused;
    enum clip_kind kind = measure_file(&input, &unused) ? format_clip_kind(&input) : CLIP_NONE;
    image_input_close(&input);
    return kind;
}

enum video_end image_video_end(int fd)
{
    struct image_input input = {.file = cursor_open(fd)};
    struct error unused;
    enum video_end end = measure_file(&input, &unused) ? container_end(&input) : VIDEO_CUT_SHORT;
    image_input_close(&input);
    return end;
}

bool image_is_live_photo_clip(int fd)
{
    struct image_input input = {.file = cursor_open(fd)};
    struct error unused;
    bool marked = measure_file(&input, &unused) && container_is_live_photo(&input);
    image_input_close(&input);
    return marked;
}

void photo_read(int fd, struct photo *photo)
{
    struct image_input input = {.file = cursor_open(fd)};
    struct error unused;
    *photo = (struct photo){0};
    if (measure_file(&input, &unused))
        metadata_read(&input, photo);
    image_input_close(&input);
}

struct size photo_size(int fd)
{
    struct image_input input;
    struct error unused;
    bool ok = open_file(&input, cursor_open(fd), no_document, true, &unused);
    /* A probe of a WebP does not get as far as its size. */
    if (ok && !input.size.width) {
        image_input_close(&input);
        ok = image_input_open_fd(&input, fd, &unused);
    }
    struct size size = ok ? picture_size(&input, FIT_CONTAIN) : (struct size){0};
    image_input_close(&input);
    return size;
}

/* 1 for a PDF and 0 for another file, or -1 where too little of it is there to tell. */
static int is_document(int fd, struct error *error)
{
    struct image_input input = {.file = cursor_open(fd)};
    bool known = measure_file(&input, error) &&
                 (!image_input_is_zero_from(&input, 0) || error_set(error, IMAGE_TRUNCATED));
    int result = known ? format_is_document(&input) : -1;
    image_input_close(&input);
    return result;
}

int image_count_pages(int fd, struct error *error)
{
    int document = is_document(fd, error);
    if (document < 1)
        return document;
    struct image_input input;
    int pages = image_input_open_page(&input, fd, 0, error) ? input.document.pages : -1;
    image_input_close(&input);
    return pages;
}

static bool probe_animation(int fd, struct error *error)
{
    struct image_input input = {.file = cursor_open(fd)};
    bool ok = measure_file(&input, error) &&
              (format_animation_is_whole(&input) || error_set(error, IMAGE_TRUNCATED));
    image_input_close(&input);
    return ok;
}

bool image_probe(int fd, struct error *error)
{
    enum clip_kind kind = image_clip_kind(fd);
    if (kind == CLIP_ANIMATION)
        return probe_animation(fd, error);
    if (kind == CLIP_VIDEO)
        return image_video_end(fd) != VIDEO_CUT_SHORT || error_set(error, IMAGE_TRUNCATED);
    int pages = image_count_pages(fd, error);
    if (pages)
        return pages > 0;
    struct image_input input;
    bool ok = open_file(&input, cursor_open(fd), no_document, true, error) &&
              (!input.raw || raw_check_preview(&input, error));
    /* Only decoding tells an unfinished copy from a valid file that ends in zeros. */
    bool doubtful = ok && image_input_is_zero_from(&input, input.bytes - 64);
    image_input_close(&input);
    return doubtful ? decode_and_discard(fd, error) : ok;
}

bool image_out_of_memory(const struct error *error)
{
    return strcmp(error->text, IMAGE_NO_MEMORY) == 0;
}

bool image_is_incomplete(const struct error *error)
{
    return strcmp(error->text, IMAGE_TRUNCATED) == 0 || strcmp(error->text, IMAGE_EMPTY) == 0;
}
