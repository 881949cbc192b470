// Snapshot and restore, with dirty pages found on the device. Thousands of mutants run on one
// input, so the input is uploaded once, and every run starts from a copy of it at a fixed address:
// the stage. After a run a small kernel, the sweep, compares the stage with the input page by page.
// It sends the pages that differ to the host and restores them, so the stage is ready for the next
// run and only changes cross the bus. The sweep also covers the filler and the guard regions, where
// any change is a stray write.
#include "exec/gpu/device/stage.h"

#include "base/die.h"

enum {
    FIRST_CAPACITY = 8 << 20,
    GUARD_PIECE = 32 << 20,
    GUARD_PIECES = 256, // on each side: as far as any i32 index reaches among f32s
    SWEEP_THREADS = PROTOCOL_PAGE / 16,
};

// One block a page. It compares the page with the input's, or with filler from page `count` on. If
// they differ it restores the page, copies what it found to the mirror, and sets the page's mark.
// All the pages from `count` on share one mark, and have no mirror.
static const char sweep_source[] =
    ".version 7.0\n"
    ".target sm_80\n"
    ".address_size 64\n"
    ".visible .entry " STAGE_SWEEP "(.param .u64 p_stage, .param .u64 p_input,\n"
    "    .param .u64 p_mirror, .param .u64 p_marks, .param .u64 p_count) {\n"
    "  .reg .pred inside, differs, any, first;\n"
    "  .reg .u32 block, thread, one;\n"
    "  .reg .u64 page, count, at, lane, here, there, got0, got1, want0, want1;\n"
    "  mov.u32 block, %ctaid.x;\n"
    "  mov.u32 thread, %tid.x;\n"
    "  cvt.u64.u32 page, block;\n"
    "  mul.wide.u32 lane, thread, 16;\n"
    "  mad.lo.u64 at, page, 4096, lane;\n"
    "  ld.param.u64 count, [p_count];\n"
    "  setp.lt.u64 inside, page, count;\n"
    "  ld.param.u64 here, [p_stage];\n"
    "  add.u64 here, here, at;\n"
    "  ld.global.v2.u64 {got0, got1}, [here];\n"
    "  mov.u64 want0, 0xffffffffffffffff;\n"
    "  mov.u64 want1, 0xffffffffffffffff;\n"
    "  ld.param.u64 there, [p_input];\n"
    "  add.u64 there, there, at;\n"
    "  @inside ld.global.v2.u64 {want0, want1}, [there];\n"
    "  setp.ne.u64 differs, got0, want0;\n"
    "  setp.ne.or.u64 differs, got1, want1, differs;\n"
    "  bar.red.or.pred any, 0, differs;\n"
    "  @!any ret;\n"
    "  st.global.v2.u64 [here], {want0, want1};\n"
    "  ld.param.u64 there, [p_mirror];\n"
    "  add.u64 there, there, at;\n"
    "  @inside st.global.v2.u64 [there], {got0, got1};\n"
    "  min.u64 page, page, count;\n"
    "  ld.param.u64 there, [p_marks];\n"
    "  add.u64 there, there, page;\n"
    "  setp.eq.u32 first, thread, 0;\n"
    "  mov.u32 one, 1;\n"
    "  @first st.global.u8 [there], one;\n"
    "  ret;\n"
    "}\n";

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
           unshare_memory(driver, &stage->status_word) && unshare_memory(driver, &stage->mirror);
}

bool stage_open(struct stage *stage, struct driver *driver) {
    *stage = (struct stage){.driver = driver};
    void *module = NULL;
    return DRIVER_CALL(driver, module_load, &module, sweep_source) &&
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

bool stage_clear(struct stage *stage, size_t size) {
    stage->shown = (struct stage_copy){0};
    bool ok = destroy_copy(stage->driver, &stage->aside);
    while (ok && stage->inputs.count > 0) {
        ok = destroy_copy(stage->driver, &stage->inputs.items[--stage->inputs.count]);
    }
    return ok &&
           (size <= stage->capacity ||
            (unmap_stage(stage) && map_stage(stage, driver_round(stage->driver, size + size / 2))));
}

void stage_close(struct stage *stage) {
    stage_clear(stage, 0);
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

// `aside` is twice the input's size: the saved bytes, and then room for stage_exchange to work in.
bool stage_save(struct stage *stage, size_t offset, size_t size) {
    struct driver *driver = stage->driver;
    if (stage->aside.size < 2 * stage->used &&
        !(driver_wait(driver) && destroy_copy(driver, &stage->aside) &&
          create_copy(driver, &stage->aside, 2 * stage->used))) {
        return false;
    }
    return DRIVER_CALL(driver, copy, stage->aside.address + offset, stage->base + offset, size);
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
