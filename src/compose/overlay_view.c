#include "overlay_view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util/log.h"

#define FIRST_RETRY (250 * MSEC)
#define LAST_RETRY (30 * SECOND)

/* For this long a clock may show the old time while its new faces are drawn. Then it goes. */
#define WRONG_TIME_LIMIT (5 * SECOND)

/* Two sheets of a ticker overlap by this much of its way, so that it may change at any frame. */
#define OVERLAP_SECONDS 0.25

/* On a wall, a ticker is put right when it is this far from where the wall clock says. */
#define WALL_TOLERANCE_SECONDS 0.002

static void drop_next(struct overlay_view *view)
{
    sheet_unref(view->next);
    view->next = NULL;
}

static void drop_current(struct overlay_view *view)
{
    source_unref(view->source);
    sheet_unref(view->current);
    view->source = (struct source){0};
    view->current = NULL;
    view->wrong_since = 0;
}

static void forget_failure(struct overlay_view *view)
{
    overlay_content_unref(view->failed);
    free(view->fault);
    view->failed = NULL;
    view->fault = NULL;
    view->retry_delay = 0;
}

void overlay_view_finish(struct overlay_view *view)
{
    drop_next(view);
    drop_current(view);
    forget_failure(view);
    memset(view, 0, sizeof(*view));
}

static void note_failure(struct overlay_view *view, struct overlay_content *content,
                         const char *cause, bool is_final, usec_t now)
{
    overlay_content_ref(content);
    overlay_content_unref(view->failed);
    view->failed = content;
    /* One failure may be chance, as with a file that was being written. */
    if ((is_final || view->retry_delay) && (!view->fault || strcmp(view->fault, cause) != 0)) {
        free(view->fault);
        view->fault = strdup(cause);
        log_warning("%s: %s", content->style.kind == OVERLAY_IMAGE ? content->text : "overlay",
                    cause);
    }
    view->retry_delay = CLAMP_TO(view->retry_delay * 2, FIRST_RETRY, LAST_RETRY);
    view->retry_at = is_final ? FOREVER : now + view->retry_delay;
}

/* Drops a next sheet that has failed, and keeps the reason. */
static void check_next(struct overlay_view *view, usec_t now)
{
    enum asset_state state = view->next ? sheet_state(view->next) : ASSET_LOADING;
    if (state == ASSET_READY)
        forget_failure(view);
    if (state != ASSET_FAILED)
        return;
    note_failure(view, sheet_content(view->next), sheet_error(view->next),
                 sheet_refused(view->next), now);
    drop_next(view);
}

static bool next_is_ready(const struct overlay_view *view, enum sheet_turn turn)
{
    return view->next && view->next_turn == turn && sheet_state(view->next) == ASSET_READY;
}

static long zone_offset(int64_t seconds)
{
    struct tm local;
    time_t time = (time_t)seconds;
    return localtime_r(&time, &local) ? local.tm_gmtoff : 0;
}

/*
 * Has this sheet be the next one, and returns when to ask again. A sheet that is loading is left to
 * finish first, or content that keeps changing would never show.
 */
static usec_t request(struct overlay_view *view, struct overlay_content *content, int64_t start,
                      enum sheet_turn turn, const struct overlay_context *context)
{
    if (view->next && sheet_state(view->next) == ASSET_LOADING)
        return FOREVER;
    if (next_is_ready(view, turn) && sheet_content(view->next) == content &&
        sheet_start(view->next) == start)
        return FOREVER;
    if (view->failed == content && context->at.now < view->retry_at)
        return view->retry_at;
    drop_next(view);
    view->next = sheet_load(context->loader, content, context->viewport, start);
    view->next_turn = turn;
    view->next_zone = zone_offset(start);
    if (view->next)
        return FOREVER;
    note_failure(view, content, "out of memory", false, context->at.now);
    return view->retry_at;
}

/* Takes the reference. Without memory, the view is left with no sheet. */
static void show(struct overlay_view *view, struct sheet *sheet)
{
    drop_current(view);
    view->source = source_overlay(sheet);
    if (view->source.type)
        view->current = sheet;
    else
        sheet_unref(sheet);
}

static void show_next(struct overlay_view *view)
{
    show(view, view->next);
    view->next = NULL;
    view->zone = view->next_zone;
}

static struct overlay_content *shown_content(const struct overlay_view *view)
{
    return view->current ? sheet_content(view->current) : NULL;
}

static bool is_clock(const struct overlay_content *content)
{
    return content && content->style.kind == OVERLAY_CLOCK;
}

