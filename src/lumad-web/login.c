#include "login.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "member.h"
#include "throttle.h"
#include "util/json.h"
#include "util/log.h"
#include "welcome.h"

/* The longest that browsers keep a cookie. The server decides when a session ends. */
#define COOKIE_SECONDS (400 * 24 * 3600)

static atomic_uint failures;

struct cookie_name {
    char text[32];
};

/* Browsers share cookies among a host's ports, where tunnels to several signs may end. */
static struct cookie_name cookie_name(const struct exchange *exchange)
{
    const char *port = strrchr(http_header(&exchange->request, MHD_HTTP_HEADER_HOST), ':');
    struct cookie_name name;
    snprintf(name.text, sizeof(name.text), "%slumad%s", exchange->secure ? "__Host-" : "",
             port && !strchr(port, ']') ? port + 1 : "");
    return name;
}

/* An empty value removes the cookie. */
static void set_cookie(struct http_request *request, const char *value)
{
    const struct exchange *exchange = exchange_of(request);
    const char *origin = http_header(request, "Origin");
    bool secure = exchange->secure || (origin && strncmp(origin, "https:", 6) == 0);
    char cookie[256];
    snprintf(cookie, sizeof(cookie), "%s=%s; Max-Age=%d; Path=/; HttpOnly; SameSite=Strict%s",
             cookie_name(exchange).text, value, *value ? COOKIE_SECONDS : 0,
             secure ? "; Secure" : "");
    http_add_header(request, MHD_HTTP_HEADER_SET_COOKIE, cookie);
}

static struct address_text client_of(const struct http_request *request)
{
    return address_host(peer_address(exchange_of(request)->peer));
}

void login_identify(struct exchange *exchange)
{
    const char *header = http_header(&exchange->request, MHD_HTTP_HEADER_AUTHORIZATION);
    const char *cookie = MHD_lookup_connection_value(exchange->connection, MHD_COOKIE_KIND,
                                                     cookie_name(exchange).text);
    struct address_text client = client_of(&exchange->request);
    if (header && strncasecmp(header, "Bearer ", 7) == 0)
        exchange->who =
            credentials_identify(SESSION_TOKEN, header + 7 + strspn(header + 7, " "), client.text);
    else if (cookie)
        exchange->who = credentials_identify(SESSION_BROWSER, cookie, client.text);
}

