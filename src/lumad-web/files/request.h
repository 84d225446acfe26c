/*
 * Paths in requests and replies. Here and in the other files of this folder, a function that takes
 * the request has answered it when it fails.
 */
#pragma once

#include "../http.h"
#include "edit/slide_path.h"

enum path_use {
    PATH_FOLDER = 1 << 0, /* else it is a file's */
    PATH_ROOT = 1 << 1,   /* it may be empty, for the slide folder */
    PATH_NEW = 1 << 2,    /* its last name is about to be given to something */
};

/* Whether the path, which may be NULL, is one at which the daemon would look for slides. */
bool check_path(struct http_request *request, const char *path, enum path_use use);

/* The same for the name of a mask or a logo. It puts the whole path into `path`. */
bool check_asset_name(struct http_request *request, const char *folder, const char *name,
                      char path[SLIDE_PATH_LIMIT]);

/* A member of the request's body, if that is a string; else NULL. */
const char *body_text(const struct http_request *request, const char *name);
bool body_flag(const struct http_request *request, const char *name);

/* Reads a yes or no from the query. Without a value it is yes, and if it is missing, no. */
bool query_flag(struct http_request *request, const char *name, bool *flag);

/* A string, number or boolean as the text of a setting; NULL for any other value. Free it. */
char *setting_text(const json_t *value);

/* The main name of a value of `order` or `fit`, as `cover` for `crop`; else NULL. */
const char *main_keyword(const char *key, const char *value);

/* Replies with what an errno value means for that path. Returns false. */
bool fail_on(struct http_request *request, const char *path, int cause);

/* The prefix, the path percent-encoded, and the suffix. */
json_t *json_url(const char *prefix, const char *path, const char *suffix);

/* An object with the `name`, `path` and `url` of a file or folder. */
json_t *json_file(const char *path);

/* That object with `ok`, and with `size` unless it is negative. */
void reply_with_file(struct http_request *request, unsigned status, const char *path, int64_t size);

/* "a 2.jpg" for "a.jpg" and 2. False if the name would be too long. */
bool number_name(char numbered[NAME_MAX + 1], const char *name, int number);

/* How many numbered names are tried. */
#define NUMBER_LIMIT 10000
