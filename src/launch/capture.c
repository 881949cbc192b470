#include "launch/capture.h"

#include "base/heap.h"

typedef LIST(struct plan_argument) argument_list;

// With more, an address would leave the interpreter's region for it.
static const uint64_t largest_span = UINT64_C(1) << 38;

static bool measure(struct capture_array *array, struct error *error) {
    const struct tileref_argument *argument = array->argument;
    if (argument->rank < 0 || argument->rank > TILEREF_MAX_RANK) {
        return error_set(error, ERROR_INPUT, "it has more than %d axes", TILEREF_MAX_RANK);
    }
    if (format_bits(array->type.format) == 4) {
        return error_set(error, ERROR_INPUT, "arrays of 4-bit elements are not supported");
    }
    uint64_t last = 0;
    array->count = 1;
    array->is_dense = true;
    for (int axis = argument->rank - 1; axis >= 0; axis--) {
        int64_t size = argument->shape[axis];
        uint64_t reach = 0;
        if (size < 0 || argument->strides[axis] < 0) {
            return error_set(error, ERROR_INPUT, "a size or a stride is negative");
        }
        array->is_dense &= size == 1 || argument->strides[axis] == array->count;
        if (__builtin_mul_overflow(array->count, size, &array->count) ||
            __builtin_mul_overflow(size ? size - 1 : 0, argument->strides[axis], &reach) ||
            reach > largest_span) {
            return error_set(error, ERROR_INPUT, "it is too large");
        }
        last += reach;
    }
    array->span = array->count ? (last + 1) * format_size(array->type.format) : 0;
    return (array->span <= largest_span && argument->value <= UINT64_MAX - 2 * largest_span) ||
           error_set(error, ERROR_INPUT, "it is too large");
}

// The array, and as much of its allocation as a guard band would cover.
static bool surround(const struct capture_array *array, struct capture_storage *storage,
                     struct error *error) {
    const struct tileref_argument *argument = array->argument;
    uint64_t span = array->span;
    uint64_t before = 0;
    uint64_t after = 0;
    if (span && argument->allocation_size) {
        before = argument->value - argument->allocation;
        if (argument->value < argument->allocation || before > argument->allocation_size ||
            span > argument->allocation_size - before) {
            return error_set(error, ERROR_INPUT, "it lies outside its allocation");
        }
        after = argument->allocation_size - before - span;
    }
    uint64_t aligned_guard = IMAGE_GUARD + argument->value % IMAGE_ALIGNMENT;
    before = before < aligned_guard ? before : aligned_guard;
    after = after < IMAGE_GUARD ? after : IMAGE_GUARD;
    *storage = (struct capture_storage){argument->value - before, before + span + after,
                                        array->type.format,       argument->name,
                                        argument->is_read_only,   NULL};
    return true;
}

// The storage takes in every earlier one that it overlaps.
static void add_storage(struct capture *capture, struct capture_storage storage) {
    for (size_t i = capture->storages.count; i-- > 0;) {
        struct capture_storage other = capture->storages.items[i];
        uint64_t end = storage.address + storage.size;
        uint64_t other_end = other.address + other.size;
        if (other.address < end && storage.address < other_end) {
            other.address = other.address < storage.address ? other.address : storage.address;
            other.size = (other_end > end ? other_end : end) - other.address;
            other.is_read_only &= storage.is_read_only;
            storage = other;
            capture->storages.items[i] = capture->storages.items[--capture->storages.count];
        }
    }
    LIST_ADD(&capture->arena, capture->storages, storage);
}

static bool add_array(struct capture *capture, const struct tileref_argument *argument,
                      struct error *error) {
    struct capture_array array = {.argument = argument};
    struct capture_storage storage = {0};
    if (!element_type_find(argument->type ? argument->type : "", &array.type, error) ||
        !measure(&array, error) || !surround(&array, &storage, error)) {
        return error_prefix(error, "the argument '%s': ", argument->name);
    }
    if (array.span) {
        add_storage(capture, storage);
    }
    LIST_ADD(&capture->arena, capture->arrays, array);
    return true;
}

static void place_array(struct capture *capture, struct capture_array *array) {
    uint64_t address = array->argument->value;
    for (size_t i = 0; array->count && i < capture->storages.count; i++) {
        const struct capture_storage *storage = &capture->storages.items[i];
        if (address - storage->address < storage->size) {
            array->storage = i;
            array->offset = address - storage->address;
            return;
        }
    }
    array->storage = capture->storages.count;
    struct capture_storage empty = {.format = array->type.format, .name = array->argument->name};
    LIST_ADD(&capture->arena, capture->storages, empty);
}

