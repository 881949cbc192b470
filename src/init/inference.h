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
    struct inference_operand *twin; // an earlier size that is taken to be equal to this one
    bool is_size;
    bool is_walked;            // blocks or a loop step along it, so it may exceed one tile
    int64_t tile;              // the widest step along it, or 0
    int64_t low, high;         // as specialised, else the type's
    int64_t divisor;           // as specialised, else 1
    struct index_size formula; // of a stride, which follows the sizes

    // Of a buffer:
    bool is_read, is_written;
    bool is_array;                 // passed as pointer, sizes and strides
    bool is_table;                 // the table of addresses that cuTile passes for a list of arrays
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
    // The entry's parameters, then three grid sizes.
    LIST(struct inference_operand) operands;
    size_t parameter_count;
    struct map loads; // from an op to the buffer that it reads
    index_bound_list bounds;
    struct index_size grid[3];
    bool is_grid_known;
};

// Fills an inference that is zeroed but for `arena` and `entry`. The caller frees `loads` either
// way.
bool inference_read(struct inference *kernel, struct error *error);

// The steps of inference_read that are in inference_shape.c: before and after the operands have
// names.
void inference_find_sizes(struct inference *kernel);
void inference_find_shapes(struct inference *kernel);

// Lives in the arena, and is not yet the name of an operand.
const char *inference_new_name(const struct inference *kernel, const char *stem);

static inline struct inference_operand *inference_first_twin(struct inference_operand *operand) {
    while (operand->twin) {
        operand = operand->twin;
    }
    return operand;
}
