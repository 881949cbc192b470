// Memory through tiles of pointers.
#include "exec/cpu/access.h"
#include "exec/cpu/ops/semantics.h"

enum {
    STRETCH = 16,       // the lanes that are tested at once for being evenly spaced
    LONG_STRETCH = 128, // likewise, once about so many have been
};

// The third input is the shift that turns elements into bytes.
MIXED_LOOP(offset_8, uint64_t, int8_t, int, 0, uint64_t, x + ((uint64_t)y << z))
MIXED_LOOP(offset_16, uint64_t, int16_t, int, 0, uint64_t, x + ((uint64_t)y << z))
MIXED_LOOP(offset_32, uint64_t, int32_t, int, 0, uint64_t, x + ((uint64_t)y << z))
MIXED_LOOP(offset_64, uint64_t, int64_t, int, 0, uint64_t, x + ((uint64_t)y << z))

static void run_offset(struct block *block, const struct instruction *instruction) {
    static lane_loop *const loops[] = {offset_8, offset_16, offset_32, offset_64};
    enum format pointee = instruction->results->type->format;
    enum format format = instruction->operands[1].type->format;
    size_t count = block_lanes(block, instruction);
    const uint64_t *pointers = block_operand(block, instruction, 0);
    const void *offsets = block_operand(block, instruction, 1);
    uint64_t *out = block_result(block, instruction, 0);
    int shift = lane_size_log2(format_size(pointee));
    if (format_bits(pointee) != 4 && format != FORMAT_I1) {
        loops[lane_size_log2(format_size(format))](count, out, pointers, offsets, &shift);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        int64_t elements = format_signed(format, format_load(format, offsets, i));
        out[i] = pointers[i] + (format_bits(pointee) == 4 ? (uint64_t)(elements >> 1)
                                                          : (uint64_t)elements << shift);
    }
}

// Goes on from `done` for as long as whole stretches of `length` pointers lie `step` apart.
INLINED size_t pass_stretches(const uint64_t *pointers, uint64_t step, size_t done, size_t count,
                              size_t length) {
    for (; done + length <= count; done += length) {
        uint64_t uneven = 0;
        _Pragma("omp simd reduction(|: uneven)") for (size_t i = done; i < done + length; i++) {
            uneven |= pointers[i] ^ (pointers[i - 1] + step);
        }
        if (uneven) {
            break;
        }
    }
    return done;
}

// How many of the pointers lie `step` apart, from the first on. There is at least one.
VECTORISED static size_t evenly_spaced(const uint64_t *pointers, uint64_t step, size_t count) {
    size_t done =
        pass_stretches(pointers, step, 1, count < LONG_STRETCH ? count : LONG_STRETCH, STRETCH);
    if (done + STRETCH > LONG_STRETCH) {
        done = pass_stretches(pointers, step, done, count, LONG_STRETCH);
        done = pass_stretches(pointers, step, done, count, STRETCH);
    }
    while (done < count && pointers[done] == pointers[0] + done * step) {
        done++;
    }
    return done;
}

static void access_lanes(struct access *access, const uint64_t *pointers, size_t lane, size_t end) {
    while (lane < end && !machine_has_halted(access->block->machine)) {
        uint64_t step = lane + 1 < end ? pointers[lane + 1] - pointers[lane] : access->size;
        size_t count = 1;
        if (format_bits(access->form->format) == 4) {
            access_nibble(access, pointers[lane], false, lane);
        } else if (step > UINT32_MAX) {
            access_span(access, pointers[lane], access->size, lane, 1);
        } else {
            count = evenly_spaced(pointers + lane, step, end - lane);
            access_span(access, pointers[lane], step, lane, count);
        }
        lane += count;
    }
}

// A lane that is masked off gives its padding, or the value that it would have been compared with.
static void skip_lanes(struct access *access, size_t lane, size_t end) {
    int fallback = access->form->at[IR_PADDING] >= 0 ? access->form->at[IR_PADDING]
                                                     : access->form->at[IR_COMPARAND];
    if (fallback >= 0) {
        const uint8_t *lanes = block_operand(access->block, access->instruction, fallback);
        memcpy(access->loaded + lane * access->size, lanes + lane * access->size,
               (end - lane) * access->size);
    } else if (access->loaded) {
        access_leave_open(access, lane, end - lane);
    }
}

static void run_pointers(struct block *block, const struct instruction *instruction) {
    struct access access;
    access_begin(&access, block, instruction);
    const struct access_form *form = access.form;
    const uint64_t *pointers = block_operand(block, instruction, form->at[IR_POINTER]);
    const uint8_t *mask =
        form->at[IR_MASK] < 0 ? NULL : block_operand(block, instruction, form->at[IR_MASK]);
    size_t lanes = (size_t)instruction->operands[form->at[IR_POINTER]].type->lanes;
    for (size_t lane = 0, end; lane < lanes; lane = end) {
        const uint8_t *change = mask ? memchr(mask + lane, !mask[lane], lanes - lane) : NULL;
        end = change ? (size_t)(change - mask) : lanes;
        if (!mask || mask[lane]) {
            access_lanes(&access, pointers, lane, end);
        } else {
            skip_lanes(&access, lane, end);
        }
    }
    access_end(&access);
}

const struct semantics cpu_offset = {.run = run_offset};
const struct semantics cpu_load_ptr_tko = {.run = run_pointers, .prepare = access_prepare};
const struct semantics cpu_store_ptr_tko = {.run = run_pointers, .prepare = access_prepare};
const struct semantics cpu_atomic_cas_tko = {.run = run_pointers, .prepare = access_prepare};
const struct semantics cpu_atomic_rmw_tko = {.run = run_pointers, .prepare = access_prepare};
