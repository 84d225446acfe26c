/* What is checked before any login: the transport, DNS rebinding, and requests from other sites. */
#pragma once

#include "certificate.h"
#include "config/options.h"
#include "exchange.h"

/* The certificate's names and those of each --host count as the sign's. Both are borrowed. */
void guard_init(const struct certificate *certificate, const struct options *options);

/* Returns false if it has replied. */
bool guard_check(struct exchange *exchange);
