// An original and a variant in one text, where [a|b] is `a` in the original and `b` in the variant.
#pragma once

#include "base/buffer.h"
#include "case/case.h"

#define NONE "none"
#define SIZES "n: [1, 64], k: [0, 4]"

// Appends the original's text for side 0, and the variant's for side 1.
void pair_write_side(const char *text, int side, struct buffer *chosen);

// The name of the proof that the variant equals the original, or NONE. With no proof, their
// fingerprints must differ too.
const char *pair_proof(const char *kernel, const char *yaml);

// The same for the body of a template, with more keys for its case.
const char *pair_template_proof(const char *body, const char *rest);
// The original's case, which the caller destroys.
struct case_file *pair_load(const char *kernel, const char *yaml);
struct case_file *pair_load_template(const char *body, const char *rest);

#define assert_proof(expected, body, domain)                                                       \
    assert_string_equal(pair_template_proof(body, "domain: {" domain "}"), expected)
#define assert_pinned_proof(expected, body, pin, domain)                                           \
    assert_string_equal(pair_template_proof(body, "pins: [" pin "]\ndomain: {" domain "}"),        \
                        expected)
