#include "ini_chain.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool ini_chain_open(struct http_request *request, struct ini_chain *chain, const char *folder,
                    const struct sign_facts *facts)
{
    size_t length;
    sign_playlist_of(facts, folder, &length);
    *chain = (struct ini_chain){0};
    for (;; length += 1 + strcspn(folder + length + 1, "/")) {
        char path[SLIDE_PATH_LIMIT];
        snprintf(path, sizeof(path), "%.*s", (int)length, folder);
        struct ini_file *file = malloc(sizeof(*file));
        if (!file)
            return fail_on(request, folder, ENOMEM);
        chain->files[chain->count++] = file;
        if (!ini_file_read(request, file, path, NULL))
            return false;
        if (!folder[length])
            return true;
        /* Of the folders above, only the settings are needed. */
        folder_close(&file->folder);
        ini_text_finish(&file->text);
        memcpy(file->folder.path, path, sizeof(path));
    }
}

void ini_chain_close(struct ini_chain *chain)
{
    for (size_t i = 0; i < chain->count; i++) {
        ini_file_close(chain->files[i]);
        free(chain->files[i]);
    }
    chain->count = 0;
}

void ini_chain_look_up(const struct ini_chain *chain, const char *path, struct slide_keys *keys)
{
    slide_keys_init(keys);
    for (size_t i = 0; i < chain->count; i++) {
        size_t length = strlen(chain->files[i]->folder.path);
        slides_ini_look_up(chain->files[i]->ini, path + length + (length > 0), 0, keys);
    }
}
