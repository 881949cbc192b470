// What a kernel's author calls things. Descriptions and evidence take their words from here as
// each sentence is made, so no finished text is rewritten, and a user's own names are left alone.
// Another front end is one more vocabulary in vocabulary.c.
#pragma once

#include "subject/subject.h"

struct vocabulary {
    // By axis of the grid:
    const char *axes[3];         // follows the word "axis"
    const char *block_ids[3];    // as a term of a formula
    const char *block_places[3]; // the same, as the subject of a sentence
    const char *block_counts[3];
    const char *lane_number; // what `iota` gives
    const char *view_index;  // which tile of a view an access takes
    const char *first_input; // where `subject.first_params` come from
    const char *module;      // goes before an op's name where that is a function's
    const char *cast;        // the method that converts a tile
    const char *unpadded;    // what a load through pointers lacks, if it leaves lanes open; or NULL
    // The author writes the pointers of an access, and // and % round toward zero, as in C.
    bool is_low_level;
    const char *(*format_name)(enum format format);
    // Where one of these is NULL, Tile IR's own word serves:
    const char *converted;            // what a conversion gives
    const char *ops[IR_OPCODE_COUNT]; // read through vocabulary_op
};

// That of the front end that made the launch's entry. Tile IR's for NULL.
const struct vocabulary *vocabulary_of(const struct subject_launch *launch);

const char *vocabulary_op(const struct vocabulary *vocabulary, enum ir_opcode opcode);
