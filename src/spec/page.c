#include "spec/page.h"

#include <stdlib.h>
#include <string.h>

#include "spec/file_ending.h"
#include "util/base.h"

#define DIGIT_LIMIT 9 /* so that the number fits an int */

int page_from_name(const char *name, size_t *path_length)
{
    const char *mark = strrchr(name, '#');
    int page = 0;
    if (mark && mark > name && strncasecmp(mark, PAGE_MARK, strlen(PAGE_MARK)) == 0) {
        const char *number = mark + strlen(PAGE_MARK);
        size_t digits = strspn(number, "0123456789");
        if (!number[digits] && digits <= DIGIT_LIMIT)
            page = (int)strtol(number, NULL, 10);
    }
    *path_length = page ? (size_t)(mark - name) : strlen(name);
    return page;
}

bool name_is_pdf(const char *path)
{
    return file_ending(path, strlen(path)) == ENDING_PDF;
}

void slide_set_image(struct slide_spec *spec, const char *name)
{
    memset(spec->image, 0, sizeof(spec->image));
    spec->page = 0;
    if (!name)
        return;
    size_t length;
    int page = page_from_name(name, &length);
    memcpy(spec->image, name, MIN_OF(length, sizeof(spec->image) - 1));
    spec->page = page ? page : name_is_pdf(spec->image);
}
