/* Takes the place of qr.c in a build without libqrencode. */
#include "qr.h"

bool qr_encode(struct qr_code *code, const char *text)
{
    (void)code, (void)text;
    return false;
}
