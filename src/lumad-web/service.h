/* What systemd says of the daemon. A try at its socket would start one that has been stopped. */
#pragma once

#include "util/base.h"

/* False, with the error, if systemd holds the daemon's socket and the service has been stopped. */
bool service_may_connect(struct error *error);
