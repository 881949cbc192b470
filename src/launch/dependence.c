#include "launch/dependence.h"

#include "base/heap.h"
#include "launch/arrays.h"

#include <stdlib.h>

enum {
    // Poison shows all but what a comparison, a maximum or a minimum hides. A launch of more lanes
    // than this gets no other filling.
    MOST_WORK_FOR_EXTREMES = 1 << 22,
    // A filling may lengthen a loop. A run that it keeps going so much longer shows nothing.
    WORK_FACTOR = 4,
    WORK_MARGIN = 1 << 20,
};

// Sets a flag for each array that changes, and one more after those if the launch ends badly.
static void mark_changes(const struct zeroed_run *run, struct open_lanes *lanes, int fillings,
                         bool *changes) {
    const struct capture *capture = run->capture;
    for (int filling = 0; run->outcome->has_open_lanes && filling < fillings; filling++) {
        struct image after = {0};
        struct cpu_request request = {
            .fuel = fuel_for_mutant(run->outcome->trips),
            .work = WORK_FACTOR * run->outcome->work + WORK_MARGIN,
            .open_lanes = lanes,
            .after = &after,
        };
        lanes->filling = (enum filling)filling;
        enum finding finding = interpreted_run(run->variant, &capture->oracle, request).finding;
        for (size_t i = 0; finding == FINDING_ACCEPTED && i < capture->arrays.count; i++) {
            const struct capture_array *array = &capture->arrays.items[i];
            changes[i] =
                changes[i] || (!array->is_input && arrays_differ(array, run->after, &after));
        }
        changes[capture->arrays.count] |= finding == FINDING_FAULT || finding == FINDING_ASSERT;
        image_free(&after);
    }
}

const char *dependence_find(const struct zeroed_run *run, struct open_lanes *lanes,
                            const struct zeroed_run *excused) {
    size_t count = run->capture->arrays.count;
    uint64_t work = (excused ? excused : run)->outcome->work;
    int fillings = work <= MOST_WORK_FOR_EXTREMES ? FILLING_COUNT : 1;
    bool *changes = heap_alloc(2 * (count + 1), sizeof *changes);
    bool *excuses = changes + count + 1;
    mark_changes(run, lanes, fillings, changes);
    if (excused && memchr(changes, true, count + 1)) {
        struct open_lanes all = {.fills_new = true};
        mark_changes(excused, &all, fillings, excuses);
        free(all.accesses.items);
    }
    // A launch that ends badly has no output to rely on.
    size_t first = 0;
    while (first <= count && (!changes[first] || excuses[first] || excuses[count])) {
        first++;
    }
    free(changes);
    return first < count    ? run->capture->arrays.items[first].argument->name
           : first == count ? "whether the launch fails"
                            : NULL;
}
