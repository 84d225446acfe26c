#include "file_names.h"

#include <string.h>

#include "config/slides_ini.h"
#include "spec/page.h"
#include "util/base.h"

const char *kind_by_name(const char *name)
{
    static const char *const videos[] = {".mp4", ".m4v", ".mov", ".3gp",  ".mkv", ".webm",
                                         ".avi", ".ts",  ".mts", ".m2ts", ".mpg", ".mpeg"};
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(videos); i++)
        if (strcasecmp(ending, videos[i]) == 0)
            return "video";
    return name_is_pdf(name) ? "pdf" : "picture";
}

bool name_contains(const char *name, const char *part)
{
    char folded_name[SLIDES_FOLDED_SIZE], folded_part[SLIDES_FOLDED_SIZE];
    slides_fold_name(folded_name, name);
    slides_fold_name(folded_part, part);
    return strstr(folded_name, folded_part);
}
