// The child process that runs a case's Python or library reference. It is kept from one call to the
// next, so Python and NumPy start once a case.
#pragma once

#include "case/reference/call.h"

// Starts nothing.
struct server *server_create(void);
// NULL is ignored.
void server_destroy(struct server *server);

// Sends the call to the reference's process, and stores the reply in it. Calls from several threads
// take turns. The error has no place, and its message continues "the reference ...".
bool server_call(const struct case_reference *reference, struct call *call, struct error *error);