static bool is_ticker(const struct overlay_content *content)
{
    return content && content->style.scroll > 0;
}

/* ---- Clocks ---- */

/* How many of its faces are still to be shown, with the present one. */
static int faces_left(const struct overlay_view *view, usec_t wall)
{
    int64_t start = sheet_start(view->current);
    if (wall < start * SECOND || zone_offset(start) != view->zone)
        return 0;
    return sheet_layout(view->current)->count - clock_face_at(view->current, wall);
}

static usec_t update_clock(struct overlay_view *view, struct overlay_content *content,
                           const struct overlay_context *context)
{
    struct moment at = context->at;
    const struct sheet_layout *layout = sheet_layout(view->current);
    int left = faces_left(view, at.wall);
    source_set_wall_offset(view->source, at.wall - at.now);
    view->wrong_since = left ? 0 : view->wrong_since ? view->wrong_since : at.now;

    /*
     * The frame of each new face brings a pass, in which the next sheet is asked for in good time.
     * The deadline is for a clock that is hidden, or cannot be renewed.
     */
    usec_t deadline =
        left ? layout->until[layout->count - MIN_OF(left, 2)] * SECOND - at.wall + at.now
             : view->wrong_since + WRONG_TIME_LIMIT;
    if (shown_content(view) == content && left <= MAX_OF(layout->count / 8, 2))
        deadline =
            sooner(deadline, request(view, content, at.wall / SECOND, TURN_AT_ONCE, context));
    if (!left && at.now >= view->wrong_since + WRONG_TIME_LIMIT)
        drop_current(view);
    return deadline;
}

/* ---- Tickers ---- */

static bool is_on_wall(const struct viewport *viewport)
{
    return viewport->window.width != viewport->canvas.width ||
           viewport->window.height != viewport->canvas.height;
}

/*
 * The screens of a wall may belong to different machines, so a ticker there follows the wall clock:
 * it has moved this far since 1970, and a pass starts at each multiple of its length.
 */
static double wall_distance(const struct overlay_content *content, usec_t wall)
{
    return (double)wall / SECOND * content->style.scroll;
}

static bool serves(const struct sheet *sheet, double position)
{
    return position >= sheet_layout(sheet)->from && position < sheet_layout(sheet)->to;
}

/* Sets the current sheet going. `position` is where it is at `time`, unless it is on a wall. */
static void start_moving(struct overlay_view *view, double position, usec_t time,
                         const struct overlay_context *context)
{
    const struct overlay_content *content = shown_content(view);
    if (!is_ticker(content))
        return;
    usec_t period = context->period;
    view->pass_start = 0;
    if (is_on_wall(context->viewport)) {
        double distance = wall_distance(content, context->at.wall);
        position = fmod(distance, sheet_layout(view->current)->length);
        view->pass_start = llround(distance - position);
        time = context->at.now;
        period = 0;
    }
    *source_ticker_motion(view->source) =
        ticker_motion_at(position, time, content->style.scroll, period);
}

/* Where the ticker has got to, now or in the frame that is on its way. */
static struct ticker_motion present_motion(struct overlay_view *view,
                                           const struct overlay_context *context)
{
    struct ticker_motion *kept = source_ticker_motion(view->source), motion;
    usec_t now = context->at.now;
    if (is_on_wall(context->viewport)) {
        double position =
            wall_distance(shown_content(view), context->at.wall) - (double)view->pass_start;
        double drawn = kept->position + kept->speed * (double)(now - kept->time) / SECOND;
        motion = ticker_motion_at(position, now, kept->speed, 0);
        if (fabs(position - drawn) > kept->speed * WALL_TOLERANCE_SECONDS)
            *kept = motion;
        return motion;
    }
    if (!view->is_shown || kept->period != context->period)
        *kept = ticker_motion_at(kept->position, now, kept->speed, context->period);
    motion = *kept;
    ticker_motion_advance(&motion, now);
    motion.position = fmin(motion.position, sheet_layout(view->current)->to);
    return motion;
}

/* Where the sheet after the current one starts, within this pass. */
static int64_t next_stretch(const struct overlay_view *view)
{
    const struct sheet_layout *layout = sheet_layout(view->current);
    int overlap = (int)(shown_content(view)->style.scroll * OVERLAP_SECONDS) + 1;
    return view->pass_start + layout->to - MIN_OF(overlap, (layout->to - layout->from) / 2);
}

