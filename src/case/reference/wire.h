// The messages between a server and its parent; driver.py reads and writes the same format. A word
// is 8 bytes, little-endian, and a blob is its size and then its bytes. Each message is one blob.
//
//     request   count, then each param: name, kind (0 integer, 1 real, 2 unsigned), value
//               count, then each buffer: name, type, role, rank, sizes, blob of 8-byte values
//     reply     0, then each buffer whose role is not `in`: blob of flags, blob of values,
//               then whether there is text, and the text
//               or 1 (the reference failed), 2 (the machine lacks something) or 3 (the input has no
//               answer), and the cause
#pragma once

#include "case/reference/call.h"

// Each writes a whole message into an empty buffer.
void wire_write_request(const struct call *call, struct buffer *message);
// It reports the call's failure, if there was one.
void wire_write_reply(const struct call *call, struct buffer *message);

// These take a message without its first word. This one creates the call, even if it fails.
bool wire_read_request(const struct buffer *body, struct call *call);
// The error is as for server_call.
bool wire_read_reply(const struct buffer *body, struct call *call, struct error *error);
