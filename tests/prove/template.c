#include "tests/prove/template.h"

#include <string.h>

static void splat(struct buffer *text, const char *name, const char *element) {
    buffer_format(text,
                  "%%%s1 = reshape %%%s : tile<%s> -> tile<1x%s>\n"
                  "%%%ss = broadcast %%%s1 : tile<1x%s> -> tile<8x%s>\n",
                  name, name, element, element, name, name, element, element);
}

static void point(struct buffer *text, const char *buffer, const char *format) {
    splat(text, buffer, strcmp(format, "f32") == 0 ? "ptr<f32>" : "ptr<i32>");
    buffer_format(text, "%%%s_at = offset %%%ss, %%index : !p%c, !i -> !p%c\n", buffer, buffer,
                  *format, *format);
}

static void load(struct buffer *text, const char *name, const char *buffer, const char *format) {
    point(text, buffer, format);
    buffer_format(text,
                  "%%%s, %%%s_read = load_ptr_tko weak %%%s_at, %%live, %%zero_%c : "
                  "!p%c, !b, !%c -> !%c, token\n",
                  name, name, buffer, *format, *format, *format, *format);
}

static void store(struct buffer *text, const char *name, const char *buffer, const char *format) {
    buffer_format(
        text, "%%%s_written = store_ptr_tko weak %%%s_at, %%%s, %%live : !p%c, !%c, !b -> token\n",
        name, buffer, name, *format, *format);
}

void template_module(const char *globals, const char *body, struct buffer *text) {
    buffer_text(text, "!f = tile<8xf32>\n!i = tile<8xi32>\n!b = tile<8xi1>\n"
                      "!pf = tile<8xptr<f32>>\n!pi = tile<8xptr<i32>>\n"
                      "!vector = tensor_view<?xf32, strides=[1]>\n"
                      "!tiles = partition_view<tile=(8), padding_value = zero, !vector>\n"
                      "!matrix = tensor_view<?x?xf32, strides=[?,1]>\n"
                      "!blocks = partition_view<tile=(2x4), padding_value = neg_inf, !matrix>\n"
                      "cuda_tile.module @m {\n");
    buffer_format(text, "%s\n", globals);
    buffer_text(text, "entry @template(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %i: tile<ptr<i32>>, "
                      "%j: tile<ptr<i32>>, %reals: tile<ptr<f32>>, %wholes: tile<ptr<i32>>, "
                      "%n: tile<i32>, %k: tile<i32>) {\n"
                      "%block, %by, %bz = get_tile_block_id : tile<i32>\n"
                      "%c0 = constant <i32: 0> : tile<i32>\n"
                      "%c1 = constant <i32: 1> : tile<i32>\n"
                      "%c8 = constant <i32: 8> : tile<i32>\n"
                      "%zero_f = constant <f32: 0.0> : !f\n"
                      "%zero_i = constant <i32: 0> : !i\n"
                      "%first = muli %block, %c8 : tile<i32>\n"
                      "%lane = iota : !i\n");
    splat(text, "first", "i32");
    splat(text, "n", "i32");
    splat(text, "k", "i32");
    buffer_text(text, "%index = addi %firsts, %lane : !i\n"
                      "%live = cmpi less_than %index, %ns, signed : !i -> !b\n");
    load(text, "x", "a", "f32");
    load(text, "y", "b", "f32");
    load(text, "p", "i", "i32");
    load(text, "q", "j", "i32");
    point(text, "reals", "f32");
    point(text, "wholes", "i32");
    buffer_format(text, "%s\n", body);
    if (strstr(body, "%real =")) {
        store(text, "real", "reals", "f32");
    }
    if (strstr(body, "%whole =")) {
        store(text, "whole", "wholes", "i32");
    }
    buffer_text(text, "return\n}\n}\n");
}

void template_kernel(const char *body, struct buffer *text) {
    template_module("", body, text);
}

void template_case(const char *rest, struct buffer *text) {
    buffer_format(text,
                  "version: 1\nkernel: kernel.mlir\nreference: {python: 'unused.py:unused'}\n"
                  "params: {n: 16, k: 2}\n"
                  "args:\n"
                  "  - {name: a, type: f32, shape: [n]}\n"
                  "  - {name: b, type: f32, shape: [n]}\n"
                  "  - {name: i, type: i32, shape: [n]}\n"
                  "  - {name: j, type: i32, shape: [n]}\n"
                  "  - {name: reals, type: f32, shape: [n], role: out}\n"
                  "  - {name: wholes, type: i32, shape: [n], role: out}\n"
                  "  - {name: n, type: i32}\n"
                  "  - {name: k, type: i32}\n"
                  "grid: ['cdiv(n, 8)']\n"
                  "inputs: [{name: plain}]\n"
                  "%s\n",
                  rest);
}
