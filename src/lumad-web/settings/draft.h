/* One change of lumad-web.ini, from reading the file to the daemon's reload. One runs at a time. */
#pragma once

#include "../http.h"
#include "../member.h"
#include "edit/ini_edit.h"

struct draft {
    json_t *before;   /* the daemon's reply to `settings`, for the file as it was read */
    json_t *after;    /* the same for the text, once it has been saved */
    const char *path; /* of the file */
    struct ini_text original, text;
    unsigned status; /* the HTTP status of a failure */
    struct error error;
};

/* Waits its turn and reads the file. Call draft_finish() whatever it returns. */
bool draft_begin(struct draft *draft);

/* Has the daemon check the text, writes it, and has it reloaded. A failure changes nothing. */
bool draft_save(struct draft *draft);

void draft_finish(struct draft *draft);

/* Sets the status and the error, and returns false. */
PRINTF_LIKE(3) bool draft_fail(struct draft *draft, unsigned status, const char *format, ...);

/* Why the file that a reply to `settings` names cannot be written, or NULL if it can. */
const char *settings_file_problem(const json_t *reply);

/* In a reply to `settings`: the section of that kind and name, or NULL. */
json_t *settings_section(const json_t *reply, enum section_kind kind, const char *name);
