#include "throttle.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

#define FREE_TRIES 5
#define LONGEST_WAIT (60 * SECOND)
#define FORGET_AFTER (3600 * SECOND)
#define ADDRESS_LIMIT 256
/* All addresses together get this many tries at once, and then one a second. */
#define SHARED_BURST (20 * SECOND)

struct guesser {
    struct address_text host;
    int failures;
    usec_t next_try;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct guesser guessers[ADDRESS_LIMIT];
static usec_t next_turn;

/* An address's entry. A new one takes the place of that which has been quiet longest. */
static struct guesser *guesser_of(const union address *address)
{
    struct address_text host = address_host(address);
    struct guesser *quietest = guessers;
    for (struct guesser *guesser = guessers; guesser < guessers + ADDRESS_LIMIT; guesser++) {
        if (strcmp(guesser->host.text, host.text) == 0)
            return guesser;
        if (guesser->next_try < quietest->next_try)
            quietest = guesser;
    }
    *quietest = (struct guesser){.host = host};
    return quietest;
}

int throttle_try(const union address *address)
{
    usec_t now = clock_now(), turn = 0;
    pthread_mutex_lock(&lock);
    struct guesser *guesser = guesser_of(address);
    usec_t wait = guesser->next_try - now;
    /* The queue for turns is bounded too, since each try in it holds a thread. */
    if (wait <= 0)
        wait = next_turn - now - LONGEST_WAIT / 2;
    if (wait <= 0) {
        guesser->failures = now - guesser->next_try > FORGET_AFTER ? 1 : guesser->failures + 1;
        int excess = MIN_OF(guesser->failures - FREE_TRIES, 8);
        guesser->next_try = now + (excess < 0 ? 0 : MIN_OF(2 * SECOND << excess, LONGEST_WAIT));
        turn = next_turn = MAX_OF(next_turn, now - SHARED_BURST) + SECOND;
    }
    pthread_mutex_unlock(&lock);
    if (wait > 0)
        return (int)((wait + SECOND - 1) / SECOND);
    if (turn > now)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                        &(struct timespec){(time_t)(turn / SECOND), (long)(turn % SECOND * 1000)},
                        NULL);
    return 0;
}

void throttle_succeeded(const union address *address)
{
    pthread_mutex_lock(&lock);
    *guesser_of(address) = (struct guesser){0};
    next_turn -= SECOND;
    pthread_mutex_unlock(&lock);
}
