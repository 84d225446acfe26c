#include "spec/reserved.h"

#include "util/base.h"

struct obstacles obstacles_of_part(struct obstacles obstacles, struct rect part)
{
    for (size_t i = 0; i < RESERVED_LIMIT; i++) {
        obstacles.at[i].x -= part.x;
        obstacles.at[i].y -= part.y;
    }
    return obstacles;
}

struct rect obstacles_avoid(const struct obstacles *obstacles, struct rect room, int gap)
{
    int top = room.y, bottom = room.y + room.height;
    for (size_t i = 0; i < RESERVED_LIMIT; i++) {
        struct rect at = obstacles->at[i];
        if (rect_is_empty(at) ||
            !rects_meet((struct rect){at.x, at.y - gap, at.width, at.height + 2 * gap}, room))
            continue;
        if (at.y + at.height / 2 < room.y + room.height / 2)
            top = MAX_OF(top, at.y + at.height + gap);
        else
            bottom = MIN_OF(bottom, at.y - gap);
    }
    top = MIN_OF(top, room.y + room.height - 1);
    return (struct rect){room.x, top, room.width, MAX_OF(bottom - top, 1)};
}
