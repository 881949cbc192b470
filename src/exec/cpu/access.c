// An access has a fast path and a slow one. A span that is weak, aligned and inside its region is
// one strided copy. Anything else goes element by element, which checks bounds, alignment and
// constness, reads and writes the guard bands around a storage, and applies atomic updates.
#include "exec/cpu/access.h"

#include "exec/cpu/copy.h"
#include "exec/cpu/ops/atomics.h"
#include "exec/cpu/races.h"
#include "exec/cpu/taint.h"
#include "exec/memory/poison.h"

#include <inttypes.h>

enum {
    CACHE_LINE = 64,
    UNCACHED_SIZE = 1 << 20, // a region of this size is unlikely to be in a core's caches
    MOST_PREFETCHED = 1024,
};

static const char *const verbs[] = {"load", "store", "atomic update"};

void access_prepare(struct lowering *lowering, struct instruction *instruction) {
    bool reads = ir_has_trait(lowering->op, IR_TRAIT_READS);
    struct access_form *form = LOWERING_DETAIL(lowering, struct access_form);
    *form = (struct access_form){
        .kind = !ir_has_trait(lowering->op, IR_TRAIT_WRITES) ? ACCESS_LOAD
                : reads                                      ? ACCESS_UPDATE
                                                             : ACCESS_STORE,
        .is_in_loop = lowering->open_loops > 0,
    };
    memset(form->at, -1, sizeof form->at);
    for (int i = instruction->operand_count - 1; i >= 0; i--) {
        form->at[ir_role_at(lowering->op, i)] = i;
    }
    const struct ir_type *type =
        instruction->operands[form->at[form->at[IR_VIEW] < 0 ? IR_POINTER : IR_VIEW]].type;
    form->format = type->format;
    instruction->detail = form;
    instruction->taint = TAINT_ACCESS;
    instruction->work += (uint64_t)type->lanes;
    lowering->reads += reads;
    lowering->atomic_reads += reads && instruction->attrs[IR_ATTR_ORDER] != IR_WEAK;
}

void access_begin(struct access *access, struct block *block,
                  const struct instruction *instruction) {
    const struct access_form *form = instruction->detail;
    *access = (struct access){
        .block = block,
        .instruction = instruction,
        .form = form,
        .size = format_size(form->format),
        .loaded = instruction->result_count > 1 ? block_result(block, instruction, 0) : NULL,
        .stored =
            form->at[IR_VALUE] < 0 ? NULL : block_operand(block, instruction, form->at[IR_VALUE]),
    };
    if (block->machine->races) {
        races_begin(access);
    }
}

void access_end(const struct access *access) {
    const struct instruction *instruction = access->instruction;
    if (access->loaded && access->form->format == FORMAT_I1) {
        for (size_t lane = 0; lane < instruction->lanes; lane++) {
            access->loaded[lane] = access->loaded[lane] != 0;
        }
    }
    block_give(access->block, instruction, instruction->result_count - 1, access->token);
    enum ir_order order = instruction->attrs[IR_ATTR_ORDER];
    struct machine *machine = access->block->machine;
    if ((order == IR_ACQUIRE || order == IR_ACQUIRE_RELEASE) && machine->forced_yields > 0) {
        machine->forced_yields--;
        block_pause(access->block, instruction, BLOCK_YIELDED);
    }
}

static struct region *region_at(const struct machine *machine, uint64_t address) {
    uint64_t index = (address >> REGION_SHIFT) - 1;
    struct region *region = index < machine->regions.count ? &machine->regions.items[index] : NULL;
    return region && region->kind != REGION_UNMAPPED ? region : NULL;
}

