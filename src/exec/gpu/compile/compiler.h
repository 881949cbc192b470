// Compiles modules into cubins, through the cache, with a bound on how many compilers run at once.
// Every cubin that is launched or cached is made here, and here every module is instrumented. So no
// cubin holds an `assert` that could trap.
#pragma once

#include "exec/gpu/backend.h"
#include "exec/gpu/instrument/instrument.h"

struct compiler;

// Compiles for the description's `arch`, and fills in its `compiler`. With no tileiras, this still
// works if one has filled the cache for that target.
struct compiler *compiler_open(const struct cuda_options *options,
                               struct cuda_description *description, struct error *error);
// Also trims the cache.
void compiler_close(struct compiler *compiler);

double compiler_seconds(struct compiler *compiler);

// Compiles an empty kernel, past the cache. An ERROR_MACHINE says what is wrong with the
// installation.
bool compiler_check(struct compiler *compiler, struct error *error);

struct compiler_request {
    const struct ir_module *module;
    int version; // of the bytecode; an older tileiras gets its own newest
    int opt_level;
    // The mutants of a schema that fails can be compiled apart. So it gets less time and one try,
    // and a crash or a timeout is cached as a refusal.
    enum instrument_level level;
    double original_seconds; // of a schema: a slow original earns it more time
};

struct cubin {
    enum cuda_status status;
    struct buffer bytes; // or, unless it is done, the reason; the caller frees them
    struct hash key;
    bool has_globals;
    bool has_assertion; // which reports in the status word
    bool is_schema;     // its entries take a selector
    bool is_new;        // tileiras has just made it
    double seconds;     // of processor time that this took, whenever that was; 0 if not known
};

// Fails only if the run cannot go on.
bool compiler_compile(struct compiler *compiler, const struct compiler_request *request,
                      struct cubin *cubin, struct error *error);

// Gives a cubin that has only its key the status and the bytes that the cache has for it.
bool compiler_fetch(struct compiler *compiler, struct cubin *cubin);

// Notes of a fixed size that are kept beside the cubins, for this target and this tileiras.
void compiler_keep_note(struct compiler *compiler, struct hash name, const void *note, size_t size);
bool compiler_find_note(struct compiler *compiler, struct hash name, void *note, size_t size);
