#include "tests/bytecode/generator.h"

#include "numeric/codec.h"

#include <mlir-c/BuiltinTypes.h>

// From the specification, and not from the writer's own table.
static const int format_since[FORMAT_COUNT] = {
    [FORMAT_E8M0] = 2,
    [FORMAT_E2M1] = 3,
    [FORMAT_I4] = 3,
    [FORMAT_E5M3] = 4,
};

static enum format draw_format_between(struct generator *generator, enum format first,
                                       enum format last) {
    enum format format;
    do {
        format = (enum format)random_between(&generator->random, first, last);
    } while (format_since[format] > generator->version);
    return format;
}

enum format draw_format(struct generator *generator) {
    return draw_format_between(generator, FORMAT_I1, FORMAT_F64);
}

enum format draw_integer_format(struct generator *generator) {
    return draw_format_between(generator, FORMAT_I1, FORMAT_I64);
}

enum format draw_float_format(struct generator *generator) {
    return draw_format_between(generator, draw_chance(generator, 50) ? FORMAT_F16 : FORMAT_E2M1,
                               FORMAT_F64);
}

const struct ir_type *draw_tile_of_rank(struct generator *generator, enum format format, int rank) {
    int64_t shape[IR_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = 1 << draw_below(generator, rank == 1 ? 6 : 3);
    }
    return ir_type_tile(generator->context, format, rank, shape);
}

const struct ir_type *draw_tile(struct generator *generator, enum format format) {
    return draw_tile_of_rank(generator, format, draw_below(generator, 4));
}

const struct ir_type *pointers_to(const struct ir_type *tile) {
    struct ir_type pointers = *tile;
    pointers.is_pointer = true;
    return ir_type_get(tile->context, &pointers);
}

static enum ir_pointer_attr draw_pointer_attr(struct generator *generator) {
    if (generator->version < 4 || !draw_chance(generator, 30)) {
        return IR_POINTER_UNSPECIFIED;
    }
    return generator->version < 5
               ? IR_POINTER_NONE
               : (enum ir_pointer_attr)(IR_POINTER_NONE + draw_below(generator, 3));
}

const struct ir_type *draw_any_tile(struct generator *generator) {
    struct ir_type tile = *draw_tile(generator, draw_format(generator));
    tile.is_pointer = draw_chance(generator, 15);
    tile.pointer_attr = draw_pointer_attr(generator);
    return ir_type_get(generator->context, &tile);
}

const struct ir_type *draw_tensor_view(struct generator *generator) {
    static const int64_t extents[] = {IR_DYNAMIC, IR_DYNAMIC, 1, 2, 100, 4096, INT32_MAX - 1};
    struct ir_type view = {.kind = IR_TYPE_TENSOR_VIEW, .format = draw_format(generator)};
    view.rank = draw_below(generator, 4);
    view.pointer_attr = draw_pointer_attr(generator);
    for (int axis = 0; axis < view.rank; axis++) {
        view.shape[axis] = DRAW_FROM(generator, extents);
        view.strides[axis] = DRAW_FROM(generator, extents);
    }
    return ir_type_get(generator->context, &view);
}

static void shuffle_axes(struct generator *generator, int rank, int64_t *axes) {
    for (int axis = 0; axis < rank; axis++) {
        int other = draw_below(generator, (size_t)axis + 1);
        axes[axis] = axis;
        axes[axis] = axes[other];
        axes[other] = axis;
    }
}

const struct ir_type *draw_tiled_view(struct generator *generator, enum ir_type_kind kind) {
    const struct ir_type *tensor = draw_tensor_view(generator);
    struct ir_type view = *draw_tile_of_rank(generator, tensor->format, tensor->rank);
    view.kind = kind;
    view.tensor = tensor;
    view.padding = draw_below(generator, format_is_float(view.format) ? IR_PADDING_COUNT : 2);
    view.sparse_dim = view.rank ? draw_below(generator, (size_t)view.rank) : 0;
    int64_t order[IR_MAX_RANK];
    shuffle_axes(generator, view.rank, order);
    for (int axis = 0; axis < view.rank; axis++) {
        view.dim_map[axis] = order[axis];
        view.strides[axis] = 1 + draw_below(generator, 300);
    }
    return ir_type_get(generator->context, &view);
}

uint64_t draw_bits(struct generator *generator, enum format format) {
    uint64_t sign = format_mask(format) ^ (format_mask(format) >> 1);
    uint64_t word = random_word(&generator->random);
    const uint64_t choices[] = {0, 1, sign, sign - 1, UINT64_MAX, word, word, word, word};
    uint64_t bits = DRAW_FROM(generator, choices) & format_mask(format);
    return format == FORMAT_TF32 ? bits >> 13 << 13 : bits;
}

static MlirAttribute draw_string(struct generator *generator) {
    static const char *const texts[] = {"plain", "two\nlines\t", "\"quoted\" \\", "caf\xc3\xa9",
                                        "// no comment }"};
    const char *text = DRAW_FROM(generator, texts);
    return ir_string_attr(generator->context, text, strlen(text));
}

