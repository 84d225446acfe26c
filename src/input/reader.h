/* The thread's side of a seat: libinput's events into presses. */
#pragma once

#include <stdbool.h>

/* Sends each `struct press` as one packet, until the socket's other end is shut down. */
void reader_run(const char *seat, bool grab, int socket);
