#include "exec/cpu/access.h"
#include "exec/cpu/copy.h"
#include "exec/memory/poison.h"
#include "numeric/codec.h"

#include <float.h>

enum {
    PADDING_SALT = 1 << 20, // so that padding's poison differs from every storage's
};

static uint64_t extreme(enum format format, bool is_highest) {
    if (!format_is_float(format)) {
        uint64_t highest = format_mask(format) >> 1;
        return is_highest ? highest | 1 : highest + 1;
    }
    double lowest = format_table[format].has_sign ? -DBL_MAX : DBL_MIN;
    return codec_encode(format, is_highest ? DBL_MAX : lowest, ROUND_ZERO);
}

static void fill(const struct access *access, enum filling filling, size_t lane, size_t count) {
    enum format format = access->form->format;
    uint8_t *lanes = access->loaded + lane * access->size;
    if (filling != FILLING_POISON) {
        copy_fill(lanes, extreme(format, filling == FILLING_HIGHEST), access->size, count);
        return;
    }
    poison_fill(format, PADDING_SALT, (int64_t)(lane * access->size), lanes, count * access->size);
    for (size_t i = 0; format_bits(format) == 4 && i < count; i++) {
        lanes[i] &= 15;
    }
}

// Sets the access's entry, and returns whether that is new.
static bool find_entry(struct access *access, struct open_lanes *open) {
    const struct instruction *instruction = access->instruction;
    LIST_EACH (entry, open->accesses) {
        if (entry->instruction == instruction) {
            access->open = entry;
            return false;
        }
    }
    LIST_PUSH(open->accesses,
              (struct open_access){instruction, instruction->location, instruction->opcode,
                                   .is_filled = open->fills_new});
    access->open = &open->accesses.items[open->accesses.count - 1];
    return true;
}

bool access_leave_open(struct access *access, size_t lane, size_t count) {
    struct machine *machine = access->block->machine;
    struct open_lanes *open = machine->request->open_lanes;
    bool is_new = open && !access->open && find_entry(access, open);
    machine->outcome->has_open_lanes = true;
    if (open && access->open->is_filled) {
        fill(access, open->filling, lane, count);
    } else if (machine->request->zero_unspecified) {
        memset(access->loaded + lane * access->size, 0, count * access->size);
    } else {
        fill(access, FILLING_POISON, lane, count);
    }
    return is_new;
}
