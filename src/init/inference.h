// What a kernel's signature and code suggest about its case. Types, roles and the specialisation
// are read; sizes, shapes and the grid are guesses. Nothing is run.
#pragma once

#include "base/map.h"
#include "case/case.h"
#include "init/index.h"
#include "subject/element.h"

// One parameter of the entry, or a size of the grid.
struct inference_operand {
    const char *name;
    struct element_type type;
    bool is_buffer;
    bool is_implied; // no arg of the case: it follows a cuTile array, or only sizes the grid

    // Of a number:
    struct inference_operand *twin; // an earlier size that is taken to be the same
    bool is_size;
    bool is_walked;            // by blocks or by a loop, so that one tile is not its limit
    int64_t tile;              // the widest step along it, or 0
    int64_t low, high;         // as specialised, else the type's
    int64_t divisor;           // as specialised, else 1
    struct index_size formula; // of a stride, which follows the sizes

    // Of a buffer:
    bool is_read, is_written;
    bool is_array;                 // passed as pointer, sizes and strides
    bool is_table;                 // of cuTile's list of arrays
    LIST(MlirOperation) addresses; // the tensor views of it, and the accesses through pointers
    int rank;                      // -1 if its shape is not known
    struct index_size shape[SUBJECT_MAX_RANK];
    struct index_size strides[SUBJECT_MAX_RANK];
    bool has_strides;  // that are not row-major
    const char *bound; // its elements are indices below this
};

struct inference {
    struct arena *arena;
    MlirOperation entry;
    const char *function; // the entry's name, without cuTile's signature
    bool is_cutile;
    LIST(struct inference_operand)
        operands; // the entry's first; never grows once it is pointed into
    size_t parameter_count;
    struct map loads; // from an op to the buffer that it reads
    struct index_bounds bounds;
    struct index_size grid[3];
    bool is_grid_known;
};

// Fills a inference that is zeroed but for `arena` and `entry`. The caller frees `loads` either
// way.
bool inference_read(struct inference *inference, struct error *error);

// The steps of inference_read that are in inference_shape.c: before and after the operands have
// names.
void inference_find_sizes(struct inference *inference);
void inference_find_shapes(struct inference *inference);

// Lives in the arena, and is not yet the name of an operand.
const char *inference_new_name(const struct inference *inference, const char *stem);

static inline struct inference_operand *inference_first_twin(struct inference_operand *operand) {
    while (operand->twin) {
        operand = operand->twin;
    }
    return operand;
}

#define INFERENCE_EACH(operand, inference)                                                         \
    for (struct inference_operand * (operand) = (inference)->operands.items;                       \
         (operand) < (inference)->operands.items + (inference)->operands.count; (operand)++)
