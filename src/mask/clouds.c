#include "mask/clouds.h"

#include "mask/field.h"

#define OCTAVES 6
#define SAMPLES_PER_CELL 128

static double clouds_cell(const struct mask_spec *spec, struct size screen)
{
    return spec->cell ? spec->cell : MAX_OF(screen.width, screen.height) / 4.0;
}

struct size clouds_size(const struct mask_spec *spec, struct size screen)
{
    double pitch = fmax(clouds_cell(spec, screen) / SAMPLES_PER_CELL, 1);
    return (struct size){(int)ceil(screen.width / pitch), (int)ceil(screen.height / pitch)};
}

static float ease(float t)
{
    return t * t * t * (t * (t * 6 - 15) + 10);
}

/* Adds gradient noise along a row. A square's corners are looked up once for all its points. */
static void add_octave(float *sums, int seed, double start, double step, double y, float weight)
{
    int row = (int)y, square = -1;
    float down = (float)(y - row), blend = ease(down), slope[2] = {0}, level[2] = {0};
    for (int i = 0; i < BATCH; i++) {
        double x = start + step * i;
        if ((int)x != square) {
            square = (int)x;
            for (int side = 0; side < 2; side++) {
                int at = (square + side) * 2;
                slope[side] =
                    lerp(noise_at(seed, at, row), noise_at(seed, at, row + 1), blend) - 0.5F;
                level[side] = lerp((noise_at(seed, at + 1, row) - 0.5F) * down,
                                   (noise_at(seed, at + 1, row + 1) - 0.5F) * (down - 1), blend);
            }
        }
        float t = (float)(x - square);
        sums[i] += weight * lerp(level[0] + slope[0] * t, level[1] + slope[1] * (t - 1), ease(t));
    }
}

void clouds_draw(const struct mask_spec *spec, struct size screen, const struct plane *out)
{
    double cell = clouds_cell(spec, screen);
    double pitch_x = screen.width / cell / out->size.width;
    double pitch_y = screen.height / cell / out->size.height;
    for (int y = 0; y < out->size.height; y++) {
        for (int x = 0; x < out->size.width; x += BATCH) {
            float sums[BATCH] = {0}, weight = 0.8F;
            for (int octave = 0; octave < OCTAVES; octave++) {
                /* Offsets keep the octaves' lattices, on which each is zero, from lining up. */
                double scale = 1 << octave, offset = 0.37 * (octave + 1);
                if (octave > 0 && cell < 2 * scale)
                    break;
                add_octave(sums, (int)(hash_mix(spec->seed, octave) >> 33),
                           (x + 0.5) * pitch_x * scale + offset, pitch_x * scale,
                           (y + 0.5) * pitch_y * scale + offset, weight);
                weight *= 0.55F;
            }
            for (int i = 0; i < MIN_OF(BATCH, out->size.width - x); i++)
                plane_row(out, y)[x + i] = level_of(0.5F + sums[i]);
        }
    }
}
