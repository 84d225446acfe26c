#include "sign/health.h"

#include <string.h>

#include "control/reply.h"
#include "sign/problems.h"

/* A check may walk every listing, which is too much for each frame. */
#define CHECK_INTERVAL (500 * MSEC)

/* Whether a problem has that string under `key`. */
static bool field_is(const json_t *problem, const char *key, const char *value)
{
    const char *text = json_string_value(json_object_get(problem, key));
    return text && strcmp(text, value) == 0;
}

json_t *health_describe(const struct health *health, const struct sign *sign)
{
    json_t *problem, *problems = json_array(), *name = json_text(sign ? sign_name(sign) : NULL);
    size_t index;
    bool failing = false;
    json_array_foreach (health->problems, index, problem) {
        const json_t *display = json_object_get(problem, "display");
        if (sign && display && !json_equal(display, name))
            continue;
        json_array_append(problems, problem);
        failing |= field_is(problem, "health", "failing");
    }
    json_decref(name);
    const char *word = failing ? "failing" : json_array_size(problems) ? "warning" : "ok";
    return json_pack("{ssso}", "health", word, "problems", problems);
}

void health_check(struct health *health, struct moment at)
{
    json_t *problems = problems_find(health->signs, at, &health->recheck_at);
    bool changed =
        health->problems ? !json_equal(problems, health->problems) : json_array_size(problems) > 0;
    json_decref(health->problems);
    health->problems = problems;
    /* After a rest two checks may come at once, so a lone frame needs no wake-up after its flip. */
    health->allowed_at =
        CLAMP_TO(health->allowed_at + CHECK_INTERVAL, at.now, at.now + CHECK_INTERVAL);
    if (!changed)
        return;
    json_t *event = event_create("health", at.now);
    json_object_update_new(event, health_describe(health, NULL));
    context_emit(&health->signs->context, event);
}

usec_t health_update(struct health *health, struct moment at)
{
    if (at.now < health->allowed_at)
        return health->allowed_at;
    health_check(health, at);
    return health->recheck_at;
}

void health_finish(struct health *health)
{
    json_decref(health->problems);
}
