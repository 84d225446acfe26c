/* Each transition key: its type, default and help, and where it has an effect. */
#include "transition_keys.h"

#include <stdlib.h>
#include <string.h>

/* A key's `uses`: the masks that it works with (all, if it names none), and what else it needs. */
#define FOR(shape) (1U << MASK_##shape)
#define ALL_MASKS ((FOR(PARTICLES) << 1) - 1)
#define ANY_MASK (ALL_MASKS & ~FOR(NONE))
#define ANY_SHAPE (ANY_MASK & ~FOR(FILE))
#define NEEDS_CURTAIN (1U << 24)
#define NEEDS_SPIRAL (1U << 25)
#define NEEDS_WIPE_PATTERN (1U << 26)
#define NEEDS_RANDOMNESS (1U << 27)
#define NEEDS_DIRECTION (1U << 28)
#define NEEDS_CENTRE (1U << 29)
#define NEEDS_SOFTNESS (1U << 30)

struct shape {
    const char *name;
    enum mask_shape shape;
    int angle;     /* where no `angle` is given */
    bool inverted; /* before `invert` */
    enum push push;
};

static const struct shape shapes[] = {
    {"none", .shape = MASK_NONE},
    {"wipe", .shape = MASK_WIPE},
    {"wipe-right", .shape = MASK_WIPE},
    {"wipe-down", MASK_WIPE, .angle = 90},
    {"wipe-left", MASK_WIPE, .angle = 180},
    {"wipe-up", MASK_WIPE, .angle = 270},
    {"iris", .shape = MASK_IRIS},
    {"iris-open", .shape = MASK_IRIS},
    {"iris-close", MASK_IRIS, .inverted = true},
    {"clock", .shape = MASK_CLOCK},
    {"box", .shape = MASK_BOX},
    {"barn-door", .shape = MASK_BARN_DOOR},
    {"blinds", .shape = MASK_BLINDS},
    {"checker", .shape = MASK_CHECKER},
    {"diamonds", .shape = MASK_DIAMONDS},
    {"brush", .shape = MASK_BRUSH},
    {"dissolve", .shape = MASK_DISSOLVE},
    {"clouds", .shape = MASK_CLOUDS},
    {"gradient", .shape = MASK_GRADIENT},
    {"particles", .shape = MASK_PARTICLES},
    {"push-left", .push = PUSH_LEFT},
    {"push-right", .push = PUSH_RIGHT},
    {"push-up", .push = PUSH_UP},
    {"push-down", .push = PUSH_DOWN},
};

static bool read_file_name(const struct assignment *to, char file[PATH_MAX], struct error *error)
{
    char *path = key_parse_path(to, error);
    if (!path)
        return false;
    snprintf(file, PATH_MAX, "%s", path);
    free(path);
    return true;
}

