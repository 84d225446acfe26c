/* Which Host and Origin headers are this sign's own. Nothing here does I/O. */
#pragma once

#include "util/base.h"

struct host_name {
    char text[256];
};

/*
 * Takes the name out of a Host header: in lower case, without the port, a dot at the end or an IPv6
 * address's brackets. Returns false if the header is malformed.
 */
bool names_parse_host(const char *header, struct host_name *name);

/*
 * Whether nobody on the internet can point this name at the sign: it is an IP address, localhost,
 * or `machine`, the machine's name, alone or in a domain that is kept for local networks.
 */
bool names_is_local(const char *name, const char *machine);

/* Whether an Origin header names the site that the Host header does. */
bool names_is_same_origin(const char *origin, const char *host, bool secure);
