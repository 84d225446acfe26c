#include "file_names.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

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

/* False if the text is not UTF-8, or longer than a name. */
static bool lower_case(wchar_t wide[NAME_MAX + 1], const char *text)
{
    size_t length = mbsrtowcs(wide, &text, NAME_MAX + 1, &(mbstate_t){0});
    for (size_t i = 0; length <= NAME_MAX && i < length; i++)
        wide[i] = (wchar_t)towlower((wint_t)wide[i]);
    return length <= NAME_MAX;
}

bool name_contains(const char *name, const char *part)
{
    wchar_t wide_name[NAME_MAX + 1], wide_part[NAME_MAX + 1];
    if (lower_case(wide_name, name) && lower_case(wide_part, part))
        return wcsstr(wide_name, wide_part);
    return strcasestr(name, part);
}
