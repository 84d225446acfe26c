/* The page's own files, which anyone may fetch. */
#pragma once

#include "http.h"

/* The folder beside this program in a build tree, else the installed one. */
const char *page_find_folder(void);

void page_get(struct http_request *request);
