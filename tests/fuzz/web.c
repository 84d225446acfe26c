/* What lumad-web parses itself: Host and Origin headers, --listen, and new passwords. */
#include "fuzz.h"

#include "address.h"
#include "names.h"
#include "secret.h"

static void check_host(const char *header)
{
    struct host_name name;
    if (!names_parse_host(header, &name))
        return;
    /* A header that is accepted goes into a URL and a cookie's name. */
    REQUIRE(!strpbrk(header, "/\\@?#;,= \t\r\n") && *name.text);
    bool is_address = strchr(name.text, ':') || !name.text[strspn(name.text, "0123456789.")];
    REQUIRE(!names_is_local(name.text, "Sign.shop") || is_address ||
            strcmp(name.text, "localhost") == 0 || strcmp(name.text, "sign") == 0 ||
            strncmp(name.text, "sign.", 5) == 0);
}

static void check_address(const char *text)
{
    union address address, again;
    struct error error;
    if (!address_parse(text, &address, &error))
        return;
    struct address_text written = address_authority(&address);
    REQUIRE(address_parse(written.text, &again, &error));
    REQUIRE(strcmp(written.text, address_authority(&again).text) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct error error;
    REQUIRE(text);
    check_host(text);
    check_address(text);
    REQUIRE(names_is_same_origin(text, "sign:8443", true) ==
            (strncmp(text, "https:", 6) == 0 && strcasecmp(text, "https://sign:8443") == 0));
    REQUIRE(!secret_check_password(text, &error) ||
            (strlen(text) >= PASSWORD_FEWEST_CHARACTERS && strlen(text) <= PASSWORD_MOST_BYTES));
    free(text);
    return 0;
}
