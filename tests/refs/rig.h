// A host for references, apart from the one that cases use. Buffers have names and outlive a call,
// so calls can be chained.
#pragma once

#include "base/arena.h"
#include "base/random.h"
#include "refs/builtin.h"

enum {
    RIG_MAX_BUFFERS = 64,
    RIG_MAX_REFERENCES = 512,
};

struct rig {
    struct tileref_call call; // first, so that a call is its rig
    struct arena arena;
    struct random random;
    struct tileref_buffer buffers[RIG_MAX_BUFFERS];
    int buffer_count;
    struct tileref_buffer *arguments[RIG_MAX_BUFFERS];
    const char *params;
    const char *failure; // of the last call, or NULL
    const char *printed;
    bool was_called[RIG_MAX_REFERENCES];
};

// Forgets the buffers.
void rig_clear(struct rig *rig);

// `values` is an optional type, then numbers: "i32 7 0*3 1..4" is 7 0 0 0 1 2 3 4. A "_" is a zero
// whose `is_put` is false.
struct tileref_buffer *rig_define(struct rig *rig, const char *name, const char *values);
// A new name gets 256 random values in [-1, 1), or as many as it says: "q:24".
struct tileref_buffer *rig_buffer(struct rig *rig, const char *name);

// `params` is like "n=3 eps=0.5", where the first of a name counts, and `buffers` like "x out".
// What is put then becomes the buffers' contents. Returns whether there was an answer.
bool rig_try(struct rig *rig, const char *reference, const char *params, const char *buffers);
void rig_ask(struct rig *rig, const char *reference, const char *params, const char *buffers);

// The first `count` elements must agree to about 11 digits.
void rig_compare(struct rig *rig, const char *left, const char *right, int64_t count);
