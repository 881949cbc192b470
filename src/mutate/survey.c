#include "mutate/survey.h"

#include "base/heap.h"
#include "ir/walk.h"
#include "mutate/access.h"
#include "mutate/parameter.h"

#include <stdlib.h>

// Notes the launch's reads or its writes, as `trait` says.
static void note_accesses(struct survey *survey, const struct subject *subject,
                          const struct subject_launch *launch, MlirOperation entry,
                          enum ir_trait trait) {
    IR_EACH_NESTED_OP (op, entry) {
        const struct subject_buffer *buffer = access_buffer(subject, launch, access_target(op));
        if (!buffer || !ir_has_trait(op, trait)) {
            continue;
        }
        survey->is_filled[buffer->storage] = true;
        if (access_is_load(op) && buffer->role == ROLE_IN &&
            subject->buffers.items[buffer->storage].role == ROLE_IN) {
            struct survey_load load = {op, ir_type_of(ir_result(op, 0)), buffer};
            LIST_PUSH(survey->input_loads, load);
        }
    }
}

const struct survey *survey_make(struct survey *survey, const struct subject *subject,
                                 const struct subject_launch *launch, MlirOperation entry) {
    if (survey->is_filled) {
        return survey;
    }
    survey->is_filled = heap_alloc(subject->buffers.count, sizeof *survey->is_filled);
    for (const struct subject_launch *earlier = subject->launches.items; earlier < launch;
         earlier++) {
        note_accesses(survey, subject, earlier, parameter_entry(subject, earlier), IR_TRAIT_WRITES);
    }
    note_accesses(survey, subject, launch, entry, IR_TRAIT_READS);
    return survey;
}

void survey_clear(struct survey *survey) {
    free(survey->input_loads.items);
    free(survey->is_filled);
    *survey = (struct survey){0};
}
