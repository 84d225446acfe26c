#include "server.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "exchange.h"
#include "peers.h"
#include "util/socket.h"
#include "util/thread.h"

#define TLS_HANDSHAKE_RECORD 0x16
#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"
/* For a request's head, and then for the pieces of its body and of the reply. */
#define CONNECTION_MEMORY ((size_t)32 << 10)

static struct MHD_Daemon *plain, *secure;
static sd_event_source *listening;

static void on_connection(void *data, struct MHD_Connection *connection, void **peer,
                          enum MHD_ConnectionNotificationCode change)
{
    (void)data;
    if (change == MHD_CONNECTION_NOTIFY_STARTED)
        *peer = peers_claim(
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else
        peer_remove(*peer);
}

/* With a certificate it speaks TLS. */
static struct MHD_Daemon *start_daemon(const struct certificate *certificate)
{
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, certificate ? certificate->chain : NULL},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, certificate ? certificate->key : NULL},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                     MHD_USE_NO_LISTEN_SOCKET | (certificate ? MHD_USE_TLS : 0);
    sigset_t mask = signals_block_all();
    /* clang-format off */
    struct MHD_Daemon *daemon = MHD_start_daemon(flags, 0, NULL, NULL, exchange_step, NULL,
        MHD_OPTION_URI_LOG_CALLBACK, exchange_create, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, exchange_destroy, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, NULL,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY,
        MHD_OPTION_THREAD_STACK_SIZE, HTTP_STACK_SIZE,
        MHD_OPTION_ARRAY, certificate ? tls : &tls[COUNT_OF(tls) - 1],
        MHD_OPTION_END);
    /* clang-format on */
    signals_restore(&mask);
    return daemon;
}

/* The socket has its first byte, or has been closed or cut. */
static int on_first_byte(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)events, (void)data;
    sd_event_source_disable_unref(source); /* it floats, so this is the loop's reference */
    unsigned char first;
    union address address;
    socklen_t size = sizeof(address);
    if (recv(fd, &first, 1, MSG_PEEK) == 1 && getpeername(fd, &address.any, &size) == 0) {
        MHD_add_connection(first == TLS_HANDSHAKE_RECORD ? secure : plain, fd, &address.any, size);
    } else {
        peer_remove(peers_claim(fd));
        close(fd);
    }
    return 0;
}

static int on_accept(sd_event_source *source, int listener, uint32_t events, void *data)
{
    (void)events, (void)data;
    union address address = {0};
    int fd = accept4(listener, &address.any, &(socklen_t){sizeof(address)},
                     SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0)
        return 0;
    address_unmap(&address);
    if (!peers_add(fd, &address) || sd_event_add_io(sd_event_source_get_event(source), NULL, fd,
                                                    EPOLLIN, on_first_byte, NULL) < 0) {
        peer_remove(peers_claim(fd));
        close(fd);
    }
    return 0;
}

static int listen_on(union address *address)
{
    int type = SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK;
    int fd = socket(address->any.sa_family, type, 0);
    if (fd < 0 && errno == EAFNOSUPPORT && IN6_IS_ADDR_UNSPECIFIED(&address->ipv6.sin6_addr)) {
        address->any.sa_family = AF_INET; /* every address, on a kernel without IPv6 */
        fd = socket(AF_INET, type, 0);
    }
    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    socklen_t size = sizeof(*address);
    if (bind(fd, &address->any, size) < 0 || listen(fd, SOMAXCONN) < 0 ||
        getsockname(fd, &address->any, &size) < 0)
        return close_failed(fd);
    return fd;
}

bool server_start(sd_event *loop, union address *address, const struct certificate *certificate,
                  struct error *error)
{
    if (!(plain = start_daemon(NULL)) || !(secure = start_daemon(certificate)))
        return error_set(error, "libmicrohttpd does not start");
    int fd = listen_on(address);
    if (fd < 0 || sd_event_add_io(loop, &listening, fd, EPOLLIN, on_accept, NULL) < 0)
        return error_set(error, "cannot listen on %s: %s", address_authority(address).text,
                         strerror(errno));
    sd_event_source_set_io_fd_own(listening, true);
    return true;
}

void server_stop(void)
{
    sd_event_source_disable_unref(listening);
    if (plain)
        MHD_stop_daemon(plain);
    if (secure)
        MHD_stop_daemon(secure);
}
