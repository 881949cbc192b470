#include "launch/inspector.h"

#include "launch/arrays.h"
#include "launch/undetermined.h"
#include "result/defect.h"

#include <math.h>

// In lanes, for the copies of one specialisation's small launches.
enum {
    MOST_TRIED_WORK = 1 << 28,
    LEAST_WORK_OF_TRY = 1 << 22,
};

// For the large launches of one function.
enum {
    MOST_SAMPLES = 8,
    MOST_ALIKE_SAMPLES = 2,
    MOST_SAMPLED_BYTES = 128 << 20, // of each
    MOST_SAMPLED_WORK = 1 << 27,    // likewise
    WIDEST_TILE = 256,
};

struct place inspection_place(const struct inspection *inspection, struct arena *arena,
                              const struct ir_location *location) {
    struct place place =
        location ? place_of(arena, &inspection->kernel->subject, location)
                 : (struct place){inspection->source->file, inspection->source->line, 1};
    place.file = place_shorten(place.file, inspection->inspector->root);
    return place;
}

void inspector_add(struct tileref_inspector *inspector, const struct tileref_source *source,
                   struct defect defect) {
    defect.case_name = source->function;
    defect.input = source->test;
    defect.is_test = true;
    defect_add(&inspector->arena, &inspector->defects, defect);
    if (inspector->functions.count < inspector->defects.count) {
        const char *file = place_shorten(source->file, inspector->root);
        LIST_ADD(&inspector->arena, inspector->functions,
                 (struct place){arena_string(&inspector->arena, file), source->line, 1});
    }
}

// After a stop, the runs that were to narrow a defect down have not been made.
void inspection_add(const struct inspection *inspection, struct defect defect) {
    defect.is_sampled = inspection->is_sampled;
    inspection->kernel->has_defect = true;
    if (!stop_is_set(&inspection->kernel->is_stopped)) {
        inspector_add(inspection->inspector, inspection->source, defect);
    }
}

// With a `doubt` it is only suspected.
static void add_harm(const struct inspection *inspection, struct arena *arena, enum harm harm,
                     const struct incident *incident, const char *doubt) {
    struct defect defect = {0};
    if (incident->text[0] && harm_as_defect(arena, harm, incident->text, &defect)) {
        defect.is_doubted = doubt;
        defect.detail = doubt;
        defect.place = inspection_place(inspection, arena, incident->location);
        inspection_add(inspection, defect);
    }
}

// A Triton kernel is given only a pointer, and may be meant to reach the rest of that storage.
static void add_near_harm(const struct inspection *inspection, struct arena *arena, enum harm harm,
                          const struct incident *incident) {
    bool is_bare = inspection->kernel->subject.launches.items->is_triton;
    add_harm(inspection, arena, harm, incident,
             is_bare ? "it stays within the storage that the tensor is a view of" : NULL);
}

// A front end orders a block's accesses to one array, and takes two arrays to be apart. So that is
// the cause where a block races with itself on an element of two.
static bool blame_overlap(struct capture *capture, const struct outcome *outcome,
                          struct defect *defect) {
    const char *names[2] = {0};
    LIST_EACH (array, capture->arrays) {
        if (outcome->race.is_within_block && !names[1] &&
            capture_holds(array, outcome->race.storage, outcome->race.offset)) {
            names[names[0] ? 1 : 0] = array->argument->name;
        }
    }
    if (names[1]) {
        defect->kind = DEFECT_OVERLAP;
        defect->message = arena_format(
            &capture->arena, "%s and %s overlap, which the compiler assumes they do not: %s",
            names[0], names[1], outcome->hazards[HAZARD_RACE].text);
    }
    return names[1];
}

// Whether the race is one that has been listed as certain.
static bool is_settled(const struct inspection *inspection, struct capture *capture,
                       const struct outcome *outcome) {
    struct defect own = {.kind = DEFECT_RACE};
    blame_overlap(capture, outcome, &own);
    own.place =
        inspection_place(inspection, &capture->arena, outcome->hazards[HAZARD_RACE].location);
    return defect_is_settled(&inspection->inspector->defects, own.kind, own.place);
}

