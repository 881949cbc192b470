#include "engine/verdict.h"

#include "engine/survivor.h"

// Nothing tells the tool that a test's input must stay as it was, so a change to one is only shown.
unsigned verdict_trapping_harm(unsigned original_harm) {
    return ~(original_harm | 1U << HARM_INPUT_CHANGED);
}

struct cell verdict_cell(const struct observations *seen, size_t input, unsigned original_harm) {
    struct cell cell = seen->cells[input];
    cell.detects |= (seen->harm[input] & verdict_trapping_harm(original_harm)) != 0;
    return cell;
}

static struct verdict skipped(const struct observations *seen, const char *reason,
                              const char *evidence) {
    return (struct verdict){STATUS_SKIPPED, reason, evidence, .basis = seen->cells ? seen : NULL};
}

// A mutant survives only once every input has accepted it, so one that was left unfinished is
// skipped.
static struct verdict of_one_backend(const struct observations *seen, const struct policy *policy) {
    if (seen->skip || seen->finding == FINDING_NOT_RUN) {
        return skipped(seen, seen->skip ? seen->skip : "budget", seen->evidence);
    }
    if (finding_detects(seen->finding)) {
        enum status status = finding_ends_launch(seen->finding) ? STATUS_TRAPPED : STATUS_KILLED;
        return (struct verdict){status, finding_name(seen->finding), seen->evidence, .basis = seen};
    }
    const struct harm_instance *harm =
        harm_find(&seen->diagnosis.harm, verdict_trapping_harm(policy->original_harm));
    if (harm) {
        return (struct verdict){STATUS_TRAPPED, harm_name(harm->kind), harm->evidence.text, seen,
                                .interpreter_only = true};
    }
    return (struct verdict){STATUS_SURVIVED, survivor_reason(&seen->diagnosis), .basis = seen};
}

bool verdict_admits_proof(const struct observations *seen, const struct policy *policy) {
    return !status_detects(of_one_backend(seen, policy).status) || seen->finding == FINDING_TIMEOUT;
}

bool verdict_needs_second_opinion(const struct observations *seen) {
    return seen->refusal || seen->finding == FINDING_TIMEOUT || seen->finding == FINDING_FAULT;
}

// A spin lock may need any number of trips on a GPU, so a timeout counts only if the interpreter
// runs out too. A failing GPU faults whatever it runs, so a fault needs the interpreter to see some
// harm.
static struct verdict with_second_opinion(const struct facts *facts, const struct policy *policy) {
    const struct observations *seen = &facts->seen;
    struct verdict verdict = of_one_backend(seen, policy);
    struct verdict second = of_one_backend(&facts->second, policy);
    const char *off_device = seen->refusal;
    if (second.basis && seen->finding == FINDING_TIMEOUT &&
        facts->second.finding != FINDING_TIMEOUT) {
        off_device = seen->was_late ? "its launch on the GPU did not end in time"
                                    : "it ran out of fuel only on the GPU";
    }
    if (second.basis && off_device) {
        verdict =
            policy->doubts_interpreter ? skipped(&facts->second, "compiler", off_device) : second;
    } else if (seen->finding == FINDING_FAULT && !policy->compares_backends &&
               second.status == STATUS_SURVIVED && !facts->second.had_hazard) {
        verdict =
            skipped(seen, "machine", "it faults on the GPU, but does no harm on the interpreter");
    }
    verdict.off_device = off_device;
    return verdict;
}

// Where the two differ, the one that did not detect the mutant stands. A run with a hazard has no
// one right answer, so a difference there is no disagreement.
static struct verdict compare_backends(struct verdict cuda, struct verdict cpu) {
    struct verdict verdict =
        status_detects(cuda.status) && !status_detects(cpu.status) ? cpu : cuda;
    verdict.off_device = cuda.off_device;
    verdict.cpu_status = cpu.status;
    verdict.cuda_status = cuda.status;
    verdict.disagrees = cpu.status != STATUS_SKIPPED && cuda.status != STATUS_SKIPPED &&
                        status_detects(cpu.status) != status_detects(cuda.status) &&
                        !cpu.basis->had_hazard && !cuda.basis->had_hazard;
    return verdict;
}

static struct verdict without_a_run(enum status status, const char *reason) {
    return (struct verdict){status, reason, .cpu_status = status, .cuda_status = status};
}

static enum status waived(enum status status) {
    return status == STATUS_SURVIVED ? STATUS_WAIVED : status;
}

// A waiver says that no input detects the mutant. Harm that only the interpreter sees does not
// contradict that, and neither does a proof: each only makes the waiver needless.
static struct verdict apply_waiver(struct verdict verdict, bool is_proved, const char *waiver) {
    if (is_proved && status_detects(verdict.status)) {
        verdict = without_a_run(STATUS_SURVIVED, NULL);
    }
    verdict.waiver = is_proved || verdict.interpreter_only ? WAIVER_UNNEEDED
                     : status_detects(verdict.status)      ? WAIVER_STALE
                                                           : WAIVER_HOLDS;
    verdict.status = waived(verdict.status);
    verdict.cpu_status = waived(verdict.cpu_status);
    verdict.cuda_status = waived(verdict.cuda_status);
    verdict.reason = verdict.status == STATUS_WAIVED ? waiver : verdict.reason;
    return verdict;
}

struct verdict verdict_cover(struct verdict verdict, const char *waiver) {
    return verdict.status == STATUS_SURVIVED ? apply_waiver(verdict, false, waiver) : verdict;
}

struct verdict verdict_decide(const struct facts *facts, const struct policy *policy,
                              const char *waiver) {
    bool is_proved = facts->proof && verdict_admits_proof(&facts->seen, policy) &&
                     verdict_admits_proof(&facts->second, policy);
    if (facts->invalid) {
        return without_a_run(STATUS_INVALID, facts->invalid);
    }
    if (!waiver && is_proved) {
        return without_a_run(STATUS_EQUIVALENT, facts->proof);
    }
    if (!waiver && facts->duplicate_of) {
        return without_a_run(STATUS_DUPLICATE, facts->duplicate_of);
    }
    struct verdict verdict = with_second_opinion(facts, policy);
    verdict.cpu_status = verdict.cuda_status = verdict.status;
    if (policy->compares_backends && facts->second.cells) {
        verdict = compare_backends(verdict, of_one_backend(&facts->second, policy));
    }
    return waiver ? apply_waiver(verdict, is_proved, waiver) : verdict;
}
