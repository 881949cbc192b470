// An MLIR context, with the descriptions of types and locations that go with it. Several threads
// may use one context, each on modules of its own or all reading one module.
#pragma once

#include <mlir-c/IR.h>

struct ir_context;

struct ir_context *ir_context_create(void);
// Every module of the context must be destroyed first.
void ir_context_destroy(struct ir_context *context);
MlirContext ir_context_mlir(const struct ir_context *context);

static inline MlirIdentifier ir_identifier(struct ir_context *context, const char *name) {
    return mlirIdentifierGet(ir_context_mlir(context), mlirStringRefCreateFromCString(name));
}

// Fills in the derived fields of a new copy, before any other thread sees it.
typedef void ir_completion(struct ir_context *context, void *copy);

// A copy that lives as long as the context. Equal bytes with one completion give the same
// address, so a struct's padding must be zero. `complete` may be NULL.
const void *ir_context_intern(struct ir_context *context, const void *bytes, size_t size,
                              ir_completion *complete);
const char *ir_context_string(struct ir_context *context, const char *text, size_t length);

// Ties a description to the pointer inside an MLIR handle, until the context is destroyed. Only a
// completion may call it.
void ir_context_describe(struct ir_context *context, const void *handle, const void *description);
// NULL if the handle has none. It takes no lock.
const void *ir_description(const void *handle);
