#include "secret.h"

#include <crypt.h>
#include <gnutls/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

#define SECRET_BYTES 32
/* bcrypt, since it needs 4 KiB where yescrypt or Argon2 would take most of the program's memory. */
#define HASH_METHOD "$2b$"
#define HASH_COST 10

static struct secret in_hexadecimal(const unsigned char *bytes)
{
    struct secret secret;
    for (size_t i = 0; i < SECRET_BYTES; i++)
        snprintf(secret.text + 2 * i, 3, "%02x", bytes[i]);
    return secret;
}

struct secret secret_random(void)
{
    unsigned char bytes[SECRET_BYTES];
    if (gnutls_rnd(GNUTLS_RND_KEY, bytes, sizeof(bytes)) < 0)
        abort();
    return in_hexadecimal(bytes);
}

struct secret secret_digest(const char *text)
{
    unsigned char bytes[SECRET_BYTES];
    if (gnutls_hash_fast(GNUTLS_DIG_SHA256, text, strlen(text), bytes) < 0)
        abort();
    return in_hexadecimal(bytes);
}

bool secret_equal(const char *a, const char *b)
{
    return strlen(a) == strlen(b) && gnutls_memcmp(a, b, strlen(a)) == 0;
}

bool secret_check_password(const char *password, struct error *error)
{
    if (strlen(password) > PASSWORD_MOST_BYTES)
        return error_set(error, "a password may have at most %d bytes", PASSWORD_MOST_BYTES);
    if (!text_is_utf8(password))
        return error_set(error, "the password is not in UTF-8, so no browser could send it");
    size_t characters = 0;
    for (; *password; password += text_character_size(password))
        characters++;
    return characters >= PASSWORD_FEWEST_CHARACTERS ||
           error_set(error, "a password needs at least %d characters", PASSWORD_FEWEST_CHARACTERS);
}

struct secret secret_hash_password(const char *password, const char *stored)
{
    char fresh[CRYPT_GENSALT_OUTPUT_SIZE];
    const char *setting =
        stored ? stored : crypt_gensalt_rn(HASH_METHOD, HASH_COST, NULL, 0, fresh, sizeof(fresh));
    void *scratch = NULL;
    int size = 0;
    /* bcrypt reads only 72 bytes, so it gets the password's digest. */
    const char *hash =
        setting ? crypt_ra(secret_digest(password).text, setting, &scratch, &size) : NULL;
    struct secret result;
    snprintf(result.text, sizeof(result.text), "%s", hash ? hash : "");
    free(scratch);
    return result;
}
