#include "ir/walk.h"

// The first op in `region` or in a later one of the same op, or a null op.
static MlirOperation first_from(MlirRegion region) {
    MlirOperation first = {NULL};
    for (; !first.ptr && region.ptr; region = mlirRegionGetNextInOperation(region)) {
        first = mlirBlockGetFirstOperation(mlirRegionGetFirstBlock(region));
    }
    return first;
}

MlirOperation ir_next_op(MlirOperation root, MlirOperation op) {
    MlirOperation next = first_from(mlirOperationGetFirstRegion(op));
    for (; !next.ptr && op.ptr != root.ptr; op = ir_parent(op)) {
        next = mlirOperationGetNextInBlock(op);
        if (!next.ptr) {
            MlirRegion region = mlirBlockGetParentRegion(mlirOperationGetBlock(op));
            next = first_from(mlirRegionGetNextInOperation(region));
        }
    }
    return next;
}

MlirOperation ir_terminator(MlirBlock block) {
    MlirOperation last = {NULL};
    IR_EACH_OP (op, block) {
        last = op;
    }
    return last;
}

MlirOperation ir_enclosing(MlirOperation op, enum ir_opcode opcode) {
    do {
        op = ir_parent(op);
    } while (op.ptr && !ir_is(op, opcode));
    return op;
}

MlirOperation ir_enclosing_loop(MlirOperation op) {
    do {
        op = ir_parent(op);
    } while (op.ptr && !ir_is(op, IR_FOR) && !ir_is(op, IR_LOOP));
    return op;
}

bool ir_holds(MlirOperation root, enum ir_opcode opcode) {
    IR_EACH_NESTED_OP (op, root) {
        if (ir_is(op, opcode)) {
            return true;
        }
    }
    return false;
}

bool ir_contains(MlirOperation outer, MlirOperation inner) {
    while (inner.ptr && inner.ptr != outer.ptr) {
        inner = ir_parent(inner);
    }
    return inner.ptr;
}

MlirOperation ir_argument_owner(MlirValue value) {
    if (!mlirValueIsABlockArgument(value)) {
        return (MlirOperation){NULL};
    }
    return mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
}

int ir_value_index(MlirValue value) {
    return (int)(mlirValueIsABlockArgument(value) ? mlirBlockArgumentGetArgNumber(value)
                                                  : mlirOpResultGetResultNumber(value));
}

const char *ir_value_name(MlirValue value) {
    bool is_argument = mlirValueIsABlockArgument(value);
    MlirOperation op = is_argument ? ir_argument_owner(value) : ir_definer(value);
    MlirAttribute names = op.ptr ? ir_attr(op, IR_ATTR_VALUE_NAMES) : (MlirAttribute){NULL};
    if (!names.ptr) {
        return "";
    }
    // An op that has gained or lost values no longer fits its names.
    int results = ir_result_count(op);
    int count = results + (ir_region_count(op) ? ir_argument_count(ir_body(op, 0)) : 0);
    int index = ir_value_index(value) + (is_argument ? results : 0);
    if (mlirArrayAttrGetNumElements(names) != count || index >= count) {
        return "";
    }
    MlirStringRef name = mlirStringAttrGetValue(mlirArrayAttrGetElement(names, index));
    return name.length ? name.data : "";
}
