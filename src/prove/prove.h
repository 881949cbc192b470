// Proofs that a mutant equals the original, or another mutant, on every legal input. They use the
// case's domain and never its inputs. A proof that fails says nothing.
#pragma once

#include "base/stop.h"
#include "prove/translate/assumption.h"
#include "subject/plan.h"

// What is known of a case and its original. Threads may share it.
struct prover;

struct prover *prover_create(const struct subject *subject);
// One whose proofs and fingerprints never make these assumptions.
struct prover *prover_create_without(const struct subject *subject, unsigned assumptions);
// Once `stop` is set, proofs soon fail, and what is said of assumptions means nothing.
void prover_heed(struct prover *prover, const atomic_bool *stop);
void prover_destroy(struct prover *prover);

// The hash of the variant's canonical form. Variants with the same hash behave alike, stray reads
// and undefined behaviour included. Cheap enough for every mutant.
struct hash prover_fingerprint(const struct prover *prover, const struct variant *variant);

// The name of a proof that the variant leaves the same bytes as the original, prints the same,
// ends the same way and does no harm that the original does not; or NULL.
const char *prover_equivalent(const struct prover *prover, const struct variant *variant);

// For a variant that has a proof: `known`, and each other assumption without which it has none.
unsigned prover_assumptions(const struct prover *prover, const struct variant *variant,
                            unsigned known);
