/* Signing in and out, and the handlers for the password, sessions and tokens. */
#pragma once

#include "exchange.h"

/* Sets `who` from the request's token or cookie. */
void login_identify(struct exchange *exchange);

/* Replies 401, and returns false. */
bool login_demand(struct http_request *request);

/* How often a wrong password or code has been tried. */
unsigned login_failures(void);

void login_get_session(struct http_request *request);
void login_set_up(struct http_request *request);
void login_sign_in(struct http_request *request);
void login_sign_out(struct http_request *request);
void login_change_password(struct http_request *request);
void login_list_sessions(struct http_request *request);
void login_end_session(struct http_request *request);
void login_end_other_sessions(struct http_request *request);
void login_new_token(struct http_request *request);
