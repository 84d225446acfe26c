/* Geometric posters. Each keeps its middle quiet for a title. */
#include "art.h"

static float shorter_side(const struct art *art)
{
    return MIN_OF(art->width, art->height);
}

/* Square tiles in rows above and below a plain band. `horizon` is how deep the rows reach. */
static void tiles_prepare(struct art *art)
{
    float across = MAX_OF(roundf(art->width / (art->unit * 0.16F)), 1);
    art->sun_radius = art->width / across;
    art->horizon = MAX_OF(floorf(art->height * 0.36F / art->sun_radius), 1) * art->sun_radius;
    art->horizon = MIN_OF(art->horizon, art->height * 0.36F);
}

/* How far inside a tile's motif a point is; all in sides of the tile. */
static float motif(int kind, float u, float v)
{
    switch (kind) {
    case 0:
    case 1:
        return 1 - length_of(u, v);
    case 2:
        return 0.36F - length_of(u - 0.5F, v - 0.5F);
    case 3:
        return 1 - MAX_OF(length_of(u, v), length_of(1 - u, 1 - v));
    case 4:
        return 0.25F - fabsf(length_of(u, v) - 0.75F);
    case 5:
        return 0.5F - length_of(u - 0.5F, v < 0.5F ? v : v - 0.5F);
    default:
        return (u - v) * (float)M_SQRT1_2;
    }
}

static tone tiles_shade(const struct art *art, int x, float y)
{
    bool lower = y > art->height / 2;
    float side = art->sun_radius, in = lower ? art->height - 0.5F - y : y + 0.5F;
    if (in >= art->horizon)
        return mix(art->light, art->near,
                   0.12F * falloff((in - art->horizon) * art->per_unit * 60));
    float u = (x + 0.5F) / side, v = in / side;
    int column = (int)u, row = (int)v;
    int choice = (int)(art_random(art, column, row * 2 + lower) * 0x1p20F);
    u = choice & 1 ? u - column : 1 - (u - column);
    v = choice & 2 ? v - row : 1 - (v - row);
    int ground = (column * 2 + row + (choice >> 2 & 1)) % PALETTE_STOPS;
    int figure = (ground + 1 + (choice >> 3 & 3)) % PALETTE_STOPS;
    return mix(art->inks[ground], art->inks[figure],
               coverage(motif((choice >> 5) % 7, u, v) * side));
}

const struct style style_tiles = {tiles_prepare, tiles_shade};

static void arches_prepare(struct art *art)
{
    art->sun_radius = length_of(art->width, art->height) * 0.03F;
    art->sun_x = art_random(art, 0, 0) < 0.5F ? 0 : art->width;
}

/* Bands around a point, each casting a little shadow on the one outside it. */
static tone rainbow(const struct art *art, tone paper, float distance, float band, bool reverse)
{
    float at = distance / band - 2;
    int ring = (int)(at + 4) - 4;
    if (ring < 0)
        return paper;
    ring = MIN_OF(ring, PALETTE_STOPS);
    int ink = reverse ? PALETTE_STOPS - 1 - ring : ring, inner = reverse ? ink + 1 : ink - 1;
    float past = (at - ring) * band;
    tone color = ring == PALETTE_STOPS ? paper : art->inks[ink];
    if (ring > 0)
        color = mix(color, art->near, 0.2F * falloff(past / band * 6));
    return mix(ring == 0 ? paper : art->inks[inner], color, saturate(past));
}

static tone arches_shade(const struct art *art, int x, float y)
{
    float u = fabsf(x - art->sun_x), band = art->sun_radius;
    float away = length_of(x - art->width / 2, y - art->height / 2) * art->per_unit;
    tone color = mix(art->light, art->inks[2], 0.16F * smooth(away));
    /* Two corners hold the bands, and each of the other two a disc. */
    float disc = band * 1.3F - length_of(u - band * 3, y - band * 3);
    color = mix(color, art->inks[3], coverage(disc));
    disc = band * 0.8F - length_of(art->width - u - band * 3, art->height - y - band * 2.6F);
    color = mix(color, art->inks[1], coverage(disc));
    color = rainbow(art, color, length_of(u - band, art->height - y), band, false);
    return rainbow(art, color, length_of(art->width - u - band, y), band, true);
}

