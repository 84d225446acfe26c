/* The handlers of everything that touches the slide folder. docs/http.md describes the requests. */
#pragma once

#include "../http.h"

void slides_get(struct http_request *request);
void folders_get(struct http_request *request);
void masks_get(struct http_request *request);
void logos_get(struct http_request *request);

/* Each of the three sinks goes with upload_put(). */
extern const struct body_sink slide_sink, mask_sink, logo_sink;
void upload_put(struct http_request *request);
void files_check(struct http_request *request);

void slides_delete(struct http_request *request);
void folders_delete(struct http_request *request);
void masks_delete(struct http_request *request);
void logos_delete(struct http_request *request);
void files_undo(struct http_request *request);

void folders_put(struct http_request *request);
void files_move(struct http_request *request);

void files_set(struct http_request *request);
void files_order(struct http_request *request);
void files_show(struct http_request *request);

void thumbnails_get(struct http_request *request);
void transitions_get(struct http_request *request);
void transitions_get_preview(struct http_request *request);
void preview_post(struct http_request *request);
