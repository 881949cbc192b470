// A contract: what holds of every launch of a function. Proofs may assume it.
#ifndef TILEREF_CONTRACT_H
#define TILEREF_CONTRACT_H

#include "kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tileref_contract;

struct tileref_contract *tileref_contract_create(void);
void tileref_contract_destroy(struct tileref_contract *contract);

// `text` is a condition, such as "grid[0] == x.shape[0]". It is written in `file`, at `line` or 0.
bool tileref_contract_require(struct tileref_contract *contract, const char *text, const char *file,
                              int line, struct tileref_error *error);
// A mutant that changes the array of that name is then trapped.
void tileref_contract_make_readonly(struct tileref_contract *contract, const char *name,
                                    const char *file, int line);

// A launch as a contract sees it. No address or device is used.
struct tileref_sizes {
    struct tileref_launch launch;
    const struct tileref_argument *constants; // scalars, whose values are compiled into the kernel
    size_t constant_count;
};

// Call it before every launch. If the launch breaks a requirement, `breach` says which, and with
// what values, and proofs no longer assume that one. Otherwise its message is empty. Fails if the
// contract names something that the launch lacks.
bool tileref_contract_check(struct tileref_contract *contract, const struct tileref_sizes *call,
                            struct tileref_error *breach, struct tileref_error *error);

// Once, before the kernel is used. It takes its constants from `call`, and keeps `contract`, which
// may be NULL. Fails if the kernel has a store into an array that is to be readonly.
bool tileref_kernel_declare(struct tileref_kernel *kernel, const struct tileref_contract *contract,
                            const struct tileref_sizes *call, struct tileref_error *error);

#ifdef __cplusplus
}
#endif

#endif
