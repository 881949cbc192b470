#include "numeric/format.h"

#include "base/list.h"

const struct format_info format_table[FORMAT_COUNT] = {
    [FORMAT_I1] = {.name = "i1", .bits = 1},
    [FORMAT_I4] = {.name = "i4", .bits = 4},
    [FORMAT_I8] = {.name = "i8", .bits = 8},
    [FORMAT_I16] = {.name = "i16", .bits = 16},
    [FORMAT_I32] = {.name = "i32", .bits = 32},
    [FORMAT_I64] = {.name = "i64", .bits = 64},
    [FORMAT_E2M1] = {"f4E2M1FN", 4, 2, 1, .has_sign = true},
    [FORMAT_E4M3] = {"f8E4M3FN", 8, 4, 3, .has_sign = true, .has_nan = true},
    [FORMAT_E5M2] = {"f8E5M2", 8, 5, 2, true, true, true},
    [FORMAT_E5M3] = {"f8E5M3FNU", 8, 5, 3, .has_nan = true},
    [FORMAT_E8M0] = {"f8E8M0FNU", 8, 8, 0, .has_nan = true},
    [FORMAT_F16] = {"f16", 16, 5, 10, true, true, true},
    [FORMAT_BF16] = {"bf16", 16, 8, 7, true, true, true},
    [FORMAT_TF32] = {"tf32", 32, 8, 10, true, true, true},
    [FORMAT_F32] = {"f32", 32, 8, 23, true, true, true},
    [FORMAT_F64] = {"f64", 64, 11, 52, true, true, true},
};

bool format_find(const char *name, enum format *format) {
    const struct format_info *row = ARRAY_FIND_NAMED(format_table, name);
    if (row) {
        *format = (enum format)(row - format_table);
    }
    return row;
}
