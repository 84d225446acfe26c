#include "address.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <string.h>

#include "util/value.h"

/* The port lies at the same place in both families. */
_Static_assert(offsetof(struct sockaddr_in, sin_port) == offsetof(struct sockaddr_in6, sin6_port),
               "one field serves both");

bool address_parse(const char *text, union address *address, struct error *error)
{
    const char *colon = strrchr(text, ':');
    int port, length = colon ? (int)(colon - text) : 0;
    int bracket = length > 2 && text[0] == '[' && colon[-1] == ']';
    char host[INET6_ADDRSTRLEN + 1];
    snprintf(host, sizeof(host), "%.*s", length - 2 * bracket, text + bracket);

    *address = (union address){.ipv6.sin6_family = bracket || !length ? AF_INET6 : AF_INET};
    bool ok =
        !length || (bracket ? inet_pton(AF_INET6, host, &address->ipv6.sin6_addr)
                            : inet_pton(AF_INET, strcmp(host, "localhost") ? host : "127.0.0.1",
                                        &address->ipv4.sin_addr));
    if (!ok || !value_int(colon ? colon + 1 : text, 0, UINT16_MAX, &port, error))
        return error_set(error,
                         "\"%s\" is not an address and a port, such as 127.0.0.1:8443, "
                         "[::1]:8443, or :8443 for every address",
                         text);
    address->ipv4.sin_port = htons((uint16_t)port);
    return true;
}

void address_unmap(union address *address)
{
    if (address->any.sa_family != AF_INET6 || !IN6_IS_ADDR_V4MAPPED(&address->ipv6.sin6_addr))
        return;
    *address = (union address){.ipv4 = {.sin_family = AF_INET,
                                        .sin_port = address->ipv6.sin6_port,
                                        .sin_addr = {address->ipv6.sin6_addr.s6_addr32[3]}}};
}

bool address_is_loopback(const union address *address)
{
    if (address->any.sa_family == AF_INET)
        return ntohl(address->ipv4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&address->ipv6.sin6_addr);
}

struct address_text address_host(const union address *address)
{
    struct address_text host = {""};
    if (address->any.sa_family == AF_INET)
        inet_ntop(AF_INET, &address->ipv4.sin_addr, host.text, sizeof(host.text));
    else
        inet_ntop(AF_INET6, &address->ipv6.sin6_addr, host.text, sizeof(host.text));
    return host;
}

struct address_text address_authority(const union address *address)
{
    struct address_text authority;
    snprintf(authority.text, sizeof(authority.text),
             address->any.sa_family == AF_INET ? "%.45s:%u" : "[%.45s]:%u",
             address_host(address).text, ntohs(address->ipv4.sin_port));
    return authority;
}

static bool is_wildcard(const union address *address)
{
    if (address->any.sa_family == AF_INET)
        return address->ipv4.sin_addr.s_addr == INADDR_ANY;
    return IN6_IS_ADDR_UNSPECIFIED(&address->ipv6.sin6_addr);
}

/* Ranks an interface's address by how likely a phone is to reach it. 0 means not at all. */
static int rank(const struct ifaddrs *entry, bool with_ipv6)
{
    const struct sockaddr_in *ipv4 = (const void *)entry->ifa_addr;
    const struct sockaddr_in6 *ipv6 = (const void *)entry->ifa_addr;
    if (!entry->ifa_addr || entry->ifa_flags & IFF_LOOPBACK || !(entry->ifa_flags & IFF_RUNNING))
        return 0;
    if (entry->ifa_addr->sa_family == AF_INET6)
        return with_ipv6 && !IN6_IS_ADDR_LINKLOCAL(&ipv6->sin6_addr);
    if (entry->ifa_addr->sa_family != AF_INET)
        return 0;
    /* 169.254.0.0/16 is what an interface takes when no DHCP server answers. */
    bool self_assigned = ntohl(ipv4->sin_addr.s_addr) >> 16 == 0xa9fe;
    return self_assigned || entry->ifa_flags & IFF_POINTOPOINT ? 2 : 3;
}

bool address_reachable(const union address *bound, union address *reachable)
{
    *reachable = *bound;
    if (!is_wildcard(bound))
        return true;
    *reachable = (union address){.ipv4 = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}}};
    struct ifaddrs *all = NULL;
    int best = 0;
    getifaddrs(&all);
    for (const struct ifaddrs *entry = all; entry; entry = entry->ifa_next) {
        int merit = rank(entry, bound->any.sa_family == AF_INET6);
        if (merit <= best)
            continue;
        best = merit;
        memcpy(reachable, entry->ifa_addr,
               entry->ifa_addr->sa_family == AF_INET ? sizeof(reachable->ipv4)
                                                     : sizeof(reachable->ipv6));
    }
    freeifaddrs(all);
    reachable->ipv4.sin_port = bound->ipv4.sin_port;
    return best > 0;
}
