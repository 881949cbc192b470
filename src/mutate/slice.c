// A Merkle hash of each op's backward slice. One pass in the order of the text hashes an op
// together with the hashes of the ops that give its operands, which always come earlier. The result
// names the site in a mutant's id, so any change to what is hashed here changes ids that users have
// waived.
#include "mutate/slice.h"

#include "base/heap.h"
#include "ir/walk.h"

// An argument depends on its owner's operands, but not on what the owner's body hands back to it:
// that would tie every site in a loop to every other.
static void add_value(struct hash *hash, const struct hash *hashes, MlirValue value) {
    MlirOperation definer = ir_definer(value);
    MlirOperation source = definer.ptr ? definer : ir_argument_owner(value);
    hash_add(hash, hashes[ir_origin(source)]);
    hash_add_word(hash, (uint64_t)ir_value_index(value) << 1 | !definer.ptr);
}

struct hash *slice_hashes(const struct ir_module *module) {
    struct hash *hashes = heap_alloc((size_t)module->origin_count, sizeof *hashes);
    IR_EACH_NESTED_OP (op, module->op) {
        struct hash hash = ir_op_hash(op);
        if (ir_is(op, IR_ENTRY)) {
            // Its name and hints change when it is specialised or tuned.
            hash = (struct hash){0};
        }
        for (int i = 0; i < ir_operand_count(op); i++) {
            // A token only orders effects, and would tie a site to every access before it.
            if (ir_type_of(ir_operand_at(op, i))->kind != IR_TYPE_TOKEN) {
                add_value(&hash, hashes, ir_operand_at(op, i));
            }
        }
        hashes[ir_origin(op)] = hash;
    }
    return hashes;
}
