// Snapshot and restore, with dirty pages found on the device. Thousands of mutants run on one
// input, so the input is uploaded once, and every run starts from a copy of it at a fixed address:
// the stage. After a run a small kernel, the sweep, compares the stage with the input page by page.
// It sends the pages that differ to the host and restores them, so the stage is ready for the next
// run and only changes cross the bus. The sweep also covers the filler and the guard regions, where
// any change is a stray write.
#include "exec/gpu/device/stage.h"

#include "base/die.h"
#include "exec/gpu/device/stage_kernels.h"

enum {
    FIRST_CAPACITY = 8 << 20,
    MOST_SPARE_CAPACITY = 256 << 20, // every run sweeps it, and other processes may need it
    GUARD_PIECE = 32 << 20,
    GUARD_PIECES = 256, // on each side: as far as any i32 index reaches among f32s
    SWEEP_THREADS = PROTOCOL_PAGE / 16,
    COMPARE_BLOCKS = 1024,
    COMPARE_THREADS = 256,
};

static const size_t guard_region_size = (size_t)GUARD_PIECE * GUARD_PIECES;

// Every piece of both guard regions maps the same memory, so the sweep need only check the first
// piece after the stage.
static bool map_guard_regions(struct stage *stage) {
    device_address views[2 * GUARD_PIECES];
    for (size_t i = 0; i < GUARD_PIECES; i++) {
        views[2 * i] = stage->base - (i + 1) * GUARD_PIECE;
        views[2 * i + 1] = stage->base + stage->capacity + i * GUARD_PIECE;
    }
    return driver_map(stage->driver, views, COUNT_OF(views), GUARD_PIECE);
}

static bool unshare_memory(struct driver *driver, struct stage_shared *shared) {
    uint8_t *bytes = shared->bytes;
    *shared = (struct stage_shared){0};
    return !bytes || DRIVER_CALL(driver, host_free, bytes);
}

// Makes the shared memory at least that large. Growing loses its contents.
static bool share_memory(struct driver *driver, struct stage_shared *shared, size_t size) {
    if (size <= shared->size) {
        return true;
    }
    bool ok = unshare_memory(driver, shared) &&
              DRIVER_CALL(driver, host_alloc, (void **)&shared->bytes, size, DRIVER_HOST_MAPPED) &&
              DRIVER_CALL(driver, host_address, &shared->address, shared->bytes, 0);
    shared->size = ok ? size : 0;
    return ok;
}

static bool map_stage(struct stage *stage, size_t capacity) {
    struct driver *driver = stage->driver;
    device_address start = 0;
    if (!DRIVER_CALL(driver, reserve, &start, capacity + 2 * guard_region_size, 0, 0, 0)) {
        return false;
    }
    stage->base = start + guard_region_size;
    stage->capacity = capacity;
    stage->shown = (struct stage_copy){0};
    stage->used = 0;
    return share_memory(driver, &stage->status_word, sizeof(struct status_word)) &&
           driver_map(driver, &stage->base, 1, capacity) && map_guard_regions(stage) &&
           DRIVER_CALL(driver, fill, stage->base, STAGE_FILLER, capacity + GUARD_PIECE);
}

static bool unmap_stage(struct stage *stage) {
    struct driver *driver = stage->driver;
    device_address start = stage->base - guard_region_size;
    size_t size = stage->capacity + 2 * guard_region_size;
    return driver_wait(driver) && DRIVER_CALL(driver, unmap, start, size) &&
           DRIVER_CALL(driver, unreserve, start, size) &&
           unshare_memory(driver, &stage->status_word) && unshare_memory(driver, &stage->mirror) &&
           unshare_memory(driver, &stage->flags);
}

bool stage_open(struct stage *stage, struct driver *driver) {
    *stage = (struct stage){.driver = driver};
    void *module = NULL;
    struct buffer text = {0};
    for (const char *const *part = stage_kernels; *part; part++) {
        buffer_append(&text, *part, strlen(*part));
    }
    bool is_loaded = DRIVER_CALL(driver, module_load, &module, buffer_string(&text));
    buffer_free(&text);
    return is_loaded &&
           DRIVER_CALL(driver, module_function, &stage->compare, module, STAGE_COMPARE) &&
           DRIVER_CALL(driver, module_function, &stage->find_kept, module, STAGE_FIND_KEPT) &&
           DRIVER_CALL(driver, module_function, &stage->sweep, module, STAGE_SWEEP) &&
           map_stage(stage, FIRST_CAPACITY);
}

