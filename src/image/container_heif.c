/* HEIC and AVIF, which share the boxes of ISO/IEC 14496-12. */
#include "container.h"
#include "orient.h"

/* A stretch of the file. Reading past its end gives zeros and leaves `at` beyond `end`. */
struct box {
    const struct source *source;
    int64_t at, end;
};

/* Values are cut to 48 bits, so that no sum of offsets overflows. */
static int64_t take(struct box *box, int size)
{
    uint8_t bytes[16] = {0};
    if (box->at + size <= box->end)
        source_read_at(box->source, box->at, bytes, size);
    box->at += size;
    int64_t value = 0;
    for (int i = 0; i < size; i++)
        value = (value & 0xffffffffff) << 8 | bytes[i];
    return value;
}

static bool take_name(struct box *box, const char name[4])
{
    return take(box, 4) == ((int64_t)name[0] << 24 | name[1] << 16 | name[2] << 8 | name[3]);
}

static int take_version(struct box *box)
{
    return (int)(take(box, 4) >> 24);
}

/* Moves `parent` past its next child of that name, whose contents it gives. */
static bool take_child(struct box *parent, const char name[4], struct box *child)
{
    while (parent->at < parent->end) {
        *child = *parent;
        int64_t size = take(child, 4);
        bool wanted = take_name(child, name);
        size = size == 1 ? take(child, 8) : size == 0 ? parent->end - parent->at : size;
        child->end = parent->at = MAX_OF(parent->at + size, child->at);
        if (wanted)
            return parent->at <= parent->end;
    }
    return false;
}

static bool find_child(struct box parent, const char name[4], struct box *child)
{
    return take_child(&parent, name, child);
}

/* 0 if there is none. */
static int64_t find_exif_item(struct box meta)
{
    struct box items, item;
    if (!find_child(meta, "iinf", &items))
        return 0;
    take(&items, take_version(&items) == 0 ? 2 : 4);
    while (take_child(&items, "infe", &item)) {
        int64_t id = take(&item, take_version(&item) == 2 ? 2 : 4);
        take(&item, 2);
        if (take_name(&item, "Exif"))
            return id;
    }
    return 0;
}

/* Finds the item's first extent, if that is given as a place in the file. */
static bool locate_item(struct box meta, int64_t id, struct box *data)
{
    struct box places;
    if (!find_child(meta, "iloc", &places))
        return false;
    int version = take_version(&places), sizes = (int)take(&places, 2);
    int offset_size = sizes >> 12, length_size = sizes >> 8 & 15, base_size = sizes >> 4 & 15;
    int index_size = version ? sizes & 15 : 0, id_size = version < 2 ? 2 : 4;
    take(&places, id_size);
    while (places.at < places.end) {
        bool wanted = take(&places, id_size) == id;
        int64_t method = take(&places, version ? 2 : 0) & 15;
        take(&places, 2);
        int64_t base = take(&places, base_size), extents = take(&places, 2);
        if (wanted) {
            take(&places, index_size);
            int64_t at = base + take(&places, offset_size);
            *data = (struct box){meta.source, at, at + take(&places, length_size)};
            return method == 0 && extents > 0;
        }
        places.at += extents * (index_size + offset_size + length_size);
    }
    return false;
}

/*
 * The loader obeys the container's own turns, which EXIF then only repeats. Some converters write
 * none, and carry over a JPEG's pixels and EXIF as they were.
 */
static int find_orientation(struct box meta)
{
    struct box properties, list, found;
    take_version(&meta);
    if (!find_child(meta, "iprp", &properties) || !find_child(properties, "ipco", &list) ||
        find_child(list, "irot", &found) || find_child(list, "imir", &found))
        return 1;
    int64_t id = find_exif_item(meta);
    if (!id || !locate_item(meta, id, &found))
        return 1;
    int64_t padding = take(&found, 4);
    int64_t size = MIN_OF(found.end - found.at - padding, INT32_MAX);
    return size > 0 ? orient_from_file(meta.source, found.at + padding, size) : 1;
}

bool container_check_heif(struct source *source, struct excerpt *excerpt, struct error *error)
{
    (void)excerpt;
    /* No further than the pixels: some phones append data of their own, which is no box. */
    struct box file = {source, 0, source->bytes}, rest = file, meta, pixels;
    take_child(&rest, "mdat", &pixels);
    if (rest.at > rest.end)
        return error_set(error, SOURCE_TRUNCATED);
    if (find_child(file, "meta", &meta))
        source->orientation = find_orientation(meta);
    return true;
}
