#include "scan/query.h"

#include <stdlib.h>
#include <string.h>

#include "scan/facts.h"

struct packer {
    struct scan_line *lines; /* NULL while it only measures */
    size_t count, size;
};

static uint32_t pack_string(struct packer *packer, const char *text)
{
    if (!text)
        return 0;
    size_t offset = packer->size;
    packer->size += strlen(text) + 1;
    if (packer->lines)
        memcpy((char *)packer->lines + offset, text, packer->size - offset);
    return offset;
}

static void pack_line(struct packer *packer, struct slide_source line)
{
    uint32_t scene = pack_string(packer, line.scene);
    uint32_t path = pack_string(packer, line.path);
    if (packer->lines)
        packer->lines[packer->count++] = (struct scan_line){.scene = scene, .path = path};
}

/* Returns the bytes that the lines and their strings take. With `lines` NULL it only measures. */
static size_t pack(struct scan_line *lines, const struct slide_source *sources, size_t count,
                   const struct listing_rules *rules)
{
    size_t line_count = count + rules->image_count + rules->exclude_count + rules->transition_count;
    struct packer packer = {.lines = lines, .size = line_count * sizeof(*lines)};
    for (size_t i = 0; i < count; i++)
        pack_line(&packer, sources[i]);
    for (size_t i = 0; i < rules->image_count; i++)
        pack_line(&packer, rules->images[i]);
    for (size_t i = 0; i < rules->exclude_count; i++)
        pack_line(&packer, (struct slide_source){.path = rules->excludes[i]});
    for (size_t i = 0; i < rules->transition_count; i++)
        pack_line(&packer, (struct slide_source){.path = rules->transitions[i]});
    return packer.size;
}

struct scan_line *scan_query_pack(struct scan_query *query, const struct slide_source *sources,
                                  size_t count, const struct listing_rules *rules, size_t *size)
{
    *query = (struct scan_query){.order = rules->order,
                                 .sources = count,
                                 .images = rules->image_count,
                                 .excludes = rules->exclude_count,
                                 .transitions = rules->transition_count,
                                 .asks = scan_asks(rules),
                                 .lengths = rules->lengths};
    *size = pack(NULL, sources, count, rules);
    struct scan_line *lines = malloc(*size + 1);
    if (lines)
        pack(lines, sources, count, rules);
    return lines;
}

unsigned scan_asks(const struct listing_rules *rules)
{
    return (rules->order == ORDER_TAKEN ? ASK_DATE : 0) | (rules->pair ? ASK_SHAPE : 0);
}
