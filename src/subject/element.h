// The numbers of a case file as the elements of its buffers, and as text.
#pragma once

#include "base/error.h"
#include "numeric/format.h"
#include "subject/number.h"

struct element_type {
    enum format format;
    bool is_unsigned;
};

// Takes Tile IR's names, u4 to u64, and NumPy's and PyTorch's. The error has no place.
bool element_type_find(const char *name, struct element_type *type, struct error *error);
// As Tile IR spells it, or u4 to u64.
const char *element_type_name(struct element_type type);
// As NumPy, PyTorch and cuTile Python spell it, such as "bfloat16". An integer is taken as signed.
const char *element_python_name(enum format format);

// The least and the greatest finite value.
struct number element_lowest(struct element_type type);
struct number element_highest(struct element_type type);

struct number element_value(struct element_type type, uint64_t bits);
// Rounds a float to nearest even. Fails, with no place, for a value that the type cannot stand for.
bool element_bits(struct element_type type, struct number value, uint64_t *bits,
                  struct error *error);
// The fewest digits that give these bits again.
struct number_text element_text(struct element_type type, uint64_t bits);
