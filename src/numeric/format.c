#include "numeric/format.h"

#include "base/list.h"

const struct format_info format_table[FORMAT_COUNT] = {
#define FORMAT(name, ...) {__VA_ARGS__},
#include "numeric/formats.def"
#undef FORMAT
};

bool format_find(const char *name, enum format *format) {
    const struct format_info *row = ARRAY_FIND_NAMED(format_table, name);
    if (row) {
        *format = (enum format)(row - format_table);
    }
    return row;
}
