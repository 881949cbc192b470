// What the launches of one run of a test showed of one mutant, or of the original. It may be copied
// between processes.
#pragma once

#include "base/hash.h"
#include "engine/diagnosis.h"

// How much a run of a test owes to its other kernels. Each is less than the one before.
enum reliance {
    RELIES_ON_CODE,
    RELIES_ON_OUTPUTS, // they were given what they were in the ordinary run
    RELIES_ON_NONE,
    RELIANCE_COUNT,
};

struct launch_log {
    // Set by the schedule:
    struct hash_hex site;   // of the mutant that the run is about, be it as its control
    bool may_use_schema;    // the launches are to run in that mutant's schema, if there is one
    bool is_as_recorded;    // up to the mutant's first launch, or else the caller will say so
    bool examines_any_size; // nothing smaller has been examined
    bool spares_device;     // the interpreter alone examines what it can, so nothing is compiled

    // Of the run:
    bool used_schema;
    size_t launches;      // of the mutant; or of the original, in a control
    size_t calls;         // of the function, in any specialisation
    bool has_other_bytes; // for the original than in the ordinary run
    bool has_hung;        // the caller ended it, by the job's terms
    size_t examined;      // the launches that were looked at, to any avail or not
    enum finding trap;    // how the mutant first ended, where the original finishes
    struct incident trap_evidence;
    struct diagnosis diagnosis;
    enum reliance reliance;
    uint64_t intake; // a hash of what the original was given after other kernels had run, or 0

    // Of a replay. Zeros in the place of poison may change what this one does, or hide a
    // difference.
    bool meets_poison;
    // Of a mutant that was replayed:
    bool differs;  // it left other bytes than the original, or may have
    bool is_slow;  // in its schema it would have made many times the original's trips
    bool outruns;  // on the interpreter it took many times the original's work
    bool is_fatal; // it ended CUDA for the process
};
