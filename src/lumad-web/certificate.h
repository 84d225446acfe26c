/* The certificate for HTTPS: the user's own, or one that is made at the first start and then kept.
 */
#pragma once

#include <gnutls/x509.h>

#include "address.h"

struct certificate {
    char *chain, *key; /* in PEM */
    gnutls_x509_crt_t leaf;
    bool self_made;
};

/*
 * Without `chain_path` it takes the one in the data folder, which also names `address` if it has
 * to be made. Without `key_path` the key is in the same file. Finish it after a failure too.
 */
bool certificate_init(struct certificate *certificate, const char *chain_path, const char *key_path,
                      const union address *address, struct error *error);
void certificate_finish(struct certificate *certificate);

/* Whether it was issued for this name. */
bool certificate_covers(const struct certificate *certificate, const char *name);
