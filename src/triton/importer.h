// Private to src/triton. Translates TTIR's statements in order, and inlines every call.
#pragma once

#include "ir/make.h"
#include "triton/ttir.h"

enum {
    WINDOW_MAX_RANK = 5,
    LONGEST_EXPANSION = 32, // in ops, of one that Tile IR lacks
};

// A block pointer or a tensor descriptor: a tile's place in an array. Tile IR's views step by whole
// tiles and may not leave their array, so this is kept as scalars until it is accessed.
struct window {
    struct ttir_type type;
    enum ir_padding padding; // of a descriptor
    // The base, then the sizes, the strides and any offsets, each with one for every axis.
    MlirValue parts[1 + 3 * WINDOW_MAX_RANK];
    int part_count;
};

// What a value of TTIR has become: one of the two.
struct value {
    MlirValue tile;
    const struct window *window;
};

typedef LIST(struct value) value_list;

// Triton's accesses take effect in the order of the program. Tile IR's do so only along tokens.
struct order {
    MlirValue stored;   // follows every write so far
    MlirValue accessed; // and every read too
};

// One call of a function.
struct frame {
    const struct ttir_statement *function;
    struct value *slots;
    const struct ir_location *start; // NULL in a kernel that has no Python locations
    uint32_t first_column;           // what this release of Triton counts columns from
};

struct importer {
    struct ttir_file *file;
    struct arena *arena;
    struct ir_builder here;
    struct frame *frame;
    struct order order;
    int depth;
    size_t work;
};

// One statement, as it is being translated.
struct step {
    const struct ttir_statement *statement;
    const struct rule *rule;
    value_list operands;
    const MlirValue *tiles; // the same; null for a window
    int count;
    struct ttir_type type; // the last that the statement names
    value_list results;
};

// A row of ops.def.
struct rule {
    const char *name;
    bool (*import)(struct importer *importer, struct step *step);
    int least;
    int most;
    enum ir_opcode opcode;
    enum ir_attr attr;
    int64_t number; // of that attribute
    bool takes_windows;
};

#define TRITON_OP(name, form, ...) bool import_##form(struct importer *, struct step *);
#include "triton/ops.def" // NOLINT(readability-redundant-declaration)
#undef TRITON_OP

// importer.c. All that return bool set the file's error when they return false.

bool importer_fail(struct importer *importer, const struct ttir_statement *statement,
                   const char *format, ...) __attribute__((format(printf, 3, 4)));
bool importer_malformed(struct importer *importer, const struct step *step);
// Counts towards the limit on a kernel's size.
bool importer_charge(struct importer *importer, const struct ttir_statement *statement,
                     size_t work);
// Adds a result, and returns true.
bool importer_give(struct importer *importer, struct step *step, MlirValue tile);
bool importer_look_up(struct importer *importer, ttir_values names, value_list *values);
bool importer_bind(struct importer *importer, const struct ttir_statement *owner, ttir_values names,
                   value_list values);
// Translates all but the terminator, which it gives. For none, that is an `scf.yield` of nothing.
bool importer_run(struct importer *importer, const struct ttir_block *block,
                  const struct ttir_statement **terminator);
// The same for a region of one block, which must end in that op. It gives that op's operands.
bool importer_run_region(struct importer *importer, const struct step *step, int region,
                         value_list arguments, const char *terminator, value_list *yielded);

// The index among `choices`, which end with NULL, of the statement's first word that is one; or -1.
int importer_choose(const struct step *step, const char *const *choices);
// Whether the attribute is there, and its value starts with these tokens.
bool importer_says(struct importer *importer, const struct step *step, const char *name,
                   const char *tokens);
bool importer_integer(struct importer *importer, const struct step *step, const char *name,
                      int64_t low, int64_t high, int64_t *number);
// An `array<i32: ...>` of axes below `rank`. An attribute that is absent has none.
bool importer_axes(struct importer *importer, const struct step *step, const char *name, int rank,
                   int64_t *axes, int *count);

// places.c

// Sets the frame's `start`, and builds there next. `caller` is NULL for an entry.
bool places_enter(struct importer *importer, struct frame *frame, const struct frame *caller);
// Gives the statement's location to the ops that are built next.
bool places_move_to(struct importer *importer, const struct ttir_statement *statement);
// Builds where the importer does, and marks the ops as ones that the author never wrote.
struct ir_builder places_lowering(const struct importer *importer);
// Gives the value its name in the TTIR, unless that is only a number.
void places_name(struct importer *importer, MlirValue value, const char *name);

// carried.c. Values pass into and out of a region as tiles, with the two tokens of the order last.

typedef LIST(MlirValue) tile_list;

bool carried_flatten(struct importer *importer, const struct step *step, value_list values,
                     tile_list *tiles);
// Both give values that are like these, and take up the order.
value_list carried_add_arguments(struct importer *importer, MlirBlock block, value_list like);
// The op, which has no results yet, is built anew.
value_list carried_add_results(struct importer *importer, MlirOperation op, value_list like);
bool carried_end_block(struct importer *importer, const struct step *step,
                       enum ir_opcode terminator, value_list values, value_list like);

// functions.c
bool import_entry(struct importer *importer, const struct ttir_statement *function);

// branches.c. Translates the frame's function. In an entry that ends every path with `return`.
bool branches_import(struct importer *importer, const struct step *call, bool is_entry,
                     value_list *results);

// libdevice.c. Gives the function of that name, such as "__nv_expf", of the step's operands.
bool libdevice_call(struct importer *importer, struct step *step, const char *symbol);

// memory.c. Builds a load, a store or an atomic in its place in the order, and returns its first
// result. The draft lacks only the token and the results.
MlirValue memory_access(struct importer *importer, struct ir_draft *draft);

void memory_set_order(const struct importer *importer, struct ir_draft *draft, enum ir_order order,
                      enum ir_memory_scope scope);

// windows.c

// Whether both are windows, and the same in all that is known before run time.
bool windows_are_alike(const struct window *a, const struct window *b);
// Adds the pointers, the mask and the padding of a block pointer's access to the draft.
bool windows_address(struct importer *importer, const struct step *step, struct ir_draft *draft);