// Where a byte in or near a region is kept. NULL for one that is not: in a band that still holds
// its poison, or near a region that has no bands.
static uint8_t *byte_at(struct machine *machine, struct region *region, int64_t offset,
                        bool writes) {
    if ((uint64_t)offset < region->size) {
        return (writes ? region_own(region) : region->bytes) + offset;
    }
    size_t index = (size_t)(region - machine->regions.items);
    if (region->kind != REGION_STORAGE || !(writes || machine->image.storages[index].guards)) {
        return NULL;
    }
    return image_guards(&machine->image, index) + IMAGE_GUARD +
           (offset < 0 ? offset : offset - (int64_t)region->size);
}

static bool lies_inside(const struct region *region, int64_t offset, size_t size) {
    return offset >= 0 && (uint64_t)offset + size <= region->size;
}

static uint64_t read_element(const struct access *access, struct region *region, int64_t offset) {
    if (lies_inside(region, offset, access->size)) {
        return lane_load(region->bytes + offset, access->size, 0);
    }
    struct machine *machine = access->block->machine;
    uint8_t bytes[sizeof(uint64_t)];
    poison_fill(region->format, (size_t)(region - machine->regions.items), offset, bytes,
                access->size);
    for (size_t i = 0; i < access->size; i++) {
        const uint8_t *byte = byte_at(machine, region, offset + (int64_t)i, false);
        bytes[i] = byte ? *byte : bytes[i];
    }
    return lane_load(bytes, access->size, 0);
}

// Reports an element outside its region, and returns whether the access goes on.
static bool report_stray(const struct access *access, const struct region *region, int64_t offset) {
    const char *verb = verbs[access->form->kind];
    int64_t distance =
        offset < 0 ? -offset : offset + (int64_t)access->size - (int64_t)region->size;
    const char *side = offset < 0 ? "before the start" : "past the end";
    if (distance > IMAGE_GUARD) {
        struct machine *machine = access->block->machine;
        if (!machine_has_halted(machine)) {
            machine->outcome->far_stray = access->stored ? FAR_WRITE : FAR_READ;
        }
        block_halt(access->block, access->instruction, FINDING_FAULT,
                   "%s %" PRId64 " bytes %s of %s", verb, distance, side, region->name);
        return false;
    }
    struct incident *stray_write = &access->block->machine->outcome->stray_write;
    if (access->form->kind == ACCESS_STORE && region->kind == REGION_STORAGE &&
        !stray_write->text[0]) {
        block_describe(access->block, access->instruction, stray_write,
                       "%s %" PRId64 " bytes %s of %s", verb, distance, side, region->name);
    }
    // A write into a guard band is left for the check to find.
    if (access->form->kind != ACCESS_STORE || region->kind != REGION_STORAGE) {
        bool is_lost = access->form->kind != ACCESS_LOAD && region->kind != REGION_STORAGE;
        block_report(access->block, access->instruction,
                     is_lost ? HAZARD_UNDEFINED : HAZARD_STRAY_READ,
                     "%s %" PRId64 " bytes %s of %s", verb, distance, side, region->name);
    }
    return true;
}

// Checks an element's address, and reports what is wrong with it. Returns its region, or NULL if
// the run has halted with a fault.
static struct region *check_address(const struct access *access, uint64_t address) {
    const char *verb = verbs[access->form->kind];
    struct region *region = region_at(access->block->machine, address);
    if (!region) {
        block_halt(access->block, access->instruction, FINDING_FAULT,
                   "%s at address 0x%" PRIx64 ", which is in no buffer", verb, address);
        return NULL;
    }
    int64_t offset = (int64_t)(address - region->base);
    if (address & (access->size - 1)) {
        block_halt(access->block, access->instruction, FINDING_FAULT,
                   "misaligned %s of %zu bytes at byte %" PRId64 " of %s", verb, access->size,
                   offset, region->name);
        return NULL;
    }
    if (region->is_constant && access->stored) {
        block_report(access->block, access->instruction, HAZARD_UNDEFINED,
                     "%s to %s, which is constant", verb, region->name);
    }
    bool goes_on =
        lies_inside(region, offset, access->size) || report_stray(access, region, offset);
    return goes_on ? region : NULL;
}

