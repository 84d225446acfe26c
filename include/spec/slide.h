/* Everything that decides a slide's pixels and sound. Pointer-free and zeroed first. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "spec/menu.h"
#include "spec/reserved.h"

#define TEXT_LIMIT 4096       /* bytes, with the terminator */
#define NOTICE_LINK_LIMIT 256 /* the same */

enum fit { FIT_CONTAIN, FIT_COVER, FIT_STRETCH, FIT_CENTER, FIT_BLUR };
enum slide_motion { MOTION_NONE, MOTION_PAN_ZOOM, MOTION_ZOOM_IN, MOTION_ZOOM_OUT, MOTION_PAN };
enum text_align { ALIGN_CENTER, ALIGN_LEFT, ALIGN_RIGHT };
enum text_position {
    POSITION_MIDDLE,
    POSITION_TOP,
    POSITION_BOTTOM,
    /* Only for a caption. */
    POSITION_TOP_LEFT,
    POSITION_TOP_RIGHT,
    POSITION_BOTTOM_LEFT,
    POSITION_BOTTOM_RIGHT,
};

enum caption_part { CAPTION_END, CAPTION_DATE, CAPTION_DESCRIPTION, CAPTION_FOLDER, CAPTION_NAME };

/* What a caption is made of where none is given: each part at most once, and then CAPTION_END. */
struct caption_from {
    uint8_t parts[CAPTION_NAME + 1];
};

/* Generated backdrops: a calm one for the fallback scene; for the demo a clip, and many stills. */
enum { ART_DEMO_CLIP = -1, ART_NONE, ART_CALM, ART_DEMO_FIRST };

/* Drawn in this order: background, image or art, text, caption. Colours are 0xrrggbb. */
struct slide_spec {
    uint32_t background;
    bool has_background; /* the user chose it; else dark artwork gets white behind it */
    int art;
    enum fit fit;
    bool live;        /* the image is a stream from a pipe, and `image` is only its name */
    bool first_frame; /* an animation is drawn as a still */
    int page;         /* of a PDF, from 1; 0 where `image` names no page */

    enum slide_motion motion; /* of a still picture */
    float motion_amount;      /* 0.1 zooms by 10%; 0 stands for the default */

    bool hides_overlays;

    bool sound;        /* a video's is played */
    float attenuation; /* 1 less the volume, so that a zeroed spec has the full one */

    struct reservations reserved; /* only where it has words */
    struct obstacles obstacles;   /* the loader's child works these out from `reserved` */

    char font[128];      /* a pango description; without a size, text is sized to fit */
    bool has_text_color; /* else black or white, whichever reads on what is behind it */
    uint32_t text_color;
    enum text_align text_align;
    enum text_position text_position, caption_position;
    struct caption_from caption_from;

    char image[PATH_MAX];   /* absolute, or empty */
    char partner[PATH_MAX]; /* a second picture, to the right of `image` or below it; or empty */
    char text[TEXT_LIMIT];
    struct menu_spec menu; /* of the text */
    char caption[TEXT_LIMIT];

    bool notice;                  /* `text` is a notice's lines, and `caption` its footnote */
    char link[NOTICE_LINK_LIMIT]; /* of a notice: drawn as a QR code */
};

/* A slide's error starts with this where its partner is at fault, and not its image. */
#define FAULT_OF_PARTNER "its partner: "
