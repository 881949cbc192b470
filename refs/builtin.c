#include "refs/builtin.h"

// Each table ends with a null name.
extern const struct builtin_reference control_references[];
extern const struct builtin_reference dtype_references[];
extern const struct builtin_reference elementwise_references[];
extern const struct builtin_reference integer_references[];
extern const struct builtin_reference matrix_references[];
extern const struct builtin_reference normalisation_references[];
extern const struct builtin_reference reduction_references[];

static const struct builtin_reference *const families[] = {
    control_references, dtype_references,         elementwise_references, integer_references,
    matrix_references,  normalisation_references, reduction_references,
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
