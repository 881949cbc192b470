#include "launch/inspector.h"

#include "launch/arrays.h"
#include "result/defect.h"
#include "subject/vocabulary.h"

#include <inttypes.h>

// In lanes, for the launches of one specialisation that a GPU runs.
enum {
    MOST_TRIED_WORK = 1 << 28,
    LEAST_WORK_OF_TRY = 1 << 22,
};

// With no location it is the function's start.
static struct place place_at(const struct inspection *inspection, struct arena *arena,
                             const struct ir_location *location) {
    struct place place =
        location ? place_of(arena, &inspection->kernel->subject, location)
                 : (struct place){inspection->source->file, inspection->source->line, 1};
    place.file = place_shorten(place.file, inspection->inspector->root);
    return place;
}

// After a stop, the runs that were to narrow a defect down have not been made.
static void add(const struct inspection *inspection, struct arena *arena, struct defect defect) {
    if (stop_is_set(&inspection->kernel->is_stopped)) {
        return;
    }
    struct tileref_inspector *inspector = inspection->inspector;
    defect.case_name = inspection->source->function;
    defect.input = inspection->source->test;
    defect.is_test = true;
    defect_add(&inspector->arena, &inspector->defects, defect);
    if (inspector->functions.count < inspector->defects.count) {
        struct place start = place_at(inspection, arena, NULL);
        start.file = arena_string(&inspector->arena, start.file);
        LIST_ADD(&inspector->arena, inspector->functions, start);
    }
}

static void add_harm(const struct inspection *inspection, struct arena *arena, enum harm harm,
                     const struct incident *incident) {
    struct defect defect = {0};
    if (incident->text[0] && harm_as_defect(arena, harm, incident->text, &defect)) {
        defect.place = place_at(inspection, arena, incident->location);
        add(inspection, arena, defect);
    }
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
    add_harm(inspection, &capture->arena, HARM_STRAY_READ, &near.hazards[HAZARD_STRAY_READ]);
    struct harm_list stores = {0};
    arrays_find_stores(capture, after, &stores);
    const struct harm_instance *store = harm_find(&stores, 1U << HARM_STRAY_WRITE);
    if (store && !outcome->stray_write.text[0]) {
        add_harm(inspection, &capture->arena, HARM_STRAY_WRITE,
                 near.stray_write.text[0] ? &near.stray_write : &store->evidence);
    }
    capture_free(&tight);
}

// The array that a view is of: the last to start at or before it, and of those one of its size.
static const char *array_name(struct arena *arena, const struct capture *capture,
                              const struct open_access *access) {
    const struct capture_array *best = NULL;
    LIST_EACH (array, capture->arrays) {
        if (array->storage != access->storage || array->offset > access->offset) {
            continue;
        }
        const struct tileref_argument *argument = array->argument;
        if (array->offset == access->offset && argument->rank == access->rank &&
            (uint64_t)argument->shape[access->axis] == access->size) {
            return argument->name;
        }
        best = !best || array->offset > best->offset ? array : best;
    }
    return best ? arena_format(arena, "a slice of %s", best->argument->name) : "the array";
}

static const char *describe_edge(struct arena *arena, const struct capture *capture,
                                 const struct open_access *access) {
    const char *noun = access->rank != 2 ? "element" : access->axis == 0 ? "row" : "column";
    const char *axis = access->rank > 2 ? arena_format(arena, " on axis %d", access->axis) : "";
    return arena_format(arena, "%s has %" PRIu64 " %s%s%s and the tile %" PRIu64,
                        array_name(arena, capture, access), access->size, noun,
                        access->size == 1 ? "" : "s", axis, access->length);
}

static void name_access(const struct inspection *inspection, struct capture *capture,
                        const struct open_access *access, struct place place, const char *output) {
    struct arena *arena = &capture->arena;
    const struct vocabulary *vocabulary = vocabulary_of(inspection->kernel->subject.launches.items);
    const char *op = vocabulary_op(vocabulary, access->opcode);
    struct defect defect = {
        .kind = DEFECT_UNDETERMINED_LANES,
        .place = place,
        .message = arena_format(arena, "%s depends on lanes that this %s%s leaves undetermined",
                                output, strchr(op, ' ') ? "" : vocabulary->module, op),
        .detail = access->length ? describe_edge(arena, capture, access) : NULL,
    };
    add(inspection, arena, defect);
}

// The accesses that gave undetermined lanes. Those at one place are copies of one load.
struct suspects {
    struct open_lanes *lanes;
    size_t count; // a filling may reach more of them, which are left alone
    struct place *places;
};

