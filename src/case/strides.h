// Strides that each input may choose: those of a buffer whose arg gives none, and which every
// kernel receives along with the pointer.
#pragma once

#include "case/case.h"

// Why no input may give the buffer strides, or NULL if one may.
const char *strides_why_fixed(const struct case_file *file, size_t buffer);

// The buffer whose stride this operand of the launch is, with its axis; or NULL.
const struct subject_buffer *strides_of_operand(const struct subject *subject,
                                                const struct subject_launch *launch, size_t operand,
                                                int *axis);

// Makes the strides of each buffer that some input gives others unknown to mutators and proofs.
void strides_release(struct case_file *file);

// The stride of an axis in that input. The error has no place.
bool strides_evaluate(const struct case_file *file, const struct case_input *input, size_t buffer,
                      int axis, int64_t *stride, struct error *error);
