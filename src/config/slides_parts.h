/* What the files that read a slides.ini share. */
#pragma once

#include "config/slides_ini.h"

/*
 * Reads a header line in place into the section's name and `is_glob`. After a mistake it returns
 * false with the error, and the name is the likeliest one.
 */
bool slides_split_header(char *line, struct slides_section *section, struct error *error);

/* As ini_split_entry(), but curly quotes around the value count too. */
bool slides_split_entry(char *line, struct entry *entry, struct error *error);

/* Checks each section's keys and sets its `values`. False when out of memory. */
bool slides_read_values(struct slides_ini *ini, const struct names *transitions);

/* Lets look-ups put sections on top of each other in any order, with the later one winning. */
struct slides_merge {
    struct slide_keys *keys;
    int lines[KEY_LIMIT]; /* of what this file has set so far */
};

void slides_merge_section(struct slides_merge *merge, const struct slides_section *section);

/* Builds the index of the sections. False with the error; an empty one means out of memory. */
bool slides_index_build(struct slides_ini *ini, struct error *error);
void slides_index_destroy(struct slides_index *index);

/* Whether the section names one of the noted files. */
bool slides_section_has_file(const struct slides_ini *ini, size_t section);
