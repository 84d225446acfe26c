#include "service.h"

#include <stdlib.h>
#include <string.h>
#include <systemd/sd-bus.h>

#include "paths.h"

#define SYSTEMD "org.freedesktop.systemd1"
#define SERVICE_UNIT "/org/freedesktop/systemd1/unit/lumad_2eservice"
#define SOCKET_UNIT "/org/freedesktop/systemd1/unit/lumad_2esocket"
#define BUS_TIMEOUT (2 * SECOND)

/* A unit is `deactivating` before its program gets the signal, and `activating` between restarts.
 */
static bool is_stopped(sd_bus *bus, const char *unit)
{
    char *state = NULL;
    bool stopped = sd_bus_get_property_string(bus, SYSTEMD, unit, SYSTEMD ".Unit", "ActiveState",
                                              NULL, &state) >= 0 &&
                   (strcmp(state, "deactivating") == 0 || strcmp(state, "inactive") == 0 ||
                    strcmp(state, "failed") == 0);
    free(state);
    return stopped;
}

static bool holds_socket(sd_bus *bus)
{
    sd_bus_message *reply = NULL;
    const char *type, *path;
    bool holds = sd_bus_get_property(bus, SYSTEMD, SOCKET_UNIT, SYSTEMD ".Socket", "Listen", NULL,
                                     &reply, "a(ss)") >= 0 &&
                 sd_bus_message_read(reply, "a(ss)", 1, &type, &path) > 0 &&
                 strcmp(path, paths.socket) == 0 && !is_stopped(bus, SOCKET_UNIT);
    sd_bus_message_unref(reply);
    return holds;
}

bool service_may_connect(struct error *error)
{
    sd_bus *bus = NULL;
    /* systemd sets this for its services. Started by hand, the program is a client like any other.
     */
    bool stopped = getenv("INVOCATION_ID") && sd_bus_open_system(&bus) >= 0 &&
                   sd_bus_set_method_call_timeout(bus, BUS_TIMEOUT) >= 0 &&
                   is_stopped(bus, SERVICE_UNIT) && holds_socket(bus);
    sd_bus_close_unref(bus);
    return !stopped || error_set(error, "lumad is not running");
}