// Stores of one value race too, by the letter of the memory model. But kernels do that on purpose,
// and the search ends at its first race, so a second run looks past those.
static void add_race(const struct inspection *inspection, struct capture *capture,
                     const struct zeroed_run *run) {
    struct outcome worse = interpreted_run(run->variant, &capture->oracle,
                                           (struct cpu_request){
                                               .fuel = fuel_for_mutant(run->outcome->trips),
                                               .work = 2 * run->outcome->work + 1,
                                               .find_races = true,
                                               .spares_repeats = true,
                                           });
    struct defect defect = {.is_doubted = !worse.hazards[HAZARD_RACE].text[0]};
    const struct outcome *outcome = defect.is_doubted ? run->outcome : &worse;
    const struct incident *race = &outcome->hazards[HAZARD_RACE];
    if (!blame_overlap(capture, outcome, &defect)) {
        harm_as_defect(&capture->arena, HARM_RACE, race->text, &defect);
    }
    defect.place = inspection_place(inspection, &capture->arena, race->location);
    defect.detail = defect.is_doubted ? "both store the same value" : NULL;
    inspection_add(inspection, defect);
}

// Accesses that stay within an allocation. One into the gaps of a strided array has no op to blame.
static void find_near_harm(const struct inspection *inspection, struct capture *capture,
                           const struct outcome *outcome, const struct image *after) {
    struct capture tight;
    struct outcome near = {0};
    if (capture_tighten(&tight, capture, &(struct error){0}) && tight.bytes < capture->bytes) {
        near = interpreted_run(&inspection->kernel->original.interpreted, &tight.oracle,
                               (struct cpu_request){.fuel = fuel_for_mutant(outcome->trips),
                                                    .work = 2 * outcome->work + 1});
    }
    add_near_harm(inspection, &capture->arena, HARM_STRAY_READ, &near.hazards[HAZARD_STRAY_READ]);
    struct harm_list stores = {0};
    arrays_find_stores(capture, after, &stores);
    const struct harm_instance *store = harm_find(&stores, 1U << HARM_STRAY_WRITE);
    if (store && !outcome->stray_write.text[0]) {
        add_near_harm(inspection, &capture->arena, HARM_STRAY_WRITE,
                      near.stray_write.text[0] ? &near.stray_write : &store->evidence);
    }
    capture_free(&tight);
}

static bool is_small(const struct capture *capture) {
    return capture->bytes <= CAPTURE_SMALL_BYTES;
}

static void find_defects(struct inspection *inspection, struct capture *capture,
                         const struct zeroed_run *run) {
    const struct outcome *outcome = run->outcome;
    struct arena *arena = &capture->arena;
    add_harm(inspection, arena, HARM_STRAY_READ, &outcome->hazards[HAZARD_STRAY_READ], NULL);
    add_harm(inspection, arena, HARM_UNDEFINED, &outcome->hazards[HAZARD_UNDEFINED], NULL);
    if (outcome->hazards[HAZARD_RACE].text[0] && !is_settled(inspection, capture, outcome)) {
        add_race(inspection, capture, run);
    }
    add_harm(inspection, arena, HARM_STRAY_WRITE, &outcome->stray_write, NULL);
    if (outcome->far_stray != FAR_NONE) {
        add_harm(inspection, arena,
                 outcome->far_stray == FAR_READ ? HARM_STRAY_READ : HARM_STRAY_WRITE,
                 &outcome->evidence, NULL);
    }
    if (outcome->finding != FINDING_ACCEPTED) {
        return;
    }
    if (is_small(capture)) {
        find_near_harm(inspection, capture, outcome, run->after);
    }
    undetermined_find(inspection, capture, run);
}

