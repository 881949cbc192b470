// What a proof may take for granted, beyond the kernels themselves.
#pragma once

enum assumption {
    ASSUME_FINITE = 1 << 0,   // no infinity in data whose range does not name one
    ASSUME_NO_NAN = 1 << 1,   // in data or scalars; to lift it lifts the one above too
    ASSUME_ANY_ZERO = 1 << 2, // in an output, either zero will do for the other
    ASSUME_APART = 1 << 3,    // buffers overlap only where the subject says so
    ASSUME_DOMAIN = 1 << 4,   // the subject's ranges and structures
    ASSUME_REQUIRED = 1 << 5, // its requirements, which under pytest are the contract
    // What a GPU was seen to do, where Tile IR does not say:
    ASSUME_SATURATION = 1 << 6, // a conversion to an 8-bit float gives at most its largest number
    ASSUME_BOUNDED = 1 << 7,    // `sin`, `cos` and `tanh` never round past 1 or -1
    ASSUME_CONSTANTS = 1 << 8,  // that were compiled into the kernel, so no prover can lift it
};
