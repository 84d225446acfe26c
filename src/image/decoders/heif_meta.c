#include "heif_meta.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define META_LIMIT (16 << 20)
#define BOX_HEADER 8

/* Bytes that are yet to be read. Reading past their end gives zeros. */
struct box {
    uint8_t *at, *end;
};

static uint64_t take(struct box *box, int size)
{
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | (box->at < box->end ? *box->at++ : 0);
    return value;
}

/* Returns where it stopped. */
static uint8_t *put(uint8_t *at, int size, uint32_t value)
{
    while (size-- > 0)
        *at++ = value >> 8 * size;
    return at;
}

static uint32_t fourcc(const char name[4])
{
    return (uint32_t)name[0] << 24 | name[1] << 16 | name[2] << 8 | name[3];
}

/* Takes a full box's version and flags, and returns how many bytes its item ids have. */
static int take_id_size(struct box *box, unsigned first_wide_version)
{
    return take(box, 4) >> 24 >= first_wide_version ? 4 : 2;
}

/* Moves `parent` past its next child, and returns that one's name, or 0 at the end. */
static uint32_t take_child(struct box *parent, struct box *child)
{
    uint8_t *start = parent->at;
    uint64_t size = take(parent, 4);
    uint32_t name = take(parent, 4);
    if (size < BOX_HEADER || size > (uint64_t)(parent->end - start))
        return 0;
    *child = (struct box){parent->at, start + size};
    parent->at = child->end;
    return name;
}

/* Empty if there is none. */
static struct box find_child(struct box parent, const char name[4])
{
    struct box child;
    for (uint32_t found; (found = take_child(&parent, &child));)
        if (found == fourcc(name))
            return child;
    return (struct box){parent.end, parent.end};
}

/* Reads no further than the pixels: some phones append data of their own, which is no box. */
static bool load(struct heif_meta *meta, const struct image_input *input, struct error *error)
{
    bool has_pixels = false;
    for (int64_t at = 0; at < input->bytes && !(meta->size && has_pixels);) {
        uint8_t bytes[2 * BOX_HEADER] = {0};
        struct box header = {bytes, bytes + sizeof(bytes)};
        image_input_read_at(input, at, bytes, MIN_OF(input->bytes - at, (int64_t)sizeof(bytes)));
        uint64_t size = take(&header, 4), left = input->bytes - at;
        uint32_t name = take(&header, 4);
        size = size == 1 ? take(&header, 8) : size == 0 ? left : size;
        if (size > left || left < BOX_HEADER)
            return error_set(error, IMAGE_TRUNCATED);
        if (size < (uint64_t)(header.at - bytes))
            break;
        has_pixels |= name == fourcc("mdat");
        if (name == fourcc("meta") && size <= META_LIMIT) {
            meta->offset = at + (header.at - bytes);
            meta->size = size - (header.at - bytes);
        }
        at += (int64_t)size;
    }
    if (!meta->size)
        return image_input_fail(input, "it has no still picture", error);
    meta->bytes = image_input_alloc(meta->size, 1, error);
    return meta->bytes && (image_input_read_at(input, meta->offset, meta->bytes, meta->size) ||
                           image_input_fail(input, "it has shrunk", error));
}

/* An entry of `iinf`. */
struct item {
    uint32_t id, type;
    uint8_t *flags;  /* their lowest byte */
    struct box text; /* its name, and for the type `mime` the kind of its content */
};

static struct box item_list(struct box root)
{
    struct box list = find_child(root, "iinf");
    take(&list, take_id_size(&list, 1));
    return list;
}

static bool take_item(struct box *list, struct item *item)
{
    struct box entry;
    if (!take_child(list, &entry) || entry.end - entry.at < 4)
        return false;
    item->flags = entry.at + 3;
    item->id = take(&entry, take_id_size(&entry, 3));
    take(&entry, 2);
    item->type = take(&entry, 4);
    item->text = entry;
    return true;
}

static bool item_has_type(struct box root, uint32_t id, const char type[4])
{
    struct item item;
    for (struct box list = item_list(root); take_item(&list, &item);)
        if (item.id == id)
            return item.type == fourcc(type);
    return false;
}