// Returns whether any access is then filled.
static bool fill_copies(struct suspects *suspects, size_t index, bool is_filled) {
    bool any = false;
    for (size_t i = 0; i < suspects->count; i++) {
        struct open_access *access = &suspects->lanes->accesses.items[i];
        if (place_compare(suspects->places[i], suspects->places[index]) == 0) {
            access->is_filled = is_filled;
        }
        any |= access->is_filled;
    }
    return any;
}

// Returns whether there is any.
static bool fill_unnamed(struct suspects *suspects, const defect_list *named) {
    bool any = false;
    for (size_t i = 0; i < suspects->count; i++) {
        bool is_named = defect_is_listed(named, DEFECT_UNDETERMINED_LANES, suspects->places[i]);
        suspects->lanes->accesses.items[i].is_filled = !is_named;
        any |= !is_named;
    }
    return any;
}

// Leaves only the loads filled without which the dependence goes. There may be several: the
// product of two integers changes only if neither is zero.
static const char *narrow(struct suspects *suspects, const struct zeroed_run *run,
                          const char *output) {
    for (size_t i = suspects->count; i-- > 0;) {
        size_t first = 0;
        while (place_compare(suspects->places[first], suspects->places[i]) != 0) {
            first++;
        }
        if (first == i && suspects->lanes->accesses.items[i].is_filled) {
            const char *still = fill_copies(suspects, i, false)
                                    ? dependence_find(run, suspects->lanes, NULL)
                                    : NULL;
            fill_copies(suspects, i, !still);
            output = still ? still : output;
        }
    }
    return output;
}

static void find_dependence(struct inspection *inspection, struct capture *capture,
                            const struct zeroed_run *run) {
    struct open_lanes *lanes = &inspection->lanes;
    struct suspects suspects = {lanes, lanes->accesses.count,
                                ARENA_NEW(&capture->arena, struct place, lanes->accesses.count)};
    for (size_t i = 0; i < suspects.count; i++) {
        suspects.places[i] =
            place_at(inspection, &capture->arena, lanes->accesses.items[i].location);
    }
    const char *output;
    while (fill_unnamed(&suspects, &inspection->inspector->defects) &&
           (output = dependence_find(run, lanes, NULL))) {
        output = narrow(&suspects, run, output);
        for (size_t i = 0; i < suspects.count; i++) {
            if (lanes->accesses.items[i].is_filled) {
                name_access(inspection, capture, &lanes->accesses.items[i], suspects.places[i],
                            output);
            }
        }
    }
}

void inspection_prepare(struct inspection *inspection, const struct capture *capture,
                        struct cpu_request *request) {
    request->open_lanes = &inspection->lanes;
    request->find_races = capture->bytes <= CAPTURE_SMALL_BYTES;
}

void inspection_finish(struct inspection *inspection, struct capture *capture,
                       const struct outcome *outcome, const struct image *after) {
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        add_harm(inspection, &capture->arena, (enum harm)hazard, &outcome->hazards[hazard]);
    }
    add_harm(inspection, &capture->arena, HARM_STRAY_WRITE, &outcome->stray_write);
    if (outcome->finding != FINDING_ACCEPTED) {
        return;
    }
    if (capture->bytes <= CAPTURE_SMALL_BYTES) {
        find_near_harm(inspection, capture, outcome, after);
    }
    struct zeroed_run run = {&inspection->kernel->original.interpreted, capture, outcome, after};
    find_dependence(inspection, capture, &run);
}

static void interpret(struct inspection *inspection, struct capture *capture) {
    struct tileref_kernel *kernel = inspection->kernel;
    struct image after = {0};
    struct cpu_request request = {.fuel = FUEL_ORIGINAL,
                                  .work = MOST_TRIED_WORK - kernel->inspected_work,
                                  .foresees = true,
                                  .after = &after};
    inspection_prepare(inspection, capture, &request);
    struct outcome outcome =
        interpreted_run(&kernel->original.interpreted, &capture->oracle, request);
    kernel->inspected_work += outcome.work > LEAST_WORK_OF_TRY ? outcome.work : LEAST_WORK_OF_TRY;
    inspection_finish(inspection, capture, &outcome, &after);
    image_free(&after);
}

bool inspection_try(struct inspection *inspection, const struct tileref_launch *launch,
                    struct error *error) {
    struct tileref_kernel *kernel = inspection->kernel;
    struct capture capture;
    bool ok = capture_create(&capture, &kernel->subject, launch, error);
    if (ok && capture.bytes <= CAPTURE_SMALL_BYTES && kernel->inspected_work < MOST_TRIED_WORK &&
        kernel_lower(kernel, &kernel->original, &(struct error){0})) {
        ok = !launch->device ||
             resident_download(&launch->device->gpu, &capture.workload.initial, error);
        if (ok) {
            interpret(inspection, &capture);
        }
    }
    capture_free(&capture);
    return ok;
}
