/* Decides which files have to be read for a listing, and looks up what is known of them. */
#include <stdlib.h>
#include <string.h>

#include "event_key.h"
#include "spec/file_ending.h"
#include "spec/page.h"
#include "state.h"

_Static_assert(offsetof(struct file_facts, key) == 0, "key_compare() sorts the records");

/* A folder of photos must cost no more than a stat() for each, so the usual endings are trusted. */
static bool needs_reading(const char *path, unsigned asks)
{
    enum file_ending ending = file_ending(path, strlen(path));
    if (ending == ENDING_STILL)
        return asks & ASK_PHOTO;
    return asks || (ending != ENDING_MAY_ANIMATE && ending != ENDING_VIDEO);
}

struct file_facts facts_look_up(struct scan *scan, const struct stat *status, uint64_t version,
                                unsigned asks)
{
    asks |= scan->asks | (scan->lengths ? ASK_LENGTH : 0);
    if (!S_ISREG(status->st_mode) || !needs_reading(scan->path, asks))
        return (struct file_facts){0};

    size_t size = strlen(scan->path) + 1;
    uint64_t key = hash_bytes(hash_mix(0, asks), scan->path, size);
    const struct file_facts *known = facts_find(scan->known, scan->known_count, key);
    struct file_facts facts = known ? *known : (struct file_facts){.key = key, .asks = asks};
    if (facts.version != version) {
        facts.state = FACTS_UNREAD;
        facts.unmeasured = false;
    }
    facts.version = version;
    facts.path = scan->paths.count;
    if (array_append(scan, &scan->paths, scan->path, size, 1))
        array_append(scan, &scan->facts, &facts, 1, sizeof(facts));

    /* Until its pages have been counted, a PDF plays the first. */
    if (facts.state != FACTS_READ && !facts.pages && name_is_pdf(scan->path))
        facts.pages = 1;
    if (asks & ASK_SHAPE && facts.date == TAKEN_UNREAD)
        facts.aspect = ASPECT_UNREAD;
    return facts;
}

size_t facts_finish(struct scan *scan)
{
    struct file_facts *facts = scan->facts.items;
    size_t kept = 0, unread = 0;
    if (scan->facts.count > 1)
        qsort(facts, scan->facts.count, sizeof(*facts), key_compare);
    for (size_t i = 0; i < scan->facts.count; i++) {
        if (kept && facts[i].key == facts[kept - 1].key)
            continue;
        unread += facts[i].state == FACTS_UNREAD;
        facts[kept++] = facts[i];
    }
    scan->facts.count = kept;
    return unread;
}
