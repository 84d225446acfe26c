#include "jpeg_store.h"

#include <string.h>

#include "util/base.h"

/* Refining scans only add bits below this one, so it stays non-zero. */
#define PLACEHOLDER 0x4000

/* One component. libjpeg leaves this type for its memory manager to define. */
struct jvirt_barray_control {
    JDIMENSION width; /* in blocks */
    int side;         /* of the corner of each block that is kept */
    JSAMPARRAY packed;

    /* The rows that libjpeg is working on. */
    JBLOCKARRAY window;
    JDIMENSION first, count;
    boolean written;
};

/* libjpeg asks for the components' arrays in order. */
struct store {
    int requested;
};

/*
 * A packed block starts with one bit for each coefficient that is not zero: a refining scan cannot
 * be parsed without them.
 */
static size_t packed_bytes(int side)
{
    return sizeof(uint64_t) + sizeof(JCOEF) * side * side;
}

static uint64_t nonzero_bits(const JCOEF *block)
{
    uint8_t flags[DCTSIZE2];
    for (int i = 0; i < DCTSIZE2; i++)
        flags[i] = block[i] != 0;
    uint64_t bits = 0;
    for (int i = 0; i < DCTSIZE2; i += 8) {
        uint64_t eight;
        memcpy(&eight, flags + i, sizeof(eight));
        /* The product gathers the low bit of each byte in the top one. */
        bits |= (eight * 0x0102040810204080U >> 56) << i;
    }
    return bits;
}

static void pack_row(jvirt_barray_ptr array, JBLOCKROW blocks, JSAMPROW packed)
{
    int side = array->side;
    for (JDIMENSION x = 0; x < array->width; x++, packed += packed_bytes(side)) {
        uint64_t bits = nonzero_bits(blocks[x]);
        memcpy(packed, &bits, sizeof(bits));
        JCOEF *kept = (JCOEF *)(packed + sizeof(bits));
        for (int v = 0; v < side; v++)
            for (int u = 0; u < side; u++)
                *kept++ = blocks[x][v * DCTSIZE + u];
    }
}

static void unpack_row(jvirt_barray_ptr array, JBLOCKROW blocks, JSAMPROW packed, boolean scanning)
{
    int side = array->side;
    memset(blocks, 0, array->width * sizeof(JBLOCK));
    for (JDIMENSION x = 0; x < array->width; x++, packed += packed_bytes(side)) {
        uint64_t bits;
        memcpy(&bits, packed, sizeof(bits));
        for (; scanning && bits; bits &= bits - 1)
            blocks[x][__builtin_ctzll(bits)] = PLACEHOLDER;
        const JCOEF *kept = (const JCOEF *)(packed + sizeof(bits));
        for (int v = 0; v < side; v++)
            for (int u = 0; u < side; u++)
                blocks[x][v * DCTSIZE + u] = *kept++;
    }
}

static jvirt_barray_ptr store_request(j_common_ptr common, int pool, boolean zeroed,
                                      JDIMENSION width, JDIMENSION height, JDIMENSION at_once)
{
    (void)zeroed;
    j_decompress_ptr info = (j_decompress_ptr)common;
    struct store *store = common->client_data;
    const jpeg_component_info *component = &info->comp_info[store->requested++];
    /* A subsampled component's blocks cover more pixels, so they keep more detail. */
    int spread = MAX_OF(info->max_h_samp_factor / component->h_samp_factor,
                        info->max_v_samp_factor / component->v_samp_factor);
    int side = MIN_OF(DCTSIZE / (int)info->scale_denom * spread, DCTSIZE);

    jvirt_barray_ptr array = common->mem->alloc_small(common, pool, sizeof(*array));
    *array = (struct jvirt_barray_control){
        .width = width,
        .side = side,
        .packed = common->mem->alloc_sarray(common, pool, width * packed_bytes(side), height),
        .window = common->mem->alloc_barray(common, pool, width, at_once),
    };
    for (JDIMENSION y = 0; y < height; y++)
        memset(array->packed[y], 0, width * packed_bytes(side));
    return array;
}

static JBLOCKARRAY store_access(j_common_ptr common, jvirt_barray_ptr array, JDIMENSION first,
                                JDIMENSION count, boolean writable)
{
    (void)common;
    for (JDIMENSION y = 0; array->written && y < array->count; y++)
        pack_row(array, array->window[y], array->packed[array->first + y]);
    for (JDIMENSION y = 0; y < count; y++)
        unpack_row(array, array->window[y], array->packed[first + y], writable);
    array->first = first;
    array->count = count;
    array->written = writable;
    return array->window;
}

void jpeg_store_install(j_decompress_ptr info)
{
    struct store *store = info->mem->alloc_small((j_common_ptr)info, JPOOL_IMAGE, sizeof(*store));
    store->requested = 0;
    info->client_data = store;
    info->mem->request_virt_barray = store_request;
    info->mem->access_virt_barray = store_access;
    /* It guesses at coefficients that no scan gave, from neighbours that may not be kept. */
    info->do_block_smoothing = FALSE;
}
