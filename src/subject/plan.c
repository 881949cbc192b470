#include "subject/plan.h"

#include <inttypes.h>

bool plan_check_grid(const uint32_t grid[3], struct error *error) {
    for (int axis = 0; axis < 3 && grid[0] && grid[1] && grid[2]; axis++) {
        if (grid[axis] > plan_grid_limit(axis)) {
            return error_set(error, ERROR_INPUT,
                             "the grid has %" PRIu32
                             " blocks on axis %c, past a GPU's limit of %" PRIu32 " blocks",
                             grid[axis], "xyz"[axis], plan_grid_limit(axis));
        }
    }
    return true;
}

static bool launches(const struct plan_step *step, size_t launch) {
    return step->action == PLAN_LAUNCH && step->launch == launch;
}

static uint32_t changed_blocks(enum plan_change change, uint32_t blocks) {
    if (change == PLAN_AXIS_DOUBLED) {
        return 2 * blocks;
    }
    if (blocks == 0) {
        return 0;
    }
    return change == PLAN_AXIS_ONE ? 1 : blocks - 1;
}

// The launch runs on the old bytes, and the new ones come back after it. Until the producer has
// run there is nothing older to see.
static struct plan with_stale_storage(struct arena *arena, const struct plan *plan,
                                      const struct plan_edit *edit) {
    struct plan result = {0};
    struct plan_step exchange = {.action = PLAN_EXCHANGE, .storage = edit->storage};
    bool is_saved = false;
    LIST_EACH (step, plan->steps) {
        if (launches(step, edit->launch) && is_saved) {
            LIST_ADD(arena, result.steps, exchange);
            LIST_ADD(arena, result.steps, *step);
            LIST_ADD(arena, result.steps, exchange);
            continue;
        }
        if (launches(step, edit->producer)) {
            LIST_ADD(arena, result.steps,
                     (struct plan_step){.action = PLAN_SAVE, .storage = edit->storage});
            is_saved = true;
        }
        LIST_ADD(arena, result.steps, *step);
    }
    return result;
}

struct plan plan_apply(struct arena *arena, const struct plan *plan, const struct plan_edit *edit) {
    if (edit->change == PLAN_STORAGE_STALE) {
        return with_stale_storage(arena, plan, edit);
    }
    struct plan result = {0};
    for (size_t i = 0; i < plan->steps.count; i++) {
        struct plan_step step = plan->steps.items[i];
        switch (launches(&step, edit->launch) ? edit->change : PLAN_UNCHANGED) {
        case PLAN_AXIS_SHORT:
        case PLAN_AXIS_ONE:
        case PLAN_AXIS_DOUBLED:
            step.grid[edit->axis] = changed_blocks(edit->change, step.grid[edit->axis]);
            break;
        case PLAN_LAUNCH_DROPPED:
            continue;
        case PLAN_LAUNCH_DELAYED:
            if (i + 1 < plan->steps.count) {
                LIST_ADD(arena, result.steps, plan->steps.items[++i]);
            }
            break;
        case PLAN_MODULES_RELOADED:
            LIST_ADD(arena, result.steps, (struct plan_step){.action = PLAN_RELOAD});
            break;
        default:
            break;
        }
        LIST_ADD(arena, result.steps, step);
    }
    return result;
}

struct hash plan_hash_step(const struct plan_step *step) {
    struct hash hash = hash_bytes(step->grid, sizeof step->grid);
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct plan_argument *argument = &step->arguments[i];
        uint64_t fields[] = {argument->storage, (uint64_t)argument->offset, argument->bits};
        hash_add_bytes(&hash, fields, sizeof fields);
    }
    return hash;
}
