// The device memory that a kernel runs in:
//
//     | guard region | one input, then filler | guard region |
//
// Each guard region is one small allocation, mapped again and again over gigabytes of addresses, so
// that a wild access is seen and does not cost the process. Inputs wait in read-only copies
// elsewhere. Every function leaves the cause of a failure in the driver.
#pragma once

#include "base/buffer.h"
#include "exec/gpu/device/driver.h"
#include "exec/gpu/device/protocol.h"

enum {
    STAGE_FILLER = 0xff, // a NaN in every float format that has one
};

struct stage_copy {
    device_address address; // 0 if there is none
    size_t size;
};

// Host memory that the device can write.
struct stage_shared {
    uint8_t *bytes; // NULL if there is none
    device_address address;
    size_t size;
};

struct stage {
    struct driver *driver;
    void *sweep;
    void *compare;
    void *find_kept;
    device_address base;
    size_t capacity;
    LIST(struct stage_copy) inputs;
    struct stage_copy shown; // the input that the stage holds
    size_t used;             // past this many bytes, it holds filler
    struct stage_copy aside; // for saves and exchanges
    struct stage_copy kept;  // what one run left, to compare others with
    bool is_left;            // the last run was not swept, so anything may be dirty
    struct stage_shared status_word;
    struct stage_shared flags;  // of a comparison
    struct stage_shared mirror; // a copy of each page that changed, then a mark for each page
};

bool stage_open(struct stage *stage, struct driver *driver);
void stage_close(struct stage *stage);

// Makes room for an input in `inputs`. The caller fills it, and then seals it.
bool stage_add_input(struct stage *stage, size_t index, size_t size);
bool stage_seal_input(struct stage *stage, size_t index);
// Forgets every input, and makes room for one of that size, but not for many times as much. This
// may move the stage.
bool stage_clear(struct stage *stage, size_t size);

// Says that an input which was not sealed has changed.
static inline void stage_forget_shown(struct stage *stage) {
    stage->shown = (struct stage_copy){0};
}

// Readies the stage for a run on an input that it keeps.
bool stage_begin(struct stage *stage, size_t index);
// The steps PLAN_SAVE and PLAN_EXCHANGE, on these bytes of the stage.
bool stage_save(struct stage *stage, size_t offset, size_t size);
bool stage_exchange(struct stage *stage, size_t offset, size_t size);

// Copies what the run leaves to `kept`.
bool stage_keep(struct stage *stage);
// Waits for the run, and says in the reply how it differs from the kept one, of the same input.
bool stage_compare(struct stage *stage, size_t element_size, struct reply *reply);
// As image_keeps_value says of the kept run, in `size` bytes from `offset` on.
bool stage_keeps_value(struct stage *stage, size_t offset, size_t size, size_t element_size,
                       bool *keeps);

// Waits for the run. Appends the pages that it changed, describes them in the reply, and puts the
// stage back as it was.
bool stage_end(struct stage *stage, struct reply *reply, struct buffer *pages);
// Waits for the run, and keeps what it left until the next one begins.
bool stage_leave(struct stage *stage);
