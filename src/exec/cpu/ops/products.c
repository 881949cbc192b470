// Matrix products. Each lane of the result is a chain of fused multiply-adds in the order of k, so
// products are exact, and the answer is the same at every vector width.
#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/real.h"
#include "exec/cpu/work.h"

#include <math.h>

enum {
    // The lanes of the result that are held in registers through a whole chain.
    PANEL_ROWS = 4,
    PANEL_COLUMNS = 32,
    // The terms that one tensor core instruction adds before it rounds the accumulator.
    HALF_DEPTH = 16,
    FAST_DEPTH = 32,
    FAST_DROPPED_BITS = 10, // Hopper sums 8-bit products with 13 bits of fraction
    MOST_SLICE_TERMS = 1 << 25,
};

struct product {
    size_t batches;
    size_t rows;
    size_t depth;
    size_t columns;
    size_t slice; // of the depth, between two looks at the stop
};

// Defines a function that adds to c the terms of a * b whose k is from `first` to below `end`.
#define PRODUCT(name, type, multiply_add)                                                          \
    typedef type name##_lane;                                                                      \
    INLINED void name##_panel(const struct product *shape, size_t terms, const name##_lane *a,     \
                              const name##_lane *b, name##_lane *c, size_t rows, size_t columns) { \
        name##_lane sums[PANEL_ROWS][PANEL_COLUMNS];                                               \
        for (size_t i = 0; i < rows; i++) {                                                        \
            memcpy(sums[i], c + i * shape->columns, columns * sizeof *c);                          \
        }                                                                                          \
        for (size_t k = 0; k < terms; k++) {                                                       \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < rows; i++) {                            \
                name##_lane factor = a[i * shape->depth + k];                                      \
                _Pragma("omp simd") for (size_t j = 0; j < columns; j++) {                         \
                    sums[i][j] = multiply_add(factor, b[k * shape->columns + j], sums[i][j]);      \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
        for (size_t i = 0; i < rows; i++) {                                                        \
            memcpy(c + i * shape->columns, sums[i], columns * sizeof *c);                          \
        }                                                                                          \
    }                                                                                              \
    VECTORISED static void name(const struct product *shape, size_t first, size_t end,             \
                                const name##_lane *a, const name##_lane *b, name##_lane *c) {      \
        size_t rows = shape->rows < PANEL_ROWS ? shape->rows : PANEL_ROWS;                         \
        size_t columns = shape->columns < PANEL_COLUMNS ? shape->columns : PANEL_COLUMNS;          \
        for (size_t i = 0; i < shape->batches * shape->rows; i += rows) {                          \
            const name##_lane *left = a + i * shape->depth + first;                                \
            const name##_lane *right =                                                             \
                b + (i / shape->rows * shape->depth + first) * shape->columns;                     \
            for (size_t j = 0; j < shape->columns; j += columns) {                                 \
                name##_lane *sums = c + i * shape->columns + j;                                    \
                if (rows == PANEL_ROWS && columns == PANEL_COLUMNS) {                              \
                    name##_panel(shape, end - first, left, right + j, sums, PANEL_ROWS,            \
                                 PANEL_COLUMNS);                                                   \
                } else if (rows == PANEL_ROWS && columns == PANEL_COLUMNS / 2) {                   \
                    name##_panel(shape, end - first, left, right + j, sums, PANEL_ROWS,            \
                                 PANEL_COLUMNS / 2);                                               \
                } else {                                                                           \
                    name##_panel(shape, end - first, left, right + j, sums, rows, columns);        \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }

#define WRAPPING_MULTIPLY_ADD(x, y, z) ((x) * (y) + (z))

PRODUCT(multiply_singles, float, fmaf)
PRODUCT(multiply_doubles, double, fma)
PRODUCT(multiply_integers, uint32_t, WRAPPING_MULTIPLY_ADD)

LANE_LOOP(zero_extend, uint8_t, uint32_t, x)
LANE_LOOP(sign_extend, int8_t, uint32_t, x)

static size_t lanes_of(const struct instruction *instruction, int operand) {
    return (size_t)instruction->operands[operand].type->lanes;
}

static void run_mmai(struct block *block, const struct instruction *instruction) {
    const struct product *shape = instruction->detail;
    size_t count = lanes_of(instruction, 0) + lanes_of(instruction, 1);
    uint32_t *a = machine_scratch(block->machine, count * sizeof *a);
    uint32_t *b = a + lanes_of(instruction, 0);
    for (int i = 0; i < 2; i++) {
        const void *lanes = block_operand(block, instruction, i);
        bool is_signed = instruction->attrs[i ? IR_ATTR_RHS_SIGNEDNESS : IR_ATTR_SIGNEDNESS];
        (is_signed ? sign_extend : zero_extend)(lanes_of(instruction, i), i ? b : a, lanes, lanes,
                                                lanes);
    }
    uint32_t *c = block_result(block, instruction, 0);
    memcpy(c, block_operand(block, instruction, 2), instruction->results->size);
    for (size_t k = 0; k < shape->depth && work_heed_stop(block, instruction); k += shape->slice) {
        multiply_integers(shape, k, k + shape->slice, a, b, c);
    }
}

static void run_doubles(struct block *block, const struct instruction *instruction) {
    const struct product *shape = instruction->detail;
    double *c = block_result(block, instruction, 0);
    memcpy(c, block_operand(block, instruction, 2), instruction->results->size);
    for (size_t k = 0; k < shape->depth && work_heed_stop(block, instruction); k += shape->slice) {
        multiply_doubles(shape, k, k + shape->slice, block_operand(block, instruction, 0),
                         block_operand(block, instruction, 1), c);
    }
    for (size_t i = 0; i < instruction->lanes; i++) {
        c[i] = real_canonical_double(c[i]);
    }
}

// `inner` is the number of lanes between neighbours along k.
static void apply_scales(const struct block *block, const struct instruction *instruction,
                         int operand, size_t inner, float *values) {
    enum format format = instruction->operands[3 + operand].type->format;
    const void *scales = block_operand(block, instruction, 3 + operand);
    size_t group = lanes_of(instruction, operand) / lanes_of(instruction, 3 + operand);
    for (size_t i = 0; i < lanes_of(instruction, 3 + operand); i++) {
        float scale = (float)real_load(format, scales, i);
        for (size_t k = 0; k < group; k++) {
            values[(i / inner * group + k) * inner + i % inner] *= scale;
        }
    }
}

static const float *factor(const struct block *block, const struct instruction *instruction,
                           int operand, float *room) {
    const struct product *shape = instruction->detail;
    enum format format = instruction->operands[operand].type->format;
    if (format == FORMAT_F32) {
        return block_operand(block, instruction, operand);
    }
    real_widen(format, lanes_of(instruction, operand), room,
               block_operand(block, instruction, operand));
    if (instruction->opcode == IR_MMAF_SCALED) {
        apply_scales(block, instruction, operand, operand ? shape->columns : 1, room);
    }
    return room;
}

static void run_singles(struct block *block, const struct instruction *instruction) {
    const struct product *shape = instruction->detail;
    enum format format = instruction->results->type->format;
    size_t lanes = instruction->lanes;
    size_t count = lanes + lanes_of(instruction, 0) + lanes_of(instruction, 1);
    float *c = machine_scratch(block->machine, count * sizeof *c);
    const float *b = factor(block, instruction, 1, c + lanes);
    const float *a = factor(block, instruction, 0, c + lanes + lanes_of(instruction, 1));
    bool is_fast = instruction->attrs[IR_ATTR_FAST_ACC] &&
                   format_bits(instruction->operands->type->format) == 8;
    size_t step = format != FORMAT_F32 ? HALF_DEPTH : is_fast ? FAST_DEPTH : shape->slice;
    step = step < shape->depth ? step : shape->depth;

    void *out = block_result(block, instruction, 0);
    for (size_t k = 0; k < shape->depth && work_heed_stop(block, instruction); k += step) {
        real_widen(format, lanes, c, k ? out : block_operand(block, instruction, 2));
        multiply_singles(shape, k, k + step, a, b, c);
        for (size_t i = 0; is_fast && i < lanes; i++) {
            c[i] = real_single(real_bits(c[i]) >> FAST_DROPPED_BITS << FAST_DROPPED_BITS);
        }
        real_narrow(format, ROUND_NEAREST_EVEN, lanes, out, c);
    }
}

static void prepare_product(struct lowering *lowering, struct instruction *instruction) {
    const struct ir_type *left = instruction->operands->type;
    struct product *shape = LOWERING_DETAIL(lowering, struct product);
    *shape = (struct product){
        .batches = left->rank == 3 ? (size_t)left->shape[0] : 1,
        .rows = (size_t)left->shape[left->rank - 2],
        .depth = (size_t)left->shape[left->rank - 1],
        .columns = (size_t)instruction->results->type->shape[left->rank - 1],
    };
    size_t slice = MOST_SLICE_TERMS / instruction->lanes;
    shape->slice = slice < shape->depth ? slice : shape->depth;
    instruction->detail = shape;
    instruction->work += instruction->lanes * shape->depth / 8;
    instruction->taint = TAINT_PRODUCT;
    instruction->run = left->format == FORMAT_F64 ? run_doubles : instruction->run;
}

const struct semantics cpu_mmaf = {.run = run_singles, .prepare = prepare_product};
const struct semantics cpu_mmaf_scaled = {.run = run_singles, .prepare = prepare_product};
const struct semantics cpu_mmai = {.run = run_mmai, .prepare = prepare_product};
