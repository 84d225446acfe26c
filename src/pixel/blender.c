#include "pixel/renderer.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "mask_sampler.h"
#include "paint.h"
#include "pool.h"
#include "push.h"

/* Beyond this, memory is the limit on any machine that drives a sign. */
#define AUTO_THREADS 4

/* Rows of tiles that a thread takes at a time: few, since a front may lie in a small part. */
#define BAND_ROWS (32 / TILE_HEIGHT)

/* Less work than this is finished before another thread has woken up. */
#define TILES_PER_THREAD (128 * 1024 / TILE_WIDTH / TILE_HEIGHT)

#define COLOR_LINES 2

/* Unlike the workspaces, this is left untouched, so that it takes no memory until a video plays. */
struct video_memory {
    struct video_plan plans[2];
    struct video_scratch scratch[]; /* one for each thread */
};

struct blender {
    enum simd simd;
    const struct kernels *kernels;
    struct pool *pool;
    struct workspace *workspaces; /* one for each thread, after one for each picture's colour */
    struct video_memory *video;
};

struct banded_job {
    const struct paint_job *paint;
    struct workspace *workspaces;
    struct video_scratch *scratch;
};

bool simd_supported(enum simd simd)
{
    return simd == SIMD_AUTO || kernels_for(simd);
}

static enum simd best_simd(void)
{
    static const enum simd ranking[] = {SIMD_NEON, SIMD_AVX2, SIMD_SSE2};
    for (size_t i = 0; i < COUNT_OF(ranking); i++)
        if (kernels_for(ranking[i]))
            return ranking[i];
    return SIMD_NONE;
}

static int auto_threads(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof(cores), &cores) < 0)
        return 1;
    return MIN_OF(CPU_COUNT(&cores), AUTO_THREADS);
}

struct blender *blender_create(enum simd simd, int threads, struct error *error)
{
    if (!simd_supported(simd)) {
        error_set(error, "this CPU has no %s; the best that it has is %s", simd_name(simd),
                  simd_name(best_simd()));
        return NULL;
    }
    threads = threads > 0 ? MIN_OF(threads, THREADS_LIMIT) : auto_threads();
    size_t bytes = (COLOR_LINES + threads) * sizeof(struct workspace);
    size_t video_bytes = sizeof(struct video_memory) + threads * sizeof(struct video_scratch);
    struct blender *blender = calloc(1, sizeof(*blender));
    if (!blender || !(blender->workspaces = aligned_alloc(_Alignof(struct workspace), bytes)) ||
        !(blender->video = aligned_alloc(_Alignof(struct video_memory), video_bytes)) ||
        !(blender->pool = pool_create(threads))) {
        error_set(error, "out of memory");
        blender_destroy(blender);
        return NULL;
    }
    /* Touch the pages now, so that no frame takes the page faults. */
    explicit_bzero(blender->workspaces, bytes);
    blender->simd = simd == SIMD_AUTO ? best_simd() : simd;
    blender->kernels = kernels_for(blender->simd);
    return blender;
}

void blender_destroy(struct blender *blender)
{
    if (!blender)
        return;
    pool_destroy(blender->pool);
    free(blender->workspaces);
    free(blender->video);
    free(blender);
}

enum simd blender_simd(const struct blender *blender)
{
    return blender->simd;
}

const struct kernels *blender_kernels(const struct blender *blender)
{
    return blender->kernels;
}

static void paint_band(const void *data, int band, int worker)
{
    const struct banded_job *job = data;
    (job->paint->recipe->push ? push_rows : paint_rows)(
        job->paint, &job->workspaces[worker], &job->scratch[worker], band * BAND_ROWS, BAND_ROWS);
}

/* `index` is 0 for the picture before, and 1 for the one after. */
static struct side side_of(struct blender *blender, const struct picture *picture, int index,
                           int width)
{
    if (picture->video) {
        struct video_plan *plan = &blender->video->plans[index];
        video_plan_init(plan, picture->video, blender->kernels->video);
        return (struct side){.video = plan};
    }
    if (picture->frame.pixels)
        return (struct side){.rows = {picture->frame.pixels, picture->frame.stride}};
    uint32_t *line = blender->workspaces[index].line;
    frame_fill(&(struct frame){line, {width, 1}, 0}, picture->color);
    return (struct side){.rows = {line, 0}};
}

void blender_paint(struct blender *blender, struct paint_job job, int tiles)
{
    job.kernels = blender->kernels;
    const struct mask *mask = &job.recipe->mask;
    if (mask->sampler && mask->sampler->prepare)
        mask->sampler->prepare(mask, job.kernels);
    job.before = side_of(blender, &job.recipe->before, 0, job.to->size.width);
    job.after = job.recipe->operation == OP_COPY
                    ? job.before
                    : side_of(blender, &job.recipe->after, 1, job.to->size.width);
    int rows = tile_grid_of(job.to->size).rows;
    pool_run(blender->pool, tiles / TILES_PER_THREAD, paint_band,
             &(struct banded_job){&job, blender->workspaces + COLOR_LINES, blender->video->scratch},
             (rows + BAND_ROWS - 1) / BAND_ROWS);
}

void blender_draw_layers(struct blender *blender, const struct layers *layers,
                         const struct surface *to)
{
    struct recipe recipe = recipe_of(&layers->base);
    struct tile_grid grid = tile_grid_of(to->size);
    struct panes panes;
    panes_init(&panes, layers, to->size);
    blender_paint(blender, (struct paint_job){.panes = &panes, .recipe = &recipe, .to = to},
                  grid.rows * grid.columns);
}

void blender_draw(struct blender *blender, const struct blend *blend, const struct surface *to)
{
    blender_draw_layers(blender, &(struct layers){.base = *blend}, to);
}