// An alloca holds nothing defined before a store. A GPU finds there whatever an earlier kernel
// left, which is often the right answer, so the lane is marked as undefined.
static void mark_if_unwritten(const struct access *access, const struct region *region,
                              int64_t offset, size_t lane) {
    if (region->written && lies_inside(region, offset, access->size) &&
        memchr(region->written + offset, false, access->size)) {
        taint_mark(access->block, access->instruction, lane, "reads an alloca before any store");
    }
}

// Writes an element that held `old`. A write that changes nothing leaves `version` as it is.
static void write_element(const struct access *access, struct region *region, int64_t offset,
                          uint64_t old, uint64_t bits) {
    struct machine *machine = access->block->machine;
    if (machine->probes && access->instruction->origin) {
        uint64_t *effects = &machine->probes[access->instruction->origin].effects;
        *effects = hash_mix(hash_mix(*effects + region->base + (uint64_t)offset) + bits);
    }
    bool is_inside = lies_inside(region, offset, access->size);
    if (is_inside && region->written) {
        memset(region->written + offset, true, access->size);
    }
    if (bits == old) {
        return;
    }
    if (is_inside) {
        lane_store(region_own(region) + offset, access->size, 0, bits);
        machine->version++;
        return;
    }
    for (size_t i = 0; i < access->size; i++) {
        uint8_t *byte = byte_at(machine, region, offset + (int64_t)i, true);
        if (byte) {
            *byte = (uint8_t)(bits >> 8 * i);
            machine->version++;
        }
    }
}

static bool spares_repeats(const struct access *access) {
    return access->block->machine->request->spares_repeats && access->form->kind == ACCESS_STORE;
}

// Kept out of line, so that the plain path stays small.
__attribute__((noinline)) static void access_element(struct access *access, uint64_t address,
                                                     size_t lane) {
    const struct access_form *form = access->form;
    const struct instruction *instruction = access->instruction;
    struct region *region = check_address(access, address);
    if (!region) {
        return;
    }
    int64_t offset = (int64_t)(address - region->base);
    uint64_t old = read_element(access, region, offset);
    bool writes = access->stored;
    if (access->loaded) {
        lane_store(access->loaded, access->size, lane, old);
        mark_if_unwritten(access, region, offset, lane);
    }
    if (form->at[IR_COMPARAND] >= 0) {
        const void *comparands = block_operand(access->block, instruction, form->at[IR_COMPARAND]);
        writes = old == lane_load(comparands, access->size, lane);
    }
    if (access->event && lies_inside(region, offset, access->size)) {
        access->is_repeat =
            spares_repeats(access) && old == lane_load(access->stored, access->size, lane);
        races_touch_element(access, region, (size_t)offset, writes);
    }
    if (writes) {
        uint64_t bits = lane_load(access->stored, access->size, lane);
        if (form->kind == ACCESS_UPDATE && form->at[IR_COMPARAND] < 0) {
            bits = atomics_update(instruction, form->format, old, bits);
        }
        write_element(access, region, offset, old, bits);
    }
}

static void use_lanes(const struct access *access, size_t lane, size_t count) {
    int operands[] = {access->form->at[IR_POINTER], access->form->at[IR_VALUE],
                      access->form->at[IR_COMPARAND]};
    for (size_t i = 0; access->block->is_tainted && i < COUNT_OF(operands); i++) {
        if (operands[i] >= 0) {
            taint_use(access->block, access->instruction, operands[i], lane, count);
        }
    }
}

// Whether `count` stretches of `size` bytes are a plain load or store, with nothing to report.
INLINED bool is_plain(const struct access *access, const struct region *region, uint64_t address,
                      uint64_t step, size_t count, size_t size) {
    if (!region || region->written || access->form->kind == ACCESS_UPDATE || step > UINT32_MAX ||
        (address | step) & (access->size - 1) ||
        access->instruction->attrs[IR_ATTR_ORDER] != IR_WEAK) {
        return false;
    }
    if (access->stored && (region->is_constant || access->block->machine->probes ||
                           (access->form->is_in_loop && step != size))) {
        return false;
    }
    return lies_inside(region, (int64_t)(address - region->base), (count - 1) * step + size);
}

