// Faults in what is read and written, and where.
#include "mutators/catalogue.h"

static const char *memory(struct site *site) {
    return phrase_memory(site, access_target(site->op));
}

void mutate_store_dropped(struct site *site) {
    if (ir_has_trait(site->op, IR_TRAIT_WRITES) &&
        (ir_result_count(site->op) == 1 || !ir_is_used(site_result(site))) &&
        site_offer(site, "", "the %s %s does not happen",
                   access_is_store(site->op) ? "store to" : "update of", memory(site))) {
        site_remove(site);
    }
}

// The buffer that the site stores numbers to with no ordering, or NULL.
static const struct subject_buffer *stored_buffer(struct site *site) {
    return access_is_store(site->op) && ir_number(site->op, IR_ATTR_ORDER) == IR_WEAK &&
                   match_has_arithmetic(ir_type_of(ir_operand(site->op, IR_VALUE))->format)
               ? site_buffer(site, access_target(site->op))
               : NULL;
}

// Loads what the site is about to overwrite.
static MlirValue load_old(struct site *site) {
    MlirOperation load = access_make_load(site->before, site->op, ir_operand(site->op, IR_TOKEN));
    return ir_result(load, 0);
}

static void store_sum(struct site *site, MlirValue old, MlirValue addend) {
    MlirValue value = ir_operand(site->op, IR_VALUE);
    enum ir_opcode add = ir_type_is_float(ir_type_of(value)) ? IR_ADDF : IR_ADDI;
    struct ir_draft draft = ir_draft_of(site->op);
    ir_draft_set(&draft, IR_VALUE, ir_make_binary(site->before, add, value, addend));
    ir_draft_set(&draft, IR_TOKEN, ir_result(ir_definer(old), 1));
    site_rebuild(site, &draft);
}

void mutate_store_accumulates(struct site *site) {
    if (stored_buffer(site) &&
        site_offer(site, "", "the store adds to what %s held", memory(site))) {
        MlirValue old = load_old(site);
        store_sum(site, old, old);
    }
}

// An output holds its poison, a NaN, until something has put numbers there.
void mutate_stale_output_read(struct site *site) {
    const struct subject_buffer *buffer = stored_buffer(site);
    if (!buffer || !format_is_float(ir_type_of(ir_operand(site->op, IR_VALUE))->format)) {
        return;
    }
    bool may_hold_nan = buffer->role == ROLE_OUT
                            ? !site_survey(site)->is_filled[buffer->storage]
                            : buffer->role == ROLE_INOUT && site_pinned(site, PIN_NAN);
    if (may_hold_nan && site_offer(site, "", "the store adds 0 times what %s held", buffer->name)) {
        MlirValue old = load_old(site);
        MlirValue zero = ir_make_number(site->before, ir_type_of(old), 0);
        store_sum(site, old, ir_make_binary(site->before, IR_MULF, old, zero));
    }
}

// Stores the value's first lane to the first element of the input. A mask picks that lane, since
// tileiras takes most of a minute to `extract` one from a large matrix product.
static void clobber_first_element(struct site *site, MlirValue input, MlirValue value) {
    const struct ir_builder *after = site->after;
    const struct ir_type *type = ir_type_of(value);
    const struct ir_type *line =
        ir_type_shaped(ir_type_scalar(type->context, FORMAT_I32), 1, &type->lanes);
    MlirValue lanes = ir_make_lane_index(after, line, 0);
    lanes = ir_make_reshape(after, lanes, type->rank, type->shape);
    MlirValue zero = ir_make_bits(after, ir_type_of(lanes), 0);
    struct ir_draft draft = {.opcode = IR_STORE_PTR_TKO};
    ir_draft_add(&draft, IR_POINTER, ir_make_splat(after, input, type));
    ir_draft_add(&draft, IR_VALUE, ir_make_convert(after, value, ir_type_of(input)->format));
    ir_draft_add(&draft, IR_MASK, ir_make_compare(after, IR_EQUAL, lanes, zero));
    ir_draft_add(&draft, IR_TOKEN, site_result(site));
    ir_draft_result(&draft, site_type(site));
    ir_build(after, &draft);
}