/* The ids of the items that one is derived from (`dimg`), or that it describes (`cdsc`). */
static struct box find_references(struct box root, const char kind[4], uint32_t id, int *id_size)
{
    struct box list = find_child(root, "iref"), reference;
    *id_size = take_id_size(&list, 1);
    for (uint32_t type; (type = take_child(&list, &reference));) {
        if (type == fourcc(kind) && take(&reference, *id_size) == id) {
            take(&reference, 2);
            return reference;
        }
    }
    return (struct box){list.end, list.end};
}

/* Where that is a `tmap` item, which adds a gain map for HDR, its ordinary picture takes over. */
static uint32_t find_primary(struct box root)
{
    struct box box = find_child(root, "pitm");
    int size = take_id_size(&box, 1), input_size;
    uint8_t *field = box.at;
    uint32_t id = take(&box, size);
    if (box.at == field + size && item_has_type(root, id, "tmap")) {
        struct box inputs = find_references(root, "dimg", id, &input_size);
        id = take(&inputs, input_size);
        put(field, size, id);
    }
    return id;
}

/* libheif 1.15 opens only items that are not marked as hidden, which tiles are. */
static bool find_tiles(struct heif_meta *meta, struct box root, uint32_t primary,
                       struct error *error)
{
    const uint8_t hidden = 1;
    struct item item;
    for (struct box list = item_list(root); take_item(&list, &item);)
        if (item.id == primary || item.type == fourcc("hvc1") || item.type == fourcc("av01"))
            *item.flags &= ~hidden;
    if (!item_has_type(root, primary, "grid"))
        return true;
    int id_size;
    struct box inputs = find_references(root, "dimg", primary, &id_size);
    size_t count = (inputs.end - inputs.at) / id_size;
    if (!(meta->tiles = image_input_alloc(count, sizeof(*meta->tiles), error)))
        return false;
    while (meta->tile_count < count)
        meta->tiles[meta->tile_count++] = take(&inputs, id_size);
    return true;
}

/* Where `iloc` says that an item's first piece is: in the file, or else in the box `idat`. */
static struct extent locate_item(const struct heif_meta *meta, struct box root, uint32_t id)
{
    struct box list = find_child(root, "iloc");
    unsigned version = take(&list, 4) >> 24, sizes = take(&list, 2);
    int id_size = version < 2 ? 2 : 4, index_size = version ? (int)(sizes & 15) : 0;
    int offset_size = (int)(sizes >> 12), length_size = (int)(sizes >> 8 & 15);
    int piece_size = index_size + offset_size + length_size;
    for (take(&list, id_size); list.at < list.end;) {
        bool wanted = take(&list, id_size) == id;
        bool in_idat = version && (take(&list, 2) & 15) == 1;
        take(&list, 2);
        uint64_t offset = take(&list, (int)(sizes >> 4 & 15));
        ptrdiff_t bytes = (ptrdiff_t)take(&list, 2) * piece_size;
        if (!wanted) {
            list.at += MIN_OF(bytes, list.end - list.at);
            continue;
        }
        take(&list, index_size);
        offset += take(&list, offset_size);
        if (in_idat)
            offset += meta->offset + (find_child(root, "idat").at - meta->bytes);
        return (struct extent){(uint32_t)offset, (uint32_t)take(&list, length_size)};
    }
    return (struct extent){0};
}

static bool item_describes(struct box root, uint32_t id, uint32_t picture)
{
    int id_size;
    for (struct box ids = find_references(root, "cdsc", id, &id_size); ids.at < ids.end;)
        if (take(&ids, id_size) == picture)
            return true;
    return false;
}

/* A gain map or a depth map has tags of its own, which may come before the picture's. */
static void find_tags(struct heif_meta *meta, const struct image_input *input, struct box root,
                      uint32_t primary)
{
    enum { TRIES = 32 }; /* each reads all the references */
    struct item item;
    int tries = 0;
    for (struct box list = item_list(root); tries < TRIES && take_item(&list, &item);) {
        bool is_xmp = item.type == fourcc("mime") &&
                      memmem(item.text.at, item.text.end - item.text.at, "rdf+xml", 7);
        struct extent *block = is_xmp ? &meta->xmp : &meta->exif;
        if ((!is_xmp && item.type != fourcc("Exif")) || block->size)
            continue;
        tries++;
        if (item_describes(root, item.id, primary))
            *block = locate_item(meta, root, item.id);
    }
    /* EXIF starts with the length of a prefix. */
    uint8_t bytes[4] = {0};
    image_input_read_at(input, meta->exif.offset, bytes, meta->exif.size ? sizeof(bytes) : 0);
    int64_t skipped = 4 + (int64_t)take(&(struct box){bytes, bytes + sizeof(bytes)}, 4);
    meta->exif = skipped < meta->exif.size
                     ? (struct extent){meta->exif.offset + skipped, meta->exif.size - skipped}
                     : (struct extent){0};
}

