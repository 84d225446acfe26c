#include "names.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"

bool names_parse_host(const char *header, struct host_name *name)
{
    bool bracket = header[0] == '[';
    const char *start = header + bracket;
    size_t length = strspn(start, bracket ? DIGITS "abcdefABCDEF:." : NAME_CHARACTERS);
    const char *rest = start + length;
    if (bracket && *rest++ != ']')
        return false;
    if (*rest && (*rest != ':' || strlen(rest) > 6 || rest[1 + strspn(rest + 1, DIGITS)]))
        return false;
    if (length && start[length - 1] == '.')
        length--;
    if (!length || length >= sizeof(name->text))
        return false;
    for (size_t i = 0; i < length; i++)
        name->text[i] = (char)tolower(start[i]);
    name->text[length] = 0;
    return !bracket || inet_pton(AF_INET6, name->text, &(struct in6_addr){0});
}

bool names_is_local(const char *name, const char *machine)
{
    static const char *const domains[] = {"",          ".local",     ".lan",        ".home",
                                          ".internal", ".home.arpa", ".localdomain"};
    struct in6_addr address;
    if (inet_pton(AF_INET, name, &address) || inet_pton(AF_INET6, name, &address) ||
        strcmp(name, "localhost") == 0 || strcasecmp(name, machine) == 0)
        return true;
    size_t length = strcspn(machine, ".");
    for (size_t i = 0; i < COUNT_OF(domains); i++)
        if (strncasecmp(name, machine, length) == 0 && strcmp(name + length, domains[i]) == 0)
            return true;
    return false;
}

bool names_is_same_origin(const char *origin, const char *host, bool secure)
{
    /* A plain request with an HTTPS origin has come through a proxy on this machine. */
    if (strncmp(origin, "https://", 8) == 0)
        return strcasecmp(origin + 8, host) == 0;
    return !secure && strncmp(origin, "http://", 7) == 0 && strcasecmp(origin + 7, host) == 0;
}
