/* The text job: reads an overlay's text file, and answers with a string in UTF-8. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "child.h"
#include "spec/overlay.h"
#include "util/text_decode.h"

/* UTF-16 takes up to twice the bytes of UTF-8, and a byte order mark. */
#define FILE_LIMIT (2 * OVERLAY_TEXT_LIMIT + 2)

/*
 * Whether bytes that are not UTF-8 look like Windows-1252, whose accented letters stand among plain
 * ones. In a code page for another script they come in runs, and would show as nonsense.
 */
static bool looks_western(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0, run = 0; i < size; i++) {
        run = bytes[i] >= 0xc0 ? run + 1 : 0;
        if (run > 3)
            return false;
    }
    return true;
}

static char *decode(const uint8_t *bytes, size_t size, struct error *error)
{
    bool guessed = false;
    char *text = size <= FILE_LIMIT ? text_decode(bytes, size, &guessed, error) : NULL;
    if (size > FILE_LIMIT || (text && strlen(text) > OVERLAY_TEXT_LIMIT))
        error_set(error, "the text is longer than %d KiB", OVERLAY_TEXT_LIMIT >> 10);
    else if (text && guessed && !looks_western(bytes, size))
        error_set(error, "its encoding is unknown; save it as UTF-8");
    else
        return text;
    free(text);
    return NULL;
}

bool run_text(struct task *task)
{
    static uint8_t bytes[FILE_LIMIT + 1];
    if (!task_open(task, (const char *)(task->request + 1)))
        return false;
    bool had_holes = file_has_holes(task->file);
    size_t size = 0;
    ssize_t got;
    errno = 0;
    while ((got = pread(task->file, bytes + size, sizeof(bytes) - size, (off_t)size)) > 0)
        size += (size_t)got;
    if (got < 0)
        return error_set(&task->reply.error, "%s", strerror(errno));
    char *text = decode(bytes, size, &task->reply.error);
    char *result = NULL;
    if (task_check_read(task, had_holes, text) && text)
        result = task_payload(task, strlen(text) + 1);
    if (result)
        memcpy(result, text, strlen(text) + 1);
    free(text);
    return result;
}
