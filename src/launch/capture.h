// A caller's launch as a workload. Arrays that lie in one piece of memory share a storage.
#pragma once

#include "exec/memory/oracle.h"

#include <tileref/tileref.h>

enum {
    CAPTURE_SMALL_BYTES = 2 << 20,    // up to which the interpreter's every check is affordable
    CAPTURE_SPARING_BYTES = 32 << 20, // up to which it stands in for a GPU that is to be spared
};

struct capture_storage {
    uint64_t address;
    size_t size;
    enum format format; // of its first array, as is the name
    const char *name;
    bool is_read_only;
    uint8_t *table; // of a list: the capture's own bytes, in place of an address
};

struct capture_array {
    const struct tileref_argument *argument;
    struct element_type type;
    const struct subject_buffer *buffer; // NULL for an array of a list
    size_t storage;
    size_t offset; // in bytes
    size_t span;   // likewise
    int64_t count;
    bool is_input; // the subject only reads it; never said of an array of a list
    bool is_dense; // row-major, with no gaps
};

// It points into the launch, borrows the memory that this names, and must stay where it was made.
struct capture {
    struct arena arena;
    LIST(struct capture_storage) storages;
    LIST(struct capture_array) arrays;
    const struct tileref_launch *launch;
    struct workload workload;
    struct oracle oracle; // it accepts every run that finishes
    size_t bytes;         // of all the storages
};

// Checks that the launch fits the subject, if that has its entry. The caller frees it either way.
bool capture_create(struct capture *capture, const struct subject *subject,
                    const struct tileref_launch *launch, struct error *error);
void capture_free(struct capture *capture);

// Captures the same launch with each array at that address of the host, and no allocation around
// it. With no `addresses` the arrays stay where they are. The launch is copied into `arena`.
bool capture_move(struct capture *moved, const struct capture *capture, struct arena *arena,
                  uint8_t *const *addresses, struct error *error);

// The same, with the arrays where they are in the capture's own memory, which must be on the host.
// An access that leaves its array but not the allocation shows only then.
bool capture_tighten(struct capture *tight, struct capture *wide, struct error *error);

static inline bool capture_is_written_back(const struct capture *capture, size_t storage) {
    return capture->storages.items[storage].size && !capture->storages.items[storage].is_read_only;
}

// Whether an array that the subject reads has other bytes beside it, or between its elements.
bool capture_has_gaps(const struct capture *capture);

// The bytes in the smallest element of the arrays that the subject writes.
size_t capture_least_element(const struct capture *capture);

// Whether one of the array's elements starts at that byte. It may miss one of an array whose own
// axes interleave.
bool capture_holds(const struct capture_array *array, size_t storage, size_t offset);

// Where an element, numbered in row-major order, lies in its storage, in bytes.
size_t capture_locate(const struct capture_array *array, int64_t index);
