// Faults in how kernels are launched: the grid, and the order of a sequence.
#include "mutators/catalogue.h"

static const struct subject_launch *launch_at(const struct launch_site *site, size_t index) {
    return &site->subject->launches.items[index];
}

static const struct subject_launch *own(const struct launch_site *site) {
    return launch_at(site, site->launch);
}

static struct usage usage(const struct launch_site *site, size_t launch, size_t storage) {
    return access_storage_usage(site->subject, launch_at(site, launch), storage);
}

// The repeat that holds the launch, or NULL.
static const struct subject_repeat *repeat_of(const struct launch_site *site, size_t launch) {
    for (size_t i = 0; i < site->subject->repeats.count; i++) {
        const struct subject_repeat *repeat = &site->subject->repeats.items[i];
        if (launch >= repeat->first && launch < repeat->first + repeat->count) {
            return repeat;
        }
    }
    return NULL;
}

static bool is_one(const struct launch_site *site, int axis) {
    return product_is_one(product_of_expression(site->subject, own(site)->grid[axis]));
}

static bool asks(const struct launch_site *site, enum ir_opcode query, int axis) {
    MlirOperation entry = parameter_entry(site->subject, own(site));
    IR_EACH_NESTED_OP (op, entry) {
        if (ir_is(op, query) && ir_is_used(ir_result(op, axis))) {
            return true;
        }
    }
    return false;
}

static bool is_step(MlirOperation user, enum ir_role role) {
    return role == IR_STEP ||
           (ir_is(user, IR_MULI) && ir_is(match_sole_user(ir_result(user, 0)), IR_FOR));
}

// A kernel whose loop steps by the size of the grid is right on any grid.
static bool strides_over(const struct launch_site *site, int axis) {
    MlirOperation entry = parameter_entry(site->subject, own(site));
    IR_EACH_NESTED_OP (op, entry) {
        if (ir_is(op, IR_GET_NUM_TILE_BLOCKS) && match_any_use(ir_result(op, axis), is_step)) {
            return true;
        }
    }
    return false;
}

static void shrink_axes(struct launch_site *site, enum plan_change change, const char *blocks) {
    for (int axis = 0; axis < 3; axis++) {
        if (!is_one(site, axis) && !strides_over(site, axis)) {
            launch_offer(site, (struct plan_edit){.change = change, .axis = axis},
                         "the grid has %s on axis %s", blocks,
                         vocabulary_of(own(site))->axes[axis]);
        }
    }
}

void mutate_grid_axis_short(struct launch_site *site) {
    shrink_axes(site, PLAN_AXIS_SHORT, "one block too few");
}

void mutate_grid_axis_ignored(struct launch_site *site) {
    shrink_axes(site, PLAN_AXIS_ONE, "only one block");
}

void mutate_grid_replicated(struct launch_site *site) {
    bool updates = false;
    for (size_t storage = 0; storage < site->subject->buffers.count; storage++) {
        updates |= usage(site, site->launch, storage).updates;
    }
    for (int axis = 0; axis < 3 && updates; axis++) {
        if (is_one(site, axis) && !asks(site, IR_GET_TILE_BLOCK_ID, axis)) {
            launch_offer(site, (struct plan_edit){.change = PLAN_AXIS_DOUBLED, .axis = axis},
                         "the grid has two blocks on axis %s, so all the work runs twice",
                         vocabulary_of(own(site))->axes[axis]);
            return;
        }
    }
}

void mutate_launch_dropped(struct launch_site *site) {
    if (site->subject->launches.count > 1) {
        launch_offer(site, (struct plan_edit){.change = PLAN_LAUNCH_DROPPED}, "%s is not launched",
                     own(site)->entry);
    }
}

static bool conflict(struct usage a, struct usage b) {
    return (a.writes && b.reads) || (a.reads && b.writes);
}

// Whether `test` holds for what two launches do with some global.
static bool share_global(const struct launch_site *site, size_t first, size_t second,
                         bool (*test)(struct usage, struct usage)) {
    const struct subject_launch *a = launch_at(site, first);
    const struct subject_launch *b = launch_at(site, second);
    IR_EACH_OP (op, ir_body(site->subject->modules.items[a->module]->op, 0)) {
        const char *name = ir_string(op, IR_ATTR_NAME).data;
        if (ir_is(op, IR_GLOBAL) && a->module == b->module &&
            test(access_global_usage(site->subject, a, name),
                 access_global_usage(site->subject, b, name))) {
            return true;
        }
    }
    return false;
}

static bool same_operand(const struct subject_operand *a, const struct subject_operand *b) {
    return (!a->is_pointer || a->buffer == b->buffer) &&
           (a->value && b->value ? expression_same(a->value, b->value) : a->value == b->value);
}

static bool same_launch(const struct subject_launch *a, const struct subject_launch *b) {
    bool same = a->module == b->module && strcmp(a->entry, b->entry) == 0;
    for (size_t i = 0; same && i < a->operands.count; i++) {
        same = same_operand(&a->operands.items[i], &b->operands.items[i]);
    }
    for (int axis = 0; same && axis < 3; axis++) {
        same = expression_same(a->grid[axis], b->grid[axis]);
    }
    return same;
}

void mutate_launch_order_swapped(struct launch_site *site) {
    size_t next = site->launch + 1;
    if (next == site->subject->launches.count ||
        repeat_of(site, next) != repeat_of(site, site->launch) ||
        same_launch(own(site), launch_at(site, next))) {
        return;
    }
    bool depends = share_global(site, site->launch, next, conflict);
    for (size_t storage = 0; storage < site->subject->buffers.count && !depends; storage++) {
        depends = conflict(usage(site, site->launch, storage), usage(site, next, storage));
    }
    if (depends) {
        launch_offer(site, (struct plan_edit){.change = PLAN_LAUNCH_DELAYED},
                     "%s is launched after %s", own(site)->entry, launch_at(site, next)->entry);
    }
}

void mutate_intermediate_stale(struct launch_site *site) {
    for (size_t storage = 0; storage < site->subject->buffers.count; storage++) {
        size_t after = usage(site, site->launch, storage).reads ? site->launch : 0;
        while (after > 0 && !usage(site, after - 1, storage).writes) {
            after--;
        }
        if (after > 0) {
            struct plan_edit edit = {
                .change = PLAN_STORAGE_STALE, .storage = storage, .producer = after - 1};
            launch_offer(site, edit, "%s sees %s as it was before %s ran", own(site)->entry,
                         site->subject->buffers.items[storage].name,
                         launch_at(site, after - 1)->entry);
        }
    }
}

static bool feeds(struct usage earlier, struct usage later) {
    return earlier.writes && later.reads;
}

void mutate_module_reloaded(struct launch_site *site) {
    // In a repeat, every launch of it has run before the second round.
    const struct subject_repeat *repeat = repeat_of(site, site->launch);
    size_t end = repeat ? repeat->first + repeat->count : site->launch;
    for (size_t earlier = 0; earlier < end; earlier++) {
        if (share_global(site, earlier, site->launch, feeds)) {
            launch_offer(site, (struct plan_edit){.change = PLAN_MODULES_RELOADED},
                         "the globals are reset before %s is launched", own(site)->entry);
            return;
        }
    }
}
