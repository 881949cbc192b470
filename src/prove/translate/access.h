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
};

// Fills in the type, the address, the mask, the padding and the storages of an access to a view.
void access_locate_in_view(struct translator *translator, struct access *access);
