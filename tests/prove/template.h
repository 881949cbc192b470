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
// The same, with globals before the entry.
void template_module(const char *globals, const char *body, struct buffer *text);
// `rest` holds more keys, such as the domain. An input is added.
void template_case(const char *rest, struct buffer *text);

// A body that adds (448 * left) * (0 * right) to %x, in a scaled matrix product.
#define TEMPLATE_SCALED(left, right)                                                               \
    "%l = constant <f8E4M3FN: 448.0> : tile<2x32xf8E4M3FN>\n"                                      \
    "%r = constant <f8E4M3FN: 0.0> : tile<32x4xf8E4M3FN>\n"                                        \
    "%ls = constant <f8E8M0FNU: " left "> : tile<2x1xf8E8M0FNU>\n"                                 \
    "%rs = constant <f8E8M0FNU: " right "> : tile<1x4xf8E8M0FNU>\n"                                \
    "%acc = reshape %x : !f -> tile<2x4xf32>\n"                                                    \
    "%sum = mmaf_scaled %l, %r, %acc, %ls, %rs : tile<2x32xf8E4M3FN>, tile<32x4xf8E4M3FN>, "       \
    "tile<2x4xf32>, tile<2x1xf8E8M0FNU>, tile<1x4xf8E8M0FNU>\n"                                    \
    "%real = reshape %sum : tile<2x4xf32> -> !f"
