// What a worker and its parent say to each other. Both are the same program, so structs travel as
// they are.
//
// The parent sends a GPU's ordinal, and the worker answers with a greeting. After that each request
// gets one reply. A worker that has replied with anything but REPLY_DONE ends.
#pragma once

#include "exec/gpu/backend.h"
#include "exec/gpu/instrument/status_word.h"
#include "subject/plan.h"

enum {
    PROTOCOL_PAGE = 4096, // memory is compared and sent back in these
    PROTOCOL_MAX_GPUS = 64,
    PROTOCOL_TEXT = 400,
};

struct greeting {
    char failure[PROTOCOL_TEXT];         // empty if the worker is ready
    struct cuda_description description; // of the GPU that was asked for; its count is 0
    int gpu_count;                       // that are visible
    int capabilities[PROTOCOL_MAX_GPUS]; // 90 for sm_90
};

enum request_kind {
    REQUEST_CLEAR,        // forget every input, and make room for one of `index` bytes
    REQUEST_INPUT,        // followed by the memory of input `index` before a run, in whole pages
    REQUEST_MODULE,       // followed by the cubin of module `index`
    REQUEST_RUN,          // on input `index`; followed by steps
    REQUEST_RUN_IN_PLACE, // the same, but no pages come back: the stage keeps what the run left
};

struct request {
    uint32_t kind;
    uint32_t has_globals; // of a module
    // Of a run:
    uint32_t keeps;        // what it leaves is what later runs are compared with
    uint32_t element_size; // if not 0 it is compared, and pages come back only if it differs
    uint64_t index;
    uint64_t size; // of what follows
};

// Followed by `argument_count` arguments, then by the entry's name, padded with NULs to a whole
// number of words.
struct request_step {
    uint32_t action; // an `enum plan_action`
    uint32_t grid[3];
    uint64_t module;
    uint64_t may_assert; // if the launch then reports trouble, the steps after it are not taken
    uint64_t argument_count;
    uint64_t name_size;
    uint64_t offset; // of the bytes to save or exchange
    uint64_t size;
};

enum argument_kind {
    ARGUMENT_BITS,
    ARGUMENT_OFFSET,      // an address, counted from the start of the input's memory
    ARGUMENT_STATUS_WORD, // the address of the status word
};

struct request_argument {
    uint64_t kind;
    uint64_t value;
};

enum reply_status {
    REPLY_DONE,
    REPLY_FAULT,   // the kernel went wrong
    REPLY_FAILURE, // the machine did
};

// Followed by the printed text, then by each page that changed: its index as a word, and its bytes.
struct reply {
    uint32_t status;
    struct status_word status_word;
    uint64_t strayed; // something was written outside the input's memory
    uint32_t differs; // these two are as in `struct image_difference`
    uint32_t leaves_unwritten;
    uint64_t base; // the address of an input's memory, until the next REQUEST_CLEAR
    uint64_t printed_size;
    uint64_t page_count;
    char text[PROTOCOL_TEXT]; // of a fault or a failure
};
