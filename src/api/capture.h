// A caller's launch as storages and a plan. Arrays that lie in one piece of memory share a storage.
#pragma once

#include "exec/memory/workload.h"

#include <tileref/tileref.h>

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
    size_t storage;
    size_t offset; // in bytes
    int64_t count;
};

// It points into the launch.
struct capture {
    struct arena arena;
    LIST(struct capture_storage) storages;
    LIST(struct capture_array) arrays;
    relocation_list relocations;
    struct plan plan;
    size_t bytes; // of all the storages
};

// The caller frees the capture either way.
bool capture_create(struct capture *capture, const struct tileref_launch *launch,
                    struct error *error);
void capture_free(struct capture *capture);

// An image that borrows the caller's memory, which must be the host's. The capture owns it.
struct image capture_borrow(struct capture *capture);
// Writes what has changed back into that memory.
void capture_commit(const struct capture *capture, const struct image *after);

// Where an element, numbered in row-major order, lies in its storage, in bytes.
size_t capture_locate(const struct capture_array *array, int64_t index);