bool login_demand(struct http_request *request)
{
    http_fail(request, MHD_HTTP_UNAUTHORIZED,
              "sign in, or send \"Authorization: Bearer\" with a token from lumad-web --new-token");
    http_add_header(request, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    return false;
}

unsigned login_failures(void)
{
    return failures;
}

/* Waits for this client's turn to guess. Returns false if it has replied. */
static bool begin_guess(struct http_request *request)
{
    int wait = throttle_try(peer_address(exchange_of(request)->peer));
    if (!wait)
        return true;
    char seconds[16];
    snprintf(seconds, sizeof(seconds), "%d", wait);
    http_reply_json(request, MHD_HTTP_TOO_MANY_REQUESTS,
                    json_pack("{sbsosi}", "ok", false, "error",
                              json_sprintf("too many wrong tries; wait %d s", wait), "retry_after",
                              wait));
    http_add_header(request, MHD_HTTP_HEADER_RETRY_AFTER, seconds);
    return false;
}

/* Returns `right`, and has replied if that is false. */
static bool end_guess(struct http_request *request, bool right, const char *what)
{
    if (right) {
        throttle_succeeded(peer_address(exchange_of(request)->peer));
        return true;
    }
    failures++;
    log_warning("a wrong %s from %s", what, client_of(request).text);
    return http_fail(request, MHD_HTTP_FORBIDDEN, "that is not the %s", what);
}

/* Checks a member of the body against `hash`. Returns false if it has replied. */
static bool check_password(struct http_request *request, const char *key, const char *hash)
{
    if (!*hash)
        return http_fail(request, MHD_HTTP_CONFLICT,
                         "there is no password yet; set one with the code on the sign's screen");
    return begin_guess(request) &&
           end_guess(
               request,
               secret_equal(secret_hash_password(member_text(request->json, key), hash).text, hash),
               "password");
}

/* Replies to a change of the credentials, and returns whether it was made. */
static bool report(struct http_request *request, enum credentials_result result, unsigned refusal,
                   const struct error *error)
{
    if (result != CREDENTIALS_OK)
        return http_fail(request,
                         result == CREDENTIALS_REFUSED ? refusal : MHD_HTTP_INSUFFICIENT_STORAGE,
                         "%s", error->text);
    http_reply_ok(request, NULL);
    return true;
}

static void start_session(struct http_request *request, const char *hash)
{
    const char *browser = http_header(request, MHD_HTTP_HEADER_USER_AGENT);
    struct secret secret;
    if (!credentials_add_browser(browser ? browser : "", client_of(request).text, hash, &secret)) {
        http_fail(request, MHD_HTTP_CONFLICT, "the password has just been changed");
        return;
    }
    log_info("a browser at %s has signed in", client_of(request).text);
    http_reply_ok(request, NULL);
    set_cookie(request, secret.text);
}

void login_get_session(struct http_request *request)
{
    http_reply_ok(request, json_pack("{sbsbso}", "signed_in", *exchange_of(request)->who.text,
                                     "needs_setup", credentials_need_setup(), "host", json_host()));
}

void login_set_up(struct http_request *request)
{
    struct error error;
    if (!credentials_need_setup())
        http_fail(request, MHD_HTTP_CONFLICT, "the password has been set already");
    else if (begin_guess(request) &&
             end_guess(request, welcome_is_code(member_text(request->json, "code")),
                       "code on the screen") &&
             report(
                 request,
                 credentials_set_password(member_text(request->json, "password"), "", NULL, &error),
                 MHD_HTTP_BAD_REQUEST, &error))
        start_session(request, credentials_password().text);
}

void login_sign_in(struct http_request *request)
{
    struct secret hash = credentials_password();
    if (check_password(request, "password", hash.text))
        start_session(request, hash.text);
}

void login_sign_out(struct http_request *request)
{
    struct error error;
    report(request, credentials_end(exchange_of(request)->who.text, &error), MHD_HTTP_UNAUTHORIZED,
           &error);
    set_cookie(request, "");
}

void login_change_password(struct http_request *request)
{
    struct secret hash = credentials_password();
    struct error error;
    if (check_password(request, "old", hash.text))
        report(request,
               credentials_set_password(member_text(request->json, "new"), hash.text,
                                        exchange_of(request)->who.text, &error),
               MHD_HTTP_BAD_REQUEST, &error);
}

void login_list_sessions(struct http_request *request)
{
    json_t *sessions = credentials_list(), *session;
    size_t index;
    json_array_foreach (sessions, index, session) {
        const char *id = json_string_value(json_object_get(session, "id"));
        json_object_set_new(session, "current",
                            json_boolean(id && strcmp(id, exchange_of(request)->who.text) == 0));
    }
    http_reply_ok(request, json_pack("{so}", "sessions", sessions));
}

void login_end_session(struct http_request *request)
{
    struct error error;
    report(request, credentials_end(request->path, &error), MHD_HTTP_NOT_FOUND, &error);
}

void login_end_other_sessions(struct http_request *request)
{
    struct error error;
    report(request, credentials_end_browsers(exchange_of(request)->who.text, &error),
           MHD_HTTP_NOT_FOUND, &error);
}

void login_new_token(struct http_request *request)
{
    struct secret token;
    struct session_id id;
    struct error error;
    if (report(request,
               credentials_add_token(member_text(request->json, "name"), &token, &id, &error),
               MHD_HTTP_CONFLICT, &error))
        http_reply_ok(request, json_pack("{ssss}", "token", token.text, "id", id.text));
}