static MlirOperation source_of_bits(MlirValue value) {
    MlirOperation op = match_op(value);
    while (ir_is(op, IR_BITCAST) || ir_is(op, IR_PACK) || ir_is(op, IR_UNPACK)) {
        op = match_op(ir_operand_at(op, 0));
    }
    return op;
}

// Whether two loads are one, or read the same tile of a tensor and differ at most in its padding.
static bool reads_same_tile(MlirOperation a, MlirOperation b) {
    if (a.ptr == b.ptr) {
        return true;
    }
    if (!ir_is(a, IR_LOAD_VIEW_TKO) || !ir_is(b, IR_LOAD_VIEW_TKO)) {
        return false;
    }
    MlirOperation view = ir_definer(access_target(a));
    MlirOperation other = ir_definer(access_target(b));
    if (!ir_is(view, IR_MAKE_PARTITION_VIEW) || !ir_is(other, IR_MAKE_PARTITION_VIEW) ||
        !ir_same(ir_operand_at(view, 0), ir_operand_at(other, 0)) ||
        ir_type_of(ir_result(a, 0)) != ir_type_of(ir_result(b, 0))) {
        return false;
    }
    struct ir_span indices = ir_operands(a, IR_INDICES);
    for (int axis = 0; axis < indices.count; axis++) {
        int position = indices.first + axis;
        if (!ir_same(ir_operand_at(a, position), ir_operand_at(b, position)) ||
            ir_type_of(access_target(a))->dim_map[axis] !=
                ir_type_of(access_target(b))->dim_map[axis]) {
            return false;
        }
    }
    return true;
}

static bool may_be_clobbered(struct survey_load load, MlirOperation copied) {
    return match_has_arithmetic(load.buffer->format) && !reads_same_tile(copied, load.op);
}

// The result goes where a tile of its type was loaded from. Failing that, one lane of it goes to
// the start of an input. A copy is not written back over its source, which it would not change.
void mutate_input_clobbered(struct site *site) {
    if (!stored_buffer(site)) {
        return;
    }
    MlirValue value = ir_operand(site->op, IR_VALUE);
    const struct ir_type *type = ir_type_of(value);
    MlirOperation copied = source_of_bits(value);
    MlirOperation whole = {NULL};
    MlirOperation part = {NULL};
    const struct survey *survey = site_survey(site);
    for (size_t i = 0; !whole.ptr && i < survey->input_loads.count; i++) {
        struct survey_load load = survey->input_loads.items[i];
        if (part.ptr && ir_origin(load.op) > ir_origin(site->op)) {
            break; // no later load dominates the store
        }
        bool fits = load.type == type && match_dominates(load.op, site->op);
        bool is_alike = format_is_float(load.buffer->format) == format_is_float(type->format);
        if (fits && may_be_clobbered(load, copied)) {
            whole = load.op;
        } else if (is_alike && !part.ptr && may_be_clobbered(load, copied)) {
            part = load.op;
        }
    }
    MlirValue target = access_target(whole.ptr ? whole : part);
    if (!target.ptr) {
        return;
    }
    const char *input = phrase_memory(site, target);
    site_name_offers(site, input);
    if (!site_offer(site, "", "what is stored to %s is also written over %s", memory(site),
                    input)) {
        return;
    }
    if (whole.ptr) {
        access_make_store(site->after, whole, value, ir_result(whole, 1));
    } else {
        clobber_first_element(site, access_root(target), value);
    }
}

static bool is_other_global(MlirOperation op, MlirOperation global) {
    return ir_is(op, IR_GLOBAL) && op.ptr != global.ptr &&
           ir_global_type(op) == ir_global_type(global);
}