/* How the stored axes lie after the turns so far: upright = this * stored. */
struct axes {
    int xx, xy, yx, yy;
};

static double take_fraction(struct box *box)
{
    double numerator = (int32_t)take(box, 4), denominator = (double)take(box, 4);
    return denominator > 0 ? numerator / denominator : 0;
}

/* The clean aperture is given by its size and its offset from the centre, after earlier turns. */
static void apply_crop(struct rect *crop, struct box clap, struct axes axes)
{
    double across = take_fraction(&clap), down = take_fraction(&clap);
    double right = take_fraction(&clap), below = take_fraction(&clap);
    double width = round(axes.xx ? across : down), height = round(axes.xx ? down : across);
    if (width < 1 || height < 1 || width > crop->width || height > crop->height)
        return;
    double spare_x = crop->width - width, spare_y = crop->height - height;
    double x = spare_x / 2 + axes.xx * right + axes.yx * below;
    double y = spare_y / 2 + axes.xy * right + axes.yy * below;
    *crop = (struct rect){crop->x + (int)CLAMP_TO(x, 0, spare_x),
                          crop->y + (int)CLAMP_TO(y, 0, spare_y), (int)width, (int)height};
}

static int orientation_of(struct axes axes)
{
    if (axes.xx)
        return axes.xx > 0 ? (axes.yy > 0 ? 1 : 4) : (axes.yy > 0 ? 2 : 3);
    return axes.xy > 0 ? (axes.yx > 0 ? 5 : 8) : (axes.yx > 0 ? 6 : 7);
}

static void apply_property(struct heif_meta *meta, struct axes *axes, uint32_t name, struct box box)
{
    if (name == fourcc("clap")) {
        apply_crop(&meta->crop, box, *axes);
        return;
    }
    if (name == fourcc("irot")) {
        for (int quarters = take(&box, 1) & 3; quarters > 0; quarters--) /* anticlockwise */
            *axes = (struct axes){axes->yx, axes->yy, -axes->xx, -axes->xy};
    } else if (name == fourcc("imir")) {
        int sign = take(&box, 1) & 1 ? -1 : 1; /* 1 swaps left and right, 0 top and bottom */
        *axes = (struct axes){sign * axes->xx, sign * axes->xy, -sign * axes->yx, -sign * axes->yy};
    } else {
        return;
    }
    meta->orientation = orientation_of(*axes);
}

/* Properties are numbered from 1. */
static uint32_t find_property(struct box properties, int number, struct box *property)
{
    uint32_t name = 0;
    while (number-- > 0 && (name = take_child(&properties, property)))
        continue;
    return name;
}

/* The top bit says "essential". */
static int take_property_number(struct box *list, int size)
{
    return (int)take(list, size) & ((1 << (8 * size - 1)) - 1);
}

/* An item's entry in `ipma`: the numbers of its properties, each of `*size` bytes. */
static struct box find_associations(struct box iprp, uint32_t id, int *size)
{
    struct box list;
    for (uint32_t name; (name = take_child(&iprp, &list));) {
        uint32_t head = take(&list, 4);
        *size = head & 1 ? 2 : 1;
        for (take(&list, 4); name == fourcc("ipma") && list.at < list.end;) {
            bool wanted = take(&list, head >> 24 ? 4 : 2) == id;
            ptrdiff_t bytes = (ptrdiff_t)take(&list, 1) * *size;
            struct box entry = {list.at, list.at + MIN_OF(bytes, list.end - list.at)};
            if (wanted)
                return entry;
            list.at = entry.end;
        }
    }
    return (struct box){iprp.end, iprp.end};
}

