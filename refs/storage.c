// References for kernels about where values live: globals, allocas, pointers and tokens. None of
// them models the storage itself.
#include <math.h>

#include "refs/dense.h"

static double table_a(double i) {
    return 0.5 * i + 1;
}

static double table_b(double i) {
    return -(i * i) - 0.25;
}

static double table_c(double i) {
    return 3 * i + 100.125;
}

static void add_tables(struct ref *ref, int count) {
    static double (*const tables[])(double) = {table_a, table_b, table_c};
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, n);
    double *out = ref_out(ref, 1, count, n);
    for (int64_t i = 0; i < count * n; i++) {
        out[i] = tables[i / n]((double)(i % n)) + x[i % n];
    }
}

// x[n] -> out[2, n]
// x plus each of the tables a[i] = 0.5 i + 1 and b[i] = -i^2 - 0.25.
REFERENCE(global_table) {
    add_tables(ref, 2);
}

// x[n] -> out[3, n]
// As global_table, with a third table c[i] = 3 i + 100.125. A case cannot write a module's globals,
// so they hold their initial values.
REFERENCE(global_syms) {
    add_tables(ref, 3);
}

// a[n], b[n], x[n] -> out[2, n]
// a + x, then b + x.
REFERENCE(global_ctl) {
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 2, n);
    double *out = ref_out(ref, 3, 2, n);
    for (int table = 0; table < 2; table++) {
        dense_copy(out + table * n, ref_in(ref, table, n), n);
        dense_add(out + table * n, x, n);
    }
}

// x[n] -> out[n] (inout); launches (default 1)
// Adds x to out once a launch, rounding to out's type. out stands for the global, so starts as it.
REFERENCE(global_scratch) {
    int64_t n = ref_size(ref, "n");
    int64_t launches = ref_has(ref, "launches") ? ref_rounds(ref, "launches") : 1;
    const double *x = ref_in(ref, 0, n);
    double *out = ref_inout(ref, 1, n);
    for (int64_t i = 0; i < launches * n; i++) {
        out[i % n] = ref_round_as(ref, 1, out[i % n] + x[i % n]);
    }
}

// x[n] -> out[n]
// (x + x) + x.
REFERENCE(alloca_scratch) {
    dense_affine_buffer(ref, ref_size(ref, "n"), 3, -0.0);
}

// x[n] -> out[n]
// The answer of alloca_scratch, for a kernel with no alloca.
REFERENCE(alloca_ctl) {
    alloca_scratch_body(ref);
}

// x[n] -> out[n]
// 2 x + 1, which the kernel has as x - (-x - 1).
REFERENCE(alloca_two) {
    dense_affine_buffer(ref, ref_size(ref, "n"), 2, 1);
}

// x[tiles, 128] -> out[tiles, 128]
// 2 x.
REFERENCE(grid_stride) {
    dense_affine_buffer(ref, ref_size(ref, "tiles") * REF_LANES, 2, -0.0);
}

// x[blocks, 128], scratch -> out[blocks, 128]
// 2 x in the first 64 lanes of a block, and 3 x in the rest.
REFERENCE(token_join) {
    int64_t lanes = ref_size(ref, "blocks") * REF_LANES;
    const double *x = ref_in(ref, 0, lanes);
    double *out = ref_out(ref, 2, lanes);
    for (int64_t i = 0; i < lanes; i++) {
        out[i] = (i % REF_LANES < REF_LANES / 2 ? 2 : 3) * x[i];
    }
}

// x[blocks * 128 + delta] -> out[blocks * 128]
// out[i] = x[i + delta].
REFERENCE(ptr_roundtrip) {
    int64_t lanes = ref_size(ref, "blocks") * REF_LANES;
    int64_t delta = ref_size(ref, "delta");
    const double *x = ref_in(ref, 0, lanes + delta);
    dense_copy(ref_out(ref, 1, lanes), x + delta, lanes);
}

static double f32_from_fields(uint32_t bits) {
    int exponent = (int)(bits >> 23 & 0xff);
    double fraction = bits & 0x7fffff;
    double size = exponent == 0 ? ldexp(fraction, -149) : ldexp(0x1p23 + fraction, exponent - 150);
    if (exponent == 0xff) {
        size = fraction == 0 ? INFINITY : NAN;
    }
    return bits >> 31 ? -size : size;
}

// patterns[blocks, 128] -> out[blocks, 128]
// The f32 that has the bits of each i32.
REFERENCE(ptr_recast) {
    int64_t lanes = ref_size(ref, "blocks") * REF_LANES;
    const int64_t *patterns = ref_int_in(ref, 0, lanes);
    double *out = ref_out(ref, 1, lanes);
    for (int64_t i = 0; i < lanes; i++) {
        out[i] = f32_from_fields((uint32_t)patterns[i]);
    }
}

const struct builtin_reference storage_references[] = {
    {"global_table", global_table},     {"global_syms", global_syms},
    {"global_ctl", global_ctl},         {"global_scratch", global_scratch},
    {"alloca_scratch", alloca_scratch}, {"alloca_ctl", alloca_ctl},
    {"alloca_two", alloca_two},         {"grid_stride", grid_stride},
    {"token_join", token_join},         {"ptr_roundtrip", ptr_roundtrip},
    {"ptr_recast", ptr_recast},         {NULL, NULL},
};
