#include "qr.h"

#include <qrencode.h>

bool qr_encode(struct qr_code *code, const char *text)
{
    QRcode *made = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_M);
    if (!made)
        return false;
    code->side = made->width;
    for (int y = 0; y < made->width; y++)
        for (int x = 0; x < made->width; x++)
            code->dark[y][x] = made->data[y * made->width + x] & 1;
    QRcode_free(made);
    return true;
}
