// A load, a store or an atomic, as an address and a mask for each lane.
#pragma once

#include "prove/translate/translator.h"

struct access {
    MlirOperation op;
    const struct ir_type *type; // gives the shape, and the format in memory
    const struct term *address;
    const struct term *mask;
    const struct term *padding; // NULL if it is unspecified
    const struct term *token;
    storages storages;
    // The buffer that the address is relative to. NULL if that is not known, or has another format.
    const struct subject_buffer *buffer;
    struct hash signature;
    // Of an access to a view, or NULL. Where the mask holds, each position is within its axis.
    const struct view *view;
    const struct term *positions[IR_MAX_RANK];
};

// Fills in all but the token, the buffer and the signature of an access to a view.
void access_locate_in_view(struct translator *translator, struct access *access);
// Whether the access goes through a view that lays its buffer out as that is, and keeps within the
// buffer's shape. It has a buffer, and its mask is among the facts.
bool access_stays_in_view(struct translator *translator, const struct access *access);
