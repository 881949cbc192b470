#include "case/strides.h"

#include "mutate/parameter.h"

// cuTile's ABI passes an array as its pointer, its sizes and its strides.
static bool starts_array(const struct subject_launch *launch, size_t operand) {
    return launch->operands.items[operand].is_pointer && operand + 1 < launch->operands.count &&
           parameter_is_implicit(&launch->operands.items[operand + 1]);
}

const char *strides_why_fixed(const struct case_file *file, size_t buffer) {
    const struct subject *subject = &file->subject;
    if (file->has_written_strides[buffer]) {
        return "its arg gives them";
    }
    if (format_bits(subject->buffers.items[buffer].format) == 4) {
        return "its elements share bytes";
    }
    for (size_t i = 0; i < subject->buffers.count; i++) {
        if ((subject->buffers.items[i].storage == buffer) != (i == buffer)) {
            return "it shares memory with another buffer";
        }
    }
    bool is_passed = false;
    LIST_EACH (launch, subject->launches) {
        for (size_t i = 0; i < launch->operands.count; i++) {
            const struct subject_operand *operand = &launch->operands.items[i];
            if (operand->is_pointer && operand->buffer == buffer) {
                is_passed = true;
                if (operand->value || !starts_array(launch, i)) {
                    return "a kernel gets only an address in it";
                }
            }
        }
    }
    return is_passed ? NULL : "no kernel gets it as an argument";
}

const struct subject_buffer *strides_of_operand(const struct subject *subject,
                                                const struct subject_launch *launch, size_t operand,
                                                int *axis) {
    size_t pointer = operand;
    while (parameter_is_implicit(&launch->operands.items[pointer])) {
        pointer--;
    }
    if (pointer == operand) {
        return NULL;
    }
    const struct subject_buffer *buffer =
        &subject->buffers.items[launch->operands.items[pointer].buffer];
    *axis = (int)(operand - pointer - 1) - buffer->rank;
    return *axis >= 0 ? buffer : NULL;
}

static bool is_given_by_an_input(const struct case_file *file, size_t buffer) {
    bool is_given = false;
    LIST_EACH (input, file->inputs) {
        is_given |= case_input_strides(input, buffer) != NULL;
    }
    return is_given;
}

// Each becomes a name that nothing binds, such as "x.strides[0]".
void strides_release(struct case_file *file) {
    struct subject *subject = &file->subject;
    LIST_EACH (launch, subject->launches) {
        for (size_t i = 0; i < launch->operands.count; i++) {
            int axis = 0;
            const struct subject_buffer *buffer = strides_of_operand(subject, launch, i, &axis);
            size_t index = buffer ? (size_t)(buffer - subject->buffers.items) : 0;
            if (buffer && is_given_by_an_input(file, index)) {
                struct subject_operand *operand = &launch->operands.items[i];
                operand->value = expression_name(&subject->arena, operand->name);
                subject->buffers.items[index].strides[axis] = operand->value;
            }
        }
    }
}

bool strides_evaluate(const struct case_file *file, const struct case_input *input, size_t buffer,
                      int axis, int64_t *stride, struct error *error) {
    const struct subject_buffer *declared = &file->subject.buffers.items[buffer];
    const struct expression *const *given = case_input_strides(input, buffer);
    if (given || file->has_written_strides[buffer]) {
        return expression_integer(given ? given[axis] : declared->strides[axis], &input->params,
                                  stride, error);
    }
    *stride = 1;
    for (int inner = axis + 1; inner < declared->rank; inner++) {
        int64_t size = 0;
        if (!expression_integer(declared->shape[inner], &input->params, &size, error)) {
            return false;
        }
        if (__builtin_mul_overflow(*stride, size, stride)) {
            *stride = INT64_MAX;
        }
    }
    return true;
}
