// Private to random_module. An op is proposed with types that suit its form and with attributes
// drawn blindly from its row in the op table, and is kept only if the module still verifies.
#pragma once

#include "base/list.h"
#include "base/random.h"
#include "ir/module.h"

enum {
    DESCRIBED_ARGUMENTS = 3, // of an entry that has arg_attrs
};

struct generator {
    struct ir_context *context;
    struct ir_module *module;
    int version;
    struct random random;
    struct arena arena;
    struct ir_builder builder;
    LIST(MlirValue) visible;
    LIST(MlirOperation) built;
    const struct ir_scope *subprogram; // of the entry, or NULL if it has no debug information
};

static inline int draw_below(struct generator *generator, size_t limit) {
    return (int)random_between(&generator->random, 0, (int64_t)limit - 1);
}

static inline bool draw_chance(struct generator *generator, int percent) {
    return draw_below(generator, 100) < percent;
}

#define DRAW_FROM(generator, array) ((array)[draw_below(generator, COUNT_OF(array))])

enum format draw_format(struct generator *generator);
enum format draw_integer_format(struct generator *generator);
enum format draw_float_format(struct generator *generator);
// Of rank 0 to 3.
const struct ir_type *draw_tile(struct generator *generator, enum format format);
const struct ir_type *draw_tile_of_rank(struct generator *generator, enum format format, int rank);
// Of numbers, or now and then of pointers.
const struct ir_type *draw_any_tile(struct generator *generator);
const struct ir_type *draw_tensor_view(struct generator *generator);
const struct ir_type *draw_tiled_view(struct generator *generator, enum ir_type_kind kind);
// A tile of pointers with the shape and format of a tile.
const struct ir_type *pointers_to(const struct ir_type *tile);

// Any bits at all, so NaNs and infinities too.
uint64_t draw_bits(struct generator *generator, enum format format);
// Fills in each attribute that the draft lacks and that the version has.
void draw_attributes(struct generator *generator, struct ir_draft *draft);
const struct ir_scope *draw_subprogram(struct generator *generator, const char *linkage_name);
// A place in the entry, perhaps through calls; or NULL.
const struct ir_location *draw_location(struct generator *generator);

// Draws the attributes and a location, builds the op, and brings its results into view.
MlirOperation generator_build(struct generator *generator, struct ir_draft *draft);
// A visible value of that type, or a new one.
MlirValue generator_value(struct generator *generator, const struct ir_type *type);

// Adds operands and results to a draft that has only its opcode. False for an op that is made along
// with its parent.
bool propose(struct generator *generator, struct ir_draft *draft);
// Adds the operands of the op that makes a view of this type.
void propose_view(struct generator *generator, struct ir_draft *draft, const struct ir_type *view);
