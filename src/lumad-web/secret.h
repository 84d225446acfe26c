/* Making, hashing and comparing secrets. */
#pragma once

#include "util/base.h"

#define PASSWORD_FEWEST_CHARACTERS 8
#define PASSWORD_MOST_BYTES 256

/* 256 bits in hexadecimal, or a password's hash. */
struct secret {
    char text[65];
};

struct secret secret_random(void);

/* SHA-256, which is enough for a random secret. */
struct secret secret_digest(const char *text);

/* In a time that tells nothing of where they differ. */
bool secret_equal(const char *a, const char *b);

/* Whether a new password is long enough, and can be typed. */
bool secret_check_password(const char *password, struct error *error);

/* Hashes slowly: with the salt and cost of `stored`, or with new ones if that is NULL. "" on
 * failure. */
struct secret secret_hash_password(const char *password, const char *stored);
