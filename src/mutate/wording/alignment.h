// Which expression of a Python kernel each op stands for, and what the author calls each value. It
// is worked out once for an original, and kept by origin. Where there is any doubt, it says
// nothing.
#pragma once

#include "mutate/wording/syntax.h"
#include "subject/vocabulary.h"

// Where the source gives one operand.
struct slot {
    const struct syntax *node; // NULL if that is not known, or the argument is left out
    const char *keyword;       // by which a call that leaves it out could pass it; or NULL
    bool is_negated;           // the operand is minus the node: a multiply-add cannot subtract
};

struct aligned_value {
    const struct syntax *node; // that it is the value of, shape apart; or NULL
    const char *name;          // a variable that holds it, or NULL
};

struct aligned_op {
    MlirOperation op; // of the original
    // At most one of these is set: the op does what the node says, or the front end made it as one
    // step of the host.
    const struct syntax *node;
    const struct syntax *host;
    struct slot *slots;           // one for each operand
    const struct syntax *product; // of a multiply-add: the operand of `node` that is the product
    bool is_subtraction;          // it is the negation by which a multiply-add, `node`, subtracts
    size_t copies;                // the ops of its kind that stand for `node`, with this one
    int loop_part;                // 1 or 2 for a loop that the front end has split, or else 0
    struct aligned_value *values; // its results, then the arguments of its body
};

struct alignment;

// NULL if no op of the module has Python source that can be read. It lives in `arena`.
const struct alignment *alignment_create(struct arena *arena, const struct subject *subject,
                                         size_t module);

// These also answer for a copy of the module. With no alignment, or for what was added to the
// copy, all is NULL.
const struct aligned_op *alignment_op(const struct alignment *alignment, MlirOperation op);
const struct aligned_op *alignment_at(const struct alignment *alignment, int origin);
struct aligned_value alignment_value(const struct alignment *alignment, MlirValue value);

// That of the source's language. A Python file whose entry does not say is taken for cuTile's.
const struct vocabulary *alignment_vocabulary(const struct alignment *alignment);
