#include "welcome.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/connection.h"
#include "credentials.h"
#include "paths.h"
#include "util/log.h"

#define CODE_DIGITS 12

struct url {
    char text[sizeof("https://") + sizeof(struct address_text)];
};

static union address listening;
static bool browser_warns;
static char code[CODE_DIGITS + 1];

/* Returns false if there is no network. The URL is then this machine's own. */
static bool find_url(struct url *url, bool *secure)
{
    union address address;
    bool reachable = address_reachable(&listening, &address);
    *secure = !address_is_loopback(&address);
    snprintf(url->text, sizeof(url->text), "%s://%s", *secure ? "https" : "http",
             address_authority(&address).text);
    return reachable;
}

void welcome_make_code(void)
{
    char digits[16];
    snprintf(digits, sizeof(digits), "%.15s", secret_random().text);
    snprintf(code, sizeof(code), "%012llu", strtoull(digits, NULL, 16) % 1000000000000U);
}

void welcome_start(const union address *bound, bool self_made_certificate)
{
    listening = *bound;
    browser_warns = self_made_certificate;
    struct url url;
    bool secure;
    find_url(&url, &secure);
    log_info("listening on %s", address_authority(bound).text);
    printf("Address: %s\n", url.text);
    if (credentials_need_setup())
        printf("Code: %.4s %.4s %.4s\n", code, code + 4, code + 8);
    fflush(stdout);
}

void welcome_update(void)
{
}

bool welcome_is_code(const char *typed)
{
    char digits[CODE_DIGITS + 2] = "";
    for (size_t length = 0; *typed && length <= CODE_DIGITS; typed++)
        if (*typed != ' ' && *typed != '-')
            digits[length++] = *typed;
    return secret_equal(digits, code);
}
