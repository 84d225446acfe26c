#include "asset_check.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "file_names.h"
#include "lumafx.h"

/* `label` is what comes before the path in lumafx's messages about the file. */
static bool try_file(struct http_request *request, struct lumafx_run *run, const char *label,
                     const char *path)
{
    char subject[PATH_MAX + 16];
    snprintf(subject, sizeof(subject), "%s%s: ", label, path);
    run->subject = subject;
    lumafx_add(run, "--size=320x180");
    int output = lumafx_run_once(request, run);
    run->subject = NULL;
    lumafx_finish(run);
    if (output >= 0)
        close(output);
    return output >= 0;
}

bool check_mask(struct http_request *request, const char *name, const char *path)
{
    (void)name;
    struct lumafx_run run = {".png", .input = -1};
    lumafx_add(&run, "render");
    lumafx_add(&run, "black");
    lumafx_add(&run, "white");
    lumafx_add(&run, "--mask=%s", path);
    lumafx_add(&run, "--progress=0.5");
    return try_file(request, &run, "mask: ", path);
}

bool check_logo(struct http_request *request, const char *name, const char *path)
{
    if (strcmp(kind_by_name(name), "video") == 0)
        return http_fail(request, MHD_HTTP_UNPROCESSABLE_CONTENT, "a logo has to be a picture");
    struct lumafx_run run = {".png", .input = -1};
    lumafx_add(&run, "still");
    lumafx_add(&run, "%s", path);
    return try_file(request, &run, "", path);
}