static bool create_copy(struct driver *driver, struct stage_copy *copy, size_t size) {
    copy->size = size;
    size_t mapped = driver_round(driver, size);
    return DRIVER_CALL(driver, reserve, &copy->address, mapped, 0, 0, 0) &&
           driver_map(driver, &copy->address, 1, mapped);
}

static bool destroy_copy(struct driver *driver, struct stage_copy *copy) {
    device_address address = copy->address;
    size_t mapped = driver_round(driver, copy->size);
    *copy = (struct stage_copy){0};
    return !address || (DRIVER_CALL(driver, unmap, address, mapped) &&
                        DRIVER_CALL(driver, unreserve, address, mapped));
}

bool stage_add_input(struct stage *stage, size_t index, size_t size) {
    while (stage->inputs.count <= index) {
        LIST_PUSH(stage->inputs, (struct stage_copy){0});
    }
    struct stage_copy *copy = &stage->inputs.items[index];
    REQUIRE(!copy->address && size % PROTOCOL_PAGE == 0 && size <= stage->capacity);
    return create_copy(stage->driver, copy, size);
}

bool stage_seal_input(struct stage *stage, size_t index) {
    struct driver *driver = stage->driver;
    struct stage_copy copy = stage->inputs.items[index];
    return driver_wait(driver) &&
           driver_protect(driver, copy.address, driver_round(driver, copy.size), DRIVER_READ);
}

static bool destroy_copies(struct stage *stage) {
    stage->shown = (struct stage_copy){0};
    bool ok =
        destroy_copy(stage->driver, &stage->aside) && destroy_copy(stage->driver, &stage->kept);
    while (ok && stage->inputs.count > 0) {
        ok = destroy_copy(stage->driver, &stage->inputs.items[--stage->inputs.count]);
    }
    return ok;
}

bool stage_clear(struct stage *stage, size_t size) {
    size_t wanted = size + size / 2 > FIRST_CAPACITY ? size + size / 2 : FIRST_CAPACITY;
    bool fits = size <= stage->capacity && stage->capacity <= 2 * wanted + MOST_SPARE_CAPACITY;
    return destroy_copies(stage) &&
           (fits || (unmap_stage(stage) && map_stage(stage, driver_round(stage->driver, wanted))));
}

void stage_close(struct stage *stage) {
    destroy_copies(stage);
    unmap_stage(stage);
}

bool stage_begin(struct stage *stage, size_t index) {
    struct driver *driver = stage->driver;
    REQUIRE(index < stage->inputs.count && stage->inputs.items[index].address);
    struct stage_copy input = stage->inputs.items[index];
    memset(stage->status_word.bytes, 0, sizeof(struct status_word));
    if (stage->shown.address == input.address && !stage->is_left) {
        return true;
    }
    size_t dirty = stage->is_left ? stage->capacity + GUARD_PIECE : stage->used;
    size_t stale = dirty > input.size ? dirty - input.size : 0;
    stage->is_left = false;
    stage->shown = input;
    stage->used = input.size;
    return DRIVER_CALL(driver, copy, stage->base, input.address, input.size) &&
           (!stale || DRIVER_CALL(driver, fill, stage->base + input.size, STAGE_FILLER, stale));
}

// Growing loses its contents.
static bool make_room(struct driver *driver, struct stage_copy *copy, size_t size) {
    return copy->size >= size ||
           (driver_wait(driver) && destroy_copy(driver, copy) && create_copy(driver, copy, size));
}

// `aside` is twice the input's size: the saved bytes, and then room for stage_exchange to work in.
bool stage_save(struct stage *stage, size_t offset, size_t size) {
    struct driver *driver = stage->driver;
    return make_room(driver, &stage->aside, 2 * stage->used) &&
           DRIVER_CALL(driver, copy, stage->aside.address + offset, stage->base + offset, size);
}

