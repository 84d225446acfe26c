/*
 * The listening socket. HTTPS and plain HTTP share its port: the main thread accepts a connection,
 * looks at its first byte, and hands it to the one of two libmicrohttpd daemons that speaks that.
 */
#pragma once

#include <systemd/sd-event.h>

#include "address.h"
#include "certificate.h"

/* A port of 0 in `address` is replaced by the one that it got. Call server_stop() in any case. */
bool server_start(sd_event *loop, union address *address, const struct certificate *certificate,
                  struct error *error);

/* Cuts every connection, and waits for the handlers. */
void server_stop(void);
