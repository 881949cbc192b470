// TTIR's types, as the tiles that stand for them.
#include "triton/ttir.h"

enum {
    MOST_LANES = 1 << 24,
};

// `16x32x`, which has no spaces.
static bool parse_shape(struct scanner *scanner, struct ir_type *tile) {
    for (int64_t lanes = 1; isdigit((uint8_t)*scanner->at);) {
        char *end;
        int64_t size = strtoll(scanner->at, &end, 10);
        if (*end != 'x' || size < 1 || size > MOST_LANES / lanes || tile->rank == IR_MAX_RANK) {
            return scanner_fail(scanner, scanner->at,
                                "expected the shape of a tensor, of at most %d axes and %d lanes",
                                IR_MAX_RANK, MOST_LANES);
        }
        lanes *= size;
        tile->shape[tile->rank++] = size;
        scanner_seek(scanner, end + 1);
    }
    return true;
}

static bool parse_number(struct ttir_file *file, struct ir_type *tile, struct ttir_type *type) {
    struct scanner *scanner = &file->scanner;
    const char *name = arena_substring(&file->arena, scanner->at, text_token_length(scanner->at));
    bool has_sign = strncmp(name, "si", 2) == 0 || strncmp(name, "ui", 2) == 0;
    type->is_unsigned = *name == 'u';
    if (format_find(name + has_sign, &tile->format) && format_bits(tile->format) != 4) {
        return scanner_skip_token(scanner);
    }
    return scanner_expected(scanner, "a type that Tile IR has");
}

static bool parse_tile(struct ttir_file *file, struct ir_type *tile, struct ttir_type *type);

// What follows `!tt.ptr`. Some ops print only this part, of a descriptor too.
static bool parse_pointee(struct ttir_file *file, struct ir_type *tile, struct ttir_type *type) {
    struct scanner *scanner = &file->scanner;
    const char *at = scanner->at;
    if (tile->is_pointer || type->kind != TTIR_TILE) {
        return scanner_fail(scanner, at, "Tile IR has no pointers to pointers");
    }
    bool ok = scanner_expect(scanner, "<");
    if (!tile->rank && (scanner_sees(scanner, "tensor") || isdigit((uint8_t)*scanner->at))) {
        type->kind = TTIR_BLOCK_POINTER;
        ok = ok && parse_shape(scanner, tile) && parse_tile(file, tile, type);
    } else {
        tile->is_pointer = true;
        ok = ok && parse_number(file, tile, type);
        // Triton keeps each bool in a byte, and casts the pointer before it loads or stores.
        tile->format = tile->format == FORMAT_I1 ? FORMAT_I8 : tile->format;
    }
    return ok && (!scanner_accept(scanner, ",") || scanner_skip_item(scanner)) &&
           scanner_expect(scanner, ">");
}

static bool parse_tile(struct ttir_file *file, struct ir_type *tile, struct ttir_type *type) {
    struct scanner *scanner = &file->scanner;
    if (!tile->rank && scanner_accept(scanner, "tensor <")) {
        if (!parse_shape(scanner, tile) || !(tile->rank || scanner_expected(scanner, "a shape")) ||
            !parse_tile(file, tile, type)) {
            return false;
        }
        return *scanner->at == ','
                   ? scanner_fail(scanner, scanner->at,
                                  "a tensor has a layout, so this is TTGIR; give the TTIR")
                   : scanner_expect(scanner, ">");
    }
    return scanner_accept(scanner, "! tt.ptr") || *scanner->at == '<'
               ? parse_pointee(file, tile, type)
               : parse_number(file, tile, type);
}

bool ttir_parse_type(struct ttir_file *file, struct ttir_type *type) {
    struct ir_type tile = {.kind = IR_TYPE_TILE};
    *type = (struct ttir_type){.kind = TTIR_TILE};
    bool is_descriptor = scanner_accept(&file->scanner, "! tt.tensordesc");
    if (!parse_tile(file, &tile, type)) {
        return false;
    }
    type->kind = is_descriptor ? TTIR_DESCRIPTOR : type->kind;
    type->tile = ir_type_get(file->context, &tile);
    return true;
}
