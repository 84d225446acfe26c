#include "synonyms.h"

#include "util/text.h"

/* A real section has far fewer lines, and the cost of a made-up one must not be quadratic. */
#define SEARCH_LIMIT 64

#define SLIDE "`slide` names a folder, a file or a scene"
#define IMAGE "`image` names the picture"
#define HOLD "`hold` says how long a slide stays"
#define HOURS "`from` and `until` give the hours"
#define EXPIRY "`dates = ..2027-03-31` gives the last day"
#define EFFECT "`transition` names the way in, such as fade"
#define FIT "`fit` says how a picture fits the screen"
#define MOTION "`motion = pan-zoom` makes pictures pan and zoom"
#define MATTE "`mask` names a video that is a track matte"
#define COLOR "`text-color` is the colour of words, and `background` of what is behind them"
#define FONT_SIZE "the size is part of `font`, as in font = Sans 48"
#define LOOP "a playlist always starts again at its end"
#define MODE "`mode` gives the size, such as 1920x1080"
#define LENGTH "`duration` says how long it takes"
#define DISABLE "`enabled = no` keeps a slide from playing"
#define BROKER "`host` names the broker"
#define PLAYLIST "`playlist` names a [playlist], whose `slide` lines say what plays"

/* Those without advice come first. */
static const struct synonym synonyms[] = {
    {"to", "until", NULL},
    {"end", "until", NULL},
    {"start", "from", NULL},
    {"day", "days", NULL},
    {"weekdays", "days", NULL},
    {"date", "dates", NULL},
    {"colour", "color", NULL},
    {"centred", "centered", NULL},
    {"text-colour", "text-color", NULL},
    {"font-color", "text-color", NULL},
    {"font-colour", "text-color", NULL},
    {"background-color", "background", NULL},
    {"background-colour", "background", NULL},
    {"transitions", "transition", NULL},
    {"rotation", "rotate", NULL},
    {"rotate", "rotation", NULL},
    {"resolution", "mode", NULL},
    {"sort", "order", NULL},
    {"heading", "title", NULL},
    {"items", "item", NULL},
    {"random", "shuffle", NULL},
    {"slide", "scene", NULL},
    {"scenes", "scene", NULL},
    {"action", "command", NULL},
    {"enable", "enabled", NULL},

    {"folder", "slide", SLIDE},
    {"directory", "slide", SLIDE},
    {"dir", "slide", SLIDE},
    {"path", "slide", SLIDE},
    {"file", "slide", SLIDE},
    {"files", "slide", SLIDE},
    {"image", "slide", SLIDE},
    {"images", "slide", SLIDE},
    {"scene", "slide", SLIDE},
    {"source", "slide", SLIDE},
    {"slides", "slide", SLIDE},
    {"file", "text-file", "`image` names a picture, and `text-file` a file with words"},
    {"file", "image", IMAGE},
    {"path", "image", IMAGE},
    {"picture", "image", IMAGE},
    {"photo", "image", IMAGE},
    {"slide", "image", IMAGE},
    {"duration", "hold", HOLD ", and a [transition]'s `duration` how long the change takes"},
    {"delay", "hold", HOLD},
    {"interval", "hold", HOLD},
    {"time", "hold", HOLD},
    {"seconds", "hold", HOLD},
    {"timeout", "hold", HOLD},
    {"time", "from", HOURS},
    {"hours", "from", HOURS},
    {"duration", "from", HOURS},
    {"on", "from", HOURS},
    {"off", "from", HOURS},
    {"expires", "dates", EXPIRY},
    {"expiry", "dates", EXPIRY},
    {"end-date", "dates", EXPIRY},
    {"start-date", "dates", "`dates = 2027-03-01..` gives the first day"},
    {"disabled", "enabled", DISABLE},
    {"disable", "enabled", DISABLE},
    {"hidden", "enabled", DISABLE},
    {"hide", "enabled", DISABLE},
    {"skip", "enabled", DISABLE},
    {"active", "enabled", DISABLE},
    {"visible", "enabled", DISABLE},
    {"show", "enabled", DISABLE},
    {"play", "enabled", DISABLE},
    {"price", "item", "the price goes on the dish's line: item = Soup | 4.50"},
    {"effect", "transition", EFFECT},
    {"fade", "transition", EFFECT},
    {"ken-burns", "motion", MOTION},
    {"pan-zoom", "motion", MOTION},
    {"pan", "motion", MOTION},
    {"zoom", "motion", MOTION},
    {"matte", "mask", MATTE},
    {"track-matte", "mask", MATTE},
    {"scale", "fit", FIT},
    {"scaling", "fit", FIT},
    {"color", "text-color", COLOR},
    {"colour", "text-color", COLOR},
    {"font-size", "font", FONT_SIZE},
    {"text-size", "font", FONT_SIZE},
    {"size", "font", FONT_SIZE},
    {"align", "text-align", "`text-align` aligns the lines"},
    {"loop", "order", LOOP},
    {"repeat", "order", LOOP},
    {"frequency", "every", "`every = 3` plays it after every third slide"},
    {"orientation", "rotate", "`rotate = 90` or 270 is for a screen that stands upright"},
    {"output", "connector", "`connector` names one, such as HDMI-A-1"},
    {"width", "size", "`size` gives its height, and the width follows from that"},
    {"height", "size", "`size` gives its height"},
    {"width", "mode", MODE},
    {"height", "mode", MODE},
    {"size", "mode", MODE},
    {"overscan", "margin", "`margin` keeps the edges free"},
    {"speed", "duration", LENGTH},
    {"time", "duration", LENGTH},
    {"length", "duration", LENGTH},
    {"slide", "playlist", PLAYLIST},
    {"folder", "playlist", PLAYLIST},
    {"scene", "playlist", PLAYLIST},
    {"image", "scene",
     "a button has no picture of its own, and `scene` names the one that it is on"},
    {"text", "scene",
     "a button has no words of its own, and `scene` names the slide that it is on"},
    {"broker", "host", BROKER},
    {"server", "host", BROKER},
    {"password", "password-file",
     "the password goes in a file of its own, which `password-file` names"},
    {"ssl", "tls", "`tls` says whether to encrypt"},
    {"topic", "prefix", "the topics follow from `prefix` and `name`"},
    {"speed", "scroll", "`scroll` gives a ticker's speed, in pixels a second"},
    {"ticker", "scroll", "`scroll = 120` makes a ticker of `text` or `text-file`"},
    {"format", "clock", "`clock` gives the format, such as %H:%M"},
    {"alpha", "opacity", "`opacity = 80%` lets what is behind it show"},
    {"transparency", "opacity", "`opacity = 80%` lets what is behind it show"},
    {"screen", "power", "`power = off` switches the screen off"},
};

const struct synonym *synonym_next(const char *typed, const struct synonym *previous)
{
    for (size_t i = previous ? (size_t)(previous - synonyms) + 1 : 0; i < COUNT_OF(synonyms); i++)
        if (name_equal(synonyms[i].typed, typed))
            return &synonyms[i];
    return NULL;
}

bool synonym_stands_for(const char *typed, const char *key)
{
    for (size_t i = 0; i < COUNT_OF(synonyms) && !synonyms[i].advice; i++)
        if (name_equal(synonyms[i].typed, typed) && name_equal(synonyms[i].key, key))
            return true;
    return name_equal(typed, key);
}

const char *section_value(const struct section *section, const char *key)
{
    for (size_t back = 1; back <= MIN_OF(section->count, SEARCH_LIMIT); back++) {
        const struct entry *entry = &section->entries[section->count - back];
        if (synonym_stands_for(entry->key, key))
            return entry->value;
    }
    return NULL;
}
