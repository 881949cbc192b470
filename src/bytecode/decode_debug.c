#include "bytecode/decoder.h"

#include <inttypes.h>

#define LINK_BYTES 32

// A scope, a location, or neither if the place is unknown.
struct record {
    const struct ir_scope *scope;
    const struct ir_location *location;
    size_t name_bytes; // in the file names of a location's chain
};

static struct record read_record(struct decoder *decoder, const struct cursor *from, uint64_t index,
                                 int level);

static const char *read_name(struct decoder *decoder, struct cursor *in) {
    MlirStringRef text = decode_string(decoder, in);
    return ir_context_string(decoder->context, text.data, text.length);
}

static uint32_t read_position(struct cursor *in) {
    return (uint32_t)cursor_bounded(in, UINT32_MAX, "a line or column");
}

static const struct ir_scope *read_scope(struct decoder *decoder, struct cursor *in, int level,
                                         unsigned kinds) {
    const struct ir_scope *scope = read_record(decoder, in, cursor_varint(in), level + 1).scope;
    if (!scope || !(kinds >> scope->kind & 1)) {
        cursor_fail(in, "expected debug information for a %s", ir_scope_choices(kinds));
    }
    return scope;
}

static struct record parse_scope(struct decoder *decoder, struct cursor *in, uint64_t tag,
                                 int level) {
    struct ir_scope scope = {0};
    while (encoding_scope_tags[scope.kind] != tag) {
        if (++scope.kind == COUNT_OF(encoding_scope_tags)) {
            cursor_fail(in, "unknown debug information tag %" PRIu64, tag);
            return (struct record){0};
        }
    }
    IR_EACH_SCOPE_FIELD (field, scope.kind) {
        if (field->type == IR_FIELD_STRING) {
            IR_SCOPE_MEMBER(const char *, &scope, field) = read_name(decoder, in);
        } else if (field->type == IR_FIELD_NUMBER) {
            IR_SCOPE_MEMBER(uint32_t, &scope, field) = read_position(in);
        } else if (field->type == IR_FIELD_FLAGS) {
            bool has_flags = decoder->version >= SINCE_SUBPROGRAM_FLAGS;
            scope.flags =
                has_flags ? cursor_bounded(in, IR_DECLARATION, "the flags field of a subprogram")
                          : 0;
        } else {
            IR_SCOPE_MEMBER(const struct ir_scope *, &scope, field) =
                read_scope(decoder, in, level, field->kinds);
        }
    }
    return (struct record){.scope = cursor_ok(in) ? ir_scope_get(decoder->context, &scope) : NULL};
}

static struct record parse_location(struct decoder *decoder, struct cursor *in, int level) {
    struct ir_location location = {.scope = read_scope(decoder, in, level, IR_LOCAL_SCOPES)};
    location.file = read_name(decoder, in);
    location.line = read_position(in);
    location.column = read_position(in);
    return (struct record){.location = ir_location_get(decoder->context, &location),
                           .name_bytes = strlen(location.file)};
}

static struct record read_location(struct decoder *decoder, const struct cursor *from,
                                   uint64_t index, int level) {
    struct record record = read_record(decoder, from, index, level);
    if (record.scope) {
        cursor_fail(from, "expected a location, found debug information for a scope");
    }
    // Each use copies the chain, which costs its links as well as its names.
    decode_expand(decoder, from,
                  record.name_bytes + ir_location_depth(record.location) * LINK_BYTES);
    return record;
}

static struct record parse_call_site(struct decoder *decoder, struct cursor *in, int level) {
    struct record callee = read_location(decoder, in, cursor_varint(in), level + 1);
    struct record caller = read_location(decoder, in, cursor_varint(in), level + 1);
    if (!cursor_ok(in)) {
        return (struct record){0};
    }
    return (struct record){.location =
                               ir_location_join(decoder->context, callee.location, caller.location),
                           .name_bytes = callee.name_bytes + caller.name_bytes};
}

static struct record parse_record(struct decoder *decoder, struct cursor *in, int level) {
    uint64_t tag = cursor_varint(in);
    switch (tag) {
    case DEBUG_TAG_UNKNOWN:
        return (struct record){0};
    case DEBUG_TAG_LOCATION:
        return parse_location(decoder, in, level);
    case DEBUG_TAG_CALL_SITE:
        return parse_call_site(decoder, in, level);
    default:
        return parse_scope(decoder, in, tag, level);
    }
}

// Records count from 1. `level` is how many are being read, which stops a cycle.
static struct record read_record(struct decoder *decoder, const struct cursor *from, uint64_t index,
                                 int level) {
    struct record record = {0};
    uint64_t known;
    if (index == 0 || !cursor_ok(from)) {
        return record;
    }
    if (map_find(&decoder->known_records, index, &known)) {
        return *(const struct record *)(uintptr_t)known;
    }
    struct cursor item = cursor_item(from, &decoder->debug_records, index - 1, "debug record");
    bool may_descend = level <= 3 * IR_MAX_DEBUG_DEPTH;
    if (may_descend) {
        record = parse_record(decoder, &item, level);
    }
    if (!may_descend || (record.scope ? record.scope->depth : ir_location_depth(record.location)) >
                            IR_MAX_DEBUG_DEPTH) {
        cursor_fail(from, "debug information refers to itself, or nests more than %d deep",
                    IR_MAX_DEBUG_DEPTH);
    }
    cursor_finish(&item, "a debug record");
    map_put(&decoder->known_records, index,
            (uintptr_t)arena_copy(&decoder->arena, &record, sizeof record));
    return record;
}

// A count, padding, and that many integers.
static struct cursor read_array(struct cursor *in, size_t width) {
    uint64_t count = cursor_bounded(in, cursor_left(in) / width, "the length of a debug table");
    cursor_align(in, width);
    return cursor_take(in, count * width);
}

void decode_debug_section(struct decoder *decoder, struct cursor *in) {
    decoder->debug_starts = read_array(in, 4);
    decoder->debug_indices = read_array(in, 8);
    decoder->debug_records = cursor_table(in, 4);
    if (decoder->debug_records.count > BYTECODE_MAX_DEBUG_RECORDS) {
        cursor_fail(in, "more than %d debug records", BYTECODE_MAX_DEBUG_RECORDS);
    }
}

void decode_entry_locations(struct decoder *decoder, struct cursor *in) {
    struct cursor starts = decoder->debug_starts;
    uint64_t function = cursor_bounded(in, cursor_left(&starts) / 4, "an entry's debug index");
    decoder->locations = function ? decoder->debug_indices : (struct cursor){0};
    if (function) {
        cursor_take(&starts, 4 * (function - 1));
        cursor_take(&decoder->locations, 8 * cursor_fixed(&starts, 4));
    }
}

const struct ir_location *decode_location(struct decoder *decoder) {
    struct cursor *in = &decoder->locations;
    return in->source ? read_location(decoder, in, cursor_fixed(in, 8), 0).location : NULL;
}
