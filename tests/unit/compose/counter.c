#include "counter.h"

#include "unit.h"

struct counter {
    struct counter_spec spec;
    struct frame frame; /* reused for every picture, as a decoder's would be */
    uint64_t first_id;
};

int counters_alive;

uint32_t counter_pixel(struct counter_spec spec, usec_t time, int x)
{
    return 0xff000000 | spec.tag << 16 | (uint32_t)(time / spec.interval % 256) << 8 | x;
}

static void counter_finish(struct source source)
{
    struct counter *counter = source.object;
    frame_free(&counter->frame);
    counters_alive--;
}

static struct picture counter_picture(struct source source, usec_t time)
{
    const struct counter *counter = source.object;
    struct counter_spec spec = counter->spec;
    for (int y = 0; y < spec.size.height; y++)
        for (int x = 0; x < spec.size.width; x++) {
            uint32_t pixel = counter_pixel(spec, time, x);
            frame_row(&counter->frame, y)[x] = spec.translucent ? pixel >> 1 & 0x7f7f7f7f : pixel;
        }
    return (struct picture){.frame = counter->frame,
                            .id = counter->first_id + time / spec.interval};
}

static usec_t counter_next_change(struct source source, usec_t time)
{
    const struct counter *counter = source.object;
    return (time / counter->spec.interval + 1) * counter->spec.interval;
}

struct source counter_create(struct counter_spec spec)
{
    static const struct source_type type = {
        .finish = counter_finish,
        .picture = counter_picture,
        .next_change = counter_next_change,
    };
    static uint64_t made;
    struct source source = source_create(&type, sizeof(struct counter));
    struct counter *counter = source.object;
    assert_non_null(counter);
    *counter = (struct counter){.spec = spec, .first_id = ++made << 40};
    assert_true(frame_alloc(&counter->frame, spec.size));
    counters_alive++;
    return source;
}
