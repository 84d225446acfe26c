/* Seeded inputs and guarded targets for the checks. */
#pragma once

#include "checks.h"

#define GUARD 0xa5

extern const struct pixel_format test_formats[8];

/* Starts the random numbers again, and frees everything that the functions below have made. */
void fixture_reset(uint64_t seed);

int random_below(int limit);
double random_unit(void);
struct edge random_edge(void);

struct blender *make_blender(enum simd simd, int threads);
struct renderer *make_renderer(struct size size);

/* Noise with many extreme values, at any alignment and stride, that ends where its block does. */
struct picture make_picture(struct size size);

/* Noise whose samples differ by less than `contrast`. Each plane ends where its block does. */
struct video_image make_image(enum video_layout layout, struct size size, int contrast);

/* Any valid picture for the screen, with such images. */
struct picture make_video(struct size screen, int contrast);

/* Clear, opaque or translucent, and premultiplied. */
uint32_t random_band(void);

/*
 * A colour, or a frame with clear, opaque and noisy stretches, anywhere in its window. It may lie
 * partly or wholly off the screen.
 */
struct overlay make_overlay(struct size screen);

/* Specks of ink on a long, clear frame with a map. It lies across the screen, or down it. */
struct overlay make_ticker(struct size screen, bool vertical);

/* Gives the overlay a map for where its frame lies now. */
void map_ink(struct overlay *overlay, bool vertical);

enum pattern { NOISE, RAMP_ACROSS, RAMP_DOWN, RINGS, BLOCKS, PATTERN_COUNT };
struct mask make_mask(struct size size, enum pattern pattern);

/* 256x256, with each value once, in rising order. */
struct mask make_mask_of_every_value(void);

/* Filled with GUARD and surrounded by it. Half of them are aligned as a scan-out buffer is. */
struct surface make_surface(struct size size, struct pixel_format format);

uint32_t surface_pixel(const struct surface *surface, int x, int y);

/* Checks the guard bytes of `got` too. */
bool surfaces_equal(const struct surface *got, const struct surface *wanted, struct error *error);

/* Brings `screen` up to date through the damage alone, as a USB or SPI panel's driver does. */
bool apply_damage(const struct surface *screen, const struct surface *frame,
                  const struct damage *damage, struct error *error);

static inline struct picture plain(uint32_t color)
{
    return (struct picture){.color = color};
}