bool stage_exchange(struct stage *stage, size_t offset, size_t size) {
    struct driver *driver = stage->driver;
    REQUIRE(stage->aside.size >= 2 * stage->used);
    device_address saved = stage->aside.address + offset;
    device_address room = stage->aside.address + stage->used;
    return DRIVER_CALL(driver, copy, room, stage->base + offset, size) &&
           DRIVER_CALL(driver, copy, stage->base + offset, saved, size) &&
           DRIVER_CALL(driver, copy, saved, room, size);
}

bool stage_keep(struct stage *stage) {
    return make_room(stage->driver, &stage->kept, stage->used) &&
           DRIVER_CALL(stage->driver, copy, stage->kept.address, stage->base, stage->used);
}

bool stage_compare(struct stage *stage, size_t element_size, struct reply *reply) {
    struct driver *driver = stage->driver;
    REQUIRE(stage->kept.size >= stage->used);
    if (!share_memory(driver, &stage->flags, 2)) {
        return false;
    }
    uint64_t tops = 0;
    for (size_t bit = 8 * element_size; bit <= 64; bit += 8 * element_size) {
        tops |= UINT64_C(1) << (bit - 1);
    }
    uint8_t *flags = memset(stage->flags.bytes, 0, 2);
    uint64_t size = stage->capacity + GUARD_PIECE;
    void *arguments[] = {&stage->base,
                         &stage->shown.address,
                         &stage->kept.address,
                         &stage->flags.address,
                         &stage->used,
                         &size,
                         &tops};
    bool ok = DRIVER_CALL(driver, launch, stage->compare, COMPARE_BLOCKS, 1, 1, COMPARE_THREADS, 1,
                          1, 0, NULL, arguments, NULL) &&
              driver_wait(driver);
    reply->differs = flags[0];
    reply->leaves_unwritten = flags[1];
    return ok;
}

bool stage_keeps_value(struct stage *stage, size_t offset, size_t size, size_t element_size,
                       bool *keeps) {
    struct driver *driver = stage->driver;
    REQUIRE(stage->shown.address && offset + size <= stage->kept.size);
    if (!share_memory(driver, &stage->flags, 2)) {
        return false;
    }
    uint8_t *flag = memset(stage->flags.bytes, 0, 1);
    uint64_t words[] = {stage->kept.address + offset, stage->shown.address + offset,
                        stage->flags.address, size / element_size, element_size};
    void *arguments[] = {&words[0], &words[1], &words[2], &words[3], &words[4]};
    bool ok = DRIVER_CALL(driver, launch, stage->find_kept, COMPARE_BLOCKS, 1, 1, COMPARE_THREADS,
                          1, 1, 0, NULL, arguments, NULL) &&
              driver_wait(driver);
    *keeps = *flag;
    return ok;
}

static bool sweep(struct stage *stage) {
    uint64_t words[] = {stage->base, stage->shown.address, stage->mirror.address,
                        stage->mirror.address + stage->used, stage->used / PROTOCOL_PAGE};
    void *arguments[] = {&words[0], &words[1], &words[2], &words[3], &words[4]};
    unsigned pages = (unsigned)((stage->capacity + GUARD_PIECE) / PROTOCOL_PAGE);
    return DRIVER_CALL(stage->driver, launch, stage->sweep, pages, 1, 1, SWEEP_THREADS, 1, 1, 0,
                       NULL, arguments, NULL);
}

bool stage_end(struct stage *stage, struct reply *reply, struct buffer *pages) {
    uint64_t count = stage->used / PROTOCOL_PAGE;
    if (!share_memory(stage->driver, &stage->mirror,
                      driver_round(stage->driver, stage->used + count))) {
        return false;
    }
    uint8_t *marks = memset(stage->mirror.bytes + stage->used, 0, count + 1);
    if (!sweep(stage) || !driver_wait(stage->driver)) {
        return false;
    }
    for (uint64_t page = 0; page < count; page++) {
        if (marks[page]) {
            buffer_append(pages, &page, sizeof page);
            buffer_append(pages, stage->mirror.bytes + page * PROTOCOL_PAGE, PROTOCOL_PAGE);
            reply->page_count++;
        }
    }
    reply->strayed = marks[count];
    return true;
}

bool stage_leave(struct stage *stage) {
    stage->is_left = true;
    return driver_wait(stage->driver);
}
