/*
 * The loops that all instruction sets share. A kernel file first defines
 *
 *   struct constants, constants_of()   the recipe, spread over vector registers
 *   blend_tile()                       one row of one tile
 *   struct dither, dither_of()         a row of the dither matrix, likewise
 *   pack_tile()                        one row of one tile as RGB565
 *
 * then includes this, and starts its table with LOOP_KERNELS.
 */
#pragma once

ALWAYS_INLINE void blend_strip(enum operation operation, const struct recipe *recipe,
                               const struct strip *strip)
{
    /* Copies, or every store would make the compiler load them again. */
    const struct constants constants = constants_of(recipe);
    const struct strip s = *strip;
    bool masked = operation >= OP_HARD;
    size_t before_ahead = s.ahead * s.before.stride, after_ahead = s.ahead * s.after.stride;
    size_t mask_ahead = s.ahead * s.mask_stride;

    for (int y = 0; y < s.rows; y++) {
        const uint32_t *before_row = s.before.pixels + y * s.before.stride;
        const uint32_t *after_row = s.after.pixels + y * s.after.stride;
        const uint16_t *mask_row = masked ? s.mask + y * s.mask_stride : NULL;
        uint8_t *to = s.to + y * s.pitch;
        for (const uint16_t *column = s.columns; column < s.columns + s.count; column++) {
            size_t x = *column;
            const uint32_t *before = before_row + (x & s.before.x_mask);
            const uint32_t *after = after_row + (x & s.after.x_mask);
            const uint16_t *mask = masked ? mask_row + x : NULL;
            /* The hardware's own prefetcher cannot follow a narrow front from row to row. */
            __builtin_prefetch(before + before_ahead);
            if (operation != OP_COPY)
                __builtin_prefetch(after + after_ahead);
            if (masked)
                __builtin_prefetch(mask + mask_ahead);
            blend_tile(operation, &constants, before, after, mask, to + x * 4, s.stream);
        }
    }
}

#define DEFINE_KERNEL(name, operation)                                       \
    static void name(const struct recipe *recipe, const struct strip *strip) \
    {                                                                        \
        blend_strip(operation, recipe, strip);                               \
    }

DEFINE_KERNEL(kernel_copy, OP_COPY)
DEFINE_KERNEL(kernel_fade, OP_FADE)
DEFINE_KERNEL(kernel_hard, OP_HARD)
DEFINE_KERNEL(kernel_linear, OP_LINEAR)
DEFINE_KERNEL(kernel_smooth, OP_SMOOTH)
DEFINE_KERNEL(kernel_halo, OP_HALO)

static void kernel_rgb565(const struct strip *strip, int first_y)
{
    const struct strip s = *strip;
    size_t ahead = s.ahead * s.before.stride;
    for (int y = 0; y < s.rows; y++) {
        const struct dither dither = dither_of(first_y + y);
        const uint32_t *row = s.before.pixels + y * s.before.stride;
        uint8_t *to = s.to + y * s.pitch;
        for (const uint16_t *column = s.columns; column < s.columns + s.count; column++) {
            size_t x = *column;
            const uint32_t *from = row + (x & s.before.x_mask);
            __builtin_prefetch(from + ahead);
            pack_tile(&dither, from, to + x * 2);
        }
    }
}

#define LOOP_KERNELS                                                                             \
    .blend = {kernel_copy, kernel_fade, kernel_hard, kernel_linear, kernel_smooth, kernel_halo}, \
    .pack_rgb565 = kernel_rgb565
