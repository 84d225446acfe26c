#include "page.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include "paths.h"

#define BUILD_TREE_LINK "lumad-web-page"
/* For deflateInit2(): the largest window, with a gzip header. */
#define GZIP_WINDOW (15 + 16)

static const struct file_type {
    const char *extension, *type;
    bool compresses;
} file_types[] = {
    {".html", "text/html; charset=utf-8", true},
    {".css", "text/css; charset=utf-8", true},
    {".js", "text/javascript; charset=utf-8", true},
    {".svg", "image/svg+xml", true},
    {".webmanifest", "application/manifest+json", true},
    {".png", "image/png", false},
    {".ico", "image/x-icon", false},
};

const char *page_find_folder(void)
{
    static char folder[PATH_MAX + sizeof(BUILD_TREE_LINK)];
    char *slash =
        readlink("/proc/self/exe", folder, PATH_MAX - 1) > 0 ? strrchr(folder, '/') : NULL;
    if (slash)
        memcpy(slash + 1, BUILD_TREE_LINK, sizeof(BUILD_TREE_LINK));
    return slash && access(folder, F_OK) == 0 ? folder : LUMAD_WEB_PAGE;
}

/* NULL unless the name is one that a file of the page may have. No part may begin with a dot. */
static const struct file_type *type_of(const char *name)
{
    const char *extension = strrchr(name, '.');
    if (!extension || name[0] == '.' || strstr(name, "/."))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(file_types); i++)
        if (strcmp(extension, file_types[i].extension) == 0)
            return &file_types[i];
    return NULL;
}

/* Free it. */
static void *read_file(const char *name, size_t *size)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof(path), "%s/%s", paths.page, name) >= (int)sizeof(path))
        return NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct stat file;
    *size = fstat(fd, &file) == 0 ? (size_t)file.st_size : 0;
    void *bytes = malloc(*size + 1);
    if (bytes && read(fd, bytes, *size) != (ssize_t)*size) {
        free(bytes);
        bytes = NULL;
    }
    close(fd);
    return bytes;
}

/* Returns false, with no reply, if gzip makes it no smaller. */
static bool reply_compressed(struct http_request *request, const char *type, const void *bytes,
                             size_t size)
{
    unsigned char *packed = malloc(size + 1);
    z_stream stream = {.next_in = bytes, .avail_in = size, .next_out = packed, .avail_out = size};
    bool ok = packed &&
              deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, 8,
                           Z_DEFAULT_STRATEGY) == Z_OK &&
              deflate(&stream, Z_FINISH) == Z_STREAM_END;
    if (ok) {
        http_reply_bytes(request, MHD_HTTP_OK, type, packed, stream.total_out);
        http_add_header(request, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip");
    }
    deflateEnd(&stream);
    free(packed);
    return ok;
}

static void reply_with(struct http_request *request, const struct file_type *type,
                       const void *bytes, size_t size)
{
    char tag[24];
    snprintf(tag, sizeof(tag), "W/\"%016" PRIx64 "\"", hash_bytes(0, bytes, size));
    if (http_reply_unchanged(request, tag))
        return;
    const char *accepted = http_header(request, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    if (!type->compresses || !accepted || !strstr(accepted, "gzip") ||
        !reply_compressed(request, type->type, bytes, size))
        http_reply_bytes(request, MHD_HTTP_OK, type->type, bytes, size);
    http_add_tag(request, tag);
    http_add_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT_ENCODING);
}

void page_get(struct http_request *request)
{
    /* One at a time, so that strangers get no more than one core and one compressor's memory. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *name = *request->path ? request->path : "index.html";
    const struct file_type *type = type_of(name);
    size_t size = 0;
    pthread_mutex_lock(&lock);
    void *bytes = type ? read_file(name, &size) : NULL;
    if (bytes)
        reply_with(request, type, bytes, size);
    else
        http_fail(request, MHD_HTTP_NOT_FOUND, "there is no /%s", name);
    free(bytes);
    pthread_mutex_unlock(&lock);
}