static void read_properties(struct heif_meta *meta, struct box root, uint32_t primary)
{
    struct box iprp = find_child(root, "iprp"), properties = find_child(iprp, "ipco"), box = {0};
    struct axes axes = {1, 0, 0, 1};
    int size = 1;
    const struct box all = find_associations(iprp, primary, &size);
    /* The size first, wherever it is listed. */
    for (int pass = 0; pass < 2; pass++) {
        for (struct box list = all; list.at < list.end;) {
            uint32_t name = find_property(properties, take_property_number(&list, size), &box);
            if (pass == 1 && name) {
                apply_property(meta, &axes, name, box);
            } else if (name == fourcc("av1C")) {
                meta->av1 = true;
            } else if (name == fourcc("pixi")) {
                meta->grey = take(&box, 5) == 1; /* its version, and a count of channels */
            } else if (name == fourcc("ispe")) {
                take(&box, 4);
                meta->coded.width = meta->crop.width = (int)(take(&box, 4) & INT32_MAX);
                meta->coded.height = meta->crop.height = (int)(take(&box, 4) & INT32_MAX);
            }
        }
    }
}

/*
 * Crops and turns are applied when the picture is drawn, so libheif must not see them: 1.15 applies
 * an alpha image's even when told not to, and drops one that is not turned as its picture is.
 */
static void detach_transforms(struct box root, uint32_t id)
{
    struct box iprp = find_child(root, "iprp"), properties = find_child(iprp, "ipco"), box;
    int size = 1;
    for (struct box list = find_associations(iprp, id, &size); list.end - list.at >= size;) {
        uint32_t name = find_property(properties, take_property_number(&list, size), &box);
        if (name == fourcc("clap") || name == fourcc("irot") || name == fourcc("imir"))
            put(list.at - size, size, 0);
    }
}

/* The search goes on from `*cursor`, since references come in the order of their tiles. */
static bool is_tile(const struct heif_meta *meta, uint32_t id, size_t *cursor)
{
    for (size_t left = meta->tile_count; left; left--, *cursor = (*cursor + 1) % meta->tile_count)
        if (meta->tiles[*cursor] == id)
            return true;
    return false;
}

/*
 * Thumbnails, gain maps and metadata may belong to several items, or to a `tmap`. Each such
 * reference is cut down to the primary item, or else dropped, unless it gives a tile its alpha. The
 * room that this saves pads the name at the end of `hdlr`, the first box, so `meta` keeps its size.
 */
static void prune_references(const struct heif_meta *meta, struct box root, uint32_t primary)
{
    struct box handler = find_child(root, "hdlr"), list = find_child(root, "iref"), reference;
    if (list.end - list.at < 4 || handler.end > list.at)
        return;
    uint8_t *start = list.at - BOX_HEADER;
    int id_size = take_id_size(&list, 1);
    uint8_t *out = list.at;
    size_t cursor = 0;
    for (uint32_t type; (type = take_child(&list, &reference));) {
        size_t size = reference.end - reference.at + BOX_HEADER;
        struct box ids = reference;
        uint32_t from = take(&ids, id_size);
        bool single = take(&ids, 2) == 1, auxiliary = type == fourcc("auxl");
        uint32_t to = take(&ids, id_size);
        if (type == fourcc("dimg") || type == fourcc("prem") ||
            (auxiliary && single && is_tile(meta, to, &cursor))) {
            memmove(out, reference.at - BOX_HEADER, size);
            out += size;
            continue;
        }
        while (to != primary && ids.end - ids.at >= id_size)
            to = take(&ids, id_size);
        if (to != primary || size < BOX_HEADER + 2U * id_size + 2)
            continue;
        if (auxiliary)
            detach_transforms(root, from);
        if (auxiliary || type == fourcc("cdsc")) {
            out = put(put(out, 4, BOX_HEADER + 2 * id_size + 2), 4, type);
            out = put(put(put(out, id_size, from), 2, 1), id_size, primary);
        }
    }
    size_t spare = list.end - out;
    put(start, 4, out - start);
    put(handler.at - BOX_HEADER, 4, BOX_HEADER + (handler.end - handler.at) + spare);
    memmove(handler.end + spare, handler.end, out - handler.end);
    memset(handler.end, 0, spare);
}

bool heif_meta_read(struct heif_meta *meta, const struct image_input *input, struct error *error)
{
    *meta = (struct heif_meta){0};
    if (!load(meta, input, error))
        return false;
    struct box root = {meta->bytes, meta->bytes + meta->size};
    take(&root, 4);
    uint32_t primary = find_primary(root);
    read_properties(meta, root, primary);
    find_tags(meta, input, root, primary);
    if (!find_tiles(meta, root, primary, error))
        return false;
    detach_transforms(root, primary);
    prune_references(meta, root, primary);
    return true;
}

void heif_meta_finish(struct heif_meta *meta)
{
    free(meta->bytes);
    free(meta->tiles);
}
