/* What the outer structure of a video file says, without the libraries that play it. */
#pragma once

#include "image/image.h"
#include "image_input.h"

/* Both need only the input's file and its length, and the file must be a video. */
enum video_end container_end(const struct image_input *input);
bool container_is_live_photo(const struct image_input *input);

/* One of the boxes that an MP4 or QuickTime file consists of. */
struct container_box {
    char name[5];
    uint8_t header; /* how many bytes come before its content */
    uint64_t size;  /* with its header; 0 if it runs to the end of the file */
};

/* Reads the header of the box at `at`, without checking it. False at the end of the file. */
bool container_read_box(const struct image_input *input, int64_t at, struct container_box *box);
