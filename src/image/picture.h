/* A source, fitted onto a frame. */
#pragma once

#include "pixel/frame.h"
#include "source.h"
#include "spec/slide.h"

/* Lays an open source over what `out` holds. `covered` is the part that the picture takes up. */
bool picture_draw(struct source *source, enum fit fit, const struct frame *out,
                  struct rect *covered, struct error *error);
