// References that tell the values of one attribute apart. Each block of 128 lanes fills one segment
// of the output for each value.
#include <float.h>
#include <math.h>

#include "refs/dense.h"
#include "refs/series.h"

struct segments {
    int64_t lanes;
    const double *x;
    const double *y; // if there are two inputs
    double *out;
    int count;
};

static struct segments segments_of(struct ref *ref, int inputs, int count) {
    int64_t blocks = ref_size(ref, "blocks");
    struct segments all = {.lanes = blocks * REF_LANES, .count = count};
    all.x = ref_in(ref, 0, all.lanes);
    all.y = inputs == 2 ? ref_in(ref, 1, all.lanes) : NULL;
    all.out = ref_out(ref, inputs, count, all.lanes);
    return all;
}

static void set_lane(const struct segments *all, int64_t lane, const double *values) {
    for (int segment = 0; segment < all->count; segment++) {
        all->out[ref_segment(lane, segment, all->count)] = values[segment];
    }
}

struct grid {
    int precision;
    int min_exponent;
    double largest;
};

static const struct grid F32 = {24, -126, FLT_MAX};
static const struct grid TF32 = {11, -126, 0x1.ffcp127};
static const struct grid BF16 = {8, -126, 0x1.fep127};
static const struct grid F16 = {11, -14, 65504};

// `whole` is floor, ceil, trunc, round or nearbyint, and so names the direction.
static double snap(const struct grid *grid, double (*whole)(double), double x) {
    if (!isfinite(x) || x == 0) {
        return x;
    }
    int exponent = ilogb(x) < grid->min_exponent ? grid->min_exponent : ilogb(x);
    int shift = grid->precision - 1 - exponent;
    double result = ldexp(whole(ldexp(x, shift)), -shift);
    if (fabs(result) > grid->largest) {
        return copysign(whole(copysign(0.75, x)) == 0 ? grid->largest : INFINITY, x);
    }
    return result;
}

// The sum of two f32 may need more than 53 bits, so what f64 lost decides which side it is on.
static double sum_upward(double a, double b) {
    double sum = a + b;
    double lost = fabs(a) > fabs(b) ? b - (sum - a) : a - (sum - b);
    return snap(&F32, ceil, lost > 0 ? nextafter(sum, INFINITY) : sum);
}

// x[blocks, 128], y[blocks, 128] -> out[blocks, 6, 128]
// In f32: x + y, x y and x / y, each rounded toward -inf and then toward +inf.
REFERENCE(attr_round) {
    struct segments all = segments_of(ref, 2, 6);
    for (int64_t i = 0; i < all.lanes; i++) {
        double x = all.x[i];
        double y = all.y[i];
        // An inexact quotient of two f32 is too far from any f32 for f64 to round it onto one.
        set_lane(&all, i,
                 (double[]){-sum_upward(-x, -y), sum_upward(x, y), snap(&F32, floor, x * y),
                            snap(&F32, ceil, x * y), snap(&F32, floor, x / y),
                            snap(&F32, ceil, x / y)});
    }
}

// IEEE 754's maximumNumber, in which +0 is above -0.
static double maximum_number(double a, double b) {
    return isnan(b) || a > b || (a == b && signbit(b)) ? a : b;
}

// x[blocks, 128], y[blocks, 128] -> out[blocks, 16, 128]
// As 0 or 1: ==, !=, <, <=, >, >= ordered, then unordered. Then max, max with propagate_nan, min,
// and min with propagate_nan.
REFERENCE(attr_nan) {
    struct segments all = segments_of(ref, 2, 16);
    for (int64_t i = 0; i < all.lanes; i++) {
        double x = all.x[i];
        double y = all.y[i];
        bool has_nan = isunordered(x, y);
        double values[16] = {x == y, islessgreater(x, y), (x < y), x <= y, (x > y), x >= y};
        for (int predicate = 0; predicate < 6; predicate++) {
            values[6 + predicate] = has_nan ? 1 : values[predicate];
        }
        values[12] = maximum_number(x, y);
        values[13] = has_nan ? NAN : values[12];
        values[14] = -maximum_number(-x, -y);
        values[15] = has_nan ? NAN : values[14];
        set_lane(&all, i, values);
    }
}

static double f32_nearest(double x) {
    return snap(&F32, nearbyint, x);
}

static double f32_flush(double x) {
    return fabs(x) < FLT_MIN ? copysign(0, x) : x;
}

static double f32_flushed_result(double x) {
    return f32_flush(f32_nearest(x));
}

// x[blocks, 128], y[blocks, 128] -> out[blocks, 4, 128]
// In f32: x + y, x + y with flush_to_zero, x y, and x y with it. It flushes operands and results.
REFERENCE(attr_ftz) {
    struct segments all = segments_of(ref, 2, 4);
    for (int64_t i = 0; i < all.lanes; i++) {
        double x = all.x[i];
        double y = all.y[i];
        set_lane(&all, i,
                 (double[]){f32_nearest(x + y), f32_flushed_result(f32_flush(x) + f32_flush(y)),
                            f32_nearest(x * y), f32_flushed_result(f32_flush(x) * f32_flush(y))});
    }
}

// x[blocks, 128] -> out[blocks, 2, 128]
// The f32 square root, twice: only a tolerance can describe the approximate one.
REFERENCE(attr_approx) {
    struct segments all = segments_of(ref, 1, 2);
    for (int64_t i = 0; i < all.lanes; i++) {
        double root = f32_nearest(ref_sqrt(all.x[i]));
        set_lane(&all, i, (double[]){root, root});
    }
}

