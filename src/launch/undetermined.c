#include "launch/undetermined.h"

#include "result/defect.h"
#include "subject/vocabulary.h"

#include <inttypes.h>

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
        .detail = access->length ? describe_edge(arena, capture, access) : vocabulary->unpadded,
    };
    inspection_add(inspection, defect);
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

void undetermined_find(struct inspection *inspection, struct capture *capture,
                       const struct zeroed_run *run) {
    struct open_lanes *lanes = &inspection->lanes;
    struct suspects suspects = {lanes, lanes->accesses.count,
                                ARENA_NEW(&capture->arena, struct place, lanes->accesses.count)};
    for (size_t i = 0; i < suspects.count; i++) {
        suspects.places[i] =
            inspection_place(inspection, &capture->arena, lanes->accesses.items[i].location);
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
