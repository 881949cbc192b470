#include "launch/arguments.h"

#include "launch/arrays.h"

enum {
    MOST_BYTES = 8 * TESTED_ELEMENTS, // of one array's span
};

static bool note_values(struct tested *tested, const struct capture *capture,
                        const struct capture_array *array, struct error *error) {
    struct piece piece;
    bool ok = arrays_read(capture, array, 0, MOST_BYTES, &piece, error);
    bool is_sampled = array->count > TESTED_ELEMENTS || piece.size < array->span;
    for (int64_t i = 0; ok && i < array->count && i < TESTED_ELEMENTS; i++) {
        size_t at = capture_locate(array, i) - array->offset;
        if (at < piece.size) {
            tested_add_value(tested, capture->workload.subject, array->buffer,
                             format_load(array->type.format, piece.bytes + at, 0), is_sampled);
        }
    }
    return ok;
}

bool arguments_note(struct tested *tested, const struct capture *capture, struct error *error) {
    tested_add_launch(tested, &capture->workload.plan.steps.items[0]);
    bool ok = true;
    LIST_EACH (array, capture->arrays) {
        if (ok && array->buffer && array->span && subject_has_data(array->buffer) &&
            format_table[array->type.format].has_nan) {
            ok = note_values(tested, capture, array, error);
        }
    }
    return ok;
}
