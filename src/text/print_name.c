// Names for values. An author's are kept, unless a rewrite has made one ambiguous.
#include "ir/walk.h"
#include "text/print.h"

// `name` less the "#1" that picks one of a group, interned.
static const char *stem_of(const struct printer *printer, const char *name) {
    return ir_context_string(printer->module->context, name, strcspn(name, "#"));
}

// A new op may be a copy, names and all, of one that is still there.
static bool is_new(const struct printer *printer, MlirOperation op) {
    return printer->module->origin_count && !ir_origin(op);
}

static void reserve(struct printer *printer, MlirValue value) {
    const char *stem = stem_of(printer, ir_value_name(value));
    map_put_pointer(&printer->reserved, stem, stem);
}

void print_reserve_names(struct printer *printer) {
    IR_EACH_NESTED_OP (op, printer->module->op) {
        if (is_new(printer, op) || !ir_attr(op, IR_ATTR_VALUE_NAMES).ptr) {
            continue;
        }
        for (int i = 0; i < ir_result_count(op); i++) {
            reserve(printer, ir_result(op, i));
        }
        for (int i = 0; ir_region_count(op) && i < ir_argument_count(ir_body(op, 0)); i++) {
            reserve(printer, ir_argument(ir_body(op, 0), i));
        }
    }
}

static const char *propose(struct printer *printer, MlirValue value, int attempt) {
    struct arena *arena = &printer->arena;
    MlirOperation owner = ir_argument_owner(value);
    MlirOperation op = owner.ptr ? owner : ir_definer(value);
    int index = ir_value_index(value);
    if (ir_is(owner, IR_ENTRY) && attempt == 0) {
        return arena_format(arena, "arg%d", index);
    }
    if (!printer->style->stable_names) {
        return arena_format(arena, "%d", printer->next_number++);
    }
    if (!ir_origin(op) || attempt > 0) {
        return arena_format(arena, "new%d", printer->next_number++);
    }
    if (owner.ptr) {
        return arena_format(arena, "v%d_arg%d", ir_origin(op), index);
    }
    return index ? arena_format(arena, "v%d_%d", ir_origin(op), index)
                 : arena_format(arena, "v%d", ir_origin(op));
}

static const char *invent(struct printer *printer, MlirValue value) {
    // Entries cannot see each other's parameters, so each counts its own from %arg0.
    bool is_parameter = ir_is(ir_argument_owner(value), IR_ENTRY);
    for (int attempt = 0;; attempt++) {
        const char *name = stem_of(printer, propose(printer, value, attempt));
        if (!map_pointer(&printer->reserved, name) && !map_pointer(&printer->in_scope, name)) {
            map_put_pointer(&printer->reserved, name, is_parameter && !attempt ? NULL : name);
            return name;
        }
    }
}

// The author's name for a value of `op` if that can be used, or else a new one.
static const char *choose(struct printer *printer, MlirOperation op, MlirValue value) {
    const char *name = ir_value_name(value);
    const char *stem = stem_of(printer, name);
    if (!*name || is_new(printer, op) || !map_pointer(&printer->reserved, stem) ||
        map_pointer(&printer->in_scope, stem)) {
        name = invent(printer, value);
    }
    map_put_pointer(&printer->spellings, value.ptr, name);
    return name;
}

void print_targets(struct printer *printer, MlirOperation op) {
    int count = ir_result_count(op);
    const char *names[IR_MAX_RESULTS];
    for (int i = 0; i < count; i++) {
        names[i] = choose(printer, op, ir_result(op, i));
    }
    for (int first = 0, end = 0; first < count; first = end) {
        const char *stem = stem_of(printer, names[first]);
        do {
            end++;
        } while (end < count && stem_of(printer, names[end]) == stem);
        buffer_format(printer->text, "%s%%%s", first ? ", " : "", stem);
        if (end - first > 1) {
            buffer_format(printer->text, ":%d", end - first);
        }
    }
    buffer_text(printer->text, count ? " = " : "");
}

static void bring_into_scope(struct printer *printer, MlirValue value) {
    const char *stem = stem_of(printer, map_pointer(&printer->spellings, value.ptr));
    map_put_pointer(&printer->in_scope, stem, stem);
    LIST_ADD(&printer->arena, printer->visible, stem);
}

void print_define_results(struct printer *printer, MlirOperation op) {
    for (int i = 0; i < ir_result_count(op); i++) {
        bring_into_scope(printer, ir_result(op, i));
    }
}

void print_define_arguments(struct printer *printer, MlirBlock block) {
    for (int i = 0; i < ir_argument_count(block); i++) {
        choose(printer, mlirBlockGetParentOperation(block), ir_argument(block, i));
        bring_into_scope(printer, ir_argument(block, i));
    }
}

void print_forget(struct printer *printer, size_t count) {
    while (printer->visible.count > count) {
        map_put_pointer(&printer->in_scope, printer->visible.items[--printer->visible.count], NULL);
    }
}

void print_value(struct printer *printer, MlirValue value) {
    const char *name = map_pointer(&printer->spellings, value.ptr);
    buffer_format(printer->text, "%%%s", name ? name : "<undefined>");
}
