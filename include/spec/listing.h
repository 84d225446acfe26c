/* What a playlist's `slide` lines name at one moment. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "spec/calendar.h"
#include "spec/playback.h"

enum order { ORDER_NAME, ORDER_NEWEST, ORDER_SHUFFLE, ORDER_TAKEN };

/* One `slide` line. */
struct slide_source {
    const char *scene; /* the scene's name, or NULL */
    const char *path;  /* absolute: a folder, file or glob; for a scene its image, or NULL */
};

/* What a playlist makes of the files that its folders and globs hold. */
struct listing_rules {
    enum order order;
    bool lengths;    /* measure each clip, for listing_clip() */
    bool pair;       /* find each picture's shape, for listing_aspect() */
    char **excludes; /* globs */
    size_t exclude_count;
    /*
     * Files that scenes show. With a `scene`, that is listed in the file's place. Without one, the
     * file is left out, even if other scenes would take its place.
     */
    struct slide_source *images;
    size_t image_count;
    const char **transitions; /* the names that a slides.ini may use */
    size_t transition_count;
};

struct listing_entry {
    /*
     * Unique in the listing, and the same from one listing to the next: a hash of the source's
     * position and of the scene's name or the path below the source. So it is also the same on two
     * machines that keep the same slides in different places.
     */
    uint64_t id;
    uint64_t version; /* changes when the file does; 0 for a scene without an image */
    uint32_t name;    /* offset into `names`: the file's absolute path, or the scene's name */
    uint32_t source;  /* index of the `slide` line */
    /* For a scene in a file's place: 1 + its index among the rules' images. Else 0. */
    uint32_t stand_in;
    uint32_t rank; /* how many entries just before this one take the same file's place */
};

/* How many different values of `transition` the files of one playlist may have. */
#define TRANSITION_VALUE_LIMIT 255

/* What slides.ini says about a file. */
struct slide_settings {
    usec_t hold;  /* as in the look, if `has_hold` */
    uint64_t run; /* the same for all files of a folder with `order = listed`; else 0 */
    struct calendar calendar;
    struct turns turns;
    uint32_t look; /* offset into `texts`, for file_look_read() */
    bool has_hold;
    bool withheld;      /* by a mistake: it plays only while no other slide is in its hours */
    uint8_t transition; /* the same for looks with the same `transition`; 0 without one */
};

/* A mistake in a slides.ini, as "file:line: key: what is wrong". */
struct listing_note {
    uint32_t text; /* offset into `texts` */
    uint32_t is_warning;
};

/* An aspect is a width over a height, times ASPECT_SQUARE. */
#define ASPECT_SQUARE 1024
#define ASPECT_UNREAD UINT16_MAX

static inline uint16_t aspect_of(int width, int height)
{
    int64_t aspect = height > 0 ? (int64_t)width * ASPECT_SQUARE / height : 0;
    return aspect < ASPECT_UNREAD ? (uint16_t)aspect : ASPECT_UNREAD - 1;
}

/* What is known of an entry from its file's content and from slides.ini. It may be all zero. */
struct listing_detail {
    usec_t length;   /* of a clip; 0 unless the rules ask for lengths and the file could be read */
    uint32_t kind;   /* an enum clip_kind; CLIP_NONE where the length is 0 */
    uint32_t page;   /* of a PDF that is listed page by page, from 1; else 0 */
    uint16_t aspect; /* of a still picture, upright; 0 unless the rules ask for pairs */
    uint32_t settings; /* 1 + an index into the listing's, or 0 */
};

/* What is wrong with a `slide` line, without its path: "Permission denied". Empty if nothing. */
struct source_problem {
    char text[512];
};

/*
 * A PDF has an entry for each page, whose name ends as in spec/page.h. So has a scene that shows a
 * whole PDF.
 *
 * Sorted by age for ORDER_NEWEST and ORDER_TAKEN; else line by line, and naturally by name within
 * each.
 */
struct listing {
    const struct listing_entry *entries;
    size_t count;
    const char *names;
    /*
     * The source_bit() of each source that is missing or cannot be read. An empty folder is not
     * among them, and nor is a file that was deleted from a folder which is still there.
     */
    uint64_t unreachable;
    const struct source_problem *problems; /* one for each source, or NULL */
    const struct listing_detail *details;  /* one for each entry, or NULL if all would be zero */

    /* From slides.ini. */
    const struct slide_settings *settings;
    const struct listing_note *notes;
    size_t settings_count, note_count;
    const char *texts;
    uint64_t ini_version; /* changes when one of those files does */
};

#define ALL_SOURCES UINT64_MAX

static inline uint64_t source_bit(size_t source)
{
    return (uint64_t)1 << (source < 63 ? source : 63);
}

static inline const char *listing_name(const struct listing *listing, size_t index)
{
    return listing->names + listing->entries[index].name;
}

/* The kind and length of an entry's clip, or of its scene's. CLIP_NONE and 0 if none is known. */
static inline struct clip_info listing_clip(const struct listing *listing, size_t index)
{
    if (!listing->details)
        return (struct clip_info){CLIP_NONE, 0};
    return (struct clip_info){listing->details[index].kind, listing->details[index].length};
}

static inline unsigned listing_aspect(const struct listing *listing, size_t index)
{
    return listing->details ? listing->details[index].aspect : 0;
}

/* The page of a PDF that an entry is, from 1; 0 for any other entry. */
static inline int listing_page(const struct listing *listing, size_t index)
{
    return listing->details ? (int)listing->details[index].page : 0;
}

/* What slides.ini says about an entry's file, or NULL. */
static inline const struct slide_settings *listing_settings(const struct listing *listing,
                                                            size_t index)
{
    uint32_t number = listing->details ? listing->details[index].settings : 0;
    return number ? &listing->settings[number - 1] : NULL;
}

/*
 * Why a source is unreachable, or what was passed over in one that is not, such as a private
 * subfolder. NULL if all is well.
 */
static inline const char *listing_problem(const struct listing *listing, size_t source)
{
    const char *text = listing->problems ? listing->problems[source].text : "";
    return text[0] ? text : NULL;
}
