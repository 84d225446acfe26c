#include "control/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "config/config.h"
#include "control/reply.h"

char *connection_default_path(void)
{
    char *own = config_default_socket();
    const char *named = getenv("LUMAD_SOCKET");
    if (!own || (named && *named) || access(own, F_OK) == 0)
        return own;
    free(own);
    return strdup(SYSTEM_SOCKET);
}

static bool send_all(int fd, char *line, int passed_fd)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct iovec part = {line, strlen(line)};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
    if (passed_fd >= 0) {
        message.msg_control = control;
        message.msg_controllen = sizeof(control);
        struct cmsghdr *header = CMSG_FIRSTHDR(&message);
        header->cmsg_len = CMSG_LEN(sizeof(int));
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(header), &passed_fd, sizeof(int));
    }
    while (part.iov_len) {
        ssize_t sent = sendmsg(fd, &message, MSG_NOSIGNAL);
        if (sent < 0)
            return false;
        part = (struct iovec){(char *)part.iov_base + sent, part.iov_len - sent};
        message.msg_controllen = 0;
    }
    return true;
}

bool connection_send(int fd, const char *const *words, size_t count, int passed_fd,
                     struct error *error)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_text(words[i]));
    char *line = json_array_size(array) == count ? json_line(array) : NULL;
    bool ok = (line && send_all(fd, line, passed_fd)) || error_set(error, "%s", strerror(errno));
    free(line);
    json_decref(array);
    return ok;
}
