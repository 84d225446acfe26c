/* GET /metrics: the daemon's health and counters, in Prometheus's text format. */
#pragma once

#include "http.h"

void metrics_get(struct http_request *request);