static void pass_array(struct arena *arena, const struct capture_array *array, bool is_bare,
                       argument_list *passed) {
    const struct tileref_argument *argument = array->argument;
    LIST_ADD(arena, *passed,
             (struct plan_argument){true, array->storage, (int64_t)array->offset, 0});
    for (int axis = 0; !is_bare && axis < argument->rank; axis++) {
        LIST_ADD(arena, *passed, (struct plan_argument){.bits = (uint64_t)argument->shape[axis]});
    }
    for (int axis = 0; !is_bare && axis < argument->rank; axis++) {
        LIST_ADD(arena, *passed, (struct plan_argument){.bits = (uint64_t)argument->strides[axis]});
    }
}

// A list is a table with a word for each parameter that its arrays would take, and its length.
static void pass_list(struct capture *capture, const struct tileref_argument *list,
                      const struct capture_array *arrays, argument_list *passed) {
    struct arena *arena = &capture->arena;
    argument_list fields = {0};
    for (size_t i = 0; i < list->value; i++) {
        pass_array(arena, &arrays[i], false, &fields);
    }
    size_t index = capture->storages.count;
    uint64_t *words = ARENA_NEW(arena, uint64_t, fields.count + 1);
    for (size_t i = 0; i < fields.count; i++) {
        const struct plan_argument *field = &fields.items[i];
        words[i] = field->is_pointer ? (uint64_t)field->offset : field->bits;
        if (field->is_pointer) {
            LIST_ADD(arena, capture->workload.relocations,
                     (struct relocation){index, i * sizeof *words, field->storage});
        }
    }
    struct capture_storage table = {
        0, fields.count * sizeof *words, FORMAT_I64, list->name, true, (uint8_t *)words};
    LIST_ADD(arena, capture->storages, table);
    LIST_ADD(arena, *passed, (struct plan_argument){.is_pointer = true, .storage = index});
    LIST_ADD(arena, *passed, (struct plan_argument){.bits = list->value});
}

static void make_plan(struct capture *capture, const struct tileref_launch *launch) {
    argument_list passed = {0};
    const struct subject *subject = capture->workload.subject;
    bool is_bare = subject->launches.count && subject->launches.items[0].is_triton;
    size_t array = 0;
    size_t buffer = 0; // the subject has one for each array or list
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct tileref_argument *argument = &launch->arguments[i];
        if (argument->kind == TILEREF_ARRAY) {
            struct capture_array *own = &capture->arrays.items[array++];
            own->buffer = buffer < subject->buffers.count ? &subject->buffers.items[buffer] : NULL;
            own->is_input = own->buffer && own->buffer->role == ROLE_IN;
            pass_array(&capture->arena, own, is_bare, &passed);
        } else if (argument->kind == TILEREF_LIST) {
            pass_list(capture, argument, &capture->arrays.items[array], &passed);
            array += argument->value;
            i += argument->value;
        } else {
            LIST_ADD(&capture->arena, passed, (struct plan_argument){.bits = argument->value});
        }
        buffer += argument->kind != TILEREF_SCALAR;
    }
    struct plan_step step = {.argument_count = passed.count, .arguments = passed.items};
    memcpy(step.grid, launch->grid, sizeof step.grid);
    LIST_ADD(&capture->arena, capture->workload.plan.steps, step);
}

static bool is_whole_list(const struct tileref_launch *launch, size_t index) {
    uint64_t length = launch->arguments[index].value;
    bool is_whole = length > 0 && length < launch->argument_count - index;
    for (size_t i = 1; is_whole && i <= length; i++) {
        is_whole = launch->arguments[index + i].kind == TILEREF_ARRAY;
    }
    return is_whole;
}

static void make_image(struct capture *capture, bool is_on_device) {
    struct image *image = &capture->workload.initial;
    image->count = capture->storages.count;
    image->storages = heap_alloc(image->count, sizeof *image->storages);
    for (size_t i = 0; i < image->count; i++) {
        const struct capture_storage *storage = &capture->storages.items[i];
        struct image_storage *memory = &image->storages[i];
        *memory = (struct image_storage){storage->size, .is_borrowed = true, .name = storage->name,
                                         .format = storage->format};
        if (storage->table || !storage->size) {
            memory->bytes = storage->table ? storage->table : arena_alloc(&capture->arena, 1, 1);
        } else if (is_on_device) {
            memory->device_address = storage->address;
        } else {
            memory->bytes =
                (uint8_t *)(uintptr_t)storage->address; // NOLINT(performance-no-int-to-ptr)
        }
        capture->bytes += storage->size;
    }
}

static bool check_fit(const struct plan_step *step, const struct subject_launch *declared,
                      struct error *error) {
    bool fits = step->argument_count == declared->operands.count;
    for (size_t i = 0; fits && i < step->argument_count; i++) {
        fits = step->arguments[i].is_pointer == declared->operands.items[i].is_pointer;
    }
    return fits || error_set(error, ERROR_INPUT, "the arguments do not fit the entry '%s'",
                             declared->entry);
}

