// The device memory that a kernel runs in, within a worker:
//
//     | moat | one input, then filler | moat |
//
// Each moat is one small allocation, mapped again and again over gigabytes of addresses, so that a
// wild access is seen and does not cost the process. Inputs wait in read-only copies elsewhere.
// Every function leaves the cause of a failure in the driver.
#pragma once

#include "base/buffer.h"
#include "exec/gpu/device/driver.h"
#include "exec/gpu/device/protocol.h"

// The entry that compares and restores the stage. A test double of the driver knows it by name.
#define STAGE_SWEEP "tileref_sweep"

enum {
    STAGE_FILLER = 0xff, // a NaN in every float format that has one
};

struct stage_copy {
    device_address address; // 0 if there is none
    size_t size;
};

struct stage {
    struct driver *driver;
    void *sweep;
    device_address base;
    size_t capacity;
    LIST(struct stage_copy) inputs;
    struct stage_copy shown; // the input that the stage holds
    size_t used;             // past this many bytes, it holds filler
    struct stage_copy aside; // for saves and exchanges
    // Host memory that the device writes: a page for the alarm, a mirror of the stage, and a
    // mark for each page that changed.
    uint8_t *mailbox;
    device_address mailbox_address;
};

// What a stage holds lasts until the process ends.
bool stage_open(struct stage *stage, struct driver *driver);

bool stage_keep_input(struct stage *stage, size_t index, const void *bytes, size_t size);
// Forgets every input, and makes room for one of that size. This may move the stage.
bool stage_clear(struct stage *stage, size_t size);

// Readies the stage for a run on an input that it keeps.
bool stage_begin(struct stage *stage, size_t index);
bool stage_save(struct stage *stage, size_t offset, size_t size);
bool stage_exchange(struct stage *stage, size_t offset, size_t size);

// Waits for the run. Appends the pages that it changed, describes them in the reply, and puts the
// stage back as it was.
bool stage_end(struct stage *stage, struct reply *reply, struct buffer *pages);