/* The pass is over. The next one has the new words if they are ready, and else the old again. */
static void start_next_pass(struct overlay_view *view, const struct overlay_content *content,
                            usec_t time, const struct overlay_context *context)
{
    if (!content)
        drop_current(view);
    else if (next_is_ready(view, TURN_NEXT_PASS))
        show_next(view);
    else if (sheet_layout(view->current)->from == 0)
        show(view, sheet_ref(view->current));
    else
        return;
    start_moving(view, 0, time, context);
}

/* Goes on to the next sheet, or the next pass, if it is time for that. */
static void move_on(struct overlay_view *view, const struct overlay_content *content,
                    const struct overlay_context *context)
{
    struct ticker_motion motion = present_motion(view, context);
    if (motion.position >= sheet_layout(view->current)->length || motion.position < 0) {
        start_next_pass(view, content, motion.time, context);
    } else if (next_is_ready(view, TURN_IN_PASS) && serves(view->next, motion.position)) {
        show_next(view);
        start_moving(view, motion.position, motion.time, context);
    }
}

/* Whether the ticker goes on with its pass. Only new words wait for the end of that. */
static bool keeps_going(struct overlay_view *view, const struct overlay_content *wanted,
                        const struct overlay_context *context)
{
    const struct overlay_content *shown = shown_content(view);
    if (!is_ticker(shown) || (wanted && !overlay_style_equal(&wanted->style, &shown->style)))
        return false;
    if (!is_on_wall(context->viewport))
        return true;
    /* It is more than a second outside its sheet if the clock has been set. */
    const struct sheet_layout *layout = sheet_layout(view->current);
    double position = present_motion(view, context).position, speed = shown->style.scroll;
    return position >= layout->from - speed && position <= layout->to + speed;
}

/* Asks for the sheet that follows: of this pass, or the first of the next. */
static usec_t request_following(struct overlay_view *view, struct overlay_content *content,
                                const struct overlay_context *context)
{
    const struct sheet_layout *layout = sheet_layout(view->current);
    if (layout->to < layout->length)
        return request(view, shown_content(view), next_stretch(view), TURN_IN_PASS, context);
    if (!content || (content == shown_content(view) && layout->from == 0)) {
        drop_next(view);
        return FOREVER;
    }
    int64_t start = is_on_wall(context->viewport) ? view->pass_start + layout->length : 0;
    return request(view, content, start, TURN_NEXT_PASS, context);
}

/* ---- All kinds ---- */

/* Asks for the content as it is to look now. The old sheet stays until that is ready. */
static usec_t replace(struct overlay_view *view, struct overlay_content *content,
                      const struct overlay_context *context)
{
    int64_t start = 0;
    if (is_clock(content))
        start = context->at.wall / SECOND;
    else if (is_ticker(content) && is_on_wall(context->viewport))
        start = (int64_t)wall_distance(content, context->at.wall);
    return request(view, content, start, TURN_AT_ONCE, context);
}

/* Shows the next sheet if its turn has come, and asks for the one after it. */
static usec_t renew(struct overlay_view *view, struct overlay_content *content,
                    const struct overlay_context *context)
{
    if (next_is_ready(view, TURN_AT_ONCE)) {
        show_next(view);
        start_moving(view, 0, context->at.now, context);
    }
    if (is_ticker(shown_content(view)))
        move_on(view, content, context);
    if (keeps_going(view, content, context))
        return request_following(view, content, context);
    if (!content) {
        drop_current(view);
        drop_next(view);
        forget_failure(view);
        return FOREVER;
    }
    usec_t deadline =
        is_clock(shown_content(view)) ? update_clock(view, content, context) : FOREVER;
    if (shown_content(view) != content || is_ticker(content))
        deadline = sooner(deadline, replace(view, content, context));
    return deadline;
}

usec_t overlay_view_update(struct overlay_view *view, const struct overlay_wish *wish,
                           const struct overlay_context *context)
{
    if (memcmp(&view->viewport, context->viewport, sizeof(view->viewport)) != 0)
        overlay_view_finish(view);
    view->id = wish->id;
    view->viewport = *context->viewport;
    check_next(view, context->at.now);

    /* A clock that slept would be wrong when the screen comes on. */
    struct overlay_content *content =
        context->asleep && is_clock(wish->content) ? NULL : wish->content;
    bool hidden = wish->hidden || context->asleep;
    /* A ticker that nobody sees need not finish its pass. */
    if (hidden && is_ticker(shown_content(view)) && shown_content(view) != content)
        drop_current(view);
    usec_t deadline = renew(view, content, context);
    view->is_shown = view->current && !hidden;
    return deadline;
}