bool capture_create(struct capture *capture, const struct subject *subject,
                    const struct tileref_launch *launch, struct error *error) {
    *capture = (struct capture){
        .launch = launch, .workload.subject = subject, .oracle.workload = &capture->workload};
    if (launch->argument_count > TILEREF_MAX_ARGUMENTS) {
        return error_set(error, ERROR_INPUT, "the launch is past the limit of %d arguments",
                         TILEREF_MAX_ARGUMENTS);
    }
    if (!plan_check_grid(launch->grid, error)) {
        return false;
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct tileref_argument *argument = &launch->arguments[i];
        if (!argument->name) {
            return error_set(error, ERROR_INPUT, "argument %zu has no name", i + 1);
        }
        if (argument->kind == TILEREF_LIST && !is_whole_list(launch, i)) {
            return error_set(error, ERROR_INPUT, "the list '%s' needs its arrays after it",
                             argument->name);
        }
        if (argument->kind == TILEREF_ARRAY && !add_array(capture, argument, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < capture->arrays.count; i++) {
        place_array(capture, &capture->arrays.items[i]);
    }
    make_plan(capture, launch);
    make_image(capture, launch->device);
    return !subject->launches.count ||
           check_fit(capture->workload.plan.steps.items, subject->launches.items, error);
}

void capture_free(struct capture *capture) {
    image_free(&capture->workload.initial);
    arena_free(&capture->arena);
    *capture = (struct capture){0};
}

bool capture_move(struct capture *moved, const struct capture *capture, struct arena *arena,
                  uint8_t *const *addresses, struct error *error) {
    struct tileref_launch *launch = arena_copy(arena, capture->launch, sizeof *launch);
    struct tileref_argument *arguments =
        arena_copy(arena, launch->arguments, launch->argument_count * sizeof *arguments);
    for (size_t i = 0; i < launch->argument_count; i++) {
        struct tileref_argument *argument = &arguments[i];
        argument->name = arena_string(arena, argument->name);
        argument->type = arena_string(arena, argument->type);
        argument->allocation_size = 0;
        if (addresses && argument->kind == TILEREF_ARRAY) {
            argument->value = (uintptr_t)*addresses++;
        }
    }
    launch->arguments = arguments;
    launch->device = addresses ? NULL : launch->device;
    return capture_create(moved, capture->workload.subject, launch, error);
}

bool capture_tighten(struct capture *tight, struct capture *wide, struct error *error) {
    uint8_t **addresses = ARENA_NEW(&wide->arena, uint8_t *, wide->arrays.count);
    for (size_t i = 0; i < wide->arrays.count; i++) {
        const struct capture_array *array = &wide->arrays.items[i];
        addresses[i] = wide->workload.initial.storages[array->storage].bytes + array->offset;
    }
    return capture_move(tight, wide, &wide->arena, addresses, error);
}

bool capture_has_gaps(const struct capture *capture) {
    bool has = false;
    LIST_EACH (array, capture->arrays) {
        has |= (!array->buffer || array->buffer->role != ROLE_OUT) &&
               ((size_t)array->count < array->span / format_size(array->type.format) ||
                capture->storages.items[array->storage].size != array->span);
    }
    return has;
}

size_t capture_least_element(const struct capture *capture) {
    size_t least = sizeof(uint64_t);
    LIST_EACH (array, capture->arrays) {
        size_t size = format_size(array->type.format);
        least = !array->is_input && size < least ? size : least;
    }
    return least;
}

// Takes as many steps as fit along each axis, the one with the longest stride first.
bool capture_holds(const struct capture_array *array, size_t storage, size_t offset) {
    const struct tileref_argument *argument = array->argument;
    if (array->storage != storage || offset - array->offset >= array->span) {
        return false;
    }
    int64_t rest = (int64_t)((offset - array->offset) / format_size(array->type.format));
    for (unsigned taken = 0; rest;) {
        int next = -1;
        for (int axis = 0; axis < argument->rank; axis++) {
            bool is_longer = next < 0 || argument->strides[axis] > argument->strides[next];
            next = !(taken & 1U << axis) && argument->strides[axis] && is_longer ? axis : next;
        }
        if (next < 0) {
            return false;
        }
        int64_t steps = rest / argument->strides[next];
        steps = steps < argument->shape[next] ? steps : argument->shape[next] - 1;
        rest -= steps * argument->strides[next];
        taken |= 1U << next;
    }
    return true;
}

size_t capture_locate(const struct capture_array *array, int64_t index) {
    const struct tileref_argument *argument = array->argument;
    int64_t slot = array->is_dense ? index : 0;
    for (int axis = argument->rank - 1; !array->is_dense && axis >= 0; axis--) {
        slot += index % argument->shape[axis] * argument->strides[axis];
        index /= argument->shape[axis];
    }
    return array->offset + (size_t)slot * format_size(array->type.format);
}
