#include "refs/builtin.h"

// Each table ends with a null name.
extern const struct builtin_reference atomic_references[];
extern const struct builtin_reference attention_references[];
extern const struct builtin_reference attribute_references[];
extern const struct builtin_reference blas_references[];
extern const struct builtin_reference control_references[];
extern const struct builtin_reference dtype_references[];
extern const struct builtin_reference elementwise_references[];
extern const struct builtin_reference gather_references[];
extern const struct builtin_reference geometry_references[];
extern const struct builtin_reference integer_references[];
extern const struct builtin_reference learning_references[];
extern const struct builtin_reference matrix_references[];
extern const struct builtin_reference multihead_references[];
extern const struct builtin_reference normalisation_references[];
extern const struct builtin_reference reduction_references[];
extern const struct builtin_reference scan_references[];
extern const struct builtin_reference shape_references[];
extern const struct builtin_reference stencil_references[];
extern const struct builtin_reference storage_references[];
extern const struct builtin_reference transformer_references[];
extern const struct builtin_reference view_references[];

static const struct builtin_reference *const families[] = {
    atomic_references,    attention_references,     attribute_references,   blas_references,
    control_references,   dtype_references,         elementwise_references, gather_references,
    geometry_references,  integer_references,       learning_references,    matrix_references,
    multihead_references, normalisation_references, reduction_references,   scan_references,
    shape_references,     stencil_references,       storage_references,     transformer_references,
    view_references,
};

const struct builtin_reference *builtin_reference_at(size_t index) {
    for (size_t family = 0; family < sizeof families / sizeof *families; family++) {
        for (const struct builtin_reference *each = families[family]; each->name; each++) {
            if (index-- == 0) {
                return each;
            }
        }
    }
    return NULL;
}
