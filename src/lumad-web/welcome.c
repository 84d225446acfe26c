#include "welcome.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/connection.h"
#include "credentials.h"
#include "daemon.h"
#include "util/log.h"

#define CODE_DIGITS 12

struct url {
    char text[sizeof("https://") + sizeof(struct address_text)];
};

static union address listening;
static bool browser_warns;
static char code[CODE_DIGITS + 1];

/* The daemon shows the notice for as long as this connection lasts. */
static struct connection connection;
static json_t *sent; /* the last request on it; NULL while there is no connection */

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
    if (credentials_need_setup()) {
        printf("Code: %.4s %.4s %.4s\n", code, code + 4, code + 8);
        log_info("there is no password yet: a sign without slides shows a code to set it with; on "
                 "any other, run lumad-web --set-password");
    }
    fflush(stdout);
}

/* The request for the notice, as things are now. */
static json_t *compose_notice(void)
{
    struct url url;
    bool secure;
    json_t *code_line =
        json_sprintf("Your one-time code | %.4s %.4s %.4s", code, code + 4, code + 8);
    if (!find_url(&url, &secure))
        return json_pack("[ssso]", "notice", "This sign has no network",
                         "Plug in a network cable, or check its Wi-Fi settings. This screen will "
                         "then say how to set it up from a phone.",
                         code_line);
    const char *how = secure ? "Scan with a phone on this network, or open"
                             : "In a browser on this machine, open";
    json_t *words =
        json_pack("[sosoo]", "notice", json_sprintf("--link=%s/#code=%s", url.text, code),
                  "Set up this sign", json_sprintf("%s | %s", how, url.text), code_line);
    if (secure && browser_warns)
        json_array_append_new(
            words, json_string("The browser will warn once that the connection is not private. "
                               "Choose Advanced or Show Details, and go on."));
    return words;
}

void welcome_stop(void)
{
    if (sent)
        connection_close(&connection);
    json_decref(sent);
    sent = NULL;
}

/* Reads the daemon's replies. Returns false if it has gone, or has refused. */
static bool is_accepted(void)
{
    static struct log_once logged;
    struct error error;
    bool ok = connection_receive(&connection, &error);
    const char *line;
    size_t length;
    while (ok && (line = connection_take_line(&connection, &length))) {
        json_t *reply = json_loadb(line, length, 0, NULL);
        const char *refusal = json_string_value(json_object_get(reply, "error"));
        if (refusal)
            log_once(&logged, LEVEL_WARNING, "the code is not on the screen: %s", refusal);
        ok = !refusal;
        json_decref(reply);
    }
    return ok;
}

void welcome_update(void)
{
    json_t *wanted = credentials_need_setup() ? compose_notice() : NULL;
    if (sent && (!wanted || !is_accepted()))
        welcome_stop();
    struct error error;
    if (!wanted || json_equal(wanted, sent) || (!sent && !daemon_connect(&connection, &error))) {
        json_decref(wanted);
        return;
    }
    json_decref(sent);
    sent = wanted;
    if (!connection_send(&connection, sent, -1))
        welcome_stop();
}

bool welcome_is_code(const char *typed)
{
    char digits[CODE_DIGITS + 2] = "";
    for (size_t length = 0; *typed && length <= CODE_DIGITS; typed++)
        if (*typed != ' ' && *typed != '-')
            digits[length++] = *typed;
    return secret_equal(digits, code);
}
