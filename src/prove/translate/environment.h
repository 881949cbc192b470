// The environment of a proof: a subject's params, its buffers and the arguments of its launches, as
// terms.
#pragma once

#include "prove/translate/domain.h"

// A set of storages. All memory past the first few storages has one bit, and so has all that is not
// the case's: globals and allocations.
typedef uint64_t storages;

#define STORAGES_PRIVATE ((storages)1 << 63)
#define STORAGES_ANY UINT64_MAX

// Where a storage, a global or an allocation may start.
#define ADDRESSES interval_between(1, INT64_MAX / 2)

static inline storages storages_of(size_t storage) {
    return (storages)1 << (storage < 62 ? storage : 62);
}

struct environment_buffer {
    const struct term *base; // the address of its storage
    const struct term *shape[SUBJECT_MAX_RANK];
    const struct term *strides[SUBJECT_MAX_RANK];
    const struct term *count;
    bool is_dense;
    bool is_shared;          // with another buffer
    struct term element;     // a draft with the range of its data, as the case's type reads it
    const struct term *low;  // the ends of that range where they depend on params, or NULL
    const struct term *high; //
};

struct environment_launch {
    const struct term **arguments;
    const struct term *grid[3];
    const struct term *block[3];
    size_t last_before; // the last launch that may have run before it: itself, or the end of its
                        // repeat
    const struct facts *facts; // the domain's, and what holds of a repeat's counter
};

struct environment {
    const struct subject *subject;
    unsigned lifted; // the assumptions that are not made
    struct environment_buffer *buffers;
    struct environment_launch *launches;
    tie_list ties;
};

// Lives in the graph.
struct environment environment_create(struct graph *graph, const struct subject *subject,
                                      unsigned lifted);

// The storages that an address may lie in.
storages environment_provenance(const struct term *address);
// Those, and all that they may overlap.
storages environment_with_overlaps(const struct environment *environment, storages set);
// The buffer that owns the storage, if the address is plainly relative to one; else NULL.
const struct subject_buffer *environment_owner(const struct environment *environment,
                                               const struct term *address);
// A term that equals the address wherever the facts and the mask hold, and has the values of tied
// strides in their place if it can.
const struct term *environment_untie(struct graph *graph, const struct environment *environment,
                                     const struct term *address, const struct term *mask);
// Whether the facts show that the address is that of one of the buffer's elements.
bool environment_contains(struct graph *graph, const struct environment *environment, size_t buffer,
                          const struct term *address);