const struct style style_arches = {arches_prepare, arches_shade};

/* Sheets of cut paper close in from above (the even layers) and from below. */
static void paper_prepare(struct art *art)
{
    art->layers = ART_LAYERS;
    float tilt = art_random(art, -1, 0) < 0.5F ? -0.16F : 0.16F;
    for (int i = 0; i < art->layers; i++) {
        int sheet = i / 2;
        float side = i % 2 ? 1 : -1;
        float phase = art_random(art, i % 2, 0) * 6 + sheet * 0.75F,
              ripple = art_random(art, i, 1) * 6;
        for (int x = 0; x < art->size.width; x++) {
            float at = x * art->per_unit;
            float wave = 0.045F * sinf(at * 4 + phase) + 0.014F * sinf(at * 9.5F + ripple);
            art_column(art, x)[i].top = art->height * (0.5F + side * (0.19F + 0.085F * sheet)) +
                                        wave * art->unit + (x - art->width / 2) * tilt;
        }
    }
}

static tone paper_shade(const struct art *art, int x, float y)
{
    const struct column *column = art_column(art, x);
    bool lower = y * 2 > column[0].top + column[1].top;
    float sweep = 0.12F * x / art->width;
    tone color = art_ramp(art, sweep);
    for (int sheet = 0; sheet < art->layers / 2; sheet++) {
        const struct column *edge = &column[sheet * 2 + lower];
        float depth = (lower ? y - edge->top : edge->top - y) * edge->sharpness;
        if (depth < 0.5F) {
            float shadow = saturate(1 + depth * art->per_unit * 18);
            color = mix(color, art->near, 0.36F * shadow * shadow * shadow);
        }
        if (depth > -0.5F)
            color = mix(color, art_ramp(art, 0.22F * (sheet + 1) + sweep), coverage(depth));
    }
    return color;
}

const struct style style_paper = {paper_prepare, paper_shade};

/* Glass discs in a ring around the middle. Columns hold each one's radius and offset. */
static void discs_prepare(struct art *art)
{
    float turn = art_random(art, -1, 0) * 6;
    for (int i = 0; i < ART_LAYERS; i++) {
        float angle = turn + (i + 0.5F * art_random(art, i, 0)) * 2 * (float)M_PI / ART_LAYERS;
        float radius = shorter_side(art) * ((i % 2 ? 0.16F : 0.3F) + 0.1F * art_random(art, i, 1));
        float centre = art->width * (0.5F + 0.47F * cosf(angle));
        art->base[i] = art->height * (0.5F + 0.5F * sinf(angle));
        for (int x = 0; x < art->size.width; x++) {
            art_column(art, x)[i].top = radius;
            art_column(art, x)[i].shade = x - centre;
        }
    }
}

static tone discs_shade(const struct art *art, int x, float y)
{
    tone color = mix(art->near, art->far, smooth((x / art->width + y / art->height) / 2));
    for (int i = 0; i < ART_LAYERS; i++) {
        const struct column *disc = &art_column(art, x)[i];
        float dx = disc->shade, dy = y - art->base[i], radius = disc->top;
        if (dx * dx + dy * dy > (radius + 1) * (radius + 1))
            continue;
        float slant = smooth(0.5F + (i & 2 ? dx + dy : dx - dy) / (radius * 2.8F));
        tone ink = mix(art->inks[i % PALETTE_STOPS], art->inks[(i + 1) % PALETTE_STOPS], slant);
        float strength = coverage(radius - length_of(dx, dy)) * (0.92F - 0.7F * slant);
        color += ink * (1 - color * (1.0F / 255)) * strength;
    }
    return color;
}

const struct style style_discs = {discs_prepare, discs_shade};
