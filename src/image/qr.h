/* QR codes. */
#pragma once

#include <stdbool.h>

/* Of the largest version. */
#define QR_SIDE_LIMIT 177

struct qr_code {
    int side; /* in modules */
    bool dark[QR_SIDE_LIMIT][QR_SIDE_LIMIT];
};

/* False if the text is too long, or in a build without libqrencode. */
bool qr_encode(struct qr_code *code, const char *text);
