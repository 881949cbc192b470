// A contract's names, in a caller's launch and in a kernel's subject.
#pragma once

#include "launch/kernel.h"

struct tileref_contract {
    struct contract contract;
};

// Of numbers. It lives in `arena`, and has the call's names. It leaves out lists, and whatever
// argument is not well formed.
struct contract_scope contracts_scope_of_call(struct arena *arena,
                                              const struct tileref_sizes *call);

bool contracts_declare(struct tileref_kernel *kernel, const struct contract *contract,
                       const struct tileref_sizes *call, struct error *error);

// Adds to the domain of `subject`, which is one of the kernel's launches, each requirement of its
// contract that no launch has broken.
void contracts_require(struct arena *arena, const struct tileref_kernel *kernel,
                       struct subject *subject);

// What proofs are about: a shallow copy of the kernel's legal subject, with those requirements and
// with `more`, which may be NULL.
const struct subject *contracts_apply(struct arena *arena, const struct tileref_kernel *kernel,
                                      const clause_list *more);
