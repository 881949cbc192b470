// Private to src/exec/cpu. One load, store or atomic update by one block. Pointers and views both
// break a tile into spans, which are checked and carried out here.
#pragma once

#include "exec/cpu/lowering.h"
#include "exec/cpu/machine.h"

enum access_kind {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_UPDATE,
};

// The detail of an instruction that touches memory.
struct access_form {
    enum access_kind kind;
    enum format format;
    bool is_in_loop;       // inside a `loop`, which seems stuck only while memory does not change
    int at[IR_ROLE_COUNT]; // where the first operand of each role lies, or -1
};

struct access {
    struct block *block;
    const struct instruction *instruction;
    const struct access_form *form;
    size_t size;           // of a lane
    uint8_t *loaded;       // NULL if the op gives no tile
    const uint8_t *stored; // NULL for a load
    bool is_repeat;        // it stores what the element in hand holds, and the request spares that
    // Nodes of the race finder: the access itself, and the token that it gives.
    uint32_t event;
    uint32_t token;
    struct open_access *open; // its entry among the request's open lanes, once it has given any
};

void access_prepare(struct lowering *lowering, struct instruction *instruction);

void access_begin(struct access *access, struct block *block,
                  const struct instruction *instruction);
// `count` lanes from `lane` on, which lie `step` bytes apart from `address` on.
void access_span(struct access *access, uint64_t address, uint64_t step, size_t lane, size_t count);
// Several spans of `count` neighbouring lanes, `step` bytes apart in memory and `pitch` lanes apart
// in the tile. Returns false, having done nothing, unless they are simply bytes to copy.
bool access_rows(struct access *access, uint64_t address, uint64_t step, size_t rows, size_t lane,
                 size_t pitch, size_t count);
// One lane of a 4-bit format.
void access_nibble(struct access *access, uint64_t address, bool is_high, size_t lane);
// Fills loaded lanes that the specification leaves open. Returns true if that made a new `open`.
bool access_leave_open(struct access *access, size_t lane, size_t count);
void access_end(const struct access *access);
