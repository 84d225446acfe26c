#include "welcome.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/connection.h"
#include "credentials.h"
#include "daemon.h"
#include "member.h"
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
static bool connected;
static json_t *sent; /* the notice that it has asked for, or NULL */

/* Once a sign has had slides it may face the public, who have no use for the page's address. */
static enum { SLIDES_UNKNOWN, SLIDES_NONE_YET, SLIDES_SEEN } slides;
static bool status_asked;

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
        log_info("there is no password yet: choose one on the page with the one-time code, which a "
                 "sign without slides shows, or with lumad-web --set-password");
    }
    fflush(stdout);
}

static const char *how_to_open(bool secure)
{
    return secure ? "Scan with a phone on this network, or open"
                  : "In a browser on this machine, open";
}

/* The request for the notice of a sign that has no password. */
static json_t *compose_setup_notice(void)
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
    json_t *words = json_pack(
        "[sosoo]", "notice", json_sprintf("--link=%s/#code=%s", url.text, code), "Set up this sign",
        json_sprintf("%s | %s", how_to_open(secure), url.text), code_line);
    if (secure && browser_warns)
        json_array_append_new(
            words, json_string("The browser will warn once that the connection is not private. "
                               "Choose Advanced or Show Details, and go on."));
    return words;
}

/* The same for one that has a password and no slides. NULL if there is no network. */
static json_t *compose_empty_notice(void)
{
    struct url url;
    bool secure;
    if (!find_url(&url, &secure))
        return NULL;
    return json_pack("[soso]", "notice", json_sprintf("--link=%s/#/slides", url.text),
                     "Add your first slides",
                     json_sprintf("%s | %s", how_to_open(secure), url.text));
}

/* A folder that is still being read, or that cannot be, is not an empty one. */
static void note_status(const json_t *status)
{
    bool nothing_plays = false, folder_fails = false;
    size_t index;
    json_t *problem;
    json_array_foreach (json_object_get(status, "problems"), index, problem) {
        nothing_plays |= strcmp(member_text(problem, "kind"), "playlist") == 0;
        folder_fails |= strcmp(member_text(problem, "kind"), "folder") == 0;
    }
    if (json_integer_value(json_object_get(status, "total")) > 0)
        slides = SLIDES_SEEN;
    else if (folder_fails)
        slides = SLIDES_UNKNOWN;
    else if (nothing_plays)
        slides = SLIDES_NONE_YET;
    status_asked = false;
}

void welcome_stop(void)
{
    if (connected)
        connection_close(&connection);
    connected = status_asked = false;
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
            log_once(&logged, LEVEL_WARNING, "the address is not on the screen: %s", refusal);
        if (json_object_get(reply, "problems"))
            note_status(reply);
        ok = !refusal;
        json_decref(reply);
    }
    return ok;
}

static json_t *compose_notice(void)
{
    if (credentials_need_setup())
        return compose_setup_notice();
    return slides == SLIDES_NONE_YET ? compose_empty_notice() : NULL;
}

static bool ask_status(void)
{
    json_t *request = json_pack("[s]", "status");
    status_asked = request && connection_send(&connection, request, -1);
    json_decref(request);
    return status_asked;
}

void welcome_update(void)
{
    if (connected && !is_accepted())
        welcome_stop();
    json_t *wanted = compose_notice();
    bool watching = slides != SLIDES_SEEN;
    if (!wanted && (sent || !watching))
        welcome_stop();
    struct error error;
    if (!connected && (wanted || watching))
        connected = daemon_connect(&connection, &error);
    bool ok = connected;
    if (ok && wanted && !json_equal(wanted, sent)) {
        json_decref(sent);
        sent = json_incref(wanted);
        ok = connection_send(&connection, sent, -1);
    }
    if (!ok || (watching && !status_asked && !ask_status()))
        welcome_stop();
    json_decref(wanted);
}

bool welcome_is_code(const char *typed)
{
    char digits[CODE_DIGITS + 2] = "";
    for (size_t length = 0; *typed && length <= CODE_DIGITS; typed++)
        if (*typed != ' ' && *typed != '-')
            digits[length++] = *typed;
    return secret_equal(digits, code);
}
