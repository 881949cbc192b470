// Private to src/exec/cpu. A lane loop applies one op to every lane of its inputs. These are
// written for the C compiler to vectorise.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Compiles a function once for each vector width, and lets the loader choose. No lane's arithmetic
// depends on the width, so neither do the results. The loader chooses before a sanitizer is ready.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 &&          \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define VECTORISED
#endif

// For the parts of a vectorised loop, which must be compiled with it.
#define INLINED static inline __attribute__((always_inline))

enum {
    LANE_CHUNK = 256, // the lanes that an op with several stages takes through them at a time
};

// `out` overlaps no input. Inputs that a lane loop does not use must still be readable.
typedef void lane_loop(size_t count, void *restrict out, const void *first, const void *second,
                       const void *third);

// Defines a lane loop whose lane is an expression in x, y and z, the lanes of its inputs. With a
// `z_step` of 0 and not 1, the third input is one value for all lanes. `lane` names the type of x.
#define MIXED_LOOP(name, x_type, y_type, z_type, z_step, output, ...)                              \
    VECTORISED static void name(size_t count, void *restrict out, const void *first,               \
                                const void *second, const void *third) {                           \
        typedef x_type lane;                                                                       \
        for (size_t i = 0; i < count; i++) {                                                       \
            __attribute__((unused)) lane x = ((const lane *)first)[i];                             \
            __attribute__((unused)) y_type y = ((const y_type *)second)[i];                        \
            __attribute__((unused)) z_type z = ((const z_type *)third)[i * (z_step)];              \
            ((output *)out)[i] = (output)(__VA_ARGS__);                                            \
        }                                                                                          \
    }
// The same for inputs of one type.
#define LANE_LOOP(name, input, ...) MIXED_LOOP(name, input, input, input, 1, __VA_ARGS__)

// 0 to 3 for lanes of 1 to 8 bytes, to index a table of lane loops.
static inline int lane_size_log2(size_t lane_size) {
    return __builtin_ctzll(lane_size);
}

INLINED uint64_t lane_load(const void *lanes, size_t size, size_t index) {
    const uint8_t *bytes = (const uint8_t *)lanes + index * size;
    uint16_t half;
    uint32_t word;
    uint64_t wide;
    switch (size) {
    case 1:
        return *bytes;
    case 2:
        memcpy(&half, bytes, sizeof half);
        return half;
    case 4:
        memcpy(&word, bytes, sizeof word);
        return word;
    default:
        memcpy(&wide, bytes, sizeof wide);
        return wide;
    }
}

INLINED void lane_store(void *lanes, size_t size, size_t index, uint64_t bits) {
    uint8_t *bytes = (uint8_t *)lanes + index * size;
    switch (size) {
    case 1:
        *bytes = (uint8_t)bits;
        break;
    case 2:
        memcpy(bytes, &bits, 2);
        break;
    case 4:
        memcpy(bytes, &bits, 4);
        break;
    default:
        memcpy(bytes, &bits, 8);
    }
}