static MlirAttribute draw_dense(struct generator *generator, const struct ir_type *type) {
    size_t count = draw_chance(generator, 50) ? 1 : (size_t)type->lanes;
    void *elements = arena_alloc(&generator->arena, count, format_size(type->format));
    for (size_t lane = 0; lane < count; lane++) {
        format_store(type->format, elements, lane, draw_bits(generator, type->format));
    }
    return ir_dense_attr(generator->context, (struct ir_dense){type->format, count, elements});
}

static MlirAttribute draw_assumption(struct generator *generator, const struct ir_type *type) {
    struct ir_assumption it = {.kind = (enum ir_assumption_kind)draw_below(generator, 3)};
    if (it.kind == IR_DIVISIBLE) {
        it.divisor = (uint64_t)1 << draw_below(generator, 40);
        it.has_every = it.has_along = type->rank && draw_chance(generator, 50);
        it.along = it.has_along ? draw_below(generator, (size_t)type->rank) : 0;
        it.every = it.has_every ? type->shape[it.along] : 0;
    } else if (it.kind == IR_BOUNDED) {
        it.has_lower = draw_chance(generator, 70);
        it.has_upper = draw_chance(generator, 70);
        it.lower =
            it.has_lower ? format_signed(type->format, draw_bits(generator, type->format)) : 0;
        it.upper =
            it.has_upper ? format_signed(type->format, draw_bits(generator, type->format)) : 0;
    } else {
        it.group_count = type->rank;
        for (int axis = 0; axis < type->rank; axis++) {
            it.groups[axis] = draw_chance(generator, 50) ? 1 : type->shape[axis];
        }
    }
    return ir_assumption_attr(generator->context, &it);
}

static MlirNamedAttribute named(MlirContext mlir, const char *name, MlirAttribute value) {
    return mlirNamedAttributeGet(mlirIdentifierGet(mlir, mlirStringRefCreateFromCString(name)),
                                 value);
}

static MlirAttribute draw_hints(struct generator *generator, enum ir_opcode opcode) {
    static const char *const architectures[] = {"sm_90", "sm_100", "default"};
    MlirContext mlir = ir_context_mlir(generator->context);
    MlirNamedAttribute targets[COUNT_OF(architectures)];
    int count = 1 + draw_below(generator, generator->version >= 3 ? 3 : 2);
    for (int i = 0; i < count; i++) {
        MlirAttribute number =
            mlirIntegerAttrGet(mlirIntegerTypeGet(mlir, 32), 1 << draw_below(generator, 4));
        MlirAttribute truth = mlirBoolAttrGet(mlir, draw_chance(generator, 50));
        bool is_entry = opcode == IR_ENTRY;
        MlirNamedAttribute hints[] = {
            named(mlir, is_entry ? "occupancy" : "latency", number),
            is_entry ? named(mlir, "num_cta_in_cga", number) : named(mlir, "allow_tma", truth),
        };
        size_t most = is_entry || ir_takes_role(opcode, IR_VIEW) ? 2 : 1;
        targets[i] = named(mlir, architectures[i],
                           mlirDictionaryAttrGet(mlir, draw_below(generator, most + 1), hints));
    }
    return mlirDictionaryAttrGet(mlir, count, targets);
}

static MlirAttribute draw_arguments(struct generator *generator) {
    MlirContext mlir = ir_context_mlir(generator->context);
    MlirAttribute dictionaries[DESCRIBED_ARGUMENTS];
    for (int i = 0; i < DESCRIBED_ARGUMENTS; i++) {
        enum format format = draw_integer_format(generator);
        MlirNamedAttribute fields[3];
        fields[0] =
            named(mlir, "front.number",
                  ir_integer_attr(generator->context, format, draw_bits(generator, format)));
        fields[1] = named(mlir, "front.a name", draw_string(generator));
        fields[2] =
            named(mlir, "front.promise",
                  draw_assumption(generator, ir_type_scalar(generator->context, FORMAT_I32)));
        dictionaries[i] =
            mlirDictionaryAttrGet(mlir, draw_below(generator, COUNT_OF(fields) + 1), fields);
    }
    return ir_arguments_attr(generator->context, DESCRIBED_ARGUMENTS, dictionaries);
}

static MlirAttribute draw_array(struct generator *generator, enum ir_attr attr,
                                struct ir_draft *draft) {
    int64_t numbers[IR_MAX_RANK];
    if (attr == IR_ATTR_IDENTITIES) {
        for (int i = 0; i < draft->result_count; i++) {
            numbers[i] = (int64_t)draw_bits(generator, draft->results[i]->format);
        }
        return ir_array_attr(generator->context, draft->result_count, numbers);
    }
    // A permutation, which also settles the result's shape.
    const struct ir_type *source = draft->results[0];
    int64_t shape[IR_MAX_RANK];
    shuffle_axes(generator, source->rank, numbers);
    for (int axis = 0; axis < source->rank; axis++) {
        shape[axis] = source->shape[numbers[axis]];
    }
    draft->results[0] = ir_type_shaped(source, source->rank, shape);
    return ir_array_attr(generator->context, source->rank, numbers);
}

