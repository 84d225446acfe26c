/* `overlay NAME on|off|auto` and `overlay NAME text WORDS...` */
#include "overlay.h"

#include <stdlib.h>
#include <string.h>

#include "command/call.h"
#include "command/dispatcher.h"
#include "command/handlers.h"
#include "control/reply.h"

#define USAGE "overlay takes NAME on|off|auto, or NAME text WORDS..."

struct overlay_order {
    const struct overlay_config *overlay;
    bool sets_text;
    int mode;
    const char *words; /* not terminated; NULL to go back to the config's */
    size_t length;
};

/* What follows `word` and a space at the start of `text`, or "" after it at the end; else NULL. */
static const char *after_word(const char *text, const char *word)
{
    for (; *word; text++, word++)
        if (name_fold(*text) != name_fold(*word))
            return NULL;
    return *text == ' ' ? text + 1 : *text ? NULL : text;
}

/* A name may have spaces, so the longest that the argument starts with is meant. */
static bool find_overlay(struct overlay_order *order, const char *argument,
                         const struct config *config, struct error *error)
{
    for (size_t i = 0; i < config->overlay_count; i++) {
        const struct overlay_config *overlay = &config->overlays[i];
        if (after_word(argument, overlay->name) &&
            (!order->overlay || strlen(overlay->name) > strlen(order->overlay->name)))
            order->overlay = overlay;
    }
    if (order->overlay)
        return true;
    error_set(error, "there is no [overlay %.*s]", (int)MIN_OF(strcspn(argument, " "), 200),
              argument);
    for (size_t i = 0; i < config->overlay_count; i++)
        error_set(error, "%s%s %s", error->text, i ? "," : "; there is", config->overlays[i].name);
    return false;
}

/* `rest` starts with `text`. */
static bool parse_words(struct overlay_order *order, const char *rest, struct error *error)
{
    order->sets_text = true;
    if (order->overlay->style.kind != OVERLAY_TEXT)
        return error_set(error, "[overlay %.200s] shows %s, and has no text", order->overlay->name,
                         order->overlay->image ? "an image" : "a clock");
    if (!rest[strlen("text")])
        return true;
    const char *words = after_word(rest, "text");
    size_t length = strlen(words);
    bool quoted =
        length >= 2 && strchr("\"'", *words) && strchr(words + 1, *words) == words + length - 1;
    order->words = words + quoted;
    order->length = quoted ? length - 2 : length;
    return order->length < TEXT_LIMIT ||
           error_set(error, "the text is longer than %d bytes; a `text-file` may be longer",
                     TEXT_LIMIT - 1);
}

static bool parse_order(struct overlay_order *order, const char *argument,
                        const struct config *config, struct error *error)
{
    *order = (struct overlay_order){0};
    if (!find_overlay(order, argument, config, error))
        return false;
    const char *rest = after_word(argument, order->overlay->name);
    if (after_word(rest, "text"))
        return parse_words(order, rest, error);
    return value_keyword(rest, overlay_mode_words, &order->mode, error) || error_set(error, USAGE);
}

bool read_overlay(struct operands *operands, const char *argument, const struct config *config,
                  struct error *error)
{
    (void)operands;
    struct overlay_order order;
    return parse_order(&order, argument, config, error);
}

static bool carry_out(struct sign_overlay *overlay, const struct overlay_order *order)
{
    if (!order->sets_text) {
        overlay->mode = order->mode;
        overlay->mode_commanded = true;
        return true;
    }
    char text[TEXT_LIMIT];
    snprintf(text, sizeof(text), "%.*s", (int)order->length, order->words ? order->words : "");
    overlay->text_commanded = true;
    return sign_overlay_set_text(overlay, order->words ? text : NULL);
}

static bool apply_order(struct call *call, struct targets targets,
                        const struct overlay_order *order)
{
    bool found = false, unseen = false;
    for (size_t i = 0; i < targets.count; i++) {
        struct sign_overlay *overlay =
            sign_overlay_find(&targets.at[i]->overlays, order->overlay->name);
        if (overlay && !carry_out(overlay, order))
            return error_set(&call->error, "out of memory");
        found |= overlay != NULL;
        unseen |= overlay && order->sets_text && overlay->mode == OVERLAY_OFF;
    }
    if (unseen)
        call_warn(call, "the overlay is off, so its text does not show until it is switched on");
    state_file_mark_dirty(call->dispatcher->signs->context.state_file, STATE_COMMAND);
    return found ||
           error_set(&call->error, "[overlay %.200s] is not on that display", order->overlay->name);
}

void run_overlay(struct call *call, struct targets targets)
{
    const struct config *config = sign_set_config(call->dispatcher->signs);
    char *argument = request_argument(&call->request);
    struct overlay_order order;
    bool ok = argument ? parse_order(&order, argument, config, &call->error) &&
                             apply_order(call, targets, &order)
                       : error_set(&call->error, "out of memory");
    free(argument);
    call_end(call, ok ? NULL : call->error.text);
}

json_t *overlays_describe(const struct sign *sign)
{
    static const char *const kinds[] = {
        [OVERLAY_IMAGE] = "image", [OVERLAY_CLOCK] = "clock", [OVERLAY_TEXT] = "text"};
    json_t *list = json_array();
    for (size_t i = 0; i < sign->overlays.count; i++) {
        const struct sign_overlay *overlay = &sign->overlays.at[i];
        json_array_append_new(list,
                              json_pack("{sosssssbso}", "name", json_text(overlay->config->name),
                                        "kind", kinds[overlay->config->style.kind], "mode",
                                        overlay_mode_words[overlay->mode], "visible",
                                        sign_overlay_is_visible(sign, overlay), "text",
                                        json_text(overlay->text)));
    }
    return list;
}

void overlays_collect(const struct sign *sign, struct saved_display *saved)
{
    _Static_assert(OVERLAYS_PER_DISPLAY <= COUNT_OF(saved->overlays), "all are saved");
    for (size_t i = 0; i < sign->overlays.count; i++) {
        const struct sign_overlay *overlay = &sign->overlays.at[i];
        if (overlay->mode != OVERLAY_AUTO || overlay->text)
            saved->overlays[saved->overlay_count++] = (struct saved_overlay){
                overlay->config->name, overlay_mode_words[overlay->mode], overlay->text};
    }
}

void overlays_restore(struct sign *sign, const struct saved_display *saved)
{
    for (size_t i = 0; i < saved->overlay_count; i++) {
        const struct saved_overlay *record = &saved->overlays[i];
        struct sign_overlay *overlay =
            record->name ? sign_overlay_find(&sign->overlays, record->name) : NULL;
        struct error ignored;
        int mode;
        if (overlay && !overlay->mode_commanded && record->mode &&
            value_keyword(record->mode, overlay_mode_words, &mode, &ignored))
            overlay->mode = mode;
        if (overlay && !overlay->text_commanded && overlay->config->style.kind == OVERLAY_TEXT)
            sign_overlay_set_text(overlay, record->text);
    }
}