// Runs a copy with every check on, and of a large launch only the blocks at the grid's edges.
static struct outcome interpret(struct inspection *inspection, struct capture *capture,
                                uint64_t work) {
    inspection->is_sampled = !is_small(capture);
    inspection->lanes.accesses.count = 0;
    struct bench bench = inspection->kernel->bench;
    bench.edges_only = inspection->is_sampled;
    struct interpreted original = inspection->kernel->original.interpreted;
    original.bench = &bench;
    struct image after = {0};
    struct cpu_request request = {.fuel = FUEL_ORIGINAL,
                                  .work = work,
                                  .find_races = true,
                                  .open_lanes = &inspection->lanes,
                                  .foresees = !inspection->is_sampled,
                                  .after = &after};
    struct outcome outcome = interpreted_run(&original, &capture->oracle, request);
    find_defects(inspection, capture, &(struct zeroed_run){&original, capture, &outcome, &after});
    image_free(&after);
    const uint32_t *grid = capture->launch->grid;
    double share = (double)outcome.blocks / ((double)grid[0] * grid[1] * grid[2]);
    double lanes = outcome.blocks ? (double)outcome.work / share : 0;
    inspection->effort = (struct tileref_effort){
        outcome.trips, outcome.is_past_work_limit ? fmax(lanes, (double)work) : lanes};
    return outcome;
}

// Counts one more under that key, and returns whether that is within the limit.
static bool count_sample(struct map *samples, struct hash key, uint64_t most) {
    uint64_t count = 0;
    map_find(samples, key.low, &count);
    map_put(samples, key.low, count + 1);
    return count < most;
}

// Launches are alike if the same tiles would divide their sizes. A few of each sort are sampled.
static bool takes_sample(const struct inspection *inspection, const struct capture *capture) {
    struct hash function = hash_text(inspection->source->file);
    hash_add_word(&function, (uint64_t)inspection->source->line);
    struct hash sort = function;
    LIST_EACH (array, capture->arrays) {
        for (int axis = 0; axis < array->argument->rank; axis++) {
            uint64_t size = (uint64_t)array->argument->shape[axis] | WIDEST_TILE;
            hash_add_word(&sort, size & -size);
        }
    }
    struct map *samples = &inspection->inspector->samples;
    return capture->bytes <= MOST_SAMPLED_BYTES &&
           count_sample(samples, sort, MOST_ALIKE_SAMPLES) &&
           count_sample(samples, function, MOST_SAMPLES);
}

// A run that passes its limit of work has seen only a part of what it was to see.
static void count_launch(const struct inspection *inspection, const struct outcome *outcome) {
    struct scrutiny *scrutiny = &inspection->inspector->scrutiny;
    bool is_whole = !inspection->is_sampled && !outcome->is_past_work_limit;
    *(!outcome->blocks ? &scrutiny->passed_over
      : is_whole       ? &scrutiny->whole
                       : &scrutiny->sampled) += 1;
}

void inspection_prepare(struct inspection *inspection, const struct capture *capture,
                        struct cpu_request *request) {
    request->open_lanes = &inspection->lanes;
    request->find_races = is_small(capture);
}

void inspection_finish(struct inspection *inspection, struct capture *capture,
                       const struct outcome *outcome, const struct image *after) {
    const struct interpreted *original = &inspection->kernel->original.interpreted;
    find_defects(inspection, capture, &(struct zeroed_run){original, capture, outcome, after});
    struct outcome counted = *outcome;
    if (!is_small(capture)) {
        counted = takes_sample(inspection, capture)
                      ? interpret(inspection, capture, MOST_SAMPLED_WORK)
                      : (struct outcome){0};
    }
    count_launch(inspection, &counted);
}

bool inspection_try(struct inspection *inspection, const struct tileref_launch *launch,
                    struct error *error) {
    struct tileref_kernel *kernel = inspection->kernel;
    struct capture capture;
    struct outcome outcome = {0};
    bool ok = capture_create(&capture, &kernel->subject, launch, error);
    if (ok &&
        (is_small(&capture) ? kernel->inspected_work < MOST_TRIED_WORK
                            : takes_sample(inspection, &capture)) &&
        kernel_lower(kernel, &kernel->original, &(struct error){0})) {
        ok = !launch->device ||
             resident_download(&launch->device->gpu, &capture.workload.initial, error);
        if (ok && is_small(&capture)) {
            outcome = interpret(inspection, &capture, MOST_TRIED_WORK - kernel->inspected_work);
            kernel->inspected_work +=
                outcome.work > LEAST_WORK_OF_TRY ? outcome.work : LEAST_WORK_OF_TRY;
        } else if (ok) {
            outcome = interpret(inspection, &capture, MOST_SAMPLED_WORK);
        }
    }
    count_launch(inspection, &outcome);
    capture_free(&capture);
    return ok;
}
