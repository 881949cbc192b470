// A masked elementwise kernel of 8 lanes a block, around a body that a test supplies.
//
// The body sees the floats %x and %y and the integers %p and %q, which are loaded from the buffers
// a, b, i and j under the mask %live and padded with 0. It also sees %lane, %index, the scalars %n
// and %k, their tiles %ns and %ks, the pointers %as and %is, and the scalar constants %c0 and %c1.
// The types !f, !i and !b are tiles of f32, i32 and i1, and !tiles and !blocks are padded views of
// a !vector and a !matrix. What it names %real and %whole is stored, to the buffers reals and
// wholes.
#pragma once

#include "base/buffer.h"

void template_kernel(const char *body, struct buffer *text);
// `rest` holds more keys, such as the domain. An input is added.
void template_case(const char *rest, struct buffer *text);
