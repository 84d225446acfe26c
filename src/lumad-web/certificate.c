#include "certificate.h"

#include <errno.h>
#include <gnutls/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "private_file.h"

#define CHAIN_FILE "certificate.pem"
#define KEY_FILE "key.pem"

/*
 * The dates owe nothing to the clock, which is often wrong at a board's first start. Apple's
 * systems limit the life of a certificate that begins after June 2019, so this is 1 January 2019.
 */
#define VALID_FROM ((time_t)1546300800)
#define NEVER_EXPIRES ((time_t)-1)

static bool add_name(gnutls_x509_crt_t leaf, gnutls_x509_subject_alt_name_t kind, const void *name,
                     size_t size)
{
    return gnutls_x509_crt_set_subject_alt_name(leaf, kind, name, size, GNUTLS_FSAN_APPEND) >= 0;
}

static bool add_names(gnutls_x509_crt_t leaf, const union address *address)
{
    struct utsname system;
    uname(&system);
    const char *machine = system.nodename;
    char local[sizeof(system.nodename) + sizeof(".local")];
    snprintf(local, sizeof(local), "%.*s.local", (int)strcspn(machine, "."), machine);
    /* A name that DNS does not allow is left out. */
    add_name(leaf, GNUTLS_SAN_DNSNAME, machine, strlen(machine));
    add_name(leaf, GNUTLS_SAN_DNSNAME, local, strlen(local));
    bool ipv4 = address->any.sa_family == AF_INET;
    return gnutls_x509_crt_set_dn_by_oid(leaf, GNUTLS_OID_X520_COMMON_NAME, 0, "lumad", 5) >= 0 &&
           add_name(leaf, GNUTLS_SAN_DNSNAME, "localhost", 9) &&
           add_name(leaf, GNUTLS_SAN_IPADDRESS, "\x7f\0\0\1", 4) &&
           (address_is_loopback(address) ||
            add_name(leaf, GNUTLS_SAN_IPADDRESS,
                     ipv4 ? (const void *)&address->ipv4.sin_addr : &address->ipv6.sin6_addr,
                     ipv4 ? 4 : 16));
}

/* Firefox refuses, with no way past, a serial number that it has seen from the same issuer. */
static bool set_random_serial(gnutls_x509_crt_t leaf)
{
    unsigned char serial[16] = {1};
    return gnutls_rnd(GNUTLS_RND_NONCE, serial + 1, sizeof(serial) - 1) >= 0 &&
           gnutls_x509_crt_set_serial(leaf, serial, sizeof(serial)) >= 0;
}

/* The certificate is written last: where it exists, so does its key. */
static bool make(int lock, const union address *address, struct error *error)
{
    gnutls_x509_privkey_t key = NULL;
    gnutls_x509_crt_t leaf = NULL;
    gnutls_datum_t key_text = {0}, leaf_text = {0};
    bool ok =
        gnutls_x509_privkey_init(&key) >= 0 && gnutls_x509_crt_init(&leaf) >= 0 &&
        gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA,
                                     GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0) >= 0 &&
        gnutls_x509_crt_set_key(leaf, key) >= 0 && gnutls_x509_crt_set_version(leaf, 3) >= 0 &&
        set_random_serial(leaf) && add_names(leaf, address) &&
        gnutls_x509_crt_set_activation_time(leaf, VALID_FROM) >= 0 &&
        gnutls_x509_crt_set_expiration_time(leaf, NEVER_EXPIRES) >= 0 &&
        gnutls_x509_crt_set_basic_constraints(leaf, false, -1) >= 0 &&
        gnutls_x509_crt_set_key_usage(leaf, GNUTLS_KEY_DIGITAL_SIGNATURE) >= 0 &&
        gnutls_x509_crt_set_key_purpose_oid(leaf, GNUTLS_KP_TLS_WWW_SERVER, false) >= 0 &&
        gnutls_x509_crt_sign2(leaf, leaf, key, GNUTLS_DIG_SHA256, 0) >= 0 &&
        gnutls_x509_privkey_export2(key, GNUTLS_X509_FMT_PEM, &key_text) >= 0 &&
        gnutls_x509_crt_export2(leaf, GNUTLS_X509_FMT_PEM, &leaf_text) >= 0;
    ok = (ok || error_set(error, "GnuTLS cannot make a certificate")) &&
         private_write(lock, KEY_FILE, (const char *)key_text.data, error) &&
         private_write(lock, CHAIN_FILE, (const char *)leaf_text.data, error);
    gnutls_free(key_text.data);
    gnutls_free(leaf_text.data);
    gnutls_x509_crt_deinit(leaf);
    gnutls_x509_privkey_deinit(key);
    return ok;
}

static bool read_text(const char *path, char **text, struct error *error)
{
    gnutls_datum_t file;
    if (access(path, R_OK) < 0 || gnutls_load_file(path, &file) < 0)
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    *text = (char *)file.data;
    return true;
}

/* Also tries the pair, since libmicrohttpd would not say what is wrong with it. */
static bool load(struct certificate *certificate, const char *chain_path, const char *key_path,
                 struct error *error)
{
    if (!read_text(chain_path, &certificate->chain, error) ||
        !read_text(key_path, &certificate->key, error))
        return false;
    gnutls_datum_t chain = {(unsigned char *)certificate->chain, strlen(certificate->chain)};
    gnutls_datum_t key = {(unsigned char *)certificate->key, strlen(certificate->key)};
    gnutls_certificate_credentials_t trial = NULL;
    int result = gnutls_certificate_allocate_credentials(&trial);
    if (result >= 0)
        result = gnutls_certificate_set_x509_key_mem(trial, &chain, &key, GNUTLS_X509_FMT_PEM);
    if (trial)
        gnutls_certificate_free_credentials(trial);
    if (result >= 0)
        result = gnutls_x509_crt_init(&certificate->leaf);
    if (result >= 0)
        result = gnutls_x509_crt_import(certificate->leaf, &chain, GNUTLS_X509_FMT_PEM);
    return result >= 0 ||
           error_set(error,
                     "%s and %s are not a certificate and its key, in PEM with no passphrase: %s",
                     chain_path, key_path, gnutls_strerror(result));
}

bool certificate_init(struct certificate *certificate, const char *chain_path, const char *key_path,
                      const union address *address, struct error *error)
{
    *certificate = (struct certificate){.self_made = !chain_path};
    if (chain_path)
        return load(certificate, chain_path, key_path ? key_path : chain_path, error);
    int lock = private_lock(error);
    if (lock < 0)
        return false;
    bool ok = (faccessat(lock, CHAIN_FILE, F_OK, 0) == 0 || make(lock, address, error)) &&
              load(certificate, private_path(CHAIN_FILE).text, private_path(KEY_FILE).text, error);
    close(lock);
    return ok;
}

void certificate_finish(struct certificate *certificate)
{
    gnutls_free(certificate->chain);
    gnutls_free(certificate->key);
    gnutls_x509_crt_deinit(certificate->leaf);
}

bool certificate_covers(const struct certificate *certificate, const char *name)
{
    /* A self-made one vouches for nothing. */
    return !certificate->self_made && gnutls_x509_crt_check_hostname(certificate->leaf, name);
}