// x[blocks, 128], y[blocks, 128] -> out[blocks, 3, 128]
// x + y, x - y and x y, wrapping as i32. The case's domain must keep the kernel's promises.
REFERENCE(attr_overflow) {
    struct segments all = segments_of(ref, 2, 3);
    for (int64_t i = 0; i < all.lanes; i++) {
        uint64_t x = (uint64_t)tileref_whole(all.x[i]);
        uint64_t y = (uint64_t)tileref_whole(all.y[i]);
        set_lane(&all, i,
                 (double[]){(double)ref_wrap(x + y, 32), (double)ref_wrap(x - y, 32),
                            (double)ref_wrap(x * y, 32)});
    }
}

// x[blocks, 128] -> out[blocks, 11, 128]
// x to f32 by nearest_even, zero, negative_inf and positive_inf. Then that first f32 to tf32 by
// nearest_even, zero and nearest_away, and to f16 and to bf16, each by nearest_even and zero.
REFERENCE(attr_ftof) {
    struct segments all = segments_of(ref, 1, 11);
    for (int64_t i = 0; i < all.lanes; i++) {
        double x = all.x[i];
        double y = f32_nearest(x);
        set_lane(&all, i,
                 (double[]){y, snap(&F32, trunc, x), snap(&F32, floor, x), snap(&F32, ceil, x),
                            snap(&TF32, nearbyint, y), snap(&TF32, trunc, y), snap(&TF32, round, y),
                            snap(&F16, nearbyint, y), snap(&F16, trunc, y),
                            snap(&BF16, nearbyint, y), snap(&BF16, trunc, y)});
    }
}

// x[blocks, 128] -> out[blocks, 2, 128]
// x toward zero as an i32: first saturating, with 0 for a NaN; then only where it fits, with the
// other lanes kept.
REFERENCE(attr_sat) {
    int64_t lanes = ref_size(ref, "blocks") * REF_LANES;
    const double *x = ref_in(ref, 0, lanes);
    for (int64_t i = 0; i < lanes; i++) {
        double whole = trunc(x[i]);
        int64_t clamped = isnan(whole) ? 0 : (int64_t)fmin(fmax(whole, INT32_MIN), INT32_MAX);
        ref_put_integer(ref, 1, ref_segment(i, 0, 2), clamped);
        if ((double)clamped == whole) {
            ref_put_integer(ref, 1, ref_segment(i, 1, 2), clamped);
        }
    }
}

// -> out[blocks, 2, 128]; lo, hi
// The trips of a loop from the i32 lo up to hi by 1, compared as signed and then as unsigned.
REFERENCE(attr_ucmp) {
    int64_t lanes = ref_size(ref, "blocks") * REF_LANES;
    int64_t lo = ref_wrap(ref_integer(ref, "lo"), 32);
    int64_t hi = ref_wrap(ref_integer(ref, "hi"), 32);
    int64_t *out = ref_int_out(ref, 0, 2, lanes);
    for (int64_t i = 0; i < lanes; i++) {
        out[ref_segment(i, 0, 2)] = lo < hi ? hi - lo : 0;
        out[ref_segment(i, 1, 2)] = (uint32_t)lo < (uint32_t)hi ? (uint32_t)(hi - lo) : 0;
    }
}

// x[blocks, 128] -> out[blocks, 3, 128] (inout)
// Adds the i32 x to each of the three segments.
REFERENCE(attr_memsem) {
    int64_t lanes = ref_size(ref, "blocks") * REF_LANES;
    const int64_t *x = ref_int_in(ref, 0, lanes);
    int64_t *out = ref_int_inout(ref, 1, 3, lanes);
    for (int64_t i = 0; i < lanes; i++) {
        for (int segment = 0; segment < 3; segment++) {
            int64_t *slot = &out[ref_segment(i, segment, 3)];
            *slot = ref_wrap((uint64_t)*slot + (uint64_t)x[i], 32);
        }
    }
}

// x[blocks, 128] -> out[128] (inout)
// Adds every block of x to out.
REFERENCE(attr_addf) {
    int64_t blocks = ref_size(ref, "blocks");
    const double *x = ref_in(ref, 0, blocks, REF_LANES);
    double *out = ref_inout(ref, 1, REF_LANES);
    for (int64_t block = 0; block < blocks; block++) {
        dense_add(out, x + block * REF_LANES, REF_LANES);
    }
}

// x[slots] -> out[2, slots] (inout)
// x reversed, then what out[0] held, reversed.
REFERENCE(attr_xchg) {
    int64_t slots = ref_size(ref, "slots");
    const double *x = ref_in(ref, 0, slots);
    const double *old = ref_in(ref, 1, slots);
    double *out = ref_out(ref, 1, 2, slots);
    for (int64_t i = 0; i < slots; i++) {
        out[slots - 1 - i] = x[i];
        out[slots + i] = old[slots - 1 - i];
    }
}

const struct builtin_reference attribute_references[] = {
    {"attr_round", attr_round},   {"attr_nan", attr_nan},           {"attr_ftz", attr_ftz},
    {"attr_approx", attr_approx}, {"attr_overflow", attr_overflow}, {"attr_ftof", attr_ftof},
    {"attr_sat", attr_sat},       {"attr_ucmp", attr_ucmp},         {"attr_memsem", attr_memsem},
    {"attr_addf", attr_addf},     {"attr_xchg", attr_xchg},         {NULL, NULL},
};
