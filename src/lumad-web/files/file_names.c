#include "file_names.h"

#include <string.h>

#include "config/slides_ini.h"
#include "spec/file_ending.h"

const char *kind_by_name(const char *name)
{
    enum file_ending ending = file_ending(name, strlen(name));
    return ending == ENDING_VIDEO ? "video" : ending == ENDING_PDF ? "pdf" : "picture";
}

bool name_contains(const char *name, const char *part)
{
    char folded_name[SLIDES_FOLDED_SIZE], folded_part[SLIDES_FOLDED_SIZE];
    slides_fold_name(folded_name, name);
    slides_fold_name(folded_part, part);
    return strstr(folded_name, folded_part);
}