static bool may_race(const struct access *access, const struct region *region) {
    return access->event && (access->stored || !region->is_only_read);
}

// Copies `rows` stretches of `size` bytes, `step` bytes apart in memory and `pitch` in the tile.
INLINED void copy_plainly(const struct access *access, struct region *region, size_t offset,
                          size_t step, size_t rows, size_t lane, size_t pitch, size_t size) {
    if (access->stored) {
        copy_rows(region_own(region) + offset, step, access->stored + lane * access->size, pitch,
                  size, rows);
        access->block->machine->version++;
    } else {
        copy_rows(access->loaded + lane * access->size, pitch, region->bytes + offset, step, size,
                  rows);
    }
}

// The next block is likely to want the bytes that follow. The processor's own prefetching loses
// track of them, with a whole block's work between two accesses.
static void prefetch_following(const struct region *region, size_t offset, size_t size) {
    size_t end = offset + size + (size < MOST_PREFETCHED ? size : MOST_PREFETCHED);
    if (region->size >= UNCACHED_SIZE && end <= region->size) {
        for (size_t at = offset + size; at < end; at += CACHE_LINE) {
            __builtin_prefetch(region->bytes + at);
        }
    }
}

void access_span(struct access *access, uint64_t address, uint64_t step, size_t lane,
                 size_t count) {
    struct machine *machine = access->block->machine;
    struct region *region = region_at(machine, address);
    size_t size = access->size;
    use_lanes(access, lane, count);
    if (!is_plain(access, region, address, step, count, size) || spares_repeats(access)) {
        for (size_t i = 0; i < count && !machine_has_halted(machine); i++) {
            access_element(access, address + i * step, lane + i);
        }
        return;
    }
    size_t offset = address - region->base;
    if (may_race(access, region)) {
        for (size_t i = 0; i < (step == size ? 1 : count); i++) {
            races_touch(access, region, offset + i * step, step == size ? count * size : size,
                        access->stored);
        }
    }
    if (step == size) {
        prefetch_following(region, offset, count * size);
    }
    if (!access->stored || !access->form->is_in_loop ||
        memcmp(region->bytes + offset, access->stored + lane * size, count * size) != 0) {
        copy_plainly(access, region, offset, step, count, lane, size, size);
    }
}

bool access_rows(struct access *access, uint64_t address, uint64_t step, size_t rows, size_t lane,
                 size_t pitch, size_t count) {
    struct region *region = region_at(access->block->machine, address);
    size_t size = access->size;
    if (!is_plain(access, region, address, step, rows, count * size) || access->block->is_tainted ||
        may_race(access, region) || (access->stored && access->form->is_in_loop)) {
        return false;
    }
    copy_plainly(access, region, address - region->base, step, rows, lane, pitch * size,
                 count * size);
    return true;
}

void access_nibble(struct access *access, uint64_t address, bool is_high, size_t lane) {
    use_lanes(access, lane, 1);
    struct region *region = check_address(access, address);
    if (!region) {
        return;
    }
    int64_t offset = (int64_t)(address - region->base);
    uint64_t old = read_element(access, region, offset);
    // The low half stands for the byte, or a store of both would race with itself.
    if (access->event && !is_high && lies_inside(region, offset, 1)) {
        races_touch_element(access, region, (size_t)offset, access->stored);
    }
    uint8_t byte = (uint8_t)old;
    if (!access->stored) {
        access->loaded[lane] = is_high ? byte >> 4 : byte & 15;
        mark_if_unwritten(access, region, offset, lane);
        return;
    }
    image_store(access->form->format, &byte, is_high, access->stored[lane]);
    write_element(access, region, offset, old, byte);
}