void mutate_global_symbol_swapped(struct site *site) {
    if (!ir_is(site->op, IR_GET_GLOBAL)) {
        return;
    }
    const char *name = ir_string(site->op, IR_ATTR_NAME).data;
    MlirOperation global = ir_module_find(site->module, IR_GLOBAL, name);
    MlirOperation other = mlirBlockGetFirstOperation(ir_body(site->module->op, 0));
    while (other.ptr && !is_other_global(other, global)) {
        other = mlirOperationGetNextInBlock(other);
    }
    if (other.ptr &&
        site_offer(site, "", "@%s stands for @%s", ir_string(other, IR_ATTR_NAME).data, name)) {
        ir_set_attr(site->op, IR_ATTR_NAME, ir_attr(other, IR_ATTR_NAME));
    }
}

static bool is_read(struct site *site, const char *global) {
    for (size_t i = 0; i < site->subject->launches.count; i++) {
        const struct subject_launch *launch = &site->subject->launches.items[i];
        // Paths are interned, and a copy of a module has the same one.
        if (site->subject->modules.items[launch->module]->path == site->module->path &&
            access_global_usage(site->subject, launch, global).reads) {
            return true;
        }
    }
    return false;
}

void mutate_global_initializer_reversed(struct site *site) {
    if (!ir_is(site->op, IR_GLOBAL)) {
        return;
    }
    const char *name = ir_string(site->op, IR_ATTR_NAME).data;
    struct ir_dense table = ir_dense(site->op);
    void *reversed = arena_alloc(site->arena, table.count, format_size(table.format));
    for (size_t i = 0; i < table.count; i++) {
        format_store(table.format, reversed, i, ir_dense_bits(table, table.count - 1 - i));
    }
    if (memcmp(reversed, table.elements, table.count * format_size(table.format)) != 0 &&
        is_read(site, name) && site_offer(site, "", "@%s starts in reverse order", name)) {
        table.elements = reversed;
        ir_set_attr(site->op, IR_ATTR_VALUE, ir_dense_attr(site->before->context, table));
    }
}

static bool may_stand_in(MlirOperation other, MlirOperation alloca) {
    return ir_is(other, IR_ALLOCA) && match_dominates(other, alloca) &&
           ir_type_of(ir_result(other, 0)) == ir_type_of(ir_result(alloca, 0)) &&
           ir_number(other, IR_ATTR_ELEMENTS) >= ir_number(alloca, IR_ATTR_ELEMENTS);
}

void mutate_alloca_aliased(struct site *site) {
    if (!ir_is(site->op, IR_ALLOCA)) {
        return;
    }
    MlirOperation nearest = {NULL};
    MlirOperation entry = site_entry(site);
    IR_EACH_NESTED_OP (op, entry) {
        if (op.ptr == site->op.ptr) {
            break;
        }
        nearest = may_stand_in(op, site->op) ? op : nearest;
    }
    if (nearest.ptr && site_offer(site, "", "the allocation has the address of an earlier one")) {
        site_replace(site, ir_result(nearest, 0));
    }
}

// Whether the token may come from an access that conflicts with the site's.
static bool orders_conflict(struct site *site, MlirValue token, int depth) {
    MlirOperation op = ir_definer(token);
    if (!token.ptr || ir_is(op, IR_MAKE_TOKEN)) {
        return false;
    }
    if (ir_is(op, IR_JOIN_TOKENS) && depth > 0) {
        for (int i = 0; i < ir_operand_count(op); i++) {
            if (orders_conflict(site, ir_operand_at(op, i), depth - 1)) {
                return true;
            }
        }
        return false;
    }
    if (access_is_load(op) && access_is_load(site->op) && depth > 0 &&
        ir_number(op, IR_ATTR_ORDER) == IR_WEAK) {
        return orders_conflict(site, ir_operand(op, IR_TOKEN), depth - 1);
    }
    return true;
}

void mutate_token_edge_cut(struct site *site) {
    if (access_target(site->op).ptr &&
        orders_conflict(site, ir_operand(site->op, IR_TOKEN), MATCH_DEPTH) &&
        !flow_of(site->flow, ir_operand(site->op, IR_TOKEN)).is_expansion &&
        site_offer(site, "", "the access to %s does not wait for those before it", memory(site))) {
        site_drop_operand(site, IR_TOKEN);
    }
}
