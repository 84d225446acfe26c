#include "admin.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "credentials.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* With room to tell that a line is too long. */
struct typed {
    char text[PASSWORD_MOST_BYTES + 8];
};

static struct typed ask(const char *prompt)
{
    struct typed typed;
    const char *answer = getpass(prompt);
    snprintf(typed.text, sizeof(typed.text), "%s", answer ? answer : "");
    return typed;
}

bool admin_set_password(struct error *error)
{
    struct typed typed = {""};
    size_t start = 0;
    if (isatty(STDIN_FILENO)) {
        typed = ask("New password: ");
        if (!secret_check_password(typed.text, error))
            return false;
        if (strcmp(typed.text, ask("Once more: ").text) != 0)
            return error_set(error, "the two differ; nothing has changed");
    } else if (fgets(typed.text, sizeof(typed.text), stdin)) {
        typed.text[strcspn(typed.text, "\r\n")] = 0;
        start = strncmp(typed.text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    }
    if (credentials_set_password(typed.text + start, NULL, NULL, error) != CREDENTIALS_OK)
        return false;
    fputs("The password is set, and every browser is signed out.\n", stderr);
    return true;
}

bool admin_new_token(const char *name, struct error *error)
{
    struct secret token;
    struct session_id id;
    if (credentials_add_token(name, &token, &id, error) != CREDENTIALS_OK)
        return false;
    puts(token.text);
    return true;
}

void admin_list_tokens(void)
{
    json_t *sessions = credentials_list(), *session;
    size_t index;
    json_array_foreach (sessions, index, session) {
        const char *kind, *name, *address;
        json_int_t last_used;
        if (json_unpack(session, "{sssssssI}", "kind", &kind, "name", &name, "address", &address,
                        "last_used", &last_used) < 0 ||
            strcmp(kind, "token") != 0)
            continue;
        char day[32] = "";
        struct tm local;
        if (localtime_r(&(time_t){(time_t)last_used}, &local))
            strftime(day, sizeof(day), "%F", &local);
        if (last_used)
            printf("%s\tlast used on %s from %s\n", name, day, address);
        else
            printf("%s\tnever used\n", name);
    }
    json_decref(sessions);
}
