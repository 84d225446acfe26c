/* IP addresses: of clients, of this machine, and the one to listen on. */
#pragma once

#include <netinet/in.h>

#include "util/base.h"

union address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
};

struct address_text {
    char text[INET6_ADDRSTRLEN + sizeof("[]:65535")];
};

/* `192.0.2.1:8443`, `[::1]:8443`, `localhost:8443`, or `8443` and `:8443` for every address. */
bool address_parse(const char *text, union address *address, struct error *error);

/* Turns an IPv4 address in IPv6's form, as a socket for both gives it, into a plain one. */
void address_unmap(union address *address);

bool address_is_loopback(const union address *address);

/* Without the port. */
struct address_text address_host(const union address *address);

/* With the port, as in a URL. */
struct address_text address_authority(const union address *address);

/*
 * The address by which others reach a socket that listens on `bound`. If that stands for every
 * address and there is no network, it returns false and gives the loopback address.
 */
bool address_reachable(const union address *bound, union address *reachable);
