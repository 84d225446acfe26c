/* The built-in transitions: nothing but keys, as a user would write them. */
#include "transition_keys.h"

// clang-format off
const struct builtin builtins[] = {
    {"cut", "at once", {{"duration", "0"}}},
    {"fade", "a cross-fade", {{0}}},
    {"fade-black", "out to black and in again", {{"style", "curtain"}}},
    {"wipe-left", "an edge from right to left", {{"mask", "wipe-left"}}},
    {"wipe-right", "an edge from left to right", {{"mask", "wipe-right"}}},
    {"wipe-up", "an edge from bottom to top", {{"mask", "wipe-up"}}},
    {"wipe-down", "an edge from top to bottom", {{"mask", "wipe-down"}}},
    {"iris-open", "a circle grows from the centre", {{"mask", "iris-open"}}},
    {"iris-close", "a circle shrinks to the centre", {{"mask", "iris-close"}}},
    {"clock", "a hand sweeps round", {{"mask", "clock"}}},
    {"box", "a rectangle grows from the centre", {{"mask", "box"}}},
    {"barn-door", "two doors part", {{"mask", "barn-door"}}},
    {"blinds", "slats turn", {{"mask", "blinds"}}},
    {"checker", "a chessboard fills in", {{"mask", "checker"}}},
    {"diamonds", "diamonds grow from corner to corner", {{"mask", "diamonds"}, {"cell", "64"}}},
    {"brush", "broad strokes in a zig-zag", {{"mask", "brush"}}},
    {"dissolve", "pixel by pixel", {{"mask", "dissolve"}}},
    {"pixel-dissolve", "block by block",
     {{"mask", "dissolve"}, {"pixel-grid", "64x36"}, {"softness", "0"}}},
    {"clouds", "drifts in like mist", {{"mask", "clouds"}}},
    {"curtain", "closes from both sides and opens again",
     {{"style", "curtain"}, {"mask", "barn-door"}, {"invert", "yes"}}},
    {"bubbles", "circles swell at random",
     {{"mask", "particles"}, {"particle", "circle"}, {"pattern", "random"}}},
    {"hearts", "hearts grow across the screen",
     {{"mask", "particles"}, {"particle", "heart"}, {"grid", "16x9"}}},
    {"stars", "stars close in from the corners",
     {{"mask", "particles"}, {"particle", "star"}, {"pattern", "diamond"}, {"grid", "16x9"}}},
    {"spiral", "diamonds wind out from the centre",
     {{"mask", "particles"}, {"pattern", "spiral"}}},
    {"infect", "patches spread until they meet",
     {{"mask", "particles"}, {"particle", "circle"}, {"pattern", "infect"}}},
};
// clang-format on

const size_t builtin_count = COUNT_OF(builtins);
