// A kernel function's contract: conditions on its launches, in the names of its arguments. Binding
// one to a scope gives an ordinary expression. In a launch's scope that has only numbers, and is
// evaluated. In a subject's it has the subject's params, and is a requirement of its domain. So
// what is checked and what proofs assume cannot drift apart.
#pragma once

#include "subject/place.h"

struct contract_clause {
    const char *text; // a condition, or the name of a readonly array
    struct place place;
    const struct expression *condition; // not bound; NULL for an array
    bool is_broken;                     // by some launch, so that nothing may assume it
};

typedef LIST(struct contract_clause) clause_list;

// A zeroed contract is empty and ready. Its arena owns all of it.
struct contract {
    struct arena arena;
    clause_list requirements;
    clause_list readonly;
};

struct contract_argument {
    const char *name;
    const struct expression *value; // NULL for an array
    int rank;
    const struct expression *shape[SUBJECT_MAX_RANK];
    const struct expression *strides[SUBJECT_MAX_RANK];
};

// What each name stands for. The first argument of a name counts.
struct contract_scope {
    const struct expression *grid[3];
    LIST(struct contract_argument) arguments;
};

bool contract_require(struct contract *contract, const char *text, struct place place,
                      struct error *error);
void contract_make_readonly(struct contract *contract, const char *name, struct place place);

// The result lives in `arena`, and shares parts of the scope. Fails if the clause names something
// that the scope lacks.
const struct expression *contract_bind(struct arena *arena, const struct contract_clause *clause,
                                       const struct contract_scope *scope, struct error *error);

// For a scope of numbers. Fails if a clause names something that it lacks. Marks each requirement
// that does not hold, and sets `breach` for the first of them.
bool contract_check(struct contract *contract, const struct contract_scope *scope,
                    struct error *breach, struct error *error);
