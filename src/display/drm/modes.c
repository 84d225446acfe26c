#include "modes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define USUAL_HZ 60

double mode_refresh_hz(const drmModeModeInfo *mode)
{
    if (!mode->clock || !mode->htotal || !mode->vtotal)
        return USUAL_HZ;
    double hz = mode->clock * 1000.0 / mode->htotal / mode->vtotal;
    if (mode->flags & DRM_MODE_FLAG_INTERLACE)
        hz *= 2;
    if (mode->flags & DRM_MODE_FLAG_DBLSCAN)
        hz /= 2;
    hz /= MAX_OF(mode->vscan, 1);
    /* SPI panels have no timing, and their modes carry a clock of 1 kHz as a placeholder. */
    return hz < 1 ? USUAL_HZ : hz;
}

bool mode_same_timing(const drmModeModeInfo *a, const drmModeModeInfo *b)
{
    return memcmp(a, b, offsetof(drmModeModeInfo, vrefresh)) == 0 && a->flags == b->flags;
}

static int64_t area_of(const drmModeModeInfo *mode)
{
    return (int64_t)mode->hdisplay * mode->vdisplay;
}

/* Progressive first; then the nearest rate or, where any will do, the preferred mode. */
static const drmModeModeInfo *best_of_size(const drmModeConnector *connector, struct size size,
                                           double hz)
{
    const drmModeModeInfo *best = NULL;
    double best_cost = INFINITY;
    for (int i = 0; i < connector->count_modes; i++) {
        const drmModeModeInfo *mode = &connector->modes[i];
        double cost = fabs(mode_refresh_hz(mode) - (hz > 0 ? hz : USUAL_HZ));
        if (mode->hdisplay != size.width || mode->vdisplay != size.height || (hz > 0 && cost >= 1))
            continue;
        if (hz <= 0 && (mode->type & DRM_MODE_TYPE_PREFERRED))
            cost = -1;
        if (mode->flags & DRM_MODE_FLAG_INTERLACE)
            cost += 1000;
        if (cost < best_cost) {
            best = mode;
            best_cost = cost;
        }
    }
    return best;
}

static const drmModeModeInfo *preferred_of(const drmModeConnector *connector)
{
    /* A mode from the kernel's command line is the owner's word on a screen that has none. */
    static const uint32_t marks[] = {DRM_MODE_TYPE_PREFERRED, DRM_MODE_TYPE_USERDEF};
    for (size_t mark = 0; mark < COUNT_OF(marks); mark++)
        for (int i = 0; i < connector->count_modes; i++)
            if (connector->modes[i].type & marks[mark])
                return &connector->modes[i];
    return connector->count_modes ? connector->modes : NULL;
}

const drmModeModeInfo *mode_choose(const drmModeConnector *connector, const struct mode *asked)
{
    if (asked->kind == MODE_EXACT)
        return best_of_size(connector, asked->size, asked->refresh_hz);
    const drmModeModeInfo *preferred = preferred_of(connector);
    if (!preferred || asked->kind == MODE_PREFERRED || area_of(preferred) < (int64_t)3840 * 2160)
        return preferred;
    int turn = preferred->vdisplay > preferred->hdisplay ? 90 : 0;
    const drmModeModeInfo *lighter =
        best_of_size(connector, size_turned((struct size){1920, 1080}, turn), 0);
    return lighter ? lighter : preferred;
}

static bool same_shape(const drmModeModeInfo *a, const drmModeModeInfo *b)
{
    return fabs((double)a->hdisplay * b->vdisplay / ((double)a->vdisplay * b->hdisplay) - 1) < 0.02;
}

const drmModeModeInfo *mode_smaller(const drmModeConnector *connector, const drmModeModeInfo *than)
{
    const drmModeModeInfo *best = NULL;
    int64_t best_rank = 0;
    for (int i = 0; i < connector->count_modes; i++) {
        const drmModeModeInfo *mode = &connector->modes[i];
        int64_t rank = area_of(mode) + (same_shape(mode, than) ? area_of(than) : 0);
        if (area_of(mode) < area_of(than) && rank > best_rank) {
            best = mode;
            best_rank = rank;
        }
    }
    return best ? best_of_size(connector, (struct size){best->hdisplay, best->vdisplay}, 0) : NULL;
}

bool modes_are_guessed(const drmModeConnector *connector, bool has_edid)
{
    switch (connector->connector_type) {
    case DRM_MODE_CONNECTOR_VGA:
    case DRM_MODE_CONNECTOR_DVII:
    case DRM_MODE_CONNECTOR_DVID:
    case DRM_MODE_CONNECTOR_DisplayPort:
    case DRM_MODE_CONNECTOR_HDMIA:
    case DRM_MODE_CONNECTOR_HDMIB:
    case DRM_MODE_CONNECTOR_VIRTUAL:
        break;
    default:
        return false; /* a built-in panel has true modes and no EDID */
    }
    for (int i = 0; i < connector->count_modes; i++) {
        const drmModeModeInfo *mode = &connector->modes[i];
        if (mode->hdisplay > 1024 || mode->vdisplay > 768 || (mode->type & DRM_MODE_TYPE_USERDEF))
            return false;
    }
    return !has_edid;
}

static void spell(const drmModeModeInfo *mode, char word[32])
{
    snprintf(word, 32, "%dx%d@%.4g", mode->hdisplay, mode->vdisplay, mode_refresh_hz(mode));
}

void modes_describe(const drmModeConnector *connector, char *text, size_t size)
{
    size_t length = 0;
    text[0] = '\0';
    for (int i = 0; i < connector->count_modes; i++) {
        char word[32], earlier[32] = "";
        spell(&connector->modes[i], word);
        for (int j = 0; j < i && strcmp(word, earlier) != 0; j++)
            spell(&connector->modes[j], earlier);
        if (strcmp(word, earlier) == 0)
            continue;
        if (length + strlen(word) + sizeof(", , ...") > size) {
            snprintf(text + length, size - length, ", ...");
            return;
        }
        length += (size_t)snprintf(text + length, size - length, "%s%s", length ? ", " : "", word);
    }
}