static bool parse_mask(const struct assignment *to, struct error *error)
{
    struct draft *draft = to->field;
    if (looks_like_path(to->text)) {
        if (!read_file_name(to, draft->mask_file, error))
            return false;
        draft->shape = NULL;
        return true;
    }
    const char *names[COUNT_OF(shapes) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        names[i] = shapes[i].name;
    int index = 0;
    if (*to->text && !value_keyword(to->text, names, &index, error))
        return error_set(error, "%s (a file's name needs a '.' or a '/')", error->text);
    draft->shape = &shapes[index];
    return true;
}

static bool parse_particle(const struct assignment *to, struct error *error)
{
    static const char *const presets[] = {"diamond", "circle", "heart", "star", NULL};
    struct draft *draft = to->field;
    struct particle_spec *particles = &draft->sweep.mask.particles;
    const char *text = to->text;
    size_t first = text_character_size(text);
    /* An emoji may be many code points, but only the first of them can be ASCII. */
    bool character = first && text_is_utf8(text) && strlen(text) < sizeof(particles->character);
    for (const char *c = text + first; *c; c++)
        character = character && (unsigned char)*c >= 0x80;

    int kind = character ? PARTICLE_CHARACTER : PARTICLE_FILE;
    if (!character && looks_like_path(text)) {
        if (!read_file_name(to, draft->particle_file, error))
            return false;
    } else if (!character && !value_keyword(text, presets, &kind, error)) {
        return error_set(error, "%s (or one character, or an image file)", error->text);
    }
    particles->kind = (enum particle_kind)kind;
    memset(particles->character, 0, sizeof(particles->character));
    if (character)
        snprintf(particles->character, sizeof(particles->character), "%s", text);
    return true;
}

static bool parse_grid(const struct assignment *to, struct error *error)
{
    if (to->text[strspn(to->text, "0123456789")])
        return key_size.parse(to, error);
    struct size *grid = to->field;
    int count;
    if (!value_int(to->text, 1, (int)to->key->max, &count, error))
        return false;
    *grid = (struct size){count, 0};
    return true;
}

static bool parse_pixel_grid(const struct assignment *to, struct error *error)
{
    if (!name_equal(to->text, "none"))
        return parse_grid(to, error);
    *(struct size *)to->field = (struct size){0, 0};
    return true;
}

static const struct key_type key_mask = {"SHAPE|FILE", .parse = parse_mask, .takes_empty = true};
static const struct key_type key_particle = {"NAME|CHAR|FILE", .parse = parse_particle};
static const struct key_type key_grid = {"WxH|N", .parse = parse_grid};
static const struct key_type key_pixel_grid = {"WxH|N", .parse = parse_pixel_grid};

#define WHOLE_DRAFT 0
#define AT(field) offsetof(struct draft, field)
#define MASK(field) AT(sweep.mask.field)
#define PLACE(field) MASK(placement.field)
#define PARTICLE(field) MASK(particles.field)

static const struct key keys[] = {
    {"base", &key_base, WHOLE_DRAFT, NULL, .help = "start from another transition's keys"},
    {"mask", &key_mask, WHOLE_DRAFT, "none", .help = "a shape, an image or a video as a matte"},
    {"duration", &key_duration, AT(duration), "800ms", .help = "the whole transition's length"},
    {"easing", &key_easing, AT(sweep.easing), "linear",
     .help = "a CSS easing, or TIME:PROGRESS,..."},
    {"softness", &key_softness_frames, WHOLE_DRAFT, "0.05", "the edge's width, 0 to 1", 0, 1,
     .uses = ANY_MASK},
    {"edge", &key_word, AT(sweep.edge.kind), "smooth", "the blend across the edge",
     WORDS("smooth", "linear"), .uses = ANY_MASK},
    {"invert", &key_bool, MASK(invert), "no", "bright goes first", .uses = ANY_MASK},
    {"halo", &key_halo_frames, WHOLE_DRAFT, "none", .help = "a glow along the edge",
     .uses = ANY_MASK | NEEDS_SOFTNESS},
    {"style", &key_word, AT(style), "direct", "a curtain closes, then opens",
     WORDS("direct", "curtain")},
    {"color", &key_color_frames, WHOLE_DRAFT, "black", "the curtain's colour",
     .uses = NEEDS_CURTAIN},
    {"reveal", &key_reveal, AT(reveal), "backward", "how the curtain opens", .uses = NEEDS_CURTAIN},
    {"equalize", &key_bool, MASK(equalize), NULL, "change at an even rate (yes for still shapes)",
     .uses = ANY_MASK},

    {"channel", &key_word, MASK(channel), "packed", "the part of the file that is the mask",
     WORDS("packed", "r", "g", "b", "a"), .uses = FOR(FILE)},
    {"filter", &key_word, PLACE(filter), "linear", "how the file is scaled",
     WORDS("linear", "nearest"), .uses = FOR(FILE)},
    {"stretch", &key_word, PLACE(stretch), "fill", "how the file fits the screen",
     WORDS("fill", "contain", "cover"), .uses = FOR(FILE)},
    {"centered", &key_bool, PLACE(centered), "yes", "no: anchor the mask at the top left",
     .uses = ANY_MASK},
    {"position", &key_position_frames, WHOLE_DRAFT, "0,0", "move the mask, in screens", -4, 4,
     .uses = ANY_MASK},
    {"rotation", &key_rotation_frames, WHOLE_DRAFT, "0", "turn the mask, in degrees clockwise",
     -360, 360, .uses = ANY_MASK},
    {"scale", &key_scale_frames, WHOLE_DRAFT, "1", "scale the mask; below 0 flips it", -100, 100,
     .uses = ANY_MASK},
    {"shear", &key_shear_frames, WHOLE_DRAFT, "0", "slant the mask", -10, 10, .uses = ANY_MASK},
    {"repeat", &key_bool, PLACE(repeat), "no", "tile the mask", .uses = ANY_MASK},
    {"window-box", &key_bool, PLACE(window_box), "no", "bars beside the mask change first",
     .uses = ANY_MASK},

    {"angle", &key_number, MASK(angle), "0", "degrees clockwise from left-to-right", -360, 360,
     .uses = (ANY_SHAPE & ~(FOR(IRIS) | FOR(DISSOLVE) | FOR(CLOUDS))) | NEEDS_DIRECTION},
    {"origin", &key_point, MASK(origin), "0.5,0.5", "the shape's centre, in screens", -1, 2,
     .uses = FOR(IRIS) | FOR(CLOCK) | FOR(BOX) | FOR(BARN_DOOR) | FOR(GRADIENT) | NEEDS_CENTRE},
    {"cell", &key_int, MASK(cell), NULL, "the size of the shape's parts, in pixels", 1, SIDE_LIMIT,
     .uses = FOR(BLINDS) | FOR(CHECKER) | FOR(DIAMONDS) | FOR(BRUSH) | FOR(DISSOLVE) | FOR(CLOUDS)},
    {"seed", &key_int, MASK(seed), "0", "picks another random arrangement", 0, INT_MAX,
     .uses = FOR(BRUSH) | FOR(DISSOLVE) | FOR(CLOUDS) | FOR(PARTICLES) | NEEDS_RANDOMNESS},
    {"pixel-grid", &key_pixel_grid, MASK(pixel_grid), "none", "compute the mask in coarse blocks",
     .max = SIDE_LIMIT, .uses = ANY_MASK},
    {"stops", &key_stops, MASK(stops), "0:0,1:1", "the gradient's values", .uses = FOR(GRADIENT)},
    {"along", &key_word, MASK(along), "line", "the way that the gradient runs",
     WORDS("line", "radius"), .uses = FOR(GRADIENT)},
    {"join", &key_word, MASK(join), "straight", "what lies between the stops",
     WORDS("straight", "smooth"), .uses = FOR(GRADIENT)},

    {"particle", &key_particle, WHOLE_DRAFT, "diamond", "what grows in each cell",
     .uses = FOR(PARTICLES)},
    {"grid", &key_grid, PARTICLE(grid), "32x18", "the cells; N squares along the longer side",
     .max = 256, .uses = FOR(PARTICLES)},
    {"pattern", &key_word, PARTICLE(pattern), "wipe", "the order of the cells",
     WORDS("wipe", "curtain", "shutter", "diamond", "box", "spiral", "random", "infect"),
     .uses = FOR(PARTICLES)},
    {"delay", &key_number, PARTICLE(delay), "1/16", "between steps, in times to fill a cell", 0, 4,
     .uses = FOR(PARTICLES)},
    {"droop", &key_number, PARTICLE(droop), "0", "how far a wipe's lanes lag, in screens", 0, 64,
     .uses = FOR(PARTICLES) | NEEDS_WIPE_PATTERN},
    {"loops", &key_number, PARTICLE(loops), "3", "the spiral's turns", 0.25, 64,
     .uses = FOR(PARTICLES) | NEEDS_SPIRAL},
    {"arms", &key_int, PARTICLE(arms), "1", "the spiral's arms", 1, 16,
     .uses = FOR(PARTICLES) | NEEDS_SPIRAL},
    {"fill-delay", &key_number, PARTICLE(fill_delay), "1", "the turns by which its gaps lag", 0, 64,
     .uses = FOR(PARTICLES) | NEEDS_SPIRAL},
    {"interlace", &key_int, PARTICLE(interlace), "1", "every Nth step first", 1, 64,
     .uses = FOR(PARTICLES)},
    {"reflect", &key_bool, PARTICLE(reflect), "no", "the last steps play with the first",
     .uses = FOR(PARTICLES)},
    {"reverse", &key_bool, PARTICLE(reverse), "no", "the last step comes first",
     .uses = FOR(PARTICLES)},
    {"mirror", &key_bool, PARTICLE(mirror), "no", "swap the pattern's left and right",
     .uses = FOR(PARTICLES)},
    {"flip", &key_bool, PARTICLE(flip), "no", "swap the pattern's top and bottom",
     .uses = FOR(PARTICLES)},
};
_Static_assert(COUNT_OF(keys) <= KEY_LIMIT, "raise KEY_LIMIT");

const struct key_table transition_table = {keys, COUNT_OF(keys)};

void draft_resolve(const struct table_binding *given)
{
    struct draft *draft = given->target;
    struct mask_spec *mask = &draft->sweep.mask;
    const struct shape *shape = draft->shape;
    mask->shape = shape ? shape->shape : MASK_FILE;
    draft->sweep.edge.push = shape ? shape->push : PUSH_NONE;
    if (shape && shape->inverted)
        mask->invert = !mask->invert;
    if (shape && !binding_given(given, "angle"))
        mask->angle = shape->angle;
    if (!binding_given(given, "equalize"))
        mask->equalize = shape && !mask_moves(mask) && mask->shape != MASK_NONE;
    if (!shape)
        snprintf(mask->file, sizeof(mask->file), "%s", draft->mask_file);
    else if (mask->shape == MASK_PARTICLES && mask->particles.kind == PARTICLE_FILE)
        snprintf(mask->file, sizeof(mask->file), "%s", draft->particle_file);
}

const char *draft_why_unused(const struct draft *draft, const struct key *key)
{
    const struct mask_spec *mask = &draft->sweep.mask;
    if (key->uses & NEEDS_CURTAIN && draft->style != STYLE_CURTAIN)
        return "without style = curtain";
    if (key->uses & ALL_MASKS && !(key->uses & 1U << mask->shape)) {
        if (mask->shape == MASK_NONE)
            return draft->sweep.edge.push ? "on a push" : "without a mask";
        return mask->shape == MASK_FILE ? "on a mask from a file" : "on this shape";
    }
    if (key->uses & NEEDS_SOFTNESS && draft->sweep.edge.softness == 0 &&
        !draft->sweep.softness_frames.count)
        return "with softness = 0";
    if (mask->shape == MASK_GRADIENT && mask->along == ALONG_LINE && key->uses & NEEDS_CENTRE)
        return "without along = radius";
    if (mask->shape == MASK_GRADIENT && mask->along == ALONG_RADIUS && key->uses & NEEDS_DIRECTION)
        return "with along = radius";
    if (mask->shape != MASK_PARTICLES)
        return NULL;
    enum particle_pattern pattern = mask->particles.pattern;
    bool chance = pattern == PATTERN_RANDOM || pattern == PATTERN_INFECT ||
                  (pattern == PATTERN_WIPE && mask->particles.droop > 0);
    bool direction = pattern == PATTERN_WIPE || pattern == PATTERN_CURTAIN ||
                     pattern == PATTERN_SHUTTER || pattern == PATTERN_SPIRAL;
    if ((key->uses & NEEDS_DIRECTION && !direction) ||
        (key->uses & NEEDS_SPIRAL && pattern != PATTERN_SPIRAL) ||
        (key->uses & NEEDS_WIPE_PATTERN && pattern != PATTERN_WIPE) ||
        (key->uses & NEEDS_RANDOMNESS && !chance))
        return "on this pattern";
    return NULL;
}
