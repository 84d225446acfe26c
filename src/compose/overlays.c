#include "compose/overlays.h"

#include "screen_private.h"

/* The index of the view with that id, or OVERLAY_LIMIT. */
static size_t find_view(const struct screen *screen, uint64_t id)
{
    size_t index = 0;
    while (index < OVERLAY_LIMIT && screen->views[index].id != id)
        index++;
    return index;
}

/* Frees the views that no wish is for, which leaves one for each wish that is new. */
static void drop_unwanted(struct screen *screen, const struct overlay_wishes *wishes)
{
    for (struct overlay_view *view = screen->views; view < screen->views + OVERLAY_LIMIT; view++) {
        bool wanted = false;
        for (size_t i = 0; i < wishes->count; i++)
            wanted |= wishes->at[i].id == view->id;
        if (view->id && !wanted)
            overlay_view_finish(view);
    }
}

usec_t screen_update_overlays(struct screen *screen, const struct overlay_wishes *wishes,
                              struct moment at)
{
    drop_unwanted(screen, wishes);
    struct overlay_context context = {
        .loader = screen->sources->loader,
        .viewport = &screen->viewport,
        .period = screen->output ? screen_period(screen) : 0,
        .at = at,
        .asleep = wishes->asleep || !screen->output,
    };
    struct overlay_source layers[OVERLAY_LIMIT];
    size_t count = 0;
    usec_t deadline = FOREVER;
    for (const struct overlay_wish *wish = wishes->at; wish < wishes->at + wishes->count; wish++) {
        size_t index = find_view(screen, wish->id);
        struct overlay_view *view =
            &screen->views[index < OVERLAY_LIMIT ? index : find_view(screen, 0)];
        deadline = sooner(deadline, overlay_view_update(view, wish, &context));
        if (view->is_shown && sheet_layout(view->current)->rect.width > 0)
            layers[count++] =
                (struct overlay_source){view->source, sheet_layout(view->current)->rect};
    }
    screen_set_overlays(screen, layers, count);
    return deadline;
}

bool screen_shows_overlay(const struct screen *screen, uint64_t id)
{
    size_t index = find_view(screen, id);
    return index < OVERLAY_LIMIT && screen->views[index].is_shown;
}

const char *screen_overlay_fault(const struct screen *screen, uint64_t id)
{
    size_t index = find_view(screen, id);
    return index < OVERLAY_LIMIT ? screen->views[index].fault : NULL;
}
