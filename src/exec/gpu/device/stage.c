#include "exec/gpu/device/stage.h"

#include "base/die.h"

enum {
    FIRST_CAPACITY = 8 << 20,
    MOAT_BYTES = 32 << 20,
    MOAT_COPIES = 256, // on each side: as far as any i32 index reaches among f32s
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

static size_t moat_width(void) {
    return (size_t)MOAT_BYTES * MOAT_COPIES;
}

static size_t marks_offset(const struct stage *stage) {
    return PROTOCOL_PAGE + stage->capacity;
}

// The moats share their memory, so the sweep need only reach the first view after the stage.
static bool map_moats(struct stage *stage) {
    device_address views[2 * MOAT_COPIES];
    for (size_t i = 0; i < MOAT_COPIES; i++) {
        views[2 * i] = stage->base - (i + 1) * MOAT_BYTES;
        views[2 * i + 1] = stage->base + stage->capacity + i * MOAT_BYTES;
    }
    return driver_map(stage->driver, views, COUNT_OF(views), MOAT_BYTES);
}

static bool build(struct stage *stage, size_t capacity) {
    struct driver *driver = stage->driver;
    device_address start = 0;
    if (!DRIVER_CALL(driver, reserve, &start, capacity + 2 * moat_width(), 0, 0, 0)) {
        return false;
    }
    stage->base = start + moat_width();
    stage->capacity = capacity;
    stage->shown = (struct stage_copy){0};
    stage->used = 0;
    size_t mark_count = capacity / PROTOCOL_PAGE + 1;
    void *mailbox = NULL;
    if (!DRIVER_CALL(driver, host_alloc, &mailbox, marks_offset(stage) + mark_count,
                     DRIVER_HOST_MAPPED)) {
        return false;
    }
    stage->mailbox = mailbox;
    memset(stage->mailbox + marks_offset(stage), 0, mark_count);
    return DRIVER_CALL(driver, host_address, &stage->mailbox_address, mailbox, 0) &&
           driver_map(driver, &stage->base, 1, capacity) && map_moats(stage) &&
           DRIVER_CALL(driver, fill, stage->base, STAGE_FILLER, capacity + MOAT_BYTES);
}

static bool demolish(struct stage *stage) {
    struct driver *driver = stage->driver;
    device_address start = stage->base - moat_width();
    size_t size = stage->capacity + 2 * moat_width();
    return driver_wait(driver) && DRIVER_CALL(driver, unmap, start, size) &&
           DRIVER_CALL(driver, unreserve, start, size) &&
           DRIVER_CALL(driver, host_free, stage->mailbox);
}

bool stage_open(struct stage *stage, struct driver *driver) {
    *stage = (struct stage){.driver = driver};
    void *module = NULL;
    return DRIVER_CALL(driver, module_load, &module, sweep_source) &&
           DRIVER_CALL(driver, module_function, &stage->sweep, module, STAGE_SWEEP) &&
           build(stage, FIRST_CAPACITY);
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

bool stage_keep_input(struct stage *stage, size_t index, const void *bytes, size_t size) {
    struct driver *driver = stage->driver;
    while (stage->inputs.count <= index) {
        LIST_PUSH(stage->inputs, (struct stage_copy){0});
    }
    struct stage_copy *copy = &stage->inputs.items[index];
    REQUIRE(!copy->address && size % PROTOCOL_PAGE == 0 && size <= stage->capacity);
    return create_copy(driver, copy, size) &&
           DRIVER_CALL(driver, upload, copy->address, bytes, size) && driver_wait(driver) &&
           driver_protect(driver, copy->address, driver_round(driver, size), DRIVER_READ);
}

bool stage_clear(struct stage *stage, size_t size) {
    stage->shown = (struct stage_copy){0};
    bool ok = destroy_copy(stage->driver, &stage->aside);
    while (ok && stage->inputs.count > 0) {
        ok = destroy_copy(stage->driver, &stage->inputs.items[--stage->inputs.count]);
    }
    return ok && (size <= stage->capacity ||
                  (demolish(stage) && build(stage, driver_round(stage->driver, size + size / 2))));
}

bool stage_begin(struct stage *stage, size_t index) {
    struct driver *driver = stage->driver;
    REQUIRE(index < stage->inputs.count && stage->inputs.items[index].address);
    struct stage_copy input = stage->inputs.items[index];
    memset(stage->mailbox, 0, sizeof(struct alarm));
    if (stage->shown.address == input.address) {
        return true;
    }
    size_t stale = stage->used > input.size ? stage->used - input.size : 0;
    stage->shown = input;
    stage->used = input.size;
    return DRIVER_CALL(driver, copy, stage->base, input.address, input.size) &&
           (!stale || DRIVER_CALL(driver, fill, stage->base + input.size, STAGE_FILLER, stale));
}

// The second half of the copy is room for an exchange.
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
    uint64_t words[] = {stage->base, stage->shown.address, stage->mailbox_address + PROTOCOL_PAGE,
                        stage->mailbox_address + marks_offset(stage), stage->used / PROTOCOL_PAGE};
    void *arguments[] = {&words[0], &words[1], &words[2], &words[3], &words[4]};
    unsigned pages = (unsigned)((stage->capacity + MOAT_BYTES) / PROTOCOL_PAGE);
    return DRIVER_CALL(stage->driver, launch, stage->sweep, pages, 1, 1, SWEEP_THREADS, 1, 1, 0,
                       NULL, arguments, NULL);
}

bool stage_end(struct stage *stage, struct reply *reply, struct buffer *pages) {
    if (!sweep(stage) || !driver_wait(stage->driver)) {
        return false;
    }
    uint8_t *marks = stage->mailbox + marks_offset(stage);
    uint64_t count = stage->used / PROTOCOL_PAGE;
    for (uint64_t page = 0; page < count; page++) {
        if (marks[page]) {
            buffer_append(pages, &page, sizeof page);
            buffer_append(pages, stage->mailbox + (page + 1) * PROTOCOL_PAGE, PROTOCOL_PAGE);
            reply->page_count++;
        }
    }
    reply->strayed = marks[count];
    memset(marks, 0, count + 1);
    memcpy(&reply->alarm, stage->mailbox, sizeof reply->alarm);
    return true;
}