static int64_t draw_word(struct generator *generator, const struct ir_attr_use *use) {
    if (use->fallback != IR_ABSENT && draw_chance(generator, 50)) {
        return use->fallback;
    }
    size_t count = 0;
    while (ir_attr_table[use->attr].words[count]) {
        count++;
    }
    if (use->attr == IR_ATTR_ROUNDING && generator->version < 4) {
        count = ROUND_NEAREST_AWAY;
    }
    return draw_below(generator, count);
}

static MlirAttribute draw_attribute(struct generator *generator, const struct ir_attr_use *use,
                                    struct ir_draft *draft) {
    struct ir_context *context = generator->context;
    switch (ir_attr_table[use->attr].kind) {
    case IR_KIND_FLAG:
    case IR_KIND_BOOL:
        return ir_number_attr(context, draw_chance(generator, 30));
    case IR_KIND_ENUM:
        return ir_number_attr(context, draw_word(generator, use));
    case IR_KIND_INTEGER:
        return ir_number_attr(context, 1 << draw_below(generator, 10));
    case IR_KIND_AXES:
        return ir_number_attr(context, draw_chance(generator, 50) ? draw_below(generator, 4) : 0);
    case IR_KIND_STRING:
        return draw_string(generator);
    case IR_KIND_ARRAY:
        return draw_array(generator, use->attr, draft);
    case IR_KIND_DENSE:
        return draw_dense(generator, draft->results[0]);
    case IR_KIND_ASSUMPTION:
        return draw_assumption(generator, draft->results[0]);
    case IR_KIND_TYPE:
        return mlirTypeAttrGet(draft->results[0]->mlir);
    case IR_KIND_HINTS:
        return draw_hints(generator, draft->opcode);
    case IR_KIND_ARGUMENTS:
        return draw_arguments(generator);
    case IR_KIND_NAMES:
        break;
    }
    return (MlirAttribute){NULL};
}

void draw_attributes(struct generator *generator, struct ir_draft *draft) {
    for (const struct ir_attr_use *use = ir_op_table[draft->opcode].attrs; use->attr; use++) {
        if (!draft->attrs[use->attr].ptr && use->since <= generator->version &&
            (!use->optional || draw_chance(generator, 50))) {
            draft->attrs[use->attr] = draw_attribute(generator, use, draft);
        }
    }
}

const struct ir_scope *draw_subprogram(struct generator *generator, const char *linkage_name) {
    static const char *const names[] = {"kernel.py", "a \"b\".py", "caf\xc3\xa9.jl"};
    static const char *const folders[] = {"", "project/source", "C:\\source"};
    struct ir_scope file = {IR_SCOPE_FILE, .name = DRAW_FROM(generator, names)};
    file.directory = DRAW_FROM(generator, folders);
    struct ir_scope unit = {IR_SCOPE_COMPILE_UNIT, .file = ir_scope_get(generator->context, &file)};
    struct ir_scope subprogram = {
        IR_SCOPE_SUBPROGRAM,
        .name = "function",
        .linkage_name = linkage_name,
        .file = unit.file,
        .parent = ir_scope_get(generator->context, &unit),
    };
    subprogram.line = (uint32_t)draw_below(generator, 1000);
    subprogram.scope_line = (uint32_t)draw_below(generator, 1000);
    subprogram.flags = generator->version >= 5 && draw_chance(generator, 20) ? IR_DECLARATION : 0;
    return ir_scope_get(generator->context, &subprogram);
}

static const struct ir_location *draw_place(struct generator *generator,
                                            const struct ir_scope *scope,
                                            const struct ir_location *caller) {
    while (draw_chance(generator, 20)) {
        struct ir_scope block = {IR_SCOPE_LEXICAL_BLOCK, .file = scope->file, .parent = scope};
        block.line = (uint32_t)draw_below(generator, 1000);
        block.column = (uint32_t)draw_below(generator, 200);
        scope = ir_scope_get(generator->context, &block);
    }
    struct ir_location place = {.file = scope->file->name, .scope = scope, .caller = caller};
    place.line = (uint32_t)draw_below(generator, 100000);
    place.column = (uint32_t)draw_below(generator, 200);
    return ir_location_get(generator->context, &place);
}

const struct ir_location *draw_location(struct generator *generator) {
    if (!generator->subprogram || draw_chance(generator, 10)) {
        return NULL;
    }
    const struct ir_location *location = draw_place(generator, generator->subprogram, NULL);
    while (draw_chance(generator, 25)) {
        location = draw_place(generator, draw_subprogram(generator, "inlined"), location);
    }
    return location;
}
