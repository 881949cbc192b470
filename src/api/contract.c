// Contracts, declared and proposed.
#include "api/objects.h"
#include "base/heap.h"
#include "launch/contract/contracts.h"
#include "launch/contract/excuses.h"

struct tileref_contract *tileref_contract_create(void) {
    return heap_alloc(1, sizeof(struct tileref_contract));
}

void tileref_contract_destroy(struct tileref_contract *contract) {
    if (contract) {
        arena_free(&contract->contract.arena);
        free(contract);
    }
}

bool tileref_contract_require(struct tileref_contract *contract, const char *text, const char *file,
                              int line, struct tileref_error *error) {
    struct error cause = {0};
    bool ok = contract_require(&contract->contract, text, (struct place){file, line, 0}, &cause);
    return export_error(ok, &cause, error);
}

void tileref_contract_make_readonly(struct tileref_contract *contract, const char *name,
                                    const char *file, int line) {
    contract_make_readonly(&contract->contract, name, (struct place){file, line, 0});
}

bool tileref_contract_check(struct tileref_contract *contract, const struct tileref_sizes *call,
                            struct tileref_error *breach, struct tileref_error *error) {
    struct arena arena = {0};
    struct error broken = {0};
    struct error cause = {0};
    struct contract_scope scope = contracts_scope_of_call(&arena, call);
    bool ok = contract_check(&contract->contract, &scope, &broken, &cause);
    arena_free(&arena);
    breach->message[0] = '\0';
    export_error(broken.kind == ERROR_NONE, &broken, breach);
    return export_error(ok, &cause, error);
}

bool tileref_kernel_declare(struct tileref_kernel *kernel, const struct tileref_contract *contract,
                            const struct tileref_sizes *call, struct tileref_error *error) {
    struct error cause = {0};
    bool ok = contracts_declare(kernel, contract ? &contract->contract : NULL, call, &cause);
    return export_error(ok, &cause, error);
}

struct owned_proposal {
    struct tileref_proposal proposal; // first, so that its address is that of the whole
    struct arena arena;
};

struct tileref_proposal *tileref_study_propose(const struct tileref_study *study,
                                               const struct tileref_proposal_options *options) {
    struct owned_proposal *owned = heap_alloc(1, sizeof *owned);
    struct excuses found = excuses_find(&owned->arena, study, options);
    owned->proposal = (struct tileref_proposal){
        {found.requirements.items, found.requirements.count},
        {found.proved.items, found.proved.count},
        {found.readonly.items, found.readonly.count},
        {found.trapped.items, found.trapped.count},
    };
    return &owned->proposal;
}

void tileref_proposal_destroy(struct tileref_proposal *proposal) {
    if (proposal) {
        arena_free(&((struct owned_proposal *)proposal)->arena);
        free(proposal);
    }
}
