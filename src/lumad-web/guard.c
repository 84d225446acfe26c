#include "guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "names.h"
#include "routes.h"

static const struct certificate *own_certificate;
static const struct options *own_options;

void guard_init(const struct certificate *certificate, const struct options *options)
{
    own_certificate = certificate;
    own_options = options;
}

static bool is_own_name(const char *name)
{
    for (size_t i = 0; i < own_options->setting_count; i++) {
        const struct setting *option = &own_options->settings[i];
        struct host_name given;
        if (strcmp(option->key, "host") == 0 && names_parse_host(option->value, &given) &&
            strcmp(given.text, name) == 0)
            return true;
    }
    struct utsname system;
    uname(&system);
    return names_is_local(name, system.nodename) || certificate_covers(own_certificate, name);
}

/* The redirection is temporary, since a browser would remember it for whoever next has the address.
 */
static bool lead_to_https(struct exchange *exchange, const char *host)
{
    char *location;
    if (asprintf(&location, "https://%s%s", host,
                 *exchange->target == '/' ? exchange->target : "/") < 0)
        location = NULL;
    http_fail(&exchange->request, MHD_HTTP_TEMPORARY_REDIRECT, "use https://%s", host);
    http_add_header(&exchange->request, MHD_HTTP_HEADER_LOCATION, location);
    free(location);
    return false;
}

/* Browsers set these two headers themselves, and no page can change them. Scripts send neither. */
static bool is_from_another_site(const struct exchange *exchange, const char *host)
{
    const char *origin = http_header(&exchange->request, "Origin");
    const char *site = http_header(&exchange->request, "Sec-Fetch-Site");
    return (origin && !names_is_same_origin(origin, host, exchange->secure)) ||
           (site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0);
}

bool guard_check(struct exchange *exchange)
{
    struct http_request *request = &exchange->request;
    const char *host = http_header(request, MHD_HTTP_HEADER_HOST);
    struct host_name name;
    if (!host || !names_parse_host(host, &name))
        return http_fail(request, MHD_HTTP_BAD_REQUEST, "the request has no valid Host header");
    if (!is_own_name(name.text))
        return http_fail(request, MHD_HTTP_FORBIDDEN,
                         "this sign does not go by the name %s; use its IP address, or start "
                         "lumad-web with --host and that name",
                         name.text);
    if (!exchange->secure && !address_is_loopback(peer_address(exchange->peer)))
        return lead_to_https(exchange, host);
    /* Other sites may link to the page. */
    if (!routes_is_page(exchange->route) && is_from_another_site(exchange, host))
        return http_fail(request, MHD_HTTP_FORBIDDEN, "another site may not send requests here");
    return true;
}
