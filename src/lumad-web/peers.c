#include "peers.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

/* A connection that has been cut keeps its entry until its thread has ended. */
#define TABLE_SIZE (PEER_LIMIT + 32)

struct peer {
    bool used, claimed, cut;
    int given_fd; /* only a key: its owner may have closed it */
    int fd;       /* a duplicate, which is safe to use for as long as the entry lasts */
    union address address;
    struct address_text host;
    usec_t since, deadline;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct peer table[TABLE_SIZE];

static bool may_give_way(const struct peer *peer)
{
    return peer->used && !peer->cut && peer->deadline != FOREVER;
}

static void cut(struct peer *peer)
{
    shutdown(peer->fd, SHUT_RDWR);
    peer->cut = true;
}

static void release(struct peer *peer)
{
    close(peer->fd);
    peer->used = false;
}

/* Cuts the oldest waiting connection of the client that has the most. False if none waits. */
static bool make_room(void)
{
    struct peer *victim = NULL;
    size_t most = 0;
    for (struct peer *peer = table; peer < table + TABLE_SIZE; peer++) {
        if (!may_give_way(peer))
            continue;
        size_t count = 0;
        for (const struct peer *other = table; other < table + TABLE_SIZE; other++)
            count += may_give_way(other) && strcmp(other->host.text, peer->host.text) == 0;
        if (!victim || count > most || (count == most && peer->since < victim->since)) {
            victim = peer;
            most = count;
        }
    }
    if (victim)
        cut(victim);
    return victim;
}

static size_t count_open(void)
{
    size_t count = 0;
    for (const struct peer *peer = table; peer < table + TABLE_SIZE; peer++)
        count += peer->used && !peer->cut;
    return count;
}

bool peers_add(int fd, const union address *address)
{
    pthread_mutex_lock(&lock);
    struct peer *vacant = NULL;
    for (struct peer *peer = table; peer < table + TABLE_SIZE; peer++) {
        if (peer->used && !peer->claimed && peer->given_fd == fd)
            release(peer); /* its socket was closed before anyone claimed it */
        if (!peer->used)
            vacant = peer;
    }
    bool room = vacant && (count_open() < PEER_LIMIT || make_room());
    int own = room ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (own >= 0)
        *vacant = (struct peer){.used = true,
                                .given_fd = fd,
                                .fd = own,
                                .address = *address,
                                .host = address_host(address),
                                .since = clock_now(),
                                .deadline = clock_now() + PEER_REQUEST_TIMEOUT};
    pthread_mutex_unlock(&lock);
    return own >= 0;
}

struct peer *peers_claim(int fd)
{
    struct peer *found = NULL;
    pthread_mutex_lock(&lock);
    for (struct peer *peer = table; peer < table + TABLE_SIZE; peer++) {
        if (peer->used && !peer->claimed && peer->given_fd == fd) {
            peer->claimed = true;
            found = peer;
        }
    }
    pthread_mutex_unlock(&lock);
    return found;
}

void peer_remove(struct peer *peer)
{
    pthread_mutex_lock(&lock);
    if (peer)
        release(peer);
    pthread_mutex_unlock(&lock);
}

void peer_set_timeout(struct peer *peer, usec_t timeout)
{
    pthread_mutex_lock(&lock);
    peer->since = clock_now();
    peer->deadline = timeout == FOREVER ? FOREVER : peer->since + timeout;
    pthread_mutex_unlock(&lock);
}

const union address *peer_address(const struct peer *peer)
{
    return &peer->address;
}

bool peer_is_gone(const struct peer *peer)
{
    return poll(&(struct pollfd){.fd = peer->fd, .events = POLLRDHUP}, 1, 0) > 0;
}

void peers_expire(void)
{
    usec_t now = clock_now();
    pthread_mutex_lock(&lock);
    for (struct peer *peer = table; peer < table + TABLE_SIZE; peer++) {
        if (!peer->used || now < peer->deadline)
            continue;
        cut(peer);
        if (!peer->claimed)
            release(peer);
    }
    pthread_mutex_unlock(&lock);
}

size_t peers_count(void)
{
    pthread_mutex_lock(&lock);
    size_t count = count_open();
    pthread_mutex_unlock(&lock);
    return count;
}
