#include "subject/subject.h"

const char *const subject_pin_names[] = {"nan", "signed-zero", "subnormal", "rounding", NULL};

void subject_open(struct subject *subject, const char *path) {
    *subject = (struct subject){.context = ir_context_create()};
    subject->path = arena_string(&subject->arena, path);
}

void subject_close(struct subject *subject) {
    for (size_t i = 0; i < subject->modules.count; i++) {
        ir_module_destroy(subject->modules.items[i]);
    }
    ir_context_destroy(subject->context);
    arena_free(&subject->arena);
}

const char *subject_pin_name(enum subject_pin pin) {
    return subject_pin_names[__builtin_ctz(pin)];
}

const struct subject_range *subject_find_range(const struct subject *subject, const char *name) {
    return LIST_FIND_NAMED(subject->domain.ranges, name);
}

const struct subject_derived *subject_find_derived(const struct subject *subject,
                                                   const char *name) {
    return LIST_FIND_NAMED(subject->derived, name);
}

const struct subject_buffer *subject_find_buffer(const struct subject *subject, const char *name) {
    return LIST_FIND_NAMED(subject->buffers, name);
}

const struct subject_scalar *subject_find_scalar(const struct subject *subject, const char *name) {
    return LIST_FIND_NAMED(subject->scalars, name);
}

const struct subject_structure *subject_find_structure(const struct subject *subject,
                                                       size_t buffer) {
    for (size_t i = 0; i < subject->domain.structures.count; i++) {
        if (subject->domain.structures.items[i].buffer == buffer) {
            return &subject->domain.structures.items[i];
        }
    }
    return NULL;
}
